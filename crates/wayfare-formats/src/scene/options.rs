//! Bake settings, as a scene's `[bake]` and `[[agent_type]]` tables give them and as a caller overrides them.

use std::path::PathBuf;

use wayfare::limits::MAX_COORDINATE;
use wayfare::{BakeSettings, DVec3, LeapSettings, Vec3};

use super::span::{TableSpan, WithLine};
use super::table::Table;
use crate::error::ParseError;
use crate::level::{AreaRule, ReadOptions, Up};
use crate::origin::to_local;

pub(super) const AGENT_KEYS: &[&str] = &["radius", "height", "climb", "slope", "gap", "min_island_area"];
pub(super) const LEVEL_KEYS: &[&str] =
    &["scale", "up", "area", "buffer_folder", "gltf_scene", "heightmap", "mask", "cell"];
pub(super) const CHOICE_KEYS: &[&str] = &["ignore", "only", "unwalkable", "two_sided"];
pub(super) const LEAP_KEYS: &[&str] = &["drop_height", "jump_distance", "jump_height", "link_spacing"];
pub(super) const KEYS: &[&[&str]] = &[
    AGENT_KEYS,
    LEVEL_KEYS,
    CHOICE_KEYS,
    LEAP_KEYS,
    &["tile_size", "fixed_radius", "threads", "bounds", "keep_from", "around_agents"],
];

/// Settings that replace those of a scene's `[bake]`, as the command line's flags do. The default replaces none.
/// Lengths are metres; [`BakeSettings`], [`LeapSettings`] and [`ReadOptions`] give the ranges.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BakeOptions {
    /// How far the mesh keeps from walls and ledges.
    pub radius: Option<f32>,
    /// The least room above the ground.
    pub height: Option<f32>,
    /// The highest step. The default is 0.4, or half of the height if that is less.
    pub climb: Option<f32>,
    /// The steepest ground, in degrees.
    pub slope: Option<f32>,
    /// The widest slot in the ground that is bridged. The default is 0.06, or half of the radius if that is less.
    pub gap: Option<f32>,
    /// Islands smaller than this many square metres are dropped.
    pub min_island_area: Option<f32>,
    /// The side of a tile.
    pub tile_size: Option<f32>,
    /// Leaves out what only [`add_agent_radius`](wayfare::World::add_agent_radius) needs.
    pub fixed_radius: Option<bool>,
    /// How many threads to use; 0 means all cores.
    pub threads: Option<usize>,
    /// Bakes nothing beforehand, and then only the tiles this near to an agent.
    pub around_agents: Option<f32>,
    /// Generates links down ledges up to this high.
    pub drop_height: Option<f32>,
    /// Generates links over gaps up to this wide.
    pub jump_distance: Option<f32>,
    /// The most that the ends of a generated jump differ in height.
    pub jump_height: Option<f32>,
    /// The least distance between generated links along a ledge.
    pub link_spacing: Option<f32>,
    /// Metres per unit of the level's files.
    pub scale: Option<f64>,
    /// The axis of the level's files that points up.
    pub up: Option<Up>,
    /// Rules that are tried before the scene's own.
    pub areas: Vec<AreaRule>,
    /// Patterns for the triangles to leave out.
    pub ignore: Vec<String>,
    /// Patterns for the only triangles to keep.
    pub only: Vec<String>,
    /// Patterns for the triangles that block, but get no mesh.
    pub unwalkable: Vec<String>,
    /// Patterns for the triangles whose winding is not trusted.
    pub two_sided: Vec<String>,
    /// Two opposite corners of the box to bake within, in the level's own coordinates. It limits the volume too.
    pub bounds: Option<[DVec3; 2]>,
    /// Only the ground that can be [reached](wayfare::World::keep_reachable_from) from these points is kept. They are in
    /// the level's own coordinates.
    pub keep_from: Vec<DVec3>,
    /// A further folder in which glTF buffers may lie. It may be anywhere, whereas a scene's own key can only name one
    /// within the scene's folder.
    pub buffer_folder: Option<PathBuf>,
    /// The scene to read from each glTF file, by its name or its number.
    pub gltf_scene: Option<String>,
    /// The height of a white pixel of a heightmap.
    pub heightmap: Option<f64>,
    /// Whether a PNG file is a 2D level, in which light pixels are floor.
    pub mask: Option<bool>,
    /// The side of a pixel of a heightmap or a mask, or of a cell of a 2D map.
    pub cell: Option<f64>,
}

