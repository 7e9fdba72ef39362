//! The colours that pictures add to a drawing.

/// Red, green and blue in sRGB.
pub(super) type Color = [u8; 3];

pub(super) const BACKGROUND: Color = [250, 249, 246];
pub(super) const STONE: Color = [226, 216, 200];
pub(super) const INK: Color = [58, 52, 50];

/// The colours of the markers in an animation. Each group of agents takes the next one.
pub(super) const MARKER_COLORS: [Color; 6] =
    [[232, 62, 28], [36, 72, 216], [255, 255, 255], [196, 40, 168], [255, 224, 40], [24, 112, 48]];
/// The colour of the line round each marker.
pub(super) const MARKER_RIM: Color = [28, 24, 32];

/// Blends two colours. A `share` of 0 gives `a`, and 1 gives `b`.
pub(super) fn mix(a: Color, b: Color, share: f32) -> Color {
    std::array::from_fn(|k| (f32::from(a[k]) * (1.0 - share) + f32::from(b[k]) * share).round() as u8)
}
