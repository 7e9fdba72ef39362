//! What happens in a scene: its clock, its agents and its events.

use std::ops::{Range, RangeInclusive};

use glam::DMat3;
use wayfare::{CrowdSettings, DVec3, Quat, Vec3};

use super::cast::{self, Group, Roll};
use super::orders::{MANNER_KEYS, Manner, TARGET_KEYS, Target};
use super::solid::read_rotation;
use super::spot::Spot;
use super::table::Table;
use crate::error::Fault;
use crate::limits::MAX_SCENE_TICKS;

const ACTIONS: &[&str] = &["enable", "disable", "open", "shut", "move", "unload", "load", "agent", "select"];
const COMMANDS: &[&str] = &["goal", "follow", "patrol", "abort", "stop", "pause", "warp", "velocity", "speed", "keys"];
const EVENT_KEYS: &[&[&str]] = &[
    &["time", "to", "yaw"],
    ACTIONS,
    COMMANDS,
    &["back_and_forth", "wait", "resume_at_nearest", "interrupt"],
    MANNER_KEYS,
];

#[derive(Clone, Debug)]
pub(crate) struct Script {
    /// All but the threads.
    pub(crate) crowd: CrowdSettings,
    pub(crate) tick_rate: f64,
    pub(crate) ticks: u64,
    pub(crate) groups: Vec<Group>,
    /// In the order in which they happen.
    pub(crate) cues: Vec<Cue>,
}

impl Default for Script {
    fn default() -> Self {
        let mut crowd = CrowdSettings::default();
        crowd.seed = 1;
        Self { crowd, tick_rate: 30.0, ticks: 60 * 30, groups: Vec::new(), cues: Vec::new() }
    }
}

/// An `[[event]]`.
#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub(crate) spot: Spot,
    /// How many steps come before it.
    pub(crate) tick: u64,
    /// The one of [`ACTIONS`] that it has.
    pub(crate) key: &'static str,
    pub(crate) action: Action,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Enable(String, bool),
    Open(String, bool),
    Move(String, DVec3, Option<Quat>),
    /// A box by its lowest and highest corner, and whether to load it.
    Stream([DVec3; 2], bool),
    Command(Selection, Command),
}

/// The agents that an event is for.
#[derive(Clone, Debug)]
pub(crate) enum Selection {
    Numbers(Range<usize>),
    /// Those who are then in a box, by its lowest and highest corner, or within a radius of a point.
    InBox([DVec3; 2]),
    Within(DVec3, f32),
}

#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// The flag says that the move interrupts the one that the agent has.
    Start(Target, Box<Manner>, bool),
    Abort,
    Stop(bool),
    Pause(bool),
    Warp(DVec3),
    Steer(Vec3),
    Speed(f32),
    /// All keys that the agent holds from then on.
    Keys(Vec<u8>),
}

impl Script {
    /// The index of the group that has the agent with this number.
    pub(crate) fn group_of(&self, number: usize) -> usize {
        self.groups.partition_point(|group| group.numbers.end <= number)
    }

    pub(super) fn read(root: &Table<'_>) -> Result<Self, Fault> {
        let default = Self::default();
        let tick_rate = ranged(root, "tick_rate", 0.1..=10_000.0)?.unwrap_or(default.tick_rate);
        let seconds = ranged(root, "seconds", 0.0..=MAX_SCENE_TICKS as f64 / tick_rate)?;
        let ticks = (seconds.unwrap_or(default.ticks as f64 / default.tick_rate) * tick_rate).round() as u64;
        let (groups, roll) = cast::read(root)?;
        let mut cues = root.each("event", EVENT_KEYS, |table| read_cue(table, tick_rate, &roll))?;
        cues.sort_by(|a, b| a.0.total_cmp(&b.0));
        let cues = cues.into_iter().map(|(_, cue)| cue).collect();
        Ok(Self { crowd: read_crowd(root, default.crowd)?, tick_rate, ticks, groups, cues })
    }
}

fn read_crowd(root: &Table<'_>, mut crowd: CrowdSettings) -> Result<CrowdSettings, Fault> {
    root.set("seed", &mut crowd.seed)?;
    let Some(value) = root.value("crowd") else { return Ok(crowd) };
    let table = value.table(&[&["snap", "search_budget", "congestion", "flow_distance", "max_active_moves"]])?;
    table.set("snap", &mut crowd.snap)?;
    table.set("search_budget", &mut crowd.search_budget)?;
    table.set("congestion", &mut crowd.congestion)?;
    table.set("flow_distance", &mut crowd.flow_distance)?;
    crowd.max_active_moves = table.get("max_active_moves")?;
    crowd.validate().map(|()| crowd).map_err(|error| table.spot.blame(error))
}

