//! Asks a mesh or a volume one question in one call. An error panics, and the filter is the default unless given.

use wayfare::{Area, Filter, NavMesh, Path, PathStatus, PolygonId, Query, Route, Vec3, Volume};

use crate::filters::{filter_excluding, filter_with_cost};
use crate::geometry::boundary_edges;
use crate::random::Random;

/// Finds a path.
pub fn find_path(mesh: &NavMesh, from: Vec3, to: Vec3) -> Path {
    mesh.query().path(from, to, &Filter::default()).unwrap()
}

/// Whether the path between two points is complete. They may be off the mesh, and are then snapped to it.
pub fn reaches(mesh: &NavMesh, from: Vec3, to: Vec3) -> bool {
    find_path(mesh, from, to).status() == PathStatus::Complete
}

/// Whether the path between two points is complete. It panics unless the mesh [`covers`] both.
pub fn connects(mesh: &NavMesh, from: impl Into<Vec3>, to: impl Into<Vec3>) -> bool {
    let (from, to) = (from.into(), to.into());
    assert!(covers(mesh, from) && covers(mesh, to), "{from} or {to} is off the mesh");
    reaches(mesh, from, to)
}

/// Whether there is mesh within 0.1 m above or below a point, which is as far as a bake may be from its level.
pub fn covers(mesh: &NavMesh, point: impl Into<Vec3>) -> bool {
    polygon_at(mesh, point.into(), 0.1).is_some()
}

/// Whether there is mesh within 0.3 m above or below a point, which allows for a step of a stair.
pub fn is_walkable(mesh: &NavMesh, point: Vec3) -> bool {
    area_at(mesh, point).is_some()
}

/// Returns the area of the mesh within 0.3 m above or below a point.
pub fn area_at(mesh: &NavMesh, point: Vec3) -> Option<Area> {
    polygon_at(mesh, point, 0.3).map(|id| mesh.polygon(id).unwrap().area())
}

fn polygon_at(mesh: &NavMesh, point: Vec3, vertical_reach: f32) -> Option<PolygonId> {
    let found = mesh.query().nearest_in_box(point, [0.001, vertical_reach, 0.001], &Filter::default());
    found.unwrap().map(|location| location.polygon)
}

/// Lists the ids of all polygons.
pub fn polygon_ids(mesh: &NavMesh) -> Vec<PolygonId> {
    mesh.polygons().map(|polygon| polygon.id()).collect()
}

/// Draws a point on the ground that a filter allows.
pub fn random_position(query: &mut Query, filter: &Filter, random: &mut Random) -> Vec3 {
    query.random_point(filter, random.bits()).unwrap().position
}

/// Counts the leaves of a volume's octree.
pub fn leaf_count(volume: &Volume) -> usize {
    let (mut count, (min, max)) = (0, volume.bounds());
    volume.visit_cells(min, max, |_| count += 1).unwrap();
    count
}

/// Runs every kind of query and ignores the answers, to show that a doubtful mesh causes no panic or hang.
pub fn run_all_queries(mesh: &NavMesh, random: &mut Random) {
    let (mut query, mut route, mut path) = (mesh.query(), Route::default(), Path::default());
    std::hint::black_box((mesh.bounds(), mesh.island_count(), boundary_edges(mesh), mesh.to_bytes()));
    let (plain, last) = (Filter::default(), mesh.areas().iter().last().unwrap());
    for filter in [&plain, &plain, &plain, &filter_excluding(last), &filter_with_cost(last, 3.0)] {
        let [from, to] = [0; 2].map(|_| query.random_point(filter, random.bits()));
        let [from, to] = [from, to].map(|end| end.map_or(Vec3::ZERO, |end| end.position));
        _ = (query.nearest(from + random.point_xz(3.0), filter).unwrap(), query.height_at(to, filter).unwrap());
        _ = (query.raycast(from, to, filter), query.slide(from, to, filter));
        _ = (query.nearest_wall(from, 9.0, filter), query.random_point_near(from, 9.0, filter, 1));
        _ = query.path_into(from, to, filter, &mut path).and_then(|()| query.follow_ground(&mut path));
        _ = query.exact_path_into(from, to, filter, &mut path).and_then(|()| query.follow_ground(&mut path));
        _ = (query.route_into(from, to, filter, &mut route), query.refine(&mut route, from, 1, filter, &mut path));
    }
    _ = mesh.clone().register_filter(&filter_with_cost(last, 2.0));
}
