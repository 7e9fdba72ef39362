//! Clips every triangle of a scene to every cell that it touches.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::clip::{Clipped, extent};
use super::grid::{CELL, Cell, Grid};
use crate::bake::scene::Scene;
use crate::primitive::{Primitive, Triangle};

/// A triangle with its unit normal.
pub struct Face {
    pub corners: Triangle,
    pub normal: Vec3,
}

impl Face {
    fn new(corners: Triangle) -> Self {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        Self { corners, normal: (b - a).cross(c - a).normalize_or_zero().as_vec3() }
    }

    /// The height at which a vertical line meets it. Neighbours compute a shared edge alike, so no line slips between.
    fn height_at(&self, point: Vec2) -> Option<f32> {
        let [a, b, c] = self.corners.map(|corner| corner.xz().as_dvec2() - point.as_dvec2());
        let weights = glam::dvec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let is_inside = weights.min_element() >= 0.0 || weights.max_element() <= 0.0;
        let (total, heights) = (weights.element_sum(), Vec3::from(self.corners.map(|corner| corner.y)));
        (is_inside && total != 0.0).then(|| (weights.dot(heights.as_dvec3()) / total) as f32)
    }
}

/// The part of a triangle in one cell, or the inside of a solid along the cell's centre line.
#[derive(Clone, Copy, Default)]
pub struct Fragment {
    pub low: f32,
    pub high: f32,
    /// The height at the cell's centre; NaN if the triangle does not cover it.
    centre: f32,
    /// The upward part of the triangle's normal; 0 for the inside of a solid.
    pub normal_y: f32,
    /// The triangle's index, which for the inside of a solid is out of range.
    pub face: u32,
}

impl Fragment {
    pub fn centre(&self) -> Option<f32> {
        Some(self.centre).filter(|height| !height.is_nan())
    }

    /// Whether it faces up by more than rounding can account for.
    pub fn faces_up(&self) -> bool {
        self.normal_y > 1e-3
    }
}

pub struct Columns {
    pub grid: Grid,
    pub faces: Vec<Face>,
    /// Where each cell's fragments start, and then where the last cell's end.
    starts: Vec<u32>,
    fragments: Vec<Fragment>,
}

impl Columns {
    pub fn new(scene: &Scene) -> Self {
        let grid = Grid::around(scene);
        let faces: Vec<_> =
            scene.primitives().flat_map(|primitive| &primitive.triangles).copied().map(Face::new).collect();
        let mut found = Vec::with_capacity(3 * grid.count());
        for (index, face) in faces.iter().enumerate() {
            rasterize(&grid, face, |cell, fragment| found.push((cell, Fragment { face: index as u32, ..fragment })));
        }
        // Inside a solid that is lower than the body, its own top blocks.
        for solid in scene
            .primitives()
            .filter(|primitive| primitive.is_solid && vertical_extent(primitive) > scene.settings.height - 0.2)
        {
            fill(&grid, solid, &mut found);
        }
        let (starts, fragments) = sort_by_cell(&grid, &found);
        Self { grid, faces, starts, fragments }
    }

    /// The fragments of a cell, the one that reaches highest first.
    pub fn at(&self, cell: Cell) -> &[Fragment] {
        let index = self.grid.index(cell);
        &self.fragments[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}

fn vertical_extent(primitive: &Primitive) -> f32 {
    extent(primitive.triangles.as_flattened().iter().map(|corner| corner.y)).map_or(0.0, |(low, high)| high - low)
}

fn rasterize(grid: &Grid, face: &Face, mut emit: impl FnMut(Cell, Fragment)) {
    let whole = Clipped::new(face.corners);
    let Some((near, far)) = whole.extent(2) else { return };
    for z in grid.cell_at(Vec2::splat(near)).z..=grid.cell_at(Vec2::splat(far)).z {
        let edge = |z: u16| grid.origin.y + f32::from(z) * CELL;
        rasterize_row(grid, face, z, &whole.between(2, edge(z), edge(z + 1)), &mut emit);
    }
}

fn rasterize_row(grid: &Grid, face: &Face, z: u16, row: &Clipped, emit: &mut impl FnMut(Cell, Fragment)) {
    let Some((left, right)) = row.extent(0) else { return };
    let (covered, normal) = (covered_stretch(row), face.normal);
    let half_rise = CELL / 2.0 * (normal.x.abs() + normal.z.abs()) / normal.y.abs();
    for x in grid.cell_at(Vec2::splat(left)).x..=grid.cell_at(Vec2::splat(right)).x {
        let (cell, edge) = (Cell { x, z }, |x: u16| grid.origin.x + f32::from(x) * CELL);
        let centre = face.height_at(grid.centre(cell));
        let heights = match centre {
            // Most cells lie wholly within their triangle, and its plane gives what clipping would.
            Some(y) if covered.0 <= edge(x) && edge(x + 1) <= covered.1 => Some((y - half_rise, y + half_rise)),
            _ => row.between(0, edge(x), edge(x + 1)).extent(1),
        };
        if let Some((low, high)) = heights {
            emit(cell, Fragment { low, high, centre: centre.unwrap_or(f32::NAN), normal_y: normal.y, face: 0 });
        }
    }
}

/// The stretch of X over which a triangle fills the whole depth of a row.
fn covered_stretch(row: &Clipped) -> (f32, f32) {
    const ROUNDING: f32 = 2e-5;
    let along = |z: f32| extent(row.corners().iter().filter(|at| (at.z - z).abs() < ROUNDING).map(|at| at.x));
    let sides = row.extent(2).filter(|(near, far)| far - near > CELL - ROUNDING);
    match sides.map(|(near, far)| (along(near), along(far))) {
        Some((Some(near), Some(far))) => (near.0.max(far.0), near.1.min(far.1)),
        _ => (f32::INFINITY, f32::NEG_INFINITY),
    }
}

/// Adds the inside of a convex solid, which reaches from the lowest to the highest of its faces on each centre line.
fn fill(grid: &Grid, solid: &Primitive, found: &mut Vec<(Cell, Fragment)>) {
    let mut hits = Vec::new();
    for &triangle in solid.triangles.iter().chain(&solid.missing_bottom) {
        rasterize(grid, &Face::new(triangle), |cell, fragment| hits.extend(fragment.centre().map(|y| (cell, y))));
    }
    hits.sort_by_key(|hit| grid.index(hit.0));
    for line in hits.chunk_by(|a, b| a.0 == b.0) {
        let Some((low, high)) = extent(line.iter().map(|hit| hit.1)) else { continue };
        found.push((line[0].0, Fragment { low, high, centre: f32::NAN, normal_y: 0.0, face: u32::MAX }));
    }
}

fn sort_by_cell(grid: &Grid, found: &[(Cell, Fragment)]) -> (Vec<u32>, Vec<Fragment>) {
    let mut starts = vec![0u32; grid.count() + 1];
    found.iter().for_each(|&(cell, _)| starts[grid.index(cell)] += 1);
    (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let mut fragments = vec![Fragment::default(); found.len()];
    for &(cell, fragment) in found {
        let start = &mut starts[grid.index(cell)];
        *start -= 1;
        fragments[*start as usize] = fragment;
    }
    for bounds in starts.windows(2) {
        fragments[bounds[0] as usize..bounds[1] as usize].sort_by(|a, b| b.high.total_cmp(&a.high));
    }
    (starts, fragments)
}
