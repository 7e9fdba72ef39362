//! Scene files, and the worlds that they build.

use std::path::PathBuf;

use pyo3::prelude::*;
use wayfare_formats::{BakeFinding, BakeOptions};

use crate::convert::error::{CallResult, warn};
use crate::convert::frame::Frame;
use crate::convert::options::{Dict, apply, read};
use crate::convert::show::{Object, Show, record};
use crate::debug::checks::check_settings;
use crate::debug::finding::Finding;
use crate::level::geometry::Level;
use crate::tasks::Progress;
use crate::world::state::World;

/// A level with its settings, items, agents and events, as a TOML file gives them.
#[pyclass(module = "wayfare", frozen)]
pub struct Scene(pub wayfare_formats::Scene);

/// The world that a scene builds, and what the build found. Positions are as after `World.from_bytes`.
#[pyclass(module = "wayfare", frozen)]
pub struct Stage {
    pub inner: wayfare_formats::Stage,
    pub frame: Frame,
}

fn overrides(options: Option<&Dict>) -> CallResult<BakeOptions> {
    let mut overrides = BakeOptions::default();
    apply!(options, overrides: radius height climb slope gap min_island_area tile_size threads around_agents drop_height
        jump_distance jump_height link_spacing bounds keep_from scale up areas ignore only unwalkable two_sided
        buffer_folder gltf_scene heightmap mask cell fixed_radius);
    Ok(overrides)
}

impl Stage {
    fn new(inner: wayfare_formats::Stage, origin: Option<[f64; 3]>) -> CallResult<Self> {
        Ok(Self { frame: Frame::loaded(origin, inner.world.mesh().origin())?, inner })
    }
}

/// Joins the files of all shards of a scene, in any order. 0 threads means all cores.
#[pyfunction]
#[pyo3(signature = (paths, threads = 0, *, origin = None))]
pub fn merge_shards(py: Python, paths: Object, threads: usize, origin: Option<[f64; 3]>) -> CallResult<Stage> {
    let paths: Vec<PathBuf> = read("paths", &paths)?;
    Stage::new(py.detach(|| wayfare_formats::merge_shards(&paths, threads))?, origin)
}

#[pymethods]
impl Scene {
    /// Reads a scene file, but not yet its level.
    #[staticmethod]
    fn read(py: Python, path: PathBuf) -> CallResult<Self> {
        Ok(Self(py.detach(|| wayfare_formats::Scene::read(path))?))
    }

    /// Parses a scene as if it had been read from `path`. Messages name that path, and the level is relative to it.
    #[staticmethod]
    fn from_text(py: Python, text: &str, path: PathBuf) -> CallResult<Self> {
        Ok(Self(py.detach(|| wayfare_formats::Scene::from_text(text, path))?))
    }

    /// Makes a scene that has nothing but the files of a level, or one .nav file.
    #[staticmethod]
    fn from_level(paths: Object) -> CallResult<Self> {
        Ok(Self(wayfare_formats::Scene::from_level(&read::<Vec<PathBuf>>("paths", &paths)?)))
    }

    /// The files that the scene's level is read from.
    #[getter]
    fn level_files(&self) -> Vec<PathBuf> {
        self.0.level_files().to_vec()
    }

    /// Reads the level, bakes it and adds the items. The options replace those of the scene's `[bake]`. With `bare`,
    /// the items are left for `furnish` to add.
    #[pyo3(signature = (*, bare = false, progress = None, origin = None, **options))]
    fn build(
        &self,
        py: Python,
        bare: bool,
        progress: Option<&Progress>,
        origin: Option<[f64; 3]>,
        options: Option<&Dict>,
    ) -> CallResult<Stage> {
        let (overrides, progress) = (overrides(options)?, Progress::or_new(progress));
        let build = if bare { wayfare_formats::Scene::build_bare } else { wayfare_formats::Scene::build };
        Stage::new(py.detach(|| build(&self.0, &overrides, &progress))?, origin)
    }

    /// Returns a bare stage with this scene's items added, which is much quicker than building it again.
    #[pyo3(signature = (stage, **options))]
    fn furnish(&self, py: Python, stage: &Stage, options: Option<&Dict>) -> CallResult<Stage> {
        let overrides = overrides(options)?;
        Ok(Stage { inner: py.detach(|| self.0.furnish(stage.inner.clone(), &overrides))?, frame: stage.frame })
    }

    /// Bakes shard `index` of `count`, counted from 0, and returns its file for `merge_shards`.
    #[pyo3(signature = (index, count, *, progress = None, **options))]
    fn build_shard(
        &self,
        py: Python,
        index: usize,
        count: usize,
        progress: Option<&Progress>,
        options: Option<&Dict>,
    ) -> CallResult<Vec<u8>> {
        let (overrides, progress) = (overrides(options)?, Progress::or_new(progress));
        let (shard, warnings) = py.detach(|| self.0.build_shard((index, count), &overrides, &progress))?;
        warn(py, &warnings).map(|()| py.detach(|| shard.to_bytes()))
    }

    /// As `World.check`, with the scene's agents, goals and connections added. Each finding has its line.
    #[pyo3(signature = (stage, **options))]
    fn check(&self, py: Python, stage: &Stage, options: Option<&Dict>) -> CallResult<Vec<Finding>> {
        let settings = check_settings(stage.frame, options)?;
        let found = py.detach(|| self.0.check(&stage.inner, &settings))?;
        Ok(found.into_iter().map(|(inner, line)| Finding { inner, frame: stage.frame, line }).collect())
    }
}

#[pymethods]
impl Stage {
    /// Makes a world of your own from the stage, with its items and without its agents.
    fn to_world(&self, py: Python) -> CallResult<World> {
        World::make(py, Some(self.frame.origin.into()), || Ok(self.inner.world.clone()))
    }

    /// A copy of the geometry; None if the scene's level is a .nav file.
    #[getter]
    fn level(&self) -> Option<Level> {
        self.inner.level.clone().map(Level)
    }

    /// The name of each agent type. The first is "default".
    #[getter]
    fn agent_types(&self) -> Vec<String> {
        self.inner.agent_types.clone()
    }

    /// How long the bake took; None if there was none.
    #[getter]
    fn report<'py>(&self, py: Python<'py>) -> CallResult<Object<'py>> {
        self.inner.report.show(py)
    }

    /// Probable mistakes, as sentences that name the file.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.inner.warnings.clone()
    }

    /// The warnings that `Scene.check` does not find again, each with its kind and severity.
    #[getter]
    fn findings<'py>(&self, py: Python<'py>) -> CallResult<Vec<Object<'py>>> {
        let show = |found: &BakeFinding| {
            let position = found.position.map(|position| position - self.frame.origin);
            record!(py, BakeFinding from found {
                kind, severity: found.severity.name(), message: found.to_string(), line, name, position: position,
            })
        };
        self.inner.findings.iter().map(show).collect()
    }
}
