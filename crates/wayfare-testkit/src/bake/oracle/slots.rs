//! Bridges slots and small holes. The widths of slots are measured on the triangles, since a cell is nearly as wide as a slot.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::body::Body;
use super::columns::Columns;
use super::grid::Cell;
use super::spans::{Span, stand};
use super::surface::Surface;
use crate::primitive::Triangle;

/// The cosine of the least angle between the directions to the two sides of a slot.
const OPPOSITE: f32 = -0.7;

/// Adds a span in each cell whose centre lies in a slot no wider than the gap.
pub fn bridge(surface: &mut Surface, columns: &Columns) {
    let mut open: Vec<_> = surface.open_sides().collect();
    while let Some((span, side)) = open.pop() {
        let from = surface.spans[span];
        let cell = from.cell.beside(side);
        if surface.neighbour(span, side).is_some() || !surface.at(from.cell).any(|other| other == span) {
            continue;
        }
        let Some(bridge) = span_over_slot(columns, &from, cell, &surface.body) else { continue };
        if replace(surface, bridge) {
            open.extend((0..4).map(|side| (surface.spans.len() - 1, side)));
        }
    }
}

/// Adds spans over each hole that the body's foot spans. Slots must be bridged first, since they lead out of a hole.
pub fn bridge_holes(surface: &mut Surface, columns: &Columns) {
    for (span, side) in surface.open_sides().collect::<Vec<_>>() {
        let from = surface.spans[span];
        let cells = small_hole(surface, &from, from.cell.beside(side)).unwrap_or_default();
        let over = |&cell: &Cell| stand(cell, columns.at(cell), from.high, from.high, &surface.body);
        for bridge in cells.iter().map(over).collect::<Option<Vec<_>>>().unwrap_or_default() {
            replace(surface, bridge);
        }
    }
}

/// The connected cells from `first` on that have no ground within a step of a span, unless they are too far apart.
fn small_hole(surface: &Surface, from: &Span, first: Cell) -> Option<Vec<Cell>> {
    let (mut cells, mut open) = (Vec::new(), vec![first]);
    while let Some(cell) = open.pop() {
        if surface.grid.cell_at(surface.grid.centre(cell)) != cell {
            return None;
        }
        if cells.contains(&cell) || surface.step(from, cell).is_some() {
            continue;
        }
        let is_near =
            |&other: &Cell| surface.grid.centre(other).distance(surface.grid.centre(cell)) < surface.body.hole;
        if !is_near(&cell) || !cells.iter().all(is_near) {
            return None;
        }
        cells.push(cell);
        open.extend((0..4).map(|side| cell.beside(side)));
    }
    Some(cells)
}

/// Puts a bridge in place of the bottom of its slot. It does nothing where a span is as high already.
fn replace(surface: &mut Surface, bridge: Span) -> bool {
    let is_near = |&span: &usize| (surface.spans[span].low - bridge.low).abs() < surface.body.height;
    let near: Vec<_> = surface.at(bridge.cell).filter(is_near).collect();
    if near.iter().any(|&span| surface.spans[span].low >= bridge.low) {
        return false;
    }
    near.into_iter().for_each(|span| surface.remove(span));
    surface.add(bridge);
    surface.link(bridge.cell);
    (0..4).for_each(|side| surface.link(bridge.cell.beside(side)));
    true
}

fn span_over_slot(columns: &Columns, from: &Span, cell: Cell, body: &Body) -> Option<Span> {
    // Most open sides face a wall, and are settled here.
    stand(cell, columns.at(cell), from.high, from.high, body)?;
    let centre = columns.grid.centre(cell);
    let rims = nearest_ground(columns, from, centre, body);
    let pairs = rims.iter().enumerate().flat_map(|(k, a)| rims[..k].iter().map(move |b| (a, b)));
    let slots = pairs.filter(|(a, b)| {
        let (to_a, to_b) = (a.xz() - centre, b.xz() - centre);
        let are_opposite = to_a.dot(to_b) < OPPOSITE * to_a.length() * to_b.length();
        are_opposite && to_a.length() + to_b.length() <= body.gap && (a.y - b.y).abs() <= body.climb
    });
    let spans = slots.filter_map(|(a, b)| stand(cell, columns.at(cell), a.y.min(b.y), a.y.max(b.y), body));
    spans.filter(|span| from.step_to(span, body) <= body.climb).max_by(|a, b| a.low.total_cmp(&b.low))
}

/// The nearest point of the rim of each triangle of ground that is within the gap of a point, and a step of a span.
fn nearest_ground(columns: &Columns, from: &Span, point: Vec2, body: &Body) -> Vec<Vec3> {
    let mut faces = Vec::new();
    for fragment in columns.grid.cells_within(point - body.gap, point + body.gap).flat_map(|cell| columns.at(cell)) {
        let is_in_reach = fragment.high >= from.low - body.climb && fragment.low <= from.high + body.climb;
        if fragment.normal_y >= body.least_normal_y && is_in_reach && !faces.contains(&fragment.face) {
            faces.push(fragment.face);
        }
    }
    let rims = faces.into_iter().map(|face| nearest_on_rim(columns.faces[face as usize].corners, point));
    rims.filter(|rim| rim.xz().distance(point) <= body.gap).collect()
}

fn nearest_on_rim([a, b, c]: Triangle, point: Vec2) -> Vec3 {
    let on_edge = |from: Vec3, to: Vec3| {
        let along = (to - from).xz();
        from.lerp(to, ((point - from.xz()).dot(along) / along.length_squared()).clamp(0.0, 1.0))
    };
    let nearer =
        |p: Vec3, q: Vec3| if p.xz().distance_squared(point) <= q.xz().distance_squared(point) { p } else { q };
    nearer(nearer(on_edge(a, b), on_edge(b, c)), on_edge(c, a))
}
