//! Projects a move's goal onto the mesh or into the volume, in the way that the move asks for.

use glam::Vec3;

use super::context::MoveContext;
use crate::crowd::api::{AgentState, Move, Projection, Target};
use crate::crowd::space::AgentSpace;
use crate::mesh::MeshPoint;

impl MoveContext<'_> {
    /// Projects a point into the space that an agent moves in. The error says whether the point is off the mesh or in
    /// an unloaded tile.
    pub fn project(&mut self, index: usize, goal: Vec3, projection: Projection) -> Result<MeshPoint, AgentState> {
        let (space, snap) = (self.agents.space(index), self.settings.snap);
        let AgentSpace::Ground(ground) = &space else {
            return match projection {
                Projection::Nearest | Projection::Below(_) => space.snap_place(goal, snap),
                Projection::Within(reach) => space.snap_place(goal, reach),
                Projection::InBox(half_size) => {
                    let place = space.snap_place(goal, half_size.length())?;
                    (place.position - goal).abs().cmple(half_size).all().then_some(place).ok_or(AgentState::OffMesh)
                }
            };
        };
        let found = match projection {
            _ if ground.is_unloaded(goal) => return ground.snap_place(goal, snap),
            Projection::Nearest => ground.nearest(goal, snap),
            Projection::Within(reach) => ground.nearest(goal, reach),
            Projection::Below(depth) => ground.below(goal, depth, snap),
            Projection::InBox(half_size) => {
                self.query.set_mesh(self.agents.mesh(index));
                let found = self.query.snap_in_box(goal, half_size, &self.agents.params[index].filter);
                found.map(|found| MeshPoint { poly_ref: found.polygon.poly_ref, position: found.position })
            }
        };
        found.ok_or(AgentState::OffMesh)
    }

    /// As [`project`](Self::project), but it searches further for a goal that is an agent or has a range.
    pub fn project_goal(&mut self, index: usize, goal: Vec3, how: GoalProjection) -> Result<MeshPoint, AgentState> {
        let snap = self.settings.snap;
        let projection = match how.projection {
            // A small agent can stand nearer to a wall than the mesh of a larger chaser reaches.
            Projection::Nearest if how.is_agent => Projection::Within(snap + self.agents.params[index].radius),
            projection => projection,
        };
        match self.project(index, goal, projection) {
            Err(AgentState::OffMesh) if how.range > 0.0 => {
                self.agents.space(index).nearest_where(goal, how.range + snap, |_| true).ok_or(AgentState::OffMesh)
            }
            projected => projected,
        }
    }
}

/// The settings of a move that decide where its goal lands on the mesh.
#[derive(Clone, Copy)]
pub struct GoalProjection {
    projection: Projection,
    is_agent: bool,
    range: f32,
}

impl From<&Move> for GoalProjection {
    fn from(request: &Move) -> Self {
        Self {
            projection: request.projection,
            is_agent: matches!(request.target, Target::Agent(_)),
            range: request.range,
        }
    }
}
