//! Ground that is not square, closed or smooth is judged by whether a body fits on it.

use wayfare_testkit::prelude::*;

/// Bakes parts under a transform, and says whether two points of them are joined.
fn is_crossed(parts: &[TriMesh], place: Affine3A, ends: [Vec3; 2]) -> bool {
    let mesh = bake_mesh(&parts.iter().map(|part| transformed(part, place)).collect::<Vec<_>>());
    let [from, to] = ends.map(|end| place.transform_point3(end));
    connects(&mesh, from, to)
}

fn anywhere(random: &mut Random) -> Affine3A {
    yaw_transform(random.point_xz(8.0), random.range(0.0, 360.0))
}

#[test]
fn a_kerb_on_a_slope_is_a_step() {
    // Its face overhangs on one side and leans back on the other.
    for_each_seed(20, |random| {
        let tilt = Affine3A::from_quat(Quat::from_rotation_z(random.range(-12.0, 12.0).to_radians()));
        for (height, is_step) in [(0.15, true), (0.55, false)] {
            let street =
                [horizontal_quad([-5.0, -1.5], [5.0, 1.5], 0.0), box_mesh([0.0, 0.0, -2.0], [0.3, height, 2.0])];
            assert_eq!(
                is_crossed(&street, anywhere(random) * tilt, [vec3(-3.0, 0.0, 0.0), vec3(4.0, 0.0, 0.0)]),
                is_step
            );
        }
    });
}

#[test]
fn grass_takes_no_ground() {
    for_each_seed(4, |random| {
        let blade = |_| {
            let blade =
                triangle_soup(vec![vec3(0.0, 0.0, 0.0), vec3(0.3, 0.0, 0.0), vec3(0.15, 0.2, random.range(-0.1, 0.1))]);
            transformed(&blade, yaw_transform(random.point_xz(6.0), random.range(0.0, 360.0)))
        };
        let mesh = bake_mesh(&[square_floor(8.0), merged(&(0..300).map(blade).collect::<Vec<_>>())]);
        assert_near(mesh.walkable_area(), 15.0 * 15.0, 0.01);
    });
}

#[test]
fn cobbles_are_ground_and_keep_their_height() {
    let bumps = |x: f32, z: f32| 0.06 * (libm::sinf(x * 21.0) * libm::sinf(z * 21.0)).abs().sqrt();
    let mesh = bake_mesh(&[terrain(2.0, 0.025, bumps)]);
    assert_near(mesh.walkable_area(), 9.0, 0.4);
    let mut random = Random::new(1);
    (0..500)
        .for_each(|_| assert_near(random_position(&mut mesh.query(), &Filter::default(), &mut random).y, 0.03, 0.1));
}

#[test]
fn slats_are_bridged_up_to_the_gap_and_keep_their_sides() {
    for_each_seed(6, |random| {
        for (slot, gap, is_open) in [(0.01, 0.06, true), (0.05, 0.06, true), (0.12, 0.06, false), (0.12, 0.15, true)] {
            let (place, pitch) = (anywhere(random), slot + random.range(0.03, 0.25));
            let slats =
                (0..20).map(|k| box_mesh([k as f32 * pitch + slot, -0.04, -1.0], [(k + 1) as f32 * pitch, 0.0, 1.0]));
            let banks = [
                horizontal_quad([-4.0, -1.0], [0.0, 1.0], 0.0),
                horizontal_quad([20.0 * pitch, -1.0], [12.0, 1.0], 0.0),
            ];
            let mut settings = BakeSettings::default();
            settings.gap = gap;
            let mesh = NavMesh::bake(
                &level_of_meshes(&[transformed(&merged(&Vec::from_iter(slats.chain(banks))), place)]),
                &settings,
            )
            .unwrap();
            assert_eq!(
                connects(&mesh, place.transform_point3(-2.0 * Vec3::X), place.transform_point3(11.0 * Vec3::X)),
                is_open
            );
            for [end, _] in boundary_edges(&mesh) {
                assert!(place.inverse().transform_point3(end).z.abs() < 0.52, "{end} is too near the side");
            }
        }
    });
}

#[test]
fn a_boardwalk_keeps_its_height_over_its_slots() {
    for_each_seed(30, |random| {
        let (place, y, slot) = (anywhere(random), random.range(0.13, 2.2), random.range(0.01, 0.055));
        let (pitch, half) = (slot + random.range(0.04, 0.25), random.range(0.7, 1.5));
        let plank = |k: usize| box_mesh([k as f32 * pitch + slot, y - 0.03, -half], [(k + 1) as f32 * pitch, y, half]);
        let boardwalk = merged(&Vec::from_iter((0..(6.0 / pitch) as usize).map(plank)));
        let mesh = bake_mesh(&[square_floor(20.0), transformed(&boardwalk, place)]);
        for _ in 0..2000 {
            let at = place.transform_point3(vec3(random.range(1.0, 5.0), y, random.range(0.55 - half, half - 0.55)));
            assert_near(mesh.query().nearest(at, &Filter::default()).unwrap().unwrap().position.y, y, 0.05);
        }
    });
}

