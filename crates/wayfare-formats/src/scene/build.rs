//! Builds a scene's world. The level is baked, or loaded from a `.nav` file, and then the items are added to it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use wayfare::{AgentType, BakeReport, BakeSettings, Error, Level, LinkId, Progress, World};

use super::around::is_not_baked_yet;
use super::file::{LevelSource, Scene};
use super::findings::{BakeFinding, with_remedy};
use super::items::{AreaSpec, LinkSpec};
use super::options::{BakeOptions, CHOICE_KEYS, LEVEL_KEYS};
use super::span::TableSpan;
use super::stage::{MovingObstacle, Stage};
use crate::castle::castle;
use crate::error::{ParseError, ReadError};
use crate::file::real_path;
use crate::level::{folder_of, read_level_with_unmatched_rules};
use crate::nav::read_world;
use crate::origin::{to_local, to_world};
use crate::text::quote;

impl Scene {
    /// Reads the level, bakes it for each agent type, and adds the areas, obstacles, doors and links, generated ones
    /// included. `progress` follows the bake.
    pub fn build(&self, overrides: &BakeOptions, progress: &Progress) -> Result<Stage, ReadError> {
        self.furnish(self.build_bare(overrides, progress)?, overrides)
    }

    /// Does the slow half of [`build`](Self::build), and returns the world without its items. An editor can keep the
    /// result for as long as the level, the settings and the names and costs of the areas stay as they are.
    pub fn build_bare(&self, overrides: &BakeOptions, progress: &Progress) -> Result<Stage, ReadError> {
        let builder = self.builder(overrides);
        match &self.source {
            LevelSource::Nav(file) => {
                builder.load_baked(read_world(file).map_err(|error| builder.locate_level_error(error))?)
            }
            _ => builder.bake(progress),
        }
    }

    /// Does the quick half of [`build`](Self::build): it adds the items to a [bare](Self::build_bare) stage.
    pub fn furnish(&self, mut stage: Stage, overrides: &BakeOptions) -> Result<Stage, ReadError> {
        let builder = self.builder(overrides);
        let links = builder.add_items(&mut stage).map_err(|fault| fault.in_file(&self.path))?;
        builder.keep_reachable(&mut stage.world)?;
        builder.warn_of_dangling(
            &mut stage,
            links.into_iter().zip(&self.links).map(|(id, spec)| (id, &spec.span)).collect(),
        );
        Ok(stage)
    }

    pub(super) fn builder<'a>(&'a self, overrides: &'a BakeOptions) -> StageBuilder<'a> {
        StageBuilder { scene: self, overrides, options: overrides.or(&self.types[0].options) }
    }

    /// Formats a warning with the scene's path and the line of `key`.
    pub(crate) fn warning(&self, span: &TableSpan, key: &str, text: String) -> String {
        span.fault(key, text).in_file(&self.path).to_string()
    }
}

/// One build of a scene, with the caller's overrides.
pub(super) struct StageBuilder<'a> {
    pub(super) scene: &'a Scene,
    overrides: &'a BakeOptions,
    /// The scene's `[bake]` with the overrides applied.
    pub(super) options: BakeOptions,
}

