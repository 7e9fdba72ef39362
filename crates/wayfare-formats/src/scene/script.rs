//! The part of a scene that a simulation runs: its clock, its crowd settings, its agents and its events.

use std::ops::{Range, RangeInclusive};

use glam::DMat3;
use wayfare::{CrowdSettings, DVec3, Quat, Vec3};

use super::agents::{self, AgentNumbers, GroupSpec};
use super::moves::{MOVE_OPTION_KEYS, MoveOptions, TARGET_KEYS, TargetSpec};
use super::shape::read_rotation;
use super::span::TableSpan;
use super::table::Table;
use crate::error::ParseError;
use crate::limits::MAX_SCENE_TICKS;

const ACTIONS: &[&str] = &["enable", "disable", "open", "shut", "move", "unload", "load", "agent", "select"];
const COMMANDS: &[&str] = &["goal", "follow", "patrol", "flee", "abort", "stop", "pause", "warp", "velocity", "speed", "keys"];
const EVENT_KEYS: &[&[&str]] = &[
    &["time", "to", "yaw"],
    ACTIONS,
    COMMANDS,
    &["back_and_forth", "wait", "resume_at_nearest", "interrupt"],
    MOVE_OPTION_KEYS,
];

#[derive(Clone, Debug)]
pub(crate) struct Script {
    /// The crowd's settings, except for the thread count, which comes from the stage.
    pub(crate) crowd: CrowdSettings,
    /// Steps a second.
    pub(crate) tick_rate: f64,
    /// How many steps the scene lasts.
    pub(crate) ticks: u64,
    pub(crate) groups: Vec<GroupSpec>,
    /// The events, in the order in which they happen.
    pub(crate) events: Vec<ScriptEvent>,
}

impl Default for Script {
    fn default() -> Self {
        let mut crowd = CrowdSettings::default();
        crowd.seed = 1;
        Self { crowd, tick_rate: 30.0, ticks: 60 * 30, groups: Vec::new(), events: Vec::new() }
    }
}

/// An `[[event]]`.
#[derive(Clone, Debug)]
pub(crate) struct ScriptEvent {
    pub(crate) span: TableSpan,
    /// How many steps are taken before the event happens.
    pub(crate) tick: u64,
    /// The key from [`ACTIONS`] that the event has, at which errors are reported.
    pub(crate) key: &'static str,
    pub(crate) action: Action,
}

/// What an event does. All but `Command` edit the world.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Enable {
        name: String,
        enabled: bool,
    },
    Open {
        name: String,
        open: bool,
    },
    Move {
        name: String,
        to: DVec3,
        rotation: Option<Quat>,
    },
    /// Loads or unloads the tiles in a box, given by its lowest and highest corner.
    Stream {
        corners: [DVec3; 2],
        load: bool,
    },
    Command(Selection, Command),
}

/// The agents that an event is for.
#[derive(Clone, Debug)]
pub(crate) enum Selection {
    Numbers(Range<usize>),
    /// The agents that are in a box when the event happens. The box is given by its lowest and highest corner.
    InBox([DVec3; 2]),
    /// The agents that are within a radius of a point when the event happens.
    Within(DVec3, f32),
}

/// What an event tells each selected agent to do.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    Start {
        target: TargetSpec,
        move_options: Box<MoveOptions>,
        interrupts: bool,
    },
    Abort,
    Stop(bool),
    Pause(bool),
    Warp(DVec3),
    Steer(Vec3),
    Speed(f32),
    /// Replaces all keys that the agent holds.
    Keys(Vec<u8>),
}

impl Script {
    /// The index of the group that has the agent with this number.
    pub(crate) fn group_of(&self, number: usize) -> usize {
        self.groups.partition_point(|group| group.numbers.end <= number)
    }

    pub(super) fn read(root: &Table<'_>) -> Result<Self, ParseError> {
        let default = Self::default();
        let tick_rate = read_in_range(root, "tick_rate", 0.1..=10_000.0)?.unwrap_or(default.tick_rate);
        let seconds = read_in_range(root, "seconds", 0.0..=MAX_SCENE_TICKS as f64 / tick_rate)?;
        let ticks = (seconds.unwrap_or(default.ticks as f64 / default.tick_rate) * tick_rate).round() as u64;
        let (groups, numbering) = agents::read(root)?;
        let mut events = root.each("event", EVENT_KEYS, |table| read_event(table, tick_rate, &numbering))?;
        events.sort_by(|a, b| a.0.total_cmp(&b.0));
        let events = events.into_iter().map(|(_, event)| event).collect();
        Ok(Self { crowd: read_crowd(root, default.crowd)?, tick_rate, ticks, groups, events })
    }
}

fn read_crowd(root: &Table<'_>, mut crowd: CrowdSettings) -> Result<CrowdSettings, ParseError> {
    root.set("seed", &mut crowd.seed)?;
    let Some(value) = root.value("crowd") else { return Ok(crowd) };
    let table = value.table(&[&["snap", "search_budget", "congestion", "flow_distance", "max_active_moves"]])?;
    table.set("snap", &mut crowd.snap)?;
    table.set("search_budget", &mut crowd.search_budget)?;
    table.set("congestion", &mut crowd.congestion)?;
    table.set("flow_distance", &mut crowd.flow_distance)?;
    crowd.max_active_moves = table.get("max_active_moves")?;
    crowd.validate().map(|()| crowd).map_err(|error| table.span.locate(error))
}

