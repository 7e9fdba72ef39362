//! Drawing a volume's box and its octree.

use glam::Vec3;

use super::drawing::Drawing;
use super::layer::{Finish, Lines, Pen, Surface};
use super::palette;
use crate::flight::volume::{Volume, VolumeCell};

/// The corners of one face of a box, counter-clockwise from outside.
fn face((min, max): (Vec3, Vec3), axis: usize, is_upper: bool) -> [Vec3; 4] {
    let [u, v] = if is_upper { [1, 2] } else { [2, 1] }.map(|k| Vec3::AXES[(axis + k) % 3] * (max - min));
    let corner = min + if is_upper { Vec3::AXES[axis] * (max - min) } else { Vec3::ZERO };
    [corner, corner + u, corner + u + v, corner + v]
}

fn outline([a, b, c, d]: [Vec3; 4]) -> [[Vec3; 2]; 4] {
    [[a, b], [b, c], [c, d], [d, a]]
}

impl Drawing {
    /// Adds the edges of the box that fliers stay in.
    pub fn add_bounds(&mut self, volume: &Volume) -> &mut Self {
        draw_bounds(self, volume);
        self
    }

    /// Adds a volume's solid cells, and the outlines of the free leaves that a horizontal plane at this height cuts.
    pub fn add_cells(&mut self, volume: &Volume, height: f32) -> &mut Self {
        draw_cells(self, volume, height);
        self
    }
}

fn draw_bounds(drawing: &mut Drawing, volume: &Volume) {
    let (shift, (min, max)) = (drawing.shift(volume.origin()), volume.bounds());
    let [low, high] = [false, true].map(|is_upper| face((min + shift, max + shift), 1, is_upper));
    let uprights = low.map(|corner| [corner, corner.with_y(high[0].y)]);
    let segments = [outline(low), outline(high), uprights].concat();
    drawing.push_lines(Lines { name: "volume".into(), color: palette::INK, pen: Pen::Faint, segments });
}

fn draw_cells(drawing: &mut Drawing, volume: &Volume, height: f32) {
    let (shift, (low, high), query) = (drawing.shift(volume.origin()), volume.bounds(), volume.query());
    let (mut triangles, mut segments) = (Vec::new(), Vec::new());
    volume.each_cell(low, high, |VolumeCell { min, size, solid, .. }| {
        let kept = (min.max(low) + shift, (min + size).min(high) + shift);
        if !solid && (kept.0.y..kept.1.y).contains(&height) {
            segments.extend(outline(face(kept, 1, true).map(|corner| corner.with_y(height))));
        }
        for (axis, is_upper) in (0..6).map(|k| (k / 2, k % 2 == 1)).filter(|_| solid) {
            // A larger cell can be partly covered, and still show.
            let beyond = min + size / 2.0 + Vec3::AXES[axis] * size * if is_upper { 0.75 } else { -0.75 };
            let is_outside = beyond.cmplt(low).any() || beyond.cmpgt(high).any();
            if size > volume.settings().cell || is_outside || query.is_free(beyond, 0.0) == Ok(true) {
                let [a, b, c, d] = face(kept, axis, is_upper);
                triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
    });
    drawing.push_surface(Surface {
        name: "solid-cells".into(),
        color: palette::SOLID_CELL,
        finish: Finish::Solid,
        triangles,
    });
    drawing.push_lines(Lines { name: "free-cells".into(), color: palette::JUMP, pen: Pen::Outline, segments });
}
