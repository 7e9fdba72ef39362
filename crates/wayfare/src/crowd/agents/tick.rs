//! The agents as the parallel phases of a tick see them: what all may read, and what each agent may write of itself.
//!
//! An agent does not choose its velocity in every tick. The ticks are grouped into periods, and each agent has its turn
//! in one tick of each period.

use super::body::AgentBody;
use super::move_state::MoveState;
use super::route::AgentRoute;
use crate::avoidance::{ContactCandidates, NeighbourLists};
use crate::crowd::api::Agent;
use crate::crowd::space::{AgentSpace, AirSpace, GroundSpace};
use crate::flight::volume::Volume;
use crate::math::geometry::greater;
use crate::mesh::NavMesh;
use crate::mesh::filter::Filter;

/// An agent finds its neighbours and chooses its velocity at least once in this many seconds, which is a little faster
/// than a person reacts. It makes a period of 4 ticks at 30 Hz.
const CHOICE_SECONDS: f32 = 0.135;

/// The state that no parallel phase of a tick changes.
pub struct TickInput<'a> {
    pub meshes: &'a [NavMesh],
    pub volume: Option<&'a Volume>,
    pub tick: u64,
    pub dt: f32,
    pub params: &'a [Agent],
    pub routes: &'a [AgentRoute],
    pub summary: &'a CrowdSummary,
    /// How many ticks pass between an agent's choices of velocity.
    pub period: u32,
    /// Which tick of the period this is.
    pub phase: u32,
    /// How many such periods have passed.
    pub round: u32,
}

/// The arrays that the parallel phases change. Each agent writes only its own entries.
pub struct AgentArraysMut<'a> {
    pub bodies: &'a mut [AgentBody],
    pub move_states: &'a mut [MoveState],
    pub touches: &'a mut [ContactCandidates],
    pub near: &'a mut [NeighbourLists; 2],
    pub is_asleep: &'a mut [bool],
}

/// What the parallel phases leave for the serial phases to do for one agent.
#[derive(Clone, Copy, Default)]
pub struct PendingWork {
    /// Whether the agent needs a full review.
    pub is_due: bool,
    /// Whether the agent has a claim on a lane, or is to get one.
    pub has_claims: bool,
}

/// Facts about the whole crowd that each agent's steering needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct CrowdSummary {
    /// The largest radius of a walker, and of a flier.
    pub widest: [f32; 2],
    /// The highest priority number, which is the least important.
    pub lowest_priority: u8,
    pub has_walkers: bool,
    pub has_fliers: bool,
}

impl CrowdSummary {
    pub fn of(agents: &[Agent]) -> Self {
        agents.iter().fold(Self::default(), |all, agent| Self {
            widest: [0, 1]
                .map(|k| greater(all.widest[k], if k == usize::from(agent.fly) { agent.radius } else { 0.0 })),
            lowest_priority: all.lowest_priority.max(agent.priority),
            has_walkers: all.has_walkers || !agent.fly,
            has_fliers: all.has_fliers || agent.fly,
        })
    }
}

/// How many ticks a period has.
pub fn choice_ticks(dt: f32) -> u32 {
    ((CHOICE_SECONDS / dt) as u32).max(1)
}

impl<'a> TickInput<'a> {
    /// The seconds between an agent's choices.
    #[inline]
    pub fn interval(&self) -> f32 {
        self.period as f32 * self.dt
    }

    /// Whether an agent chooses its velocity in this tick. Eight agents in a row share a turn, so that the processor
    /// predicts the branch well.
    #[inline]
    pub fn is_turn_of(&self, index: usize) -> bool {
        index as u32 / 8 % self.period == self.phase
    }

    /// Whether this is the one period in `rounds` in which an agent does some rarer task.
    #[inline]
    pub fn is_round_of(&self, index: usize, rounds: u32) -> bool {
        self.round.wrapping_add(index as u32 / 32).is_multiple_of(rounds)
    }

    #[inline]
    pub fn space(&self, index: usize, body: &AgentBody) -> AgentSpace<'a> {
        match self.params[index].fly {
            true => self.air(index).map_or(AgentSpace::Void, AgentSpace::Air),
            false => AgentSpace::Ground(self.ground(index, body)),
        }
    }

    #[inline]
    pub fn air(&self, index: usize) -> Option<AirSpace<'a>> {
        AirSpace::new(self.volume, &self.params[index])
    }

    /// As [`step_ground`](Self::step_ground), for a flier.
    #[inline]
    pub fn step_air(&self, index: usize, body: &AgentBody) -> Option<AirSpace<'a>> {
        let (air, agent) = (self.air(index)?, &self.params[index]);
        if !agent.wait_at_doors || air.tree().access.keys == 0 {
            return Some(air);
        }
        let keyless = AirSpace { volume: self.volume?.filtered(&Filter { keys: 0, ..agent.filter.clone() }), ..air };
        Some(if keyless.at(body.position).is_some() { keyless } else { air })
    }

    /// The ground that an agent steers on. It leaves out areas that cost much more than the agent's route.
    #[inline(always)]
    pub fn ground(&self, index: usize, body: &AgentBody) -> GroundSpace<'a> {
        let (mesh, filter) = (&self.meshes[body.agent_type.index()], &self.params[index].filter);
        match body.max_ground_cost.get() {
            Some(max_rate) => GroundSpace::up_to(mesh, filter, max_rate, body.place.poly_ref),
            None => GroundSpace::new(mesh, filter),
        }
    }

    /// The ground that an agent's steps keep to. For an agent that waits at doors, a shut door is a wall, however
    /// others push.
    #[inline(always)]
    pub fn step_ground(&self, index: usize, body: &AgentBody) -> GroundSpace<'a> {
        let ground = self.ground(index, body);
        if self.params[index].wait_at_doors { ground.without_keys(body.place.poly_ref) } else { ground }
    }

    #[inline(always)]
    pub fn unrestricted_ground(&self, index: usize, body: &AgentBody) -> GroundSpace<'a> {
        GroundSpace::new(&self.meshes[body.agent_type.index()], &self.params[index].filter)
    }
}
