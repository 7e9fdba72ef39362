//! The nodes of an octree. They are immutable and shared, so an edit copies only the way down to what it changes.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::aabb::Aabb;
use super::brick;

/// `MIRRORED[first][set]` is a set of children with each bit `k` moved to `k ^ first`, which orders them from the child
/// `first` on.
static MIRRORED: [[u8; 256]; 8] = {
    let (mut table, mut entry) = ([[0; 256]; 8], 0);
    while entry < 8 * 256 * 8 {
        let (first, set, k) = (entry >> 11, entry >> 3 & 255, entry & 7);
        table[first][set] |= ((set >> k & 1) << (k ^ first)) as u8;
        entry += 1;
    }
    table
};

/// A node of the octree. A node that is all free or all solid is never split, so the same space always has the same
/// tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OctreeNode {
    Free,
    Solid,
    /// The last two levels: a byte for each child, with a bit set for each of its children that is solid.
    Brick(u64),
    /// Bits 0, 1 and 2 of a child's number say whether it is the upper half along X, Y and Z.
    Branch(Arc<[OctreeNode; 8]>),
    /// A branch with no branches among its children, which takes half the memory. Most branches are of this kind.
    Bricks(Arc<[u64; 8]>),
}

/// A borrowed node, or a part of a brick, so that a descent can treat all levels alike.
#[derive(Clone, Copy)]
pub enum NodeView<'a> {
    Free,
    Solid,
    /// An eighth of a brick, with a bit for each solid cell.
    Octant(u8),
    Brick(u64),
    Branch(&'a [OctreeNode; 8]),
    Bricks(&'a [u64; 8]),
}

/// The place and size of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cube {
    pub min: IVec3,
    /// The cube's side is two to this power, in cells.
    pub level: u32,
}

impl OctreeNode {
    pub fn uniform(is_solid: bool) -> Self {
        if is_solid { Self::Solid } else { Self::Free }
    }

    pub fn brick(bits: u64) -> Self {
        if bits == 0 || bits == u64::MAX { Self::uniform(bits != 0) } else { Self::Brick(bits) }
    }

    pub fn branch(children: [Self; 8]) -> Self {
        let is_uniform =
            matches!(children[0], Self::Free | Self::Solid) && children.iter().all(|child| *child == children[0]);
        let bits = |child: &Self| match *child {
            Self::Free => Some(0),
            Self::Solid => Some(u64::MAX),
            Self::Brick(bits) => Some(bits),
            _ => None,
        };
        if is_uniform {
            children[0].clone()
        } else if children.iter().all(|child| bits(child).is_some()) {
            Self::Bricks(Arc::new(children.each_ref().map(|child| bits(child).unwrap_or(0))))
        } else {
            Self::Branch(Arc::new(children))
        }
    }

    /// Returns one of the eight children. The child of a brick is a brick whose cells have half the size.
    pub fn child(&self, number: usize) -> Self {
        match self {
            Self::Branch(children) => children[number].clone(),
            Self::Bricks(children) => Self::brick(children[number]),
            Self::Brick(bits) => Self::brick(brick::enlarged(*bits, number)),
            Self::Free | Self::Solid => self.clone(),
        }
    }

    /// Returns a node that is solid wherever either of the two is.
    pub fn union(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Free, node) | (node, Self::Free) => node.clone(),
            (Self::Solid, _) | (_, Self::Solid) => Self::Solid,
            (Self::Brick(a), Self::Brick(b)) => Self::brick(a | b),
            _ => Self::branch(std::array::from_fn(|k| self.child(k).union(&other.child(k)))),
        }
    }

    /// Returns this node with the cells of `other` within a box of whole bricks.
    pub fn with_box_from(&self, other: &Self, cube: Cube, aabb: Aabb) -> Self {
        match cube.aabb() {
            own if !own.overlaps(aabb) => self.clone(),
            own if aabb.holds(own.min) && aabb.holds(own.max) => other.clone(),
            _ => {
                Self::branch(std::array::from_fn(|k| self.child(k).with_box_from(&other.child(k), cube.child(k), aabb)))
            }
        }
    }

    /// Returns this node with every branch that is the same in `old` made free.
    pub fn changes_from(&self, old: &Self) -> Self {
        match (self, old) {
            _ if self == old => Self::Free,
            (Self::Branch(new), Self::Branch(old)) => {
                Self::branch(std::array::from_fn(|k| new[k].changes_from(&old[k])))
            }
            _ => self.clone(),
        }
    }

    /// Whether `other` is solid wherever this node is.
    pub fn is_within(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Free, _) | (_, Self::Solid) => true,
            (Self::Solid, _) | (_, Self::Free) => false,
            (Self::Brick(own), Self::Brick(others)) => own & !others == 0,
            _ => self == other || (0..8).all(|k| self.child(k).is_within(&other.child(k))),
        }
    }

    /// Visits the leaves and bricks in which two nodes for the same cube differ.
    pub fn each_difference(&self, other: &Self, cube: Cube, visit: &mut impl FnMut(Cube)) {
        let is_branch = |node: &Self| matches!(node, Self::Branch(_) | Self::Bricks(_));
        if self != other && (is_branch(self) || is_branch(other)) {
            (0..8).for_each(|k| self.child(k).each_difference(&other.child(k), cube.child(k), visit));
        } else if self != other {
            visit(cube);
        }
    }

    /// Returns the bytes that the node's branches take.
    pub fn memory(&self) -> usize {
        match self {
            Self::Branch(children) => 16 + size_of::<[Self; 8]>() + children.iter().map(Self::memory).sum::<usize>(),
            Self::Bricks(_) => 16 + size_of::<[u64; 8]>(),
            _ => 0,
        }
    }

    #[inline]
    pub fn view(&self) -> NodeView<'_> {
        match self {
            Self::Free => NodeView::Free,
            Self::Solid => NodeView::Solid,
            Self::Brick(bits) => NodeView::Brick(*bits),
            Self::Branch(children) => NodeView::Branch(children),
            Self::Bricks(children) => NodeView::Bricks(children),
        }
    }
}

