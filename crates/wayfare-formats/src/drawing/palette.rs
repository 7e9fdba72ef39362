//! The colours that pictures add to a drawing.

use super::layer::Color;

pub(super) const BACKGROUND: Color = [250, 249, 246];
pub(super) const STONE: Color = [226, 216, 200];
pub(super) const INK: Color = [58, 52, 50];

/// The colours of agents, and of the line round each.
pub(super) const TEAMS: [Color; 6] =
    [[232, 62, 28], [36, 72, 216], [255, 255, 255], [196, 40, 168], [255, 224, 40], [24, 112, 48]];
pub(super) const FIGURE_RIM: Color = [28, 24, 32];

/// From `a` at 0 to `b` at 1.
pub(super) fn mix(a: Color, b: Color, share: f32) -> Color {
    std::array::from_fn(|k| (f32::from(a[k]) * (1.0 - share) + f32::from(b[k]) * share).round() as u8)
}
