//! What must hold for any mesh, and ways to compare two.

use std::collections::BTreeMap;

use wayfare::*;

use super::{Random, plan};

/// A polygon's vertices, each with whether a wall starts there, and its area.
pub type Outline = (Vec<([u32; 3], bool)>, Area);

fn outline(polygon: &Polygon) -> Outline {
    let vertices = polygon.vertices().map(|vertex| (vertex + 0.0).to_array().map(f32::to_bits));
    (vertices.zip(polygon.neighbours().map(|id| id.is_none())).collect(), polygon.area())
}

/// The polygons of each island, in an order that does not depend on the mesh's history.
pub fn islands(mesh: &NavMesh) -> Vec<Vec<Outline>> {
    let mut islands: BTreeMap<IslandId, Vec<Outline>> = BTreeMap::new();
    mesh.polygons().for_each(|polygon| islands.entry(polygon.island()).or_default().push(outline(&polygon)));
    let mut islands: Vec<_> = islands.into_values().collect();
    islands.iter_mut().for_each(|island| island.sort());
    islands.sort();
    islands
}

pub fn ids(mesh: &NavMesh) -> Vec<PolygonId> {
    mesh.polygons().map(|polygon| polygon.id()).collect()
}

#[track_caller]
pub fn assert_same(ours: &NavMesh, theirs: &NavMesh) {
    let sketch = |mesh: &NavMesh| format!("{mesh:?}, {} islands, {} m2", mesh.island_count(), mesh.walkable_area());
    assert!(islands(ours) == islands(theirs), "{} differs from {}", sketch(ours), sketch(theirs));
}

fn edges(polygon: &Polygon) -> Vec<(Vec2, Vec2, Option<PolygonId>)> {
    let points: Vec<Vec2> = polygon.vertices().map(plan).collect();
    polygon.neighbours().enumerate().map(|(k, id)| (points[k], points[(k + 1) % points.len()], id)).collect()
}

/// Polygons are convex, give or take rounding, and neighbours share whole edges and an island.
pub fn assert_sound(mesh: &NavMesh) {
    for polygon in mesh.polygons() {
        let ours = edges(&polygon);
        let (first, rounding) = (ours[0].0.as_dvec2(), 1e-5 + 3e-7 * ours[0].0.abs().max_element());
        let area: f64 = ours.iter().map(|(a, b, _)| (b.as_dvec2() - first).perp_dot(a.as_dvec2() - first)).sum();
        assert!(area > 0.0, "{polygon:?} has no area");
        for &(a, b, neighbour) in &ours {
            assert_ne!(a, b, "{polygon:?}");
            let is_inside = |p: Vec2| (b - a).perp_dot(p - a) <= rounding * (a.distance(b) + a.distance(p));
            assert!(ours.iter().all(|edge| is_inside(edge.0)), "{polygon:?} is not convex at {a}");
            let Some(other) = neighbour.map(|id| mesh.polygon(id).unwrap()) else { continue };
            assert!(edges(&other).contains(&(b, a, Some(polygon.id()))), "{other:?} ignores {polygon:?}");
            assert_eq!(other.island(), polygon.island());
        }
    }
}

/// The legs of a path are clear to a ray.
pub fn assert_walkable(query: &mut Query, path: &Path, filter: &Filter) {
    for (k, leg) in path.points().windows(2).enumerate() {
        if path.links().iter().all(|link| link.point != k) {
            let ray = query.raycast(leg[0], leg[1], filter).unwrap();
            assert!(!ray.blocked, "leg {k} of {:?} is stopped: {ray:?}", path.points());
        }
    }
}

/// Between random points: paths can be walked, and rays, paths, exact paths and reachability agree.
pub fn assert_queries_agree(mesh: &NavMesh, filter: &Filter, random: &mut Random, count: usize) {
    let mut query = mesh.query();
    for _ in 0..count {
        let [from, to] = [(); 2].map(|()| query.random_point(filter, random.below(1 << 30) as u64));
        let Some((from, to)) = from.zip(to) else { return };
        let is_reachable = query.is_reachable(from, to, filter).unwrap();
        let (ray, cost) =
            (query.raycast(from, to.position, filter).unwrap(), query.path_cost(from, to, filter).unwrap());
        assert!(
            ray.blocked || cost.is_some_and(|cost| cost <= ray.cost + 0.01),
            "{ray:?} from {from:?} beats {cost:?}"
        );
        for path in [query.path(from, to, filter).unwrap(), query.exact_path(from, to, filter).unwrap()] {
            assert_eq!(path.status() == PathStatus::Complete, is_reachable, "{from:?} to {to:?}");
            assert_walkable(&mut query, &path, filter);
        }
    }
}
