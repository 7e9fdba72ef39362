//! Drawing agents and flow fields.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::drawing::Drawing;
use super::layer::{Finish, Pen};
use super::{mesh, palette};
use crate::crowd::{AgentId, AgentState, AgentView, Crowd, Lane, LanePoint};
use crate::error::Error;
use crate::math::geometry::{Rect, from_xz, to_xz};
use crate::mesh::MeshPoint;
use crate::query::FlowField;

/// The sides of an agent's body.
const SIDES: usize = 8;

/// About the most arrows in one flow field.
const MOST_ARROWS: f64 = 20_000.0;

impl Drawing {
    /// Adds every agent that is in play, as a body with a line along its facing. Those on their way are blue, those
    /// that wait amber, idle ones white, and those off the mesh red. Each lane that is claimed gets an arrow. That and
    /// the agents that hold the lane are green, and a lane that nobody holds is amber.
    pub fn add_agents(&mut self, crowd: &Crowd) -> &mut Self {
        let (origin, mut bodies) = (crowd.world().mesh().origin(), <[Vec<_>; 5]>::default());
        let ring: [Vec3; SIDES] =
            std::array::from_fn(|k| from_xz(libm::sincosf(TAU * k as f32 / SIDES as f32).into(), 0.0));
        let agents = || crowd.agents().filter(|agent| agent.state() != AgentState::Disabled);
        for agent in agents() {
            let is_astray = matches!(agent.state(), AgentState::OffMesh | AgentState::Unloaded);
            let kind = match agent.request() {
                _ if is_astray => 3,
                Some(_) if agent.holds_lane() => 4,
                Some(_) => usize::from(agent.wait().is_some()),
                None => 2,
            };
            bodies[kind].extend(body(&agent, &ring));
        }
        let looks = [
            ("moving", palette::MOVING),
            ("waiting", palette::WAITING),
            ("idle", palette::IDLE),
            ("astray", palette::PATH),
            ("in-lane", palette::DESIRED),
        ];
        for ((name, color), triangles) in looks.into_iter().zip(bodies) {
            self.fill(origin, (&format!("agents-{name}"), color, Finish::Prop), triangles);
        }
        let nose = |agent: AgentView| [top(&agent), top(&agent) + agent.facing() * 1.4 * agent.settings().radius];
        self.stroke(origin, ("facings", palette::INK, Pen::Frame), agents().map(nose));
        for (name, color, is_held) in
            [("lanes-held", palette::DESIRED, true), ("lanes-claimed", palette::WAITING, false)]
        {
            let lanes = crowd.lanes().filter(|lane| lane.1 == is_held);
            self.stroke(origin, (name, color, Pen::Route), lanes.flat_map(|lane| arrow(lane.0)));
        }
        self
    }

    /// Adds one agent's corridor and route, a line to each neighbour that it heeds, and a second of three velocities:
    /// the preferred one in grey, the desired one in green and the real one in blue.
    pub fn add_agent_details(&mut self, crowd: &Crowd, id: AgentId) -> Result<&mut Self, Error> {
        let (agent, mut corridor) = (crowd.agent(id)?, Vec::new());
        let (own, from) = (crowd.world().mesh_for(agent.agent_type())?, top(&agent));
        agent.corridor(&mut corridor);
        let polygons = corridor.into_iter().filter_map(|id| own.polygon(id).ok());
        let ground = polygons.flat_map(|polygon| mesh::ground(&polygon, 2.0 * mesh::FINEST_CELL));
        self.fill(
            own.origin(),
            ("corridor", palette::WAITING, Finish::Overlay),
            ground.map(|corners| corners.map(|at| at + Vec3::Y * 0.02)),
        );
        let others = crowd.neighbours(id)?.into_iter().filter_map(|other| crowd.agent(other).ok());
        self.stroke(own.origin(), ("neighbours", palette::LINK, Pen::Frame), others.map(|other| [from, top(&other)]));
        for (name, color, velocity) in [
            ("preferred", palette::DISABLED, agent.preferred_velocity()),
            ("desired", palette::DESIRED, agent.desired_velocity()),
            ("velocity", palette::START, agent.velocity()),
        ] {
            self.stroke(own.origin(), (name, color, Pen::Route), [[from, from + velocity]]);
        }
        let shift = self.shift(own.origin());
        Ok(self
            .add_path(&[agent.position()].into_iter().chain(agent.corners()).map(|at| at + shift).collect::<Vec<_>>()))
    }