impl BakeOptions {
    pub(super) fn read(table: &Table<'_>) -> Result<Self, ParseError> {
        let rule = |rule: WithLine<String>| match rule.value.split_once('=') {
            Some((area, pattern)) => Ok(AreaRule::new(pattern, area)),
            None => Err(ParseError::at(rule.line, "write area as \"AREA=PATTERN\" here, or use [[area]]")),
        };
        Ok(Self {
            radius: table.get("radius")?,
            height: table.get("height")?,
            climb: table.get("climb")?,
            slope: table.get("slope")?,
            gap: table.get("gap")?,
            min_island_area: table.get("min_island_area")?,
            tile_size: table.get("tile_size")?,
            fixed_radius: table.get("fixed_radius")?,
            threads: table.get("threads")?,
            around_agents: table.get("around_agents")?,
            drop_height: table.get("drop_height")?,
            jump_distance: table.get("jump_distance")?,
            jump_height: table.get("jump_height")?,
            link_spacing: table.get("link_spacing")?,
            scale: table.get("scale")?,
            up: table.choice("up", &[("y", Up::Y), ("z", Up::Z)])?,
            areas: table.get::<Vec<_>>("area")?.into_iter().flatten().map(rule).collect::<Result<_, _>>()?,
            ignore: table.get("ignore")?.unwrap_or_default(),
            only: table.get("only")?.unwrap_or_default(),
            unwalkable: table.get("unwalkable")?.unwrap_or_default(),
            two_sided: table.get("two_sided")?.unwrap_or_default(),
            bounds: read_bounds(table)?,
            keep_from: read_points(table, "keep_from")?,
            buffer_folder: table.get::<String>("buffer_folder")?.map(|name| name.replace('\\', "/").into()),
            gltf_scene: table.get("gltf_scene")?,
            heightmap: table.get("heightmap")?,
            mask: table.get("mask")?,
            cell: table.get("cell")?,
        })
    }

    /// Fills in what `self` omits from `other`. The area rules of both are kept, with those of `self` first.
    pub(super) fn or(&self, other: &Self) -> Self {
        Self {
            radius: self.radius.or(other.radius),
            height: self.height.or(other.height),
            climb: self.climb.or(other.climb),
            slope: self.slope.or(other.slope),
            gap: self.gap.or(other.gap),
            min_island_area: self.min_island_area.or(other.min_island_area),
            tile_size: self.tile_size.or(other.tile_size),
            fixed_radius: self.fixed_radius.or(other.fixed_radius),
            threads: self.threads.or(other.threads),
            around_agents: self.around_agents.or(other.around_agents),
            drop_height: self.drop_height.or(other.drop_height),
            jump_distance: self.jump_distance.or(other.jump_distance),
            jump_height: self.jump_height.or(other.jump_height),
            link_spacing: self.link_spacing.or(other.link_spacing),
            scale: self.scale.or(other.scale),
            up: self.up.or(other.up),
            areas: [&self.areas[..], &other.areas].concat(),
            ignore: list_or(&self.ignore, &other.ignore),
            only: list_or(&self.only, &other.only),
            unwalkable: list_or(&self.unwalkable, &other.unwalkable),
            two_sided: list_or(&self.two_sided, &other.two_sided),
            keep_from: list_or(&self.keep_from, &other.keep_from),
            bounds: self.bounds.or(other.bounds),
            buffer_folder: self.buffer_folder.clone().or_else(|| other.buffer_folder.clone()),
            gltf_scene: self.gltf_scene.clone().or_else(|| other.gltf_scene.clone()),
            heightmap: self.heightmap.or(other.heightmap),
            mask: self.mask.or(other.mask),
            cell: self.cell.or(other.cell),
        }
    }