impl StageBuilder<'_> {
    fn bake(&self, progress: &Progress) -> Result<Stage, ReadError> {
        let (level, agents, mut findings) = self.prepare()?;
        let (world, report) = match self.options.around_agents {
            Some(radius) => (self.bake_around(&level, &agents, radius)?, None),
            None => self
                .bake_world(&level, &agents, progress, &mut findings)
                .map_err(|fault| fault.in_file(&self.scene.path))?,
        };
        let lost = world.lost_ground(AgentType::default()).map_err(|error| self.locate(error))?;
        findings.extend(BakeFinding::of_lost_ground(&lost, level.origin()));
        let mut stage = Stage { has_ground: report.is_some(), report, ..self.stage(world, Some(level)) };
        stage.warnings.extend(findings.iter().map(|finding| self.scene.warning_of(finding)));
        stage.findings = findings;
        Ok(stage)
    }

    /// Returns the level, the validated settings of each agent type, and the probable mistakes in the areas.
    pub(super) fn prepare(&self) -> Result<(Level, Vec<BakeSettings>, Vec<BakeFinding>), ReadError> {
        let (scene, mut agents) = (self.scene, self.agent_settings()?);
        self.options.leap_settings().validate().map_err(|error| self.locate(error))?;
        let (mut level, findings) = self.level()?;
        agents[0].bounds = self.options.local_bounds(level.origin());
        agents[0].validate().map_err(|error| self.locate(error))?;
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
            moving_obstacles: Vec::new(),
        }
    }

    /// Bakes the ground, the volume, or both. A scene that has a volume may lack walkable ground, and then gets no
    /// report.
    fn bake_world(
        &self,
        level: &Level,
        agents: &[BakeSettings],
        progress: &Progress,
        findings: &mut Vec<BakeFinding>,
    ) -> Result<(World, Option<BakeReport>), ParseError> {
        let bake_ground = || World::bake_with(level, agents, progress).map(|(world, report)| (world, Some(report)));
        let Some(spec) = &self.scene.volume else { return Ok(bake_ground().map_err(with_remedy)?) };
        let volume = spec.bake(level, &self.scene.script, &agents[0], progress)?;
        match (spec.has_ground && level.triangle_count() > 0).then(bake_ground) {
            Some(Ok((mut world, report))) => return Ok(world.set_volume(volume).map(|()| (world, report))?),
            Some(Err(error @ Error::NothingWalkable(_))) => {
                findings.push(BakeFinding::no_ground(spec.span(), &error));
            }
            Some(Err(error)) => return Err(error.into()),
            None => {}
        }
        let mut world = World::from_volume(volume);
        *world.areas_mut() = level.areas().clone();
        world.set_threads(agents[0].threads).and_then(|()| world.set_level(level))?;
        world.publish()?;
        Ok((world, None))
    }

    /// Makes a world without tiles, and without any air if the scene has a volume.
    fn bake_around(&self, level: &Level, agents: &[BakeSettings], radius: f32) -> Result<World, ReadError> {
        let (scene, options) = (self.scene, &self.options);
        let leaps = [("drop_height", options.drop_height), ("jump_distance", options.jump_distance)];
        if let Some((key, _)) = leaps.into_iter().find(|(_, reach)| reach.is_some_and(|reach| reach > 0.0)) {
            return Err(self.refuse(key, format!("{key} needs the whole mesh, so it does not go with around_agents")));
        }
        let volume = scene.volume.as_ref().map(|spec| spec.settings(level, &scene.script, &agents[0]));
        let world = match volume.transpose().map_err(|fault| fault.in_file(&scene.path))? {
            Some(volume) => World::bake_around_with_volume(level, agents, &volume, scene.around_settings(radius)),
            None => World::bake_around(level, agents, scene.around_settings(radius)),
        };
        // The agents' settings are valid, so a radius that is refused by its range is this one.
        world.map_err(|error| match (error, &scene.volume) {
            (Error::InvalidValue { name: "radius", cause, .. }, _) if cause.starts_with("must") => {
                self.refuse("around_agents", format!("around_agents {cause}"))
            }
            (error @ Error::TooLarge(_), Some(spec)) => spec.span().locate(error).in_file(&scene.path),
            (error, _) => self.locate(error),
        })
    }

    /// Returns the validated settings of each agent type. An `[[agent_type]]` inherits what it omits from `[bake]`.
    fn agent_settings(&self) -> Result<Vec<BakeSettings>, ReadError> {
        let further = self.scene.types[1..].iter().map(|spec| spec.options.or(&self.options).bake_settings());
        let agents: Vec<_> = [self.options.bake_settings()].into_iter().chain(further).collect();
        for (number, (agent, spec)) in agents.iter().zip(&self.scene.types).enumerate() {
            let locate = |error| {
                if number == 0 { self.locate(error) } else { spec.span.locate(error).in_file(&self.scene.path) }
            };
            agent.validate().map_err(locate)?;
        }
        Ok(agents)
    }

    fn level(&self) -> Result<(Level, Vec<BakeFinding>), ReadError> {
        let LevelSource::Files(files) = &self.scene.source else {
            return self
                .forbid(|key| LEVEL_KEYS.contains(&key) || CHOICE_KEYS.contains(&key), "the built-in castle")
                .map(|()| (castle(), Vec::new()));
        };
        if let Some(spec) = self.scene.volume.as_ref().filter(|_| files.is_empty()) {
            return Ok((spec.empty_level().map_err(|fault| fault.in_file(&self.scene.path))?, Vec::new()));
        }
        let mut read_options = self.options.read_options(self.buffer_folder()?);
        read_options.areas.extend(self.scene.areas.iter().flat_map(AreaSpec::rules));
        let (level, unmatched) =
            read_level_with_unmatched_rules(files, &read_options).map_err(|error| match error {
                ReadError::Options(cause) => match crate::ReadOptions::option_blamed_in(&cause) {
                    Some(key) => self.refuse(key, cause),
                    None => self.locate_level_error(ReadError::Options(cause)),
                },
                error => self.locate_level_error(error),
            })?;
        let rules: Vec<_> = unmatched.rules.into_iter().map(|number| &read_options.areas[number]).collect();
        let mut findings = self.scene.area_findings(&level, &rules);
        for (key, pattern) in unmatched.patterns {
            let is_own = !self.overrides.given().any(|given| given == key);
            let line = self.scene.types[0].span.line_of(key).filter(|_| is_own);
            findings.push(BakeFinding::unmatched_pattern(key, pattern, line));
        }
        Ok((level, findings))
    }

    /// Resolves the extra folder in which glTF buffers may lie. A scene is untrusted input, so its own key may only
    /// name a folder within the scene's folder. The caller's override may name any.
    fn buffer_folder(&self) -> Result<Option<PathBuf>, ReadError> {
        let (None, Some(name)) = (&self.overrides.buffer_folder, &self.options.buffer_folder) else {
            return Ok(self.overrides.buffer_folder.clone());
        };
        let within = |own: PathBuf| real_path(&own.join(name)).ok().filter(|folder| folder.starts_with(&own));
        // Windows would contact another machine to resolve a name that begins with two slashes.
        let folder = folder_of(&self.scene.path).ok().filter(|_| !name.has_root()).and_then(within);
        folder.map(Some).ok_or_else(|| {
            let cause = "buffer_folder must be a relative path to a folder within the scene's own; if you trust the \
                         scene, name a wider one with --buffer-folder";
            self.refuse("buffer_folder", cause.into())
        })
    }

    /// Makes a stage from a world that was loaded from a `.nav` file. Without the level nothing can be baked again, so
    /// extra agent types may differ only in their radius.
    fn load_baked(&self, mut world: World) -> Result<Stage, ReadError> {
        let (scene, what) = (self.scene, "a .nav file, which is baked already");
        let is_off = |key| {
            key == "drop_height" && self.options.drop_height == Some(0.0)
                || key == "jump_distance" && self.options.jump_distance == Some(0.0)
        };
        self.forbid(|key| !["threads", "keep_from"].contains(&key) && !is_off(key), what)?;
        if let Some(spec) = &scene.volume {
            return Err(spec.span().fault("", format!("[volume] does not apply to {what}")).in_file(&scene.path));
        }
        let threads = self.options.threads.unwrap_or(0);
        world.set_threads(threads).map_err(|error| self.locate(error))?;
        let numbers = world.agent_types().skip(1).map(|agent| agent.index().to_string());
        let mut agent_types: Vec<String> = [scene.types[0].name.clone()].into_iter().chain(numbers).collect();
        let mut extend = || {
            scene.check_names(item_names(&world))?;
            for spec in &scene.types[1..] {
                let (Some(radius), 1) = (spec.options.radius, spec.options.given().count()) else {
                    return Err(spec.span.fault("", format!("an agent type has a radius and nothing else in {what}")));
                };
                world.add_agent_radius(AgentType::default(), radius).map_err(|error| spec.span.locate(error))?;
                agent_types.push(spec.name.clone());
            }
            AreaSpec::define_all(&scene.areas, world.areas_mut())?;
            Ok(world.publish()?)
        };
        extend().map_err(|fault| fault.in_file(&scene.path))?;
        Ok(Stage { agent_types, ..self.stage(world, None) })
    }

    /// Adds and publishes the items, and returns the ids of the scene's links.
    fn add_items(&self, stage: &mut Stage) -> Result<Vec<LinkId>, ParseError> {
        let (scene, world) = (self.scene, &mut stage.world);
        scene.areas.iter().try_for_each(|spec| spec.add_to(world))?;
        for spec in &scene.obstacles {
            let id = spec.add_to(world)?;
            stage.moving_obstacles.extend(spec.velocity.map(|velocity| MovingObstacle { id, velocity }));
        }
        scene.doors.iter().try_for_each(|spec| spec.add_to(world))?;
        let add = |spec: &LinkSpec| spec.add_to(world, &stage.agent_types);
        let ids = scene.links.iter().map(add).collect::<Result<Vec<LinkId>, _>>()?;
        // The obstacles are not published yet, so links are generated on the uncarved mesh. They are then in place when
        // an obstacle is removed.
        if let Some(level) = stage.level.as_ref().filter(|_| stage.has_ground) {
            world.add_generated_links(level, &self.options.leap_settings())?;
        }
        scene.bake_round_starts(world)?;
        world.publish()?;
        stage.link_lines = ids.iter().zip(&scene.links).filter_map(|(&id, spec)| Some((id, spec.span.line?))).collect();
        Ok(ids)
    }

    fn keep_reachable(&self, world: &mut World) -> Result<(), ReadError> {
        let points = Vec::from_iter(self.options.keep_from.iter().map(|&point| to_local(world.mesh().origin(), point)));
        if points.is_empty() { Ok(()) } else { world.keep_reachable_from(&points).map_err(|error| self.locate(error)) }
    }

    fn warn_of_dangling(&self, stage: &mut Stage, spans: BTreeMap<LinkId, &TableSpan>) {
        for end in stage.world.dangling_ends() {
            let Some(span) = spans.get(&end.link) else { continue };
            if is_not_baked_yet(&stage.world, end.position) {
                continue;
            }
            let name = if end.name.is_empty() { "this link".into() } else { format!("the link {:?}", end.name) };
            let whose = match stage.agent_types.len() {
                1 => String::new(),
                _ => format!(" of the agent type {}", quote(&stage.agent_types[end.agent_type.index()])),
            };
            let place = to_world(stage.world.mesh().origin(), end.position);
            stage.warnings.push(self.scene.warning(
                span,
                "",
                format!("{name} has an end off the mesh{whose}, at {place}"),
            ));
        }
    }

    /// Refuses `match` patterns, and each given setting that `is_unusable` accepts. `level` describes the kind of level
    /// that they cannot apply to.
    fn forbid(&self, is_unusable: impl Fn(&'static str) -> bool, level: &str) -> Result<(), ReadError> {
        if let Some(spec) = self.scene.areas.iter().find(|spec| spec.rules().next().is_some()) {
            return Err(spec.span.fault("match", format!("match does not apply to {level}")).in_file(&self.scene.path));
        }
        let unusable = self.options.given().find(|&key| is_unusable(key));
        unusable.map_or(Ok(()), |key| Err(self.refuse(key, format!("{key} does not apply to {level}"))))
    }

    /// Turns the library's refusal of a bake setting into an error at that setting's key.
    pub(super) fn locate(&self, error: Error) -> ReadError {
        match &error {
            Error::InvalidValue { name: "spacing", cause, .. } => {
                self.refuse("link_spacing", format!("link_spacing {cause}"))
            }
            Error::InvalidValue { name, .. } => self.refuse(name, error.to_string()),
            _ => self.refuse("", error.to_string()),
        }
    }

    /// Makes an error about a `[bake]` key. It gives the key's line, unless the value came from the caller.
    pub(super) fn refuse(&self, key: &str, cause: String) -> ReadError {
        match &self.scene.types[0].span {
            span if span.line.is_none() || self.overrides.given().any(|given| given == key) => {
                ReadError::Options(cause)
            }
            span => span.fault(key, cause).in_file(&self.scene.path),
        }
    }

    /// Reports a level file that cannot be opened, or a bad option for reading it, at the scene's `level` key.
    fn locate_level_error(&self, error: ReadError) -> ReadError {
        match error {
            ReadError::Io { .. } | ReadError::Options(_) if !self.scene.span.keys.is_empty() => {
                self.scene.span.fault("level", error.to_string()).in_file(&self.scene.path)
            }
            error => error,
        }
    }
}

fn item_names(world: &World) -> impl Iterator<Item = &str> {
    let obstacles = world.obstacles().map(|(_, obstacle)| &*obstacle.name);
    obstacles.chain(world.doors().map(|(_, door)| &*door.name)).chain(world.links().map(|(_, link)| &*link.name))
}
