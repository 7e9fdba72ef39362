//! Levels for 2D games. A [`Plan`] collects flat shapes in the game's own unit and turns them into ordinary triangles,
//! so that baking, edits and crowds need no second implementation.
//!
//! `shape` rounds each shape to outlines on the lattice, and `cells` traces those of a grid. `crossings` refuses a plan
//! that is too tangled to work on, `overlay` merges the outlines, and `faces` makes triangles of the result.

mod cells;
mod crossings;
mod faces;
mod overlay;
mod scale;
mod shape;

use glam::Affine3A;

use self::faces::FaceBuilder;
use self::overlay::{divide, subtract, unite};
pub use self::scale::PlanScale;
pub use self::shape::PlanShape;
use self::shape::{Outlines, PointBudget};
use crate::error::Error;
use crate::level::area::{Area, Areas};
use crate::level::{Level, TriMesh};

/// How high walls and 2D obstacles reach, in metres. That is far above a step, and above the default agent's eyes.
const WALL_HEIGHT: f32 = 3.0;

/// The floors, walls and areas of a 2D level, in the game's own unit.
///
/// Shapes may touch and overlap, and the order in which they are added does not matter. The ground is whatever some
/// floor covers and no wall does.
///
/// ```
/// # use wayfare::*;
/// let pixels = PlanScale::new(32.0)?;
/// let mut plan = Plan::new(pixels);
/// plan.add_floor(&PlanShape::rectangle([0.0, 0.0], [640.0, 360.0]))?;
/// plan.add_wall(&PlanShape::circle([320.0, 180.0], 60.0))?;
/// let mesh = NavMesh::bake(&plan.to_level()?, &pixels.bake_settings(12.0))?;
///
/// let (from, to) = (pixels.to_world([40.0, 180.0]), pixels.to_world([600.0, 180.0]));
/// let path = mesh.query().path(from, to, &Filter::default())?;
/// assert!(pixels.points(&path).all(|point| point.distance(Vec2::new(320.0, 180.0)) > 70.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Plan {
    scale: PlanScale,
    areas: Areas,
    floors: Vec<Outlines>,
    walls: Vec<Outlines>,
    markings: Vec<(Area, Outlines)>,
    budget: PointBudget,
}

impl Plan {
    /// An empty plan whose shapes are measured in the unit of `scale`.
    pub fn new(scale: PlanScale) -> Self {
        Self { scale, ..Self::default() }
    }

    /// The plan's areas, for defining them and setting their costs. Its level inherits them.
    pub fn areas_mut(&mut self) -> &mut Areas {
        &mut self.areas
    }

    /// Adds ground. Its edges and its holes are ledges: agents keep their radius from them, but see across them. A
    /// crack between floors is bridged if it is no wider than the bake's [`gap`](crate::BakeSettings::gap).
    pub fn add_floor(&mut self, shape: &PlanShape) -> Result<(), Error> {
        self.floors.push(shape.outlines(self.scale, &mut self.budget)?);
        Ok(())
    }

    /// Adds a wall, which blocks walking, sight and snapping however thin it is.
    pub fn add_wall(&mut self, shape: &PlanShape) -> Result<(), Error> {
        self.walls.push(shape.outlines(self.scale, &mut self.budget)?);
        Ok(())
    }

    /// Gives an area to the ground within a shape. Where areas overlap, the one that was defined first counts, so
    /// [`Area::GROUND`] can mark a bridge over water.
    pub fn add_area(&mut self, shape: &PlanShape, area: Area) -> Result<(), Error> {
        self.markings.push((area, shape.outlines(self.scale, &mut self.budget)?));
        Ok(())
    }

    /// The plan as a level to bake. It holds [`to_mesh`](Self::to_mesh) and has the plan's areas.
    pub fn to_level(&self) -> Result<Level, Error> {
        let mut level = Level::new();
        *level.areas_mut() = self.areas.clone();
        level.add(&self.to_mesh()?, Affine3A::IDENTITY)?;
        Ok(level)
    }

    /// The plan's triangles, in metres: the ground at a height of 0, and the sides of its walls, which are 3 m high.
    /// Use this to put several plans in one level, or to replace one in a running [`World`](crate::World).
    pub fn to_mesh(&self) -> Result<TriMesh, Error> {
        let marked = self.markings.iter().map(|(_, outlines)| outlines);
        crossings::check(self.floors.iter().chain(&self.walls).chain(marked))?;
        let (walls, mut faces) = (unite(&self.walls), FaceBuilder::default());
        let mut ground = subtract(&unite(&self.floors), &walls);
        let mut markings = Vec::from_iter(&self.markings);
        markings.sort_by_key(|(area, _)| *area);
        for of_area in markings.chunk_by(|a, b| a.0 == b.0) {
            let [inside, outside] = divide(&ground, &unite(of_area.iter().map(|(_, outlines)| outlines)));
            faces.add_ground(&inside, of_area[0].0);
            ground = outside;
        }
        faces.add_ground(&ground, Area::GROUND);
        faces.add_walls(&walls);
        faces.finish()
    }
}
