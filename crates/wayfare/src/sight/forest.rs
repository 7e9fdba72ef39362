//! A set of bodies that can be edited, as a few trees that its versions share.
//!
//! One tree over all triangles is the fastest to search, but an edit cannot afford to build it again. So a body that is
//! removed is only marked, and new bodies get a tree of their own. That takes in the trees that are not much larger, as in
//! Bentley and Saxe's logarithmic method, which keeps the trees few and rebuilds each triangle seldom.

use std::cmp::{Ordering, Reverse};
use std::ops::ControlFlow;
use std::sync::Arc;

use glam::Vec3;

use super::segment::Segment;
use super::tree::{Tree, Triangle};
use crate::level::{GeometryId, TriMesh};
use crate::mesh::{DoorId, ObstacleId, TileCoord};

/// A new tree takes in a tree that has at most this many times its triangles. More would give fewer trees to search, and
/// slower edits.
const MERGE_RATIO: usize = 4;

/// What cuts a line of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SightBlocker {
    /// An instance of a mesh in the level.
    Geometry(GeometryId),
    /// An obstacle.
    Obstacle(ObstacleId),
    /// A shut door.
    Door(DoorId),
    /// The triangles that the game has [supplied](crate::World::supply_tile) for a tile.
    Tile(TileCoord),
}

/// Something that blocks sight, with its triangles in their place. It is unchanged for as long as it has the same pointer.
pub type Body = (SightBlocker, Arc<TriMesh>);

#[derive(Clone, Default)]
pub struct Forest {
    /// The largest comes first.
    groups: Vec<Group>,
}

/// The bodies that were built into one tree.
#[derive(Clone)]
struct Group {
    tree: Arc<Tree>,
    /// They are in the order of their ids.
    bodies: Arc<[Body]>,
    /// Whether each body is still there.
    is_present: Vec<bool>,
    present_triangles: usize,
}

/// Where a line crosses a triangle.
#[derive(Clone, Copy)]
pub struct Hit {
    pub fraction: f64,
    pub blocker: SightBlocker,
    pub corners: [Vec3; 3],
}

impl Hit {
    /// Orders hits along the line. Ties are broken by content, so that the first does not depend on the history of edits.
    fn order(&self, other: &Self) -> Ordering {
        let content = |hit: &Self| (hit.blocker, hit.corners.map(|corner| corner.to_array().map(f32::to_bits)));
        self.fraction.total_cmp(&other.fraction).then_with(|| content(self).cmp(&content(other)))
    }
}

impl Forest {
    /// Returns a forest of exactly these bodies, which shares what it can with this one. They must be in the order of
    /// their ids.
    pub fn updated(&self, bodies: &[Body]) -> Self {
        debug_assert!(bodies.is_sorted_by(|a, b| a.0 < b.0), "bodies are in the order of their ids");
        let mut is_placed = vec![false; bodies.len()];
        let mut groups = Vec::from_iter(self.groups.iter().map(|group| group.keeping(bodies, &mut is_placed)));
        let mut loose = Vec::from_iter(bodies.iter().zip(is_placed).filter(|body| !body.1).map(|body| body.0.clone()));
        let mut count = triangle_count(&loose);
        groups.sort_by_key(|group| group.present_triangles);
        groups.retain(|group| {
            let is_mostly_gone = 2 * group.present_triangles < group.tree.triangles.len();
            let is_rebuilt = is_mostly_gone || group.present_triangles <= MERGE_RATIO * count;
            if is_rebuilt {
                loose.extend(group.present().cloned());
                count += group.present_triangles;
            }
            !is_rebuilt
        });
        groups.extend((count > 0).then(|| Group::new(loose)));
        groups.sort_by_key(|group| Reverse(group.present_triangles));
        Self { groups }
    }

    pub fn triangle_count(&self) -> usize {
        self.groups.iter().map(|group| group.present_triangles).sum()
    }

    #[inline]
    pub(super) fn cuts(&self, line: &Segment) -> bool {
        self.groups.iter().any(|Group { tree, is_present, .. }| {
            let stop = |triangle: &Triangle, _| match is_present[triangle.body as usize] {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(1.0),
            };
            tree.walk(line, 1.0, stop).is_break()
        })
    }

    /// Replaces `first` with the line's first hit in this forest, if that comes earlier.
    #[inline]
    pub(super) fn find_first(&self, line: &Segment, first: &mut Option<Hit>) {
        let limit = |first: &Option<Hit>| first.as_ref().map_or(1.0, |hit| hit.fraction);
        for Group { tree, bodies, is_present, .. } in &self.groups {
            _ = tree.walk(line, limit(first), |&Triangle { corners, body }, fraction| {
                let hit = Hit { fraction, blocker: bodies[body as usize].0, corners };
                if is_present[body as usize] && first.as_ref().is_none_or(|first| hit.order(first).is_lt()) {
                    *first = Some(hit);
                }
                ControlFlow::Continue(limit(first))
            });
        }
    }
}

impl Group {
    fn new(mut bodies: Vec<Body>) -> Self {
        bodies.sort_by_key(|body| body.0);
        let present_triangles = triangle_count(&bodies);
        let mut triangles = Vec::with_capacity(present_triangles);
        for ((_, mesh), body) in bodies.iter().zip(0..) {
            triangles.extend((0..mesh.triangles().len()).map(|index| Triangle { corners: mesh.corners(index), body }));
        }
        let (tree, is_present) = (Arc::new(Tree::new(triangles)), vec![true; bodies.len()]);
        Self { tree, bodies: bodies.into(), is_present, present_triangles }
    }

    fn present(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter().zip(&self.is_present).filter(|body| *body.1).map(|body| body.0)
    }

    /// Returns the group with only those of its bodies that are wanted and not yet placed, and marks them as placed.
    fn keeping(&self, wanted: &[Body], is_placed: &mut [bool]) -> Self {
        let mut next = 0;
        let mut claim = |(id, mesh): &Body| {
            next += wanted[next..].iter().take_while(|body| body.0 < *id).count();
            let is_wanted = wanted.get(next).is_some_and(|body| body.0 == *id && Arc::ptr_eq(&body.1, mesh));
            is_wanted && !std::mem::replace(&mut is_placed[next], true)
        };
        let is_present = self.bodies.iter().map(&mut claim).collect();
        let group = Self { tree: self.tree.clone(), bodies: self.bodies.clone(), is_present, present_triangles: 0 };
        Self { present_triangles: triangle_count(group.present()), ..group }
    }
}

fn triangle_count<'a>(bodies: impl IntoIterator<Item = &'a Body>) -> usize {
    bodies.into_iter().map(|(_, mesh)| mesh.triangles().len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_keep_the_trees_few_and_leave_a_large_one_alone() {
        let body = |id: u32| (SightBlocker::Geometry(GeometryId(id)), Arc::new(TriMesh::cuboid([1.0; 3]).unwrap()));
        let mut bodies = Vec::from_iter((0..400).map(body));
        let first = Forest::default().updated(&bodies);
        let mut forest = first.clone();
        for id in 0..60 {
            bodies[id as usize] = body(id);
            forest = forest.updated(&bodies);
            assert!(forest.groups.len() <= 4 && Arc::ptr_eq(&forest.groups[0].tree, &first.groups[0].tree));
            assert_eq!(forest.triangle_count(), 12 * 400);
        }
        let few = forest.updated(&bodies[390..]);
        assert_eq!(few.groups.iter().map(|group| group.tree.triangles.len()).sum::<usize>(), 12 * 10);
    }
}
