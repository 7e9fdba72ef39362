//! Asserts what must hold of numbers, errors, meshes and paths.

use std::collections::BTreeMap;

use wayfare::{Area, Error, Filter, IslandId, NavMesh, Path, PathStatus, Polygon, Query, Vec3};

use crate::geometry::{closest_in_polygon, polygon_edges, xz, xz_f64};
use crate::random::Random;

/// Within this many metres of the origin, `f32` resolves less than a millimetre.
const MILLIMETRE_RANGE: f32 = 8192.0;

/// How far a straight edge of the mesh may lie beyond a radius of 0.5 m, in metres. The error budget in
/// `docs/architecture.md` gives 0.3 cm to simplified outlines and 4.5 cm to simplified contours.
pub const MAX_EDGE_SETBACK: f32 = 0.003 + 0.045;

/// Asserts that a test has checked enough cases to mean something. `what` names the things that were counted.
#[track_caller]
pub fn assert_at_least(count: usize, minimum: usize, what: &str) {
    println!("{count} {what}, of at least {minimum}");
    assert!(count >= minimum, "only {count} {what}, where at least {minimum} are needed");
}

/// Asserts that two numbers differ by at most `within`.
#[track_caller]
pub fn assert_near(found: impl Into<f64>, wanted: impl Into<f64>, within: impl Into<f64>) {
    let (found, wanted, within) = (found.into(), wanted.into(), within.into());
    assert!((found - wanted).abs() <= within, "{found} is not within {within} of {wanted}");
}

/// Asserts that two points are at most `within` metres apart.
#[track_caller]
pub fn assert_near_point(found: Vec3, wanted: impl Into<Vec3>, within: f32) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) <= within, "{found} is not within {within} of {wanted}");
}

/// Asserts that a result is an error whose message contains `words`.
#[track_caller]
pub fn assert_error_contains<T>(result: Result<T, Error>, words: &str) {
    let message = result.err().unwrap_or_else(|| panic!("no error that says {words:?}")).to_string();
    assert!(message.contains(words), "{message:?} does not say {words:?}");
}

/// Asserts that two meshes have the same polygons in the same islands, whatever their order and ids.
#[track_caller]
pub fn assert_same_mesh(ours: &NavMesh, theirs: &NavMesh) {
    let summary = |mesh: &NavMesh| format!("{mesh:?}, {} islands, {} m2", mesh.island_count(), mesh.walkable_area());
    assert!(sorted_islands(ours) == sorted_islands(theirs), "{} differs from {}", summary(ours), summary(theirs));
}

/// The bits of a polygon's vertices, each with whether a boundary edge starts there, and the polygon's area.
type Outline = (Vec<([u32; 3], bool)>, Area);

fn outline(polygon: &Polygon) -> Outline {
    // Adding zero gives both signs of zero the same bits.
    let vertices = polygon.vertices().map(|vertex| (vertex + 0.0).to_array().map(f32::to_bits));
    (vertices.zip(polygon.neighbours().map(|id| id.is_none())).collect(), polygon.area())
}

/// Lists the polygons of each island, in an order that does not depend on the mesh's history.
fn sorted_islands(mesh: &NavMesh) -> Vec<Vec<Outline>> {
    let mut islands: BTreeMap<IslandId, Vec<Outline>> = BTreeMap::new();
    mesh.polygons().for_each(|polygon| islands.entry(polygon.island()).or_default().push(outline(&polygon)));
    let mut islands: Vec<_> = islands.into_values().collect();
    islands.iter_mut().for_each(|island| island.sort());
    islands.sort();
    islands
}

/// Asserts that polygons are convex and face up, and that neighbours share a whole edge and an island.
pub fn assert_valid_mesh(mesh: &NavMesh) {
    assert_eq!(mesh.validate(), Ok(()));
    for polygon in mesh.polygons() {
        assert_convex(polygon);
        for ([a, b], across) in polygon_edges(polygon) {
            let Some(other) = across.map(|id| mesh.polygon(id).unwrap()) else { continue };
            let leads_back = |(edge, id): ([Vec3; 2], _)| id == Some(polygon.id()) && edge.map(xz) == [b, a].map(xz);
            assert!(polygon_edges(other).any(leads_back), "{other:?} does not lead back to {polygon:?}");
            assert_eq!(other.island(), polygon.island());
        }
    }
}

