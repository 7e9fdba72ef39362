//! Unwalkable triangles, bounds and points to keep from choose what is baked, and hold through all that follows.

use wayfare_testkit::prelude::*;

fn unwalkable((mesh, transform): Instance) -> Instance {
    (mesh.unwalkable(), transform)
}

fn bounded(min: Vec3, max: Vec3) -> BakeSettings {
    with(settings_for_radius(0.5), |settings| settings.bounds = Some((min, max)))
}

fn reloaded(world: &World, level: &Level) -> World {
    let mut world = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    world.set_level(&Level::from_bytes(&level.to_bytes()).unwrap()).unwrap();
    world
}

fn add(world: &mut World, (mesh, transform): Instance) -> GeometryId {
    let id = world.add_geometry(&mesh, transform).unwrap();
    world.publish().unwrap();
    world.validate().unwrap();
    id
}

#[test]
fn agents_keep_their_radius_from_unwalkable_ground_of_any_height() {
    for_each_seed(12, |random| {
        let (top, place) =
            (random.pick(&[0.0, 0.2, 0.39, 1.0, 3.0]), yaw_transform(random.point_xz(3.0), random.range(0.0, 6.0)));
        let patch = (box_mesh([-2.0, -0.5, -1.5], [2.0, top, 1.5]).unwalkable(), place);
        let mut world = bake_world(&level_of(&[(square_floor(9.0), Affine3A::IDENTITY), patch]));
        let slim = world.add_agent_radius(AgentType::default(), 0.3).unwrap();
        world.publish().unwrap();
        for (agent, radius) in [(AgentType::default(), 0.5), (slim, 0.3)] {
            let mesh = world.mesh_for(agent).unwrap();
            assert_eq!(mesh.island_count(), 1, "a top at {top} has mesh");
            for local in (0..150).map(|_| random.point_xz(3.0)) {
                let distance = (local.abs() - vec3(2.0, 0.0, 1.5)).max(Vec3::ZERO).length();
                let has_mesh = covers(mesh, place.transform_point3(local));
                assert!(
                    (distance - radius).abs() < 0.07 || has_mesh == (distance > radius),
                    "{distance} m from a top at {top}"
                );
            }
        }
    });
}

#[test]
fn a_plank_over_unwalkable_ground_is_walkable() {
    let lava = unwalkable(block([8.0, -0.5, 0.0], [12.0, 0.0, 10.0]));
    let mut world = bake_world(&level_of(&[slab(20.0, 10.0), lava]));
    assert!(!connects(world.mesh(), [2.0, 0.0, 5.0], [18.0, 0.0, 5.0]));
    add(&mut world, block([7.0, 0.0, 4.0], [13.0, 0.05, 6.0]));
    assert!(connects(world.mesh(), [2.0, 0.0, 5.0], [18.0, 0.0, 5.0]));
}

#[test]
fn triangles_that_are_left_out_take_their_marks_and_names_with_them() -> TestResult {
    let parts =
        [square_floor(9.0), box_mesh([-5.0, 0.0, -2.0], [-1.0, 3.0, 2.0]), box_mesh([1.0, 0.0, -2.0], [5.0, 3.0, 2.0])];
    let within = |first: usize| Vec::from_iter((0..26).map(|k| (first..first + 12).contains(&k)));
    let mesh = merged(&parts).with_names([(2, "hedge"), (14, "shed")])?.with_unwalkable_triangles(&within(14))?;
    assert_error_contains(mesh.clone().without_triangles(&[true]), "1 entries for 26");
    assert_error_contains(mesh.clone().with_names([(3, "a"), (3, "b")]), "rising");
    let world = bake_world(&level_of_meshes(&[mesh.without_triangles(&within(2))?]));
    let why = world.why_no_mesh(AgentType::default(), [3.0, 3.0, 0.0])?.unwrap();
    assert!(covers(world.mesh(), [-3.0, 0.0, 0.0]));
    assert_eq!((why.kind, why.object.as_deref()), (FindingKind::Unwalkable, Some("shed")));
    Ok(())
}

#[test]
fn a_two_sided_block_is_a_solid_however_its_faces_are_wound() {
    for_each_seed(8, |random| {
        let block = box_mesh([-3.0, -0.5, -3.0], [3.0, 3.0, 3.0]);
        let triangles =
            block.triangles().iter().map(|&[a, b, c]| if random.chance(0.5) { [a, c, b] } else { [a, b, c] });
        let mesh = merged(&[square_floor(6.0), TriMesh::new(block.vertices().to_vec(), triangles).unwrap()]);
        assert_same_mesh_area(
            &bake_mesh(&[mesh.rewound(&[true; 14]).unwrap()]),
            &bake_mesh(&[square_floor(6.0), block]),
        );
    });
}

