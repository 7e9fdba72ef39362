//! A world that keeps only what can be reached drops exactly the air that a flood fill does not get to.

use std::collections::BTreeSet;

use wayfare_testkit::prelude::*;

const SIDE: i32 = 12;

type Cell = [i32; 3];

fn middle(cell: Cell) -> Vec3 {
    Vec3::from(cell.map(|axis| axis as f32 + 0.5))
}

fn is_free(world: &World, point: impl Into<Vec3>) -> bool {
    world.volume().unwrap().query().is_free(point, 0.1).unwrap()
}

fn free_cells(world: &World) -> BTreeSet<Cell> {
    let all = (0..SIDE.pow(3)).map(|k| [k % SIDE, k / SIDE % SIDE, k / SIDE / SIDE]);
    all.filter(|&cell| is_free(world, middle(cell))).collect()
}

fn flood(free: &BTreeSet<Cell>, seeds: impl IntoIterator<Item = Cell>) -> BTreeSet<Cell> {
    let (mut open, mut reached) = (Vec::from_iter(seeds), BTreeSet::new());
    while let Some(cell) = open.pop() {
        if free.contains(&cell) && reached.insert(cell) {
            let beside = |k: usize| std::array::from_fn(|axis| cell[axis] + i32::from(axis == k / 2) * [-1, 1][k % 2]);
            open.extend((0..6).map(beside));
        }
    }
    reached
}

/// A slab through the whole box, which lies on the grid and so fills only its own cells.
fn partition(random: &mut Random) -> Instance {
    let (mut min, mut max, axis) = ([-2.0; 3], [SIDE as f32 + 2.0; 3], random.below(3));
    min[axis] = (2 + random.below(SIDE as usize - 3)) as f32;
    max[axis] = min[axis] + 1.0;
    block(min, max)
}

#[test]
fn the_kept_air_is_that_of_a_flood_fill_through_any_edits() {
    for_each_seed(4, |random| {
        let mut level = Level::new();
        let mut walls = Vec::from_iter((0..5).map(|_| partition(random)).map(|it| level.add(&it.0, it.1).unwrap()));
        let settings = with(cube_volume_settings(SIDE as f32), |it| (it.cell, it.max_radius) = (1.0, 0.25));
        let mut whole = World::from_volume(Volume::bake(&level, &settings).unwrap());
        whole.set_level(&level).unwrap();
        let mut kept = whole.clone();
        kept.keep_reachable_from(&[middle([0; 3])]).unwrap();
        let mut expected = flood(&free_cells(&whole), [[0; 3]]);
        assert!(expected.len() < free_cells(&whole).len());
        for _ in 0..6 {
            assert!(free_cells(&kept) == expected);
            kept = World::from_bytes(&kept.to_bytes().unwrap()).unwrap();
            kept.set_level(&level).unwrap();
            if random.one_in(3) || walls.is_empty() {
                let (mesh, pose) = partition(random);
                walls.push([&mut whole, &mut kept].map(|world| world.add_geometry(&mesh, pose).unwrap())[0]);
            } else {
                let wall = walls.swap_remove(random.below(walls.len()));
                whole.remove_geometry(wall).and_then(|()| kept.remove_geometry(wall)).unwrap();
            }
            let [_, changes] = [&mut whole, &mut kept].map(|world| world.publish().unwrap());
            let next = flood(&free_cells(&whole), expected.iter().copied());
            let is_reported = |at: Vec3| changes.air.iter().any(|&(min, max)| at.clamp(min, max) == at);
            assert!(next.symmetric_difference(&expected).all(|&cell| is_reported(middle(cell))));
            expected = next;
        }
        kept.keep_reachable_from(&[]).unwrap();
        assert!(kept.volume() == whole.volume());
    });
}

#[test]
fn a_point_on_the_ground_keeps_the_air_above_it_and_behind_obstacles() -> TestResult {
    // The floor is a sheet just above a plane of the grid, so a point that has sunk into it is in a free cell.
    let floor = horizontal_quad([-20.0; 2], [20.0; 2], 0.02);
    let level = level_of_meshes(&[floor]);
    let settings = VolumeSettings::new([0.0; 3], [16.0; 3]);
    for height in [0.02, -0.05, 1.0] {
        let mut world = World::bake_with_volume(&level, &[BakeSettings::default()], Some(&settings), &Progress::new())?;
        let wall = world.add_obstacle(Obstacle::new(Shape::cuboid([1.0, 40.0, 40.0]), [3.0, 0.0, 0.0]))?;
        world.publish()?;
        world.keep_reachable_from(&[vec3(0.0, height, 0.0)])?;
        assert!(is_free(&world, [0.0, 3.0, 0.0]) && is_free(&world, [6.0, 3.0, 0.0]));
        assert!(!is_free(&world, [0.0, -3.0, 0.0]) && !is_free(&world, [3.0, 3.0, 0.0]));
        assert_eq!(world.why_no_room([0.0, -3.0, 0.0], 0.5)?.unwrap().kind, FindingKind::NotKept);
        world.remove_obstacle(wall)?;
        world.publish()?;
        assert!(is_free(&world, [3.0, 3.0, 0.0]) && !is_free(&world, [3.0, -3.0, 0.0]));
        world.set_volume(Volume::bake(&level, &settings)?)?;
        assert!(is_free(&world, [0.0, 3.0, 0.0]) && !is_free(&world, [0.0, -3.0, 0.0]));
        world.validate()?;
    }
    let mut world = World::bake_with_volume(&level, &[BakeSettings::default()], Some(&settings), &Progress::new())?;
    assert_error_contains(world.keep_reachable_from(&[vec3(0.0, 30.0, 0.0)]), "no mesh or free space within");
    assert_error_contains(world.keep_reachable_from(&[vec3(15.0, 0.0, 0.0)]), "no point in or under the volume");
    assert!(is_free(&world, [0.0, -3.0, 0.0]));
    world.keep_reachable_from(&[Vec3::ZERO])?;
    world.set_volume(Volume::bake(&level, &VolumeSettings::new([0.0, 12.0, 0.0], [8.0; 3]))?)?;
    assert!(is_free(&world, [0.0, 12.0, 0.0]));
    Ok(())
}
