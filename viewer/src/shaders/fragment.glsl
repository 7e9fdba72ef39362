#version 100
precision highp float;

varying vec4 tint;
varying vec2 rim;
varying float excess;

void main() {
    if (excess > 0.0 || dot(rim, rim) > 1.0) discard;
    gl_FragColor = tint;
}
