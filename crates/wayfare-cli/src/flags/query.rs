//! The flags that the query commands share: the points, the snap distance, the agent and the filter.

use std::path::PathBuf;

use wayfare::{Area, DVec3, Filter, FlightQuery, NavMesh, Query, Vec3, Volume, World};
use wayfare_formats::{parse_point, read_queries, to_local};

use crate::output::Result;
use crate::summary::area_names;

/// One pair of points, or a file of them.
#[derive(clap::Args)]
pub struct EndpointFlags {
    /// The start
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    #[arg(requires = "to", required_unless_present = "queries")]
    from: Option<DVec3>,
    /// The goal
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, requires = "from")]
    to: Option<DVec3>,
    /// A text or CSV file with a start and a goal on each row: six numbers, or columns such as from_x and to_x
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    pub queries: Option<PathBuf>,
}

impl EndpointFlags {
    /// Returns each start and goal, measured from the mesh's origin.
    pub fn read(&self, mesh: &NavMesh) -> Result<Vec<(Vec3, Vec3)>> {
        self.relative_to(mesh.origin())
    }

    pub fn relative_to(&self, origin: DVec3) -> Result<Vec<(Vec3, Vec3)>> {
        let pairs = match &self.queries {
            Some(path) => read_queries(path)?,
            None => self.from.zip(self.to).map(Into::into).into_iter().collect(),
        };
        Ok(pairs.into_iter().map(|pair| pair.map(|end| to_local(origin, end)).into()).collect())
    }
}

#[derive(clap::Args)]
pub struct SnapFlag {
    /// The furthest that a point may lie from the mesh
    #[arg(long = "snap", default_value_t = 2.0, value_name = "METRES", allow_negative_numbers = true)]
    pub metres: f32,
}

impl SnapFlag {
    pub fn query(&self, mesh: &NavMesh) -> Result<Query> {
        let mut query = mesh.query();
        query.set_snap(self.metres)?;
        Ok(query)
    }
}

/// The flags that send a query through the volume.
#[derive(clap::Args)]
pub struct FlightFlags {
    /// Go through the volume, as a sphere
    #[arg(long, conflicts_with = "agent_type")]
    pub fly: bool,
    /// The flier's radius [default: 0.5, or the largest that the volume was baked for if that is less]
    #[arg(long, value_name = "METRES", requires = "fly", allow_negative_numbers = true)]
    radius: Option<f32>,
    /// Keep between these two heights above whatever is below, where there is room
    #[arg(long, value_name = "LOW,HIGH", requires = "fly", value_parser = parse_altitude)]
    altitude: Option<[f32; 2]>,
}

impl FlightFlags {
    /// Makes a query that has the filter, the snap distance and the flags' range of altitude.
    pub fn query(&self, volume: &Volume, filter: &Filter, snap: f32) -> Result<FlightQuery> {
        let mut query = volume.query();
        query.set_filter(filter);
        query.set_snap(snap)?;
        query.set_altitude(self.altitude)?;
        Ok(query)
    }

    /// Returns the volume and the flier's radius, or `None` without `--fly`.
    pub fn resolve<'a>(&self, world: &'a World) -> Result<Option<(&'a Volume, f32)>> {
        if !self.fly {
            return Ok(None);
        }
        let volume = world.volume().ok_or("--fly needs a volume; bake a scene that has a [volume]")?;
        let radius = self.radius.unwrap_or(volume.settings().max_radius.min(0.5));
        Ok(volume.check_radius(radius).map(|()| Some((volume, radius)))?)
    }
}

fn parse_altitude(text: &str) -> std::result::Result<[f32; 2], String> {
    let (low, high) = text.split_once(',').ok_or("give two heights, as in 2,5")?;
    let number = |word: &str| word.trim().parse().map_err(|_| format!("{word:?} is not a number"));
    Ok([number(low)?, number(high)?])
}

/// The agent type whose mesh is used, and the keys that the agent holds.
#[derive(clap::Args)]
pub struct AgentTypeFlags {
    /// Whose mesh to use: a number from 0, as `info` lists them, or a name if the input is a scene
    #[arg(long, value_name = "TYPE")]
    agent_type: Option<String>,
    /// Pass the shut doors that have this key, from 0 to 31; repeatable
    #[arg(long = "key", value_name = "N")]
    keys: Vec<u8>,
}

impl AgentTypeFlags {
    pub fn agent_type(&self) -> Option<&str> {
        self.agent_type.as_deref()
    }

    pub fn filter(&self) -> Result<Filter> {
        let mut filter = Filter::default();
        self.keys.iter().try_for_each(|&key| filter.set_key(key, true))?;
        Ok(filter)
    }
}

#[derive(clap::Args)]
pub struct FilterFlags {
    /// What a metre of AREA costs, in metres of plain ground; repeatable
    #[arg(long = "cost", value_name = "AREA=X", value_parser = parse_cost)]
    costs: Vec<(String, f32)>,
    /// Never enter AREA; repeatable
    #[arg(long = "exclude", value_name = "AREA")]
    excluded: Vec<String>,
}

fn parse_cost(text: &str) -> std::result::Result<(String, f32), &'static str> {
    let parsed = text.rsplit_once('=').and_then(|(area, cost)| Some((area.to_owned(), cost.trim().parse().ok()?)));
    parsed.ok_or("write it as AREA=X, such as mud=2.5")
}

impl FilterFlags {
    pub fn filter(&self, mesh: &NavMesh, who: &AgentTypeFlags) -> Result<Filter> {
        let mut filter = who.filter()?;
        for (name, cost) in &self.costs {
            filter.set_cost(find_area(mesh, name)?, *cost).map_err(|error| format!("the area {name:?}: {error}"))?;
        }
        for name in &self.excluded {
            filter.set_included(find_area(mesh, name)?, false);
        }
        Ok(filter)
    }
}

fn find_area(mesh: &NavMesh, name: &str) -> Result<Area> {
    let unknown = || format!("the mesh has no area {name:?}, only {}", area_names(mesh.areas()).join(", ")).into();
    mesh.areas().find(name).ok_or_else(unknown)
}
