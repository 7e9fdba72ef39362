//! Cuts a list of shapes into a tile's polygons, one convex part at a time.

use std::sync::Arc;

use glam::Vec2;

use super::footprint::Footprint;
use super::ground_profile::GroundProfile;
use super::placed_shape::{ConvexPart, PlacedShape};
use super::splitter::{CutLine, Splitter};
use crate::error::Error;
use crate::level::area::Area;
use crate::math::geometry::{Rect, clip_convex, signed_area};
use crate::mesh::{LockSet, Poly, Tile};

/// The room that an agent needs, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Clearance {
    pub radius: f32,
    pub height: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// The ground gets this area.
    Paint(Area),
    /// The ground becomes part of the door with this id.
    Door(u64),
    /// The ground is removed, as under an obstacle.
    Remove,
}

#[derive(Clone, Debug)]
pub struct Cutter {
    pub body: Arc<PlacedShape>,
    pub effect: Effect,
}

impl Cutter {
    /// Returns its place in the order of a tile's cutters. Areas come first, from the newest to the oldest, so that
    /// each is cut only into ground that no later one has claimed. Obstacles come last, so that a new one can be cut
    /// into the finished tile.
    pub fn rank(&self, id: u64) -> (u8, u64) {
        match self.effect {
            Effect::Paint(_) => (0, !id),
            Effect::Door(_) => (1, id),
            Effect::Remove => (2, id),
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.body, &other.body) && self.effect == other.effect
    }
}

/// The doors that one stretch of ground belongs to. There can be several, since doors overlap once they are grown by
/// the radius.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DoorSet {
    /// The locks that the ground had before it was cut.
    pub locks: LockSet,
    pub doors: Vec<u64>,
}

/// The tile with the cutters applied in the order of their [rank](Cutter::rank); `None` if none touches it. `door_sets` has
/// an entry for each door number of the tile, and gains those that the cut adds.
///
/// Cutting doors and obstacles into the result gives the same polygons as cutting them along with the rest.
pub fn cut(
    tile: &Tile,
    cutters: &[Cutter],
    agent: Clearance,
    tile_size: f32,
    door_sets: &mut Vec<DoorSet>,
) -> Result<Option<Tile>, Error> {
    debug_assert!(cutters.is_sorted_by_key(|cutter| cutter.rank(0)), "areas, doors and obstacles come in turn");
    let mut tile_cutter = TileCutter::new(tile, agent, tile_size, door_sets);
    let is_paint = |cutter: &Cutter| matches!(cutter.effect, Effect::Paint(_));
    for stage in cutters.chunk_by(|a, b| is_paint(a) == is_paint(b)) {
        tile_cutter.splitter.pieces.iter_mut().for_each(|piece| piece.is_done = false);
        stage.iter().for_each(|cutter| tile_cutter.cut_shape(&cutter.body, Some(cutter.effect)));
    }
    tile_cutter.finish()
}

/// Returns the tile with its polygons split where the ground passes into some shapes, or `None` if none touches it.
pub fn split_along(tile: &Tile, shapes: &[Arc<PlacedShape>], tile_size: f32) -> Result<Option<Tile>, Error> {
    let mut door_sets = Vec::new();
    let mut tile_cutter = TileCutter::new(tile, Clearance { radius: 0.0, height: 0.0 }, tile_size, &mut door_sets);
    shapes.iter().for_each(|shape| tile_cutter.cut_shape(shape, None));
    tile_cutter.finish()
}

struct TileCutter<'a> {
    tile: &'a Tile,
    tile_size: f32,
    agent: Clearance,
    splitter: Splitter,
    door_sets: &'a mut Vec<DoorSet>,
    overlap: Vec<Vec2>,
    has_cut: bool,
}

impl<'a> TileCutter<'a> {
    fn new(tile: &'a Tile, agent: Clearance, tile_size: f32, door_sets: &'a mut Vec<DoorSet>) -> Self {
        let near = 0.001 + 2e-7 * tile.coord.rect(tile_size).min.abs().max_element();
        let (splitter, overlap) = (Splitter::new(tile, near), Vec::with_capacity(32));
        Self { tile, tile_size, agent, splitter, door_sets, overlap, has_cut: false }
    }

    /// Without an effect, the polygons are split as for an area, and stay as they are otherwise.
    fn cut_shape(&mut self, shape: &PlacedShape, effect: Option<Effect>) {
        shape.parts.iter().for_each(|part| self.apply(part, effect, self.tile.coord.rect(self.tile_size)));
        self.splitter.finish_shape();
    }

    fn finish(self) -> Result<Option<Tile>, Error> {
        let Self { tile, tile_size, splitter, has_cut, .. } = self;
        debug_assert!(
            splitter.polygons.are_neighbours_mutual() || !tile.polygons.are_neighbours_mutual(),
            "cutting keeps neighbours joined edge to edge"
        );
        has_cut.then(|| Tile::new(tile.coord, tile_size, splitter.finish(), tile.geometry.clone())).transpose()
    }

