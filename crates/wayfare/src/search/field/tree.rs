//! The tree of shortest lines from a field's sources, from which the cost of any point is read.
//!
//! Each node is a vertex of the mesh, and its parent is the last corner on the way there. The two ends of a portal and
//! their ancestors form the funnel of the funnel algorithm. So a pair of nodes prices every point behind the portal
//! exactly, and a new portal adds only its own ends.
//!
//! Where the cost of a metre changes, the lines start again from new roots on that border. A root is a point, or a
//! *wave*: a stretch of the border from which parallel lines leave in the direction that refraction gives them.

use glam::Vec2;
use wide::f32x4;

/// A point is hidden by a corner if it lies more than this many metres behind it. Less may be rounding.
const GRAZE: f32 = 1e-3;

/// This many metres are added to a length before dividing by it, so that a step of no length has a heading of zero.
const TINY: f32 = 1e-9;

/// The parent of a root that is a point.
const POINT: u32 = u32::MAX;
/// The parent of a root that is a wave. The next two nodes are the right and the left end of its stretch.
const WAVE: u32 = u32::MAX - 1;

#[derive(Clone, Copy, Debug)]
pub struct TreeNode {
    pub at: Vec2,
    /// The unit direction in which the line arrives, which is that in which the cost rises. It is zero at a point root.
    pub heading: Vec2,
    pub cost: f32,
    parent: u32,
    /// The label in whose polygon it lies.
    pub label: u32,
}

impl TreeNode {
    pub fn is_root(&self) -> bool {
        self.parent >= WAVE
    }

    /// Returns how fast the cost rises along a step, in metres of its ground.
    #[inline]
    pub fn slope(&self, step: Vec2) -> f32 {
        self.heading.dot(step)
    }
}

/// The nodes at the right and the left end of a portal, as seen on passing through it.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub right: u32,
    pub left: u32,
}

/// A parent always comes before its children.
#[derive(Clone, Debug, Default)]
pub struct PathTree {
    pub nodes: Vec<TreeNode>,
}

impl PathTree {
    #[inline]
    pub fn node(&self, index: u32) -> &TreeNode {
        &self.nodes[index as usize]
    }

