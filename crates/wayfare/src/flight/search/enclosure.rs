//! The space that a failed search turned out to be shut in. Later searches use it to know at once that a goal is out of
//! reach.

use glam::Vec3;

use crate::flight::volume::{Aabb, Cube, Octree, morton_code};

/// Cubes that a flier of some radius can neither leave nor enter. That stays true until a solid near them is removed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Enclosure {
    /// The Morton codes at which runs of enclosed cells begin and end, alternately and in order.
    pub runs: Vec<u64>,
    /// A box round all the cubes.
    pub aabb: Aabb,
}

impl Enclosure {
    /// Joins cubes, which must not overlap, into runs.
    pub fn new(cubes: impl Iterator<Item = Cube> + Clone) -> Self {
        let mut runs: Vec<[u64; 2]> =
            cubes.clone().map(|cube| [0, 1 << (3 * cube.level)].map(|end| morton_code(cube.min) + end)).collect();
        runs.sort_unstable();
        runs.dedup_by(|next, run| {
            let is_joined = next[0] <= run[1];
            run[1] = if is_joined { next[1] } else { run[1] };
            is_joined
        });
        Self {
            runs: runs.into_flattened(),
            aabb: Aabb::around(cubes.flat_map(|cube| [cube.aabb().min, cube.aabb().max])),
        }
    }

    pub fn holds(&self, tree: &Octree, point: Vec3) -> bool {
        self.aabb.holds(point) && self.runs.partition_point(|&end| end <= morton_code(tree.cell_at(point))) % 2 == 1
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;

    #[test]
    fn cubes_that_follow_each_other_make_one_run() {
        let cube = |x, y, level| Cube { min: IVec3::new(x, y, 0), level };
        let enclosure = Enclosure::new([cube(2, 0, 0), cube(0, 2, 1), cube(0, 0, 1)].into_iter());
        assert_eq!(enclosure.runs, [0, 9, 16, 24]);
    }
}
