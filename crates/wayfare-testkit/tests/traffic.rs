//! Every move that can succeed does, in generated rooms and in ordinary scenes. The judge sees known faults.

use rayon::prelude::*;
use wayfare::{Error, EventKind, MoveResult, Vec3};
use wayfare_testkit::assertions::assert_at_least;
use wayfare_testkit::traffic::{
    FaultKind, Goal, Scenario, examples, judge, judge_mirrored, rooms, rooms_with_fliers, vary,
};

/// The seeds of each scene. Three even out its times, and keep the tests short.
const SEEDS: std::ops::Range<u64> = 0..3;

/// Runs a scene from several seeds, in which nothing may go wrong. Gives the mean seconds until all have arrived.
#[track_caller]
fn mean_time_without_faults(scene: impl Fn(u64) -> Result<Scenario, Error> + Sync) -> f32 {
    let run = |seed| {
        let scenario = scene(seed).unwrap();
        let record = scenario.run().unwrap();
        let faults = judge(&scenario, &record);
        assert!(faults.is_empty(), "seed {seed}: {faults:?}");
        record.all_arrived().unwrap_or_else(|| panic!("seed {seed}: not all arrive"))
    };
    let times: Vec<f32> = SEEDS.into_par_iter().map(run).collect();
    times.iter().sum::<f32>() / times.len() as f32
}

#[test]
fn the_judge_sees_known_faults() -> Result<(), Error> {
    let mut scenario = examples::dead_end(0, 1)?;
    let record = scenario.run()?;
    let kinds = |change: fn(&mut wayfare_testkit::traffic::Record)| {
        let mut record = record.clone();
        change(&mut record);
        Vec::from_iter(judge(&scenario, &record).into_iter().map(|fault| fault.kind))
    };
    assert_eq!(kinds(|record| record.trips[0].goal_distance = 5.0), [FaultKind::FalseSuccess]);
    assert_eq!(kinds(|record| record.trips[0].seconds = 500.0), [FaultKind::Slow]);
    assert_eq!(kinds(|record| record.overlap = 0.3), [FaultKind::Overlap]);

    scenario.people[1].goal = Goal::Stopped;
    let record = scenario.run()?;
    assert_eq!(record.trips[0].result, Some(MoveResult::Blocked));
    assert_eq!(judge(&scenario, &record)[0].kind, FaultKind::Failed);
    Ok(())
}

#[test]
fn a_push_backwards_is_measured() -> Result<(), Error> {
    let scenario = examples::stopped_line(0, 0, 0.0)?;
    let record = scenario.run_with(|crowd| {
        let (id, at) = crowd.agents().map(|agent| (agent.id(), agent.position())).next().unwrap();
        if crowd.tick() == 30 {
            crowd.warp(id, at - Vec3::Z * 4.0).unwrap();
        }
    })?;
    assert_eq!(judge(&scenario, &record)[0].kind, FaultKind::CarriedBack);
    Ok(())
}

