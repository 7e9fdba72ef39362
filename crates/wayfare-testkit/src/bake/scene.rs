//! Describes a level as a list of named pieces, with the settings to bake it by.

use std::fmt::Write;

use glam::{Affine3A, Vec3};
use wayfare::{AgentType, BakeSettings, Error, Level, NavMesh, TriMesh, World};

use crate::primitive::Primitive;

/// One thing that an artist would place, such as a flight of stairs or a tuft of grass.
#[derive(Clone, Debug)]
pub struct Piece {
    /// What it is, with the sizes that matter.
    pub name: String,
    /// Its open surfaces and solids.
    pub primitives: Vec<Primitive>,
    /// Whether it is a floor. Shapes without bottoms are solid only while the floor is there.
    pub is_floor: bool,
}

impl Piece {
    /// Makes a piece that is not a floor.
    pub fn new(name: impl Into<String>, primitives: Vec<Primitive>) -> Self {
        Self { name: name.into(), primitives, is_floor: false }
    }

    pub(crate) fn mapped(self, map: impl FnMut(Primitive) -> Primitive) -> Self {
        Self { primitives: self.primitives.into_iter().map(map).collect(), ..self }
    }

    pub(crate) fn moved(self, transform: Affine3A) -> Self {
        self.mapped(|primitive| primitive.moved(transform))
    }
}

/// A level, and how to bake it.
#[derive(Clone, Debug)]
pub struct Scene {
    /// All that it is built of.
    pub pieces: Vec<Piece>,
    /// The agent and the tiles.
    pub settings: BakeSettings,
    /// Whether the bake gets one mesh, as from an OBJ file, instead of an instance for each shape.
    pub is_one_mesh: bool,
    /// Bake for this many times the radius, and get the mesh from that without the level.
    pub baked_radii: Option<f32>,
}

impl Scene {
    /// A scene for the default agent that keeps every island, and bakes on one thread.
    pub fn new(pieces: Vec<Piece>) -> Self {
        let mut settings = BakeSettings::default();
        (settings.min_island_area, settings.threads) = (0.0, 1);
        Self { pieces, settings, is_one_mesh: false, baked_radii: None }
    }

    pub(crate) fn primitives(&self) -> impl Iterator<Item = &Primitive> {
        self.pieces.iter().flat_map(|piece| &piece.primitives)
    }

    /// The level that the bake is given.
    pub fn level(&self) -> Result<Level, Error> {
        let (mut level, primitives) = (Level::new(), self.primitives().collect::<Vec<_>>());
        for group in primitives.chunks(if self.is_one_mesh { usize::MAX } else { 1 }) {
            let corners: Vec<Vec3> =
                group.iter().flat_map(|primitive| primitive.triangles.as_flattened()).copied().collect();
            let triangles = (0..corners.len() as u32).step_by(3).map(|k| [k, k + 1, k + 2]);
            level.add(&TriMesh::new(corners, triangles)?, Affine3A::IDENTITY)?;
        }
        Ok(level)
    }

    /// Bakes it. The mesh is `None` if the bake finds nothing walkable.
    pub fn bake(&self) -> Result<Option<NavMesh>, Error> {
        let mut settings = self.settings.clone();
        settings.radius *= self.baked_radii.unwrap_or(1.0);
        let mut world = match NavMesh::bake(&self.level()?, &settings) {
            Err(Error::NothingWalkable(_)) => return Ok(None),
            Ok(mesh) if self.baked_radii.is_some() => World::new(mesh),
            other => return other.map(Some),
        };
        let agent = world.add_agent_radius(AgentType::default(), self.settings.radius)?;
        world.publish()?;
        world.mesh_for(agent).cloned().map(Some)
    }

    /// The text of an OBJ file with an object for each piece. Its first line has the flags to bake it with.
    pub fn to_obj(&self) -> String {
        let BakeSettings { radius, height, climb, slope, gap, tile_size, .. } = self.settings;
        let mut text = format!("# --radius {radius} --height {height} --climb {climb} --slope {slope} --gap {gap}");
        text += &format!(" --tile-size {tile_size} --min-island-area 0\n");
        let mut count = 0;
        for piece in &self.pieces {
            let _ = writeln!(text, "o {}", piece.name.replace(' ', "_"));
            for triangle in piece.primitives.iter().flat_map(|primitive| &primitive.triangles) {
                for Vec3 { x, y, z } in triangle {
                    let _ = writeln!(text, "v {x} {y} {z}");
                }
                let _ = writeln!(text, "f {} {} {}", count + 1, count + 2, count + 3);
                count += 3;
            }
        }
        text
    }
}
