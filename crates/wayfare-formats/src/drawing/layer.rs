//! What the writers of pictures need to know of lines and triangles.

use wayfare::{Pen, Vec3};

/// Red, green and blue in sRGB.
pub(super) type Color = [u8; 3];

/// The width of the white rim, line included, that sets a bold line off from any ground.
pub(super) fn rim_width(pen: Pen) -> Option<f32> {
    (pen >= Pen::Link).then(|| pen.width() + (0.75 * pen.width()).min(2.2))
}

/// Not of unit length.
pub(super) fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// What a plan shows of a wall, which has no area there: its widest edge, at the height of its top.
pub(super) fn wall_line(triangle: [Vec3; 3]) -> Option<[Vec3; 2]> {
    let [a, b, c] = triangle;
    let top = a.y.max(b.y).max(c.y);
    let edges = [[a, b], [b, c], [c, a]].map(|edge| edge.map(|point| point.with_y(top)));
    let widest = edges.into_iter().max_by(|p, q| p[0].distance_squared(p[1]).total_cmp(&q[0].distance_squared(q[1])));
    widest.filter(|_| normal(triangle).normalize_or(Vec3::Y).y.abs() < 0.05)
}
