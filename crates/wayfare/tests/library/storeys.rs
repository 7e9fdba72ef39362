//! Ground at one height leaves the mesh at another alone, and height bounds hold only a mesh's own ground.

use wayfare::{NavMesh, TriMesh};

use crate::support::*;

const RADIUS: f32 = 0.5;

/// Checks that a ray along Z from this point stops a radius before `edge`.
#[track_caller]
fn assert_stops(mesh: &NavMesh, [x, y, z]: [f32; 3], edge: f32) {
    let towards = (edge - z).signum();
    let ray = mesh.query().raycast(v(x, y, z), v(x, y, edge + towards), &any()).unwrap();
    assert_near(ray.end.position.z, edge - towards * RADIUS, 0.01);
}

/// Sixteen steps of half a metre that rise along X. Each is made by `step` from its extent along X and its top.
fn stair(step: impl Fn([f32; 2], f32) -> TriMesh) -> NavMesh {
    let steps = (0..16).map(|k| step([2.0 + 0.5 * k as f32, 2.5 + 0.5 * k as f32], 0.25 * (k + 1) as f32));
    bake(&steps.chain([floor(20.0)]).collect::<Vec<_>>())
}

#[test]
fn a_stair_of_separate_boxes_is_as_wide_at_the_top_as_at_the_foot() {
    cases(8, |rng| {
        let (side, crack) = (rng.range(7.0, 8.0), rng.pick(&[0.0, 0.01]));
        let mesh = stair(|[from, to], top| block([from, -1.0, 4.0], [to - crack, top, side]));
        for k in 2..14 {
            let middle = [2.25 + 0.5 * k as f32, 0.25 * (k + 1) as f32, 5.5];
            assert_stops(&mesh, middle, side);
            assert_stops(&mesh, middle, 4.0);
        }
    });
}

#[test]
fn a_stair_that_overhangs_its_wall_narrows_neither_itself_nor_the_ground() {
    cases(8, |rng| {
        let wall = rng.range(7.0, 8.0);
        let side = wall + rng.range(0.05, 0.3);
        let mesh = stair(|[from, to], top| {
            merged(&[block([from, -1.0, 4.0], [to, top - 0.1, wall]), block([from, top - 0.1, 4.0], [to, top, side])])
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
    cases(12, |rng| {
        let (slope, edge) = (rng.range(0.01, 0.3), rng.range(6.0, 10.0));
        let at = |x: f32, z: f32| v(x, slope * (z - edge), z);
        let ground = quad([at(0.0, 0.0), at(0.0, 14.0), at(14.0, 14.0), at(14.0, 0.0)]);
        let mesh = bake(&[ground, flipped(&sheet([-1.0, -1.0], [15.0, 15.0], 2.0))]);
        // A ceiling a millimetre too low is forgiven.
        assert_stops(&mesh, at(7.0, 2.0).to_array(), edge + 0.001 / slope);
    });
}

#[test]
fn bounds_are_tight_round_the_mesh() {
    cases(8, |rng| {
        let (rise, at) = (rng.range(8.0, 20.0), placed(rng.spot(8.0), rng.range(0.0, 360.0)));
        // A fold keeps the ground from being one plane, and a low ceiling ends the mesh soon after it.
        let mesh = bake(
            &[
                incline([-20.0, -5.0], [4.0, 5.0], [0.0, 0.0]),
                incline([4.0, -5.0], [40.0, 5.0], [0.0, rise]),
                flipped(&incline([6.0, -6.0], [41.0, 6.0], [rise * 2.0 / 36.0 + 1.0, rise * 37.0 / 36.0 + 1.0])),
            ]
            .map(|part| moved(&part, at)),
        );
        let top = mesh.polygons().flat_map(|polygon| polygon.vertices()).map(|vertex| vertex.y).fold(0.0, f32::max);
        let (min, max) = mesh.bounds().unwrap();
        assert!(top < rise / 2.0 && top <= max.y && max.y < top + 0.02, "{top} {max}");
        assert_near(min.y, 0.0, 0.01);
    });
}

#[test]
fn a_wall_that_leans_back_a_little_is_kept_at_exactly_the_radius() {
    cases(16, |rng| {
        let (foot, slope) = (rng.range(3.0, 4.0), rng.pick(&[10.0, 25.0, 50.0, 100.0, 200.0, 500.0]));
        let solid = block([-5.0, -1.0, foot], [5.0, 8.0, 9.0]);
        let leaning = solid.vertices().iter().map(|at| v(at.x, at.y, at.z + at.y / slope));
        let mesh = bake(&[TriMesh::new(leaning, solid.triangles().to_vec()).unwrap(), floor(12.0)]);
        // What lies within the climb of the floor is ground, so the wall starts at that height.
        assert_stops(&mesh, [1.0, 0.0, 0.0], foot + 0.4 / slope);
    });
}

#[test]
fn flights_side_by_side_keep_their_own_heights() {
    // Each flight passes the height of the one that is a storey above its neighbour.
    cases(20, |rng| {
        let place = placed(rng.spot(8.0), rng.pick(&[0.0, 0.0, 1.0]) * rng.range(0.0, 360.0));
        let storey = |y: f32| {
            let landings = [sheet([-2.0, -2.0], [0.0, 2.0], y), sheet([3.0, -2.0], [5.0, 2.0], y + 1.4)];
            let flights = [
                incline([0.0, -2.0], [3.0, -0.05], [y, y + 1.4]),
                incline([0.0, 0.05], [3.0, 2.0], [y + 2.8, y + 1.4]),
            ];
            moved(&merged(&[landings, flights].concat()), place)
        };
        let mesh = bake(&[0.0, 2.8, 5.6, 8.4].map(storey));
        assert_eq!(mesh.island_count(), 1);
        for polygon in mesh.polygons() {
            for ([a, b], _) in sides(polygon) {
                let heights = Vec::from_iter(
                    (0..=50).map(|k| a.lerp(b, k as f32 / 50.0)).map(|at| polygon.height_at(at.x, at.z)),
                );
                assert!(heights.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.4), "from {a} to {b}");
            }
        }
    });
}