    /// Adds arrows along a flow field, as far as it has got. [`Crowd::flow_fields`] gives those of a crowd.
    pub fn add_flow_field(&mut self, field: &FlowField) -> &mut Self {
        let (mesh, mut segments) = (field.mesh(), Vec::new());
        let spacing = (mesh.walkable_area() / MOST_ARROWS).sqrt().max(1.0) as f32;
        for poly_ref in mesh.polygons().map(|polygon| polygon.id().poly_ref) {
            let edges = mesh.0.edges(poly_ref);
            let Rect { min, max } = Rect::around(edges.iter().map(|edge| edge.at / spacing));
            let range = |low: f32, high: f32| low.ceil() as i32..high.ceil() as i32;
            let points = range(min.y, max.y)
                .flat_map(|z| range(min.x, max.x).map(move |x| Vec2::new(x as f32, z as f32) * spacing));
            for at in points.filter(|&at| {
                crate::math::geometry::cyclic_pairs(edges)
                    .all(|(a, b)| crate::math::geometry::orientation(a.at, b.at, at) >= 0.0)
            }) {
                let position = mesh.0.on_ground(poly_ref, at);
                let Ok(Some(sample)) =
                    field.sample(crate::query::Location::new(&mesh.0, MeshPoint { poly_ref, position }))
                else {
                    continue;
                };
                let way = (to_xz(sample.next) - at).normalize_or_zero() * 0.7 * spacing;
                let tip = position + from_xz(way, 0.0);
                segments.extend(
                    [-way, way.perp() * 0.15 - way * 0.3, way.perp() * -0.15 - way * 0.3]
                        .map(|back| [tip, tip + from_xz(back, 0.0)]),
                );
            }
        }
        self.stroke(mesh.origin(), ("flow", palette::START, Pen::Outline), segments);
        self
    }
}

/// A line along a lane with a head at its exit, a little to the right so that an opposed lane does not hide it.
fn arrow(lane: &Lane) -> impl Iterator<Item = [Vec3; 2]> {
    let at = |point: &LanePoint, ahead: f32, aside: f32| {
        let right = crate::avoidance::Vector::perpendicular(point.heading).normalize_or_zero();
        point.position + (point.heading * ahead + right * (aside + 0.3)) * lane.radius + Vec3::Y * 0.1
    };
    let head = lane.points.last().into_iter().flat_map(move |end| {
        [[0.0, 0.0], [0.5, 0.5], [0.5, -0.5]].map(|[ahead, aside]| [at(end, 1.5, 0.0), at(end, ahead, aside)])
    });
    lane.points.windows(2).map(move |pair| [at(&pair[0], 0.0, 0.0), at(&pair[1], 0.0, 0.0)]).chain(head)
}

fn top(agent: &AgentView) -> Vec3 {
    agent.position() + Vec3::Y * if agent.settings().fly { agent.settings().radius } else { agent.settings().height }
}

/// An upright prism, or for a flier two cones base to base.
fn body(agent: &AgentView, ring: &[Vec3; SIDES]) -> impl Iterator<Item = [Vec3; 3]> {
    let (at, top, radius, flies) = (agent.position(), top(agent), agent.settings().radius, agent.settings().fly);
    crate::math::geometry::cyclic_pairs(ring).flat_map(move |(a, b)| {
        let ([a, b], rim) = ([a, b].map(|way| way * radius), if flies { at } else { top });
        let below = if flies { [at + a, 2.0 * at - top, at + b] } else { [at + a, at + b, rim + b] };
        [[rim + a, rim + b, top], below, [at + a, rim + b, rim + a]].into_iter().take(3 - usize::from(flies))
    })
}
