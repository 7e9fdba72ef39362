//! Planted faults give exactly their findings, at their places.

use wayfare_testkit::prelude::*;

/// Two halls of 24 m by 12. The wall between them is too thin to walk on, and has an opening round x = 12.
fn halls(width: f32, thickness: f32) -> Vec<Instance> {
    let wall = |x0: f32, x1: f32| block([x0, 0.0, 12.0 - thickness / 2.0], [x1, 3.0, 12.0 + thickness / 2.0]);
    vec![slab(24.0, 24.0), wall(0.0, 12.0 - width / 2.0), wall(12.0 + width / 2.0, 24.0)]
}

fn plus(mut pieces: Vec<Instance>, min: [f32; 3], max: [f32; 3]) -> Vec<Instance> {
    pieces.push(block(min, max));
    pieces
}

#[test]
fn each_planted_fault_is_found_once_at_any_angle() -> TestResult {
    let cases = [
        (halls(3.0, 0.5), None),
        (halls(0.5, 0.5), None),
        (halls(0.92, 0.5), Some(("narrow_gap", 0.92, 0.0))),
        (halls(0.85, 0.05), Some(("narrow_gap", 0.85, 0.0))),
        (halls(1.4, 0.5), Some(("bottleneck", 1.4, 0.0))),
        (plus(halls(3.0, 0.5), [10.0, 1.85, 11.75], [14.0, 3.0, 12.25]), Some(("low_ceiling", 1.85, 0.0))),
        (plus(halls(3.0, 0.5), [0.0, 0.0, 12.0], [24.0, 0.5, 24.0]), Some(("high_step", 0.5, 0.5))),
        // A table leads nowhere, and a gap between two pillars has a short way round.
        (plus(halls(3.0, 0.5), [4.0, 0.0, 4.0], [7.0, 0.5, 7.0]), None),
        (plus(plus(halls(3.0, 0.5), [4.0, 0.0, 4.0], [5.0, 3.0, 5.0]), [5.9, 0.0, 4.0], [6.9, 3.0, 5.0]), None),
    ];
    let mut random = Random::for_test(1);
    for (case, (pieces, wanted)) in cases.iter().enumerate() {
        for angle in [0.0, random.range(0.0, 6.3), random.range(0.0, 6.3)] {
            let turn = Affine3A::from_rotation_y(angle);
            let level = level_of(&pieces.iter().map(|(mesh, place)| (mesh.clone(), turn * *place)).collect::<Vec<_>>());
            let findings = bake_world(&level).check(Some(&level), &CheckSettings::default())?;
            let found: Vec<_> = findings.iter().map(|finding| finding.kind.name()).collect();
            assert_eq!(found, Vec::from_iter(wanted.map(|wanted| wanted.0)), "case {case} at {angle}: {findings:?}");
            if let Some((finding, &(_, measure, y))) = findings.first().zip(wanted.as_ref()) {
                assert!((finding.kind.measure().unwrap() - measure).abs() < 0.015, "case {case} at {angle}: {finding}");
                assert!(
                    finding.position.distance(turn.transform_point3(vec3(12.0, y, 12.0))) < 0.5,
                    "case {case} at {angle}: {finding}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn agents_links_islands_and_connections_are_checked() -> TestResult {
    let (mut world, mut settings) = (bake_world(&level_of(&halls(0.2, 0.5))), CheckSettings::default());
    let link = world.add_link(Link::new([4.0, 0.0, 4.0], [4.0, 9.0, 4.0]))?;
    assert_eq!(world.check(None, &settings), Err(Error::Unfinished));
    world.publish()?;
    settings.agents =
        vec![Agent::at([4.0, 0.0, 4.0]), Agent::at([4.0, 5.0, 8.0]), Agent::at([8.0, 0.0, 4.0]).radius(0.8)];
    settings.goals = vec![(0, vec3(8.0, 0.0, 8.0)), (0, vec3(40.0, 0.0, 8.0))];
    let [near, beside, beyond] = [vec3(2.0, 0.0, 2.0), vec3(20.0, 0.0, 2.0), vec3(20.0, 0.0, 20.0)];
    let pairs = [(beside, true), (beyond, false), (beside, false), (beyond, true)];
    settings.connections = pairs.map(|(to, wanted)| Connection::new(near, to, wanted)).to_vec();
    let findings = world.check(None, &settings)?;
    let (island, rest) = findings.split_last().unwrap();
    use FindingKind::*;
    let wanted = [SpawnOffMesh(1), AgentMismatch(2), GoalOffMesh(1), DanglingLink(link), Connected(2), Disconnected(3)];
    assert_eq!(rest.iter().map(|finding| finding.kind).collect::<Vec<_>>(), wanted);
    assert!((island.kind.measure().unwrap() - 23.0 * 10.75).abs() < 1.0 && island.position.z > 12.0, "{island}");
    assert_eq!(
        rest[0].to_string(),
        "the spawn point at 4.0, 5.0, 8.0 is 5.00 m from the mesh, whose nearest point is 4.0, 0.0, 8.0"
    );
    Ok(())
}

#[test]
fn an_explanation_names_what_shuts_the_way() -> TestResult {
    let (agent, goal, plug) = (Agent::at([4.0, 0.0, 4.0]), vec3(4.0, 0.0, 20.0), Shape::cuboid([4.0, 3.0, 0.5]));
    let why = |pieces: Vec<Instance>, edit: &dyn Fn(&mut World)| {
        let level = level_of(&pieces);
        let mut world = with(bake_world(&level), edit);
        world.publish().unwrap();
        world.explain(Some(&level), &agent, goal, 2.0).unwrap().map_or("complete".into(), |why| why.to_string())
    };
    let lava = |world: &mut World| {
        let lava = world.areas_mut().define("lava").unwrap();
        world.areas_mut().set_included(lava, false);
        world.add_area_volume(AreaVolume::new(plug.clone(), [12.0, 0.0, 12.0], lava)).unwrap();
    };
    let door = with(Door::new(plug.clone(), [12.0, 1.0, 12.0]), |door| (door.name, door.open) = ("gate".into(), false));
    let chute = with(Link::new([8.0, 0.0, 14.0], [8.0, 0.0, 10.0]), |link| link.two_way = false);
    for (found, wanted) in [
        (why(halls(3.0, 0.5), &|_| {}), "complete"),
        (why(halls(3.0, 0.5), &|world| _ = world.add_door(door.clone())), "the door \"gate\" at"),
        (
            why(halls(3.0, 0.5), &|world| _ = world.add_obstacle(Obstacle::new(plug.clone(), [12.0, 1.0, 12.0]))),
            "is in the way",
        ),
        (why(halls(3.0, 0.5), &lava), "the area \"lava\" at"),
        (
            why(halls(0.2, 0.5), &|world| _ = world.add_link(chute.clone())),
            "the link at 8.0, 0.0, 10.0 leads only the other way",
        ),
        (why(halls(0.92, 0.5), &|_| {}), "is 0.92 m wide; this agent needs 1.00"),
        (
            why(plus(halls(3.0, 0.5), [0.0, 0.0, 12.0], [24.0, 0.5, 24.0]), &|_| {}),
            "is 0.50 m high; this agent climbs 0.40",
        ),
        (why(halls(0.2, 0.5), &|_| {}), "is 1.50 m across and 0.00 m up"),
        (why(vec![slab(24.0, 12.0)], &|_| {}), "the goal at 4.0, 0.0, 20.0 is 8.50 m from the mesh"),
    ] {
        assert!(found.contains(wanted), "{found:?} lacks {wanted:?}");
    }
    Ok(())
}

#[test]
fn an_explanation_measures_the_hole_that_a_flier_misses() -> TestResult {
    let filled = (0..256).map(|k| [k % 16, k / 16, 8]).filter(|&[x, y, _]| !(x / 2 == 2 && y / 2 == 5));
    let world = World::from_volume(Volume::from_voxels([16; 3], 1.0, filled)?);
    let why = world.explain(None, &Agent::at([12.0, 3.0, 2.0]).fly(true).radius(1.2), [12.0, 3.0, 14.0], 2.0)?.unwrap();
    assert!(
        (why.kind.measure().unwrap() - 2.0).abs() < 0.05 && why.position.distance(vec3(5.0, 11.0, 8.5)) < 1.0,
        "{why}"
    );
    Ok(())
}
