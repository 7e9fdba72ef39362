//! A read-only view of one agent, and the reasons for which it can be waiting.

use glam::Vec3;

use super::agents::{AgentBody, Agents, RouteCorner, RouteEnd};
use super::api::{Agent, AgentId, AgentState, RequestId};

use crate::mesh::{LinkId, PolygonId};
use crate::query::PathStatus;
use crate::world::AgentType;

/// One agent, as it is now.
#[derive(Clone, Copy)]
pub struct AgentView<'a> {
    agents: &'a Agents,
    index: usize,
}

/// Why an agent's move is making no progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wait {
    /// The game has stopped the agent.
    Stopped,
    /// The game has paused the move.
    Paused,
    /// The move waits for its turn under [`max_active_moves`](crate::CrowdSettings#structfield.max_active_moves).
    Cap,
    /// The agent waits for its own tile to load, or for tiles on its way.
    Tiles,
    /// The agent is where it should be: at a waypoint, at its slot, near what it follows, or at its goal and turning.
    Post,
    /// The agent was stuck, and rests before it tries again.
    Retry,
    /// The agent waits for its turn on a link.
    Link,
    /// The agent waits for a search, and has no path to walk meanwhile.
    Path,
    /// Other agents hold this one up.
    Others,
    /// The agent waits for its turn in a way that is too narrow to pass in, or backs out of the way of an agent whose
    /// turn it is.
    Lane,
    /// The agent waits for the game to open a door.
    Door,
    /// The agent waits for a way to open to its waypoints, or to what it follows.
    NoWay,
}

impl std::fmt::Display for Wait {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Stopped => "it is stopped",
            Self::Paused => "its move is paused",
            Self::Cap => "too many moves are under way",
            Self::Tiles => "a tile is not loaded",
            Self::Post => "it is at its place",
            Self::Retry => "it was stuck, and will try again",
            Self::Link => "it is not its turn on the link",
            Self::Path => "its path is being searched",
            Self::Lane => "it gives way in a narrow place",
            Self::Door => "a door is shut",
            Self::NoWay => "its goal is out of reach",
            Self::Others => "other agents hold it up",
        })
    }
}

impl std::fmt::Debug for AgentView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AgentView")
            .field("id", &self.id())
            .field("state", &self.state())
            .field("position", &self.position())
            .field("next_corner", &self.next_corner())
            .field("request", &self.request())
            .finish_non_exhaustive()
    }
}

impl<'a> AgentView<'a> {
    pub(super) fn new(agents: &'a Agents, index: usize) -> Self {
        Self { agents, index }
    }