fn assert_same_mesh_area(ours: &NavMesh, theirs: &NavMesh) {
    assert_eq!(ours.island_count(), theirs.island_count());
    assert_near(ours.walkable_area(), theirs.walkable_area(), 0.01);
}

#[test]
fn a_bounded_mesh_is_the_whole_mesh_within_the_box_for_any_radius() {
    for_each_seed(4, |random| {
        let level = level_of_meshes(&[
            terrain(12.0, 1.5, |x, z| 0.2 * x + 0.4 * libm::sinf(0.5 * z)),
            box_mesh([-3.0, -4.0, 0.1], [3.0, 4.0, 2.0]),
        ]);
        let (min, max) =
            (random.point([-9.0, -2.0, -9.0], [-4.0, -0.5, -4.0]), random.point([4.0, 0.5, -1.0], [9.0, 5.0, 6.0]));
        let max = if random.chance(0.5) { max.with_z(-0.001) } else { max };
        let [whole, part] = [settings_for_radius(0.5), bounded(min, max)].map(|settings| {
            let mut world = World::from_bytes(&World::bake(&level, &[settings]).unwrap().to_bytes().unwrap()).unwrap();
            world.add_agent_radius(AgentType::default(), 0.9).unwrap();
            world.publish().map(|_| world).unwrap()
        });
        for agent in whole.agent_types() {
            let (mut query, part) = (whole.mesh_for(agent).unwrap().query(), part.mesh_for(agent).unwrap());
            assert_valid_mesh(part);
            for at in (0..400).map(|_| random_position(&mut query, &Filter::default(), random)) {
                let depth = (at - min).min(max - at);
                let is_clear = depth.abs().cmpgt(vec3(0.003, 0.15, 0.003)).all();
                assert!(!is_clear || covers(part, at) == (depth.min_element() > 0.0), "{at} in {min} to {max}");
            }
            let mut query = part.query();
            for at in (0..200).map(|_| random_position(&mut query, &Filter::default(), random)) {
                assert!(covers(whole.mesh_for(agent).unwrap(), at), "{at} is not on the whole mesh");
            }
        }
    });
}

#[test]
fn bounds_and_marks_hold_through_shards_saving_and_edits() -> TestResult {
    let mut parts =
        vec![block([-1e4, -1.0, -1e4], [1e4, 0.0, 1e4]), unwalkable(block([2.0, 0.0, 2.0], [6.0, 1.0, 6.0]))];
    let (level, agents) = (level_of(&parts), [bounded(vec3(-3.0, 0.0, -3.0), vec3(13.0, 2.0, 11.0))]);
    let (plan, mut world) = (ShardPlan::new(&level, &agents, 2)?, World::bake(&level, &agents)?);
    let shard = |index| {
        Shard::from_bytes(&ShardJob::from_bytes(&plan.job(index)?.to_bytes())?.bake(1, &Progress::new())?.to_bytes())
    };
    assert_eq!(World::merge(&[shard(0)?, shard(1)?], 1)?.to_bytes()?, world.to_bytes()?);
    assert_near(world.mesh().walkable_area(), 16.0 * 14.0 - 24.8, 0.3);

    parts.extend([unwalkable(block([8.0, 0.0, 2.0], [30.0, 1.0, 6.0])), block([0.0, 0.0, 7.0], [9.0, 3.0, 20.0])]);
    for part in &parts[2..] {
        world = reloaded(&world, &level);
        add(&mut world, part.clone());
    }
    assert_same_mesh(world.mesh(), World::bake(&level_of(&parts), &agents)?.mesh());
    assert_error_contains(
        world.set_level(&level_of(&[parts[0].clone(), block([2.0, 0.0, 2.0], [6.0, 1.0, 6.0])])),
        "not the one",
    );
    assert_error_contains(World::bake(&level, &[bounded(Vec3::ONE, Vec3::ZERO)]), "bounds");
    Ok(())
}

/// The middle of each of nine platforms, which are 7 m square and 3 m apart.
fn platform_middles() -> Vec<Vec3> {
    Vec::from_iter((0..9).map(|k| vec3((k % 3) as f32, 0.0, (k / 3) as f32) * 10.0))
}

