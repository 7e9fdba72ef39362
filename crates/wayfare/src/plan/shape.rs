//! The flat shapes of a plan, and how each becomes closed outlines on the lattice.

use std::f64::consts::PI;

use glam::{DVec2, Vec2};

use super::cells::CellGrid;
use super::scale::PlanScale;
use crate::error::Error;
use crate::limits::{MAX_COORDINATE, MAX_PLAN_CORNERS, MAX_PLAN_POINTS};
use crate::math::clip::LatticePoint;
use crate::math::geometry::{LATTICE_PER_METRE, cyclic_pairs};

/// The least thickness of a line, in metres. It is ten steps of the lattice, so rounding never closes it.
const MIN_THICKNESS: f64 = 0.01;

/// The least side of a cell, in metres. It is two steps of the lattice, so no cell rounds to nothing.
const MIN_CELL: f64 = 0.002;

/// How far a side may lie inside the arc that it stands for, in metres. It is small beside the bake's own error.
const ARC_ERROR: f64 = 0.005;

/// The most sides of half a circle. Past a radius of 265 m they lie deeper than `ARC_ERROR`.
const MAX_ARC_SIDES: u32 = 256;

/// A flat shape, in the unit of the [`Plan`](super::Plan) that it is added to. It is checked when it is added.
#[derive(Clone, Debug, PartialEq)]
pub struct PlanShape {
    kind: Kind,
    holes: Vec<Vec<Vec2>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Polygon(Vec<Vec2>),
    Line { points: Vec<Vec2>, radius: f32 },
    Cells { corner: Vec2, cell_size: Vec2, columns: usize, cells: Vec<bool> },
}

/// A closed outline on the lattice.
pub type Ring = Vec<LatticePoint>;

/// One shape on the lattice: what any of its rings encloses, less what any of its holes does.
#[derive(Clone, Debug)]
pub struct Outlines {
    pub rings: Vec<Ring>,
    pub holes: Vec<Ring>,
    /// Whether the rings are those of a grid. These cross nowhere, and each has the shape on its left.
    pub is_traced: bool,
}

/// How many more points a plan may take.
#[derive(Clone, Copy, Debug)]
pub struct PointBudget {
    /// Points of polygons and lines.
    drawn: usize,
    /// Corners of grids.
    traced: usize,
}

impl Default for PointBudget {
    fn default() -> Self {
        Self { drawn: MAX_PLAN_POINTS, traced: MAX_PLAN_CORNERS }
    }
}

impl PlanShape {
    /// A polygon of at least three points and of either winding. It may be concave, cross itself, and repeat its first
    /// point at the end. If its points are in a row, it counts as a thin [line](Self::line).
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(Kind::Polygon(collect(points)))
    }

    /// The rectangle between two opposite corners.
    pub fn rectangle(corner: impl Into<Vec2>, opposite: impl Into<Vec2>) -> Self {
        let (a, b): (Vec2, Vec2) = (corner.into(), opposite.into());
        Self::polygon([a, a.with_x(b.x), b, a.with_y(b.y)])
    }

    /// A filled circle.
    pub fn circle(center: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(Kind::Line { points: vec![center.into()], radius })
    }

    /// A line through some points, with round ends and joints. It is at least 1 cm thick, even if `thickness` is 0.
    pub fn line(points: impl IntoIterator<Item = impl Into<Vec2>>, thickness: f32) -> Self {
        Self::new(Kind::Line { points: collect(points), radius: thickness / 2.0 })
    }

    /// The cells of a grid that are `true`, given row by row with `columns` in each. Cell `i` of row `j` reaches from
    /// `corner + (i, j) * cell_size` to `corner + (i + 1, j + 1) * cell_size`.
    ///
    /// Neighbouring cells are merged, so a grid costs as much as it has corners. Nothing passes between two wall cells
    /// that touch at a corner.
    pub fn cells(
        corner: impl Into<Vec2>,
        cell_size: impl Into<Vec2>,
        columns: usize,
        cells: impl IntoIterator<Item = bool>,
    ) -> Self {
        let (corner, cell_size) = (corner.into(), cell_size.into());
        Self::new(Kind::Cells { corner, cell_size, columns, cells: cells.into_iter().collect() })
    }

    /// Cuts a [polygon](Self::polygon) out of this shape alone. Holes may overlap each other and the shape's edge.
    #[must_use]
    pub fn with_hole(mut self, points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        self.holes.push(collect(points));
        self
    }

    fn new(kind: Kind) -> Self {
        Self { kind, holes: Vec::new() }
    }

    /// Checks the shape and rounds it to the lattice. After an error the budget is as it was.
    pub(super) fn outlines(&self, scale: PlanScale, budget: &mut PointBudget) -> Result<Outlines, Error> {
        let mut rounder = Rounder { metres_per_unit: scale.metres_per_unit(), budget: *budget };
        let rings = match &self.kind {
            Kind::Polygon(points) => rounder.solid_polygon(points)?,
            Kind::Line { points, radius } => rounder.line(points, *radius)?,
            Kind::Cells { corner, cell_size, columns, cells } => {
                rounder.cells(corner.as_dvec2(), cell_size.as_dvec2(), &CellGrid::new(*columns, cells)?)?
            }
        };
        let holes = self.holes.iter().map(|hole| rounder.polygon("hole", hole)).collect::<Result<_, _>>()?;
        *budget = rounder.budget;
        Ok(Outlines { rings, holes, is_traced: matches!(self.kind, Kind::Cells { .. }) })
    }
}

