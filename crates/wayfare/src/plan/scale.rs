//! Converts between a 2D game's points and lengths and the library's, and makes shapes and agents in the game's unit.

use glam::{Quat, Vec2, Vec3};

use super::WALL_HEIGHT;
use crate::carve::Shape;
use crate::crowd::Agent;
use crate::error::{Error, check_range};
use crate::math::geometry::{from_xz, to_xz};
use crate::mesh::bake_settings::BakeSettings;
use crate::query::Path;

/// The unit of a 2D game, such as a pixel or a cell. The default is the metre.
///
/// The game's x and y become X and Z, at a height of 0. That serves whether its y points down or up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlanScale {
    units_per_metre: f32,
}

impl Default for PlanScale {
    fn default() -> Self {
        Self { units_per_metre: 1.0 }
    }
}

impl PlanScale {
    /// A scale at which this many units, from 0.0001 to 1,000,000, make a metre. The width of a usual character is a
    /// good choice, since the library's defaults suit a body that is about a metre wide.
    pub fn new(units_per_metre: f32) -> Result<Self, Error> {
        Ok(Self { units_per_metre: check_range("units_per_metre", units_per_metre, 1e-4, 1e6)? })
    }

    /// Converts a length or a speed of the game to metres.
    pub fn to_metres(self, units: f32) -> f32 {
        units / self.units_per_metre
    }

    /// Converts a length, a speed or a cost in metres to the game's unit.
    pub fn to_units(self, metres: f32) -> f32 {
        metres * self.units_per_metre
    }

    /// Converts a point or a velocity of the game to one of the library.
    pub fn to_world(self, point: impl Into<Vec2>) -> Vec3 {
        from_xz(point.into() / self.units_per_metre, 0.0)
    }

    /// Converts a position or a velocity of the library to one of the game.
    pub fn to_plan(self, position: Vec3) -> Vec2 {
        to_xz(position) * self.units_per_metre
    }

    /// The points of a path, in the game's unit.
    pub fn points(self, path: &Path) -> impl DoubleEndedIterator<Item = Vec2> + ExactSizeIterator {
        path.points().iter().map(move |&point| self.to_plan(point))
    }

    /// The rotation of an obstacle, a door or an area volume that is turned from +x towards +y. On the screen that is
    /// clockwise if y points down.
    pub fn rotation(self, degrees: f32) -> Quat {
        Quat::from_rotation_y(-degrees.to_radians())
    }

    /// A rectangle that is centred on zero, as the shape of an obstacle, a door or an area volume.
    pub fn rectangle(self, size: impl Into<Vec2>) -> Shape {
        Shape::cuboid(self.to_world(size).with_y(2.0 * WALL_HEIGHT))
    }

    /// A circle round zero, as the shape of an obstacle, a door or an area volume.
    pub fn circle(self, radius: f32) -> Shape {
        Shape::cylinder(self.to_metres(radius), 2.0 * WALL_HEIGHT)
    }

    /// A polygon of either winding, concave or not, as the shape of an obstacle, a door or an area volume.
    pub fn polygon(self, points: impl IntoIterator<Item = impl Into<Vec2>>) -> Shape {
        Shape::prism(points.into_iter().map(|point| to_xz(self.to_world(point))), 2.0 * WALL_HEIGHT)
    }

    /// The settings that bake a mesh for agents of this radius. A bake refuses one that is less than 0.05 m.
    pub fn bake_settings(self, radius: f32) -> BakeSettings {
        BakeSettings::for_agent(self.to_metres(radius), BakeSettings::default().height)
    }

    /// An agent with this radius, and this speed in units a second. It reaches its speed as soon as the default agent
    /// reaches its own.
    pub fn agent(self, at: impl Into<Vec2>, radius: f32, speed: f32) -> Agent {
        let (usual, speed) = (Agent::at(self.to_world(at)), self.to_metres(speed));
        let acceleration = usual.acceleration * if speed > 0.0 { speed / usual.speed } else { 1.0 };
        usual.radius(self.to_metres(radius)).speed(speed).acceleration(acceleration)
    }

    /// How many metres a unit is, precisely enough to place a point on the lattice.
    pub(super) fn metres_per_unit(self) -> f64 {
        1.0 / f64::from(self.units_per_metre)
    }
}
