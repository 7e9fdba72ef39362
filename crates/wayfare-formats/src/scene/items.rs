//! A scene's areas, obstacles, doors and links. Each spec is read from its table, and added to the world once the
//! level's origin, areas and agent types are known.

use wayfare::{Area, AreaVolume, Areas, DVec3, Door, Link, LinkId, LinkKind, Obstacle, ObstacleId, Vec3, World};

use super::shape::{self, PlacedShape};
use super::span::{TableSpan, WithLine, unknown};
use super::table::Table;
use crate::error::ParseError;
use crate::level::AreaRule;
use crate::origin::to_local;
use crate::text::quote;

/// The words for the kinds of link.
const LINK_KINDS: [(&str, LinkKind); 6] = [
    ("other", LinkKind::Other),
    ("jump", LinkKind::Jump),
    ("drop", LinkKind::Drop),
    ("ladder", LinkKind::Ladder),
    ("lift", LinkKind::Lift),
    ("teleporter", LinkKind::Teleporter),
];

/// Returns the word that scene files use for a kind of link, such as `ladder`.
pub fn link_kind_name(kind: LinkKind) -> &'static str {
    LINK_KINDS.iter().find(|known| known.1 == kind).map_or("other", |known| known.0)
}

pub(super) fn find_area(areas: &Areas, name: &str, line: usize) -> Result<Area, ParseError> {
    let known = areas.iter().filter_map(|area| areas.name(area));
    areas.find(name).ok_or_else(|| ParseError::at(line, unknown("area", name, known)))
}

pub(super) fn find_type(names: &[String], name: &WithLine<String>) -> Result<usize, ParseError> {
    let fault = || ParseError::at(name.line, unknown("agent type", &name.value, names.iter().map(String::as_str)));
    names.iter().position(|known| *known == name.value).ok_or_else(fault)
}

#[derive(Clone, Debug)]
pub(super) struct AreaSpec {
    pub(super) span: TableSpan,
    pub(super) name: String,
    cost: Option<f32>,
    pub(super) impassable: Option<bool>,
    patterns: Vec<String>,
    placed: Option<PlacedShape>,
}

impl AreaSpec {
    pub(super) const KEYS: &[&[&str]] = &[&["name", "cost", "impassable", "match"], shape::KEYS];

    pub(super) fn read(table: &Table<'_>) -> Result<Self, ParseError> {
        Ok(Self {
            span: table.span.clone(),
            name: table.require("name")?,
            cost: table.get("cost")?,
            impassable: table.get("impassable")?,
            patterns: table.get("match")?.unwrap_or_default(),
            placed: shape::KEYS.iter().any(|key| table.has(key)).then(|| PlacedShape::read(table)).transpose()?,
        })
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = AreaRule> {
        self.patterns.iter().map(|pattern| AreaRule::new(pattern, &self.name))
    }

    /// Defines the areas with their costs. Several tables may name one area, but they must not contradict each other.
    pub(super) fn define_all(specs: &[Self], areas: &mut Areas) -> Result<(), ParseError> {
        let mut given = [(None, None); wayfare::limits::MAX_AREAS];
        for spec in specs {
            let area = areas.define(&spec.name).map_err(|error| spec.span.locate(error))?;
            let (cost, impassable) = &mut given[area.index()];
            let differs = |key| {
                spec.span.fault(key, format!("the area {} was given another value of {key} before", quote(&spec.name)))
            };
            if let Some(new) = spec.cost {
                areas.set_cost(area, new).map_err(|error| spec.span.locate(error))?;
                cost.replace(new).filter(|&old| old != new).map_or(Ok(()), |_| Err(differs("cost")))?;
            }
            if let Some(new) = spec.impassable {
                areas.set_included(area, !new);
                impassable.replace(new).filter(|&old| old != new).map_or(Ok(()), |_| Err(differs("impassable")))?;
            }
        }
        Ok(())
    }

    pub(super) fn add_to(&self, world: &mut World) -> Result<(), ParseError> {
        let Some((placed, area)) = self.placed.as_ref().zip(world.areas().find(&self.name)) else { return Ok(()) };
        let mut volume = AreaVolume::new(placed.shape.clone(), placed.position(world.mesh().origin()), area);
        volume.rotation = placed.rotation;
        world.add_area_volume(volume).map(drop).map_err(|error| self.span.locate(error))
    }
}

/// An obstacle or a door. Its position is set when it is added, since that depends on the level's origin.
#[derive(Clone, Debug)]
pub(super) struct ItemSpec<T> {
    pub(super) span: TableSpan,
    placed: PlacedShape,
    pub(super) item: T,
    /// The velocity of a moving obstacle, in metres a second.
    pub(super) velocity: Option<Vec3>,
}

impl ItemSpec<Obstacle> {
    pub(super) const KEYS: &[&[&str]] = &[
        &["name", "enabled", "carves", "avoided", "move_threshold", "carve_only_when_stationary", "time_to_stationary"],
        &["velocity"],
        shape::KEYS,
    ];

