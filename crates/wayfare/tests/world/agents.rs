//! Tests several sizes of agent in one world.

use wayfare_testkit::prelude::*;

/// The stretches of Z that a wall at X 12 fills. Its gaps are 0.8, 1.6 and 3.2 m wide, ever further from Z 2.
const WALL: [[f32; 2]; 4] = [[0.0, 3.0], [3.8, 8.0], [9.6, 15.0], [18.2, 24.0]];

/// Each size takes the nearest gap that it fits: between walls or obstacles, baked for or added later.
#[test]
fn each_takes_the_gap_that_fits() -> TestResult {
    for (is_carved, is_resized) in [(false, false), (false, true), (true, false), (true, true)] {
        let walls = WALL.iter().filter(|_| !is_carved).map(|&[low, high]| block([11.5, 0.0, low], [12.5, 2.0, high]));
        let level = level_of(&walls.chain([slab(24.0, 24.0)]).collect::<Vec<_>>());
        let mut world =
            World::bake(&level, &[0.3, 0.7, 1.5].map(settings_for_radius)[..if is_resized { 1 } else { 3 }])?;
        for &[low, high] in WALL.iter().filter(|_| is_carved) {
            world.add_obstacle(box_obstacle(12.0, low.midpoint(high), 1.0, high - low))?;
        }
        world.publish()?;
        for radius in [0.7, 1.5].into_iter().filter(|_| is_resized) {
            world.add_agent_radius(AgentType::default(), radius)?;
        }
        world.publish()?;
        assert_eq!(world.agent_types().count(), 3);
        for (k, agent) in world.agent_types().enumerate() {
            let found = find_path(world.mesh_for(agent)?, vec3(4.0, 0.0, 2.0), vec3(20.0, 0.0, 2.0));
            let furthest = found.points().iter().map(|point| point.z).fold(0.0, f32::max);
            assert!(
                found.status() == PathStatus::Complete && (WALL[k][1]..WALL[k + 1][0]).contains(&furthest),
                "{found:?}"
            );
        }
    }
    Ok(())
}

/// Baking types together gives each the mesh that it would get alone.
#[test]
fn together_equals_alone() -> TestResult {
    let (level, agents) = (
        level_of(&deck_with_stairs()),
        [settings_for_radius(0.3), with(settings_for_radius(1.2), |agent| agent.height = 3.5)],
    );
    let world = World::bake(&level, &agents)?;
    assert_eq!(world.agent_types().count(), agents.len());
    for (agent, settings) in world.agent_types().zip(&agents) {
        assert_same_mesh(world.mesh_for(agent)?, &NavMesh::bake(&level, settings)?);
    }
    Ok(())
}

/// A radius added without the level, smaller or larger, gives the ground that a bake for it gives, within 6 cm.
#[test]
fn a_new_radius_matches_a_bake() -> TestResult {
    let (mut parts, mut random, filter) = (deck_with_stairs(), Random::for_test(0), Filter::default());
    for _ in 0..8 {
        let place = Affine3A::from_rotation_translation(
            Quat::from_rotation_y(random.range(0.0, 3.0)),
            random.point([0.0, 1.0, 12.0], [24.0, 1.0, 24.0]),
        );
        parts.push((TriMesh::cuboid([random.range(0.1, 3.0), 2.5, random.range(0.1, 3.0)])?, place));
    }
    let keeping_specks = |radius| with(settings_for_radius(radius), |agent| agent.min_island_area = 0.0);
    for level in [level_of(&parts), terrain_level(steep_hills)] {
        let mut world = World::from_bytes(&NavMesh::bake(&level, &keeping_specks(0.5))?.to_bytes())?;
        for radius in [0.25, 0.35, 0.5, 0.9, 2.0] {
            let agent = world.add_agent_radius(AgentType::default(), radius)?;
            world.publish()?;
            let (resized, baked) = (world.mesh_for(agent)?, &NavMesh::bake(&level, &keeping_specks(radius))?);
            assert_valid_mesh(resized);
            assert!((resized.walkable_area() / baked.walkable_area() - 1.0).abs() < 0.005, "radius {radius}");
            for (ours, theirs) in [(resized, baked), (baked, resized)] {
                let (mut ours, mut theirs) = (ours.query(), theirs.query());
                for _ in 0..300 {
                    let [a, b] = [(); 2].map(|()| ours.random_point(&filter, random.bits()).unwrap().position);
                    assert!(
                        theirs.nearest_in_box(a, [0.06, 0.45, 0.06], &filter).unwrap().is_some(),
                        "radius {radius}: {a}"
                    );
                    assert_eq!(
                        ours.is_reachable(a, b, &filter)?,
                        theirs.is_reachable(a, b, &filter)?,
                        "radius {radius}: {a} to {b}"
                    );
                }
            }
        }
    }
    Ok(())
}

