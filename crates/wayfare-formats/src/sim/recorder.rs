//! Writes a simulation's trace, events and animation as it runs, each to a draft that replaces its file at the end.

use std::io::{self, Write};
use std::path::PathBuf;

use wayfare::{Agent, AgentType, Coloring, DVec3, Drawing};

use super::events::EventLine;
use super::simulation::Simulation;
use crate::drawing::{GifWriter, Marker, Picture};
use crate::error::WriteError;
use crate::escape::escape_controls;
use crate::file::PendingFile;
use crate::origin::to_world;
use crate::scene::MovingObstacle;
use crate::stamp::Stamp;

/// The least time from one frame to the next, in seconds.
const FRAME_TIME: f64 = 0.1;

/// About the most frames that an animation has. A longer scene gets fewer frames a second, which bounds the file.
const MAX_FRAMES: u64 = 1200;

/// The index of the marker colour that moving obstacles have, which is white.
const OBSTACLE_COLOR: usize = 2;

/// The files to write. The default has none.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recording {
    /// A CSV file with a row for each agent at each tick: `time,agent,x,y,z,vx,vy,vz,state,checksum`.
    /// Only the last row has a checksum, for [`is_replaceable`](crate::is_replaceable).
    pub trace: Option<PathBuf>,
    /// A file with a line of JSON for each event of the crowd. The last line also has a `checksum`.
    pub events: Option<PathBuf>,
    /// An animated GIF, which plays in real time.
    pub gif: Option<PathBuf>,
    /// The GIF's size and point of view; 800 pixels by default.
    pub picture: Picture,
}

impl Default for Recording {
    fn default() -> Self {
        Self { trace: None, events: None, gif: None, picture: Picture { size: 800, ..Picture::default() } }
    }
}

/// Writes the files of a [`Recording`] as a simulation runs. They replace older files only when the recorder is
/// [finished](Self::finish); dropping it leaves nothing behind. Positions are in the level's own coordinates.
#[derive(Debug)]
pub struct Recorder {
    trace: Option<PendingFile>,
    events: Option<PendingFile>,
    gif: Option<(PendingFile, Animation)>,
}

#[derive(Debug)]
struct Animation {
    writer: GifWriter,
    /// The world's version, and the number of edits, that the background shows.
    shown: (u64, usize),
    ticks_per_frame: u64,
}

impl Recorder {
    /// Opens the files, and records the state that the simulation starts in.
    pub fn new(simulation: &Simulation, recording: &Recording) -> Result<Self, WriteError> {
        let open =
            |path: &Option<PathBuf>, stamp| path.as_deref().map(|path| PendingFile::new(path, Some(stamp))).transpose();
        let (trace, events) = (open(&recording.trace, Stamp::Csv)?, open(&recording.events, Stamp::JsonLines)?);
        let mut recorder = Self { trace, events, gif: None };
        if let Some(trace) = &mut recorder.trace {
            // In a trace without rows, the header's last cell holds the stamp.
            let last = if simulation.crowd().agents().next().is_some() { "checksum" } else { "" };
            trace.write(|out| writeln!(out, "time,agent,x,y,z,vx,vy,vz,state,{last}"))?;
        }
        if let Some(mut gif) = open(&recording.gif, Stamp::Gif)? {
            let animation = gif.write(|_| Animation::new(simulation, &recording.picture))?;
            recorder.gif = Some((gif, animation));
        }
        recorder.record(simulation).map(|()| recorder)
    }

    /// Records the last step. Call it after each.
    pub fn record(&mut self, simulation: &Simulation) -> Result<(), WriteError> {
        if let Some(trace) = &mut self.trace {
            trace.write(|out| write_rows(out, simulation))?;
        }
        if let Some(events) = &mut self.events {
            events.write(|out| write_events(out, simulation))?;
        }
        if let Some((gif, animation)) = &mut self.gif {
            gif.write(|out| animation.record(out, simulation))?;
        }
        Ok(())
    }

