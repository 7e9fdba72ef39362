//! Whatever a game does, each request gets one result and no agent leaves the mesh.

use std::collections::BTreeSet;

use wayfare_testkit::prelude::*;

/// Gives a crowd random commands. It keeps only what a game would save beside a snapshot.
#[derive(Clone, Default)]
pub struct RandomCommands {
    agents: Vec<AgentId>,
    requests: Vec<RequestId>,
    formations: Vec<FormationId>,
    unloaded: Vec<TileData>,
}

/// Bakes two storeys with a volume, two ladders and a door, so that every command has something to act on.
pub fn world_for_commands() -> World {
    let (mut world, air) =
        (bake_world(&level_of(&deck_with_stairs())), VolumeSettings::new([12.0, 3.0, 12.0], [24.0, 6.0, 24.0]));
    world.set_volume(Volume::bake(&level_of(&deck_with_stairs()), &air).unwrap()).unwrap();
    for (z, manual) in [(8.0, false), (16.0, true)] {
        let ladder = Link::new([23.0, 0.0, z], [20.0, 3.0, z]);
        world.add_link(with(ladder, |link| (link.capacity, link.manual) = (Some(1), manual))).unwrap();
    }
    world
        .add_door(with(Door::new(Shape::cuboid([1.0, 3.0, 6.0]), [5.0, 1.5, 8.5]), |door| door.key = Some(2)))
        .unwrap();
    world.publish().unwrap();
    world
}

fn point(random: &mut Random) -> Vec3 {
    random.point([-1.0, 0.0, -1.0], [25.0, 0.0, 25.0]) + Vec3::Y * 3.0 * random.below(2) as f32
}

fn pick_recent<T: Copy>(random: &mut Random, items: &[T]) -> Option<T> {
    items.get(items.len().saturating_sub(1 + random.below(items.len().clamp(1, 30)))).copied()
}

impl RandomCommands {
    /// Answers manual crossings, and at times gives one command. Stale ids and points off the mesh are among the
    /// inputs, so errors are dropped.
    pub fn issue(&mut self, crowd: &mut Crowd, random: &mut Random) {
        let manual = crowd.events().iter().filter_map(|event| match event.kind {
            EventKind::CrossingStarted { crossing, to, manual: true, .. } => Some((crossing, to)),
            _ => None,
        });
        for (crossing, to) in manual.collect::<Vec<_>>() {
            _ = if random.one_in(4) { crowd.cancel_crossing(crossing) } else { crowd.complete_crossing(crossing, to) };
        }
        match random.below(24) {
            0 if crowd.agents().count() < 25 => {
                let agent = Agent::at(point(random)).speed(random.range(2.0, 7.0)).flow(random.one_in(3));
                self.agents.extend(crowd.spawn(agent.priority(random.below(100) as u8).fly(random.one_in(4))));
            }
            1..5 => _ = self.order(crowd, random),
            5 => _ = self.change_agent_or_move(crowd, random),
            6 => _ = self.edit(crowd.world_mut(), random),
            _ => {}
        }
    }

    /// Removes all but its newest agents and formations, as a game that runs for ever must. It returns the requests
    /// made so far.
    pub fn release_old(&mut self, crowd: &mut Crowd) -> Vec<RequestId> {
        self.agents.drain(..self.agents.len().saturating_sub(20)).for_each(|agent| _ = crowd.despawn(agent));
        self.formations.drain(..self.formations.len().saturating_sub(4)).for_each(|id| _ = crowd.remove_formation(id));
        std::mem::take(&mut self.requests)
    }

    fn order(&mut self, crowd: &mut Crowd, random: &mut Random) -> Option<()> {
        let request = match random.below(14) {
            5 => Move::escort(pick_recent(random, &self.agents)?, random.heading() * 2.0),
            6 => Move::follow(pick_recent(random, &self.agents)?)
                .within_range(6.0)
                .in_sight(1.5)
                .keep_following(random.one_in(2)),
            7 => Move::to(point(random)).within_range(5.0).facing(Facing::OnArrival(random.heading())),
            8 => {
                let agents: BTreeSet<_> = (0..4).filter_map(|_| pick_recent(random, &self.agents)).collect();
                let request = Move::to(point(random)).timeout(30.0);
                let order =
                    crowd.start_moves_in_formation(&Vec::from_iter(agents), request, Formation::block()).ok()?;
                self.formations.push(order.formation);
                self.requests.extend(order.requests);
                return Some(());
            }
            0 => Move::follow(pick_recent(random, &self.agents)?),
            1 => Move::patrol(Patrol::looping().through(point(random), 0.5).through(point(random), 0.0)),
            2 => Move::to_nearest([point(random), point(random)]),
            3 => Move::in_formation(pick_recent(random, &self.formations)?),
            4 => Move::to([15.0, 3.0, 12.0]),
            _ => Move::to(point(random)).straight(random.one_in(6)).allow_partial(random.one_in(2)),
        };
        let start = if random.one_in(4) { Crowd::interrupt } else { Crowd::start_move };
        self.requests.push(start(crowd, pick_recent(random, &self.agents)?, request.timeout(30.0)).ok()?);
        Some(())
    }

