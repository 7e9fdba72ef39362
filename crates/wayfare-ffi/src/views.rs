//! Reading agents, one or all.

use wayfare::Coordinates;

use crate::agents::agent_in;
use crate::handles::{id_out, with};
use crate::math::Vec3;
use crate::moves::Request;
use crate::paths::PathStatus;
use crate::pointers::{Buffer, put_sized};
use crate::status::Status;
use crate::world::WorldHandle;

/// Where an agent is in relation to the mesh.
#[repr(u8)]
#[derive(Clone, Copy, Default)]
pub enum AgentState {
    /// The agent is on the mesh or, if it flies, in free space.
    #[default]
    OnMesh = 0,
    OnLink = 1,
    /// An edit took its ground, and it is on its way to free ground.
    SteppingOut = 2,
    /// Its tile is not loaded.
    Unloaded = 3,
    OffMesh = 4,
    Disabled = 5,
}

impl From<wayfare::AgentState> for AgentState {
    fn from(state: wayfare::AgentState) -> Self {
        match state {
            wayfare::AgentState::OnMesh => Self::OnMesh,
            wayfare::AgentState::OnLink => Self::OnLink,
            wayfare::AgentState::SteppingOut => Self::SteppingOut,
            wayfare::AgentState::Unloaded => Self::Unloaded,
            wayfare::AgentState::Disabled => Self::Disabled,
            _ => Self::OffMesh,
        }
    }
}

/// An agent as it is now, in metres and seconds.
#[repr(C)]
pub struct AgentView {
    pub id: u64,
    /// The agent's move. It is all zero if the agent has none.
    pub request: Request,
    /// A small number for indexing the game's own arrays. A later agent gets it after a despawn.
    pub index: u32,
    pub position: Vec3,
    pub velocity: Vec3,
    /// The velocity that a game which drives the agent should aim for.
    pub desired_velocity: Vec3,
    pub facing: Vec3,
    /// The next corner of the route, or the agent's position if it has no route.
    pub next_corner: Vec3,
    /// The distance left along the route. It is negative if that is not known.
    pub remaining_distance: f32,
    pub state: AgentState,
    pub path_status: PathStatus,
    pub is_path_pending: bool,
    pub is_stopped: bool,
}

impl AgentView {
    fn new(agent: wayfare::AgentView<'_>, coordinates: Coordinates) -> Self {
        Self {
            id: id_out(agent.id().to_bits()),
            request: agent.request().map(Into::into).unwrap_or_default(),
            index: agent.id().index() as u32,
            position: coordinates.to_game(agent.position()).into(),
            velocity: agent.velocity().into(),
            desired_velocity: agent.desired_velocity().into(),
            facing: agent.facing().into(),
            next_corner: coordinates.to_game(agent.next_corner().unwrap_or(agent.position())).into(),
            remaining_distance: agent.remaining_distance().unwrap_or(-1.0),
            state: agent.state().into(),
            path_status: agent.path_status().map_or(PathStatus::Invalid, Into::into),
            is_path_pending: agent.is_path_pending(),
            is_stopped: agent.is_stopped(),
        }
    }
}

/// Reads one agent. `size` is the size of the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent(world: *mut WorldHandle, agent: u64, out: *mut AgentView, size: usize) -> Status {
    with(world, |world| put_sized(out, size, AgentView::new(world.0.agent(agent_in(agent))?, world.coordinates())))
}

/// Reads all agents, in the order of their indices. `size` is the size of one view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agents(
    world: *mut WorldHandle,
    agents: *mut AgentView,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(world, |world| {
        let coordinates = world.coordinates();
        Buffer::sized(agents, size, capacity, count)?
            .fill(world.0.agents().map(|agent| AgentView::new(agent, coordinates)))
    })
}

/// Gives the corners that are ahead of an agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_corners(
    world: *mut WorldHandle,
    agent: u64,
    points: *mut Vec3,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(world, |world| {
        let (corners, coordinates) = (world.0.agent(agent_in(agent))?.corners(), world.coordinates());
        Buffer::new(points, capacity, count).fill(corners.map(|corner| coordinates.to_game(corner).into()))
    })
}
