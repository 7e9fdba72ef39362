//! Finds the connected components of a volume's free space, which give its [pockets](super::pockets).
//!
//! Each free leaf is a *piece*, and so is each connected set of free cells in a brick. Pieces that share a face are
//! joined in a union-find structure, by descending both sides of each face at once.

use glam::{IVec3, Vec3};

use super::aabb::Aabb;
use super::brick;
use super::frame::VolumeFrame;
use super::node::{Cube, NodeView, OctreeNode, morton_code};
use super::octree::Octree;
use super::pockets::Pockets;
use crate::math::sets::DisjointSets;

/// The pocket number of the largest component, and of whatever is in no known pocket.
pub const NO_POCKET: u32 = u32::MAX;

/// The children on the lower side of a cube along each axis.
const LOWER: [[usize; 4]; 3] = [[0, 2, 4, 6], [0, 1, 4, 5], [0, 1, 2, 3]];

/// A node of the octree, with its pieces.
#[derive(Clone, Copy)]
pub(super) enum PieceNode {
    /// No part of the node is both free and in the volume.
    NoPieces,
    /// A leaf or a brick, with the index of its first piece and the number of pieces.
    Pieces(u32, u8),
    /// A branch, with the index of its children in `branches`.
    Branch(u32),
}

/// The pieces found so far, and which of them are connected.
pub(super) struct PieceLabeller {
    pub bounds: Aabb,
    pub branches: Vec<[PieceNode; 8]>,
    /// For each piece: its cells, or all bits for a whole leaf.
    pub cells: Vec<u64>,
    sets: DisjointSets,
}

/// A cube on one side of a face. Within a brick, it is the `count` cells from the bit `first` on.
#[derive(Clone, Copy)]
struct FaceSide {
    part: PieceNode,
    first: u8,
    count: u8,
}

impl Pockets {
    /// Labels the free space that a tree's level leaves.
    pub fn new(tree: &Octree) -> Self {
        let (mut pieces, root) = PieceLabeller::new(tree.level_cells(), &tree.frame);
        let (labels, count) = pieces.take_labels();
        let (mut aabbs, mut sizes, mut runs) = (vec![None::<Aabb>; count], vec![0.0; count], Vec::<(u64, u32)>::new());
        pieces.each_leaf(root, tree.frame.root, &mut |cube, own| {
            let (aabb, labels, cells) = (cube.aabb(), &labels[own.clone()], &pieces.cells[own]);
            for (&label, cells) in labels.iter().zip(cells) {
                let all = aabbs[label as usize].get_or_insert(aabb);
                *all = Aabb { min: all.min.min(aabb.min), max: all.max.max(aabb.max) };
                sizes[label as usize] +=
                    aabb.shared(pieces.bounds).as_dvec3().element_product() * f64::from(cells.count_ones());
            }
            let is_alike = labels.iter().all(|&label| label == labels[0]);
            for bit in 0..if is_alike { 1 } else { 64 } {
                let label = labels.iter().zip(cells).find(|own| is_alike || own.1 >> bit & 1 != 0).map(|own| *own.0);
                if let Some(label) = label.filter(|&label| runs.last().is_none_or(|run| run.1 != label)) {
                    runs.push((morton_code(cube.min) + (bit << (3 * cube.level.saturating_sub(2))), label));
                }
            }
        });
        (0..count).max_by(|&a, &b| sizes[a].total_cmp(&sizes[b])).into_iter().for_each(|largest| aabbs[largest] = None);
        Self { runs: runs.into(), aabbs }
    }
}

impl PieceLabeller {
    /// Finds and joins the pieces of a whole tree, and returns them with its root.
    pub fn new(tree: &OctreeNode, frame: &VolumeFrame) -> (Self, PieceNode) {
        let (branches, cells, sets) = Default::default();
        let mut pieces = Self { bounds: frame.bounds, branches, cells, sets };
        let root = pieces.add(tree.view(), frame.root);
        (pieces, root)
    }

    /// Returns the component of each piece, and the number of components. It can be called only once.
    pub fn take_labels(&mut self) -> (Vec<u32>, usize) {
        std::mem::take(&mut self.sets).labels()
    }

    /// The piece that holds a cell of the node `part`, unless that cell is solid.
    pub fn piece_of(&self, part: PieceNode, cube: Cube, cell: IVec3) -> Option<u32> {
        let descend = |side, level| self.child(side, Cube::child_at(cell, level));
        self.piece_at((1..=cube.level).rev().fold(FaceSide { part, first: 0, count: 64 }, descend))
    }

    /// Numbers the pieces of a node, and joins those that meet within it.
    fn add(&mut self, view: NodeView, cube: Cube) -> PieceNode {
        let first = self.cells.len();
        match view {
            _ if !cube.aabb().overlaps(self.bounds) => {}
            NodeView::Free => self.cells.push(u64::MAX),
            NodeView::Brick(solid) => self.cells.extend(brick::components(!solid & cells_within(cube, self.bounds))),
            NodeView::Branch(_) | NodeView::Bricks(_) => {
                let parts: [PieceNode; 8] = std::array::from_fn(|k| self.add(view.child(k), cube.child(k)));
                for (axis, k) in (0..3).flat_map(|axis| LOWER[axis].map(|k| (axis, k))) {
                    self.join([k, k | 1 << axis].map(|k| FaceSide { part: parts[k], first: 0, count: 64 }), axis);
                }
                self.branches.push(parts);
                return PieceNode::Branch(self.branches.len() as u32 - 1);
            }
            _ => {}
        }
        self.sets.grow(self.cells.len());
        if first == self.cells.len() {
            PieceNode::NoPieces
        } else {
            PieceNode::Pieces(first as u32, (self.cells.len() - first) as u8)
        }
    }

