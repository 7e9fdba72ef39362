//! Tests ORCA on its own, without a mesh.

use wayfare_testkit::prelude::*;

/// Steps movers to their goals, and gives the least gap between any two.
fn travel(movers: &mut [Mover], goals: &[Vec3], seconds: u32, mut avoid: impl FnMut(&mut [Mover])) -> f32 {
    let mut least = f32::INFINITY;
    for _ in 0..30 * seconds {
        for (mover, &goal) in movers.iter_mut().zip(goals) {
            mover.preferred = ((goal - mover.position) * 3.0).clamp_length_max(mover.speed);
        }
        avoid(movers);
        for k in 0..movers.len() {
            assert!(movers[k].velocity.length() <= 1.001 * movers[k].speed);
            movers[k].position += movers[k].velocity / 30.0;
            let gap = |other: &Mover| other.position.distance(movers[k].position) - other.radius - movers[k].radius;
            least = movers[..k].iter().map(gap).fold(least, f32::min);
        }
    }
    least
}

#[test]
fn a_symmetric_circle_crosses_on_the_ground_and_in_the_air() {
    for (count, is_in_air) in [(2, false), (2, true), (24, false), (24, true)] {
        let turn = |k: u32| Quat::from_rotation_y(std::f32::consts::TAU * k as f32 / count as f32);
        let goals: Vec<Vec3> = (0..count).map(|k| turn(k) * Vec3::X * 15.0).collect();
        let mut movers: Vec<_> = goals.iter().map(|&goal| Mover::new(-goal, 0.5, 3.0)).collect();
        let mut orca = Orca::new(OrcaSettings::default()).unwrap();
        let gap = travel(&mut movers, &goals, 25, |movers| {
            if is_in_air { orca.in_air(movers) } else { orca.on_ground(movers, &[]) }.unwrap();
        });
        assert!(gap > -0.1, "{gap} among {count}");
        assert!(movers.iter().zip(&goals).all(|(mover, &goal)| mover.position.distance(goal) < 0.1));
    }
}

#[test]
fn a_wall_holds_against_a_press() {
    let (mut random, mut orca) = (Random::for_test(1), Orca::new(OrcaSettings::default()).unwrap());
    let mut movers: Vec<_> =
        (0..40).map(|_| Mover::new(random.point([-9.0, 0.0, -3.0], [-1.0, 0.0, 3.0]), 0.5, 3.0)).collect();
    travel(&mut movers, &[Vec3::X; 40], 8, |movers| {
        orca.on_ground(movers, &[[vec3(0.0, 0.0, -50.0), vec3(0.0, 0.0, 50.0)]]).unwrap();
        assert!(movers.iter().all(|mover| mover.position.x < -0.49));
    });
    assert_at_least(movers.iter().filter(|mover| mover.position.x > -0.7).count(), 3, "movers at the wall");
}

#[test]
fn a_mover_that_is_not_finite_is_named() {
    let mut movers = [Mover::new(Vec3::ZERO, 0.5, 1.0), Mover::new(Vec3::NAN, 0.5, 1.0)];
    let error = Orca::new(OrcaSettings::default()).unwrap().in_air(&mut movers).unwrap_err();
    assert!(error.to_string().contains("mover 1"), "{error}");
}
