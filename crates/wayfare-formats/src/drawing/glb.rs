//! Writes a drawing as binary glTF, with a node, a mesh and a material for each layer.

use std::io;

use serde_json::{Value, json};
use wayfare::Drawing;
use wayfare::Vec3;

use super::geometry::{bounds, weld};
use super::lines::model_lines;
use super::palette::Color;
use crate::stamp;

// These are glTF's codes for primitive modes, component types and buffer targets.
const LINES: u32 = 1;
const TRIANGLES: u32 = 4;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

pub(super) fn write(drawing: &Drawing) -> io::Result<Vec<u8>> {
    let mut writer = Writer { origin: drawing.origin().to_array(), ..Writer::default() };
    for surface in drawing.surfaces() {
        writer.layer(&surface.name, surface.color, TRIANGLES, surface.triangles.as_flattened());
    }
    for lines in model_lines(drawing) {
        writer.layer(&lines.name, lines.color, LINES, lines.segments.as_flattened());
    }
    // `save` puts the stamp here. A chunk of its own would make validators warn.
    writer.binary.extend([0; stamp::GLB_BYTES]);
    pack(writer.document().to_string().into_bytes(), &writer.binary)
}

#[derive(Default)]
struct Writer {
    origin: [f64; 3],
    binary: Vec<u8>,
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
}

impl Writer {
    fn layer(&mut self, name: &str, color: Color, mode: u32, points: &[Vec3]) {
        let (vertices, indices) = weld(points);
        let (low, high) = bounds(vertices.iter().copied());
        let position = self.view(vertices.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes), ARRAY_BUFFER);
        let order = self.view(indices.iter().copied().flat_map(u32::to_le_bytes), ELEMENT_ARRAY_BUFFER);
        self.accessors.extend([
            json!({
                "bufferView": position, "componentType": FLOAT, "type": "VEC3", "count": vertices.len(),
                "min": low.to_array(), "max": high.to_array(),
            }),
            json!({ "bufferView": order, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len() }),
        ]);
        let (number, [r, g, b]) = (self.nodes.len(), color.map(linear));
        let primitive =
            json!({ "attributes": { "POSITION": position }, "indices": order, "mode": mode, "material": number });
        let paint = json!({ "baseColorFactor": [r, g, b, 1.0], "metallicFactor": 0.0 });
        self.materials.push(json!({ "name": name, "pbrMetallicRoughness": paint }));
        self.meshes.push(json!({ "name": name, "primitives": [primitive] }));
        self.nodes.push(json!({ "name": name, "mesh": number, "translation": self.origin }));
    }

    /// Appends a buffer view, and returns its index, which is that of its accessor too.
    fn view(&mut self, bytes: impl Iterator<Item = u8>, target: u32) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        let length = self.binary.len() - offset;
        self.views.push(json!({ "buffer": 0, "byteOffset": offset, "byteLength": length, "target": target }));
        self.views.len() - 1
    }

    fn document(&self) -> Value {
        let asset = json!({ "version": "2.0", "generator": "Wayfare" });
        let buffers = json!([{ "byteLength": self.binary.len() }]);
        // glTF forbids empty lists.
        if self.nodes.is_empty() {
            return json!({ "asset": asset, "buffers": buffers });
        }
        json!({
            "asset": asset, "scene": 0, "scenes": [{ "nodes": Vec::from_iter(0..self.nodes.len()) }],
            "nodes": self.nodes, "meshes": self.meshes, "materials": self.materials, "accessors": self.accessors,
            "bufferViews": self.views, "buffers": buffers,
        })
    }
}

/// Converts an sRGB channel to the linear value that glTF wants, with a cubic that is close to the true curve.
fn linear(part: u8) -> f64 {
    let part = f64::from(part) / 255.0;
    part * part * (0.75 + 0.25 * part)
}

/// Puts the JSON and the binary chunk in a GLB container.
fn pack(mut json: Vec<u8>, binary: &[u8]) -> io::Result<Vec<u8>> {
    json.resize(json.len().next_multiple_of(4), b' ');
    let chunks = [(b"JSON", json.as_slice()), (b"BIN\0", binary)];
    let length = 12 + chunks.iter().map(|(_, data)| 8 + data.len()).sum::<usize>();
    let length =
        u32::try_from(length).map_err(|_| io::Error::other("a GLB file holds at most 4 GiB; crop the drawing"))?;
    let mut file = [*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].concat();
    for (kind, data) in chunks {
        file.extend((data.len() as u32).to_le_bytes());
        file.extend(kind);
        file.extend(data);
    }
    Ok(file)
}
