//! A restored simulation goes on exactly as the one that was saved.

use crate::random_commands::{RandomCommands, settings_for_case, world_for_commands};
use wayfare_testkit::prelude::*;
use wayfare_testkit::sections::with_unknown_version;

/// Runs on, and lists each tick's hash and events.
fn record(crowd: &mut Crowd, commands: &mut RandomCommands, random: &mut Random, ticks: u32) -> Vec<(u64, Vec<Event>)> {
    let tick = |_| {
        crowd.step(1.0 / 30.0).unwrap();
        commands.issue(crowd, random);
        (crowd.state_hash(), crowd.events().to_vec())
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn random_commands_repeat_from_any_moment_in_memory_and_from_bytes() -> TestResult {
    let mut events = 0;
    for case in 0..8 {
        let (mut crowd, mut commands) =
            (Crowd::with_settings(world_for_commands(), settings_for_case(case))?, RandomCommands::default());
        let mut random = Random::for_test(case);
        for _ in 0..20 {
            let (snapshot, saved) = (crowd.snapshot(), (commands.clone(), random.clone()));
            let first = record(&mut crowd, &mut commands, &mut random, 100);
            events += first.iter().map(|tick| tick.1.len()).sum::<usize>();
            let mut other = Crowd::from_snapshot(&Snapshot::from_bytes(&snapshot.to_bytes())?);
            crowd.restore(&snapshot);
            for (name, crowd) in [("in memory", &mut crowd), ("from bytes", &mut other)] {
                let again = record(crowd, &mut saved.0.clone(), &mut saved.1.clone(), 100);
                let differs = first.iter().zip(&again).position(|(a, b)| a != b);
                assert_eq!(differs, None, "{name} after tick {}", snapshot.tick());
            }
        }
    }
    assert_at_least(events, 500, "events");
    Ok(())
}

/// This is how a later release, with another crowd, opens today's snapshots.
#[test]
fn random_commands_go_on_from_any_moment_without_the_exact_state() -> TestResult {
    let mut moves = 0;
    for case in 0..8 {
        let (mut crowd, mut commands) =
            (Crowd::with_settings(world_for_commands(), settings_for_case(case))?, RandomCommands::default());
        let mut random = Random::for_test(case);
        for _ in 0..12 {
            record(&mut crowd, &mut commands, &mut random, 150);
            let bytes = with_unknown_version(&crowd.snapshot().to_bytes(), &[b"exct"]);
            let resumed = Crowd::from_snapshot(&Snapshot::from_bytes(&bytes)?);
            assert_same_content(&resumed, &crowd);
            moves += resumed.agents().filter(|agent| agent.request().is_some()).count();
            assert_moves_end(CrowdSim::from_crowd(resumed));
        }
    }
    assert_at_least(moves, 100, "moves under way");
    Ok(())
}

fn assert_same_content(resumed: &Crowd, saved: &Crowd) {
    assert_eq!((resumed.tick(), resumed.time(), resumed.events()), (saved.tick(), saved.time(), saved.events()));
    assert_eq!(resumed.agents().count(), saved.agents().count());
    for (a, b) in resumed.agents().zip(saved.agents()) {
        let facts = |agent: &AgentView| (agent.id(), agent.state(), agent.request(), agent.link(), agent.is_stopped());
        assert_eq!((facts(&a), a.settings(), a.velocity()), (facts(&b), b.settings(), b.velocity()));
        assert!(a.position().distance(b.position()) < 0.01, "{a:?} was {b:?}");
    }
}

/// Each move gets one result. All of the game's moves have a time limit of 30 s, and one may follow another.
fn assert_moves_end(mut sim: CrowdSim) {
    let moves: Vec<RequestId> =
        sim.crowd.agents().flat_map(|agent| [agent.request(), agent.interrupted()]).flatten().collect();
    moves.iter().for_each(|&request| sim.crowd.resume_move(request).unwrap());
    sim.run_until_idle(61.0);
    moves.into_iter().for_each(|request| _ = sim.outcome(request));
}

/// A search is half done, an agent is on a link with another in the queue, and a carve is being built.
pub fn busy() -> Crowd {
    let mut sim = CrowdSim::with_settings(world_for_commands(), |s| {
        (s.search_budget, s.publishing) = (2, Publishing::Background)
    });
    let climbers = [7.0, 5.5].map(|z| sim.spawn_walker(vec3(23.0, 0.0, z), vec3(18.0, 3.0, z + 2.0)).agent());
    sim.run_until(20.0, |sim| climbers.iter().any(|&id| sim.agent(id).link().is_some()));
    let walker = sim.spawn_walker(vec3(12.0, 0.0, 2.0), vec3(10.0, 3.0, 17.0)).agent();
    sim.crowd.world_mut().add_obstacle(box_obstacle(6.0, 3.0, 1.0, 3.0)).unwrap();
    sim.run_until(1.0, |sim| sim.crowd.stats().searches > 0);
    sim.crowd.world_mut().add_obstacle(box_obstacle(2.0, 5.0, 1.0, 1.0)).unwrap();
    assert!(sim.agent(walker).is_path_pending() && climbers.iter().any(|&id| sim.agent(id).link().is_some()));
    sim.crowd
}

fn hash_after(mut crowd: Crowd, ticks: u32) -> u64 {
    (0..ticks).for_each(|_| crowd.step(1.0 / 30.0).unwrap());
    assert!(crowd.agents().all(|agent| agent.request().is_none() && agent.position().y == 3.0));
    crowd.state_hash()
}

#[test]
fn a_busy_moment_goes_on_alike_in_a_new_process() -> TestResult {
    if let Some(file) = std::env::var_os("WAYFARE_SNAPSHOT") {
        let snapshot = Snapshot::from_bytes(&std::fs::read(file).unwrap())?;
        println!("hash {}", hash_after(Crowd::from_snapshot(&snapshot), 1000));
        return Ok(());
    }
    let (crowd, file) = (busy(), format!("{}/{}.snapshot", env!("CARGO_TARGET_TMPDIR"), std::process::id()));
    std::fs::write(&file, crowd.snapshot().to_bytes()).unwrap();
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let output = child.args(["in_a_new_process", "--nocapture"]).env("WAYFARE_SNAPSHOT", &file).output().unwrap();
    std::fs::remove_file(file).unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains(&format!("hash {}\n", hash_after(crowd, 1000))),
        "{output:?}"
    );
    Ok(())
}

#[test]
fn cancelling_a_publish_does_not_reach_back_into_a_snapshot() -> TestResult {
    let mut crowd = Crowd::new(flat_world(16.0, 16.0));
    crowd.world_mut().add_obstacle(box_obstacle(8.0, 8.0, 2.0, 2.0))?;
    let (progress, reader) = (crowd.world_mut().publish_in_background()?, crowd.world().reader());
    let snapshot = crowd.snapshot();
    progress.cancel();
    assert_eq!(crowd.world_mut().finish_publish(), Err(Error::Cancelled));
    for _ in 0..2 {
        crowd.restore(&snapshot);
        assert!(is_walkable(&reader.mesh(), vec3(8.0, 0.0, 8.0)));
        crowd.world_mut().finish_publish()?;
        assert!(!is_walkable(&reader.mesh(), vec3(8.0, 0.0, 8.0)));
    }
    Ok(())
}

#[test]
fn geometry_can_be_edited_after_loading() -> TestResult {
    let mut first = busy();
    let mut second = Crowd::from_snapshot(&Snapshot::from_bytes(&first.snapshot().to_bytes())?);
    let (mesh, place) = block([14.0, 0.0, 20.0], [20.0, 1.0, 23.0]);
    for crowd in [&mut first, &mut second] {
        crowd.world_mut().add_geometry(&mesh, place)?;
        (0..20).try_for_each(|_| crowd.step(0.1))?;
        assert!(is_walkable(crowd.world().mesh(), vec3(17.0, 1.0, 21.5)));
    }
    assert!(first.snapshot().to_bytes() == second.snapshot().to_bytes());
    Ok(())
}

#[test]
fn the_hash_notices_a_millimetre_and_damage_is_refused() -> TestResult {
    let mut crowd = busy();
    let (hash, bytes) = (crowd.state_hash(), crowd.snapshot().to_bytes());
    let (id, at) = crowd.agents().map(|agent| (agent.id(), agent.position())).last().unwrap();
    crowd.report_position(id, at + 0.001 * Vec3::X)?;
    assert_ne!(crowd.state_hash(), hash);
    for at in (0..bytes.len()).step_by(bytes.len() / 50) {
        assert!(Snapshot::from_bytes(&with(bytes.clone(), |bytes| bytes[at] ^= 1)).is_err());
    }
    assert!(Snapshot::from_bytes(&crowd.world().mesh().to_bytes()).unwrap_err().to_string().contains("not a snapshot"));
    Ok(())
}

#[test]
fn any_number_of_threads_gives_one_hash() {
    let hashes = [1, 2, 5].map(|threads| {
        let mut sim = CrowdSim::with_settings(bake_world(&wall_with_doorways(96.0, &[(48.0, 4.0)])), |settings| {
            settings.threads = threads
        });
        for at in start_positions(&mut Random::for_test(1), 900, 30, vec3(48.0, 0.0, 45.0), -Vec3::Z) {
            sim.spawn_walker(at, vec3(at.x, 0.0, 90.0));
        }
        (0..90).for_each(|_| sim.crowd.step(1.0 / 30.0).unwrap());
        sim.crowd.state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
