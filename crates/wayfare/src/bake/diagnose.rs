//! Guesses why a level has nothing to walk on, from its size and from the way its faces point.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::heightfield::is_floor;
use crate::level::{Level, TriMesh};
use crate::mesh::bake_settings::BakeSettings;

/// A level smaller than this many agents' radii is probably in the wrong unit.
const SMALL: f32 = 8.0;

/// A face looks along an axis if this much of its unit normal does, which is within about 25 degrees.
const ALONG_AXIS: f32 = 0.9;

/// Whether a level seems to have Z up: it is thinnest along Z, and far more of its area looks along +Z than along +Y.
pub fn looks_z_up(triangles: impl Iterator<Item = [Vec3; 3]>) -> bool {
    let (mut facing, mut min, mut max) = (DVec3::ZERO, Vec3::MAX, Vec3::MIN);
    for [a, b, c] in triangles {
        let normal = (b - a).cross(c - a);
        facing += Vec3::select(normal.cmpgt(Vec3::splat(ALONG_AXIS * normal.length())), normal, Vec3::ZERO).as_dvec3();
        (min, max) = (min.min(a.min(b).min(c)), max.max(a.max(b).max(c)));
    }
    let size = max - min;
    // A tall corridor along X is thin along Z too, but is far longer than it is high.
    let is_flat = size.z < size.x && 2.0 * size.z < size.y && size.x < 4.0 * size.y;
    is_flat && facing.z > 1.5 * facing.y && facing.z > 1.5 * facing.x
}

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
    let is_walkable = |mesh: &Arc<TriMesh>| {
        (0..mesh.triangles().len()).any(|k| !mesh.is_unwalkable(k) && is_floor(mesh.corners(k), min_normal_y))
    };
    let misses = |(low, high): (Vec3, Vec3)| low.cmpgt(max).any() || high.cmplt(min).any();
    if settings.bounds.is_some_and(misses) {
        "the bounds lie outside the level".to_owned()
    } else if up > 0.0 && !level.instances.iter().any(is_walkable) {
        "all of its floors are marked unwalkable".to_owned()
    } else if size.max_element() < SMALL * radius {
        format!("the level measures only {extent}, for an agent of radius {radius} m; is its scale right?")
    } else if forward > 2.0 * up.max(down) {
        "most faces look along Z; if the level is Z up, read it with Z as the up axis".to_owned()
    } else if down > 2.0 * up {
        "its floors face downwards; a floor must be wound counter-clockwise seen from above".to_owned()
    } else if up == 0.0 {
        format!("no face is within {} degrees of level", settings.slope)
    } else if settings.bounds.is_some() {
        format!(
            "no floor within the bounds has room for an agent of radius {radius} m and height {} m",
            settings.height
        )
    } else {
        let agent = format!("an agent of radius {radius} m and height {} m", settings.height);
        format!("no floor has room for {agent}; the level measures {extent}, so check its unit (centimetres, metres)")
    }
}
