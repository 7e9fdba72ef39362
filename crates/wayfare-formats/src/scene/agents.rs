//! A scene's `[[agent]]` and `[[group]]` tables. Agents are numbered from 0, and a group stands in a grid.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::DQuat;
use wayfare::{Agent, Avoidance, DVec3, NavMesh, Vec3, World};

use super::items::{find_area, find_type};
use super::moves::{MOVE_OPTION_KEYS, MoveOptions, NameOrNumber, TARGET_KEYS, TargetSpec};
use super::shape::read_rotation;
use super::span::{TableSpan, WithLine, check_unique, unknown};
use super::table::{NamedValues, Table};
use crate::error::ParseError;
use crate::limits::MAX_SCENE_AGENTS;
use crate::origin::to_local;

/// The keys that describe the agent itself, as opposed to its move.
const SETTING_KEYS: &[&str] = &[
    "name",
    "at",
    "yaw",
    "agent_type",
    "radius",
    "height",
    "speed",
    "acceleration",
    "turn_rate",
    "stopping_distance",
    "auto_brake",
    "priority",
    "avoidance",
    "layers",
    "avoids",
    "separation",
    "clearance",
    "smooth",
    "keep_place",
    "wait_at_doors",
    "flow",
    "costs",
    "exclude",
    "include",
    "keys",
    "fly",
    "altitude",
];
const AGENT_KEYS: &[&[&str]] = &[SETTING_KEYS, TARGET_KEYS, MOVE_OPTION_KEYS];
const GROUP_KEYS: &[&[&str]] =
    &[SETTING_KEYS, TARGET_KEYS, MOVE_OPTION_KEYS, &["count", "columns", "spacing", "keep_places"]];

/// The default distance between neighbours in a group, in radii. It leaves 0.8 of a radius between their bodies.
const SPACING: f64 = 2.8;

/// The range of agent numbers that each named agent or group has.
pub(super) struct AgentNumbers {
    count: usize,
    names: BTreeMap<String, Range<usize>>,
}

impl AgentNumbers {
    pub(super) fn find(&self, who: &NameOrNumber) -> Result<Range<usize>, String> {
        match who {
            &NameOrNumber::Number(number) if number < self.count => Ok(number..number + 1),
            NameOrNumber::Number(number) => {
                Err(format!("there is no agent {number}; the scene has {}, numbered from 0", self.count))
            }
            NameOrNumber::Name(name) => {
                let known = self.names.keys().map(String::as_str);
                self.names.get(name).cloned().ok_or_else(|| unknown("agent or group", name, known))
            }
        }
    }
}

/// Agents that differ only in their positions. An `[[agent]]` is a group of one.
#[derive(Clone, Debug)]
pub(crate) struct GroupSpec {
    pub(crate) span: TableSpan,
    pub(crate) numbers: Range<usize>,
    pub(crate) at: DVec3,
    pub(crate) target: Option<TargetSpec>,
    pub(crate) move_options: MoveOptions,
    /// Whether each member's goal is offset from the group's goal as its start is from `at`.
    pub(crate) keep_places: bool,
    rotation: DQuat,
    columns: Option<usize>,
    spacing: Option<f64>,
    /// The settings that do not depend on the world. [`Self::agent`] adds the fields below.
    agent: Agent,
    agent_type: Option<WithLine<String>>,
    radius: Option<f32>,
    height: Option<f32>,
    costs: Vec<(String, WithLine<f32>)>,
    excluded: Vec<WithLine<String>>,
    included: Vec<WithLine<String>>,
}

/// Reads and numbers all agents. The `[[agent]]` tables get the first numbers, wherever the groups stand in the file.
pub(super) fn read(root: &Table<'_>) -> Result<(Vec<GroupSpec>, AgentNumbers), ParseError> {
    let mut tables = root.tables("agent", AGENT_KEYS)?;
    let singles = tables.len();
    tables.extend(root.tables("group", GROUP_KEYS)?);
    let (mut numbering, mut entries) = (AgentNumbers { count: 0, names: BTreeMap::new() }, Vec::new());
    for (number, table) in tables.iter().enumerate() {
        let count: usize = if number < singles { 1 } else { table.require("count")? };
        if count == 0 || count > MAX_SCENE_AGENTS - numbering.count {
            let cause = format!("count must be at least 1, and a scene has at most {MAX_SCENE_AGENTS} agents");
            return Err(table.span.fault("count", cause));
        }
        entries.push((table.get::<String>("name")?.unwrap_or_default(), numbering.count..numbering.count + count));
        numbering.count += count;
    }
    check_unique("agent or group", [], entries.iter().zip(&tables).map(|(entry, table)| (&*entry.0, &table.span)))?;
    numbering.names = entries.iter().filter(|entry| !entry.0.is_empty()).cloned().collect();
    let groups = tables.iter().zip(entries).map(|(table, (_, numbers))| GroupSpec::read(table, numbers, &numbering));
    Ok((groups.collect::<Result<_, _>>()?, numbering))
}

