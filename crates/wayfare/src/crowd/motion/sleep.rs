//! Decides which agents sleep. A sleeping agent costs nothing but a check, at each neighbour search, for movers that come at
//! it.

use super::medium::Medium;
use crate::avoidance::{
    AgentDisc, CONTACT_SLOP, IDLE_SIDESTEP_SECONDS, MotionState, SIDESTEP_CLEARANCE, SIDESTEP_SECONDS, SpatialGrid,
    distance_to_segment, visit_marked,
};
use crate::crowd::agents::TickInput;

/// A search for sleepers reaches this many metres further, to cover rounding.
const ROUNDING: f32 = 0.02;

/// The agents that are awake, each as a circle round the ground that it may soon want.
#[derive(Default)]
pub struct AwakeAgents<V> {
    circles: Vec<(u32, V, f32)>,
    grid: SpatialGrid<V>,
}

impl<V: Medium> AwakeAgents<V> {
    /// Collects the agents that are awake, and returns how many of them take part in avoidance.
    pub fn collect(&mut self, input: &TickInput, discs: &[AgentDisc<V>], is_asleep: &[bool]) -> usize {
        self.circles.clear();
        visit_marked(
            is_asleep,
            |is_asleep| !is_asleep,
            |index| {
                let disc = &discs[index];
                if disc.state != MotionState::Absent {
                    let (way, margin) = course(input, disc, input.summary.lowest_priority);
                    let radius = way.length() / 2.0 + SIDESTEP_CLEARANCE * disc.radius + disc.half_axis + margin;
                    self.circles.push((index as u32, disc.position + way * 0.5, radius));
                }
            },
        );
        self.circles.len()
    }

    /// Prepares for [`may_disturb`](Self::may_disturb). `reach` is how far a usual sleeper looks, which sets the size of
    /// the grid's cells.
    pub fn fill_grid(&mut self, reach: f32) {
        self.grid.fill(self.circles.iter().copied(), 2.0 * reach);
    }

    /// Whether a sleeper may have to make way before the next check. `reach` is at least its radius plus its separation.
    #[inline]
    pub fn may_disturb(&self, input: &TickInput, discs: &[AgentDisc<V>], index: usize, at: V, reach: f32) -> bool {
        self.grid.any(at, reach, |number| disturbs(input, &discs[number as usize], &discs[index], index))
    }

    /// Wakes the sleepers for which [`may_disturb`](Self::may_disturb) holds, by searching round each agent that is
    /// awake. `everyone` holds all discs, and none has a greater separation than `separation`.
    pub fn wake_disturbed(
        &self,
        (input, discs): (&TickInput, &[AgentDisc<V>]),
        (everyone, separation): (&SpatialGrid<V>, f32),
        is_asleep: &mut [bool],
        mut on_woken: impl FnMut(usize),
    ) {
        let extra =
            separation + (SIDESTEP_CLEARANCE - 1.0) * input.summary.widest[usize::from(V::IS_FLYING)] + ROUNDING;
        for &(number, centre, radius) in &self.circles {
            everyone.visit(centre, radius + extra, |index| {
                let index = index as usize;
                if is_asleep[index]
                    && disturbs(input, &discs[number as usize], &discs[index], index)
                    && input.params[index].fly == V::IS_FLYING
                {
                    is_asleep[index] = false;
                    on_woken(index);
                }
            });
        }
    }
}

/// Whether the sleeper with this index may have to make way for an agent before the next check.
#[inline]
fn disturbs<V: Medium>(input: &TickInput, other: &AgentDisc<V>, sleeper: &AgentDisc<V>, index: usize) -> bool {
    let ((way, margin), offset) = (course(input, other, sleeper.priority), sleeper.offset_to(other));
    let radii = (sleeper.radius + other.radius) * if margin > 0.0 { SIDESTEP_CLEARANCE } else { 1.0 - CONTACT_SLOP };
    let is_level =
        (sleeper.height_range[0] < other.height_range[1]) & (other.height_range[0] < sleeper.height_range[1]);
    is_level && distance_to_segment(offset, offset + way) < radii + margin + input.params[index].separation
}

/// The stretch ahead of a moving agent that a sleeper of this priority steps aside from, and how many metres the mover
/// may stray from that.
#[inline]
fn course<V: Medium>(input: &TickInput, disc: &AgentDisc<V>, priority: u8) -> (V, f32) {
    let speed = if (disc.preferred_speed > 0.0) | (disc.velocity != V::default()) { disc.max_speed } else { 0.0 };
    if disc.rank != u64::MAX {
        // The agent has a rank, so others clear its whole route, which may bend.
        return (V::default(), speed * SIDESTEP_SECONDS);
    }
    let seconds = if disc.priority < priority { SIDESTEP_SECONDS } else { IDLE_SIDESTEP_SECONDS };
    (disc.heading * (disc.preferred_speed * (seconds + input.interval())), speed * input.interval() / 3.0)
}
