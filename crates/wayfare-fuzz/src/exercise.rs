//! Runs queries, edits and steps on whatever a reader accepted, since its fault often shows only then.

use wayfare::{Agent, Coloring, Crowd, Drawing, Filter, Move, NavMesh, Obstacle, Shape, Vec3, Volume, World};

/// Queries a mesh, and returns two points on it if it has any.
pub fn mesh(mesh: &NavMesh) -> Option<[Vec3; 2]> {
    let (mut query, filter) = (mesh.query(), Filter::default());
    let [from, to] = [query.random_point(&filter, 1)?.position, query.random_point(&filter, 2)?.position];
    if let Ok(mut path) = query.path(from, to, &filter) {
        _ = query.follow_ground(&mut path);
    }
    _ = (query.exact_path(from, to, &filter), query.raycast(from, to, &filter), query.slide(to, from, &filter));
    _ = query.nearest_wall(from, 5.0, &filter);
    Drawing::default().add_mesh(mesh, Coloring::Islands);
    Some([from, to])
}

pub fn volume(volume: &Volume) {
    let (mut query, radius) = (volume.query(), volume.settings().max_radius / 2.0);
    if let [Ok(Some(from)), Ok(Some(to))] = [1, 2].map(|seed| query.random_point(radius, seed)) {
        _ = (query.path(from, to, radius), query.sphere_cast(from, to, radius));
    }
}

pub fn world(mut world: World) {
    world.volume().into_iter().for_each(volume);
    _ = (world.set_threads(1), world.to_bytes());
    let Some([from, to]) = mesh(world.mesh()) else { return };
    let mut crowd = Crowd::new(world);
    _ = crowd.spawn(Agent::at(from).radius(0.05).height(0.1)).and_then(|agent| crowd.start_move(agent, Move::to(to)));
    _ = crowd.world_mut().add_obstacle(Obstacle::new(Shape::cuboid([1.0; 3]), from.midpoint(to)));
    steps(&mut crowd, 4);
}

pub fn steps(crowd: &mut Crowd, count: u32) {
    (0..count).for_each(|_| _ = crowd.step(0.25));
    crowd.agents().for_each(|agent| _ = (agent.remaining_distance(), agent.corners().count(), agent.wait()));
    _ = crowd.state_hash();
}
