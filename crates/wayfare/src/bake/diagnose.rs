//! Guesses why a level has nothing to walk on, from its size and from the way its faces point.

use glam::Vec3;

use crate::level::Level;
use crate::mesh::bake_settings::BakeSettings;

/// A level smaller than this many agents' radii is probably in the wrong unit.
const SMALL: f32 = 8.0;

/// The cause that an [`Error::NothingWalkable`](crate::Error::NothingWalkable) reports.
pub fn likely_cause(level: &Level, settings: &BakeSettings) -> String {
    let Some((min, max)) = level.bounds() else { return "the level has no triangles".to_owned() };
    let min_normal_y = libm::cosf(settings.slope.to_radians());
    let area_facing = |up: Vec3| -> f32 {
        let normals = level.triangles().map(|([a, b, c], _)| (b - a).cross(c - a));
        normals
            .filter(|normal| normal.dot(up) >= min_normal_y * normal.length())
            .map(|normal| normal.length() / 2.0)
            .sum()
    };
    let [up, down, forward] = [Vec3::Y, Vec3::NEG_Y, Vec3::Z].map(area_facing);
    let (size, radius) = (max - min, settings.radius);
    let extent = format!("{:.3} by {:.3} by {:.3} m", size.x, size.y, size.z);
    if size.max_element() < SMALL * radius {
        format!("the level measures only {extent}, for an agent of radius {radius} m; is its scale right?")
    } else if forward > 2.0 * up.max(down) {
        "most faces look along Z; if the level is Z up, read it with Z as the up axis".to_owned()
    } else if down > 2.0 * up {
        "its floors face downwards; a floor must be wound counter-clockwise seen from above".to_owned()
    } else if up == 0.0 {
        format!("no face is within {} degrees of level", settings.slope)
    } else {
        let agent = format!("an agent of radius {radius} m and height {} m", settings.height);
        format!("no floor has room for {agent}; the level measures {extent}, so check its unit (centimetres, metres)")
    }
}
