//! Defines a world with people in it.

use wayfare::*;

use super::person::{Goal, Person};

/// Floors and walls that are square to the axes, each as its least and greatest X and Z.
#[derive(Clone, Debug, Default)]
pub struct FloorPlan {
    /// The floors, which lie at height 0.
    pub floors: Vec<[f32; 4]>,
    /// The walls, which are 3 m high.
    pub walls: Vec<[f32; 4]>,
}

impl FloorPlan {
    /// A square floor round zero.
    pub fn square(reach: f32) -> Self {
        Self { floors: vec![[-reach, reach, -reach, reach]], walls: Vec::new() }
    }

    /// Adds a wall along X, with a gap in the middle.
    #[must_use]
    pub fn gate(mut self, reach: f32, gap: f32, thickness: f32) -> Self {
        let half = thickness / 2.0;
        self.walls.extend([[-reach, -gap / 2.0, -half, half], [gap / 2.0, reach, -half, half]]);
        self
    }

    /// Bakes it, moved by `transform`, for people of these radii.
    pub fn bake(&self, transform: Affine3A, radii: &[f32]) -> Result<World, Error> {
        let mut level = Level::new();
        for (rects, [low, high]) in [(&self.floors, [-1.0, 0.0]), (&self.walls, [0.0, 3.0])] {
            for &[x0, x1, z0, z1] in rects {
                let (min, max) = (Vec3::new(x0, low, z0), Vec3::new(x1, high, z1));
                level.add(&TriMesh::cuboid(max - min)?, transform * Affine3A::from_translation(min.midpoint(max)))?;
            }
        }
        World::bake(&level, &Vec::from_iter(radii.iter().map(|&radius| BakeSettings::for_agent(radius, 2.0))))
    }
}

/// A world and the people to be simulated in it.
#[derive(Clone)]
pub struct Scenario {
    /// Where it takes place.
    pub world: World,
    /// Who takes part.
    pub people: Vec<Person>,
    /// The goals of those who wander.
    pub places: Vec<Vec3>,
    /// Ticks in a second.
    pub rate: f32,
    /// It ends after this long, or once every move has ended.
    pub seconds: f32,
}

impl Scenario {
    /// People who each walk somewhere, at 30 ticks a second.
    pub fn new(world: World, walkers: impl IntoIterator<Item = (Agent, Vec3)>, seconds: f32) -> Self {
        let people = walkers.into_iter().map(|(agent, goal)| Person { agent, goal: Goal::Point(goal) }).collect();
        Self { world, people, places: Vec::new(), rate: 30.0, seconds }
    }
}
