//! An index of the agents' positions, for finding those in a ball or a box.
//!
//! The first query after a step sorts the agents along one axis. Agents that the game moves between queries are listed
//! separately, so that querying and moving by turns stays cheap.

use std::sync::{PoisonError, RwLock};

use glam::Vec3;

use super::body::AgentBody;
use crate::math::geometry::{Rect, to_xz};

/// Once more agents than this have been moved, sorting again is cheaper than looking at each.
const MAX_MOVED: usize = 256;

#[derive(Debug, Default)]
pub struct PositionIndex(RwLock<SortedPositions>);

#[derive(Debug, Default)]
struct SortedPositions {
    is_current: bool,
    /// The axis that the agents are sorted along. It is X or Z, whichever they are spread further along.
    axis: usize,
    /// Each agent's position and index.
    sorted: Vec<(Vec3, u32)>,
    moved: Vec<u32>,
}

/// A clone starts out stale, so a snapshot pays nothing for the index.
impl Clone for PositionIndex {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PositionIndex {
    /// Marks the index as stale. Call this when any number of agents may have moved.
    pub fn forget(&mut self) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).is_current = false;
    }

    pub fn note_moved(&mut self, agent: usize) {
        let index = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        index.is_current &= index.moved.len() < MAX_MOVED;
        if index.is_current {
            index.moved.push(agent as u32);
        }
    }

    /// Visits every agent in a box. It may visit an agent twice, and may visit some that are outside.
    pub fn visit(&self, bodies: &[AgentBody], [min, max]: [Vec3; 2], visit: impl FnMut(u32)) {
        if !self.0.read().unwrap_or_else(PoisonError::into_inner).is_current {
            self.0.write().unwrap_or_else(PoisonError::into_inner).sort(bodies);
        }
        let SortedPositions { axis, sorted, moved, .. } = &*self.0.read().unwrap_or_else(PoisonError::into_inner);
        let first = sorted.partition_point(|entry| entry.0[*axis] < min[*axis]);
        let strip = sorted[first..].iter().take_while(|entry| entry.0[*axis] <= max[*axis]);
        let inside = strip.filter(|entry| (entry.0.cmpge(min) & entry.0.cmple(max)).all());
        inside.map(|entry| entry.1).chain(moved.iter().copied()).for_each(visit);
    }
}

impl SortedPositions {
    fn sort(&mut self, bodies: &[AgentBody]) {
        self.sorted.clear();
        self.sorted.extend(bodies.iter().map(|body| body.position).zip(0..));
        let Rect { min, max } = Rect::around(self.sorted.iter().map(|entry| to_xz(entry.0)));
        let axis = if max.x - min.x >= max.y - min.y { 0 } else { 2 };
        self.sorted.sort_unstable_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
        self.moved.clear();
        (self.is_current, self.axis) = (true, axis);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn visits_every_agent_in_a_box_while_agents_move() {
        let mut random = Random(3);
        let mut point = || Vec3::from_array([(); 3].map(|()| random.unit() as f32)) * Vec3::new(10.0, 2.0, 30.0);
        let mut bodies = Vec::from_iter((0..50).map(|_| AgentBody { position: point(), ..AgentBody::default() }));
        let mut index = PositionIndex::default();
        for round in 0..2 * MAX_MOVED {
            bodies[round % 50].position = point();
            index.note_moved(round % 50);
            let (a, b, mut visited) = (point(), point(), Vec::new());
            index.visit(&bodies, [a.min(b), a.max(b)], |agent| visited.push(agent as usize));
            let is_inside = |&agent: &usize| bodies[agent].position.clamp(a.min(b), a.max(b)) == bodies[agent].position;
            assert!((0..50).filter(is_inside).all(|agent| visited.contains(&agent)), "round {round}");
        }
    }
}
