//! Refuses a plan whose outlines cross too often. A few thousand long edges can cross millions of times, and merging
//! them would take minutes. Counting exactly would take as long, so a seeded sample of the pairs of edges is tested.

use super::shape::Outlines;
use crate::error::Error;
use crate::limits::MAX_PLAN_CROSSINGS;
use crate::math::clip::LatticePoint;
use crate::math::geometry::cyclic_pairs;
use crate::math::random::Random;

/// How many of the sampled pairs cross in a plan that is at the limit. The estimate is then within about a fifth.
const HITS_AT_LIMIT: u64 = 32;

type Edge = (LatticePoint, LatticePoint);

pub fn check<'a>(shapes: impl Iterator<Item = &'a Outlines> + Clone) -> Result<(), Error> {
    let rings = |is_traced| shapes.clone().filter(move |s| s.is_traced == is_traced).flat_map(|shape| &shape.rings);
    let drawn = rings(false).chain(shapes.clone().flat_map(|shape| &shape.holes));
    let mut edges: Vec<Edge> = drawn.flat_map(|ring| cyclic_pairs(ring)).collect();
    let drawn = edges.len() as u64;
    edges.extend(rings(true).flat_map(|ring| cyclic_pairs(ring)));
    // The edges of a grid do not cross each other, so one edge of each pair is a drawn one.
    let (all, mut random, mut hits) = (edges.len() as u64, Random(1), 0);
    for _ in 0..drawn * all / (MAX_PLAN_CROSSINGS as u64 / HITS_AT_LIMIT) {
        let (first, second) = ((random.next() % drawn) as usize, (random.next() % all) as usize);
        hits += u64::from(first < second && splits(edges[first], edges[second]));
        if hits > HITS_AT_LIMIT {
            let limit = format!("more often than the limit of about {MAX_PLAN_CROSSINGS} times");
            return Err(Error::TooLarge(format!("the plan's outlines cross each other {limit}")));
        }
    }
    Ok(())
}

/// Whether merging must split one of two edges, because they cross or because one ends inside the other.
fn splits(first: Edge, second: Edge) -> bool {
    let offset = |from: LatticePoint, to: LatticePoint| [to.x - from.x, to.y - from.y].map(i64::from);
    let side = |(a, b): Edge, point| {
        let ([ax, ay], [bx, by]) = (offset(point, a), offset(point, b));
        ((ax * by - ay * bx).signum(), ax * bx + ay * by < 0)
    };
    let sides = [side(first, second.0), side(first, second.1), side(second, first.0), side(second, first.1)];
    sides.contains(&(0, true)) || (sides[0].0 * sides[1].0 < 0 && sides[2].0 * sides[3].0 < 0)
}
