//! The keys that describe a move: its target (a goal, an agent, a patrol or threats to flee) and its options. Agents,
//! groups and events share them.

use std::ops::Range;

use wayfare::limits::MAX_THREATS;
use wayfare::{AgentId, DVec3, Facing, Flee, Formation, Move, Patrol, Projection, Vec3};

use super::table::{FromValue, Table, Value};
use crate::error::ParseError;
use crate::origin::to_local;

pub(super) const TARGET_KEYS: &[&str] = &["goal", "follow", "patrol", "back_and_forth", "wait", "resume_at_nearest", "flee", "threats", "threat_points", "flee_within"];
pub(super) const MOVE_OPTION_KEYS: &[&str] = &[
    "accept",
    "allow_partial",
    "timeout",
    "add_agent_radius",
    "add_target_radius",
    "straight",
    "goal_snap",
    "look_at",
    "move_priority",
    "stuck_seconds",
    "stuck_progress",
    "retries",
    "backoff",
    "teleport",
    "repath_interval",
    "repath_distance",
    "gather",
    "range",
    "eye_height",
    "keep_following",
    "offset",
    "face",
    "formation",
    "formation_spacing",
];

/// An agent by its number, or an agent or a group by its name.
#[derive(Clone, Debug)]
pub(super) enum NameOrNumber {
    Number(usize),
    Name(String),
}

impl FromValue for NameOrNumber {
    fn read(value: Value<'_>) -> Result<Self, ParseError> {
        match value.is_text() {
            true => String::read(value).map(Self::Name),
            false => usize::read(value).map(Self::Number).map_err(|_| value.must_be("an agent's number or name")),
        }
    }
}

/// Where a move goes. Points are in the level's own coordinates.
#[derive(Clone, Debug)]
pub(crate) enum TargetSpec {
    Goal(DVec3),
    /// Follows the agent with this number.
    Follow(usize),
    /// Walks a route. Each waypoint comes with the seconds to wait there.
    Patrol {
        waypoints: Vec<(DVec3, f32)>,
        back_and_forth: bool,
        resume_at_nearest: bool,
    },
    /// Flees from the agents with these numbers, and from points.
    Flee {
        safe_distance: f32,
        within: Option<f32>,
        agents: Vec<usize>,
        points: Vec<DVec3>,
    },
}

impl TargetSpec {
    /// Reads the target, if the table has one. `find` gives the numbers of an agent or a group.
    pub(super) fn read(
        table: &Table<'_>,
        find: impl Fn(&NameOrNumber) -> Result<Range<usize>, String>,
    ) -> Result<Option<Self>, ParseError> {
        let given = table.one_of(&["goal", "follow", "patrol", "flee"])?;
        if given != Some("flee") {
            table.forbid(&["threats", "threat_points", "flee_within"], "goes only with flee")?;
        }
        if given != Some("patrol") {
            table.forbid(&["back_and_forth", "wait", "resume_at_nearest"], "goes only with patrol")?;
        }
        Ok(Some(match given {
            None => return Ok(None),
            Some("goal") => Self::Goal(table.require("goal")?),
            Some("follow") => {
                Self::Follow(find(&table.require("follow")?).map_err(|cause| table.span.fault("follow", cause))?.start)
            }
            Some("flee") => Self::read_flee(table, find)?,
            Some(_) => Self::read_patrol(table)?,
        }))
    }

    fn read_flee(
        table: &Table<'_>,
        find: impl Fn(&NameOrNumber) -> Result<Range<usize>, String>,
    ) -> Result<Self, ParseError> {
        let (mut agents, points) = (Vec::new(), table.get::<Vec<DVec3>>("threat_points")?.unwrap_or_default());
        for who in table.get::<Vec<NameOrNumber>>("threats")?.unwrap_or_default() {
            // One too many is enough for the error below.
            let numbers = find(&who).map_err(|cause| table.span.fault("threats", cause))?;
            agents.extend(numbers.take(MAX_THREATS + 1 - agents.len()));
        }
        if !(1..=MAX_THREATS).contains(&(agents.len() + points.len())) {
            let cause = format!("flee needs from 1 to {MAX_THREATS} threats, given as threats or threat_points");
            return Err(table.span.fault("flee", cause));
        }
        Ok(Self::Flee { safe_distance: table.require("flee")?, within: table.get("flee_within")?, agents, points })
    }

    fn read_patrol(table: &Table<'_>) -> Result<Self, ParseError> {
        let (points, waits): (Vec<DVec3>, Vec<f32>) =
            (table.require("patrol")?, table.get("wait")?.unwrap_or(vec![0.0]));
        if waits.len() != 1 && waits.len() != points.len() {
            let cause = format!("wait must be one number, or one for each of the {} waypoints", points.len());
            return Err(table.span.fault("wait", cause));
        }
        let waypoints = points.into_iter().zip(waits.into_iter().cycle()).collect();
        let (back_and_forth, resume_at_nearest) = (table.get("back_and_forth")?, table.get("resume_at_nearest")?);
        Ok(Self::Patrol {
            waypoints,
            back_and_forth: back_and_forth.unwrap_or(false),
            resume_at_nearest: resume_at_nearest.unwrap_or(false),
        })
    }

