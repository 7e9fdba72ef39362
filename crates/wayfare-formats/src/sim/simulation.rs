//! Runs a scene. Each step applies the events that are due, moves the obstacles that have a velocity, and steps the
//! crowd.

use std::path::PathBuf;

use wayfare::{Crowd, Error, Level, Snapshot, World};

use super::agents::{MoveOrder, SceneAgents};
use super::items::SceneItems;
use super::summary::Summary;
use crate::error::{ParseError, ReadError};
use crate::scene::{Action, MovingObstacle, Scene, Script, ScriptEvent, Stage};

/// A scene's agents in its world, with its events happening on time.
///
/// ```no_run
/// use wayfare::Progress;
/// use wayfare_formats::{BakeOptions, Scene, Simulation};
///
/// let scene = Scene::read("siege.toml")?;
/// let mut simulation = Simulation::new(&scene, scene.build(&BakeOptions::default(), &Progress::new())?)?;
/// while !simulation.is_finished() {
///     simulation.step()?;
///     println!("{:?}", simulation.crowd().events());
/// }
/// # Ok::<(), wayfare_formats::ReadError>(())
/// ```
#[derive(Debug)]
pub struct Simulation {
    path: PathBuf,
    pub(super) script: Script,
    pub(super) level: Option<Level>,
    /// How many events have happened.
    events_done: usize,
    /// How many of those events edited the world.
    pub(super) edits_done: usize,
    pub(super) moving_obstacles: Vec<MovingObstacle>,
    agents: SceneAgents,
    items: SceneItems,
    warnings: Vec<String>,
}

/// The saved state of a [`Simulation`], which it can [return to](Simulation::return_to).
#[derive(Debug)]
pub struct Bookmark {
    snapshot: Snapshot,
    events_done: usize,
    edits_done: usize,
    items: SceneItems,
    summary: Summary,
}

impl Simulation {
    /// Spawns a scene's agents in the world that it [built](Scene::build), and starts their moves.
    /// An agent's number in the scene is the index of its id. Manual links are crossed like any other.
    pub fn new(scene: &Scene, stage: Stage) -> Result<Self, ReadError> {
        Self::start(scene, stage).map_err(|fault| fault.in_file(&scene.path))
    }

    fn start(scene: &Scene, mut stage: Stage) -> Result<Self, ParseError> {
        let (script, items) = (scene.script.clone(), SceneItems::new(&stage.world));
        script.events.iter().try_for_each(|event| items.check(event))?;
        automate_links(&mut stage.world)?;
        let mut settings = script.crowd.clone();
        settings.threads = stage.threads;
        let crowd = Crowd::with_settings(stage.world, settings)?;
        let (mut agents, mut warnings) =
            (SceneAgents { crowd, ids: Vec::new(), summary: Summary::new() }, late_event_warnings(scene));
        for group in &script.groups {
            let off_mesh = agents.spawn(group, &stage.agent_types)?;
            let space = if group.flies() { "volume's free space" } else { "mesh" };
            let text = match off_mesh[..] {
                [] => continue,
                [number] => format!("agent {number} starts too far from the {space}"),
                [first, ..] => format!("agent {first} and {} more start too far from the {space}", off_mesh.len() - 1),
            };
            warnings.push(scene.warning(&group.span, "at", text));
        }
        for (group, target) in script.groups.iter().filter_map(|group| Some((group, group.target.as_ref()?))) {
            let order = MoveOrder { target, move_options: &group.move_options, span: &group.span, interrupts: false };
            agents.start(&script, &Vec::from_iter(group.numbers.clone()), &order)?;
        }
        Ok(Self {
            path: scene.path.clone(),
            script,
            level: stage.level,
            events_done: 0,
            edits_done: 0,
            moving_obstacles: stage.moving_obstacles,
            agents,
            items,
            warnings,
        })
    }

    /// Applies the events that are due, and advances everything by one tick. It can go on past the scene's end. An
    /// event that the crowd refuses is an error that gives its line.
    pub fn step(&mut self) -> Result<(), ReadError> {
        self.advance().map_err(|fault| fault.in_file(&self.path))
    }

    fn advance(&mut self) -> Result<(), ParseError> {
        let (script, agents) = (&self.script, &mut self.agents);
        while let Some(event) = script.events.get(self.events_done).filter(|event| event.tick <= agents.crowd.tick()) {
            self.events_done += 1;
            let Action::Command(selection, command) = &event.action else {
                self.items.edit(event, agents.crowd.world_mut())?;
                self.edits_done += 1;
                continue;
            };
            agents.command(script, selection, command, event)?;
        }
        let (dt, world) = ((1.0 / script.tick_rate) as f32, agents.crowd.world_mut());
        for &MovingObstacle { id, velocity } in &self.moving_obstacles {
            let obstacle = world.obstacle(id)?;
            world.move_obstacle(id, obstacle.position + velocity * dt, obstacle.rotation)?;
        }
        agents.crowd.step(dt)?;
        if agents.crowd.tick() == 1 && agents.crowd.world().around_settings().is_some() {
            // The world now knows where its agents are, so their starts can be left behind.
            agents.crowd.world_mut().set_bake_points(&[])?;
        }
        agents.summary.add(&agents.crowd);
        Ok(())
    }

    /// Saves the current state.
    pub fn bookmark(&self) -> Bookmark {
        Bookmark {
            snapshot: self.crowd().snapshot(),
            events_done: self.events_done,
            edits_done: self.edits_done,
            items: self.items.clone(),
            summary: self.summary().clone(),
        }
    }

    /// Restores a bookmark of this simulation, which may be from an earlier or a later tick.
    pub fn return_to(&mut self, bookmark: &Bookmark) {
        self.agents.crowd.restore(&bookmark.snapshot);
        self.events_done = bookmark.events_done;
        self.edits_done = bookmark.edits_done;
        self.items = bookmark.items.clone();
        self.agents.summary = bookmark.summary.clone();
    }

    /// How many steps make a second.
    pub fn tick_rate(&self) -> f64 {
        self.script.tick_rate
    }

    /// The agents, their world, and the events of the last step.
    pub fn crowd(&self) -> &Crowd {
        &self.agents.crowd
    }

    /// How many steps the scene lasts.
    pub fn ticks(&self) -> u64 {
        self.script.ticks
    }

    /// Whether the simulation has reached the scene's end.
    pub fn is_finished(&self) -> bool {
        self.crowd().tick() >= self.ticks()
    }

    /// The seconds simulated so far.
    pub fn time(&self) -> f64 {
        self.crowd().tick() as f64 / self.script.tick_rate
    }

    /// The totals so far.
    pub fn summary(&self) -> &Summary {
        &self.agents.summary
    }

    /// What is probably a mistake in the agents or the events, as sentences that name the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// Makes every manual link automatic, since there is no game to carry out a crossing.
fn automate_links(world: &mut World) -> Result<(), Error> {
    let manual: Vec<_> = world.links().filter(|(_, link)| link.manual).map(|(id, link)| (id, link.clone())).collect();
    for (id, mut link) in manual {
        link.manual = false;
        world.set_link(id, link)?;
    }
    world.publish().map(drop)
}

/// Returns a warning for the first event that comes after the scene's end, if there is one.
fn late_event_warnings(scene: &Scene) -> Vec<String> {
    let late = scene.script.events.iter().find(|event| event.tick >= scene.script.ticks);
    let warn = |event: &ScriptEvent| {
        scene.warning(&event.span, "time", "the scene ends before this event and any later one".into())
    };
    late.map(warn).into_iter().collect()
}
