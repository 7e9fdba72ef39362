//! Generates flat ground with buildings, and gives it areas, doors and obstacles by a seeded history of edits.

use wayfare::{
    Affine3A, Area, AreaVolume, BakeSettings, Door, Error, Filter, Level, NavMesh, Obstacle, Quat, Shape, TriMesh,
    Vec3, World,
};

use crate::random::Random;

/// What a scene's filter does to its areas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AreaCosts {
    /// It may exclude one, and the rest cost the same.
    Uniform,
    /// It also gives each a cost from 0.3 to 20.
    Weighted,
}

/// A world, and a filter that is not registered with it.
pub struct PathScene {
    /// The world, which has been published after each edit.
    pub world: World,
    /// The filter, which has some of the doors' keys.
    pub filter: Filter,
    /// The cost of a metre of each area under the filter.
    pub rates: [f32; 4],
}

/// Generates a scene 40 to 140 m wide.
pub fn generate(seed: u64, costs: AreaCosts) -> Result<PathScene, Error> {
    let (mut random, mut level) = (Random::new(seed), Level::new());
    let half = random.range(20.0, 70.0);
    let [mud, grass, road] = ["mud", "grass", "road"].map(|name| level.areas_mut().define(name));
    let areas = [mud?, grass?, road?];
    level.add(&TriMesh::cuboid([2.0 * half, 2.0, 2.0 * half])?, Affine3A::from_translation(-Vec3::Y))?;
    for _ in 0..(half * half * random.range(0.0, 0.02)) as usize {
        let (size, (at, turn)) = ([random.range(0.5, 14.0), 1.8, random.range(0.4, 1.0)], pose(&mut random, half));
        level.add(&TriMesh::cuboid(size)?, Affine3A::from_rotation_translation(turn, at))?;
    }
    let mut world = World::new(NavMesh::bake(&level, &BakeSettings::default())?);
    for _ in 0..random.integer(5, 10 + half as usize) {
        edit(&mut world, &mut random, half, areas)?;
        world.publish()?;
    }
    let (mut filter, mut rates) = (Filter::default(), [1.0; 4]);
    for area in areas.into_iter().filter(|_| costs == AreaCosts::Weighted) {
        rates[area.index()] = random.pick(&[0.3, 0.7, 1.0, 1.3, 2.0, 3.0, 6.0, 20.0]);
        filter.set_cost(area, rates[area.index()])?;
    }
    filter.set_included(areas[0], random.chance(0.7));
    (0..2).try_for_each(|key| filter.set_key(key, random.chance(0.5)))?;
    Ok(PathScene { world, filter, rates })
}

fn pose(random: &mut Random, half: f32) -> (Vec3, Quat) {
    let turn = if random.chance(0.3) { 0.0 } else { random.range(0.0, 6.3) };
    (Vec3::new(random.signed(half), 0.5, random.signed(half)), Quat::from_rotation_y(turn))
}

/// A round patch, a block, or a long strip.
fn shape(random: &mut Random, most: f32) -> Shape {
    match random.integer(0, 2) {
        0 => Shape::cylinder(random.range(0.5, most / 2.0), 3.0),
        1 => Shape::cuboid([random.range(1.0, most), 3.0, random.range(1.0, most)]),
        _ => Shape::cuboid([random.range(most, 4.0 * most), 3.0, random.range(0.5, most / 5.0)]),
    }
}

fn edit(world: &mut World, random: &mut Random, half: f32, areas: [Area; 3]) -> Result<(), Error> {
    let (at, turn) = pose(random, half);
    match random.integer(0, 9) {
        0..4 => {
            let mut volume = AreaVolume::new(shape(random, 25.0), at, random.pick(&areas));
            volume.rotation = turn;
            world.add_area_volume(volume).map(drop)
        }
        4..7 => {
            let mut obstacle = Obstacle::new(shape(random, 8.0), at);
            obstacle.rotation = turn;
            world.add_obstacle(obstacle).map(drop)
        }
        7 => {
            let mut door = Door::new(shape(random, 8.0), at);
            (door.rotation, door.open, door.key) = (turn, false, Some(random.pick(&[0, 1])));
            world.add_door(door).map(drop)
        }
        8 => {
            let oldest = world.obstacles().next().map(|(id, _)| id);
            oldest.map_or(Ok(()), |id| world.remove_obstacle(id).map(drop))
        }
        _ => {
            let newest = world.doors().last().map(|(id, door)| (id, door.open));
            newest.map_or(Ok(()), |(id, open)| world.set_door_open(id, !open))
        }
    }
}
