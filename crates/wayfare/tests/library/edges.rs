//! Tests the mesh's edge and height against the source triangles.

use wayfare_testkit::prelude::*;

/// Half of the side of the generated floors, in metres. They then span several tiles.
const REACH: f32 = 12.0;

/// The default agent with half a centimetre more climb and less height, since a step of just the climb may go either
/// way.
const LENIENT: WalkLimits = WalkLimits { climb: 0.405, height: 1.995, bridges_cracks: true };
/// The default agent with half a centimetre less climb and more height.
const STRICT: WalkLimits = WalkLimits { climb: 0.395, height: 2.005, bridges_cracks: false };

fn anything(random: &mut Random) -> Vec<TriMesh> {
    random_clutter(random, REACH, 14)
}

/// Boxes and cylinders too tall to step on, and low ceilings.
fn obstacles(random: &mut Random) -> Vec<TriMesh> {
    let obstacle = |_| {
        let shape = match random.below(3) {
            0 => TriMesh::cylinder(random.range(0.1, 2.0), 6.0).unwrap(),
            1 => box_mesh([0.0, 0.0, 0.0], [random.range(0.5, 6.0), 3.0, random.range(0.01, 3.0)]),
            _ => box_mesh([0.0, 1.2, 0.0], [random.range(0.5, 6.0), 1.5, random.range(0.5, 3.0)]),
        };
        transformed(&shape, yaw_transform(random.point_xz(REACH), random.range(0.0, 360.0)))
    };
    (0..16).map(obstacle).chain([box_mesh([-REACH, -1.0, -REACH], [REACH, 0.0, REACH])]).collect()
}

fn scene(random: &mut Random, parts: fn(&mut Random) -> Vec<TriMesh>) -> (NavMesh, ConvexSolids, f64) {
    let (radius, parts) = (random.pick(&[0.25, 0.5, 0.5, 0.9]), parts(random));
    let mut settings = BakeSettings::for_agent(radius, 2.0);
    (settings.tile_size, settings.min_island_area, settings.threads) = (random.pick(&[4.0, 7.0, 16.0]), 0.0, 1);
    let mesh = NavMesh::bake(&level_of_meshes(&parts), &settings).unwrap();
    assert_valid_mesh(&mesh);
    (mesh, ConvexSolids::new(&parts), radius.into())
}

/// A vertex and a random point of each wall, at the mesh's height.
fn edge_points(mesh: &NavMesh, random: &mut Random) -> Vec<Vec3> {
    let mut points = Vec::new();
    for polygon in mesh.polygons() {
        for ([a, b], _) in polygon_edges(polygon).filter(|side| side.1.is_none()) {
            let between = a.lerp(b, random.range(0.0, 1.0));
            points.extend([a, between.with_y(polygon.height_at(between.x, between.z))]);
        }
    }
    points
}

fn inner_points(mesh: &NavMesh, random: &mut Random, count: usize) -> Vec<Vec3> {
    let mut query = mesh.query();
    (0..count).map(|_| random_position(&mut query, &Filter::default(), random)).collect()
}

#[test]
fn the_mesh_keeps_a_radius_from_walls_and_ledges() {
    // No point of the mesh is nearer than 0.94 radii to a wall, a ledge or a low ceiling.
    for_each_seed(12, |random| {
        let (mesh, solids, radius) = scene(random, anything);
        for point in [edge_points(&mesh, random), inner_points(&mesh, random, 200)].concat() {
            if let Some(at) = solids.barrier(point, 0.94 * radius, 12, LENIENT) {
                panic!("{point} is {} from a barrier at {at}; radius {radius}", at.distance(xz_f64(point)));
            }
        }
    });
}

#[test]
fn a_door_is_open_just_if_the_agent_fits() {
    // A door 10 cm wider than the agent is open at any angle and place; one 10 cm narrower never is.
    for_each_seed(400, |random| {
        let (place, half) =
            (yaw_transform(random.point_xz(8.0), random.range(0.0, 360.0)), random.pick(&[0.005, 0.1, 0.4]));
        for (width, is_open) in [(1.1, true), (0.9, false)] {
            let jambs =
                [[-7.0, -width / 2.0], [width / 2.0, 7.0]].map(|[a, b]| box_mesh([a, 0.0, -half], [b, 3.0, half]));
            let mesh = bake_mesh(&[&square_floor(6.0), &jambs[0], &jambs[1]].map(|part| transformed(part, place)));
            let [from, to] = [-3.0, 3.0].map(|z| place.transform_point3(vec3(2.0, 0.0, z)));
            assert_eq!(connects(&mesh, from, to), is_open, "a door of {width} m");
        }
    });
}

