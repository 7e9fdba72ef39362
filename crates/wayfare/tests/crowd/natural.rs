//! Agents with a clearance walk down the middle of a corridor and curve round its corners, and still share it.

use wayfare_testkit::prelude::*;
use wayfare_testkit::sections::with_unknown_version;
use wayfare_testkit::traffic::{FaultKind, examples, judge, rooms};

/// A corridor that runs along X to 30 m, and then along Z.
fn bent_corridor(width: f32, length: f32) -> World {
    bake_world(&level_of(&[slab(30.0, width), block([30.0 - width, -1.0, 0.0], [30.0, 0.0, length])]))
}

fn natural(at: impl Into<Vec3>) -> Agent {
    Agent::at(at).clearance(1.5).smooth(true)
}

#[test]
fn the_middle_is_kept_on_plain_staged_and_shared_routes() {
    for (length, flow) in [(20.0, false), (150.0, false), (20.0, true)] {
        let mut sim = CrowdSim::new(bent_corridor(3.0, length));
        let id = sim.spawn_with_move(natural([1.0, 0.0, 0.6]).flow(flow), Move::to([29.4, 0.0, length - 1.0])).agent();
        let (mut heading, mut checked) = (Vec3::X, 0);
        sim.run_until(70.0, |sim| {
            let (at, velocity) = (sim.position(id), sim.agent(id).velocity());
            if at.x > 6.0 && at.z < length - 5.0 {
                let room = sim.crowd.world().mesh().query().nearest_wall(at, 5.0, &Filter::default()).unwrap().unwrap();
                assert!(room.distance > 0.8, "{at} is {} from a wall", room.distance);
                assert!(velocity.length() > 3.2 && velocity.normalize().dot(heading) > 0.97, "{velocity} at {at}");
                checked += 1;
            }
            heading = velocity.normalize_or_zero();
            sim.agent(id).request().is_none()
        });
        assert_eq!(sim.count_successes(), 1);
        assert_at_least(checked, 250, "ticks");
    }
}

#[test]
fn an_agent_comes_back_to_the_middle_after_a_push() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(80.0, 3.0));
    let id = sim.spawn_with_move(natural([2.0, 0.0, 1.5]), Move::to([78.0, 0.0, 1.5])).agent();
    sim.run(2.0);
    sim.crowd.report_position(id, sim.position(id).with_z(0.6))?;
    assert_near(sim.position(id).z, 0.6, 0.01);
    sim.run(2.5);
    assert_near(sim.position(id).z, 1.5, 0.12);
    Ok(())
}

#[test]
fn two_pass_each_other_on_the_straight_and_in_the_bend() {
    for (width, length) in [(2.6, 10.0), (2.6, 30.0), (3.5, 30.0)] {
        let ends = [vec3(1.0, 0.0, width / 2.0), vec3(30.0 - width / 2.0, 0.0, length - 1.0)];
        let time = |agent: fn(Vec3) -> Agent| {
            let mut sim = CrowdSim::new(bent_corridor(width, length));
            (0..2).for_each(|k| _ = sim.spawn_with_move(agent(ends[k]), Move::to(ends[1 - k])));
            sim.assert_all_succeed(40.0)
        };
        assert!(time(natural) < time(Agent::at) + 1.5);
    }
}

#[test]
fn generated_traffic_gets_through() -> TestResult {
    let fixed = [examples::corridor(0, 1.0), examples::corridor(0, 1.6), examples::dead_end(0, 1)];
    let generated = (0..4).map(|seed| rooms(seed, 12).map(|[scenario, _]| scenario));
    for (k, scenario) in fixed.into_iter().chain(generated).enumerate() {
        let mut scenario = scenario?;
        scenario.people.iter_mut().for_each(|person| (person.agent.clearance, person.agent.smooth) = (1.0, true));
        let faults = judge(&scenario, &scenario.run()?);
        assert!(faults.iter().all(|fault| fault.kind > FaultKind::Overlap), "case {k}: {faults:?}");
    }
    Ok(())
}

#[test]
fn the_settings_survive_snapshots_and_a_change_renews_the_route() -> TestResult {
    let mut sim = CrowdSim::new(bent_corridor(3.0, 20.0));
    let id = sim.spawn_walker(vec3(1.0, 0.0, 2.4), vec3(27.6, 0.0, 19.0)).agent();
    sim.run(0.5);
    let plain = sim.crowd.state_hash();
    sim.crowd.change_agent(id, |agent| agent.clearance(1.5).smooth(true))?;
    assert_ne!(sim.crowd.state_hash(), plain);
    let bytes = sim.crowd.snapshot().to_bytes();
    sim.run(4.0);
    for (bytes, is_exact) in [(with_unknown_version(&bytes, &[b"exct"]), false), (bytes, true)] {
        let mut other = CrowdSim::from_crowd(Crowd::from_snapshot(&Snapshot::from_bytes(&bytes)?));
        other.run(4.0);
        assert_eq!(other.agent(id).settings(), sim.agent(id).settings());
        assert_near(other.position(id).z, 1.5, 0.1);
        assert!(!is_exact || other.crowd.state_hash() == sim.crowd.state_hash());
    }
    assert_error_contains(sim.crowd.spawn(Agent::at([1.0, 0.0, 1.0]).clearance(-1.0)), "clearance");
    Ok(())
}