/// A mesh whose radius is fixed is smaller, has the same ground before and after carving, and refuses another radius.
#[test]
fn a_fixed_radius_changes_nothing_else() {
    for_each_seed(6, |random| {
        let level = level_of_meshes(&random_clutter(random, 20.0, 40));
        let bytes = [false, true].map(|is_fixed| {
            let settings = with(BakeSettings::default(), |agent| agent.fixed_radius = is_fixed);
            NavMesh::bake(&level, &settings).unwrap().to_bytes()
        });
        assert!(bytes[1].len() < bytes[0].len());
        let mut worlds = bytes.map(|bytes| World::from_bytes(&bytes).unwrap());
        for _ in 0..4 {
            let ground = |world: &World| Vec::from_iter(world.mesh().polygons().map(|p| Vec::from_iter(p.vertices())));
            assert_eq!(ground(&worlds[0]), ground(&worlds[1]));
            let (at, width) = (random.point_xz(15.0), random.range(1.0, 8.0));
            for world in &mut worlds {
                world.add_obstacle(box_obstacle(at.x, at.z, width, 2.0)).unwrap();
                world.publish().unwrap();
            }
        }
        let refusal = worlds[1].add_agent_radius(AgentType::default(), 1.0).unwrap_err();
        assert!(refusal.to_string().contains("fixed_radius"), "{refusal}");
    });
}

/// An agent too large for a mesh is told so, a world picks the smallest type that fits, and a radius that the kept
/// samples cannot serve is refused.
#[test]
fn sizes_are_checked() -> TestResult {
    let mut world = World::bake(&level_of(&[slab(16.0, 16.0)]), &[settings_for_radius(1.0), settings_for_radius(0.5)])?;
    assert!(world.mesh().check_agent(1.0, 2.0).is_ok() && world.mesh().check_agent(f32::NAN, 2.0).is_err());
    assert!(matches!(world.mesh().check_agent(1.1, 2.0), Err(Error::InvalidValue { name: "radius", .. })));
    assert!(matches!(world.agent_type_for(0.5, 2.1), Err(Error::InvalidValue { name: "height", .. })));
    assert_eq!([world.agent_type_for(0.4, 1.8)?.index(), world.agent_type_for(0.6, 1.8)?.index()], [1, 0]);
    for radius in [0.49, 2.1, f32::NAN] {
        assert!(world.add_agent_radius(AgentType::default(), radius).is_err());
    }
    let added = world.add_agent_radius(world.agent_type_for(0.5, 2.0)?, 1.5)?;
    assert_eq!(world.mesh_for(added).unwrap_err(), Error::StaleId);
    world.publish()?;
    // On its own, that mesh no longer says what radius its samples were taken for.
    assert!(World::new(world.mesh_for(added)?.clone()).add_agent_radius(AgentType::default(), 1.0).is_err());
    Ok(())
}

/// A tile size that nobody set suits all agents of a bake, and one that somebody set is checked for all.
#[test]
fn the_default_tile_size_adapts() -> TestResult {
    let level = level_of(&[slab(12.0, 12.0)]);
    let sized = |sizes: [f32; 2]| {
        [(0.4, sizes[0]), (2.5, sizes[1])]
            .map(|(radius, size)| with(BakeSettings::for_agent(radius, 2.0), |agent| agent.tile_size = size))
    };
    let agents = [0.4, 2.5].map(|radius| BakeSettings::for_agent(radius, 2.0));
    let world = World::bake(&level, &agents)?;
    assert!(world.agent_types().map(|agent| world.mesh_for(agent).unwrap().tile_size()).eq([32.0, 32.0]));
    let shard = ShardPlan::new(&level, &agents, 1)?.job(0)?.bake(1, &Progress::new())?;
    assert!(World::merge(&[shard], 1)?.to_bytes()? == world.to_bytes()?);
    let widened = with(BakeSettings::default(), |agent| agent.radius = 5.0);
    assert_eq!(World::bake(&level, &[widened])?.mesh().tile_size(), 64.0);
    assert_eq!(World::bake(&level, &sized([16.0, 0.0]))?.mesh().tile_size(), 16.0);
    for sizes in [[16.0, 32.0], [8.0, 0.0]] {
        assert!(World::bake(&level, &sized(sizes)).unwrap_err().to_string().contains("tile_size"));
    }
    let extremes = |widest| [0.05, widest].map(|radius| BakeSettings::for_agent(radius, 2.0));
    assert!(ShardPlan::new(&level, &extremes(12.0), 1).is_ok());
    assert!(ShardPlan::new(&level, &extremes(13.0), 1).unwrap_err().to_string().contains("radius of 13 m"));
    Ok(())
}
