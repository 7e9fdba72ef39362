//! A small game on any level: guards on patrol, a door, a ladder, towers, a horde on a flow field, fliers, and a saved game.
//!
//! `cargo run --release -p wayfare-formats --example tower_defence -- [LEVEL]`; without a level it takes the castle.

use wayfare::{
    Agent, AgentId, AgentType, BakeSettings, Crowd, Door, DoorId, EventKind, Filter, Level, Link, LinkKind, Move,
    MoveResult, Obstacle, Path, PathStatus, Patrol, Progress, Shape, Snapshot, Vec3, VolumeSettings, World,
};
use wayfare_formats::{ReadOptions, castle, read_level, write_file};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const DT: f32 = 1.0 / 30.0;
const HORDE: usize = 40;

fn main() -> Result {
    let level = match std::env::args().nth(1) {
        Some(file) => read_level(&[file], &ReadOptions::default())?,
        None => castle(),
    };
    let mut world = bake(&level)?;
    let road = longest_road(&world)?;
    let door = furnish(&mut world, &road)?;
    let mut crowd = Crowd::new(world);
    let horde = muster(&mut crowd, &road)?;

    play(&mut crowd, 5.0)?;
    crowd.world_mut().set_door_open(door, true)?;
    let file = std::env::temp_dir().join(format!("tower-defence-{}.save", std::process::id()));
    write_file(&file, &crowd.snapshot().to_bytes())?;
    let mut loaded = Crowd::from_snapshot(&Snapshot::from_bytes(&std::fs::read(&file)?)?);
    std::fs::remove_file(file)?;

    let seconds = 30.0 + road.length() / 2.0;
    let arrived = play(&mut crowd, seconds)?.iter().filter(|agent| horde.contains(agent)).count();
    println!("{arrived} of {} got to the keep", horde.len());
    play(&mut loaded, seconds)?;
    assert_eq!(loaded.state_hash(), crowd.state_hash(), "the saved game goes on as the running one did");
    Ok(())
}

fn bake(level: &Level) -> Result<World> {
    let air = VolumeSettings::around(level, 8.0)?;
    Ok(World::bake_with_volume(level, &[BakeSettings::default()], Some(&air), &Progress::new())?)
}

/// The horde's way: the longest of some random walks.
fn longest_road(world: &World) -> Result<Path> {
    let (mut query, filter) = (world.mesh().query(), Filter::default());
    let points: Vec<Vec3> = (0..100).filter_map(|seed| Some(query.random_point(&filter, seed)?.position)).collect();
    let ends: Vec<_> = points.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
    let roads = world.mesh().paths(&ends, &filter, &Default::default())?.into_iter();
    let complete = roads.filter(|road| road.status() == PathStatus::Complete);
    Ok(complete.max_by(|a, b| a.length().total_cmp(&b.length())).ok_or("no two points are joined")?)
}

/// The point of the mesh that is some part of the way along the road.
fn along(world: &World, road: &Path, part: f32) -> Result<Vec3> {
    let point = road.point_at(part * road.length()).ok_or("the road is empty")?;
    Ok(world.mesh().query().nearest(point, &Filter::default())?.map_or(point, |found| found.position))
}

fn furnish(world: &mut World, road: &Path) -> Result<DoorId> {
    let ends = (along(world, road, 0.0)?, along(world, road, 1.0)?);
    let mut towers = 0;
    for part in [0.2, 0.3, 0.4, 0.5] {
        let tower = Obstacle::new(Shape::cylinder(0.75, 3.0), along(world, road, part)? + 1.5 * Vec3::Y);
        if !world.try_obstacle(&tower, AgentType::default(), &[ends], &Filter::default())?.cuts_apart {
            world.add_obstacle(tower)?;
            world.publish()?;
            towers += 1;
        }
    }
    println!("a road of {:.0} m, with {towers} towers", road.length());

    let mut ladder = Link::new(along(world, road, 0.75)?, along(world, road, 0.8)?);
    (ladder.kind, ladder.capacity, ladder.seconds) = (LinkKind::Ladder, Some(1), Some(2.0));
    world.add_link(ladder)?;
    Ok(world.add_door(Door::new(Shape::cylinder(2.0, 3.0), along(world, road, 0.65)? + 1.5 * Vec3::Y))?)
}

fn muster(crowd: &mut Crowd, road: &Path) -> Result<Vec<AgentId>> {
    let [camp, post, keep] = [0.0, 0.9, 1.0].map(|part| along(crowd.world(), road, part));
    let (camp, post, keep, mut query) = (camp?, post?, keep?, crowd.world().mesh().query());
    for (from, to) in [(post, keep), (keep, post)] {
        let guard = crowd.spawn(Agent::at(from).speed(2.0))?;
        crowd.start_move(guard, Move::patrol(Patrol::back_and_forth().through(from, 1.0).through(to, 1.0)))?;
    }
    for _ in 0..3 {
        let raven = crowd.spawn(Agent::at(camp + Vec3::Y).fly(true).radius(0.3).speed(7.0))?;
        crowd.start_move(raven, Move::to(keep + Vec3::Y))?;
    }
    let mut horde = Vec::new();
    for seed in 0..HORDE as u64 {
        let spot = query.random_point_near(camp, 8.0, &Filter::default(), seed)?;
        horde.push(crowd.spawn(Agent::at(spot.position).flow(true))?);
        crowd.start_move(horde[horde.len() - 1], Move::to(keep))?;
    }
    Ok(horde)
}

/// The game's loop. It gives the agents whose moves succeeded.
fn play(crowd: &mut Crowd, seconds: f32) -> Result<Vec<AgentId>> {
    let mut arrived = Vec::new();
    for _ in 0..(seconds / DT) as u32 {
        crowd.step(DT)?;
        for event in crowd.events() {
            match event.kind {
                EventKind::MoveFinished { result: MoveResult::Success, .. } => arrived.push(event.agent),
                EventKind::MoveFinished { cause, .. } => println!("agent {} gave up: {cause}", event.agent.index()),
                _ => {}
            }
        }
        // A game would now draw each of `crowd.agents()` at its `position()`, turned to its `facing()`.
    }
    Ok(arrived)
}