fn read_in_range(table: &Table<'_>, key: &'static str, range: RangeInclusive<f64>) -> Result<Option<f64>, ParseError> {
    match table.get(key)? {
        Some(value) if !range.contains(&value) => Err(table
            .span
            .fault(key, format!("{key} must be from {} to {}, not {value}", range.start(), range.end().floor()))),
        value => Ok(value),
    }
}

/// Reads an event, and returns it with its time in seconds, by which events are sorted.
fn read_event(table: &Table<'_>, tick_rate: f64, numbering: &AgentNumbers) -> Result<(f64, ScriptEvent), ParseError> {
    let time: f64 = table.require("time")?;
    read_in_range(table, "time", 0.0..=1e9)?;
    let lacks = |keys: &[&str]| table.span.fault("", format!("this event needs one of the keys {}", keys.join(", ")));
    let key = table.one_of(ACTIONS)?.ok_or_else(|| lacks(ACTIONS))?;
    if key != "agent" && key != "select" {
        table.forbid(
            &[COMMANDS, TARGET_KEYS, MOVE_OPTION_KEYS, &["interrupt"]].concat(),
            "goes only with agent or select",
        )?;
    }
    if key != "move" {
        table.forbid(&["to", "yaw"], "goes only with move")?;
    }
    let action = match key {
        "enable" | "disable" => Action::Enable { name: table.require(key)?, enabled: key == "enable" },
        "open" | "shut" => Action::Open { name: table.require(key)?, open: key == "open" },
        "move" => {
            let rotation = read_rotation(table)?.as_quat();
            Action::Move {
                name: table.require(key)?,
                to: table.require("to")?,
                rotation: table.has("yaw").then_some(rotation),
            }
        }
        "unload" | "load" => Action::Stream { corners: read_box(table, key)?, load: key == "load" },
        _ => Action::Command(
            read_selection(table, key, numbering)?,
            read_command(table, table.one_of(COMMANDS)?.ok_or_else(|| lacks(COMMANDS))?, numbering)?,
        ),
    };
    // A time that is a whole number of ticks must not be rounded up to the next.
    let tick = (time * tick_rate - 1e-6).ceil() as u64;
    Ok((time, ScriptEvent { span: table.span.clone(), tick, key, action }))
}

fn read_selection(event: &Table<'_>, key: &'static str, numbering: &AgentNumbers) -> Result<Selection, ParseError> {
    if key == "agent" {
        return numbering
            .find(&event.require(key)?)
            .map(Selection::Numbers)
            .map_err(|cause| event.span.fault(key, cause));
    }
    let [table] = &event.tables(key, &[&["center", "size", "radius"]])?[..] else {
        return Err(event.span.fault(key, "select must be one box or one ball"));
    };
    match table.one_of(&["size", "radius"])? {
        Some("radius") => Ok(Selection::Within(table.require("center")?, table.require("radius")?)),
        _ => read_box(event, key).map(Selection::InBox),
    }
}

fn read_command(table: &Table<'_>, key: &'static str, numbering: &AgentNumbers) -> Result<Command, ParseError> {
    if let Some(target) = TargetSpec::read(table, |who| numbering.find(who))? {
        table.one_of(&["interrupt", "formation"])?;
        let move_options = MoveOptions::read(table)?.into();
        return Ok(Command::Start { target, move_options, interrupts: table.get("interrupt")?.unwrap_or(false) });
    }
    table.forbid(&[MOVE_OPTION_KEYS, &["interrupt"]].concat(), "goes only with goal, follow, patrol or flee")?;
    match key {
        "stop" => table.require(key).map(Command::Stop),
        "pause" => table.require(key).map(Command::Pause),
        "warp" => table.require(key).map(Command::Warp),
        "velocity" => table.require(key).map(Command::Steer),
        "speed" => table.require(key).map(Command::Speed),
        "keys" => table.require(key).map(Command::Keys),
        _ if table.require(key)? => Ok(Command::Abort),
        _ => Err(table.span.fault(key, "abort = false would do nothing; leave the event out")),
    }
}

/// Reads a box that may be turned, and returns the lowest and highest corner of its axis-aligned bounds.
fn read_box(event: &Table<'_>, key: &'static str) -> Result<[DVec3; 2], ParseError> {
    let [table] = &event.tables(key, &[&["center", "size", "yaw"]])?[..] else {
        return Err(event.span.fault(key, format!("{key} must be one box")));
    };
    let (center, size): (DVec3, DVec3) = (table.require("center")?, table.require("size")?);
    if size.min_element() < 0.0 {
        return Err(table.span.fault("size", "size must not be negative"));
    }
    let half = DMat3::from_quat(read_rotation(table)?).abs() * size / 2.0;
    Ok([center - half, center + half])
}
