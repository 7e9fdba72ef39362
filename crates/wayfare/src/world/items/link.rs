//! Off-mesh links: jumps, ladders and other ways between two points that are not walked.

use glam::{Vec2, Vec3};

use crate::error::{Error, check_range};
use crate::level::area::Area;
use crate::level::check_point;
use crate::math::geometry::{Rect, from_xz, to_xz};
use crate::world::agent_type::AgentTypes;

/// The most that the lanes of a wide link lie apart, in metres, unless that would take too many.
const LANE_SPACING: f32 = 1.0;

/// The most lanes on each side of a link's middle one. Each lane adds two link ends to the mesh.
const MAX_SIDE_LANES: i32 = 4;

/// What a link stands for. Searches treat all kinds alike; the game picks the animation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// None of the others.
    #[default]
    Other,
    /// Over a gap.
    Jump,
    /// Down a ledge.
    Drop,
    /// Up or down a ladder.
    Ladder,
    /// On a lift.
    Lift,
    /// Through a teleporter.
    Teleporter,
}

/// A way between two points, however far apart.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// For messages and scene files.
    pub name: String,
    /// What it stands for.
    pub kind: LinkKind,
    /// Where it starts.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// Whether it also leads back. Default: it does.
    pub two_way: bool,
    /// How wide it is across its direction, in metres. Paths take it in one of up to nine lanes. Default: 0.
    pub width: f32,
    /// Its cost is multiplied by this area's, and a filter that excludes the area does not take it.
    pub area: Area,
    /// What crossing costs, as a distance in metres that its area's cost multiplies. Default: its length.
    pub cost: Option<f32>,
    /// How long crossing takes. Default: as long as walking its length would.
    pub seconds: Option<f32>,
    /// How many agents may be on it at once. Default: any number.
    pub capacity: Option<u32>,
    /// Whether the game takes a [`Crowd`](crate::Crowd)'s agents across, for instance by an animation. Default: no.
    pub manual: bool,
    /// Who may use it. Default: all.
    pub agent_types: AgentTypes,
    /// Whether paths may use it. Default: on.
    pub enabled: bool,
    /// An end attaches to mesh on its own side of walls, within this many metres plus the agent's radius. Default: 1.
    /// A drop or a jump with 0, as generated ones have, is blocked by an obstacle or a shut door in its way.
    pub snap: f32,
    /// The user's own number, which paths give back.
    pub tag: u64,
}

impl Link {
    /// A link with the defaults.
    pub fn new(from: impl Into<Vec3>, to: impl Into<Vec3>) -> Self {
        Self {
            name: String::new(),
            kind: LinkKind::Other,
            from: from.into(),
            to: to.into(),
            two_way: true,
            width: 0.0,
            area: Area::GROUND,
            cost: None,
            seconds: None,
            capacity: None,
            manual: false,
            agent_types: AgentTypes::ALL,
            enabled: true,
            snap: 1.0,
            tag: 0,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_point(self.from).map_err(|cause| Error::value("from", cause))?;
        check_point(self.to).map_err(|cause| Error::value("to", cause))?;
        check_range("width", self.width, 0.0, 100.0)?;
        check_range("snap", self.snap, 0.0, 100.0)?;
        check_range("cost", self.cost.unwrap_or(0.0), 0.0, 1e6)?;
        check_range("seconds", self.seconds.unwrap_or(0.0), 0.0, 1e6)?;
        if self.capacity == Some(0) { Err(Error::value("capacity", "must be at least 1")) } else { Ok(()) }
    }

    /// The two ends of each lane, the middle one first.
    pub(crate) fn lanes(&self) -> impl Iterator<Item = [Vec3; 2]> + use<> {
        let side_lanes = crate::math::geometry::ceil(self.width / 2.0 / LANE_SPACING).min(MAX_SIDE_LANES);
        let across = to_xz(self.to - self.from).perp().try_normalize().unwrap_or(Vec2::X);
        let (step, ends) = (from_xz(across, 0.0) * (self.width / 2.0 / side_lanes.max(1) as f32), [self.from, self.to]);
        let offsets = std::iter::once(0).chain((1..=side_lanes).flat_map(|k| [k, -k]));
        offsets.map(move |k| ends.map(|end| end + step * k as f32))
    }

    /// Whether it is a leap: a drop or a jump with exact ends, which obstacles and shut doors can block.
    pub(crate) fn is_leap(&self) -> bool {
        self.is_airborne() && self.snap == 0.0
    }

    /// Whether agents cross it through the air, over a ledge.
    pub(crate) fn is_airborne(&self) -> bool {
        matches!(self.kind, LinkKind::Drop | LinkKind::Jump)
    }

    /// Where each end may attach, for an agent of radius 0. The first rectangle of a leap holds its whole way.
    pub(crate) fn rects(&self) -> [Rect; 2] {
        let ends = [[self.from, if self.is_leap() { self.to } else { self.from }], [self.to; 2]];
        ends.map(|ends| Rect::around(ends.map(to_xz)).grown(self.width / 2.0 + self.snap))
    }
}