/// Asserts that all of a rectangle, seen from above, is mesh whose height passes a test. The rectangle and the heights
/// are in the coordinates that `place` takes into the world.
fn assert_ground(parts: &[TriMesh], [min, max]: [[f32; 2]; 2], random: &mut Random, is_right: impl Fn(Vec3) -> bool) {
    let place = anywhere(random);
    let mut query = bake_mesh(&[transformed(&merged(parts), place)]).query();
    for _ in 0..1000 {
        let at = place.transform_point3(random.point([min[0], 0.0, min[1]], [max[0], 0.0, max[1]]));
        let found = query.nearest_in_box(at, [0.002, 0.6, 0.002], &Filter::default()).unwrap();
        let [at, found] =
            [Some(at), found.map(|it| it.position)].map(|p| p.map(|p| place.inverse().transform_point3(p)));
        assert!(found.is_some_and(&is_right), "the ground at {at:?} is {found:?}");
    }
}

/// A strip along Z through the points of a profile, which are given as X and Y from left to right.
fn extruded(profile: &[[f32; 2]], half_length: f32) -> TriMesh {
    let side = |pair: &[[f32; 2]]| {
        sloped_quad([pair[0][0], -half_length], [pair[1][0], half_length], [pair[0][1], pair[1][1]])
    };
    merged(&Vec::from_iter(profile.windows(2).map(side)))
}

#[test]
fn a_grating_is_ground() {
    for_each_seed(20, |random| {
        let pitch = random.range(0.085, 0.18);
        let bars = (0..=(3.0 / pitch) as usize + 1).map(|k| k as f32 * pitch).flat_map(|at| {
            [box_mesh([at, -0.03, 0.0], [at + 0.02, 0.0, 3.2]), box_mesh([0.0, -0.03, at], [3.2, 0.0, at + 0.02])]
        });
        assert_ground(&Vec::from_iter(bars), [[0.6; 2], [2.4; 2]], random, |at| at.y.abs() < 0.01);
    });
}

/// Square stones with their tops at zero, which cover at least 4.5 m from the middle of the first along X and Z. Each has
/// a bevel of this width and depth, and nothing under that.
fn paving(pitch: f32, slot: f32, [bevel, depth]: [f32; 2]) -> TriMesh {
    let count = (4.5 / pitch).ceil() as usize;
    let stone = |k: usize| {
        let middle = vec3((k % count) as f32, 0.0, (k / count) as f32) * pitch;
        let ring = |inset: f32, y: f32| {
            let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]];
            corners.map(|[x, z]| middle + vec3(x, 0.0, z) * ((pitch - slot) / 2.0 - inset) + Vec3::Y * y)
        };
        let (top, foot) = (ring(bevel, 0.0), ring(0.0, -depth));
        let sides = (0..4).map(|a| quad([foot[a], foot[(a + 1) % 4], top[(a + 1) % 4], top[a]]));
        merged(&Vec::from_iter(sides.chain([quad(top)])))
    };
    merged(&Vec::from_iter((0..count * count).map(stone)))
}

#[test]
fn bevelled_slabs_with_slots_between_them_are_ground() {
    for_each_seed(30, |random| {
        let (slot, bevel, depth) = (random.range(0.001, 0.05), random.range(0.01, 0.05), random.range(0.03, 0.12));
        let slabs = paving(random.pick(&[0.6, 1.0, 1.5]), slot, [bevel, depth]);
        assert_ground(&[slabs], [[0.6; 2], [3.1; 2]], random, |at| (-depth - 0.02..0.01).contains(&at.y));
    });
}

#[test]
fn paving_hides_the_floor_that_it_lies_on() {
    for_each_seed(30, |random| {
        let (slot, bevel) = (random.range(0.005, 0.04), random.range(0.01, 0.03));
        let stones = paving(random.range(0.15, 0.6), slot, [bevel, 1.2 * bevel]);
        let floor = horizontal_quad([-3.0; 2], [8.0; 2], -random.range(0.15, 0.3));
        assert_ground(&[stones, floor], [[0.4; 2], [3.6; 2]], random, |at| at.y.abs() < 0.1);
    });
}

#[test]
fn a_speed_bump_keeps_its_height() {
    for_each_seed(30, |random| {
        let point = |k: usize| [k as f32 / 8.0, 0.2 * libm::sinf(k as f32 * std::f32::consts::FRAC_PI_8)];
        let bump = extruded(&Vec::from_iter((0..=8).map(point)), 3.0);
        let is_right = |at: Vec3| (at.y - 0.2 * libm::sinf(at.x.clamp(0.0, 1.0) * std::f32::consts::PI)).abs() < 0.1;
        assert_ground(&[square_floor(6.0), bump], [[-0.5, -2.0], [1.5, 2.0]], random, is_right);
    });
}

