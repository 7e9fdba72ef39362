//! Which lines of a drawing each format draws, in what order, and with what rim.

use wayfare::{Drawing, Lines, Pen};

/// Returns the width of the white rim, line included, that sets a bold line off from any ground. Other lines have none.
pub(super) fn rim_width(pen: Pen) -> Option<f32> {
    (pen >= Pen::Link).then(|| pen.width() + (0.75 * pen.width()).min(2.2))
}

/// Returns the lines in the order in which a picture draws them, with the boldest last.
pub(super) fn stacked_lines(drawing: &Drawing) -> Vec<&Lines> {
    let mut stacked: Vec<&Lines> = drawing.lines().iter().collect();
    stacked.sort_by_key(|lines| lines.pen);
    stacked
}

/// Returns the lines that an OBJ or GLB file holds, which are all but the dots.
pub(super) fn model_lines(drawing: &Drawing) -> impl Iterator<Item = &Lines> {
    drawing.lines().iter().filter(|lines| lines.pen != Pen::Dot)
}