    /// Joins the pieces that meet at the face between a cube and the next along an axis.
    fn join(&mut self, [low, high]: [FaceSide; 2], axis: usize) {
        match (low.part, high.part) {
            (PieceNode::NoPieces, _) | (_, PieceNode::NoPieces) => {}
            (PieceNode::Pieces(a, some), PieceNode::Pieces(b, more)) if low.count == 64 && high.count == 64 => {
                for (a, b) in (a..a + u32::from(some)).flat_map(|a| (b..b + u32::from(more)).map(move |b| (a, b))) {
                    if brick::meet(self.cells[a as usize], self.cells[b as usize], axis) {
                        self.sets.union(a, b);
                    }
                }
            }
            _ if self.is_uniform(low) && self.is_uniform(high) => {
                if let Some((a, b)) = self.piece_at(low).zip(self.piece_at(high)) {
                    self.sets.union(a, b);
                }
            }
            _ => LOWER[axis]
                .into_iter()
                .for_each(|k| self.join([self.child(low, k | 1 << axis), self.child(high, k)], axis)),
        }
    }

    /// Whether a side is one cell of a brick, or a free leaf, so that descending further would tell nothing.
    fn is_uniform(&self, side: FaceSide) -> bool {
        matches!(side.part, PieceNode::Pieces(first, _) if side.count == 1 || self.cells[first as usize] == u64::MAX)
    }

    fn piece_at(&self, side: FaceSide) -> Option<u32> {
        let PieceNode::Pieces(first, count) = side.part else { return None };
        (first..first + u32::from(count)).find(|&piece| self.cells[piece as usize] >> side.first & 1 != 0)
    }

    fn child(&self, side: FaceSide, number: usize) -> FaceSide {
        match side.part {
            PieceNode::Branch(place) => FaceSide { part: self.branches[place as usize][number], ..side },
            PieceNode::Pieces(..) if !self.is_uniform(side) => {
                FaceSide { first: side.first + number as u8 * (side.count / 8), count: side.count / 8, ..side }
            }
            _ => side,
        }
    }

    /// Visits each leaf or brick that has pieces, with the range of those, in Morton order.
    fn each_leaf(&self, part: PieceNode, cube: Cube, visit: &mut impl FnMut(Cube, std::ops::Range<usize>)) {
        match part {
            PieceNode::NoPieces => {}
            PieceNode::Pieces(first, count) => visit(cube, first as usize..first as usize + usize::from(count)),
            PieceNode::Branch(place) => {
                (0..8).for_each(|k| self.each_leaf(self.branches[place as usize][k], cube.child(k), visit));
            }
        }
    }
}

/// The cells of a brick that reach into a box.
fn cells_within(cube: Cube, bounds: Aabb) -> u64 {
    if bounds.holds(cube.aabb().min) && bounds.holds(cube.aabb().max) {
        return u64::MAX;
    }
    let cell = |bit: u32| Cube { min: cube.min + (brick::cell_of(bit) << (cube.level - 2)), level: cube.level - 2 };
    (0..64).filter(|&bit| cell(bit).aabb().overlaps(bounds)).fold(0, |cells, bit| cells | 1 << bit)
}

impl Octree {
    /// Returns the number of the pocket that holds a free point. No way leads between points with different numbers.
    pub fn pocket(&self, point: Vec3) -> u32 {
        let (cell, Pockets { runs, aabbs }) = (self.cell_at(point), &*self.pockets);
        let run = runs[..runs.partition_point(|run| run.0 <= morton_code(cell))].last();
        let is_in = |part: &u32| aabbs[*part as usize].is_some_and(|aabb| aabb.holds(cell.as_vec3() + 0.5));
        run.map(|run| run.1).filter(is_in).unwrap_or(NO_POCKET)
    }

    /// A box round the pocket of a free point.
    pub fn pocket_aabb(&self, point: Vec3) -> Aabb {
        self.pockets.aabbs.get(self.pocket(point) as usize).copied().flatten().unwrap_or(self.frame.bounds)
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;
    use crate::flight::volume::fixture::{RandomVolume, SIDE};
    use crate::math::random::Random;

    #[test]
    fn pockets_are_the_components_of_a_flood_fill() {
        let scene = RandomVolume::new(&mut Random(1), 0.65);
        let (tree, side) = (&scene.volume.0, SIDE as i32);
        let first = tree.frame.bounds.min.as_ivec3();
        let cells = (0..side.pow(3)).map(|k| first + IVec3::new(k % side, k / side % side, k / side / side));
        let mut unvisited: Vec<IVec3> = cells.filter(|cell| !scene.solids.contains(cell)).collect();
        let (mut seen, pocket) = (Vec::new(), |cell: IVec3| tree.pocket(cell.as_vec3() + 0.5));
        while let Some(seed) = unvisited.pop() {
            assert!(!seen.contains(&pocket(seed)), "two components share a pocket");
            seen.push(pocket(seed));
            let mut open = vec![seed];
            while let Some(cell) = open.pop() {
                assert_eq!(pocket(cell), pocket(seed));
                open.extend(unvisited.extract_if(.., |other| (*other - cell).abs().element_sum() == 1));
            }
        }
        assert!(seen.len() > 10 && seen.contains(&NO_POCKET));
    }
}