    fn change_agent_or_move(&mut self, crowd: &mut Crowd, random: &mut Random) -> Option<()> {
        let (id, request) = (pick_recent(random, &self.agents)?, pick_recent(random, &self.requests)?);
        match random.below(18) {
            0 => crowd.despawn(id),
            1 => crowd.disable(id),
            2 | 3 => crowd.enable(id),
            4 => crowd.stop(id),
            5 | 6 => crowd.resume(id),
            7 => crowd.warp(id, point(random)),
            8 => crowd.reset_path(id),
            9 => crowd.abort_move(request, AbortReason::Damage),
            10 => crowd.pause_move(request),
            11 => crowd.resume_move(request),
            12 => crowd.move_goal(request, point(random)),
            13 => crowd.set_agent(id, Agent::at(Vec3::ZERO).fly(random.one_in(3)).radius(random.range(0.2, 0.5))),
            14 => crowd.steer(id, random.heading() * random.below(3) as f32),
            15 => crowd.set_key(id, 2, random.one_in(2)),
            16 => crowd.change_agent(id, |agent| agent.wait_at_doors(true)),
            _ => crowd.add_formation(id, Formation::wedge()).map(|formation| self.formations.push(formation)),
        }
        .ok()
    }

    fn edit(&mut self, world: &mut World, random: &mut Random) -> Option<()> {
        let (at, obstacles) = (point(random), world.obstacles().map(|item| item.0).collect::<Vec<_>>());
        let (link, door) = (world.links().nth(random.below(2))?.0, world.doors().next()?.0);
        match random.below(10) {
            0 | 1 if obstacles.len() < 6 => world.add_obstacle(box_obstacle(at.x, at.z, 3.0, 1.0)).map(drop),
            2 => world.remove_obstacle(pick_recent(random, &obstacles)?).map(drop),
            3 => world.move_obstacle(pick_recent(random, &obstacles)?, at + Vec3::Y, random.rotation()),
            4 => world.set_link_enabled(link, !random.one_in(3)),
            5 => world.set_door_open(door, random.one_in(2)),
            6 if self.unloaded.is_empty() => {
                self.unloaded.push(world.tile(world.mesh().tile_at(at).unwrap())?);
                world.unload_tile(self.unloaded[0].coord());
                Ok(())
            }
            _ => world.load_tile(self.unloaded.pop()?),
        }
        .ok()
    }
}

pub fn settings_for_case(case: u64) -> CrowdSettings {
    with(CrowdSettings::default(), |settings| {
        settings.publishing = if case.is_multiple_of(2) { Publishing::InStep } else { Publishing::Background };
        settings.search_budget = if case % 4 < 2 { 12 } else { 4000 };
        settings.max_active_moves = (case % 3 == 2).then_some(8);
        settings.congestion = (case % 5) as f32;
    })
}

#[test]
fn every_request_gets_one_result_and_nobody_leaves_the_mesh() {
    let mut doors = 0;
    let mut crossings = 0;
    for case in 0..12 {
        let (mut sim, mut commands) = (
            CrowdSim::with_settings(world_for_commands(), |chosen| *chosen = settings_for_case(case)),
            RandomCommands::default(),
        );
        let mut random = Random::for_test(case);
        for _ in 0..3000 {
            commands.issue(&mut sim.crowd, &mut random);
            sim.step();
        }
        commands.requests.iter().for_each(|&request| _ = sim.crowd.resume_move(request));
        // The time limit of a move that is set aside starts again after that of its interruption.
        sim.run(61.0);
        // A manual link that nobody sees to any more takes a minute to give up.
        sim.run_until(65.0, |sim| sim.crowd.agents().all(|agent| agent.link().is_none()));
        let ended: BTreeSet<_> = sim.finished_moves().map(|finished| finished.0).collect();
        assert_eq!(
            (sim.finished_moves().count(), ended),
            (commands.requests.len(), commands.requests.into_iter().collect())
        );
        assert_eq!(sim.count_events("crossing_started"), sim.count_events("crossing_finished"));
        assert_eq!(sim.count_events("door_ahead"), sim.count_events("door_left"));
        crossings += sim.count_events("crossing_started");
        doors += sim.count_events("door_ahead");
        assert!(sim.count_successes() > 15);
    }
    assert_at_least(crossings, 30, "crossings");
    assert_at_least(doors, 10, "doors ahead");
}
