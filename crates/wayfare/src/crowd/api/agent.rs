//! An agent's settings, and the states that it can be in.

use glam::Vec3;

use super::{check_direction, check_point};
use crate::error::{Error, check_range};
use crate::limits::MAX_CLEARANCE;
use crate::mesh::filter::Filter;
use crate::search::PathStyle;

/// Who moves an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Driver {
    /// The crowd moves the agent, and the game reads its position.
    #[default]
    Crowd,
    /// The game moves the agent, by physics or root motion. It reads the desired velocity and [reports the real
    /// position](crate::Crowd::report_position).
    Game,
    /// A player moves the agent, and the game reports its position or [steers](crate::Crowd::steer) it. Such an agent
    /// takes no moves and avoids nobody, but others can follow, face and avoid it.
    Player,
}

/// How much care an agent takes to keep clear of others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Avoidance {
    /// The agent walks through others, and through obstacles that do not carve. Others still avoid it.
    Off,
    /// The agent avoids its 6 nearest neighbours, and makes up to 3 passes in each step to undo overlaps.
    Low,
    /// The agent avoids 8 neighbours, and makes up to 8 passes.
    #[default]
    Medium,
    /// The agent avoids 16 neighbours, and makes up to 12 passes.
    High,
}

impl Avoidance {
    /// Returns how many neighbours an agent avoids, and how many passes it makes to undo overlaps.
    pub(crate) fn effort(self) -> (u32, u8) {
        match self {
            Self::Off => (0, 0),
            Self::Low => (6, 3),
            Self::Medium => (8, 8),
            Self::High => (16, 12),
        }
    }
}

/// Where an agent is in relation to the mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AgentState {
    /// The agent is on ground that it may walk on or, if it flies, in free space.
    OnMesh,
    /// The agent is crossing a link.
    OnLink,
    /// An edit took away the agent's ground, and it is on its way to free ground nearby.
    SteppingOut,
    /// The agent is in a tile that is not loaded. Its move waits for the tile.
    Unloaded,
    /// The agent is too far from the mesh. It recovers when ground appears near it, or when it is put on the mesh.
    OffMesh,
    /// The agent is out of play until it is enabled.
    #[default]
    Disabled,
}

impl AgentState {
    /// Its name for logs, such as `on_mesh`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::OnMesh => "on_mesh",
            Self::OnLink => "on_link",
            Self::SteppingOut => "stepping_out",
            Self::Unloaded => "unloaded",
            Self::OffMesh => "off_mesh",
            Self::Disabled => "disabled",
        }
    }
}

