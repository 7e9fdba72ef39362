//! Natural paths, which keep away from walls and have round corners. Each walk between links is shaped by
//! `search::natural`, and then traced to find its polygons and its cost.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::path_result::{Path, PathLink};
use super::query_object::Query;
use super::write_path::stretched;
use crate::error::{Error, check_range};
use crate::limits::MAX_CLEARANCE;
use crate::math::geometry::{greater, to_xz};
use crate::mesh::filter::Filter;
use crate::search::{LinePoint, LineShaper, PathStyle, PricedGround, price_leg, trace};

impl Query {
    /// Moves a path of this mesh `clearance` metres further from walls, where there is room. Where there is less, as
    /// in a door, the path takes the middle. Give the filter that the path was found with.
    ///
    /// Its ends and the ends of its links stay put, and the rest moves by about `clearance` at most. Ground that costs
    /// more than the path's own counts as a wall. The path's polygons, doors and cost are brought up to date.
    /// This knows nothing of a query's own costs, so for a path that has those, set
    /// [`PathCosts::clearance`](crate::PathCosts::clearance) instead.
    ///
    /// The errors are a clearance that is not from 0 to [`MAX_CLEARANCE`], and a path that an edit has made stale.
    pub fn keep_clearance(&mut self, path: &mut Path, clearance: f32, filter: &Filter) -> Result<(), Error> {
        self.apply_style(path, PathStyle { clearance, is_smooth: false }, filter).map(drop)
    }

    /// As [`keep_clearance`](Self::keep_clearance), and also rounds the corners. Seen from above, the path then turns
    /// by at most 15 degrees at a point, except at the ends of links and in gaps that have no width to turn in.
    ///
    /// The clearance may be 0. The path still swings up to 0.25 m wide of walls, to make room for its curves.
    pub fn round_corners(&mut self, path: &mut Path, clearance: f32, filter: &Filter) -> Result<(), Error> {
        self.apply_style(path, PathStyle { clearance, is_smooth: true }, filter).map(drop)
    }

    /// Gives a path a style. Returns the work that this took, in expansions.
    pub(crate) fn apply_style(&mut self, path: &mut Path, style: PathStyle, filter: &Filter) -> Result<u64, Error> {
        check_range("clearance", style.clearance, 0.0, MAX_CLEARANCE)?;
        path.polygons.iter().try_for_each(|&id| self.mesh.0.poly_ref(id).map(drop))?;
        if style.is_plain() || path.points.is_empty() {
            return Ok(0);
        }
        self.use_filter(filter);
        let ground = PricedGround { mesh: &self.mesh.0, rules: &self.rules, own_costs: None };
        let (shaper, out) = (self.shaper.get_or_insert_default(), &mut self.spare_path);
        let work = PathShaper { ground, style, shaper, out }.shape(path);
        path.list_doors(&self.mesh.0);
        Ok(work)
    }
}

/// All that is needed to give a path a style.
pub(super) struct PathShaper<'a> {
    pub ground: PricedGround<'a>,
    pub style: PathStyle,
    pub shaper: &'a mut LineShaper,
    /// The new path is put together in this one.
    pub out: &'a mut Path,
}

impl PathShaper<'_> {
    /// Shapes a valid path, and leaves it without doors. Returns the work that this took, in expansions.
    pub fn shape(&mut self, path: &mut Path) -> u64 {
        self.out.reset(path.status);
        let (mut first, mut work) = (0, 0);
        for link in &path.links {
            work += self.shape_walk(path, first..=link.point);
            self.out.links.push(PathLink { point: self.out.points.len() - 1, ..*link });
            first = link.point + 1;
        }
        work += self.shape_walk(path, first..=path.points.len() - 1);
        let out = &*self.out;
        path.is_exact &= path.points == out.points;
        path.points.clone_from(&out.points);
        path.anchors.clone_from(&out.anchors);
        path.polygons.clone_from(&out.polygons);
        path.links.clone_from(&out.links);
        // Only the change is added, which keeps what the links cost.
        path.cost = greater(path.cost + out.cost, 0.0);
        path.doors.clear();
        work
    }

    /// Appends the walk through some of a path's points to the new path, and adds the change in its cost.
    fn shape_walk(&mut self, path: &Path, walk: RangeInclusive<usize>) -> u64 {
        let (ground, style, shaper, out) = (self.ground, self.style, &mut *self.shaper, &mut *self.out);
        let Some(old_cost) = walk_cost(ground, path, walk.clone()) else {
            copy_walk(path, walk, out);
            return 0;
        };
        read_walk(path, walk.clone(), &mut shaper.line);
        let work = shaper.shape(ground, style);
        let (points, polygons) = (out.points.len(), out.polygons.len());
        let ends = [*walk.start(), *walk.end()].map(|k| path.points[k]);
        write_line(ground, &shaper.line, ends, out);
        match walk_cost(ground, out, points..=out.points.len() - 1) {
            Some(cost) => out.cost += cost - old_cost,
            // Rounding has blocked a leg that was clear when it was tried from another polygon.
            None => {
                out.points.truncate(points);
                out.anchors.truncate(points);
                out.polygons.truncate(polygons);
                copy_walk(path, walk, out);
            }
        }
        work
    }
}

/// Fills `line` with a walk.
fn read_walk(path: &Path, walk: RangeInclusive<usize>, line: &mut Vec<LinePoint>) {
    line.clear();
    for k in walk {
        let at = to_xz(path.points[k]);
        let along = line.last().map_or(0.0, |last| last.along + last.at.distance(at));
        line.push(LinePoint { at, poly_ref: path.polygons[path.anchors[k] as usize].poly_ref, along });
    }
}

/// What a walk costs; `None` if the rules forbid it.
fn walk_cost(ground: PricedGround, path: &Path, walk: RangeInclusive<usize>) -> Option<f32> {
    (*walk.start()..*walk.end()).try_fold(0.0, |sum, k| {
        let (start, from, to) = (path.polygons[path.anchors[k] as usize].poly_ref, path.points[k], path.points[k + 1]);
        Some(sum + stretched(price_leg(ground, start, [from, to].map(to_xz), |_, _| {})?, from, to))
    })
}

/// Appends a line with these ends to a path, with the polygons that its legs cross.
fn write_line(ground: PricedGround, line: &[LinePoint], [start, end]: [Vec3; 2], out: &mut Path) {
    let (PricedGround { mesh, rules, .. }, mut poly_ref) = (ground, line[0].poly_ref);
    out.points.push(start);
    out.anchors.push(out.polygons.len() as u32);
    out.polygons.push(mesh.id(poly_ref));
    for k in 1..line.len() {
        trace(mesh, rules, poly_ref, line[k - 1].at, line[k].at, |entered| {
            if std::mem::replace(&mut poly_ref, entered) != entered {
                out.polygons.push(mesh.id(entered));
            }
        });
        out.points.push(if k + 1 == line.len() { end } else { mesh.on_ground(poly_ref, line[k].at) });
        out.anchors.push(out.polygons.len() as u32 - 1);
    }
}

/// Appends a walk as it is.
fn copy_walk(path: &Path, walk: RangeInclusive<usize>, out: &mut Path) {
    let (first, last, shift) = (path.anchors[*walk.start()], path.anchors[*walk.end()], out.polygons.len() as u32);
    out.points.extend(&path.points[walk.clone()]);
    out.anchors.extend(path.anchors[walk].iter().map(|anchor| anchor - first + shift));
    out.polygons.extend(&path.polygons[first as usize..=last as usize]);
}
