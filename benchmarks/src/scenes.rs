//! The levels that cases run on, each made and baked at most once in a run.

use std::cell::OnceCell;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wayfare::{Affine3A, BakeSettings, Level, NavMesh, TriMesh, Vec3};

use crate::{detour, town};

/// A level, with our mesh and Detour's once a case has asked for them.
pub struct Scene {
    make: fn() -> Result<Level>,
    level: OnceCell<Level>,
    ours: OnceCell<NavMesh>,
    peers: OnceCell<Vec<detour::Mesh>>,
}

impl Scene {
    fn new(make: fn() -> Result<Level>) -> Self {
        Self { make, level: OnceCell::new(), ours: OnceCell::new(), peers: OnceCell::new() }
    }

    pub(crate) fn level(&self) -> Result<&Level> {
        once(&self.level, self.make)
    }

    pub(crate) fn ours(&self) -> Result<&NavMesh> {
        once(&self.ours, || Ok(NavMesh::bake(self.level()?, &BakeSettings::default())?))
    }

    /// Recast's mesh in each of its layouts.
    pub(crate) fn peers(&self) -> Result<&[detour::Mesh]> {
        let bake = || {
            let input = detour::Input::new(self.level()?, &BakeSettings::default())?;
            detour::LAYOUTS.into_iter().map(|layout| detour::bake_or_load(&input, layout)).collect()
        };
        Ok(once(&self.peers, bake)?)
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = make()?;
    Ok(cell.get_or_init(|| value))
}

/// Every scene.
pub struct Scenes {
    pub(crate) dungeon: Scene,
    pub(crate) nav_test: Scene,
    pub(crate) undulating: Scene,
    pub(crate) town: Scene,
    pub(crate) muddy_town: Scene,
    pub(crate) tenfold_town: Scene,
}

impl Default for Scenes {
    fn default() -> Self {
        Self {
            dungeon: Scene::new(|| public_level("levels/dungeon.obj")),
            nav_test: Scene::new(|| public_level("levels/nav_test.obj")),
            undulating: Scene::new(|| public_level("levels/undulating.obj")),
            town: Scene::new(|| town::plain(town::LOTS)),
            muddy_town: Scene::new(town::muddy),
            tenfold_town: Scene::new(|| town::plain(town::TENFOLD_LOTS)),
        }
    }
}

/// A public file is absent, so its case is skipped.
#[derive(Debug)]
pub struct Absent(PathBuf);

impl fmt::Display for Absent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is absent", self.0.display())
    }
}

impl std::error::Error for Absent {}

/// The path of a public file, which is kept in `shared/data` beside the checkout.
pub(crate) fn public_file(name: &str) -> Result<PathBuf, Absent> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data").join(name);
    if path.exists() { Ok(path) } else { Err(Absent(path)) }
}

/// An OBJ file, moved so that its lowest corner is zero: far from zero, Recast would lose precision.
///
/// `wayfare-formats` cannot be used here, as it and polyanya need different versions of `earcut`.
fn public_level(name: &str) -> Result<Level> {
    let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
    let (models, _) = tobj::load_obj(public_file(name)?, &options).with_context(|| format!("cannot read {name}"))?;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in models {
        let first = vertices.len() as u32;
        triangles.extend(mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|k| first + k)));
        vertices.extend(mesh.positions.as_chunks().0.iter().copied().map(Vec3::from));
    }
    let lowest = vertices.iter().copied().fold(Vec3::MAX, Vec3::min);
    let mut level = Level::new();
    level.add(&TriMesh::new(vertices, triangles)?, Affine3A::from_translation(-lowest))?;
    Ok(level)
}