/// An agent's size and abilities. A walker's speeds and distances are as seen from above.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Agent {
    /// Where the agent is spawned. Changing this later does not move it.
    pub position: Vec3,
    /// The direction that the agent faces when it is spawned. Default: +Z.
    pub facing: Vec3,
    /// The agent's radius, in metres. The agent uses the mesh of the smallest agent type that fits its radius and
    /// height. Default: 0.5.
    pub radius: f32,
    /// The agent's height, in metres. Default: 2.
    pub height: f32,
    /// Its top speed, in metres a second. Default: 3.5.
    pub speed: f32,
    /// How fast it gains speed, in metres a second squared. It may brake and change course up to three times as hard.
    /// Default: 8.
    pub acceleration: f32,
    /// How fast its facing turns, in degrees a second. This never bends a walker's course, but a flier slows down so
    /// that its course turns no faster. Default: 360.
    pub turn_rate: f32,
    /// How many metres short of a goal the agent stops, and its move succeeds. This is measured to the goal as you gave
    /// it, before any snapping. Default: 0.
    pub stopping_distance: f32,
    /// Whether it slows down ahead of a goal. If not, it arrives at speed and brakes afterwards. Default: true.
    pub auto_brake: bool,
    /// Its right of way in avoidance, from 0 to 99. An agent gives way to those with a lower number. Default: 50.
    pub priority: u8,
    /// How much care it takes to keep clear of others. Default: medium.
    pub avoidance: Avoidance,
    /// A bit for each avoidance layer that the agent is in. What the layers mean is up to you. Default: 1.
    pub layers: u32,
    /// A bit for each layer whose agents it avoids. Default: all.
    pub avoids: u32,
    /// The gap that it likes to keep from others where there is room, in metres. Default: 0.
    pub separation: f32,
    /// How many metres further from walls than its radius a walker likes to keep. Where there is less room, it takes
    /// the middle of the way. Default: 0.
    pub clearance: f32,
    /// Whether a walker takes corners in curves. A flier always does. Default: false.
    pub smooth: bool,
    /// Whether the agent takes its route from a flow field instead of a search of its own. All such agents with the
    /// same goal share the field, which suits a horde. Nothing else about the agent changes. Default: false.
    pub flow: bool,
    /// Whether it flies through the world's [volume](crate::World::volume), as a ball whose centre is its position.
    /// `height` and `flow` are then ignored. Default: false.
    pub fly: bool,
    /// Where it may go, at what cost, and with which keys.
    pub filter: Filter,
    /// Who moves it. Default: the crowd.
    pub driver: Driver,
    /// Whether the agent may be put too far from the mesh, to wait there as [`AgentState::OffMesh`]. If not, doing so
    /// is an error. Default: false.
    pub allow_off_mesh: bool,
    /// Whether an idle agent that has made way for another goes back to where it arrived or was put. Going back raises
    /// no event. Default: false.
    pub keep_place: bool,
    /// Whether the agent waits at a shut door to which it has the key, until the game opens the door. If not, it walks
    /// through. Default: false.
    pub wait_at_doors: bool,
    /// The lowest and highest that a flier travels above whatever is below it, in metres, where there is room. Default:
    /// `None`, for any height.
    pub altitude: Option<[f32; 2]>,
}

