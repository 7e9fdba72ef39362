//! A scene's areas, obstacles, doors and links.

use wayfare::{Area, AreaVolume, Areas, DVec3, Door, Link, LinkId, LinkKind, Obstacle, ObstacleId, Vec3, World};

use super::solid::{self, Solid};
use super::spot::{At, Spot, unknown};
use super::table::Table;
use crate::error::Fault;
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

/// The word that scene files have for a kind of link, such as `ladder`.
pub fn link_kind_name(kind: LinkKind) -> &'static str {
    LINK_KINDS.iter().find(|known| known.1 == kind).map_or("other", |known| known.0)
}

pub(super) fn find_area(areas: &Areas, name: &str, line: usize) -> Result<Area, Fault> {
    let known = areas.iter().filter_map(|area| areas.name(area));
    areas.find(name).ok_or_else(|| Fault::at(line, unknown("area", name, known)))
}

pub(super) fn find_type(names: &[String], name: &At<String>) -> Result<usize, Fault> {
    let fault = || Fault::at(name.line, unknown("agent type", &name.value, names.iter().map(String::as_str)));
    names.iter().position(|known| *known == name.value).ok_or_else(fault)
}

#[derive(Clone, Debug)]
pub(super) struct AreaSpec {
    pub(super) spot: Spot,
    pub(super) name: String,
    cost: Option<f32>,
    pub(super) impassable: Option<bool>,
    patterns: Vec<String>,
    solid: Option<Solid>,
}

impl AreaSpec {
    pub(super) const KEYS: &[&[&str]] = &[&["name", "cost", "impassable", "match"], solid::KEYS];

    pub(super) fn read(table: &Table<'_>) -> Result<Self, Fault> {
        Ok(Self {
            spot: table.spot.clone(),
            name: table.need("name")?,
            cost: table.get("cost")?,
            impassable: table.get("impassable")?,
            patterns: table.get("match")?.unwrap_or_default(),
            solid: solid::KEYS.iter().any(|key| table.has(key)).then(|| Solid::read(table)).transpose()?,
        })
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = AreaRule> {
        self.patterns.iter().map(|pattern| AreaRule::new(pattern, &self.name))
    }

    /// An area may have many patches, but only one cost.
    pub(super) fn define_all(specs: &[Self], areas: &mut Areas) -> Result<(), Fault> {
        let mut said = [(None, None); wayfare::limits::MAX_AREAS];
        for spec in specs {
            let area = areas.define(&spec.name).map_err(|error| spec.spot.blame(error))?;
            let (cost, impassable) = &mut said[area.index()];
            let differs = |key| {
                spec.spot.fault(key, format!("the area {} was given another value of {key} before", quote(&spec.name)))
            };
            if let Some(new) = spec.cost {
                areas.set_cost(area, new).map_err(|error| spec.spot.blame(error))?;
                cost.replace(new).filter(|&old| old != new).map_or(Ok(()), |_| Err(differs("cost")))?;
            }
            if let Some(new) = spec.impassable {
                areas.set_included(area, !new);
                impassable.replace(new).filter(|&old| old != new).map_or(Ok(()), |_| Err(differs("impassable")))?;
            }
        }
        Ok(())
    }

    pub(super) fn add_to(&self, world: &mut World) -> Result<(), Fault> {
        let Some((solid, area)) = self.solid.as_ref().zip(world.areas().find(&self.name)) else { return Ok(()) };
        let mut volume = AreaVolume::new(solid.shape.clone(), solid.position(world.mesh().origin()), area);
        volume.rotation = solid.rotation;
        world.add_area_volume(volume).map(drop).map_err(|error| self.spot.blame(error))
    }
}

/// An obstacle or a door that lacks its position, which depends on the level's origin.
#[derive(Clone, Debug)]
pub(super) struct Placed<T> {
    pub(super) spot: Spot,
    solid: Solid,
    pub(super) item: T,
    /// Of an obstacle that drifts, in metres a second.
    pub(super) velocity: Option<Vec3>,
}

impl Placed<Obstacle> {
    pub(super) const KEYS: &[&[&str]] = &[
        &["name", "enabled", "carves", "avoided", "move_threshold", "carve_only_when_stationary", "time_to_stationary"],
        &["velocity"],
        solid::KEYS,
    ];