#[test]
fn a_wall_without_thickness_blocks_from_both_sides() {
    // A single upright face keeps the mesh a radius away, whichever way it looks.
    for_each_seed(10, |random| {
        let place = yaw_transform(random.point_xz(8.0), random.range(0.0, 360.0));
        let wall = quad([vec3(0.0, 0.0, -7.0), vec3(0.0, 0.0, 7.0), vec3(0.0, 3.0, 7.0), vec3(0.0, 3.0, -7.0)]);
        let mesh = bake_mesh(&[transformed(&square_floor(6.0), place), transformed(&wall, place)]);
        assert_eq!(mesh.island_count(), 2);
        assert_near(mesh.walkable_area(), 2.0 * 5.0 * 11.0, 0.3);
    });
}

/// The share of the mesh's edge, and of the ground that it leaves bare, that is over 1.1 radii from any barrier.
/// None of it may be further than `furthest` radii.
fn needless_share(random: &mut Random, parts: fn(&mut Random) -> Vec<TriMesh>, furthest: f64) -> f64 {
    let (mesh, solids, radius) = scene(random, parts);
    let mut points = edge_points(&mesh, random);
    for spot in (0..1500).map(|_| random.point_xz(REACH + 3.0)) {
        let floors = solids.floors(xz_f64(spot), STRICT.height).into_iter().map(|y| spot.with_y(y as f32));
        points.extend(floors.filter(|&point| !covers(&mesh, point)));
    }
    let is_explained = |point: Vec3, radii: f64| {
        // A ledge that is seen end on, as from the foot of a ramp's side, stops only walks that start beside it.
        let beside = directions(4).map(|way| point + vec3(way.x as f32, 0.0, way.y as f32) * 0.01 * radius as f32);
        let mut tries = [(point, 8), (point, 2000)].into_iter().chain(beside.map(|start| (start, 4000)));
        tries.any(|(start, count)| solids.barrier(start, radii * radius, count, STRICT).is_some())
    };
    let needless: Vec<Vec3> = points.iter().copied().filter(|&point| !is_explained(point, 1.1)).collect();
    for &point in &needless {
        assert!(is_explained(point, furthest), "the mesh ends needlessly at {point}; radius {radius}");
    }
    needless.len() as f64 / points.len() as f64
}

#[test]
fn the_mesh_reaches_to_a_radius_from_walls_and_ledges() {
    // The mesh's edge, and any ground that it leaves bare, is within 1.1 radii of a barrier, but for the tips of nooks.
    for_each_seed(12, |random| assert_near(needless_share(random, obstacles, 1.25), 0.0, 0.005));
}

#[test]
fn the_mesh_follows_rolling_terrain() {
    // On hills the mesh is whole and within 0.1 m of the ground, however large its polygons are.
    for_each_seed(3, |random| {
        let mesh = bake_mesh(&[terrain(20.0, random.pick(&[0.5, 1.0]), gentle_hills)]);
        assert_near(mesh.walkable_area(), 39.0 * 39.0, 0.5);
        for point in inner_points(&mesh, random, 2000) {
            assert_near(point.y, gentle_hills(point.x, point.z), 0.1);
        }
    });
}

#[test]
fn the_mesh_reaches_as_far_on_ramps_and_stairs() {
    // Where the side of a ramp or a stair becomes too high to step up, the barrier may start a little early.
    for_each_seed(12, |random| assert_near(needless_share(random, anything, 1.45), 0.0, 0.04));
}

#[test]
fn the_mesh_lies_on_the_ground() {
    // The mesh's height is within 0.05 m of floors, stairs and ramps. At a step's very edge, either side counts.
    for_each_seed(12, |random| {
        let (mesh, solids, _) = scene(random, anything);
        for point in [edge_points(&mesh, random), inner_points(&mesh, random, 3000)].concat() {
            let near = directions(8).map(|way| xz_f64(point) + way * 0.02).chain([xz_f64(point)]);
            let error = minimum(near.flat_map(|at| solids.floors(at, 1.99)).map(|y| (y - f64::from(point.y)).abs()));
            assert!(error <= 0.05, "{point} is {error} from the ground: {:?}", solids.floors(xz_f64(point), 1.99));
        }
    });
}

#[test]
fn the_mesh_follows_fine_terrain() {
    // On hills with triangles smaller than the agent the mesh is whole and within 0.1 m of the ground, however large its polygons are.
    for_each_seed(3, |random| {
        let mesh = bake_mesh(&[terrain(20.0, 0.25, gentle_hills)]);
        assert_near(mesh.walkable_area(), 39.0 * 39.0, 0.5);
        for point in inner_points(&mesh, random, 2000) {
            assert_near(point.y, gentle_hills(point.x, point.z), 0.1);
        }
    });
}
