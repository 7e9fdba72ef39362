//! What must hold of any mesh and any path.

use wayfare::{Error, Filter, NavMesh, Path, PathStatus, Query, Vec3};

use super::{Rng, any, closest, flat, sides};

#[track_caller]
pub fn assert_near(found: impl Into<f64>, wanted: impl Into<f64>, within: f64) {
    let (found, wanted) = (found.into(), wanted.into());
    assert!((found - wanted).abs() <= within, "{found} is not within {within} of {wanted}");
}

#[track_caller]
pub fn assert_at(found: Vec3, wanted: impl Into<Vec3>, within: f32) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) <= within, "{found} is not within {within} of {wanted}");
}

#[track_caller]
pub fn assert_says<T>(result: Result<T, Error>, words: &str) {
    let message = result.err().unwrap_or_else(|| panic!("no error that says {words:?}")).to_string();
    assert!(message.contains(words), "{message:?} does not say {words:?}");
}

/// Whether there is mesh within a tenth of a metre above or below a point.
pub fn covers(mesh: &NavMesh, point: impl Into<Vec3>) -> bool {
    mesh.query().nearest_in_box(point, [0.001, 0.1, 0.001], &any()).unwrap().is_some()
}

pub fn connects(mesh: &NavMesh, from: impl Into<Vec3>, to: impl Into<Vec3>) -> bool {
    let (from, to) = (from.into(), to.into());
    assert!(covers(mesh, from) && covers(mesh, to), "{from} or {to} is off the mesh");
    mesh.query().path(from, to, &any()).unwrap().status() == PathStatus::Complete
}

pub fn somewhere(query: &mut Query, filter: &Filter, rng: &mut Rng) -> Vec3 {
    query.random_point(filter, rng.bits().into()).unwrap().position
}

/// The length seen from above.
pub fn flat_length(path: &Path) -> f64 {
    path.points().windows(2).map(|leg| flat(leg[0]).distance(flat(leg[1]))).sum()
}

/// Every edge of the mesh, with the mesh's own winding.
pub fn walls(mesh: &NavMesh) -> Vec<[Vec3; 2]> {
    mesh.polygons().flat_map(sides).filter(|side| side.1.is_none()).map(|side| side.0).collect()
}

/// Polygons are convex and face up, and each neighbour has the same edge, the other way round, on the same island.
pub fn assert_sound(mesh: &NavMesh) {
    for polygon in mesh.polygons() {
        for ([a, b], across) in sides(polygon) {
            let outside = |p: Vec3| (flat(b) - flat(a)).perp_dot(flat(p) - flat(a)) / flat(a).distance(flat(b));
            let is_short = flat(a).distance(flat(b)) < 0.05;
            assert!(a.is_finite() && (is_short || polygon.vertices().all(|p| outside(p) < 0.01)), "{polygon:?}");
            let Some(other) = across.map(|id| mesh.polygon(id).unwrap()) else { continue };
            let is_mate =
                |([c, d], back): ([Vec3; 2], _)| back == Some(polygon.id()) && flat(c) == flat(b) && flat(d) == flat(a);
            assert!(sides(other).any(is_mate), "{other:?} does not lead back to {polygon:?}");
            assert_eq!(other.island(), polygon.island());
        }
    }
}

/// The polygons are a chain of neighbours from the first point to the last, and every leg is clear both ways.
pub fn assert_walkable(query: &mut Query, path: &Path, filter: &Filter) {
    let (mesh, points) = (query.mesh().clone(), path.points());
    assert!(points.len() >= 2, "{path:?}");
    for pair in path.polygons().windows(2) {
        assert!(mesh.polygon(pair[0]).unwrap().portal_to(pair[1]).is_some(), "a gap in the polygons of {points:?}");
    }
    for (id, end) in [(path.polygons()[0], points[0]), (*path.polygons().last().unwrap(), points[points.len() - 1])] {
        let outline: Vec<_> = mesh.polygon(id).unwrap().vertices().map(flat).collect();
        let rounding = 0.002 + 1e-6 * flat(end).length();
        assert!(
            closest(&outline, flat(end)).distance(flat(end)) < rounding,
            "{end} is outside its polygon {outline:?}"
        );
    }
    for (from, to) in points.windows(2).flat_map(|leg| [(leg[0], leg[1]), (leg[1], leg[0])]) {
        let ray = query.raycast(from, to, filter).unwrap();
        assert!(!ray.blocked, "the leg from {from} to {to} is blocked at {}: {points:?}", ray.end.position);
    }
}

/// Asks every kind of question, for a mesh on which the answers need only come.
pub fn exercise(mesh: &NavMesh, rng: &mut Rng) {
    let (mut query, mut route, mut path) = (mesh.query(), wayfare::Route::default(), Path::default());
    std::hint::black_box((mesh.bounds(), mesh.island_count(), walls(mesh), mesh.to_bytes()));
    let last = mesh.areas().iter().last().unwrap();
    for filter in &[any(), any(), any(), super::without(last), super::priced(last, 3.0)] {
        let [from, to] = [0; 2].map(|_| query.random_point(filter, rng.bits().into()));
        let [from, to] = [from, to].map(|end| end.map_or(Vec3::ZERO, |end| end.position));
        _ = (query.nearest(from + rng.spot(3.0), filter).unwrap(), query.height_at(to, filter).unwrap());
        _ = (query.raycast(from, to, filter), query.slide(from, to, filter));
        _ = (query.nearest_wall(from, 9.0, filter), query.random_point_near(from, 9.0, filter, 1));
        _ = query.path_into(from, to, filter, &mut path).and_then(|()| query.follow_ground(&mut path));
        _ = query.exact_path_into(from, to, filter, &mut path).and_then(|()| query.follow_ground(&mut path));
        _ = (query.route_into(from, to, filter, &mut route), query.refine(&mut route, from, 1, filter, &mut path));
    }
    _ = mesh.clone().register_filter(&super::priced(last, 2.0));
}
