//! Turns a sheet into polygons: its part of the tile, less everything within a radius of its barriers.

use glam::{Vec2, Vec3};

use super::chains::Chains;
use super::fence::Fence;
use super::metrics::Metrics;
use super::segments::Segments;
use super::sheets::Sheet;
use super::shore::{Land, Shore};
use super::simplify::Simplifier;
use super::soup::Triangle;
use crate::area::Area;
use crate::clip::{BOUNDARY, Clipper, Partition, Shape, from_lattice, is_convex, slice, to_lattice};
use crate::geometry::{Plane, Rect, clip_convex, exact_turn, floor, height_range, plan, ring, signed_area};
use crate::mesh::{Barrier, Corner, Ground, MARKED_LIFT, Marking, OPEN, Polygons, Surface};
use crate::offset::Offset;

/// How far simplifying may move the mesh's edge, in metres.
const TOLERANCE: f32 = 0.002;

#[derive(Default)]
pub struct Eroder {
    fence: Fence,
    chains: Chains,
    clipper: Clipper,
    partition: Partition,
    walk: Vec<Vec2>,
    outline: Vec<Vec2>,
    segments: Segments,
    shore: Shore,
    simplifier: Simplifier,
}

/// Whether a point of the tile is on the sheet or next to it.
fn is_on(sheet: &Sheet, at: Vec2, metrics: &Metrics) -> bool {
    let [x, z] = [at.x, at.y].map(|coordinate| floor(metrics.in_cells(coordinate)));
    sheet.spot_at(x, z).is_some()
}

impl Eroder {
    /// The free shapes of a sheet, in the tile's coordinates; or nothing, if the sheet must be refused.
    pub fn outline(
        &mut self,
        sheet: &Sheet,
        barriers: &[Barrier],
        triangles: &[Triangle],
        metrics: &Metrics,
    ) -> Option<Vec<Shape>> {
        let block = sheet.bounds.shared_with(sheet.core);
        let narrowest = (0..2).map(|axis| sheet.bounds.max[axis] - sheet.bounds.min[axis] + 1).min().unwrap_or(0);
        if narrowest as f32 * metrics.cell < 2.0 * metrics.radius {
            return Some(Vec::new());
        }
        let [min, max] = [block.min, block.max].map(|corner| Vec2::from(corner.map(|index| metrics.line(index))));
        let rect = Rect { min, max };
        if !self.fence.fill(sheet, barriers, triangles, metrics) {
            return None;
        }
        self.chains.fill(&mut self.fence.rails);
        self.segments.fill(&self.chains, rect);
        let is_on = |at: Vec2| is_on(sheet, at.clamp(rect.min + 0.01, rect.max - 0.01), metrics);
        let (land, offset) =
            (Land { rect, segments: &self.segments, radius: metrics.radius, is_on }, Offset::new(metrics.radius));
        self.shore.clear();
        let mut border = rect.corners();
        border.reverse();
        self.shore.add(&border, true, &land);
        for chain in
            self.chains.iter().filter(|chain| Rect::around(chain.iter().copied()).overlaps(rect.grown(offset.reach())))
        {
            let mut add = |walk: &[Vec2]| {
                self.outline.clear();
                offset.walk(
                    walk,
                    |corner, normals| self.segments.is_tight(corner, normals, &offset),
                    |point| self.outline.push(point),
                );
                self.shore.add(&self.outline, false, &land);
            };
            self.walk.clear();
            if chain.first() == chain.last() {
                self.walk.extend(chain[1..].iter().rev());
                add(&chain[1..]);
            } else {
                self.walk.extend(chain.iter().chain(chain[1..chain.len() - 1].iter().rev()));
            }
            add(&self.walk);
        }
        Some(self.shapes(rect))
    }

    /// The traced edges, simplified and made sound on the lattice.
    fn shapes(&mut self, rect: Rect) -> Vec<Shape> {
        let mut loops: Shape = Vec::new();
        self.shore.trace(rect, |points| {
            // Points on the border stay, so that the edges between them stay on it.
            let first = (0..points.len())
                .max_by_key(|&k| (points[k].1, (points[k].0 - rect.min).length_squared().to_bits()))
                .unwrap_or(0);
            let mut outline = Vec::with_capacity(points.len());
            self.walk.clear();
            for (k, &(point, is_fixed)) in points[..=first].iter().rev().chain(points[first..].iter().rev()).enumerate()
            {
                self.walk.push(point);
                if k > 0 && (is_fixed || k == points.len()) {
                    self.simplifier.run(&self.walk, TOLERANCE, |point| outline.push(to_lattice(point)));
                    self.walk.drain(..self.walk.len() - 1);
                }
            }
            loops.push(outline);
        });
        if loops.is_empty() || matches!(&loops[..], [outline] if is_convex(outline)) {
            return if loops.is_empty() { Vec::new() } else { vec![loops] };
        }
        loops.iter().for_each(|outline| self.clipper.add(outline));
        self.clipper.finish()
    }

