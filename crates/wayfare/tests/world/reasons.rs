//! Every point without mesh has a true reason, and ground that is lost by mistake is reported.

use std::collections::BTreeMap;

use wayfare_testkit::bake::{Kit, Oracle, generate};
use wayfare_testkit::prelude::*;

fn named(name: &str, min: [f32; 3], max: [f32; 3]) -> TriMesh {
    box_mesh(min, max).with_name(name)
}

#[test]
fn each_cause_is_told_apart_and_its_object_is_named() {
    for_each_seed(3, |random| {
        let place = yaw_transform(random.point_xz(5.0), random.range(0.0, 6.0));
        let parts = [
            square_floor(12.0).with_name("yard"),
            named("tower", [-10.0, -0.5, -10.0], [-6.0, 5.0, -6.0]),
            named("awning", [-4.0, 1.5, -10.0], [0.0, 1.7, -6.0]),
            named("pond", [2.0, -0.5, -10.0], [6.0, 0.0, -6.0]).unwalkable(),
            named("crate", [-10.0, 0.0, 0.0], [-8.5, 1.0, 1.5]),
            named("rail", [-6.0, 0.9, 0.0], [-5.95, 1.0, 0.5]),
            named("spire", [8.0, 0.0, -10.0], [11.0, 20.0, -7.0]),
            sloped_quad([0.0, 0.0], [3.0, 3.0], [0.0, 6.0]).with_name("cliff"),
            flipped(&horizontal_quad([6.0, 0.0], [10.0, 4.0], 3.0)).with_name("lid"),
        ];
        let level = level_of(&parts.map(|mesh| (mesh, place)));
        let bounds = Some((Vec3::splat(-50.0), vec3(50.0, 10.0, 50.0)));
        let mut world = World::bake(&level, &[with(settings_for_radius(0.5), |own| own.bounds = bounds)]).unwrap();
        let barrel = Obstacle::new(Shape::cylinder(0.5, 1.0), place.transform_point3(vec3(0.0, 0.5, 8.0)));
        world.add_obstacle(with(barrel, |own| own.name = "barrel".into())).and_then(|_| world.publish()).unwrap();
        world.keep_reachable_from(&[place.transform_point3(vec3(5.0, 0.0, 8.0))]).unwrap();
        for (at, kind, object, measure) in [
            ([5.0, 1.0, 8.0], "", "", None),
            ([-8.0, 1.0, -8.0], "inside_solid", "tower", None),
            ([-8.0, 5.0, -8.0], "not_kept", "tower", None),
            ([-5.7, 0.0, -8.0], "near_wall", "tower", Some(0.3)),
            ([-2.0, 0.0, -8.0], "low_ceiling", "awning", Some(1.5)),
            ([-2.0, 0.0, -5.8], "near_wall", "awning", Some(0.2)),
            ([4.0, 0.0, -8.0], "unwalkable", "pond", None),
            ([4.0, 0.0, -5.8], "near_wall", "pond", Some(0.2)),
            ([-9.25, 1.0, 0.75], "small_island", "crate", None),
            ([-5.97, 1.0, 0.25], "narrow_ground", "rail", None),
            ([9.5, 20.0, -8.5], "out_of_bounds", "", None),
            ([1.5, 3.0, 1.5], "too_steep", "cliff", Some(63.43)),
            ([8.0, 3.0, 2.0], "facing_down", "lid", None),
            ([0.0, 0.0, 11.8], "near_ledge", "yard", Some(0.2)),
            ([0.0, 0.0, 8.8], "obstacle", "barrel", None),
            ([0.0, 0.0, 14.0], "nothing_there", "", None),
            ([5.0, 8.0, 8.0], "nothing_there", "", None),
        ] {
            let why = world.why_no_mesh(AgentType::default(), place.transform_point3(at.into())).unwrap();
            let found = why.as_ref().map_or(("", ""), |why| (why.kind.name(), why.object.as_deref().unwrap_or("")));
            assert_eq!(found, (kind, object), "{at:?}: {why:?}");
            measure
                .into_iter()
                .for_each(|wanted| assert_near(why.as_ref().unwrap().kind.measure().unwrap(), wanted, 0.05));
        }
    });
}

/// Whether a mesh has ground straight above or below a point, within `reach` metres.
fn has_mesh(mesh: &NavMesh, at: Vec3, reach: f32) -> bool {
    mesh.query().nearest_in_box(at, [0.0, reach, 0.0], &Filter::default()).unwrap().is_some()
}

