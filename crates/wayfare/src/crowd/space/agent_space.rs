//! One interface to the ground and the air, for all that walkers and fliers do alike.

use glam::{Vec2, Vec3};

use super::air::{AirSpace, air_point};
use super::ground::GroundSpace;
use crate::crowd::api::{Agent, AgentState};
use crate::flight::volume::Volume;
use crate::math::geometry::{from_xz, to_xz};
use crate::mesh::{MeshPoint, NavMesh};
use crate::query::MAX_DISTANCE;

pub enum AgentSpace<'a> {
    Ground(GroundSpace<'a>),
    Air(AirSpace<'a>),
    /// The space of a flier in a world that has no volume for it. It holds no place at all.
    Void,
}

impl<'a> AgentSpace<'a> {
    #[inline]
    pub fn new(agent: &Agent, mesh: &'a NavMesh, volume: Option<&'a Volume>) -> Self {
        match agent.fly {
            true => AirSpace::new(volume, agent).map_or(Self::Void, Self::Air),
            false => Self::Ground(GroundSpace::new(mesh, &agent.filter)),
        }
    }

    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<MeshPoint> {
        match self {
            Self::Ground(ground) => ground.nearest(point, reach),
            Self::Air(air) => air.nearest(point, reach),
            Self::Void => None,
        }
    }

    /// The nearest place that `accept` allows. Each polygon or leaf offers only its own nearest point.
    pub fn nearest_where(&self, point: Vec3, reach: f32, accept: impl Fn(MeshPoint) -> bool) -> Option<MeshPoint> {
        match self {
            Self::Ground(ground) => ground.nearest_where(point, reach, accept),
            Self::Air(air) => air.nearest_where(point, reach, |at| accept(air_point(at))),
            Self::Void => None,
        }
    }

    /// The place that a point of this or an earlier version stands for, if the agent can still be there.
    pub fn under(&self, point: Vec3) -> Option<MeshPoint> {
        match self {
            Self::Ground(ground) => ground.under(point),
            Self::Air(air) => air.at(point),
            Self::Void => None,
        }
    }

    /// Where a point snaps to, or why it does not.
    pub fn snap_place(&self, point: Vec3, snap: f32) -> Result<MeshPoint, AgentState> {
        match self {
            Self::Ground(ground) => ground.snap_place(point, snap),
            Self::Air(air) => air.snap_place(point, snap),
            Self::Void => Err(AgentState::OffMesh),
        }
    }

    /// How far a point is from where the agent can be.
    pub fn gap(&self, point: Vec3) -> f32 {
        match self {
            Self::Ground(ground) => ground.gap(point),
            _ => self
                .nearest_where(point, MAX_DISTANCE, |_| true)
                .map_or(f32::INFINITY, |place| place.position.distance(point)),
        }
    }

    /// The connected component of a place. No way leads between places in different ones.
    pub fn island(&self, place: MeshPoint) -> u32 {
        match self {
            Self::Ground(ground) => ground.mesh.island(place.poly_ref),
            Self::Air(air) => air.pocket(place.position),
            Self::Void => 0,
        }
    }

    /// Whether a straight way leads to a point.
    #[inline]
    pub fn sees(&self, from: MeshPoint, to: Vec3) -> bool {
        match self {
            Self::Ground(ground) => ground.sees(from, to),
            Self::Air(air) => air.sees(from.position, to),
            Self::Void => false,
        }
    }

    /// The end of a straight way towards a point. On the ground, the point's height does not count.
    pub fn towards(&self, from: MeshPoint, to: Vec3) -> MeshPoint {
        match self {
            Self::Ground(ground) => {
                let end = ground.trace(from, to_xz(to), |_| {});
                ground.place(end.poly_ref, end.at)
            }
            Self::Air(air) => air_point(air.fly(from.position, to - from.position)),
            Self::Void => from,
        }
    }

    /// The end of a step that slides along walls. On the ground, its height does not count.
    pub fn slide(&self, from: MeshPoint, step: Vec3) -> MeshPoint {
        match self {
            Self::Ground(ground) => ground.slide(from, from.at() + to_xz(step)),
            Self::Air(air) => air_point(from.position + air.confine(from.position, step)),
            Self::Void => from,
        }
    }

    /// The place that lies `offset` metres to the right of `centre` and ahead of it, as far as can be walked. The width
    /// that walls take away is added behind, so that agents who go abreast file through a door.
    pub fn beside(&self, centre: MeshPoint, heading: Vec2, offset: Vec2) -> MeshPoint {
        let reach = |ahead: f32| {
            let foot = self.walk(centre, heading * ahead);
            let place = self.walk(foot, heading.perp() * offset.x);
            (place, offset.x.abs() - foot.at().distance(place.at()))
        };
        let (place, lost) = reach(offset.y);
        if lost > 0.01 { reach(offset.y - lost).0 } else { place }
    }

    /// The end of a straight, level way of this length and direction.
    pub fn walk(&self, from: MeshPoint, by: Vec2) -> MeshPoint {
        self.towards(from, from.position + from_xz(by, 0.0))
    }
}
