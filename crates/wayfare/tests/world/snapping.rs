//! A point in the open keeps to its own side of walls, floors, obstacles and shut doors, and so does a link's end.

use wayfare_testkit::prelude::*;

fn snap(mesh: &NavMesh, point: Vec3, reach: f32, filter: &Filter) -> Option<Vec3> {
    let mut query = mesh.query();
    query.set_snap(reach).unwrap();
    query.nearest(point, filter).unwrap().map(|found| found.position)
}

fn turned(parts: &[Instance], turn: Affine3A) -> Level {
    level_of(&parts.iter().map(|(mesh, place)| (mesh.clone(), turn * *place)).collect::<Vec<_>>())
}

/// The same surface in triangles no larger than a hand.
fn finely_cut((mesh, place): Instance) -> Instance {
    let mut waiting: Vec<[Vec3; 3]> = mesh.triangles().iter().map(|t| t.map(|k| mesh.vertices()[k as usize])).collect();
    let mut corners = Vec::new();
    while let Some(mut triangle) = waiting.pop() {
        let longest = (0..3).max_by_key(|&k| triangle[k].distance(triangle[(k + 1) % 3]).to_bits()).unwrap();
        triangle.rotate_left(longest);
        let [a, b, c] = triangle;
        match a.distance(b) < 0.3 {
            true => corners.extend(triangle),
            false => waiting.extend([[a, a.midpoint(b), c], [a.midpoint(b), b, c]]),
        }
    }
    let triangles: Vec<_> = (0..corners.len() as u32 / 3).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect();
    (TriMesh::new(corners, triangles).unwrap(), place)
}

#[test]
fn a_point_by_a_wall_stays_on_its_side_whatever_stands_there() -> TestResult {
    let mut random = Random::for_test(160);
    for case in 0..36 {
        let turn = Affine3A::from_rotation_translation(
            Quat::from_rotation_y(random.range(0.0, 6.3)),
            random.point([-8.0, 0.0, -8.0], [8.0, 0.0, 8.0]),
        );
        let (half, gap) = (random.range(0.005, 0.1), random.range(0.06, 0.9));
        let (wall, floor) = (block([-6.0, 0.0, -half], [6.0, 3.0, half]), block([-8.0, -1.0, -5.0], [8.0, 0.0, 5.0]));
        let chest = |gap: f32| block([-1.0, 0.0, half + gap], [1.0, 1.0, half + gap + 0.9]);
        let (parts, point) = match case % 4 {
            0 => ([floor, wall, chest(gap)], vec3(0.0, random.range(-0.05, 0.9), half + gap / 2.0)),
            // The point is on a chest, under a table, and beside a wall of small triangles.
            1 => ([floor, wall, chest(0.0)], vec3(0.0, 1.0, half + 0.1)),
            2 => ([floor, wall, block([-1.0, 0.7, half], [1.0, 0.8, half + 1.2])], vec3(0.0, 0.0, half + 0.1)),
            _ => ([floor, finely_cut(wall), chest(0.9)], vec3(0.0, 0.0, half + 0.2)),
        };
        let world = World::from_bytes(&bake_world(&turned(&parts, turn)).to_bytes()?)?;
        let found = snap(world.mesh(), turn.transform_point3(point), 2.0, &Filter::default());
        assert!(found.is_some_and(|at| turn.inverse().transform_point3(at).z > 0.0), "case {case}: {found:?}");
    }
    Ok(())
}

#[test]
fn a_point_that_is_walled_in_has_no_mesh_but_one_inside_a_solid_has() {
    let walls = [block([9.0, 0.0, 0.0], [9.2, 3.0, 8.0]), block([9.8, 0.0, 0.0], [12.0, 3.0, 8.0])];
    let world = bake_world(&level_of([slab(12.0, 8.0), block([3.0, 0.0, 3.0], [5.0, 3.0, 5.0])].iter().chain(&walls)));
    let found = |point| snap(world.mesh(), point, 2.0, &Filter::default());
    assert_eq!(found(vec3(9.5, 0.0, 4.0)), None);
    assert_eq!(found(vec3(9.1, 0.0, 4.0)), Some(vec3(8.5, 0.0, 4.0)));
    assert_eq!(found(vec3(4.2, 0.0, 4.0)), Some(vec3(5.5, 0.0, 4.0)));
    assert_eq!(found(vec3(7.0, -0.8, 4.0)), Some(vec3(7.0, 0.0, 4.0)));
    assert_eq!(world.mesh().query().nearest_in_box([9.5, 0.0, 4.0], [2.0; 3], &Filter::default()).unwrap(), None);
}