    #[inline]
    pub fn add(&mut self, node: TreeNode) -> u32 {
        debug_assert!(node.is_root() || (node.parent as usize) < self.nodes.len());
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// Adds a root from which lines leave in all directions.
    pub fn add_point(&mut self, at: Vec2, cost: f32, label: u32) -> Gate {
        let root = self.add(TreeNode { at, heading: Vec2::ZERO, cost, parent: POINT, label });
        Gate { right: root, left: root }
    }

    /// Adds a wave that leaves the stretch between two points, whose costs must differ by less than `rate` a metre.
    pub fn add_wave(&mut self, [right, left]: [&TreeNode; 2], rate: f32, label: u32) -> Gate {
        let (along, length) = (left.at - right.at).normalize_and_length();
        let sine = (left.cost - right.cost) / (rate * length);
        debug_assert!(sine.abs() < 1.0, "a steeper cost is reflected, and leaves from its cheaper end alone");
        let heading = along * sine - along.perp() * (1.0 - sine * sine).sqrt();
        let (at, cost) = (right.at.midpoint(left.at), right.cost.midpoint(left.cost));
        let parent = self.add(TreeNode { at, heading, cost, parent: WAVE, label });
        let [right, left] = [right, left].map(|end| self.add(TreeNode { heading, parent, label, ..*end }));
        Gate { right, left }
    }

    /// Returns the last node on the shortest line through a gate to a point behind it.
    #[inline(always)]
    pub fn last_corner(&self, gate: Gate, point: Vec2) -> u32 {
        let Gate { mut right, mut left } = gate;
        // The later of the two nodes cannot be their common ancestor, so it is tested and replaced by its parent.
        while right != left {
            let is_left = left > right;
            let (index, other) = (left.max(right), left.min(right));
            let node = self.node(index);
            let aside = node.heading.perp_dot(point - node.at);
            let behind = if is_left { aside } else { -aside };
            if behind > GRAZE || (behind > -GRAZE && self.turns_back(node, other, point)) {
                return index;
            }
            (right, left) = if is_left { (other, node.parent) } else { (node.parent, other) };
        }
        left
    }

    /// Returns whether a point on the line that leads to a node is on the far side of a wall of no thickness. It is not
    /// if the portal itself lies along that line, or if the point lies on the portal.
    #[cold]
    fn turns_back(&self, node: &TreeNode, other: u32, point: Vec2) -> bool {
        let (across, step) = (self.node(other).at - node.at, point - node.at);
        node.slope(step) < -GRAZE
            && node.heading.perp_dot(across).abs() > GRAZE
            && across.perp_dot(step).abs() > GRAZE * across.length()
    }

    /// Returns the node that a point behind a gate would be, on ground that costs `rate` a metre.
    #[inline(always)]
    pub fn extend(&self, gate: Gate, at: Vec2, rate: f32, label: u32) -> TreeNode {
        let parent = self.last_corner(gate, at);
        let corner = self.node(parent);
        let step = at - corner.at;
        let (heading, length) = match step.length() {
            _ if corner.parent == WAVE => (corner.heading, corner.slope(step)),
            length => (step / (length + TINY), length),
        };
        TreeNode { at, heading, cost: corner.cost + rate * length, parent, label }
    }

    /// Does the same as [`extend`](Self::extend) for four points. The funnel is walked once for all of them, and with no
    /// branch on where each one leaves it, which a processor could not predict.
    #[inline(always)]
    pub fn extend_four(&self, gate: Gate, points: [Vec2; 4], rate: f32, label: u32) -> [TreeNode; 4] {
        let [a, b, c, d] = points;
        let (x, y) = (f32x4::from_array([a.x, b.x, c.x, d.x]), f32x4::from_array([a.y, b.y, c.y, d.y]));
        let (Gate { mut right, mut left }, graze) = (gate, f32x4::splat(GRAZE));
        // Each lane holds its step from its last corner, that corner's cost, and the bits of its index.
        let (mut chosen, mut is_chosen) = ([f32x4::ZERO; 4], f32x4::ZERO);
        let mut choose = |index: u32, node: &TreeNode, is_chosen: f32x4| {
            let offered = [x - node.at.x, y - node.at.y, f32x4::splat(node.cost), f32x4::splat(f32::from_bits(index))];
            (0..4).for_each(|k| chosen[k] = is_chosen.select(chosen[k], offered[k]));
            (offered[0], offered[1])
        };
        while right != left {
            let (is_left, index, other) = (left > right, left.max(right), left.min(right));
            let node = self.node(index);
            let (dx, dy) = choose(index, node, is_chosen);
            let behind = (dy * node.heading.x - dx * node.heading.y) * if is_left { 1.0 } else { -1.0 };
            let is_back = (dx * node.heading.x + dy * node.heading.y).simd_lt(-graze) & behind.abs().simd_le(graze);
            if is_back.any() {
                return self.extend_each(gate, points, rate, label);
            }
            is_chosen |= behind.simd_gt(graze);
            (right, left) = if is_left { (other, node.parent) } else { (node.parent, other) };
        }
        if self.node(left).parent == WAVE {
            return self.extend_each(gate, points, rate, label);
        }
        choose(left, self.node(left), is_chosen);
        let [dx, dy, cost, parents] = chosen;
        let length = (dx * dx + dy * dy).sqrt();
        let (dx, dy) = ((dx / (length + TINY)).to_array(), (dy / (length + TINY)).to_array());
        let (costs, parents) = ((cost + length * rate).to_array(), parents.to_array());
        let node = |k: usize| TreeNode {
            at: points[k],
            heading: Vec2::new(dx[k], dy[k]),
            cost: costs[k],
            parent: parents[k].to_bits(),
            label,
        };
        [node(0), node(1), node(2), node(3)]
    }

    #[cold]
    fn extend_each(&self, gate: Gate, points: [Vec2; 4], rate: f32, label: u32) -> [TreeNode; 4] {
        points.map(|point| self.extend(gate, point, rate, label))
    }

    /// Returns where the line from a node to a point starts: at the node, or somewhere on its stretch if it is a wave.
    pub fn start_of_leg(&self, index: u32, point: Vec2) -> Vec2 {
        let node = self.node(index);
        if node.parent != WAVE {
            return node.at;
        }
        let stretch = self.node(index + 2).at - self.node(index + 1).at;
        point - node.heading * (stretch.perp_dot(point - node.at) / stretch.perp_dot(node.heading))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pass(tree: &mut PathTree, gate: Gate, ends: [[f32; 2]; 2]) -> Gate {
        let [right, left] = ends.map(|end| tree.add(tree.extend(gate, end.into(), 1.0, 0)));
        Gate { right, left }
    }

    #[test]
    fn a_line_is_priced_round_every_corner_of_its_funnel() {
        let mut tree = PathTree::default();
        let mut gate = tree.add_point(Vec2::ZERO, 0.0, 0);
        for left in [[4.0, 0.0], [8.0, 3.0], [11.0, 7.0]] {
            gate = pass(&mut tree, gate, [[30.0, -1.0], left]);
        }
        let cost = |point: [f32; 2]| tree.extend(gate, point.into(), 1.0, 0).cost;
        assert_eq!([cost([11.0, 12.0]), cost([31.0, 0.0])], [19.0, 31.0]);

        let points = [[11.0, 12.0], [16.0, 9.0], [31.0, 0.0], [25.0, 4.0]].map(Vec2::from);
        for (fast, at) in tree.extend_four(gate, points, 1.0, 0).into_iter().zip(points) {
            let plain = tree.extend(gate, at, 1.0, 0);
            assert_eq!((fast.cost, fast.heading, fast.parent), (plain.cost, plain.heading, plain.parent));
        }
    }

    #[test]
    fn a_line_goes_round_a_wall_of_no_thickness() {
        let mut tree = PathTree::default();
        let start = tree.add_point(Vec2::ZERO, 0.0, 0);
        let gate = pass(&mut tree, start, [[5.0, 3.0], [5.0, 0.0]]);
        let gate = Gate { right: tree.add(tree.extend(gate, Vec2::new(5.0, 3.0), 1.0, 0)), left: gate.left };
        assert_eq!(tree.extend(gate, Vec2::new(1.0, 0.0), 1.0, 0).cost, 9.0);
    }

    #[test]
    fn the_cost_rises_all_along_a_portal_that_is_seen_at_a_flat_angle() {
        let mut tree = PathTree::default();
        let start = tree.add_point(Vec2::ZERO, 0.0, 0);
        let gate = pass(&mut tree, start, [[5.0, 1.0], [-10.0, 1.0]]);
        for k in 1..100 {
            let at = Vec2::new(-10.0 + 0.0005 * k as f32, 1.0);
            let node = tree.extend(gate, at, 1.0, 0);
            assert!((node.cost - at.length()).abs() < 1e-4 && node.slope(at) > 0.0, "at {at}: {node:?}");
        }
    }

    #[test]
    fn a_wave_leaves_at_the_angle_of_refraction() {
        let mut tree = PathTree::default();
        let ends = [(-5.0, 1.0), (5.0, 13.0)].map(|(y, cost)| tree.add_point(Vec2::new(0.0, y), cost, 0).left);
        let ends = ends.map(|end| *tree.node(end));
        let gate = tree.add_wave([&ends[0], &ends[1]], 2.0, 0);
        let end = tree.extend(gate, Vec2::new(4.0, 3.0), 2.0, 0);
        assert!((end.cost - 17.0).abs() < 1e-4 && tree.start_of_leg(end.parent, end.at).length() < 1e-4);
    }
}