impl GroupSpec {
    fn read(table: &Table<'_>, numbers: Range<usize>, numbering: &AgentNumbers) -> Result<Self, ParseError> {
        let group = Self {
            span: table.span.clone(),
            numbers,
            at: table.require("at")?,
            target: TargetSpec::read(table, |who| numbering.find(who))?,
            move_options: MoveOptions::read(table)?,
            keep_places: table.get("keep_places")?.unwrap_or(false),
            rotation: read_rotation(table)?,
            columns: table.get("columns")?,
            spacing: table.get("spacing")?,
            agent: read_agent(table)?,
            agent_type: table.get("agent_type")?,
            radius: table.get("radius")?,
            height: table.get("height")?,
            costs: table.get::<NamedValues<f32>>("costs")?.map_or(Vec::new(), |named| named.0),
            excluded: table.get("exclude")?.unwrap_or_default(),
            included: table.get("include")?.unwrap_or_default(),
        };
        match group {
            Self { columns: Some(0), .. } => Err(table.span.fault("columns", "columns must be at least 1")),
            Self { spacing: Some(..0.0), .. } => Err(table.span.fault("spacing", "spacing must not be negative")),
            group => Ok(group),
        }
    }

    pub(crate) fn flies(&self) -> bool {
        self.agent.fly
    }

    /// The members' radius as the file gives it, or the default. [`Self::agent`] may fit a default to the world.
    pub(crate) fn radius(&self) -> f32 {
        self.radius.unwrap_or(self.agent.radius)
    }

    /// Returns the settings that all members share. `types` names the world's agent types.
    ///
    /// A size that the file omits is that of the named agent type. If none is named it is the default, reduced to what
    /// the mesh or the volume was baked for.
    pub(crate) fn agent(&self, world: &World, types: &[String]) -> Result<Agent, ParseError> {
        let mut agent = self.agent.clone();
        let number = self.agent_type.as_ref().map(|name| find_type(types, name)).transpose()?;
        let mesh = world.agent_types().nth(number.unwrap_or(0)).map(|kind| world.mesh_for(kind)).transpose()?;
        match mesh.and_then(NavMesh::settings) {
            _ if agent.fly => {
                let volume =
                    world.volume().ok_or_else(|| self.span.fault("fly", "fly needs a scene that has a [volume]"))?;
                agent.radius = agent.radius.min(volume.settings().max_radius);
            }
            Some(baked) if number.is_some() => (agent.radius, agent.height) = (baked.radius, baked.height),
            Some(baked) => {
                (agent.radius, agent.height) = (agent.radius.min(baked.radius), agent.height.min(baked.height))
            }
            None => {}
        }
        (agent.radius, agent.height) = (self.radius.unwrap_or(agent.radius), self.height.unwrap_or(agent.height));
        for (name, cost) in &self.costs {
            let area = find_area(world.areas(), name, cost.line)?;
            agent.filter.set_cost(area, cost.value).map_err(|error| ParseError::at(cost.line, error.to_string()))?;
        }
        for (names, is_included) in [(&self.included, true), (&self.excluded, false)] {
            for name in names {
                agent.filter.set_included(find_area(world.areas(), &name.value, name.line)?, is_included);
            }
        }
        Ok(agent)
    }

    /// Returns the member with this number at its position. `model` is the result of [`agent`](Self::agent).
    pub(crate) fn member(&self, model: &Agent, number: usize, origin: DVec3) -> Agent {
        let agent = model.clone().moved_to(to_local(origin, self.at + self.offset(number, model.radius)));
        // A member that misses the mesh is still spawned, so that the results of its moves can say what is wrong.
        agent.facing((self.rotation * DVec3::Z).as_vec3()).allow_off_mesh(true)
    }

    /// Returns the offset from `at` to the member with this number. The grid is centred, with its first row in front.
    pub(crate) fn offset(&self, number: usize, radius: f32) -> DVec3 {
        let (place, count) = (number - self.numbers.start, self.numbers.len());
        let columns = self.columns.unwrap_or((count - 1).isqrt() + 1).min(count);
        let centred = |index: usize, of: usize| index as f64 - (of - 1) as f64 / 2.0;
        let cell =
            DVec3::new(centred(place % columns, columns), 0.0, -centred(place / columns, count.div_ceil(columns)));
        self.rotation * cell * self.spacing.unwrap_or(SPACING * f64::from(radius))
    }
}

fn read_agent(table: &Table<'_>) -> Result<Agent, ParseError> {
    let mut agent = Agent::at(Vec3::ZERO);
    table.set("speed", &mut agent.speed)?;
    table.set("acceleration", &mut agent.acceleration)?;
    table.set("turn_rate", &mut agent.turn_rate)?;
    table.set("stopping_distance", &mut agent.stopping_distance)?;
    table.set("auto_brake", &mut agent.auto_brake)?;
    table.set("priority", &mut agent.priority)?;
    table.set("layers", &mut agent.layers)?;
    table.set("avoids", &mut agent.avoids)?;
    table.set("separation", &mut agent.separation)?;
    table.set("clearance", &mut agent.clearance)?;
    table.set("smooth", &mut agent.smooth)?;
    table.set("keep_place", &mut agent.keep_place)?;
    table.set("wait_at_doors", &mut agent.wait_at_doors)?;
    table.set("flow", &mut agent.flow)?;
    table.set("fly", &mut agent.fly)?;
    agent.altitude = table.get::<[f64; 2]>("altitude")?.map(|band| band.map(|height| height as f32));
    let levels =
        [("off", Avoidance::Off), ("low", Avoidance::Low), ("medium", Avoidance::Medium), ("high", Avoidance::High)];
    agent.avoidance = table.choice("avoidance", &levels)?.unwrap_or_default();
    for key in table.get::<Vec<WithLine<u8>>>("keys")?.unwrap_or_default() {
        agent.filter.set_key(key.value, true).map_err(|error| ParseError::at(key.line, error.to_string()))?;
    }
    Ok(agent)
}