#[test]
fn on_generated_levels_exactly_the_points_without_mesh_have_a_reason() {
    let counts = for_each_seed(8, |random| {
        let scene = generate(random.bits() % 10_000, random.pick(&[Kit::Plain, Kit::Cluttered, Kit::Cluttered]));
        let (level, oracle, mut counts) = (scene.level().unwrap(), Oracle::new(&scene), BTreeMap::new());
        let world = World::bake(&level, std::slice::from_ref(&scene.settings)).unwrap();
        let faces =
            Vec::from_iter(level.triangles().map(|own| own.0).filter(|[a, b, c]| (b - a).cross(c - a).y > 0.01));
        for [a, b, c] in Vec::from_iter((0..400).map(|_| random.pick(&faces))) {
            let at = a.lerp(b, random.range(0.02, 0.98)).lerp(c, random.range(0.02, 0.98));
            let why = world.why_no_mesh(AgentType::default(), at).unwrap();
            // Ground up to a step above the point counts as its own, and so does mesh within a step of that.
            let Some(why) = why else {
                assert!(
                    has_mesh(world.mesh(), at, 2.0 * scene.settings.climb + 0.01),
                    "{at} has no mesh and no reason"
                );
                continue;
            };
            assert!(!has_mesh(world.mesh(), at, scene.settings.climb), "{why}");
            assert!(why.geometry.is_some() && !oracle.strict.contains(at), "{why}");
            if let FindingKind::NearWall { distance, .. } | FindingKind::NearLedge { distance, .. } = why.kind {
                assert!(distance < scene.settings.radius + 0.12, "{why}");
            }
            // The last resort must not stand in for the edge of ground on which an agent can walk.
            let mut near = (0..8).map(|_| at + random.heading() * 0.1);
            assert!(why.kind != FindingKind::NarrowGround || !near.any(|at| covers(world.mesh(), at)), "{why}");
            *counts.entry(why.kind.name()).or_insert(0) += 1;
        }
        assert_eq!(world.lost_ground(AgentType::default()).unwrap(), []);
        counts
    });
    for kind in ["near_wall", "near_ledge", "low_ceiling", "too_steep"] {
        assert_at_least(counts.iter().filter_map(|counts| counts.get(kind)).sum(), 10, kind);
    }
}

#[test]
fn a_flier_is_told_what_takes_its_room() -> TestResult {
    let level = level_of_meshes(&[named("rock", [-3.0; 3], [3.0; 3])]);
    let volume = VolumeSettings::new(Vec3::ZERO, Vec3::splat(20.0));
    let mut world = World::bake_with_volume(&level, &[], Some(&volume), &Progress::new())?;
    world
        .add_obstacle(with(Obstacle::new(Shape::cuboid([2.0; 3]), [7.0, 0.0, 0.0]), |own| own.name = "kite".into()))?;
    world.publish()?;
    let why = |x: f32| {
        world
            .why_no_room([x, 0.1, 0.1], 0.5)
            .unwrap()
            .map(|why| format!("{} {}", why.kind.name(), why.object.unwrap_or_default()))
    };
    let wanted = ["inside_solid rock", "near_wall rock", "", "obstacle kite", "out_of_bounds "];
    assert_eq!([0.0, 3.2, 4.6, 7.0, 12.0].map(|x| why(x).unwrap_or_default()), wanted);
    Ok(())
}

/// The kind and the object of what is found in a level of these parts, turned at random.
fn lost(random: &mut Random, parts: &[TriMesh]) -> Vec<String> {
    let place = yaw_transform(random.point_xz(20.0), random.range(0.0, 6.0));
    let world = bake_world(&level_of(&Vec::from_iter(parts.iter().map(|mesh| (mesh.clone(), place)))));
    let found = world.lost_ground(AgentType::default()).unwrap().into_iter();
    found.map(|found| format!("{} {}", found.kind.name(), found.object.unwrap_or_default())).collect()
}

#[test]
fn pieces_that_lose_their_ground_are_named_and_ceilings_are_not() {
    for_each_seed(2, |random| {
        let (floor, none) = (square_floor(8.0), Vec::<String>::new());
        let down = |min, max, y| flipped(&horizontal_quad(min, max, y)).with_name("piece");
        let inward = |min, max| flipped(&box_mesh(min, max)).with_name("piece");
        let (deck, pier) =
            (horizontal_quad([-6.0, -3.0], [0.0, 3.0], 3.0), box_mesh([-6.0, 0.0, -3.0], [0.0, 3.0, 3.0]));
        assert_eq!(lost(random, &[floor.clone(), deck, down([0.0, -3.0], [6.0, 3.0], 3.0)]), ["flipped_floor piece"]);
        assert_eq!(lost(random, &[floor.clone(), down([12.0, 0.0], [18.0, 6.0], 5.0)]), ["flipped_floor piece"]);
        assert_eq!(lost(random, &[floor.clone(), inward([-2.0, 0.0, -2.0], [2.0, 3.0, 2.0])]), ["inside_out piece"]);
        let (sky, beacon) = (named("sky", [-10.0; 3], [10.0; 3]), box_mesh([14.0, 0.0, 0.0], [15.0, 1.0, 1.0]));
        assert_eq!(lost(random, &[floor.clone(), sky.clone(), beacon]), ["solid_sky sky"]);

        assert_eq!(lost(random, &[floor.clone(), sky]), none);
        assert_eq!(lost(random, &[floor.clone(), down([-8.0, -8.0], [8.0, 8.0], 3.0)]), none);
        assert_eq!(lost(random, &[floor, pier, down([0.0, -3.0], [6.0, 3.0], 3.0)]), none);
        assert_eq!(lost(random, &[inward([-6.0, 0.0, -6.0], [6.0, 4.0, 6.0])]), none);
    });
}

#[test]
fn a_level_with_z_up_is_noticed_and_a_corridor_is_not_taken_for_one() {
    let kinds = |parts: &[TriMesh], turn: f32| {
        let level = level_of(&[(merged(parts), Affine3A::from_rotation_x(turn.to_radians()))]);
        Vec::from_iter(bake_world(&level).lost_ground(AgentType::default()).unwrap().iter().map(|found| found.kind))
    };
    let yard = [square_floor(10.0), box_mesh([-3.0, 0.0, -3.0], [3.0, 3.0, 3.0])];
    assert_eq!((kinds(&yard, 90.0), kinds(&yard, 0.0)), (vec![FindingKind::ZUp], vec![]));
    assert_eq!(kinds(&[flipped(&box_mesh([0.0; 3], [30.0, 5.0, 2.0]))], 0.0), []);
}
