//! From a scene to a world.

use std::collections::BTreeMap;
use std::path::PathBuf;

use wayfare::{AgentType, BakeReport, BakeSettings, Error, Level, LinkId, ObstacleId, Progress, Vec3, World};

use super::file::{Scene, Source};
use super::findings::BakeFinding;
use super::items::{AreaSpec, LinkSpec};
use super::options::{BakeOptions, LEVEL_KEYS};
use super::spot::Spot;
use crate::castle::castle;
use crate::error::{Fault, ReadError};
use crate::level::{folder_of, read_and_match};
use crate::nav::read_world;
use crate::origin::to_world;
use crate::text::quote;

/// A scene's world, with all that it holds published.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// The world. Its positions are relative to its mesh's origin.
    pub world: World,
    /// The geometry; `None` if the scene's level is a `.nav` file.
    pub level: Option<Level>,
    /// The name of each of the world's agent types. The first is `default`; the others of a `.nav` file are their numbers.
    pub agent_types: Vec<String>,
    /// How long the bake took; `None` if the scene's level is a `.nav` file, or has no ground.
    pub report: Option<BakeReport>,
    /// What is probably a mistake, such as a link that misses the mesh, as sentences that name the file.
    pub warnings: Vec<String>,
    /// The warnings that [`Scene::check`] does not find again, each with its severity. Together the two hold them all.
    pub findings: Vec<BakeFinding>,
    /// Whether a mesh was baked from `level`.
    has_ground: bool,
    pub(crate) threads: usize,
    pub(crate) link_lines: BTreeMap<LinkId, usize>,
    /// The obstacles that a simulation moves, each with its velocity.
    pub(crate) drifts: Vec<(ObstacleId, Vec3)>,
}

impl Scene {
    /// Reads the level, bakes it for each agent type, and adds the areas, obstacles, doors and links, generated ones
    /// included. `progress` follows the bake.
    pub fn build(&self, overrides: &BakeOptions, progress: &Progress) -> Result<Stage, ReadError> {
        self.furnish(self.build_bare(overrides, progress)?, overrides)
    }

    /// The slow half of [`build`](Self::build): the world without its items. An editor can keep it for as long as the
    /// level, the settings and the names and costs of the areas stay as they are.
    pub fn build_bare(&self, overrides: &BakeOptions, progress: &Progress) -> Result<Stage, ReadError> {
        let builder = self.builder(overrides);
        match &self.source {
            Source::Nav(file) => builder.resume(read_world(file).map_err(|error| builder.in_level(error))?),
            _ => builder.bake(progress),
        }
    }

    /// The other half: adds the items to a [bare](Self::build_bare) stage.
    pub fn furnish(&self, mut stage: Stage, overrides: &BakeOptions) -> Result<Stage, ReadError> {
        self.builder(overrides).furnish(&mut stage).map_err(|fault| fault.in_file(&self.path)).map(|()| stage)
    }

    pub(super) fn builder<'a>(&'a self, overrides: &'a BakeOptions) -> Builder<'a> {
        Builder { scene: self, overrides, options: overrides.or(&self.types[0].options) }
    }

    pub(crate) fn warning(&self, spot: &Spot, key: &str, text: String) -> String {
        spot.fault(key, text).in_file(&self.path).to_string()
    }
}

pub(super) struct Builder<'a> {
    scene: &'a Scene,
    overrides: &'a BakeOptions,
    /// The overrides over the scene's own.
    pub(super) options: BakeOptions,
}

