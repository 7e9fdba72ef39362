//! Tests levels of detail, and the cap on active moves.

use wayfare_testkit::prelude::*;

#[test]
fn far_from_observers_agents_stop_avoiding_and_then_stop_accelerating() -> TestResult {
    for (distance, avoids, accelerates) in [(0.0, true, true), (120.0, false, true), (300.0, false, false)] {
        let mut sim = CrowdSim::new(flat_world(24.0, 16.0));
        sim.crowd.set_observers(&[vec3(12.0, 0.0, distance)])?;
        let id = sim.spawn_walker(vec3(2.0, 0.0, 8.0), vec3(22.0, 0.0, 8.0)).agent();
        sim.spawn_walker(vec3(22.0, 0.0, 8.0), vec3(2.0, 0.0, 8.0));
        sim.run(0.1);
        assert_eq!(sim.agent(id).velocity().length() < 3.4, accelerates);
        sim.run_until_idle(8.0);
        assert_eq!(sim.overlap < 0.05, avoids);
        assert_eq!((sim.count_successes(), sim.finished_moves().count()), (2, 2));
    }
    Ok(())
}

#[test]
fn far_chasers_search_less_often() {
    let [near, far] = [0.0, 75.0].map(|distance| {
        let mut sim = CrowdSim::new(flat_world(64.0, 16.0));
        sim.crowd.set_observers(&[vec3(20.0, 0.0, distance)]).unwrap();
        let target = sim.spawn_walker(vec3(20.0, 0.0, 8.0), vec3(62.0, 0.0, 8.0)).agent();
        sim.spawn_with_move(Agent::at([2.0, 0.0, 2.0]), Move::follow(target));
        let searches = (0..240).map(|_| {
            sim.step();
            sim.crowd.stats().searches
        });
        searches.sum::<u32>()
    });
    assert!(2 * far < near, "{far} against {near}");
}

#[test]
fn moves_over_the_cap_wait_and_all_end() {
    let mut sim = CrowdSim::with_settings(flat_world(16.0, 24.0), |settings| settings.max_active_moves = Some(2));
    (1..8).for_each(|k| _ = sim.spawn_walker(vec3(2.0, 0.0, 3.0 * k as f32), vec3(12.0, 0.0, 3.0 * k as f32)));
    sim.run_until(15.0, |sim| {
        assert!(sim.crowd.agents().filter(|agent| agent.preferred_velocity() != Vec3::ZERO).count() <= 2);
        sim.finished_moves().count() == 7
    });
    sim.assert_all_succeed(0.1);
}