    pub(super) fn read(table: &Table<'_>) -> Result<Self, ParseError> {
        let placed = PlacedShape::read(table)?;
        let mut item = Obstacle::new(placed.shape.clone(), Vec3::ZERO);
        table.set("name", &mut item.name)?;
        table.set("enabled", &mut item.enabled)?;
        table.set("carves", &mut item.carves)?;
        table.set("avoided", &mut item.avoided)?;
        table.set("move_threshold", &mut item.move_threshold)?;
        table.set("carve_only_when_stationary", &mut item.carve_only_when_stationary)?;
        table.set("time_to_stationary", &mut item.time_to_stationary)?;
        Ok(Self { span: table.span.clone(), placed, item, velocity: table.get("velocity")? })
    }

    pub(super) fn add_to(&self, world: &mut World) -> Result<ObstacleId, ParseError> {
        let mut obstacle = self.item.clone();
        (obstacle.position, obstacle.rotation) = (self.placed.position(world.mesh().origin()), self.placed.rotation);
        // A moving obstacle is never stationary, so it should not carve at the start either.
        obstacle.carves &= self.velocity.is_none() || !obstacle.carve_only_when_stationary;
        world.add_obstacle(obstacle).map_err(|error| self.span.locate(error))
    }
}

impl ItemSpec<Door> {
    pub(super) const KEYS: &[&[&str]] = &[&["name", "open", "key"], shape::KEYS];

    pub(super) fn read(table: &Table<'_>) -> Result<Self, ParseError> {
        let placed = PlacedShape::read(table)?;
        let mut item = Door::new(placed.shape.clone(), Vec3::ZERO);
        table.set("name", &mut item.name)?;
        table.set("open", &mut item.open)?;
        item.key = table.get("key")?;
        Ok(Self { span: table.span.clone(), placed, item, velocity: None })
    }

    pub(super) fn add_to(&self, world: &mut World) -> Result<(), ParseError> {
        let mut door = self.item.clone();
        (door.position, door.rotation) = (self.placed.position(world.mesh().origin()), self.placed.rotation);
        world.add_door(door).map(drop).map_err(|error| self.span.locate(error))
    }
}

#[derive(Clone, Debug)]
pub(super) struct LinkSpec {
    pub(super) span: TableSpan,
    /// The settings that do not depend on the world. [`Self::add_to`] adds the fields below.
    pub(super) item: Link,
    ends: [DVec3; 2],
    area: Option<WithLine<String>>,
    agent_types: Option<Vec<WithLine<String>>>,
}

impl LinkSpec {
    pub(super) const KEYS: &[&[&str]] = &[
        &["name", "kind", "from", "to", "two_way", "width", "area", "cost", "seconds", "capacity"],
        &["agent_types", "enabled", "snap", "tag", "manual"],
    ];

    pub(super) fn read(table: &Table<'_>) -> Result<Self, ParseError> {
        let mut item = Link::new(Vec3::ZERO, Vec3::ZERO);
        table.set("name", &mut item.name)?;
        table.set("two_way", &mut item.two_way)?;
        table.set("width", &mut item.width)?;
        table.set("enabled", &mut item.enabled)?;
        table.set("snap", &mut item.snap)?;
        table.set("manual", &mut item.manual)?;
        table.set("tag", &mut item.tag)?;
        item.kind = table.choice("kind", &LINK_KINDS)?.unwrap_or_default();
        (item.cost, item.seconds, item.capacity) = (table.get("cost")?, table.get("seconds")?, table.get("capacity")?);
        let ends = [table.require("from")?, table.require("to")?];
        Ok(Self {
            span: table.span.clone(),
            item,
            ends,
            area: table.get("area")?,
            agent_types: table.get("agent_types")?,
        })
    }

    /// Adds the link. `types` names each of the world's agent types, which are all published.
    pub(super) fn add_to(&self, world: &mut World, types: &[String]) -> Result<LinkId, ParseError> {
        let mut link = self.item.clone();
        [link.from, link.to] = self.ends.map(|end| to_local(world.mesh().origin(), end));
        if let Some(area) = &self.area {
            link.area = find_area(world.areas(), &area.value, area.line)?;
        }
        if let Some(names) = &self.agent_types {
            let numbers = names.iter().map(|name| find_type(types, name)).collect::<Result<Vec<_>, _>>()?;
            link.agent_types = world.agent_types().filter(|agent| numbers.contains(&agent.index())).collect();
        }
        world.add_link(link).map_err(|error| self.span.locate(error))
    }
}