impl Builder<'_> {
    fn bake(&self, progress: &Progress) -> Result<Stage, ReadError> {
        let (level, agents, mut findings) = self.prepare()?;
        let baked = self.bake_world(&level, &agents, progress, &mut findings);
        let (world, report) = baked.map_err(|fault| fault.in_file(&self.scene.path))?;
        let has_ground = report.is_some();
        Ok(self.scene.report(Stage { report, has_ground, ..self.stage(world, Some(level)) }, findings))
    }

    /// What a bake starts from, and what is probably wrong with it.
    pub(super) fn prepare(&self) -> Result<(Level, Vec<BakeSettings>, Vec<BakeFinding>), ReadError> {
        let (scene, agents) = (self.scene, self.agents()?);
        self.options.leaps().validate().map_err(|error| self.blame(error))?;
        let (mut level, findings) = self.level()?;
        AreaSpec::define_all(&scene.areas, level.areas_mut()).map_err(|fault| fault.in_file(&scene.path))?;
        Ok((level, agents, findings))
    }

    pub(super) fn stage(&self, world: World, level: Option<Level>) -> Stage {
        Stage {
            world,
            has_ground: level.is_some(),
            level,
            agent_types: self.scene.types.iter().map(|spec| spec.name.clone()).collect(),
            report: None,
            warnings: Vec::new(),
            findings: Vec::new(),
            threads: self.options.threads.unwrap_or(0),
            link_lines: BTreeMap::new(),
            drifts: Vec::new(),
        }
    }

    /// With a volume, a level needs no ground.
    fn bake_world(
        &self,
        level: &Level,
        agents: &[BakeSettings],
        progress: &Progress,
        findings: &mut Vec<BakeFinding>,
    ) -> Result<(World, Option<BakeReport>), Fault> {
        let bake_ground = || World::bake_with(level, agents, progress).map(|(world, report)| (world, Some(report)));
        let Some(spec) = &self.scene.volume else { return Ok(bake_ground()?) };
        let volume = spec.bake(level, &self.scene.script, agents[0].threads, progress)?;
        match (spec.has_ground && level.triangle_count() > 0).then(bake_ground) {
            Some(Ok((mut world, report))) => return Ok(world.set_volume(volume).map(|()| (world, report))?),
            Some(Err(error @ Error::NothingWalkable(_))) => {
                findings.push(BakeFinding::no_ground(spec.spot(), &error));
            }
            Some(Err(error)) => return Err(error.into()),
            None => {}
        }
        let mut world = World::from_volume(volume);
        *world.areas_mut() = level.areas().clone();
        world.set_threads(agents[0].threads).and_then(|()| world.set_level(level))?;
        Ok((world, None))
    }

    /// A further type takes what it does not say from `[bake]`.
    fn agents(&self) -> Result<Vec<BakeSettings>, ReadError> {
        let further = self.scene.types[1..].iter().map(|spec| spec.options.or(&self.options).agent());
        let agents: Vec<_> = [self.options.agent()].into_iter().chain(further).collect();
        for (number, (agent, spec)) in agents.iter().zip(&self.scene.types).enumerate() {
            let blame =
                |error| if number == 0 { self.blame(error) } else { spec.spot.blame(error).in_file(&self.scene.path) };
            agent.validate().map_err(blame)?;
        }
        Ok(agents)
    }

    fn level(&self) -> Result<(Level, Vec<BakeFinding>), ReadError> {
        let Source::Files(files) = &self.scene.source else {
            return self
                .forbid(|key| LEVEL_KEYS.contains(&key), "the built-in castle")
                .map(|()| (castle(), Vec::new()));
        };
        if let Some(spec) = self.scene.volume.as_ref().filter(|_| files.is_empty()) {
            return Ok((spec.empty_level().map_err(|fault| fault.in_file(&self.scene.path))?, Vec::new()));
        }
        let mut reading = self.options.reading(self.buffer_folder()?);
        reading.areas.extend(self.scene.areas.iter().flat_map(AreaSpec::rules));
        let (level, unmatched) = read_and_match(files, &reading).map_err(|error| match error {
            ReadError::Options(cause) => match crate::ReadOptions::option_blamed_in(&cause) {
                Some(key) => self.refuse(key, cause),
                None => self.in_level(ReadError::Options(cause)),
            },
            error => self.in_level(error),
        })?;
        let unmatched: Vec<_> = unmatched.into_iter().map(|number| &reading.areas[number]).collect();
        let findings = self.scene.area_findings(&level, &unmatched);
        Ok((level, findings))
    }

    /// A scene may come from anyone, as its level may, so its own key reaches no further than the scene's folder.
    fn buffer_folder(&self) -> Result<Option<PathBuf>, ReadError> {
        let (None, Some(name)) = (&self.overrides.buffer_folder, &self.options.buffer_folder) else {
            return Ok(self.overrides.buffer_folder.clone());
        };
        let within = |own: PathBuf| own.join(name).canonicalize().ok().filter(|folder| folder.starts_with(&own));
        // Windows would contact another machine to resolve a name that begins with two slashes.
        let folder = folder_of(&self.scene.path).ok().filter(|_| !name.has_root()).and_then(within);
        folder.map(Some).ok_or_else(|| {
            let cause = "buffer_folder must be a relative path to a folder within the scene's own; if you trust the \
                         scene, name a wider one with --buffer-folder";
            self.refuse("buffer_folder", cause.into())
        })
    }

    /// Goes on from a world that is baked already. It can get further types that differ only in their radius.
    fn resume(&self, mut world: World) -> Result<Stage, ReadError> {
        let (scene, what) = (self.scene, "a .nav file, which is baked already");
        let is_off = |key| {
            key == "drop_height" && self.options.drop_height == Some(0.0)
                || key == "jump_distance" && self.options.jump_distance == Some(0.0)
        };
        self.forbid(|key| key != "threads" && !is_off(key), what)?;
        if let Some(spec) = &scene.volume {
            return Err(spec.spot().fault("", format!("[volume] does not apply to {what}")).in_file(&scene.path));
        }
        let threads = self.options.threads.unwrap_or(0);
        world.set_threads(threads).map_err(|error| self.blame(error))?;
        let numbers = world.agent_types().skip(1).map(|agent| agent.index().to_string());
        let mut agent_types: Vec<String> = [scene.types[0].name.clone()].into_iter().chain(numbers).collect();
        let mut extend = || {
            scene.check_names(item_names(&world))?;
            for spec in &scene.types[1..] {
                let (Some(radius), 1) = (spec.options.radius, spec.options.given().count()) else {
                    return Err(spec.spot.fault("", format!("an agent type has a radius and nothing else in {what}")));
                };
                world.add_agent_radius(AgentType::default(), radius).map_err(|error| spec.spot.blame(error))?;
                agent_types.push(spec.name.clone());
            }
            AreaSpec::define_all(&scene.areas, world.areas_mut())?;
            Ok(world.publish()?)
        };
        extend().map_err(|fault| fault.in_file(&scene.path))?;
        Ok(Stage { agent_types, ..self.stage(world, None) })
    }

    fn furnish(&self, stage: &mut Stage) -> Result<(), Fault> {
        let (scene, world) = (self.scene, &mut stage.world);
        scene.areas.iter().try_for_each(|spec| spec.add_to(world))?;
        for spec in &scene.obstacles {
            stage.drifts.extend(Some(spec.add_to(world)?).zip(spec.velocity));
        }
        scene.doors.iter().try_for_each(|spec| spec.add_to(world))?;
        let add = |spec: &LinkSpec| spec.add_to(world, &stage.agent_types);
        let ids = scene.links.iter().map(add).collect::<Result<Vec<LinkId>, _>>()?;
        // From the bare mesh, so that the links are there when an obstacle goes.
        if let Some(level) = stage.level.as_ref().filter(|_| stage.has_ground) {
            world.add_generated_links(level, &self.options.leaps())?;
        }
        world.publish()?;
        stage.link_lines = ids.iter().zip(&scene.links).filter_map(|(&id, spec)| Some((id, spec.spot.line?))).collect();
        self.warn_of_dangling(stage, ids.into_iter().zip(&scene.links).map(|(id, spec)| (id, &spec.spot)).collect());
        Ok(())
    }

    fn warn_of_dangling(&self, stage: &mut Stage, spots: BTreeMap<LinkId, &Spot>) {
        for end in stage.world.dangling_ends() {
            let Some(spot) = spots.get(&end.link) else { continue };
            let name = if end.name.is_empty() { "this link".into() } else { format!("the link {:?}", end.name) };
            let whose = match stage.agent_types.len() {
                1 => String::new(),
                _ => format!(" of the agent type {}", quote(&stage.agent_types[end.agent_type.index()])),
            };
            let place = to_world(stage.world.mesh().origin(), end.position);
            stage.warnings.push(self.scene.warning(
                spot,
                "",
                format!("{name} has an end off the mesh{whose}, at {place}"),
            ));
        }
    }

    /// Refuses the settings that cannot apply to this kind of level.
    fn forbid(&self, is_idle: impl Fn(&'static str) -> bool, level: &str) -> Result<(), ReadError> {
        if let Some(spec) = self.scene.areas.iter().find(|spec| spec.rules().next().is_some()) {
            return Err(spec.spot.fault("match", format!("match does not apply to {level}")).in_file(&self.scene.path));
        }
        let idle = self.options.given().find(|&key| is_idle(key));
        idle.map_or(Ok(()), |key| Err(self.refuse(key, format!("{key} does not apply to {level}"))))
    }

    fn blame(&self, error: Error) -> ReadError {
        match &error {
            Error::InvalidValue { name: "spacing", cause, .. } => {
                self.refuse("link_spacing", format!("link_spacing {cause}"))
            }
            Error::InvalidValue { name, .. } => self.refuse(name, error.to_string()),
            _ => self.refuse("", error.to_string()),
        }
    }

    /// At its line, unless the caller gave the value.
    fn refuse(&self, key: &str, cause: String) -> ReadError {
        match &self.scene.types[0].spot {
            spot if spot.line.is_none() || self.overrides.given().any(|given| given == key) => {
                ReadError::Options(cause)
            }
            spot => spot.fault(key, cause).in_file(&self.scene.path),
        }
    }

    /// A level that is not there is the scene's mistake.
    fn in_level(&self, error: ReadError) -> ReadError {
        match error {
            ReadError::Io { .. } | ReadError::Options(_) if !self.scene.spot.keys.is_empty() => {
                self.scene.spot.fault("level", error.to_string()).in_file(&self.scene.path)
            }
            error => error,
        }
    }
}

fn item_names(world: &World) -> impl Iterator<Item = &str> {
    let obstacles = world.obstacles().map(|(_, obstacle)| &*obstacle.name);
    obstacles.chain(world.doors().map(|(_, door)| &*door.name)).chain(world.links().map(|(_, link)| &*link.name))
}
