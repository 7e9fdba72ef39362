//! Private parts of avoidance against brute force. They are built from their source.

#[allow(dead_code)]
#[path = "../src/error.rs"]
mod error;
#[allow(dead_code)]
#[path = "../src/geometry.rs"]
mod geometry;
#[allow(dead_code)]
#[path = "../src/avoidance/grid.rs"]
mod grid;
#[allow(dead_code)]
#[path = "../src/avoidance/nearest.rs"]
mod nearest;
#[allow(dead_code)]
#[path = "../src/avoidance/neighbours.rs"]
mod neighbours;
#[allow(dead_code)]
#[path = "../src/avoidance/program.rs"]
mod program;
#[allow(dead_code)]
#[path = "../src/random.rs"]
mod random;
#[path = "../src/avoidance/shortlist.rs"]
mod shortlist;
#[allow(dead_code, unused_imports)]
#[path = "../src/tasks/mod.rs"]
mod tasks;
#[allow(dead_code)]
#[path = "../src/avoidance/vector.rs"]
mod vector;

use glam::{Vec2, Vec3};
use neighbours::{NearLists, Neighbours, Seeker};
use program::{Limit, Limits};
use random::Random;
use tasks::Team;
use vector::Vector;
use wayfare::limits;

fn range(random: &mut Random, low: f32, high: f32) -> f32 {
    low + (high - low) * random.unit() as f32
}

fn point<V: Vector>(random: &mut Random, reach: f32) -> V {
    let axes = [0; 3].map(|_| range(random, -reach, reach));
    V::from_axes(|k| axes[k])
}

fn seekers<V: Vector>(random: &mut Random, count: usize, spread: f32) -> Vec<Seeker<V>> {
    let mut seeker = |k: usize| {
        let (floor, reach) = (range(random, 0.0, 3.0).floor() * 3.0, range(random, 1.0, 6.0));
        Seeker {
            at: point(random, spread),
            radius: [-1.0, 4.0].get(k % 50).copied().unwrap_or(range(random, 0.1, 0.3)),
            reach: [reach; 2],
            wanted: k as u32 % 17,
            layers: 1 + k as u32 % 3,
            avoids: 1 + k as u32 % 5,
            extent: [floor, floor + 2.0],
            view: [floor, floor + 2.0],
        }
    };
    (0..count).map(&mut seeker).collect()
}

fn check_neighbours<V: Vector>(seed: u64, count: usize, spread: f32) {
    let (all, mut found) = (seekers::<V>(&mut Random(seed), count, spread), NearLists::default());
    Neighbours::default().find(&mut Team::new(1 + seed as usize % 3), &all, 3.0, &mut found);
    for (index, me) in all.iter().enumerate().filter(|(_, me)| me.radius >= 0.0) {
        let gap = |other: &Seeker<V>| (other.at - me.at).length() - other.radius;
        let counts = |&(k, other): &(usize, &Seeker<V>)| {
            k != index && other.radius >= 0.0 && me.avoids & other.layers != 0 && other.extent == me.view
        };
        let mut gaps: Vec<f32> = all.iter().enumerate().filter(counts).map(|(_, other)| gap(other)).collect();
        gaps.retain(|&gap| gap <= me.reach[1]);
        gaps.sort_by(f32::total_cmp);
        gaps.truncate(me.wanted as usize);
        assert_eq!(found.of(index).len(), gaps.len(), "seed {seed}, seeker {index}");
        for (&other, wanted) in found.of(index).iter().zip(gaps) {
            let other = (other as usize, &all[other as usize]);
            assert!(counts(&other) && (gap(other.1) - wanted).abs() < 1e-3, "seed {seed}, seeker {index}");
        }
    }
}

#[test]
fn neighbours_are_the_nearest_that_count() {
    // From so sparse that the grid wraps round to so dense that a search meets hundreds.
    for (seed, (count, spread)) in (0..).zip([(1, 1.0), (9, 3.0), (300, 200.0), (700, 25.0), (1500, 9.0)]) {
        check_neighbours::<Vec2>(seed, count, spread);
        check_neighbours::<Vec3>(seed, count, spread / 2.0);
    }
}

fn check_program<V: Vector>(random: &mut Random, limits: &mut Limits<V>) {
    let mut limit = |_| Limit { normal: point::<V>(random, 1.0).split().0, least: range(random, -3.0, 0.6) };
    let all: Vec<Limit<V>> = (0..14).map(&mut limit).collect();
    limits.clear();
    all.iter().for_each(|&limit| limits.push(limit));
    let wanted: V = point(random, 4.0);
    let found = limits.solve(all.len(), wanted, 3.0);
    let breach = |velocity: V| all.iter().map(|limit| limit.breach(velocity)).fold(0.0, geometry::greater);
    assert!(found.length() <= 3.001);
    for other in (0..2000).map(|_| point::<V>(random, 3.0).at_most(3.0)) {
        assert!(breach(found) <= breach(other) + 0.04);
        assert!(
            breach(other) > 0.0
                || (breach(found) < 1e-3 && (found - wanted).length() <= (other - wanted).length() + 1e-3)
        );
    }
}

#[test]
fn no_sampled_velocity_beats_the_chosen_one() {
    // It is the nearest that is allowed, or where none is, about the least bad.
    let (mut random, mut flat, mut solid) = (Random(1), Limits::<Vec2>::default(), Limits::<Vec3>::default());
    for _ in 0..300 {
        check_program(&mut random, &mut flat);
        check_program(&mut random, &mut solid);
    }
}
