//! Ground at one height leaves the mesh at another alone, and height bounds hold only a mesh's own ground.

use wayfare_testkit::prelude::*;

/// The default agent's radius, in metres.
const RADIUS: f32 = 0.5;

/// Checks that a ray along Z from this point stops a radius before `edge`.
#[track_caller]
fn assert_stops(mesh: &NavMesh, [x, y, z]: [f32; 3], edge: f32) {
    let towards = (edge - z).signum();
    let ray = mesh.query().raycast(vec3(x, y, z), vec3(x, y, edge + towards), &Filter::default()).unwrap();
    assert_near(ray.end.position.z, edge - towards * RADIUS, 0.01);
}

/// Sixteen steps of half a metre that rise along X. Each is made by `step` from its extent along X and its top.
fn stair(step: impl Fn([f32; 2], f32) -> TriMesh) -> NavMesh {
    let steps = (0..16).map(|k| step([2.0 + 0.5 * k as f32, 2.5 + 0.5 * k as f32], 0.25 * (k + 1) as f32));
    bake_mesh(&steps.chain([square_floor(20.0)]).collect::<Vec<_>>())
}

#[test]
fn a_stair_of_separate_boxes_is_as_wide_at_the_top_as_at_the_foot() {
    for_each_seed(8, |random| {
        let (side, crack) = (random.range(7.0, 8.0), random.pick(&[0.0, 0.01]));
        let mesh = stair(|[from, to], top| box_mesh([from, -1.0, 4.0], [to - crack, top, side]));
        for k in 2..14 {
            let middle = [2.25 + 0.5 * k as f32, 0.25 * (k + 1) as f32, 5.5];
            assert_stops(&mesh, middle, side);
            assert_stops(&mesh, middle, 4.0);
        }
    });
}

#[test]
fn a_stair_that_overhangs_its_wall_narrows_neither_itself_nor_the_ground() {
    for_each_seed(8, |random| {
        let wall = random.range(7.0, 8.0);
        let side = wall + random.range(0.05, 0.3);
        let mesh = stair(|[from, to], top| {
            merged(&[
                box_mesh([from, -1.0, 4.0], [to, top - 0.1, wall]),
                box_mesh([from, top - 0.1, 4.0], [to, top, side]),
            ])
        });
        for k in 11..14 {
            let x = 2.25 + 0.5 * k as f32;
            assert_stops(&mesh, [x, 0.25 * (k + 1) as f32, 5.5], side);
            assert_stops(&mesh, [x, 0.0, 11.0], wall);
        }
    });
}

#[test]
fn a_gentle_slope_ends_a_radius_before_the_ceiling_is_too_low() {
    for_each_seed(12, |random| {
        let (slope, edge) = (random.range(0.01, 0.3), random.range(6.0, 10.0));
        let at = |x: f32, z: f32| vec3(x, slope * (z - edge), z);
        let ground = quad([at(0.0, 0.0), at(0.0, 14.0), at(14.0, 14.0), at(14.0, 0.0)]);
        let mesh = bake_mesh(&[ground, flipped(&horizontal_quad([-1.0, -1.0], [15.0, 15.0], 2.0))]);
        // A ceiling a millimetre too low is forgiven.
        let edge = edge + 0.001 / slope;
        let ray = mesh.query().raycast(at(7.0, 2.0), at(7.0, 2.0).with_z(edge + 1.0), &Filter::default()).unwrap();
        // Where a corner is cut off, simplifying may swing the whole edge beside it away from the barrier.
        let gap = edge - ray.end.position.z;
        assert!((RADIUS - 0.01..=RADIUS + MAX_EDGE_SETBACK).contains(&gap), "the mesh ends {gap} m before the barrier");
    });
}

#[test]
fn bounds_are_tight_round_the_mesh() {
    for_each_seed(8, |random| {
        let (rise, at) = (random.range(8.0, 20.0), yaw_transform(random.point_xz(8.0), random.range(0.0, 360.0)));
        // A fold keeps the ground from being one plane, and a low ceiling ends the mesh soon after it.
        let mesh = bake_mesh(
            &[
                sloped_quad([-20.0, -5.0], [4.0, 5.0], [0.0, 0.0]),
                sloped_quad([4.0, -5.0], [40.0, 5.0], [0.0, rise]),
                flipped(&sloped_quad([6.0, -6.0], [41.0, 6.0], [rise * 2.0 / 36.0 + 1.0, rise * 37.0 / 36.0 + 1.0])),
            ]
            .map(|part| transformed(&part, at)),
        );
        let top = mesh.polygons().flat_map(|polygon| polygon.vertices()).map(|vertex| vertex.y).fold(0.0, f32::max);
        let (min, max) = mesh.bounds().unwrap();
        assert!(top < rise / 2.0 && top <= max.y && max.y < top + 0.02, "{top} {max}");
        assert_near(min.y, 0.0, 0.01);
    });
}

#[test]
fn a_wall_that_leans_back_a_little_is_kept_at_exactly_the_radius() {
    for_each_seed(16, |random| {
        let (foot, slope) = (random.range(3.0, 4.0), random.pick(&[10.0, 25.0, 50.0, 100.0, 200.0, 500.0]));
        let solid = box_mesh([-5.0, -1.0, foot], [5.0, 8.0, 9.0]);
        let leaning = solid.vertices().iter().map(|at| vec3(at.x, at.y, at.z + at.y / slope));
        let mesh = bake_mesh(&[TriMesh::new(leaning, solid.triangles().to_vec()).unwrap(), square_floor(12.0)]);
        // What lies within the climb of the floor is ground, so the wall starts at that height.
        assert_stops(&mesh, [1.0, 0.0, 0.0], foot + 0.4 / slope);
    });
}

#[test]
fn flights_side_by_side_keep_their_own_heights() {
    // Each flight passes the height of the one that is a storey above its neighbour.
    for_each_seed(20, |random| {
        let place = yaw_transform(random.point_xz(8.0), random.pick(&[0.0, 0.0, 1.0]) * random.range(0.0, 360.0));
        let storey = |y: f32| {
            let landings =
                [horizontal_quad([-2.0, -2.0], [0.0, 2.0], y), horizontal_quad([3.0, -2.0], [5.0, 2.0], y + 1.4)];
            let flights = [
                sloped_quad([0.0, -2.0], [3.0, -0.05], [y, y + 1.4]),
                sloped_quad([0.0, 0.05], [3.0, 2.0], [y + 2.8, y + 1.4]),
            ];
            transformed(&merged(&[landings, flights].concat()), place)
        };
        let mesh = bake_mesh(&[0.0, 2.8, 5.6, 8.4].map(storey));
        assert_eq!(mesh.island_count(), 1);
        for polygon in mesh.polygons() {
            for ([a, b], _) in polygon_edges(polygon) {
                let heights = Vec::from_iter(
                    (0..=50).map(|k| a.lerp(b, k as f32 / 50.0)).map(|at| polygon.height_at(at.x, at.z)),
                );
                assert!(heights.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.4), "from {a} to {b}");
            }
        }
    });
}