/// No vertex may lie outside an edge by more than rounding explains, nor by 1 cm if that edge is over 5 cm long.
fn assert_convex(polygon: Polygon<'_>) {
    assert!(polygon.vertices().all(Vec3::is_finite), "{polygon:?}");
    let edges: Vec<_> = polygon_edges(polygon).map(|edge| edge.0.map(xz)).collect();
    let (first, magnitude) = (edges[0][0].as_dvec2(), edges[0][0].abs().max_element());
    let area: f64 = edges.iter().map(|[a, b]| (b.as_dvec2() - first).perp_dot(a.as_dvec2() - first)).sum();
    assert!(area > 0.0, "{polygon:?} has no area");
    for &[a, b] in &edges {
        assert_ne!(a, b, "{polygon:?}");
        let (length, rounding) = (a.distance(b), 1e-5 + 3e-7 * magnitude);
        let is_precise = length >= 0.05 && magnitude < MILLIMETRE_RANGE;
        for &[vertex, _] in &edges {
            let outside = (b - a).perp_dot(vertex - a);
            assert!(outside <= rounding * (length + a.distance(vertex)), "{polygon:?} is not convex at {a}");
            assert!(!is_precise || outside < 0.01 * length, "{polygon:?} is dented at {a}");
        }
    }
}

/// Asserts that a ray gets along each leg of a path that is not a link. The path may come from an older mesh.
pub fn assert_legs_clear(query: &mut Query, path: &Path, filter: &Filter) {
    for (k, leg) in path.points().windows(2).enumerate() {
        if path.links().iter().all(|link| link.point != k) {
            assert_ray_clear(query, [leg[0], leg[1]], path, filter);
        }
    }
}

/// Asserts that a path without links has a corridor of neighbouring polygons from its first point to its last, and
/// that a ray gets along each leg both ways.
pub fn assert_walkable(query: &mut Query, path: &Path, filter: &Filter) {
    let (mesh, points) = (query.mesh().clone(), path.points());
    assert!(points.len() >= 2, "{path:?}");
    for pair in path.polygons().windows(2) {
        assert!(mesh.polygon(pair[0]).unwrap().portal_to(pair[1]).is_some(), "a gap in the polygons of {points:?}");
    }
    for (id, end) in [(path.polygons()[0], points[0]), (*path.polygons().last().unwrap(), points[points.len() - 1])] {
        let (outline, end) = (Vec::from_iter(mesh.polygon(id).unwrap().vertices().map(xz_f64)), xz_f64(end));
        let rounding = 0.002 + 1e-6 * end.length();
        assert!(closest_in_polygon(&outline, end).distance(end) < rounding, "{end} is outside its polygon {outline:?}");
    }
    for ends in points.windows(2).flat_map(|leg| [[leg[0], leg[1]], [leg[1], leg[0]]]) {
        assert_ray_clear(query, ends, path, filter);
    }
}

fn assert_ray_clear(query: &mut Query, [from, to]: [Vec3; 2], path: &Path, filter: &Filter) {
    let ray = query.raycast(from, to, filter).unwrap();
    assert!(!ray.blocked, "the leg from {from} to {to} of {:?} is blocked: {ray:?}", path.points());
}

/// Asserts that rays, paths, exact paths and reachability agree between `count` pairs of random points, and that the
/// paths can be walked. The filter must allow some ground.
pub fn assert_queries_agree(mesh: &NavMesh, filter: &Filter, random: &mut Random, count: usize) {
    let mut query = mesh.query();
    for _ in 0..count {
        let [from, to] = [(); 2].map(|()| query.random_point(filter, random.bits()).expect("the mesh has ground"));
        let is_reachable = query.is_reachable(from, to, filter).unwrap();
        let ray = query.raycast(from, to.position, filter).unwrap();
        let cost = query.path_cost(from, to, filter).unwrap();
        let is_cheapest = ray.blocked || cost.is_some_and(|cost| cost <= ray.cost + 0.01);
        assert!(is_cheapest, "{ray:?} from {from:?} beats {cost:?}");
        for path in [query.path(from, to, filter).unwrap(), query.exact_path(from, to, filter).unwrap()] {
            assert_eq!(path.status() == PathStatus::Complete, is_reachable, "{from:?} to {to:?}");
            assert_legs_clear(&mut query, &path, filter);
        }
    }
}