impl NodeView<'_> {
    #[inline]
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Free | Self::Solid)
    }

    #[inline]
    pub fn is_free(self) -> bool {
        matches!(self, Self::Free)
    }

    #[inline(always)]
    pub fn child(self, number: usize) -> Self {
        match self {
            Self::Branch(children) => children[number % 8].view(),
            Self::Bricks(children) => match children[number % 8] {
                0 => Self::Free,
                u64::MAX => Self::Solid,
                bits => Self::Brick(bits),
            },
            Self::Brick(bits) => match (bits >> (8 * number)) as u8 {
                0 => Self::Free,
                u8::MAX => Self::Solid,
                bits => Self::Octant(bits),
            },
            Self::Octant(bits) if bits >> number & 1 == 0 => Self::Free,
            Self::Octant(_) => Self::Solid,
            leaf => leaf,
        }
    }

    /// Returns a bit for each child that is not wholly free. Bit `k` is that of child `k ^ first`.
    #[inline(always)]
    pub fn occupied(self, first: usize) -> u32 {
        let bits = |is_set: [bool; 8]| (0..8).fold(0, |bits, k| bits | u8::from(is_set[k]) << k);
        let occupied = match self {
            Self::Branch(children) => bits(children.each_ref().map(|child| !matches!(child, OctreeNode::Free))),
            Self::Bricks(children) => bits(children.map(|child| child != 0)),
            Self::Brick(cells) => {
                // The top bit of each byte that is not zero, gathered by a multiplication.
                let tops = (((cells & 0x7f7f_7f7f_7f7f_7f7f) + 0x7f7f_7f7f_7f7f_7f7f) | cells) & 0x8080_8080_8080_8080;
                (tops.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
            }
            Self::Octant(cells) => cells,
            Self::Free => 0,
            Self::Solid => u8::MAX,
        };
        MIRRORED[first % 8][usize::from(occupied)].into()
    }

    /// Visits this node, and the children of each node for which `visit` returns true. Children on the side of `near`
    /// come first.
    pub fn walk(self, cube: Cube, near: Vec3, visit: &mut impl FnMut(Cube, Self) -> bool) {
        if visit(cube, self) && !self.is_leaf() {
            let first = near.cmpge(cube.aabb().middle()).bitmask() as usize;
            (0..8).for_each(|k| self.child(k ^ first).walk(cube.child(k ^ first), near, visit));
        }
    }
}

impl Cube {
    #[inline]
    pub fn side(self) -> i32 {
        1 << self.level
    }

    #[inline]
    pub fn child(self, number: usize) -> Self {
        let (number, level) = (number as i32, self.level - 1);
        Self { min: self.min + (IVec3::new(number & 1, number >> 1 & 1, number >> 2) << level), level }
    }

    /// Returns the number of the child that holds a cell, within a cube of `level`.
    #[inline]
    pub fn child_at(cell: IVec3, level: u32) -> usize {
        let bits = cell >> (level - 1) & 1;
        (bits.x | bits.y << 1 | bits.z << 2) as usize
    }

    #[inline]
    pub fn aabb(self) -> Aabb {
        Aabb { min: self.min.as_vec3(), max: (self.min + self.side()).as_vec3() }
    }

    /// Returns a number that no other cube has.
    #[inline]
    pub fn key(self) -> u64 {
        u64::from(self.level) << 54 | (self.min.x as u64) << 36 | (self.min.y as u64) << 18 | self.min.z as u64
    }
}

/// Returns a cell's Morton code, which is its place in a depth-first walk from the lowest corner.
#[inline]
pub fn morton_code(cell: IVec3) -> u64 {
    let spread = |coordinate: i32| {
        let steps = [(16, 0x0000_ff00_00ff), (8, 0x00f0_0f00_f00f), (4, 0x0c30_c30c_30c3), (2, 0x2492_4924_9249)];
        steps.into_iter().fold(coordinate as u64, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn a_morton_code_interleaves_the_bits() {
        let mut random = Random(1);
        for _ in 0..100 {
            let cell = [(); 3].map(|()| random.next() & 0xffff);
            let expected: u64 = (0..48).map(|bit| (cell[bit % 3] >> (bit / 3) & 1) << bit).sum();
            assert_eq!(morton_code(cell.map(|axis| axis as i32).into()), expected);
        }
    }

    #[test]
    fn the_occupied_children_of_a_brick_are_those_that_are_not_free() {
        let mut random = Random(1);
        for first in (0..8).cycle().take(200) {
            let view = NodeView::Brick(random.next() & random.next() & random.next());
            let expected: u32 = (0..8).map(|k| u32::from(!view.child(k ^ first).is_free()) << k).sum();
            assert_eq!(view.occupied(first), expected);
        }
    }
}