    /// Cuts shapes along the borders of the marked areas that may lie on the sheet.
    pub fn cut_areas(
        &mut self,
        shapes: Vec<Shape>,
        sheet: &Sheet,
        markings: &[Marking],
        triangles: &[Triangle],
        metrics: &Metrics,
    ) -> Vec<Shape> {
        if markings.is_empty() || shapes.is_empty() {
            return shapes;
        }
        let [low, high] = height_range(sheet.members.iter().map(|&member| sheet.spots[member as usize].y));
        let bounds = Rect::around(shapes.iter().flat_map(|shape| &shape[0]).map(|&point| from_lattice(point)));
        let mut cuts = Vec::new();
        for marked in markings.chunk_by(|a, b| a.area == b.area) {
            for marking in marked {
                let [bottom, top] = height_range(marking.corners.map(|corner| corner.y));
                let corners = marking.corners.map(plan);
                if bottom <= high + metrics.stride
                    && top >= low - metrics.stride
                    && Rect::around(corners).overlaps(bounds)
                {
                    self.clipper.add(&[corners[0], corners[2], corners[1]].map(to_lattice));
                }
            }
            cuts.extend(self.clipper.finish().into_iter().flatten());
        }
        if !cuts.is_empty() {
            // A plain platform on marked ground ends at its open edges.
            let is_rim = |t: &&Triangle| {
                t.is_floor() && t.area == Area::GROUND && t.traits.continued != 0b111 && t.rect.overlaps(bounds)
            };
            for triangle in
                triangles.iter().filter(is_rim).filter(|t| markings.iter().any(|marking| covers(t, marking, metrics)))
            {
                self.clipper.add(&[0, 2, 1].map(|k| to_lattice(plan(triangle.corners[k]))));
            }
            cuts.extend(self.clipper.finish().into_iter().flatten());
        }
        slice(shapes, &cuts)
    }

    /// Appends the shapes' convex polygons, moved by `origin` into the world.
    pub fn polygonize(
        &mut self,
        shapes: &[Shape],
        on: (&Sheet, &Surface, u32),
        markings: &[Marking],
        origin: Vec2,
        metrics: &Metrics,
        out: &mut Polygons,
    ) {
        let (sheet, surface, index) = on;
        let first_of_sheet = out.polys.len();
        for shape in shapes {
            let first = out.polys.len();
            self.partition.run(
                shape,
                |centre| is_on(sheet, centre, metrics),
                |corners| {
                    let points = corners.iter().map(|&(point, _)| from_lattice(point) + origin);
                    let across = corners
                        .iter()
                        .map(|&(_, across)| if across == BOUNDARY { OPEN } else { first as u32 + across });
                    let ground = Ground { surface: index, ..Ground::default() };
                    out.push(
                        points.clone().zip(across).map(|(at, across)| Corner { at, across }),
                        ground,
                        surface.heights_within(points),
                    );
                },
            );
            if !markings.is_empty()
                && let Some(at) = inner_point(out, first)
            {
                let area = area_at(at, surface, markings, origin, metrics);
                out.polys[first..].iter_mut().for_each(|poly| poly.ground.area = area);
            }
        }
        if shapes.len() > 1 {
            out.join_equal_edges(first_of_sheet, |_, _, _| true);
        }
    }
}

/// Whether part of a floor lies a step above a marking.
fn covers(floor: &Triangle, marking: &Marking, metrics: &Metrics) -> bool {
    if !floor.rect.overlaps(Rect::around(marking.corners.map(plan))) {
        return false;
    }
    let mut shared = marking.corners.map(plan).to_vec();
    (0..3).for_each(|edge| clip_convex(&mut shared, |at| floor.depths(at)[edge]));
    let rise = |&at: &Vec2| floor.height(at) - Plane::through(marking.corners).height(at);
    let [least, most] = height_range(shared.iter().map(rise));
    signed_area(shared.iter().copied()).abs() > 1e-4 && most > MARKED_LIFT && least <= metrics.stride
}

/// The area of the ground at a point of the world. The markings are asked, and not the surface, because its samples
/// miss a marking that is narrow or lies level with plain ground.
fn area_at(at: Vec2, surface: &Surface, markings: &[Marking], origin: Vec2, metrics: &Metrics) -> Area {
    let holds = |corners: [Vec3; 3], at: Vec2| ring(&corners.map(plan)).all(|(a, b)| exact_turn(a, b, at) <= 0.0);
    let is_under_plain = surface.facet_at(at).is_some_and(|f| f.area == Area::GROUND && holds(f.corners, at));
    let (y, sunk) = (surface.height(at), if is_under_plain { MARKED_LIFT } else { metrics.stride });
    let over = markings.iter().filter(|marking| holds(marking.corners, at - origin));
    let heights = over.map(|marking| (Plane::through(marking.corners).height(at - origin), marking.area));
    let near = heights.filter(|(height, _)| (y - sunk..=y + metrics.stride).contains(height));
    near.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Area::GROUND, |(_, area)| area)
}

/// A point well inside the polygons from `first` on: the centre of the largest triangle in them.
pub fn inner_point(polygons: &Polygons, first: usize) -> Option<Vec2> {
    let triangles = (first..polygons.polys.len()).flat_map(|poly| {
        let corners = polygons.corners_of(poly);
        corners[1..].windows(2).map(|pair| [corners[0].at, pair[0].at, pair[1].at])
    });
    let [a, b, c] = triangles.max_by(|p, q| exact_turn(p[0], p[1], p[2]).total_cmp(&exact_turn(q[0], q[1], q[2])))?;
    Some(a + ((b - a) + (c - a)) / 3.0)
}