#[test]
fn a_sloping_corrugated_sheet_keeps_its_height() {
    for_each_seed(10, |random| {
        let sheet = extruded(&Vec::from_iter((0..120).map(|k| [k as f32 * 0.038, 0.018 * (k % 2) as f32])), 2.0);
        let tilt = Affine3A::from_rotation_x(random.range(0.05, 0.5));
        let is_right = |at: Vec3| tilt.inverse().transform_point3(at).y.abs() < 0.1;
        assert_ground(&[transformed(&sheet, tilt)], [[0.7, -0.8], [3.5, 0.8]], random, is_right);
    });
}

#[test]
fn a_bridge_of_logs_is_ground_and_keeps_their_height() {
    for_each_seed(20, |random| {
        let (radius, slot) = (random.range(0.05, 0.2), random.pick(&[0.0, 0.01, 0.03]));
        let log = |k: usize| {
            let point = |step: usize| {
                let (sin, cos) = libm::sincosf(step as f32 * std::f32::consts::PI / 6.0);
                [k as f32 * (2.0 * radius + slot) - radius * cos, radius * (sin - 1.0)]
            };
            extruded(&Vec::from_iter((0..=6).map(point)), 1.2)
        };
        let logs = Vec::from_iter((0..(5.0 / (2.0 * radius + slot)) as usize).map(log));
        assert_ground(&logs, [[0.7, -0.6], [3.5, 0.6]], random, |at| (-radius - 0.01..0.01).contains(&at.y));
    });
}

#[test]
fn a_short_ramp_on_a_floor_keeps_its_height() {
    for_each_seed(20, |random| {
        let (length, rise) = (random.range(0.4, 1.0), random.range(0.15, 0.35));
        let bank = extruded(&[[0.0, 0.0], [length, rise], [length + 2.0, rise]], 2.0);
        let is_right = |at: Vec3| (at.y - rise * (at.x / length).clamp(0.0, 1.0)).abs() < 0.06;
        assert_ground(&[square_floor(6.0), bank], [[-0.5, -1.4], [1.5, 1.4]], random, is_right);
    });
}

#[test]
fn a_hole_that_a_foot_spans_is_bridged() {
    // Four slabs leave a square hole between them.
    for_each_seed(100, |random| {
        let place = anywhere(random);
        for (half, is_bridged) in [(0.07, true), (0.15, false)] {
            let slab = horizontal_quad([-half, half], [3.0, 3.0], 0.0);
            let mesh = bake_mesh(
                &[0.0, 90.0, 180.0, 270.0].map(|yaw| transformed(&slab, place * yaw_transform(Vec3::ZERO, yaw))),
            );
            assert_eq!(mesh.walkable_area() > 24.8, is_bridged, "a hole of {} m", 2.0 * half);
        }
    });
}

#[test]
fn a_narrow_ramp_is_open_over_a_floor() {
    for_each_seed(60, |random| {
        let end = 3.0 / libm::tanf(random.range(25.0, 43.0).to_radians());
        let parts = [
            square_floor(12.0),
            sloped_quad([0.0, -0.6], [end, 0.6], [0.0, 3.0]),
            horizontal_quad([end, -3.0], [end + 3.0, 3.0], 3.0),
        ];
        assert!(is_crossed(&parts, anywhere(random), [vec3(-2.0, 0.0, 0.0), vec3(end + 2.0, 3.0, 0.0)]));
    });
}

#[test]
fn mouldings_on_a_wall_are_no_stair() {
    for_each_seed(8, |random| {
        for (tread, is_stair) in [(0.02, false), (0.2, true)] {
            let step = |k: u8| box_mesh([f32::from(k) * tread, 0.0, -2.0], [5.0, 0.3 * f32::from(k + 1), 2.0]);
            let parts: Vec<_> = (0..3).map(step).chain([horizontal_quad([-5.0, -2.0], [5.0, 2.0], 0.0)]).collect();
            assert_eq!(is_crossed(&parts, anywhere(random), [vec3(-3.0, 0.0, 0.0), vec3(3.0, 0.9, 0.0)]), is_stair);
        }
    });
}

#[test]
fn a_thin_post_is_found_wherever_it_stands() {
    // It is far narrower than the spacing of the bake's columns.
    for_each_seed(60, |random| {
        let place = anywhere(random);
        let mesh =
            bake_mesh(&[square_floor(12.0), transformed(&box_mesh([-0.005, 0.0, -0.005], [0.005, 0.6, 0.005]), place)]);
        let post = place.transform_point3(Vec3::ZERO);
        assert_near(
            mesh.query().nearest(post, &Filter::default()).unwrap().unwrap().position.distance(post),
            0.51,
            0.025,
        );
    });
}