    fn body(&self) -> &'a AgentBody {
        &self.agents.bodies[self.index]
    }

    fn ahead(&self) -> &'a [RouteCorner] {
        self.agents.routes[self.index].corners.get(self.body().cursor..).unwrap_or_default()
    }

    /// The agent's id.
    pub fn id(&self) -> AgentId {
        self.agents.id(self.index)
    }

    /// The agent's size and abilities.
    pub fn settings(&self) -> &'a Agent {
        &self.agents.params[self.index]
    }

    /// The agent type whose mesh the agent walks on.
    pub fn agent_type(&self) -> AgentType {
        self.body().agent_type
    }

    /// Whether the agent is on the mesh, on a link, off the mesh, and so on.
    pub fn state(&self) -> AgentState {
        self.body().state
    }

    /// Whether its state is [`AgentState::OnMesh`].
    pub fn is_on_mesh(&self) -> bool {
        self.state() == AgentState::OnMesh
    }

    /// The link that the agent is crossing, if any.
    pub fn link(&self) -> Option<LinkId> {
        self.agents.move_states[self.index].crossing.get().map(|crossing| crossing.link)
    }

    /// The position of a walker's feet, or of a flier's centre. A walker on the mesh is on its surface.
    pub fn position(&self) -> Vec3 {
        self.body().position
    }

    /// How the agent moved in the last step, in metres a second.
    pub fn velocity(&self) -> Vec3 {
        self.body().velocity
    }

    /// The velocity that the route asks for, as if the agent were alone, in metres a second.
    pub fn preferred_velocity(&self) -> Vec3 {
        self.body().preferred
    }

    /// The preferred velocity after avoidance, but before acceleration is limited. A game that moves the agent itself
    /// should follow this.
    pub fn desired_velocity(&self) -> Vec3 {
        self.body().desired
    }

    /// The unit vector that the agent faces along. A walker's is level.
    pub fn facing(&self) -> Vec3 {
        self.body().facing
    }

    /// The first of its [`corners`](Self::corners).
    pub fn next_corner(&self) -> Option<Vec3> {
        self.corners().next()
    }

    /// The corners and ends of links that lie ahead. On a long route they reach only as far as it has been refined.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> + use<'a> {
        let landing = Some(self.body()).filter(|body| body.has_place() && body.state != AgentState::OnMesh);
        landing.map(|body| body.place.position).into_iter().chain(self.ahead().iter().map(|corner| corner.position))
    }

    /// Fills `polygons` with the polygons under the line through the agent's corners, in order. Their ids belong to the
    /// version of the mesh that the agent is on, and the list stops where an edit has cut the line.
    pub fn corridor(&self, polygons: &mut Vec<PolygonId>) {
        polygons.clear();
        let ground = self.agents.ground(self.index);
        let (mut from, mut is_link) =
            (Some(self.body().place).filter(|_| self.body().has_place() && !self.settings().fly), false);
        for corner in self.ahead() {
            let Some(start) = from else { break };
            from = if is_link {
                ground.under(corner.position)
            } else {
                let end = ground.trace(start, corner.at(), |poly_ref| polygons.push(ground.mesh.id(poly_ref)));
                end.hit.is_none().then(|| ground.place(end.poly_ref, end.at))
            };
            is_link = corner.link.is_some();
        }
        polygons.dedup();
    }

    /// The metres to the end of the agent's route, if it has one. The part of a long route that is not refined yet is
    /// an estimate.
    pub fn remaining_distance(&self) -> Option<f32> {
        let (body, route) = (self.body(), &self.agents.routes[self.index]);
        let on_foot = route.remaining(body.cursor, body.place.position);
        (!route.corners.is_empty()).then(|| body.position.distance(body.place.position) + on_foot)
    }

    /// Whether a search for the agent is waiting or under way. Meanwhile the agent walks the path that it has.
    pub fn is_path_pending(&self) -> bool {
        self.agents.move_states[self.index].is_pending()
    }

    /// Whether the agent's path reaches the goal, or `None` if it has no up-to-date path. A path to unloaded tiles is
    /// partial.
    pub fn path_status(&self) -> Option<PathStatus> {
        match self.agents.routes[self.index].ending {
            RouteEnd::Outdated => None,
            RouteEnd::Goal => Some(PathStatus::Complete),
            RouteEnd::Nearest | RouteEnd::Frontier => Some(PathStatus::Partial),
        }
    }

    /// The agent's move, if one is under way.
    pub fn request(&self) -> Option<RequestId> {
        self.agents.move_states[self.index].request().map(|active| active.id)
    }

    /// The move that an [interruption](crate::Crowd::interrupt) has set aside.
    pub fn interrupted(&self) -> Option<RequestId> {
        self.agents.move_states[self.index].set_aside.as_ref().map(|active| active.id)
    }

    /// Where the agent's move leads just now: the projected goal, the agent that it follows, its waypoint or its slot.
    pub fn goal(&self) -> Option<Vec3> {
        self.agents.move_states[self.index].request().map(|active| active.target_point)
    }

    /// Whether the game has [stopped](crate::Crowd::stop) the agent.
    pub fn is_stopped(&self) -> bool {
        self.body().is_stopped
    }

    /// Whether it is the agent's turn in a way that is too narrow to pass in.
    pub fn holds_lane(&self) -> bool {
        self.body().claims.held().is_some()
    }

    /// Why the agent's move is making no progress. It is `None` if the agent is on its way, or has no move.
    pub fn wait(&self) -> Option<Wait> {
        let (body, active) = (self.body(), self.agents.move_states[self.index].request()?);
        let reasons = [
            (body.is_stopped, Wait::Stopped),
            (active.is_paused, Wait::Paused),
            (!active.is_admitted, Wait::Cap),
            (body.state == AgentState::Unloaded || body.is_at_frontier, Wait::Tiles),
            (active.is_cut_off() && (active.wait.is_some() || self.is_path_pending()), Wait::NoWay),
            (active.wait.is_some(), Wait::Post),
            (body.door_stop.is_some(), Wait::Door),
            (active.watch.backoff > 0.0, Wait::Retry),
            (body.link_wait.is_some() && self.is_on_mesh(), Wait::Link),
            (body.claims.is_waiting || body.right_of_way.giving_way.is_some(), Wait::Lane),
            (self.is_path_pending() && self.ahead().is_empty(), Wait::Path),
            (body.avoidance.is_queueing && body.avoidance.has_neighbours, Wait::Others),
        ];
        reasons.into_iter().find(|reason| reason.0).map(|reason| reason.1)
    }
}