    fn apply(&mut self, part: &ConvexPart, effect: Option<Effect>, tile_rect: Rect) {
        let Clearance { radius, height } = self.agent;
        let bounds = Rect::around(part.outline.iter().copied()).grown(1.1 * radius + 0.01);
        let mut footprint = match effect {
            _ if !bounds.overlaps(tile_rect) => return,
            None | Some(Effect::Paint(_)) => Footprint::painting(part),
            _ => Footprint::blocking(part, radius, height),
        };
        let polygons = &self.splitter.polygons;
        let is_near = |&poly: &usize| {
            let piece = &self.splitter.pieces[poly];
            piece.bounds.overlaps(bounds) && !piece.is_done && footprint.meets(polygons.polys[poly].heights)
        };
        let (mut waiting, mut lines) = (Vec::from_iter((0..polygons.polys.len()).rev().filter(is_near)), Vec::new());
        while let Some(poly) = waiting.pop() {
            if !self.find_overlap(poly, &footprint.shadow) {
                continue;
            }
            let (Poly { attributes: ground, heights, .. }, tile) = (self.splitter.polygons.polys[poly], self.tile);
            let surface = &tile.geometry.surfaces[ground.surface as usize];
            let is_plain = heights[0] == heights[1] || (part.is_upright() && footprint.spans(heights));
            let ground =
                if is_plain { GroundProfile::level(heights) } else { GroundProfile::under(surface, &self.overlap) };
            if !footprint.comes_near(&ground) {
                continue;
            }
            let halving = footprint.halving(&self.overlap, &ground);
            if let Some(line) = halving {
                if !self.trim(poly, &footprint.shadow) {
                    continue;
                }
                let other = self.splitter.polygons.polys.len();
                if self.splitter.trim(poly, line) && other < self.splitter.polygons.polys.len() {
                    waiting.extend([other, poly]);
                    continue;
                }
            }
            let is_partly_met = !is_plain && !footprint.spans(ground.heights);
            let ground = if is_partly_met { GroundProfile::closely_under(surface, &self.overlap) } else { ground };
            footprint.lines_on(&self.overlap, &ground, &mut lines);
            let is_known = halving.is_none() && lines == footprint.shadow;
            if (is_known || self.find_overlap(poly, &lines)) && self.trim(poly, &lines) {
                effect.into_iter().for_each(|effect| self.mark(poly, effect));
            }
        }
    }

    /// Fills `overlap` with the part of a polygon inside the lines. Says whether the polygon does more than graze them.
    fn find_overlap(&mut self, poly: usize, lines: &[CutLine]) -> bool {
        self.overlap.clear();
        self.overlap.extend(self.splitter.polygons.points_of(poly));
        let is_beyond = |line: &CutLine| self.overlap.iter().all(|&at| line.depth(at) <= self.splitter.near / 8.0);
        if lines.len() < 3 || lines.iter().any(is_beyond) {
            return false;
        }
        lines.iter().for_each(|line| clip_convex(&mut self.overlap, |at| line.depth(at)));
        signed_area(self.overlap.iter().copied()) > 0.0 || self.is_overlap_deep(lines)
    }

    /// Whether the middle of `overlap` is well inside the lines. Far from the origin, the tip of a thin polygon is
    /// narrower than the rounding of its corners, so it can run right through a shape and have no area there.
    fn is_overlap_deep(&self, lines: &[CutLine]) -> bool {
        let Rect { min, max } = Rect::around(self.overlap.iter().copied());
        !self.overlap.is_empty() && lines.iter().all(|line| line.depth(min.midpoint(max)) > self.splitter.near)
    }

    /// Cuts a polygon down to `overlap`, along those lines that bound it. Says whether that worked: a polygon that
    /// only grazes the shape stays as it is, and one too thin to cut counts as inside.
    fn trim(&mut self, poly: usize, lines: &[CutLine]) -> bool {
        let near = self.splitter.near;
        for line in lines.iter().filter(|line| self.overlap.iter().any(|&at| line.depth(at) < near)) {
            let reaches_out = self.splitter.polygons.points_of(poly).any(|at| line.depth(at) < -near);
            self.has_cut |= reaches_out;
            if reaches_out && !self.splitter.trim(poly, *line) {
                return false;
            }
        }
        true
    }

    fn mark(&mut self, poly: usize, effect: Effect) {
        self.has_cut = true;
        let ground = &mut self.splitter.polygons.polys[poly].attributes;
        match effect {
            Effect::Paint(area) => (ground.area, self.splitter.pieces[poly].is_done) = (area, true),
            Effect::Remove => self.splitter.remove(poly),
            Effect::Door(id) => {
                let mut door_set =
                    self.door_sets.get(usize::from(ground.door).wrapping_sub(1)).cloned().unwrap_or_default();
                door_set.doors.push(id);
                let known = self.door_sets.iter().position(|other| *other == door_set).unwrap_or_else(|| {
                    self.door_sets.push(door_set);
                    self.door_sets.len() - 1
                });
                ground.door = (known + 1).min(usize::from(u16::MAX)) as u16;
            }
        }
    }
}