#[test]
fn a_point_under_a_floor_stays_under_it() {
    let deck = block([2.0, 3.0, 2.0], [10.0, 4.0, 10.0]);
    for deck in [deck.clone(), finely_cut(deck)] {
        let world = bake_world(&level_of(&[slab(12.0, 12.0), deck]));
        let found = |y, reach| snap(world.mesh(), vec3(6.0, y, 6.0), reach, &Filter::default()).map(|at| at.y);
        assert_eq!([found(2.9, 5.0), found(2.9, 2.0)], [Some(0.0), None]);
        assert_eq!([found(3.8, 2.0), found(4.0, 2.0), found(5.0, 9.0)], [Some(4.0); 3]);
    }
    let table = bake_world(&level_of(&[slab(12.0, 12.0), block([5.0, 0.7, 5.0], [7.0, 0.8, 7.0])]));
    assert_eq!(snap(table.mesh(), vec3(6.0, 0.0, 6.0), 2.0, &Filter::default()).map(|at| at.y), Some(0.0));
}

#[test]
fn obstacles_and_shut_doors_are_walls_too() -> TestResult {
    let (mut world, point) = (flat_world(16.0, 16.0), vec3(8.0, 0.0, 8.15));
    world.add_obstacle(box_obstacle(8.0, 9.0, 2.0, 0.9))?;
    let fence = world.add_obstacle(box_obstacle(8.0, 8.0, 12.0, 0.1))?;
    let side = |world: &World, filter: &Filter| -> Result<bool, Error> {
        let mesh = NavMesh::from_bytes(&world.mesh().to_bytes())?;
        Ok(snap(&mesh, point, 2.0, filter).is_some_and(|at| at.z > 8.1))
    };
    world.publish()?;
    assert!(side(&world, &Filter::default())?);
    world.remove_obstacle(fence)?;
    let door = Door::new(Shape::cuboid([12.0, 2.0, 0.1]), vec3(8.0, 1.0, 8.0));
    world.add_door(with(door, |door| (door.open, door.key) = (false, Some(3))))?;
    world.publish()?;
    assert_eq!([side(&world, &Filter::default())?, side(&world, &filter_with_key(3))?], [true, false]);
    Ok(())
}

#[test]
fn an_agent_is_spawned_and_sent_to_its_own_side() -> TestResult {
    let (wall, chest) = (block([2.0, 0.0, 7.95], [14.0, 3.0, 8.05]), block([7.0, 0.0, 8.8], [9.0, 1.0, 9.8]));
    let (mut crowd, gap) = (Crowd::new(bake_world(&level_of(&[slab(16.0, 16.0), wall, chest]))), vec3(8.0, 0.0, 8.3));
    let [spawned, sent] = [crowd.spawn(Agent::at(gap))?, crowd.spawn(Agent::at([14.0, 0.0, 12.0]))?];
    assert!(crowd.agent(spawned)?.position().z > 8.0);
    crowd.despawn(spawned)?;
    crowd.start_move(sent, Move::to(gap))?;
    (0..300).try_for_each(|_| crowd.step(1.0 / 30.0))?;
    let end = crowd.agent(sent)?.position();
    assert!(end.z > 8.0 && end.distance(gap) < 2.2, "{end}");
    Ok(())
}

#[test]
fn a_link_behind_a_wall_dangles() -> TestResult {
    let parts = [slab(10.0, 4.0), block([20.0, -1.0, 0.0], [30.0, 0.0, 4.0]), block([8.8, 0.0, 0.0], [9.0, 5.0, 4.0])];
    let mut world = bake_world(&level_of(&parts));
    world.add_link(Link::new([9.3, 0.0, 2.0], [22.0, 0.0, 2.0]))?;
    world.publish()?;
    assert!(!reaches(world.mesh(), vec3(2.0, 0.0, 2.0), vec3(25.0, 0.0, 2.0)));
    assert_eq!(Vec::from_iter(world.dangling_ends().iter().map(|end| end.position.x)), [9.3]);
    Ok(())
}

#[test]
fn what_stands_in_a_generated_links_way_blocks_it() -> TestResult {
    let far = block([13.0, -1.0, 0.0], [24.0, 0.0, 4.0]);
    let drop = ([slab(24.0, 4.0), block([0.0, 0.0, 0.0], [10.0, 2.0, 4.0])], 2.0, 9.9);
    for (parts, top, x) in [drop, ([slab(10.0, 4.0), far], 0.0, 11.5)] {
        let level = level_of(&parts);
        let (mut world, shape, place) = (bake_world(&level), Shape::cuboid([0.2, 4.0, 6.0]), vec3(x, top + 2.0, 2.0));
        let links = world.add_generated_links(&level, &LeapSettings::new(3.0, 3.5))?.len();
        let check = |world: &mut World, is_open: bool| {
            world.publish().unwrap();
            assert_eq!(reaches(world.mesh(), vec3(2.0, top, 2.0), vec3(20.0, 0.0, 2.0)), is_open);
            assert_eq!(world.dangling_ends().len(), if is_open { 0 } else { links });
        };
        check(&mut world, true);
        let fence = world.add_obstacle(Obstacle::new(shape.clone(), place))?;
        check(&mut world, false);
        world.remove_obstacle(fence)?;
        let gate = world.add_door(Door::new(shape, place))?;
        check(&mut world, true);
        world.set_door_open(gate, false)?;
        check(&mut world, false);
    }
    Ok(())
}
