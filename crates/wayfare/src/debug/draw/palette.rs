//! The colours of drawings.

use super::layer::Color;

pub(super) const STONE: Color = [226, 216, 200];
pub(super) const INK: Color = [58, 52, 50];
pub(super) const MESH_EDGE: Color = [14, 66, 78];
pub(super) const PATH: Color = [232, 62, 28];
pub(super) const START: Color = [28, 44, 96];
pub(super) const OBSTACLE: Color = [226, 132, 44];
pub(super) const DOOR: Color = [150, 52, 48];
pub(super) const LINK: Color = [188, 24, 140];
pub(super) const JUMP: Color = [24, 76, 204];
pub(super) const DROP: Color = [104, 48, 156];
pub(super) const SOLID_CELL: Color = [164, 184, 214];
pub(super) const DISABLED: Color = [140, 136, 132];
/// Ground that no query enters by default.
pub(super) const IMPASSABLE: Color = [70, 66, 78];

/// Tactical queries: the edge of a range, threats and dangers, and the two ends of the scale of costs.
pub(super) const RANGE: Color = JUMP;
pub(super) const THREAT: Color = LINK;
pub(super) const CHEAP: Color = [255, 226, 60];
pub(super) const DEAR: Color = [84, 28, 120];

/// Agents, by what they are doing.
pub(super) const MOVING: Color = [36, 72, 216];
pub(super) const WAITING: Color = [255, 190, 30];
pub(super) const IDLE: Color = [250, 250, 250];
pub(super) const DESIRED: Color = [20, 150, 60];

/// Colours for islands and areas. None is near the path's colour, and neighbours in the list differ in lightness as
/// well as in hue.
const SERIES: [Color; 10] = [
    [62, 182, 178],
    [244, 196, 72],
    [116, 112, 214],
    [146, 204, 92],
    [214, 112, 176],
    [120, 190, 246],
    [168, 118, 72],
    [44, 136, 86],
    [204, 172, 240],
    [48, 104, 176],
];

/// The colour of the island or area with this number. Colours repeat.
pub(super) fn series(number: usize) -> Color {
    SERIES[number % SERIES.len()]
}

/// Blends from `a` at a share of 0 to `b` at 1.
pub(super) fn mix(a: Color, b: Color, share: f32) -> Color {
    std::array::from_fn(|k| (f32::from(a[k]) * (1.0 - share) + f32::from(b[k]) * share).round() as u8)
}
