//! Writes a drawing as OBJ, with an object for each layer.

use wayfare::Drawing;
use wayfare::{DVec3, Vec3};

use super::geometry::weld;
use super::lines::model_lines;
use super::palette::Color;
use crate::origin::to_world;

pub(super) fn write(drawing: &Drawing) -> String {
    let mut writer = Writer { origin: drawing.origin(), text: "# Wayfare: metres, Y up\n".into(), vertices: 0 };
    for surface in drawing.surfaces() {
        writer.object(&surface.name, surface.color, 'f', &surface.triangles);
    }
    for lines in model_lines(drawing) {
        writer.object(&lines.name, lines.color, 'l', &lines.segments);
    }
    writer.text
}

struct Writer {
    origin: DVec3,
    text: String,
    vertices: usize,
}

impl Writer {
    fn object<const N: usize>(&mut self, name: &str, color: Color, keyword: char, elements: &[[Vec3; N]]) {
        // OBJ has no way to quote a name.
        let name = name.replace(|c: char| c.is_whitespace() || c.is_control() || c == '#' || c == '\\', "_");
        self.text += &format!("o {name}\n");
        let [r, g, b] = color.map(|part| f32::from(part) / 255.0);
        let color = format!("{r:.3} {g:.3} {b:.3}");
        let (vertices, indices) = weld(elements.as_flattened());
        for &vertex in &vertices {
            let DVec3 { x, y, z } = to_world(self.origin, vertex);
            self.text += &format!("v {x} {y} {z} {color}\n");
        }
        for element in indices.as_chunks::<N>().0 {
            self.text.push(keyword);
            self.text.extend(element.map(|index| format!(" {}", self.vertices + index as usize + 1)));
            self.text.push('\n');
        }
        self.vertices += vertices.len();
    }
}
