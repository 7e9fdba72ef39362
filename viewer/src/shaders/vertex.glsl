#version 100
// A triangle's corner, or one of the four corners round a segment.
attribute vec3 position;
attribute vec3 other;
// Across and along the segment from -1 to 1, half its width in points, and how far to come towards the eye in metres.
attribute vec4 stroke;
attribute vec4 color;

uniform mat4 matrix;
// The eye, and the distance of the near plane.
uniform vec4 eye;
// Points from the view's middle to its edges, the ceiling, and a factor on opacity.
uniform vec4 view;

varying vec4 tint;
varying vec2 rim;
varying float excess;

vec4 project(vec3 point) {
    return matrix * vec4(point + normalize(eye.xyz - point) * stroke.w, 1.0);
}

void main() {
    vec4 here = project(position);
    rim = vec2(0.0);
    if (stroke.z > 0.0) {
        vec4 there = project(other);
        // An end behind the eye has no place on the screen, so cut the segment at the near plane.
        if (here.w < eye.w && there.w > eye.w) here = mix(here, there, (eye.w - here.w) / (there.w - here.w));
        if (there.w < eye.w && here.w > eye.w) there = mix(there, here, (eye.w - there.w) / (here.w - there.w));
        vec2 along = (here.xy / here.w - there.xy / there.w) * view.xy * stroke.y;
        along = length(along) > 1e-4 ? normalize(along) : vec2(1.0, 0.0);
        here.xy += (vec2(-along.y, along.x) * stroke.x + along * stroke.y) * stroke.z / view.xy * here.w;
        if (position == other) rim = stroke.xy;
    }
    gl_Position = here;
    tint = vec4(color.rgb, color.a * view.w) / 255.0;
    excess = position.y - view.z;
}