#[test]
fn a_sample_of_rooms_has_no_failed_or_slow_move() {
    let faults = (0..24u64).into_par_iter().flat_map(|seed| {
        let faults = judge_mirrored(&rooms(seed, 40).unwrap()).unwrap();
        Vec::from_iter(faults.into_iter().filter(|fault| fault.kind <= FaultKind::Overlap).map(|fault| (seed, fault)))
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn generated_traffic_with_fliers_gets_through() {
    (0..12).into_par_iter().for_each(|seed| {
        let faults = judge_mirrored(&rooms_with_fliers(seed, 30).unwrap()).unwrap();
        assert!(faults.iter().all(|fault| fault.kind > FaultKind::FalseSuccess), "seed {seed}: {faults:?}");
    });
}

#[test]
fn corridors_of_any_width_are_shared() {
    for width in [0.8, 1.0, 1.3, 1.6, 2.0] {
        assert!(mean_time_without_faults(|seed| examples::corridor(seed, width)) < 70.0);
    }
}

#[test]
fn two_pass_at_a_bend_even_if_both_start_in_it() {
    for distance in [3.0, 8.0, 12.0] {
        assert!(mean_time_without_faults(|seed| examples::bend(seed, 1.0, distance)) < 50.0);
    }
}

#[test]
fn idlers_come_out_of_a_blind_alley() {
    for seed in SEEDS {
        assert!(examples::dead_end(seed, 3).unwrap().run().unwrap().all_arrived().is_some());
    }
}

#[test]
fn one_gets_through_a_squad() {
    assert!(mean_time_without_faults(|seed| examples::one_against_many(seed, 30, 6)) < 30.0);
}

#[test]
fn a_turn_takes_as_long_either_way() {
    let [left, right] = [1.0, -1.0].map(|side| mean_time_without_faults(|seed| examples::turn(seed, 50, 7, side)));
    assert!(left.max(right) < 1.25 * left.min(right), "{left} and {right} s");
}

#[test]
fn a_wider_gate_is_no_slower() {
    let times = [2.4, 4.0, 6.0, 9.0].map(|width| mean_time_without_faults(|seed| examples::gate(seed, width)));
    assert!(times.is_sorted_by(|narrow, wide| *wide < 1.03 * narrow), "{times:?}");
}

/// Streams that merge at speed bring neighbours near that were not among the nearest at an agent's last choice.
#[test]
fn nobody_runs_into_a_new_neighbour() -> Result<(), Error> {
    for (seed, width) in (0..6).flat_map(|seed| [4.0, 6.0, 9.0].map(|width| (seed, width))) {
        let overlap = examples::gate(seed, width)?.run()?.overlap;
        assert!(overlap < 0.05, "seed {seed}, a gate of {width} m: {overlap} m");
    }
    Ok(())
}

#[test]
fn a_line_that_holds_is_gone_round() {
    for bend in [0.0, 0.3] {
        assert!(examples::stopped_line(0, 21, bend).unwrap().run().unwrap().all_arrived().unwrap() < 25.0);
    }
}

#[test]
fn armies_cross_without_sweeping_each_other_away() {
    for angle in [90.0, 180.0] {
        assert!(mean_time_without_faults(|seed| examples::crossing_groups(seed, 64, angle)) < 30.0);
    }
}

/// In these, agents are pushed into notches at tiles' borders, overshoot a corner, and dither before their group.
#[test]
fn rooms_that_catch_agents_are_got_through() {
    [150, 494, 580, 783, 1279].into_par_iter().for_each(|seed| {
        let scenario = &rooms(seed, 200).unwrap()[0];
        assert!(scenario.run().unwrap().all_arrived().is_some(), "seed {seed}");
    });
}

/// In these, agents are pushed past a corner, wedged in a bend, left standing before a leader, and caught at a vertex.
#[test]
fn rooms_that_lock_agents_are_got_through() {
    [5004, 5487, 5488, 6145, 6788, 8143, 8692].into_par_iter().for_each(|seed| {
        let are_through =
            rooms(seed, 100).unwrap().iter().all(|scenario| scenario.run().unwrap().all_arrived().is_some());
        assert!(are_through, "seed {seed}");
    });
}

/// In the first, agents that give way cannot move. In the others, a formation has slots in a corridor for one, and
/// strangers wedge its members in a bend or push them far off their slots.
#[test]
fn rooms_in_which_those_who_give_way_are_wedged_are_got_through() {
    [201_527, 205_253, 201_691, 207_873, 1_001_169].into_par_iter().for_each(|seed| {
        let scenario = &rooms(seed, 200).unwrap()[0];
        let faults = judge(scenario, &scenario.run().unwrap());
        assert!(faults.iter().all(|fault| fault.kind > FaultKind::FalseSuccess), "seed {seed}: {faults:?}");
    });
}

/// Two tiles end one wall a millimetre apart here, which leaves a spike.
#[test]
fn a_step_along_a_wall_gets_out_of_a_spike() -> Result<(), Error> {
    let [scenario, _] = rooms(302_881, 200)?;
    let (mut query, filter) = (scenario.world.mesh().query(), wayfare::Filter::default());
    let tip = query.slide([63.8, 0.0, 28.0], [64.0, 0.0, 31.064_453], &filter)?;
    for length in (2..50).map(|k| 0.0005 * k as f32) {
        let end = query.slide(tip, tip.position + wayfare::Vec3::new(0.0905, 0.0, 0.9959) * length, &filter)?;
        assert!(end.position.z - tip.position.z > 0.9 * length, "{length} m from {}", tip.position);
    }
    Ok(())
}

#[test]
fn a_packed_room_keeps_moving() -> Result<(), Error> {
    let mut level = wayfare::Level::new();
    level.add(&wayfare::TriMesh::cuboid([14.0, 1.0, 13.0])?, wayfare::Affine3A::IDENTITY)?;
    let scenario = wayfare_testkit::traffic::on_level(&level, 200, 120.0, 0)?;
    let record = scenario.run()?;
    assert_at_least(record.trips.iter().filter(|trip| trip.result.is_some()).count(), 100, "finished trips");
    let faults = judge(&scenario, &record);
    assert!(faults.iter().all(|fault| fault.kind > FaultKind::Overlap), "{faults:?}");
    Ok(())
}

/// There is a lane from each room to each other one, and all that go the same way must share the corridor.
#[test]
fn a_long_corridor_with_many_exits_carries_traffic() -> Result<(), Error> {
    let mut level = wayfare::Level::new();
    let rooms = (0..5).flat_map(|k| [([1.0, 2.5], [k, 1]), ([9.0, 9.0], [k, 6])]);
    for ([width, depth], [room, z]) in rooms.chain([([45.0, 1.0], [2, 0])]) {
        let place = wayfare::Affine3A::from_translation(Vec3::new(11.0 * room as f32, 0.0, z as f32));
        level.add(&wayfare::TriMesh::cuboid([width, 1.0, depth])?, place)?;
    }
    let mut finished = 0;
    for seed in 0..3 {
        let scenario = wayfare_testkit::traffic::on_level(&level, 60, 240.0, seed)?;
        let record = scenario.run()?;
        finished += record.trips.iter().filter(|trip| trip.result.is_some()).count();
        let faults = judge(&scenario, &record);
        // The corridor cannot carry all who want to use it, so some trips are slow.
        assert!(
            faults.iter().all(|fault| fault.kind > FaultKind::Overlap || fault.kind == FaultKind::Slow),
            "{faults:?}"
        );
    }
    // If each lane takes its turn alone, about 320 trips end.
    assert_at_least(finished, 480, "finished trips");
    Ok(())
}

/// An idler here stands clear of the first leader's route, but on that of the one in front of that leader.
#[test]
fn an_idler_does_not_hold_a_file_to_a_crawl() -> Result<(), Error> {
    let record = rooms(1_000_182, 200)?[0].run()?;
    let mean = record.trips.iter().map(|trip| trip.seconds).sum::<f32>() / record.trips.len() as f32;
    assert!(mean < 40.0 && record.overlap < 0.05, "trips take {mean} s, and overlap by {} m", record.overlap);
    Ok(())
}

#[test]
fn streams_take_turns_on_small_roofs_and_nobody_lands_in_another() -> Result<(), Error> {
    let mut depths = Vec::new();
    for seed in 0..60 {
        let record = examples::roofs(seed)?.run_with(|crowd| {
            let landings = crowd.events().iter().filter(|it| matches!(it.kind, EventKind::CrossingFinished { .. }));
            depths.extend(landings.map(|landing| {
                let at = crowd.agent(landing.agent).unwrap().position();
                let others = crowd.agents().filter(|other| other.id() != landing.agent && other.link().is_none());
                others.map(|other| 1.0 - other.position().distance(at)).fold(0.0, f32::max)
            }));
        })?;
        assert!(record.all_arrived().is_some_and(|seconds| seconds < 60.0), "seed {seed}: {:?}", record.all_arrived());
    }
    assert_at_least(depths.len(), 1000, "landings");
    let deep = Vec::from_iter(depths.iter().filter(|&&depth| depth > 0.15));
    assert!(deep.len() <= depths.len() / 200, "{deep:?} among {} landings", depths.len());
    Ok(())
}

#[test]
fn a_vehicle_that_yields_to_nobody_keeps_its_line_and_runs_nobody_over() -> Result<(), Error> {
    for (radius, speed) in [(0.5, 7.0), (2.0, 3.5), (2.0, 7.0)] {
        let record = examples::vehicle_in_a_crowd(1, radius, speed)?.run_with(|crowd| {
            let vehicle = crowd.agents().next().unwrap().position();
            let gap = crowd.agents().skip(1).map(|other| other.position().distance(vehicle)).fold(9.0, f32::min);
            assert!(vehicle.x.abs() < 0.01 && gap > 0.95 * (radius + 0.5), "{gap} m from another at {vehicle}");
        })?;
        assert!(record.all_arrived().is_some_and(|seconds| seconds < 25.0), "{radius} m at {speed} m/s");
    }
    Ok(())
}

#[test]
fn rooms_are_got_through_whatever_the_settings() {
    (0..60).into_par_iter().for_each(|seed| {
        let mut scenarios = rooms(seed, 40).unwrap();
        vary(&mut scenarios, seed).unwrap();
        let faults = judge_mirrored(&scenarios).unwrap();
        assert!(faults.iter().all(|fault| fault.kind > FaultKind::Slow), "seed {seed}: {faults:?}");
    });
}

#[test]
fn separation_keeps_nobody_from_a_goal_beside_others() -> Result<(), Error> {
    for seed in [3_000_013, 3_000_022, 3_000_026, 3_000_042] {
        let [mut scenario, _] = rooms(seed, 100)?;
        scenario.people.iter_mut().for_each(|person| person.agent.separation = 1.5);
        assert!(scenario.run()?.all_arrived().is_some(), "seed {seed}");
    }
    Ok(())
}

#[test]
fn guards_that_cannot_pass_each_other_come_to_rest_on_their_posts() -> Result<(), Error> {
    let mut in_order = 0;
    for seed in 0..30 {
        let scenario = examples::guarded_passage(seed, [1.2, 1.6, 1.9][seed as usize % 3])?;
        let posts = Vec::from_iter(scenario.people[1..].iter().map(|guard| guard.agent.position));
        let mut guards = Vec::new();
        scenario.run_with(|crowd| {
            // The scenario ends when the unit arrives, and the guards return after that.
            if crowd.agents().all(|agent| agent.request().is_none()) {
                (0..3000).for_each(|_| crowd.step(1.0 / 30.0).unwrap());
                guards.extend(crowd.agents().skip(1).map(|guard| (guard.position(), guard.velocity())));
            }
        })?;
        let is_at = |guard: &(Vec3, Vec3), post: &Vec3| guard.0.distance(*post) < 0.6 && guard.1 == Vec3::ZERO;
        assert!(posts.iter().all(|post| guards.iter().any(|guard| is_at(guard, post))), "seed {seed}: {guards:?}");
        in_order += usize::from(guards.iter().zip(&posts).all(|(guard, post)| is_at(guard, post)));
    }
    // If they return in any order, about 10 do so.
    assert_at_least(in_order, 18, "cases in which each guard has its own post");
    Ok(())
}

/// Neither stream would make way, if those of priority 0 did not while they wait their turn.
#[test]
fn streams_with_some_who_yield_to_nobody_pass_in_a_corridor() {
    (0..12).into_par_iter().for_each(|seed| {
        let mut scenario = examples::corridor(seed, 0.8).unwrap();
        [2, 7].into_iter().for_each(|person| scenario.people[person].agent.priority = 0);
        let record = scenario.run().unwrap();
        assert!(
            record.all_arrived().is_some() && record.overlap < 0.05,
            "seed {seed}: {:?}",
            judge(&scenario, &record)
        );
    });
}

/// A queue for a lane reaches back over a link here. The lane's holders need that link too.
#[test]
fn one_who_waits_for_a_lane_keeps_nobody_from_a_link() -> Result<(), Error> {
    let mut scenarios = rooms(5_000_032, 200)?;
    vary(&mut scenarios, 5_000_032)?;
    let faults = judge_mirrored(&scenarios)?;
    assert!(faults.iter().all(|fault| fault.kind > FaultKind::FalseSuccess), "{faults:?}");
    Ok(())
}
