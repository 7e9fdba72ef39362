//! Keeps one of each group of leaps that go the same way. It takes the best first, and skips any whose ends are both
//! near those of one that it has kept.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::probe::Leap;
use super::walk_check::WalkCheck;
use crate::math::geometry::floor;
use crate::mesh::NavMesh;
use crate::query::Location;
use crate::world::{Link, LinkKind};

/// Turns leaps into links that are at least `spacing` metres apart, or are not a short walk from each other.
pub fn prune(mesh: &NavMesh, mut leaps: Vec<Leap>, spacing: f32) -> Vec<Link> {
    // Jumps come first, since they make drops needless. Shorter leaps come next, and ties are ordered by position.
    leaps.sort_by_cached_key(|leap| {
        let [from, to] = leap.ends.map(|end| end.position);
        (!leap.is_jump, floor(from.distance(to) * 4.0), [from, to].map(|end| cell(end, 0.01)))
    });
    let (mut walk_check, mut links) = (WalkCheck::new(mesh), Vec::new());
    let mut kept = FxHashMap::<[i32; 3], Vec<[Location; 2]>>::default();
    for Leap { ends: [from, to], is_jump } in leaps {
        let mut is_beside = |a: Location, b: Location| {
            a.position.distance(b.position) < spacing && walk_check.is_within(a, b, 2.0 * spacing)
        };
        let [x, y, z] = cell(from.position, spacing);
        let mut near = (0..27).filter_map(|k| kept.get(&[x + k % 3 - 1, y + k / 3 % 3 - 1, z + k / 9 - 1])).flatten();
        if near.any(|&[start, end]| is_beside(from, start) && is_beside(to, end)) {
            continue;
        }
        for way in [[from, to], [to, from]].into_iter().take(1 + usize::from(is_jump)) {
            kept.entry(cell(way[0].position, spacing)).or_default().push(way);
        }
        let kind = if is_jump { LinkKind::Jump } else { LinkKind::Drop };
        // An end that moved far to find mesh would no longer be the one that was checked.
        links.push(Link { kind, two_way: is_jump, snap: 0.0, ..Link::new(from.position, to.position) });
    }
    links
}

fn cell(point: Vec3, size: f32) -> [i32; 3] {
    (point / size).to_array().map(floor)
}
