//! Reads 2D levels: Moving AI grids, PNG masks and Tiled maps. Each reader fills a [`Plan`] whose unit is the cell, so
//! that the corners of cells are whole numbers and neighbours meet exactly.

mod mask;
mod tiled;

use std::ops::RangeInclusive;
use std::path::Path;

use wayfare::{Area, Plan, PlanScale, PlanShape, Vec2};

use super::areas::AreaMatcher;
use super::choice::TriangleChoice;
use super::format::PlanFormat;
use super::names::TriangleNames;
use super::options::ReadOptions;
use super::soup::TriangleSoup;
use crate::error::{ParseError, ReadError};
use crate::moving_ai;

/// The sides that a cell may have, in metres. A smaller cell could vanish when its corners are rounded to the
/// millimetre.
const CELL_RANGE: RangeInclusive<f64> = 0.0025..=1000.0;

/// What the user's patterns say about one name, or about all names of a layer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct NameMatches {
    pub(super) is_ignored: bool,
    /// Whether a pattern of `only` matches.
    pub(super) is_chosen: bool,
    pub(super) is_unwalkable: bool,
    /// The index and the area of the first area rule that matches.
    pub(super) area_rule: Option<(usize, Area)>,
}

impl NameMatches {
    fn or(self, other: Self) -> Self {
        Self {
            is_ignored: self.is_ignored || other.is_ignored,
            is_chosen: self.is_chosen || other.is_chosen,
            is_unwalkable: self.is_unwalkable || other.is_unwalkable,
            area_rule: self.area_rule.into_iter().chain(other.area_rule).min(),
        }
    }
}

/// Reads a file's floor and walls, in the world's space. The patterns are matched against the names of its layers.
pub(super) fn read(
    bytes: &[u8],
    path: &Path,
    format: PlanFormat,
    options: &ReadOptions,
    choice: &mut TriangleChoice,
    matcher: &mut AreaMatcher,
) -> Result<TriangleSoup, ReadError> {
    let cell = options.cell.unwrap_or(1.0);
    let scale = PlanScale::new((1.0 / cell) as f32).ok().filter(|_| CELL_RANGE.contains(&cell)).ok_or_else(|| {
        let (least, most) = CELL_RANGE.into_inner();
        ReadError::Options(format!("cell must be from {least} to {most} for a 2D level, not {cell}"))
    })?;
    let mut match_name = |name: &str| {
        let [is_ignored, is_chosen, is_unwalkable] = choice.match_name(name);
        NameMatches { is_ignored, is_chosen, is_unwalkable, area_rule: matcher.first_match(name) }
    };
    let mut plan = Plan::new(scale);
    let filled = match format {
        PlanFormat::MovingAi => moving_ai::read(bytes).and_then(|grid| add_grid(&mut plan, grid)),
        PlanFormat::Mask => mask::read(bytes).and_then(|grid| add_grid(&mut plan, grid)),
        PlanFormat::Tiled => tiled::read(bytes, path, options, &mut match_name, &mut plan),
    };
    filled.and_then(|()| to_soup(&plan)).map_err(|fault| fault.in_file(path))
}

fn to_soup(plan: &Plan) -> Result<TriangleSoup, ParseError> {
    let mesh = plan.to_mesh()?;
    let vertices = mesh.vertices().iter().map(|vertex| vertex.as_dvec3()).collect();
    let mut soup = TriangleSoup { vertices, areas: mesh.triangle_areas().to_vec(), ..Default::default() };
    soup.add_triangles(mesh.triangles().iter().copied(), TriangleNames::default());
    Ok(soup)
}

/// Adds a floor under a whole grid, and walls on the cells that are not free.
fn add_grid(plan: &mut Plan, (columns, is_free): (usize, Vec<bool>)) -> Result<(), ParseError> {
    add_floor(plan, Vec2::ZERO, Vec2::new(columns as f32, (is_free.len() / columns) as f32))?;
    Ok(plan.add_wall(&PlanShape::cells(Vec2::ZERO, Vec2::ONE, columns, is_free.into_iter().map(|is_free| !is_free)))?)
}

fn add_floor(plan: &mut Plan, low: Vec2, high: Vec2) -> Result<(), String> {
    plan.add_floor(&PlanShape::rectangle(low, high)).map_err(|_| {
        let limit = wayfare::limits::MAX_COORDINATE;
        format!("its cells reach from {low} to {high}, which is past the limit of {limit} m; set a smaller cell")
    })
}
