//! A scene, one tick at a time.

use std::path::PathBuf;

use wayfare::{Crowd, Error, Level, ObstacleId, Snapshot, Vec3, World};

use super::players::{Order, Players};
use super::props::Props;
use super::summary::Summary;
use crate::error::{Fault, ReadError};
use crate::scene::{Action, Cue, Scene, Script, Stage};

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
    cues_done: usize,
    /// How many of those were for the world.
    pub(super) edits_done: usize,
    pub(super) drifts: Vec<(ObstacleId, Vec3)>,
    players: Players,
    props: Props,
    warnings: Vec<String>,
}

/// A moment of a [`Simulation`], to go back to.
#[derive(Debug)]
pub struct Bookmark {
    snapshot: Snapshot,
    done: [usize; 2],
    props: Props,
    summary: Summary,
}

impl Simulation {
    /// Spawns a scene's agents in the world that it [built](Scene::build), and starts their moves.
    /// An agent's number in the scene is the index of its id. Manual links are crossed like any other.
    pub fn new(scene: &Scene, stage: Stage) -> Result<Self, ReadError> {
        Self::start(scene, stage).map_err(|fault| fault.in_file(&scene.path))
    }

    fn start(scene: &Scene, mut stage: Stage) -> Result<Self, Fault> {
        let (script, props) = (scene.script.clone(), Props::new(&stage.world));
        script.cues.iter().try_for_each(|cue| props.check(cue))?;
        automate_links(&mut stage.world)?;
        let mut settings = script.crowd.clone();
        settings.threads = stage.threads;
        let crowd = Crowd::with_settings(stage.world, settings)?;
        let (mut players, mut warnings) = (Players { crowd, ids: Vec::new(), summary: Summary::new() }, doubts(scene));
        for group in &script.groups {
            let astray = players.spawn(group, &stage.agent_types)?;
            let space = if group.flies() { "volume's free space" } else { "mesh" };
            let text = match astray[..] {
                [] => continue,
                [number] => format!("agent {number} starts too far from the {space}"),
                [first, ..] => format!("agent {first} and {} more start too far from the {space}", astray.len() - 1),
            };
            warnings.push(scene.warning(&group.spot, "at", text));
        }
        for (group, target) in script.groups.iter().filter_map(|group| Some((group, group.target.as_ref()?))) {
            let order = Order { target, manner: &group.manner, spot: &group.spot, interrupts: false };
            players.start(&script, &Vec::from_iter(group.numbers.clone()), &order)?;
        }
        Ok(Self {
            path: scene.path.clone(),
            script,
            level: stage.level,
            cues_done: 0,
            edits_done: 0,
            drifts: stage.drifts,
            players,
            props,
            warnings,
        })
    }

    /// Lets the events that are due happen, and moves everything on by one tick. It can go on past the scene's end.
    /// An event that the crowd refuses is an error that gives its line.
    pub fn step(&mut self) -> Result<(), ReadError> {
        self.advance().map_err(|fault| fault.in_file(&self.path))
    }

    fn advance(&mut self) -> Result<(), Fault> {
        let (script, players) = (&self.script, &mut self.players);
        while let Some(cue) = script.cues.get(self.cues_done).filter(|cue| cue.tick <= players.crowd.tick()) {
            self.cues_done += 1;
            let Action::Command(selection, command) = &cue.action else {
                self.props.edit(cue, players.crowd.world_mut())?;
                self.edits_done += 1;
                continue;
            };
            players.command(script, selection, command, cue)?;
        }
        let (dt, world) = ((1.0 / script.tick_rate) as f32, players.crowd.world_mut());
        for &(id, velocity) in &self.drifts {
            let obstacle = world.obstacle(id)?;
            world.move_obstacle(id, obstacle.position + velocity * dt, obstacle.rotation)?;
        }
        players.crowd.step(dt)?;
        players.summary.add(&players.crowd);
        Ok(())
    }

    /// This moment.
    pub fn bookmark(&self) -> Bookmark {
        let (snapshot, done) = (self.crowd().snapshot(), [self.cues_done, self.edits_done]);
        Bookmark { snapshot, done, props: self.props.clone(), summary: self.summary().clone() }
    }

    /// Goes back, or on, to a bookmark of this simulation.
    pub fn return_to(&mut self, bookmark: &Bookmark) {
        self.players.crowd.restore(&bookmark.snapshot);
        ([self.cues_done, self.edits_done], self.props) = (bookmark.done, bookmark.props.clone());
        self.players.summary = bookmark.summary.clone();
    }

    /// How many steps make a second.
    pub fn tick_rate(&self) -> f64 {
        self.script.tick_rate
    }

    /// The agents, their world, and the events of the last step.
    pub fn crowd(&self) -> &Crowd {
        &self.players.crowd
    }

    /// How many steps the scene lasts.
    pub fn ticks(&self) -> u64 {
        self.script.ticks
    }

    /// Whether it has taken that many.
    pub fn is_finished(&self) -> bool {
        self.crowd().tick() >= self.ticks()
    }

    /// The seconds simulated so far.
    pub fn time(&self) -> f64 {
        self.crowd().tick() as f64 / self.script.tick_rate
    }

    /// The totals so far.
    pub fn summary(&self) -> &Summary {
        &self.players.summary
    }

    /// What is probably a mistake in the agents or the events, as sentences that name the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// There is no game to hand a crossing to.
fn automate_links(world: &mut World) -> Result<(), Error> {
    let manual: Vec<_> = world.links().filter(|(_, link)| link.manual).map(|(id, link)| (id, link.clone())).collect();
    for (id, mut link) in manual {
        link.manual = false;
        world.set_link(id, link)?;
    }
    world.publish().map(drop)
}

/// Warns of events that will not happen.
fn doubts(scene: &Scene) -> Vec<String> {
    let late = scene.script.cues.iter().find(|cue| cue.tick >= scene.script.ticks);
    let warn =
        |cue: &Cue| scene.warning(&cue.spot, "time", "the scene ends before this event and any later one".into());
    late.map(warn).into_iter().collect()
}