    /// Makes a move whose points are relative to `origin`. `agents` holds the id of each agent number.
    pub(crate) fn to_move(&self, origin: DVec3, agents: &[AgentId]) -> Move {
        match self {
            Self::Goal(goal) => Move::to(to_local(origin, *goal)),
            Self::Follow(number) => Move::follow(agents[*number]),
            Self::Patrol { waypoints, back_and_forth, resume_at_nearest } => {
                let empty = if *back_and_forth { Patrol::back_and_forth() } else { Patrol::looping() };
                let add = |patrol: Patrol, &(point, wait): &(DVec3, f32)| patrol.through(to_local(origin, point), wait);
                Move::patrol(waypoints.iter().fold(empty, add).resume_at_nearest(*resume_at_nearest))
            }
            Self::Flee { safe_distance, within, agents: numbers, points } => {
                let flee = within.iter().fold(Flee::until(*safe_distance), |flee, &cost| flee.within(cost));
                let flee = numbers.iter().fold(flee, |flee, &number| flee.from_agent(agents[number]));
                Move::flee(points.iter().fold(flee, |flee, &point| flee.from_point(to_local(origin, point))))
            }
        }
    }
}

/// The options of a move that a table gives. Those that it omits keep the move's defaults.
#[derive(Clone, Debug)]
pub(crate) struct MoveOptions {
    accept: Option<f32>,
    allow_partial: Option<bool>,
    timeout: Option<f32>,
    add_agent_radius: Option<bool>,
    add_target_radius: Option<bool>,
    straight: Option<bool>,
    goal_snap: Option<f32>,
    look_at: Option<DVec3>,
    move_priority: Option<u8>,
    stuck_seconds: Option<f32>,
    stuck_progress: Option<f32>,
    retries: Option<u32>,
    backoff: Option<f32>,
    teleport: Option<bool>,
    repath_interval: Option<f32>,
    repath_distance: Option<f32>,
    gather: Option<bool>,
    range: Option<f32>,
    eye_height: Option<f32>,
    keep_following: Option<bool>,
    offset: Option<Vec3>,
    face: Option<Vec3>,
    /// The formation that the agents of one order take up at their goal.
    pub(crate) formation: Option<Formation>,
}

impl MoveOptions {
    pub(super) fn read(table: &Table<'_>) -> Result<Self, ParseError> {
        table.one_of(&["look_at", "face"])?;
        Ok(Self {
            accept: table.get("accept")?,
            allow_partial: table.get("allow_partial")?,
            timeout: table.get("timeout")?,
            add_agent_radius: table.get("add_agent_radius")?,
            add_target_radius: table.get("add_target_radius")?,
            straight: table.get("straight")?,
            goal_snap: table.get("goal_snap")?,
            look_at: table.get("look_at")?,
            move_priority: table.get("move_priority")?,
            stuck_seconds: table.get("stuck_seconds")?,
            stuck_progress: table.get("stuck_progress")?,
            retries: table.get("retries")?,
            backoff: table.get("backoff")?,
            teleport: table.get("teleport")?,
            repath_interval: table.get("repath_interval")?,
            repath_distance: table.get("repath_distance")?,
            gather: table.get("gather")?,
            range: table.get("range")?,
            eye_height: table.get("eye_height")?,
            keep_following: table.get("keep_following")?,
            offset: table.get("offset")?,
            face: table.get("face")?,
            formation: read_formation(table)?,
        })
    }

    pub(crate) fn apply(&self, order: &mut Move, origin: DVec3) {
        set(&mut order.accept, self.accept);
        set(&mut order.allow_partial, self.allow_partial);
        set(&mut order.timeout, self.timeout.map(Some));
        set(&mut order.add_agent_radius, self.add_agent_radius);
        set(&mut order.add_target_radius, self.add_target_radius);
        set(&mut order.gather, self.gather);
        set(&mut order.straight, self.straight);
        set(&mut order.projection, self.goal_snap.map(Projection::Within));
        set(&mut order.facing, self.look_at.map(|point| Facing::Point(to_local(origin, point))));
        set(&mut order.priority, self.move_priority);
        set(&mut order.stuck.seconds, self.stuck_seconds);
        set(&mut order.stuck.progress, self.stuck_progress);
        set(&mut order.stuck.retries, self.retries);
        set(&mut order.stuck.backoff, self.backoff);
        set(&mut order.stuck.teleport, self.teleport);
        set(&mut order.repath_interval, self.repath_interval);
        set(&mut order.repath_distance, self.repath_distance);
        set(&mut order.range, self.range);
        set(&mut order.eye_height, self.eye_height);
        set(&mut order.keep_following, self.keep_following);
        set(&mut order.offset, self.offset);
        set(&mut order.facing, self.face.map(Facing::OnArrival));
    }

    /// Returns the options that an agent keeps for the moves that events give it. The others only make sense for one
    /// target.
    pub(crate) fn for_later_moves(&self) -> Self {
        Self {
            range: None,
            eye_height: None,
            keep_following: None,
            offset: None,
            face: None,
            formation: None,
            ..self.clone()
        }
    }
}

fn read_formation(table: &Table<'_>) -> Result<Option<Formation>, ParseError> {
    let shapes = [
        ("block", Formation::block as fn() -> Formation),
        ("line", Formation::line),
        ("triangle", Formation::triangle),
        ("wedge", Formation::wedge),
        ("circle", Formation::circle),
    ];
    let Some(shape) = table.choice("formation", &shapes)? else {
        return table.forbid(&["formation_spacing"], "goes only with formation").map(|()| None);
    };
    table.forbid(&["follow", "patrol", "flee"], "does not go with formation, which needs a goal")?;
    match table.get("formation_spacing")?.unwrap_or(0.0) {
        spacing @ 0.0..=1000.0 => Ok(Some(shape().spacing(spacing))),
        _ => Err(table.span.fault("formation_spacing", "formation_spacing must be from 0 to 1000")),
    }
}

fn set<T>(field: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *field = value;
    }
}
