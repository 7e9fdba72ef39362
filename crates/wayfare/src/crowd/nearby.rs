//! Finds the agents in a ball or a box.
//!
//! The first question after a step sorts the agents along one axis. Those that the game moves between questions are
//! listed apart, so that asking and moving by turns stays cheap.

use std::sync::{PoisonError, RwLock};

use glam::Vec3;

use super::api::{AgentId, AgentState, check_point};
use super::handle::Crowd;
use super::state::Body;
use crate::error::{Error, check_finite, check_range};
use crate::math::geometry::{Rect, plan};

/// Once more agents than this have been moved, sorting again is cheaper than looking at each.
const MAX_MOVED: usize = 256;

#[derive(Default)]
pub struct Nearby(RwLock<Index>);

#[derive(Default)]
struct Index {
    is_current: bool,
    /// X or Z, whichever the agents are spread further along.
    axis: usize,
    /// Each agent's position and index.
    sorted: Vec<(Vec3, u32)>,
    moved: Vec<u32>,
}

impl Nearby {
    /// Must be called when any number of agents may have moved.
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

    /// Visits all agents in a box, some of them twice, and some others.
    fn visit(&self, bodies: &[Body], [min, max]: [Vec3; 2], visit: impl FnMut(u32)) {
        if !self.0.read().unwrap_or_else(PoisonError::into_inner).is_current {
            self.0.write().unwrap_or_else(PoisonError::into_inner).sort(bodies);
        }
        let Index { axis, sorted, moved, .. } = &*self.0.read().unwrap_or_else(PoisonError::into_inner);
        let first = sorted.partition_point(|entry| entry.0[*axis] < min[*axis]);
        let strip = sorted[first..].iter().take_while(|entry| entry.0[*axis] <= max[*axis]);
        let inside = strip.filter(|entry| (entry.0.cmpge(min) & entry.0.cmple(max)).all());
        inside.map(|entry| entry.1).chain(moved.iter().copied()).for_each(visit);
    }
}

impl Index {
    fn sort(&mut self, bodies: &[Body]) {
        self.sorted.clear();
        self.sorted.extend(bodies.iter().map(|body| body.position).zip(0..));
        let Rect { min, max } = Rect::around(self.sorted.iter().map(|entry| plan(entry.0)));
        let axis = if max.x - min.x >= max.y - min.y { 0 } else { 2 };
        self.sorted.sort_unstable_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
        self.moved.clear();
        (self.is_current, self.axis) = (true, axis);
    }
}

impl Crowd {
    /// Fills `found` with the agents whose positions are within `radius` metres of a point, nearest first.
    /// Disabled ones are left out.
    pub fn agents_within(&self, centre: impl Into<Vec3>, radius: f32, found: &mut Vec<AgentId>) -> Result<(), Error> {
        let (centre, radius) = (check_point("centre", centre.into())?, check_range("radius", radius, 0.0, 1e9)?);
        let gap = |id: &AgentId| self.agents.bodies[id.index()].position.distance(centre);
        self.list_in_box([centre - radius, centre + radius], found);
        found.retain(|id| gap(id) <= radius);
        found.sort_unstable_by_key(|id| (gap(id).to_bits(), id.index));
        Ok(())
    }

    /// Fills `found` with the agents whose positions are in the upright box between two opposite corners, in the order
    /// of [`AgentId::index`]. Disabled ones are left out.
    pub fn agents_in_box(&self, a: impl Into<Vec3>, b: impl Into<Vec3>, found: &mut Vec<AgentId>) -> Result<(), Error> {
        let (a, b) = (check_finite("corner", a.into())?, check_finite("corner", b.into())?);
        self.list_in_box([a.min(b), a.max(b)], found);
        Ok(())
    }

    fn list_in_box(&self, [min, max]: [Vec3; 2], found: &mut Vec<AgentId>) {
        found.clear();
        self.nearby.visit(&self.agents.bodies, [min, max], |index| {
            let Body { state, position, .. } = self.agents.bodies[index as usize];
            if state != AgentState::Disabled && (position.cmpge(min) & position.cmple(max)).all() {
                found.push(self.agents.id(index as usize));
            }
        });
        found.sort_unstable();
        found.dedup();
    }
}