    /// Completes the files, and replaces any older ones with them.
    pub fn finish(self) -> Result<(), WriteError> {
        let mut drafts: Vec<PendingFile> = self.trace.into_iter().chain(self.events).collect();
        if let Some((mut gif, animation)) = self.gif {
            gif.write(|out| animation.writer.finish(out))?;
            drafts.push(gif);
        }
        // All drafts are synced first, so that a full disk is noticed before any file is replaced.
        drafts.iter_mut().try_for_each(PendingFile::sync)?;
        drafts.into_iter().try_for_each(PendingFile::commit)
    }
}

fn write_rows(out: &mut impl Write, simulation: &Simulation) -> io::Result<()> {
    let (time, origin) = (simulation.time().to_string(), simulation.crowd().world().mesh().origin());
    simulation.crowd().agents().try_for_each(|agent| {
        let (DVec3 { x, y, z }, [vx, vy, vz]) = (to_world(origin, agent.position()), agent.velocity().to_array());
        writeln!(out, "{time},{},{x},{y},{z},{vx},{vy},{vz},{},", agent.id().index(), agent.state().name())
    })
}

fn write_events(out: &mut impl Write, simulation: &Simulation) -> io::Result<()> {
    let crowd = simulation.crowd();
    // The first step reports the events from before it too, so writing them now would double them.
    for event in crowd.events().iter().filter(|_| crowd.tick() > 0) {
        let line = serde_json::to_string(&EventLine::new(event, crowd.world(), simulation.script.tick_rate))?;
        writeln!(out, "{}", escape_controls(&line))?;
    }
    Ok(())
}

impl Animation {
    fn new(simulation: &Simulation, picture: &Picture) -> io::Result<Self> {
        let least = (FRAME_TIME * simulation.script.tick_rate).round().max(1.0) as u64;
        let ticks_per_frame = least.max(simulation.ticks().div_ceil(MAX_FRAMES));
        Ok(Self {
            writer: GifWriter::new(&background(simulation), picture)?,
            shown: background_version(simulation),
            ticks_per_frame,
        })
    }

    fn record(&mut self, out: &mut impl Write, simulation: &Simulation) -> io::Result<()> {
        let (crowd, script) = (simulation.crowd(), &simulation.script);
        if !crowd.tick().is_multiple_of(self.ticks_per_frame) && crowd.tick() != script.ticks {
            return Ok(());
        }
        if std::mem::replace(&mut self.shown, background_version(simulation)) != self.shown {
            self.writer.set_background(&background(simulation));
        }
        let agents = crowd.agents().map(|agent| {
            let (&Agent { radius, height, fly, .. }, color_index) =
                (agent.settings(), script.group_of(agent.id().index()));
            if fly {
                Marker::ball(agent.position(), radius, color_index)
            } else {
                Marker { feet: agent.position(), radius, height, color_index }
            }
        });
        let obstacles = simulation.moving_obstacles.iter().filter_map(|&MovingObstacle { id, .. }| {
            let obstacle = crowd.world().obstacle(id).ok().filter(|obstacle| obstacle.enabled)?;
            let radius = obstacle.shape.to_mesh().ok()?.vertices().iter().map(|at| at.length()).fold(0.0, f32::max);
            Some(Marker::ball(obstacle.position, radius, OBSTACLE_COLOR))
        });
        let markers = agents.chain(obstacles);
        self.writer.add_frame(out, markers.collect(), self.ticks_per_frame as f64 / script.tick_rate)
    }
}

/// Returns a value that changes whenever the background has to be drawn again.
fn background_version(simulation: &Simulation) -> (u64, usize) {
    (simulation.crowd().world().version(), simulation.edits_done)
}

fn background(simulation: &Simulation) -> Drawing {
    let world = simulation.crowd().world();
    let mut drawing = Drawing::new(world.mesh().origin());
    if let Some(level) = &simulation.level {
        drawing.add_level(level);
    }
    let is_still = |id| simulation.moving_obstacles.iter().all(|moving| moving.id != id);
    drawing
        .add_mesh(world.mesh(), Coloring::Areas)
        .add_obstacles(world, is_still)
        .add_links(world, AgentType::default());
    if let Some(volume) = world.volume().filter(|_| world.mesh().tile_count() == 0) {
        drawing.add_bounds(volume);
    }
    drawing
}
