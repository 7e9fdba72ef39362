//! Levels of detail, and the cap on moves.

use crate::play::*;

#[test]
fn far_from_observers_agents_stop_avoiding_and_then_stop_accelerating() -> Outcome {
    for (distance, avoids, accelerates) in [(0.0, true, true), (120.0, false, true), (300.0, false, false)] {
        let mut play = Play::new(yard(24.0, 16.0));
        play.crowd.set_observers(&[v(12.0, 0.0, distance)])?;
        let id = play.go(v(2.0, 0.0, 8.0), v(22.0, 0.0, 8.0)).agent();
        play.go(v(22.0, 0.0, 8.0), v(2.0, 0.0, 8.0));
        play.run(0.1);
        assert_eq!(play.view(id).velocity().length() < 3.4, accelerates);
        play.finish(8.0);
        assert_eq!(play.overlap < 0.05, avoids);
        assert!(play.endings().all(|ending| ending.1 == MoveResult::Success));
    }
    Ok(())
}

#[test]
fn far_chasers_search_less_often() {
    let [near, far] = [0.0, 75.0].map(|distance| {
        let mut play = Play::new(yard(64.0, 16.0));
        play.crowd.set_observers(&[v(20.0, 0.0, distance)]).unwrap();
        let prey = play.go(v(20.0, 0.0, 8.0), v(62.0, 0.0, 8.0)).agent();
        play.send(Agent::at([2.0, 0.0, 2.0]), Move::follow(prey));
        let searches = (0..240).map(|_| {
            play.step();
            play.crowd.stats().searches
        });
        searches.sum::<u32>()
    });
    assert!(2 * far < near, "{far} against {near}");
}

#[test]
fn moves_over_the_cap_wait_and_all_end() {
    let mut play = Play::with(yard(16.0, 24.0), |settings| settings.max_active_moves = Some(2));
    (1..8).for_each(|k| _ = play.go(v(2.0, 0.0, 3.0 * k as f32), v(12.0, 0.0, 3.0 * k as f32)));
    play.until(15.0, |play| {
        assert!(play.crowd.agents().filter(|agent| agent.preferred_velocity() != Vec3::ZERO).count() <= 2);
        play.endings().count() == 7
    });
    play.succeed(0.1);
}
