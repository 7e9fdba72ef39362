//! Drawing a navmesh.

use std::collections::BTreeMap;

use glam::Vec3;

use super::drawing::Drawing;
use super::layer::{Color, Finish, Lines, Pen, Surface, normal};
use super::{clip, palette};
use crate::flight::volume::Aabb;
use crate::mesh::{NavMesh, Polygon};

/// The finest grid on which uneven ground is sampled, in metres: about the tread of a step.
pub(super) const FINEST_CELL: f32 = 0.25;

/// Roughly the most cells in one mesh. A large mesh gets a coarser grid.
const MAX_CELLS: f32 = 100_000.0;

/// What the colours of a drawn navmesh stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coloring {
    /// The whole mesh has one colour.
    Plain,
    /// Each area has its own colour, and those that are excluded by default are dark grey.
    #[default]
    Areas,
    /// Each connected part has its own colour, and the largest has that of a plain mesh. Colours repeat after ten.
    Islands,
}

impl Drawing {
    /// Adds a navmesh at the height of its ground, with its outline and the edges between its polygons.
    pub fn add_mesh(&mut self, mesh: &NavMesh, coloring: Coloring) -> &mut Self {
        draw(self, mesh, coloring);
        self
    }
}

fn draw(drawing: &mut Drawing, mesh: &NavMesh, coloring: Coloring) {
    let shift = drawing.shift(mesh.origin());
    let uneven: f32 = mesh.polygons().filter(|polygon| !polygon.is_flat()).map(|polygon| plan_area(&polygon)).sum();
    let cell = FINEST_CELL * ((uneven / MAX_CELLS).sqrt() / FINEST_CELL).ceil().max(1.0);
    for (color, name, polygons) in groups(mesh, coloring) {
        let triangles = polygons.iter().flat_map(|polygon| ground(polygon, cell));
        let triangles = triangles.map(|triangle| triangle.map(|corner| corner + shift)).collect();
        drawing.push_surface(Surface { name, color, finish: Finish::Overlay, triangles });
    }
    let (mut walls, mut portals) = (Vec::new(), Vec::new());
    for polygon in mesh.polygons() {
        let corners: Vec<Vec3> = polygon.vertices().collect();
        for (k, neighbour) in polygon.neighbours().enumerate() {
            let ends = [corners[k], corners[(k + 1) % corners.len()]];
            let pieces = edge(&polygon, ends, cell).map(|piece| piece.map(|end| end + shift));
            match neighbour {
                None => walls.extend(pieces),
                // The neighbour has the same edge the other way round.
                Some(_) if (ends[0].x, ends[0].z) < (ends[1].x, ends[1].z) => portals.extend(pieces),
                Some(_) => {}
            }
        }
    }
    for (name, pen, segments) in [("mesh-portals", Pen::Faint, portals), ("mesh-outline", Pen::Outline, walls)] {
        drawing.push_lines(Lines { name: name.into(), color: palette::MESH_EDGE, pen, segments });
    }
}

/// Sorts the polygons into groups, each with its colour and its name.
fn groups(mesh: &NavMesh, coloring: Coloring) -> Vec<(Color, String, Vec<Polygon<'_>>)> {
    match coloring {
        Coloring::Plain => vec![(palette::series(0), "mesh".into(), mesh.polygons().collect())],
        Coloring::Areas => {
            let name = |area| format!("mesh-{}", mesh.areas().name(area).unwrap_or("unnamed"));
            let color =
                |area| if mesh.areas().is_included(area) { palette::series(area.index()) } else { palette::IMPASSABLE };
            group_by(mesh, Polygon::area).into_iter().map(|(area, group)| (color(area), name(area), group)).collect()
        }
        Coloring::Islands => {
            let sized = |group: Vec<_>| (group.iter().map(plan_area).sum::<f32>(), group);
            let mut islands: Vec<_> = group_by(mesh, Polygon::island).into_values().map(sized).collect();
            islands.sort_by(|a, b| b.0.total_cmp(&a.0));
            islands
                .into_iter()
                .enumerate()
                .map(|(rank, (_, group))| (palette::series(rank), format!("mesh-island-{rank}"), group))
                .collect()
        }
    }
}

fn group_by<'a, K: Ord>(mesh: &'a NavMesh, key: impl Fn(&Polygon<'a>) -> K) -> BTreeMap<K, Vec<Polygon<'a>>> {
    let mut groups = BTreeMap::<K, Vec<_>>::new();
    for polygon in mesh.polygons() {
        groups.entry(key(&polygon)).or_default().push(polygon);
    }
    groups
}

fn plan_area(polygon: &Polygon<'_>) -> f32 {
    clip::fan(polygon.vertices().collect()).map(|triangle| normal(triangle).y.abs() / 2.0).sum()
}

/// Moves a point up or down onto a polygon's ground.
fn onto_ground(polygon: &Polygon<'_>, point: Vec3) -> Vec3 {
    point.with_y(polygon.height_at(point.x, point.z))
}

/// The polygon as triangles, cut along a grid if its ground is uneven.
pub(super) fn ground(polygon: &Polygon<'_>, cell: f32) -> Vec<[Vec3; 3]> {
    let corners: Vec<Vec3> = polygon.vertices().collect();
    if polygon.is_flat() {
        return clip::fan(corners).collect();
    }
    let cells = slices(corners, 0, cell).flat_map(|strip| slices(strip, 2, cell));
    cells.flat_map(|piece| clip::fan(piece.into_iter().map(|point| onto_ground(polygon, point)).collect())).collect()
}

/// Cuts a convex polygon into strips along the grid lines of one axis.
fn slices(corners: Vec<Vec3>, axis: usize, cell: f32) -> impl Iterator<Item = Vec<Vec3>> {
    let Aabb { min: low, max: high } = Aabb::around(corners.iter().copied());
    let numbers = (low[axis] / cell).floor() as i32..(high[axis] / cell).ceil() as i32;
    numbers.map(move |k| clip::slab(&corners, axis, k as f32 * cell, (k + 1) as f32 * cell))
}

/// Cuts an edge into pieces that follow the ground.
fn edge(polygon: &Polygon<'_>, [a, b]: [Vec3; 2], cell: f32) -> impl Iterator<Item = [Vec3; 2]> {
    let pieces = if polygon.is_flat() { 1 } else { (a.distance(b) / cell) as u32 + 1 };
    let point = move |k: u32| onto_ground(polygon, a.lerp(b, k as f32 / pieces as f32));
    (0..pieces).map(move |k| [point(k), point(k + 1)])
}
