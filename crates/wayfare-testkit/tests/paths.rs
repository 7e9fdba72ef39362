//! Whatever the filter and the history of edits, default paths are near the cheapest, and `path_cost` agrees.

use wayfare::{Error, PathStatus};
use wayfare_testkit::assertions::assert_at_least;
use wayfare_testkit::paths::{AreaCosts, Comparison, generate, judge};
use wayfare_testkit::random::seed_from_env;

fn first_seed() -> u64 {
    seed_from_env().unwrap_or(0)
}

fn comparisons(costs: AreaCosts) -> Result<Vec<Comparison>, Error> {
    let each = (first_seed()..).take(12).map(|seed| judge(&generate(seed, costs)?, seed, 80));
    let all = each.collect::<Result<Vec<_>, _>>()?.concat();
    assert_at_least(all.iter().filter(|comparison| comparison.least.is_finite()).count(), 600, "reachable goals");
    Ok(all)
}

fn mean_ratio(comparisons: &[Comparison]) -> f32 {
    comparisons.iter().map(Comparison::ratio).sum::<f32>() / comparisons.len() as f32
}

#[test]
fn paths_over_even_ground_are_near_the_shortest() -> Result<(), Error> {
    let comparisons = comparisons(AreaCosts::Uniform)?;
    assert!(comparisons.len() > 900 && mean_ratio(&comparisons) < 1.003, "{}", mean_ratio(&comparisons));
    comparisons.iter().for_each(|comparison| assert!(comparison.ratio() < 1.3, "{comparison:?}"));
    Ok(())
}

#[test]
fn weighted_paths_are_near_the_cheapest() -> Result<(), Error> {
    let comparisons = comparisons(AreaCosts::Weighted)?;
    assert!(comparisons.len() > 900 && mean_ratio(&comparisons) < 1.01, "{}", mean_ratio(&comparisons));
    let costly: Vec<_> = comparisons.iter().filter(|comparison| comparison.ratio() > 1.1).collect();
    assert!(costly.len() <= 1 && costly.iter().all(|comparison| comparison.ratio() < 1.25), "{costly:?}");
    Ok(())
}

#[test]
fn paths_past_strips_of_other_costs_are_within_a_tenth_of_the_cheapest() -> Result<(), Error> {
    // In these fields the cheapest ways enter a polygon far from where its cheapest entry is, or miss the coarse nodes.
    for seed in [47, 56, 135, 244, 293, 312, 385, 1754, 2173] {
        let comparisons = judge(&generate(seed, AreaCosts::Weighted)?, seed, 80)?;
        assert_eq!(comparisons.len(), 80);
        comparisons.iter().for_each(|comparison| assert!(comparison.ratio() < 1.1, "{seed}: {comparison:?}"));
    }
    Ok(())
}

#[test]
fn paths_are_near_the_exact_ones() -> Result<(), Error> {
    // The first few have long carved walls, whose slightly crooked vertices once hid ways from the exact search.
    let mut complete = 0;
    for seed in [62, 329, 364, 741, 1165, 1285].into_iter().chain((first_seed()..).take(20)) {
        let scene = generate(seed, AreaCosts::Uniform)?;
        let (mut query, filter) = (scene.world.mesh().query(), &scene.filter);
        for k in 0..50 {
            let [from, to] = [0, 1].map(|end| query.random_point(filter, 2 * k + end).expect("a field has ground"));
            let (path, exact) = (query.path(from, to, filter)?, query.exact_path(from, to, filter)?);
            assert!(exact.is_exact() && !path.is_exact());
            assert_eq!(path.status(), exact.status());
            complete += usize::from(path.status() == PathStatus::Complete);
            let bounds = exact.length() - 0.01..1.3 * exact.length() + 0.01;
            assert!(path.status() == PathStatus::Partial || bounds.contains(&path.length()), "{seed}: {path:?}");
        }
    }
    assert_at_least(complete, 900, "complete paths");
    Ok(())
}

/// A tile keeps graphs for only so many filters, and none at first after an edit.
#[test]
fn no_answer_depends_on_the_searches_before_it() -> Result<(), Error> {
    for seed in (first_seed()..).take(4) {
        let [fresh, used] = [generate(seed, AreaCosts::Weighted)?, generate(seed, AreaCosts::Weighted)?];
        let (mut fresh, mut query, filter) = (fresh.world.mesh().query(), used.world.mesh().query(), &used.filter);
        let ends: Vec<_> = (0..40).filter_map(|k| query.random_point(filter, k)).collect();
        assert_eq!(ends.len(), 40);
        for cost in 0..12 {
            let mut other = filter.clone();
            for (area, k) in query.mesh().areas().iter().zip(0..) {
                other.set_cost(area, 1.1 + (cost * k) as f32)?;
            }
            ends.windows(2).try_for_each(|pair| query.path(pair[0], pair[1], &other).map(drop))?;
        }
        for pair in ends.windows(2) {
            assert_eq!(query.path(pair[0], pair[1], filter)?, fresh.path(pair[0], pair[1], filter)?);
            assert_eq!(query.expansions(), fresh.expansions());
        }
    }
    Ok(())
}