fn collect(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Vec<Vec2> {
    points.into_iter().map(Into::into).collect()
}

/// Rounds outlines in the plan's unit to the lattice, and counts their points.
struct Rounder {
    metres_per_unit: f64,
    budget: PointBudget,
}

impl Rounder {
    fn polygon(&mut self, name: &'static str, points: &[Vec2]) -> Result<Ring, Error> {
        if points.len() < 3 {
            return Err(Error::value(name, format!("must have at least 3 points, not {}", points.len())));
        }
        self.ring(name, points.iter().map(|point| point.as_dvec2()))
    }

    /// Rounds a polygon. One whose points are in a line becomes that line, since a wall must not vanish.
    fn solid_polygon(&mut self, points: &[Vec2]) -> Result<Vec<Ring>, Error> {
        let ring = self.polygon("polygon", points)?;
        let offset = |point: &LatticePoint| [point.x - ring[0].x, point.y - ring[0].y].map(i64::from);
        let [x, y] = ring.iter().map(offset).max_by_key(|[x, y]| x * x + y * y).unwrap_or_default();
        // Rounding moves a point off the line by less than two steps of the lattice.
        let is_on_line = |[px, py]: [i64; 2]| (x * py - y * px).abs() <= 2 * (x * x + y * y).isqrt();
        if !ring.iter().map(offset).all(is_on_line) {
            return Ok(vec![ring]);
        }
        cyclic_pairs(points).map(|(from, to)| self.stroke(from, to, 0.0)).collect()
    }

    fn line(&mut self, points: &[Vec2], radius: f32) -> Result<Vec<Ring>, Error> {
        if !(radius >= 0.0 && radius.is_finite()) {
            let (name, value) = if points.len() == 1 { ("radius", radius) } else { ("thickness", 2.0 * radius) };
            return Err(Error::value(name, format!("must be finite and at least 0, not {value}")));
        }
        match points {
            [] => Err(Error::value("line", "must have at least 1 point")),
            &[center] => Ok(vec![self.stroke(center, center, radius)?]),
            _ => points.windows(2).map(|ends| self.stroke(ends[0], ends[1], radius)).collect(),
        }
    }

    /// The outline of all that is within `radius` of a segment.
    fn stroke(&mut self, from: Vec2, to: Vec2, radius: f32) -> Result<Ring, Error> {
        let (from, to) = (from.as_dvec2(), to.as_dvec2());
        self.point("line", from).and(self.point("line", to))?;
        let metres = (f64::from(radius) * self.metres_per_unit).max(MIN_THICKNESS / 2.0);
        let sides = ((PI / (8.0 * ARC_ERROR / metres).sqrt()).ceil() as u32).clamp(2, MAX_ARC_SIDES);
        let left = (to - from).try_normalize().unwrap_or(DVec2::X).perp() * (metres / self.metres_per_unit);
        let arc = |center: DVec2, start: DVec2| {
            (0..=sides).map(move |k| {
                let (sin, cos) = libm::sincos(PI * f64::from(k) / f64::from(sides));
                center + start * cos + start.perp() * sin
            })
        };
        self.ring("line", arc(from, left).chain(arc(to, -left)))
    }

    fn cells(&mut self, corner: DVec2, cell_size: DVec2, grid: &CellGrid) -> Result<Vec<Ring>, Error> {
        let metres = cell_size * self.metres_per_unit;
        if !metres.cmpge(DVec2::splat(MIN_CELL)).all() {
            let cause = format!("must be at least {MIN_CELL} m along each axis, not {} m", metres.as_vec2());
            return Err(Error::value("cell_size", cause));
        }
        let place = |[x, y]: [i32; 2]| corner + DVec2::new(x.into(), y.into()) * cell_size;
        self.point("grid", corner).and(self.point("grid", place(grid.size())))?;
        let rings = grid.trace(self.budget.traced, |at| round(place(at) * self.metres_per_unit)).ok_or_else(|| {
            let limit = format!("more corners than the limit of {MAX_PLAN_CORNERS}");
            Error::TooLarge(format!("the plan's cells have {limit}; smooth the grid or make it coarser"))
        })?;
        self.budget.traced -= rings.iter().map(Vec::len).sum::<usize>();
        Ok(rings)
    }

    fn ring(&mut self, name: &'static str, points: impl Iterator<Item = DVec2>) -> Result<Ring, Error> {
        let ring = points.map(|point| self.point(name, point)).collect::<Result<Ring, _>>()?;
        self.budget.drawn = self.budget.drawn.checked_sub(ring.len()).ok_or_else(|| {
            Error::TooLarge(format!("the plan's outlines have more points than the limit of {MAX_PLAN_POINTS}"))
        })?;
        Ok(ring)
    }

    fn point(&self, name: &'static str, point: DVec2) -> Result<LatticePoint, Error> {
        let metres = point * self.metres_per_unit;
        if metres.abs().cmple(DVec2::splat(MAX_COORDINATE.into())).all() {
            return Ok(round(metres));
        }
        let (point, units) = (point.as_vec2(), (f64::from(MAX_COORDINATE) / self.metres_per_unit) as f32);
        let limit = format!("{MAX_COORDINATE} m from zero along each axis, which is {units} at this scale");
        Err(Error::value(name, format!("has a point at {point}; the limit is {limit}")))
    }
}

fn round(metres: DVec2) -> LatticePoint {
    let steps = (metres * f64::from(LATTICE_PER_METRE) + 0.5).floor();
    LatticePoint::new(steps.x as i32, steps.y as i32)
}
