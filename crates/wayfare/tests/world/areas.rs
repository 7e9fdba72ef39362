//! Tests area volumes and their costs.

use wayfare_testkit::prelude::*;

/// A volume marks the ground inside its shape and no other; of several, the last added counts.
#[test]
fn volumes_mark_what_they_hold() -> TestResult {
    let (mut world, mut random, mut marks) = (flat_world(16.0, 16.0), Random::for_test(0), Vec::new());
    let before = world.mesh().walkable_area();
    for k in 0..20 {
        let at = random.point([0.0, -0.5, 0.0], [16.0, 0.5, 16.0]);
        let (solid, area) =
            (AnalyticShape::random(&mut random, at, 5.0), world.areas_mut().define(&format!("area {k}"))?);
        world.add_area_volume(with(AreaVolume::new(solid.shape(), at, area), |volume| {
            volume.rotation = solid.rotation
        }))?;
        marks.push((solid, area));
    }
    world.publish()?;
    assert_valid_mesh(world.mesh());
    assert!((world.mesh().walkable_area() - before).abs() < 0.001);
    for at in (0..3000).map(|_| random.point([0.5, 0.0, 0.5], [15.5, 0.0, 15.5])) {
        let found = area_at(world.mesh(), at).unwrap();
        let is_inside = |solid: &AnalyticShape| {
            [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z].iter().all(|&by| solid.distance(at + by * 0.005) == 0.0)
        };
        for (solid, area) in &marks {
            assert!(
                if *area == found { solid.distance(at) < 0.12 } else { *area < found || !is_inside(solid) },
                "{at}, {solid:?}"
            );
        }
    }
    Ok(())
}

/// Water fills the ground up to its top, on a slope and among hills, and leaves the storey above dry.
#[test]
fn water_finds_its_level() -> TestResult {
    let mut dry = 0;
    let mut wet = 0;
    let mut random = Random::for_test(0);
    for (level, margin) in [
        (terrain_level(|x, _| 0.3 * x - 3.0), 0.06),
        (terrain_level(steep_hills), 0.5),
        (level_of(&deck_with_stairs()), 0.5),
    ] {
        let mut world = bake_world(&level);
        let water = world.areas_mut().define("water")?;
        world.add_area_volume(AreaVolume::new(Shape::cuboid([60.0, 10.0, 60.0]), vec3(0.0, -4.4, 0.0), water))?;
        world.publish()?;
        assert_valid_mesh(world.mesh());
        let mut query = world.mesh().query();
        for _ in 0..1000 {
            let at = query.random_point(&Filter::default(), random.bits()).unwrap();
            let is_wet = world.mesh().polygon(at.polygon)?.area() == water;
            wet += usize::from(at.position.y < 0.6 - margin);
            dry += usize::from(at.position.y > 0.6 + margin);
            assert!((at.position.y - 0.6).abs() < margin || is_wet == (at.position.y < 0.6), "{at:?}");
        }
    }
    assert_at_least(wet, 900, "points well under water");
    assert_at_least(dry, 500, "points well above water");
    Ok(())
}

/// A new cost or include bit changes paths and no polygon; removing the volume restores the ground.
#[test]
fn costs_change_without_a_rebuild() -> TestResult {
    let mut world = flat_world(48.0, 24.0);
    let (plain, mud) = (world.mesh().clone(), world.areas_mut().define("mud")?);
    let id = world.add_area_volume(AreaVolume::new(Shape::cuboid([8.0, 2.0, 16.0]), vec3(24.0, 0.0, 8.0), mud))?;
    world.publish()?;
    let (polygons, from, to) = (polygon_ids(world.mesh()), vec3(4.0, 0.0, 4.0), vec3(44.0, 0.0, 4.0));
    for (cost, is_included, wanted) in [(1.5, true, 44.0), (20.0, true, 48.0), (0.5, true, 36.0), (0.5, false, 48.0)] {
        world.areas_mut().set_cost(mud, cost)?;
        world.areas_mut().set_included(mud, is_included);
        let changes = world.publish()?;
        assert!(changes.costs_changed && changes.tiles.is_empty() && polygon_ids(world.mesh()) == polygons);
        let found = find_path(world.mesh(), from, to).cost();
        assert!((found / wanted - 1.0).abs() < 0.02, "{found} at a cost of {cost}");
    }
    world.remove_area_volume(id)?;
    world.publish()?;
    assert_same_mesh(world.mesh(), &plain);
    Ok(())
}

/// A path into a marsh costs what Snell's law says, however the marsh lies among the tiles and however deep the goal.
#[test]
fn a_path_into_a_marsh_refracts() -> TestResult {
    const COST: f32 = 20.0;
    let (mut random, centre) = (Random::for_test(0), vec3(40.0, 0.0, 40.0));
    for _ in 0..8 {
        let (mut world, turn) = (flat_world(80.0, 80.0), Quat::from_rotation_y(random.range(0.0, 6.3)));
        let marsh = world.areas_mut().define("marsh")?;
        world.areas_mut().set_cost(marsh, COST)?;
        world.add_area_volume(with(AreaVolume::new(Shape::cuboid([200.0, 2.0, 6.0]), centre, marsh), |it| {
            it.rotation = turn
        }))?;
        world.publish()?;
        for _ in 0..250 {
            let (from, to) = (
                random.point([-25.0, 0.0, -13.0], [25.0, 0.0, -4.0]),
                random.point([-25.0, 0.0, -2.0], [25.0, 0.0, 2.9]),
            );
            let by = |x: f32| from.distance(vec3(x, 0.0, -3.0)) + COST * to.distance(vec3(x, 0.0, -3.0));
            let least = (-50..=50).map(|k| by(to.x + 0.01 * k as f32)).fold(f32::INFINITY, f32::min);
            let found = find_path(world.mesh(), centre + turn * from, centre + turn * to);
            assert!((0.999 * least..1.05 * least).contains(&found.cost()), "{:?} is not {least}", found.points());
        }
    }
    Ok(())
}
