//! Ground that is not square, closed or smooth is judged by whether a body fits on it.

use wayfare::{Affine3A, BakeSettings, NavMesh, Quat, TriMesh, Vec3};

use crate::support::*;

/// Bakes parts under a transform, and says whether two points of them are joined.
fn is_crossed(parts: &[TriMesh], place: Affine3A, ends: [Vec3; 2]) -> bool {
    let mesh = bake(&parts.iter().map(|part| moved(part, place)).collect::<Vec<_>>());
    let [from, to] = ends.map(|end| place.transform_point3(end));
    connects(&mesh, from, to)
}

fn anywhere(rng: &mut Rng) -> Affine3A {
    placed(rng.spot(8.0), rng.range(0.0, 360.0))
}

#[test]
fn a_kerb_on_a_slope_is_a_step() {
    // Its face overhangs on one side and leans back on the other.
    cases(20, |rng| {
        let tilt = Affine3A::from_quat(Quat::from_rotation_z(rng.range(-12.0, 12.0).to_radians()));
        for (height, is_step) in [(0.15, true), (0.55, false)] {
            let street = [sheet([-5.0, -1.5], [5.0, 1.5], 0.0), block([0.0, 0.0, -2.0], [0.3, height, 2.0])];
            assert_eq!(is_crossed(&street, anywhere(rng) * tilt, [v(-3.0, 0.0, 0.0), v(4.0, 0.0, 0.0)]), is_step);
        }
    });
}

#[test]
fn grass_takes_no_ground() {
    cases(4, |rng| {
        let blade = |_| {
            let blade = loose(vec![v(0.0, 0.0, 0.0), v(0.3, 0.0, 0.0), v(0.15, 0.2, rng.range(-0.1, 0.1))]);
            moved(&blade, placed(rng.spot(6.0), rng.range(0.0, 360.0)))
        };
        let mesh = bake(&[floor(8.0), merged(&(0..300).map(blade).collect::<Vec<_>>())]);
        assert_near(mesh.walkable_area(), 15.0 * 15.0, 0.01);
    });
}

#[test]
fn cobbles_are_ground_and_keep_their_height() {
    let bumps = |x: f32, z: f32| 0.06 * (libm::sinf(x * 21.0) * libm::sinf(z * 21.0)).abs().sqrt();
    let mesh = bake(&[terrain(2.0, 0.025, bumps)]);
    assert_near(mesh.walkable_area(), 9.0, 0.4);
    let mut rng = Rng::new(1);
    (0..500).for_each(|_| assert_near(somewhere(&mut mesh.query(), &any(), &mut rng).y, 0.03, 0.1));
}

#[test]
fn slats_are_bridged_up_to_the_gap_and_keep_their_sides() {
    cases(6, |rng| {
        for (slot, gap, is_open) in [(0.01, 0.06, true), (0.05, 0.06, true), (0.12, 0.06, false), (0.12, 0.15, true)] {
            let (place, pitch) = (anywhere(rng), slot + rng.range(0.03, 0.25));
            let slats =
                (0..20).map(|k| block([k as f32 * pitch + slot, -0.04, -1.0], [(k + 1) as f32 * pitch, 0.0, 1.0]));
            let banks = [sheet([-4.0, -1.0], [0.0, 1.0], 0.0), sheet([20.0 * pitch, -1.0], [12.0, 1.0], 0.0)];
            let mut settings = BakeSettings::default();
            settings.gap = gap;
            let mesh = NavMesh::bake(&level(&[moved(&merged(&Vec::from_iter(slats.chain(banks))), place)]), &settings)
                .unwrap();
            assert_eq!(
                connects(&mesh, place.transform_point3(-2.0 * Vec3::X), place.transform_point3(11.0 * Vec3::X)),
                is_open
            );
            for [end, _] in walls(&mesh) {
                assert!(place.inverse().transform_point3(end).z.abs() < 0.52, "{end} is too near the side");
            }
        }
    });
}

#[test]
fn a_hole_that_a_foot_spans_is_bridged() {
    // Four slabs leave a square hole between them.
    cases(100, |rng| {
        let place = anywhere(rng);
        for (half, is_bridged) in [(0.07, true), (0.15, false)] {
            let slab = sheet([-half, half], [3.0, 3.0], 0.0);
            let mesh = bake(&[0.0, 90.0, 180.0, 270.0].map(|yaw| moved(&slab, place * placed(Vec3::ZERO, yaw))));
            assert_eq!(mesh.walkable_area() > 24.8, is_bridged, "a hole of {} m", 2.0 * half);
        }
    });
}

#[test]
fn a_narrow_ramp_is_open_over_a_floor() {
    cases(60, |rng| {
        let end = 3.0 / libm::tanf(rng.range(25.0, 43.0).to_radians());
        let parts =
            [floor(12.0), incline([0.0, -0.6], [end, 0.6], [0.0, 3.0]), sheet([end, -3.0], [end + 3.0, 3.0], 3.0)];
        assert!(is_crossed(&parts, anywhere(rng), [v(-2.0, 0.0, 0.0), v(end + 2.0, 3.0, 0.0)]));
    });
}

#[test]
fn mouldings_on_a_wall_are_no_stair() {
    cases(8, |rng| {
        for (tread, is_stair) in [(0.02, false), (0.2, true)] {
            let step = |k: u8| block([f32::from(k) * tread, 0.0, -2.0], [5.0, 0.3 * f32::from(k + 1), 2.0]);
            let parts: Vec<_> = (0..3).map(step).chain([sheet([-5.0, -2.0], [5.0, 2.0], 0.0)]).collect();
            assert_eq!(is_crossed(&parts, anywhere(rng), [v(-3.0, 0.0, 0.0), v(3.0, 0.9, 0.0)]), is_stair);
        }
    });
}

#[test]
fn a_thin_post_is_found_wherever_it_stands() {
    // It is far narrower than the spacing of the bake's columns.
    cases(60, |rng| {
        let place = anywhere(rng);
        let mesh = bake(&[floor(12.0), moved(&block([-0.005, 0.0, -0.005], [0.005, 0.6, 0.005]), place)]);
        let post = place.transform_point3(Vec3::ZERO);
        assert_near(mesh.query().nearest(post, &any()).unwrap().unwrap().position.distance(post), 0.51, 0.025);
    });
}