fn platforms() -> Level {
    let platform = |at: Vec3| block((at - vec3(3.5, 1.0, 3.5)).into(), (at + vec3(3.5, 0.0, 3.5)).into());
    level_of(&Vec::from_iter(platform_middles().into_iter().map(platform)))
}

fn kept_platforms(mesh: &NavMesh) -> Vec<usize> {
    Vec::from_iter((0..9).filter(|&k| covers(mesh, platform_middles()[k] + Vec3::Z * 2.0)))
}

#[test]
fn the_ground_that_is_kept_is_that_which_paths_reach() {
    for_each_seed(6, |random| {
        let (middles, mut whole) = (platform_middles(), bake_world(&platforms()));
        let starts = [random.pick(&middles), random.pick(&middles)];
        let mut kept = whole.clone();
        kept.keep_reachable_from(&starts).unwrap();
        for _ in 0..8 {
            let ends = [0; 2].map(|_| random.pick(&middles) + random.point_xz(2.0));
            let link = with(Link::new(ends[0], ends[1]), |link| link.two_way = random.chance(0.3));
            for world in [&mut whole, &mut kept] {
                world.add_link(link.clone()).and_then(|_| world.publish()).unwrap();
            }
            let reached = (0..9).filter(|&k| starts.iter().any(|&start| reaches(whole.mesh(), start, middles[k])));
            assert_eq!(kept_platforms(kept.mesh()), Vec::from_iter(reached));
        }
        whole.keep_reachable_from(&starts).unwrap();
        assert_same_mesh(whole.mesh(), kept.mesh());
        kept.validate().unwrap();
    });
}

#[test]
fn dropped_ground_stays_dropped_until_an_edit_leads_to_it() -> TestResult {
    let (level, mut world) = (platforms(), bake_world(&platforms()));
    assert_error_contains(world.keep_reachable_from(&[Vec3::Y * 9.0]), "no mesh within");
    world.keep_reachable_from(&[Vec3::ZERO])?;
    world = reloaded(&world, &level);
    let wide = world.add_agent_radius(AgentType::default(), 0.8)?;
    add(&mut world, block([-3.0, 0.0, -3.0], [0.0, 3.0, 0.0]));
    add(&mut world, block([9.0, 0.0, -1.0], [10.0, 1.0, 0.0]));
    let kept = |world: &World| [world.mesh(), world.mesh_for(wide).unwrap()].map(kept_platforms);
    assert_eq!((kept(&world), world.mesh().island_count()), ([vec![0], vec![0]], 1));

    // A bridge that only the narrow type fits on brings back a chain of two platforms.
    add(&mut world, block([13.0, -1.0, -2.0], [17.0, 0.0, 2.0]));
    let bridge = add(&mut world, block([3.0, -1.0, 1.3], [7.0, 0.0, 2.7]));
    assert!(kept(&world)[0] == [0, 1, 2] && connects(world.mesh(), [2.0, 0.0, 2.0], [22.0, 0.0, 2.0]));
    world.remove_geometry(bridge)?;
    let tiles =
        Vec::from_iter(world.publish().map(|_| world.tiles())?.into_iter().filter_map(|coord| world.tile(coord)));
    tiles.iter().for_each(|tile| world.unload_tile(tile.coord()));
    world.publish()?;
    tiles.into_iter().try_for_each(|tile| world.load_tile(tile).and_then(|()| world.publish().map(drop)))?;
    assert_eq!(kept(&world)[0], [0, 1, 2]);

    world.keep_reachable_from(&[])?;
    assert_eq!(kept(&world).map(|kept| kept.len()), [9, 9]);
    Ok(())
}

#[test]
fn generated_links_count_in_their_own_direction_and_obstacles_stop_nothing() -> TestResult {
    let level = level_of(&[
        slab(20.0, 10.0),
        block([2.0, 0.0, 2.0], [6.0, 2.0, 6.0]),
        block([13.0, 0.0, 2.0], [17.0, 2.0, 6.0]),
    ]);
    let mut world = bake_world(&level);
    let all = world.add_generated_links(&level, &LeapSettings::new(2.5, 0.0))?.len();
    world.add_obstacle(box_obstacle(10.0, 5.0, 1.0, 12.0))?;
    world.publish()?;
    world.keep_reachable_from(&[vec3(4.0, 2.0, 4.0)])?;
    let kept = [[4.0, 2.0, 4.0], [19.0, 0.0, 9.0], [15.0, 2.0, 4.0]].map(|at| covers(world.mesh(), at));
    assert_eq!(kept, [true, true, false]);
    assert!((1..all).contains(&world.links().count()) && world.dangling_ends().is_empty());
    Ok(())
}