    pub(super) fn read(table: &Table<'_>) -> Result<Self, Fault> {
        let solid = Solid::read(table)?;
        let mut item = Obstacle::new(solid.shape.clone(), Vec3::ZERO);
        table.set("name", &mut item.name)?;
        table.set("enabled", &mut item.enabled)?;
        table.set("carves", &mut item.carves)?;
        table.set("avoided", &mut item.avoided)?;
        table.set("move_threshold", &mut item.move_threshold)?;
        table.set("carve_only_when_stationary", &mut item.carve_only_when_stationary)?;
        table.set("time_to_stationary", &mut item.time_to_stationary)?;
        Ok(Self { spot: table.spot.clone(), solid, item, velocity: table.get("velocity")? })
    }

    pub(super) fn add_to(&self, world: &mut World) -> Result<ObstacleId, Fault> {
        let mut obstacle = self.item.clone();
        (obstacle.position, obstacle.rotation) = (self.solid.position(world.mesh().origin()), self.solid.rotation);
        // One that drifts is never stationary, so it should not carve for the first moments either.
        obstacle.carves &= self.velocity.is_none() || !obstacle.carve_only_when_stationary;
        world.add_obstacle(obstacle).map_err(|error| self.spot.blame(error))
    }
}

impl Placed<Door> {
    pub(super) const KEYS: &[&[&str]] = &[&["name", "open", "key"], solid::KEYS];

    pub(super) fn read(table: &Table<'_>) -> Result<Self, Fault> {
        let solid = Solid::read(table)?;
        let mut item = Door::new(solid.shape.clone(), Vec3::ZERO);
        table.set("name", &mut item.name)?;
        table.set("open", &mut item.open)?;
        item.key = table.get("key")?;
        Ok(Self { spot: table.spot.clone(), solid, item, velocity: None })
    }

    pub(super) fn add_to(&self, world: &mut World) -> Result<(), Fault> {
        let mut door = self.item.clone();
        (door.position, door.rotation) = (self.solid.position(world.mesh().origin()), self.solid.rotation);
        world.add_door(door).map(drop).map_err(|error| self.spot.blame(error))
    }
}

#[derive(Clone, Debug)]
pub(super) struct LinkSpec {
    pub(super) spot: Spot,
    /// Without what the fields below give.
    pub(super) item: Link,
    ends: [DVec3; 2],
    area: Option<At<String>>,
    agent_types: Option<Vec<At<String>>>,
}

impl LinkSpec {
    pub(super) const KEYS: &[&[&str]] = &[
        &["name", "kind", "from", "to", "two_way", "width", "area", "cost", "seconds", "capacity"],
        &["agent_types", "enabled", "snap", "tag", "manual"],
    ];

    pub(super) fn read(table: &Table<'_>) -> Result<Self, Fault> {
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
        let ends = [table.need("from")?, table.need("to")?];
        Ok(Self {
            spot: table.spot.clone(),
            item,
            ends,
            area: table.get("area")?,
            agent_types: table.get("agent_types")?,
        })
    }

    /// `types` names each of the world's agent types, which are all published.
    pub(super) fn add_to(&self, world: &mut World, types: &[String]) -> Result<LinkId, Fault> {
        let mut link = self.item.clone();
        [link.from, link.to] = self.ends.map(|end| to_local(world.mesh().origin(), end));
        if let Some(area) = &self.area {
            link.area = find_area(world.areas(), &area.value, area.line)?;
        }
        if let Some(names) = &self.agent_types {
            let numbers = names.iter().map(|name| find_type(types, name)).collect::<Result<Vec<_>, _>>()?;
            link.agent_types = world.agent_types().filter(|agent| numbers.contains(&agent.index())).collect();
        }
        world.add_link(link).map_err(|error| self.spot.blame(error))
    }
}
