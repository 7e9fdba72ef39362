//! Opens the world that a command works on, by building a scene or loading a `.nav` file.

use std::path::{Path, PathBuf};

use wayfare::{Agent, AgentType, Level, NavMesh, Vec3, World};
use wayfare_formats::{BakeOptions, Scene, Stage, read_world};

use crate::flags::{LevelFlags, has_extension};
use crate::output::{Result, join_paths, print_diagnostic};
use crate::progress;

/// Reads the scene among some files, if there is one. A scene must be the only file.
pub fn read_scene_among(files: &[PathBuf]) -> Result<Option<Scene>> {
    match files.iter().find(|file| has_extension(file, &["toml"])) {
        Some(file) if files.len() == 1 => Ok(Some(Scene::read(file)?)),
        Some(file) => Err(format!("{}: a scene names its own level; give no other files", file.display()).into()),
        None => Ok(None),
    }
}

/// Builds a scene behind a progress bar, and prints its warnings.
pub fn build(scene: &Scene, options: &BakeOptions) -> Result<Stage> {
    let stage = progress::bake(|progress| scene.build(options, progress))?;
    stage.warnings.iter().for_each(|warning| print_diagnostic("warning", warning));
    Ok(stage)
}

/// A world, with the agent type that the user chose and that type's mesh.
pub struct LoadedWorld {
    pub world: World,
    pub agent: AgentType,
    pub mesh: NavMesh,
    pub level: Option<Level>,
}

impl LoadedWorld {
    /// Opens a `.nav` file or a scene. `agent` is a type's number, or the name that the scene gives it.
    pub fn open(file: &Path, agent: Option<&str>) -> Result<Self> {
        match read_scene_among(&[file.to_owned()])? {
            Some(scene) => Self::from_stage(build(&scene, &BakeOptions::default())?, agent),
            None => Self::new(read_world(file)?, None, &[], agent),
        }
        .map_err(|error| format!("{}: {error}", file.display()).into())
    }

    /// Opens a world that has its level's triangles. It builds a scene or bakes a level, unless the level's files come
    /// with the `.nav` file that was baked from them.
    pub fn with_level(
        files: &[PathBuf],
        options: &BakeOptions,
        flags: &LevelFlags,
        agent: Option<&str>,
    ) -> Result<Self> {
        let (navs, models): (Vec<_>, Vec<_>) = files.iter().cloned().partition(|file| has_extension(file, &["nav"]));
        let view = match (read_scene_among(files)?, &navs[..]) {
            (Some(scene), _) => Self::from_stage(build(&scene, options)?, agent)?,
            (None, []) => Self::from_stage(build(&Scene::from_level(files), options)?, agent)?,
            (None, [nav]) if *options != flags.options() => {
                return Err(format!(
                    "{}: it is baked already, so leave out either it or the flags of the bake",
                    nav.display()
                )
                .into());
            }
            (None, [nav]) => {
                let (mut world, level) =
                    (read_world(nav)?, (!models.is_empty()).then(|| flags.read(&models)).transpose()?);
                let given = level.iter().try_for_each(|level| world.set_level(level));
                given.map_err(|error| format!("{}: {error}", nav.display()))?;
                Self::new(world, level, &[], agent)?
            }
            (None, _) => return Err(format!("{}: give at most one .nav file", join_paths(&navs)).into()),
        };
        let cause = "a .nav file does not hold the level's triangles; give the level's files with it, or in its place";
        if view.level.is_some() { Ok(view) } else { Err(format!("{}: {cause}", join_paths(files)).into()) }
    }

    /// Makes an agent of the size that the mesh was baked for.
    pub fn fitting_agent(&self, at: Vec3) -> Agent {
        let (radius, height) = self.mesh.settings().map_or((0.0, 0.0), |agent| (agent.radius, agent.height));
        Agent::at(at).radius(radius).height(height)
    }

    pub fn from_stage(stage: Stage, agent: Option<&str>) -> Result<Self> {
        Self::new(stage.world, stage.level, &stage.agent_types, agent)
    }

    fn new(world: World, level: Option<Level>, names: &[String], agent: Option<&str>) -> Result<Self> {
        let word = agent.unwrap_or("0");
        let number = agent.and_then(|agent| names.iter().position(|name| name == agent)).or(word.parse().ok());
        let Some(agent) = number.and_then(|number| world.agent_types().nth(number)) else {
            let describe = |agent: AgentType| {
                let radius = world.mesh_for(agent).ok().and_then(NavMesh::settings).map(|settings| settings.radius);
                let note = names.get(agent.index()).cloned().or(radius.map(|radius| format!("radius {radius}")));
                format!("{}{}", agent.index(), note.map(|note| format!(" ({note})")).unwrap_or_default())
            };
            let known: Vec<String> = world.agent_types().map(describe).collect();
            return Err(format!("there is no agent type {word:?}, only {}", known.join(", ")).into());
        };
        Ok(Self { mesh: world.mesh_for(agent)?.clone(), world, agent, level })
    }
}