impl Agent {
    /// An agent with the defaults, to be spawned at a point.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self {
            position: position.into(),
            facing: Vec3::Z,
            radius: 0.5,
            height: 2.0,
            speed: 3.5,
            acceleration: 8.0,
            turn_rate: 360.0,
            stopping_distance: 0.0,
            auto_brake: true,
            priority: 50,
            avoidance: Avoidance::Medium,
            layers: 1,
            avoids: u32::MAX,
            separation: 0.0,
            clearance: 0.0,
            smooth: false,
            flow: false,
            fly: false,
            filter: Filter::default(),
            driver: Driver::Crowd,
            allow_off_mesh: false,
            keep_place: false,
            wait_at_doors: false,
            altitude: None,
        }
    }

    /// The same agent, to be spawned at another point.
    pub fn moved_to(self, position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Sets the direction that it faces when it is spawned. Default: +Z.
    pub fn facing(self, direction: impl Into<Vec3>) -> Self {
        Self { facing: direction.into(), ..self }
    }

    /// Sets [`radius`](#structfield.radius).
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets [`height`](#structfield.height).
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Sets [`speed`](#structfield.speed).
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`acceleration`](#structfield.acceleration).
    pub fn acceleration(self, acceleration: f32) -> Self {
        Self { acceleration, ..self }
    }

    /// Sets [`turn_rate`](#structfield.turn_rate).
    pub fn turn_rate(self, turn_rate: f32) -> Self {
        Self { turn_rate, ..self }
    }

    /// Sets [`stopping_distance`](#structfield.stopping_distance).
    pub fn stopping_distance(self, stopping_distance: f32) -> Self {
        Self { stopping_distance, ..self }
    }

    /// Sets [`auto_brake`](#structfield.auto_brake).
    pub fn auto_brake(self, auto_brake: bool) -> Self {
        Self { auto_brake, ..self }
    }

    /// Sets [`priority`](#structfield.priority).
    pub fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }

    /// Sets [`avoidance`](#structfield.avoidance).
    pub fn avoidance(self, avoidance: Avoidance) -> Self {
        Self { avoidance, ..self }
    }

    /// Sets [`layers`](#structfield.layers).
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets [`avoids`](#structfield.avoids).
    pub fn avoids(self, avoids: u32) -> Self {
        Self { avoids, ..self }
    }

    /// Sets [`separation`](#structfield.separation).
    pub fn separation(self, separation: f32) -> Self {
        Self { separation, ..self }
    }

    /// Sets [`clearance`](#structfield.clearance).
    pub fn clearance(self, clearance: f32) -> Self {
        Self { clearance, ..self }
    }

    /// Sets [`smooth`](#structfield.smooth).
    pub fn smooth(self, smooth: bool) -> Self {
        Self { smooth, ..self }
    }

    /// Sets [`flow`](#structfield.flow).
    pub fn flow(self, flow: bool) -> Self {
        Self { flow, ..self }
    }

    /// Sets [`fly`](#structfield.fly).
    pub fn fly(self, fly: bool) -> Self {
        Self { fly, ..self }
    }

    /// Sets [`filter`](#structfield.filter).
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets [`driver`](#structfield.driver).
    pub fn driver(self, driver: Driver) -> Self {
        Self { driver, ..self }
    }

    /// Sets [`allow_off_mesh`](#structfield.allow_off_mesh).
    pub fn allow_off_mesh(self, allow_off_mesh: bool) -> Self {
        Self { allow_off_mesh, ..self }
    }

    /// Sets [`keep_place`](#structfield.keep_place).
    pub fn keep_place(self, keep_place: bool) -> Self {
        Self { keep_place, ..self }
    }

    /// Sets [`wait_at_doors`](#structfield.wait_at_doors).
    pub fn wait_at_doors(self, wait_at_doors: bool) -> Self {
        Self { wait_at_doors, ..self }
    }

    /// Sets [`altitude`](#structfield.altitude).
    pub fn altitude(self, low: f32, high: f32) -> Self {
        Self { altitude: Some([low, high]), ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        crate::flight::search::check_altitude(self.altitude)?;
        check_point("position", self.position)?;
        check_direction(self.facing, self.fly)?;
        check_range("radius", self.radius, 0.0, 1000.0)?;
        check_range("height", self.height, 0.0, 1000.0)?;
        check_range("speed", self.speed, 0.0, 1000.0)?;
        check_range("acceleration", self.acceleration, 0.001, 1e6)?;
        check_range("turn_rate", self.turn_rate, 0.0, 1e6)?;
        check_range("stopping_distance", self.stopping_distance, 0.0, 1e6)?;
        check_range("separation", self.separation, 0.0, 1000.0)?;
        check_range("clearance", self.clearance, 0.0, MAX_CLEARANCE)?;
        check_range("priority", self.priority.into(), 0.0, 99.0).map(drop)
    }

    /// The style of the paths that it walks.
    #[inline]
    pub(crate) fn path_style(&self) -> PathStyle {
        PathStyle { clearance: self.clearance, is_smooth: self.smooth }
    }

    /// Whether it stands its ground even when it is idle.
    pub(crate) fn never_yields(&self) -> bool {
        self.driver == Driver::Player || self.avoidance == Avoidance::Off || self.speed == 0.0 || self.priority == 0
    }

    /// The most that the agent's velocity may change in a second.
    pub(crate) fn grip(&self) -> f32 {
        3.0 * self.acceleration
    }

    /// The deceleration that the agent plans with. It is under the limit, which leaves some for steering.
    pub(crate) fn braking(&self) -> f32 {
        2.0 * self.acceleration
    }

    /// The metres that it takes to stop from its top speed.
    pub(crate) fn braking_distance(&self) -> f32 {
        self.speed * self.speed / (2.0 * self.braking())
    }
}
