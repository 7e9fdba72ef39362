//! The layers of a drawing, as the writers of each format see them.

use std::collections::HashMap;

use wayfare::{Drawing, Lines, Pen, Vec3};

/// The lines in the order in which a picture draws them: the boldest last.
pub(super) fn stacked_lines(drawing: &Drawing) -> Vec<&Lines> {
    let mut stacked: Vec<&Lines> = drawing.lines().iter().collect();
    stacked.sort_by_key(|lines| lines.pen);
    stacked
}

/// The lines that a model holds.
pub(super) fn model_lines(drawing: &Drawing) -> impl Iterator<Item = &Lines> {
    drawing.lines().iter().filter(|lines| lines.pen != Pen::Dot)
}

/// The lowest and highest corner of the box round some points; zero if there are none.
pub(super) fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// The distinct points in the order of first use, and for each of `points` its index among them.
pub(super) fn weld(points: &[Vec3]) -> (Vec<Vec3>, Vec<u32>) {
    let (mut distinct, mut known) = (Vec::new(), HashMap::new());
    let index = |&point: &Vec3| {
        *known.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
            distinct.push(point);
            distinct.len() as u32 - 1
        })
    };
    let indices = points.iter().map(index).collect();
    (distinct, indices)
}