    /// The keys that have a value.
    pub(super) fn given(&self) -> impl Iterator<Item = &'static str> + use<> {
        let keys = [
            ("radius", self.radius.is_some()),
            ("height", self.height.is_some()),
            ("climb", self.climb.is_some()),
            ("slope", self.slope.is_some()),
            ("gap", self.gap.is_some()),
            ("min_island_area", self.min_island_area.is_some()),
            ("tile_size", self.tile_size.is_some()),
            ("fixed_radius", self.fixed_radius.is_some()),
            ("threads", self.threads.is_some()),
            ("around_agents", self.around_agents.is_some()),
            ("drop_height", self.drop_height.is_some()),
            ("jump_distance", self.jump_distance.is_some()),
            ("jump_height", self.jump_height.is_some()),
            ("link_spacing", self.link_spacing.is_some()),
            ("scale", self.scale.is_some()),
            ("up", self.up.is_some()),
            ("area", !self.areas.is_empty()),
            ("ignore", !self.ignore.is_empty()),
            ("only", !self.only.is_empty()),
            ("unwalkable", !self.unwalkable.is_empty()),
            ("two_sided", !self.two_sided.is_empty()),
            ("keep_from", !self.keep_from.is_empty()),
            ("bounds", self.bounds.is_some()),
            ("buffer_folder", self.buffer_folder.is_some()),
            ("gltf_scene", self.gltf_scene.is_some()),
            ("heightmap", self.heightmap.is_some()),
            ("mask", self.mask.is_some()),
            ("cell", self.cell.is_some()),
        ];
        keys.into_iter().filter_map(|(key, is_given)| is_given.then_some(key))
    }

    pub(super) fn bake_settings(&self) -> BakeSettings {
        let person = BakeSettings::default();
        let mut agent =
            BakeSettings::for_agent(self.radius.unwrap_or(person.radius), self.height.unwrap_or(person.height));
        agent.climb = self.climb.unwrap_or(agent.climb);
        agent.slope = self.slope.unwrap_or(agent.slope);
        agent.gap = self.gap.unwrap_or(agent.gap);
        agent.min_island_area = self.min_island_area.unwrap_or(agent.min_island_area);
        agent.tile_size = self.tile_size.unwrap_or(agent.tile_size);
        agent.fixed_radius = self.fixed_radius.unwrap_or(agent.fixed_radius);
        agent.threads = self.threads.unwrap_or(agent.threads);
        agent
    }

    /// The lowest and highest corner of the bounds, in a level with this origin. No level reaches past the limit, so a
    /// box that does is cut off there.
    pub(super) fn local_bounds(&self, origin: DVec3) -> Option<(Vec3, Vec3)> {
        let limit = Vec3::splat(MAX_COORDINATE);
        let [a, b] = self.bounds?.map(|corner| to_local(origin, corner).clamp(-limit, limit));
        Some((a.min(b), a.max(b)))
    }

    pub(super) fn leap_settings(&self) -> LeapSettings {
        let mut leap_settings = LeapSettings::new(self.drop_height.unwrap_or(0.0), self.jump_distance.unwrap_or(0.0));
        (leap_settings.jump_height, leap_settings.spacing, leap_settings.threads) =
            (self.jump_height, self.link_spacing, self.threads.unwrap_or(0));
        leap_settings
    }

    pub(super) fn read_options(&self, buffer_folder: Option<PathBuf>) -> ReadOptions {
        ReadOptions {
            scale: self.scale.unwrap_or(1.0),
            up: self.up.unwrap_or_default(),
            areas: self.areas.clone(),
            ignore: self.ignore.clone(),
            only: self.only.clone(),
            unwalkable: self.unwalkable.clone(),
            two_sided: self.two_sided.clone(),
            buffer_folder,
            gltf_scene: self.gltf_scene.clone(),
            heightmap: self.heightmap,
            mask: self.mask.unwrap_or(false),
            cell: self.cell,
        }
    }
}

fn list_or<T: Clone>(own: &[T], other: &[T]) -> Vec<T> {
    if own.is_empty() { other } else { own }.to_vec()
}

/// Reads a box, written as six numbers or as two points.
fn read_bounds(table: &Table<'_>) -> Result<Option<[DVec3; 2]>, ParseError> {
    if let Ok(Some(&[a, b])) = table.get::<Vec<DVec3>>("bounds").as_ref().map(Option::as_deref) {
        return Ok(Some([a, b]));
    }
    Ok(table.get::<[f64; 6]>("bounds")?.map(|numbers| [0, 3].map(|first| DVec3::from_slice(&numbers[first..]))))
}

/// Reads one point, or a list of points.
fn read_points(table: &Table<'_>, key: &'static str) -> Result<Vec<DVec3>, ParseError> {
    match table.get::<DVec3>(key) {
        Ok(point) => Ok(Vec::from_iter(point)),
        Err(_) => table.require(key),
    }
}

/// One agent type, from `[bake]` itself or from an `[[agent_type]]`.
#[derive(Clone, Debug)]
pub(super) struct AgentTypeSpec {
    pub(super) span: TableSpan,
    pub(super) name: String,
    pub(super) options: BakeOptions,
}

impl AgentTypeSpec {
    pub(super) fn first(span: TableSpan, options: BakeOptions) -> Self {
        Self { span, name: "default".into(), options }
    }

    pub(super) fn read(table: &Table<'_>) -> Result<Self, ParseError> {
        Ok(Self { span: table.span.clone(), name: table.require("name")?, options: BakeOptions::read(table)? })
    }
}
