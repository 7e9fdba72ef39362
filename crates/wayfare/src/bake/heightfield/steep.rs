//! Tells the side of a step from the side of a cliff.

use glam::Vec2;

use super::profile::{Line, Piece};
use super::soup::Soup;
use super::triangle::Facing;
use super::walker::Walker;
use crate::bake::metrics::Metrics;
use crate::geometry::{Rect, floor, greater, lesser};

/// Ground that rises again by this much has passed the bottom of a groove, in metres.
const GROOVE: f32 = 0.02;

/// How far a point of a steep face lies above the face's foot, if that is no more than a step.
pub fn above_foot(soup: &Soup, face: u32, at: Vec2, y: f32, metrics: &Metrics, pieces: &mut Vec<Piece>) -> Option<f32> {
    let triangle = &soup.triangles[face as usize];
    // Within this length, any face beyond the slope limit falls by more than a step.
    let needed = metrics.climb / metrics.gradient * 1.02;
    let length = lesser(needed, 2.0 * metrics.climb) + metrics.padding;
    let line = Line { start: at, direction: -triangle.slope.try_normalize()?, length };
    // Most cliffs show it within the one triangle, which then spares the walk.
    let own = line.cut_face(triangle, face)?;
    if y - own.height(length) > metrics.climb && soup_is_bare(soup, face, &line, y, metrics) {
        return None;
    }
    let bounds = Rect::around([at, line.point(length)].map(|end| metrics.in_cells(end)));
    pieces.clear();
    for z in floor(bounds.min.y)..=floor(bounds.max.y) {
        for x in floor(bounds.min.x)..=floor(bounds.max.x) {
            let heights = [y - 2.0 * metrics.climb - length * metrics.gradient, y + metrics.climb];
            line.cut(&soup.triangles, soup.in_cell(x, z), heights, metrics.padding, pieces);
        }
    }
    pieces.retain(|piece| piece.facing.is_up());
    let (mut walker, mut lowest) = (Walker::new(pieces, length, (face, Facing::Steep, y), 0.0, metrics), 0.0);
    loop {
        let result = walker.advance();
        match result {
            Ok(true) => return Some(-lowest),
            Ok(false) if walker.climbed > lowest + GROOVE => return Some(-lowest),
            Ok(false) => lowest = lesser(lowest, walker.climbed),
            Err(stop) if stop.is_wall || !is_in_window(line.point(walker.at), metrics) => return Some(-lowest),
            Err(_) => return None,
        }
        if walker.has_arrived() {
            let is_gentle = walker.ground.facing == Facing::Floor || y - walker.y <= length * metrics.gradient;
            return is_gentle.then_some(greater(-lowest, 0.0));
        }
    }
}

/// Whether no other ground lies within a step below a face, in the cells where a line down it starts and is a step lower.
fn soup_is_bare(soup: &Soup, face: u32, line: &Line, y: f32, metrics: &Metrics) -> bool {
    let foot = line.point(metrics.climb / soup.triangles[face as usize].slope.length());
    let cell = metrics.in_cells(foot);
    soup.in_cell(floor(cell.x), floor(cell.y)).iter().all(|&index| {
        let other = &soup.triangles[index as usize];
        index == face
            || !other.facing.is_up()
            || other.heights[1] < y - metrics.climb
            || other.heights[0] > y
            || other.distances(foot).simd_gt(wide::f32x4::splat(metrics.padding)).any()
    })
}

/// Whether the soup holds all that is near a point.
fn is_in_window(at: Vec2, metrics: &Metrics) -> bool {
    let cell = metrics.in_cells(at);
    cell.min_element() > 0.0 && cell.max_element() < metrics.width() as f32
}
