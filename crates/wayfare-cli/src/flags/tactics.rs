//! The flags of the tactical queries: where they start, what threatens them, and what ground costs for one path.

use std::path::PathBuf;

use wayfare::{DVec3, Danger, Vec3};
use wayfare_formats::{parse_point, read_queries, to_local};

use crate::output::Result;

/// One start or a file of them, and how far to go from it.
#[derive(clap::Args)]
pub struct RangeFlags {
    /// The start
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    #[arg(required_unless_present = "queries")]
    from: Option<DVec3>,
    /// A file of starts, with three numbers on each line
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    pub queries: Option<PathBuf>,
    /// The most that the walk may cost, in metres of plain ground
    #[arg(long, value_name = "COST", allow_negative_numbers = true)]
    pub within: f32,
}

impl RangeFlags {
    /// Returns each start, measured from an origin.
    pub fn starts(&self, origin: DVec3) -> Result<Vec<Vec3>> {
        read_points(self.queries.as_ref(), self.from.as_slice(), origin)
    }
}

/// Returns the points of a file if there is one, and otherwise those that were given, measured from an origin.
pub fn read_points(file: Option<&PathBuf>, given: &[DVec3], origin: DVec3) -> Result<Vec<Vec3>> {
    let read = file.map(read_queries::<1>).transpose()?;
    let points = read.as_ref().map_or(given, |rows| rows.as_flattened());
    Ok(points.iter().map(|&point| to_local(origin, point)).collect())
}

#[derive(clap::Args)]
pub struct ThreatFlag {
    /// Where a threat is; repeatable
    #[arg(long = "threat", required = true, value_name = "X,Y,Z", value_parser = parse_point)]
    #[arg(allow_hyphen_values = true)]
    threats: Vec<DVec3>,
}

impl ThreatFlag {
    pub fn points(&self, origin: DVec3) -> Vec<Vec3> {
        self.threats.iter().map(|&threat| to_local(origin, threat)).collect()
    }
}

/// The costs that hold for one path.
#[derive(clap::Args)]
pub struct PathCostFlags {
    /// Make the ground within a sphere cost this many times more; repeatable
    #[arg(long = "danger", value_name = "X,Y,Z,RADIUS,COST", value_parser = parse_danger, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["fly", "exact"])]
    dangers: Vec<(DVec3, [f32; 2])>,
    /// Search no further than this cost; a path that would cost more is partial
    #[arg(long, value_name = "COST", allow_negative_numbers = true, conflicts_with_all = ["fly", "exact"])]
    pub max_cost: Option<f32>,
}

impl PathCostFlags {
    pub fn are_given(&self) -> bool {
        !self.dangers.is_empty() || self.max_cost.is_some()
    }

    pub fn dangers(&self, origin: DVec3) -> Vec<Danger> {
        self.dangers.iter().map(|&(at, [radius, factor])| Danger::new(to_local(origin, at), radius, factor)).collect()
    }
}

fn parse_danger(text: &str) -> std::result::Result<(DVec3, [f32; 2]), String> {
    let [x, y, z, radius, factor] = Vec::from_iter(text.split(','))[..] else {
        return Err("give five numbers, as in 10,0,-4,6,20".into());
    };
    let number = |word: &str| word.trim().parse().map_err(|_| format!("{word:?} is not a number"));
    let center = parse_point(&format!("{x},{y},{z}")).map_err(|error| error.to_string())?;
    Ok((center, [number(radius)?, number(factor)?]))
}
