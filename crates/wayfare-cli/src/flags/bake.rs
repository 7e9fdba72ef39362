//! The flags that say how to bake. Each overrides the value in a scene's `[bake]`.

use wayfare::DVec3;
use wayfare_formats::{BakeOptions, parse_point};

use super::level::LevelFlags;

/// Each flag replaces the value in a scene's `[bake]`.
#[derive(clap::Args)]
pub struct BakeFlags {
    /// How many threads to use; it never changes the result [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The side of a tile [default: 16, or more for a radius above 2]
    #[arg(long, value_name = "METRES")]
    tile_size: Option<f32>,
    /// Drop islands that are smaller than this [default: the square of the agent's width]
    #[arg(long, value_name = "M2")]
    min_island_area: Option<f32>,
    /// Make a smaller mesh, from which a game cannot derive one for another radius
    #[arg(long)]
    fixed_radius: bool,
    /// Bake only inside the box with these corners; the mesh is cut off at its sides
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", value_parser = parse_box, allow_hyphen_values = true)]
    bounds: Option<[DVec3; 2]>,
    /// Keep only the ground that can be reached from this point, on foot or over links; repeatable
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    keep_from: Vec<DVec3>,
    #[command(flatten)]
    agent: AgentFlags,
    #[command(flatten)]
    links: LinkFlags,
    #[command(flatten)]
    level: LevelFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Agent")]
struct AgentFlags {
    /// How far the mesh keeps from walls and ledges [default: 0.5]
    #[arg(long, value_name = "METRES")]
    radius: Option<f32>,
    /// The headroom that the agent needs [default: 2]
    #[arg(long, value_name = "METRES")]
    height: Option<f32>,
    /// The highest step that the agent climbs [default: 0.4, or half of the height if that is less]
    #[arg(long, value_name = "METRES")]
    climb: Option<f32>,
    /// The steepest ground that the agent walks on [default: 45]
    #[arg(long, value_name = "DEGREES")]
    slope: Option<f32>,
    /// The widest slot that the agent walks over [default: 0.06, or half of the radius if that is less]
    #[arg(long, value_name = "METRES")]
    gap: Option<f32>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Generated links")]
struct LinkFlags {
    /// Add one-way links down ledges up to this high
    #[arg(long, value_name = "METRES")]
    drop_height: Option<f32>,
    /// Add two-way links over gaps up to this wide, ledge to ledge
    #[arg(long, value_name = "METRES")]
    jump_distance: Option<f32>,
    /// The most that the ends of a jump differ in height [default: the climb]
    #[arg(long, value_name = "METRES")]
    jump_height: Option<f32>,
    /// The least distance between links along a ledge [default: four times the radius]
    #[arg(long, value_name = "METRES")]
    link_spacing: Option<f32>,
}

fn parse_box(text: &str) -> Result<[DVec3; 2], String> {
    let numbers = Vec::from_iter(text.split([',', ' ']).filter(|number| !number.is_empty()));
    if numbers.len() != 6 {
        return Err(format!("write it as X,Y,Z,X,Y,Z: six numbers, not {}", numbers.len()));
    }
    Ok([parse_point(&numbers[..3].join(","))?, parse_point(&numbers[3..].join(","))?])
}

impl BakeFlags {
    pub fn level(&self) -> &LevelFlags {
        &self.level
    }

    pub fn options(&self) -> BakeOptions {
        let (mut options, Self { agent, links, .. }) = (self.level.options(), self);
        (options.threads, options.tile_size) = (self.threads, self.tile_size);
        (options.min_island_area, options.fixed_radius) = (self.min_island_area, self.fixed_radius.then_some(true));
        (options.bounds, options.keep_from) = (self.bounds, self.keep_from.clone());
        (options.radius, options.height) = (agent.radius, agent.height);
        (options.climb, options.slope, options.gap) = (agent.climb, agent.slope, agent.gap);
        (options.drop_height, options.jump_distance) = (links.drop_height, links.jump_distance);
        (options.jump_height, options.link_spacing) = (links.jump_height, links.link_spacing);
        options
    }
}