fn ranged(table: &Table<'_>, key: &'static str, range: RangeInclusive<f64>) -> Result<Option<f64>, Fault> {
    match table.get(key)? {
        Some(value) if !range.contains(&value) => Err(table
            .spot
            .fault(key, format!("{key} must be from {} to {}, not {value}", range.start(), range.end().floor()))),
        value => Ok(value),
    }
}

/// With its time.
fn read_cue(table: &Table<'_>, tick_rate: f64, roll: &Roll) -> Result<(f64, Cue), Fault> {
    let time: f64 = table.need("time")?;
    ranged(table, "time", 0.0..=1e9)?;
    let lacks = |keys: &[&str]| table.spot.fault("", format!("this event needs one of the keys {}", keys.join(", ")));
    let key = table.one_of(ACTIONS)?.ok_or_else(|| lacks(ACTIONS))?;
    if key != "agent" && key != "select" {
        table
            .forbid(&[COMMANDS, TARGET_KEYS, MANNER_KEYS, &["interrupt"]].concat(), "goes only with agent or select")?;
    }
    if key != "move" {
        table.forbid(&["to", "yaw"], "goes only with move")?;
    }
    let action = match key {
        "enable" | "disable" => Action::Enable(table.need(key)?, key == "enable"),
        "open" | "shut" => Action::Open(table.need(key)?, key == "open"),
        "move" => {
            let rotation = read_rotation(table)?.as_quat();
            Action::Move(table.need(key)?, table.need("to")?, table.has("yaw").then_some(rotation))
        }
        "unload" | "load" => Action::Stream(read_box(table, key)?, key == "load"),
        _ => Action::Command(
            read_selection(table, key, roll)?,
            read_command(table, table.one_of(COMMANDS)?.ok_or_else(|| lacks(COMMANDS))?, roll)?,
        ),
    };
    // A time that is a whole number of ticks must not be rounded up to the next.
    let tick = (time * tick_rate - 1e-6).ceil() as u64;
    Ok((time, Cue { spot: table.spot.clone(), tick, key, action }))
}

fn read_selection(event: &Table<'_>, key: &'static str, roll: &Roll) -> Result<Selection, Fault> {
    if key == "agent" {
        return roll.find(&event.need(key)?).map(Selection::Numbers).map_err(|cause| event.spot.fault(key, cause));
    }
    let [table] = &event.tables(key, &[&["center", "size", "radius"]])?[..] else {
        return Err(event.spot.fault(key, "select must be one box or one ball"));
    };
    match table.one_of(&["size", "radius"])? {
        Some("radius") => Ok(Selection::Within(table.need("center")?, table.need("radius")?)),
        _ => read_box(event, key).map(Selection::InBox),
    }
}

fn read_command(table: &Table<'_>, key: &'static str, roll: &Roll) -> Result<Command, Fault> {
    if let Some(target) = Target::read(table, |who| roll.first(who))? {
        table.one_of(&["interrupt", "formation"])?;
        return Ok(Command::Start(target, Manner::read(table)?.into(), table.get("interrupt")?.unwrap_or(false)));
    }
    table.forbid(&[MANNER_KEYS, &["interrupt"]].concat(), "goes only with goal, follow or patrol")?;
    match key {
        "stop" => table.need(key).map(Command::Stop),
        "pause" => table.need(key).map(Command::Pause),
        "warp" => table.need(key).map(Command::Warp),
        "velocity" => table.need(key).map(Command::Steer),
        "speed" => table.need(key).map(Command::Speed),
        "keys" => table.need(key).map(Command::Keys),
        _ if table.need(key)? => Ok(Command::Abort),
        _ => Err(table.spot.fault(key, "abort = false would do nothing; leave the event out")),
    }
}

/// The corners of the upright box round it.
fn read_box(event: &Table<'_>, key: &'static str) -> Result<[DVec3; 2], Fault> {
    let [table] = &event.tables(key, &[&["center", "size", "yaw"]])?[..] else {
        return Err(event.spot.fault(key, format!("{key} must be one box")));
    };
    let (center, size): (DVec3, DVec3) = (table.need("center")?, table.need("size")?);
    if size.min_element() < 0.0 {
        return Err(table.spot.fault("size", "size must not be negative"));
    }
    let half = DMat3::from_quat(read_rotation(table)?).abs() * size / 2.0;
    Ok([center - half, center + half])
}
