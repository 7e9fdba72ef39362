//! Natural paths, which keep away from walls and have round corners. Each walk between links is shaped by
//! `search::natural`, and then traced to find its polygons and its cost.

use std::ops::RangeInclusive;

use super::object::Query;
use super::path::{Path, PathLink};
use super::write_path::stretched;
use crate::error::{Error, check_range};
use crate::limits::MAX_CLEARANCE;
use crate::math::geometry::{greater, to_xz};
use crate::mesh::MeshData;
use crate::mesh::filter::{Filter, FilterRules};
use crate::search::{LinePoint, PathStyle, trace};

impl Query {
    /// Moves a path of this mesh `clearance` metres further from walls, where there is room. Where there is less, as
    /// in a door, the path takes the middle. Give the filter that the path was found with.
    ///
    /// Its ends and the ends of its links stay put, and the rest moves by about `clearance` at most. Ground that costs
    /// more than the path's own counts as a wall. The path's polygons, doors and cost are brought up to date.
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
        self.spare_path.reset(path.status);
        let (mut first, mut work) = (0, 0);
        for link in &path.links {
            work += self.shape_walk(path, first..=link.point, style);
            self.spare_path.links.push(PathLink { point: self.spare_path.points.len() - 1, ..*link });
            first = link.point + 1;
        }
        work += self.shape_walk(path, first..=path.points.len() - 1, style);
        let out = &self.spare_path;
        path.is_exact &= path.points == out.points;
        path.points.clone_from(&out.points);
        path.anchors.clone_from(&out.anchors);
        path.polygons.clone_from(&out.polygons);
        path.links.clone_from(&out.links);
        // Only the change is added, which keeps what the links cost.
        path.cost = greater(path.cost + out.cost, 0.0);
        path.doors.clear();
        path.list_doors(&self.mesh.0);
        Ok(work)
    }

    /// Appends the walk through some of a path's points to the spare path, and adds the change in its cost.
    fn shape_walk(&mut self, path: &Path, walk: RangeInclusive<usize>, style: PathStyle) -> u64 {
        let (mesh, rules, out) = (&self.mesh.0, &self.rules, &mut self.spare_path);
        let shaper = self.shaper.get_or_insert_default();
        let old_cost = read_walk(mesh, rules, path, walk.clone(), &mut shaper.line);
        let work = shaper.shape(mesh, rules, style);
        let (points, polygons) = (out.points.len(), out.polygons.len());
        let ends = [*walk.start(), *walk.end()].map(|k| path.points[k]);
        match write_line(mesh, rules, &shaper.line, ends, out).zip(old_cost) {
            Some((cost, old_cost)) => out.cost += cost - old_cost,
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

/// Fills `line` with a walk. Returns its cost, or `None` if the rules forbid it.
fn read_walk(
    mesh: &MeshData,
    rules: &FilterRules,
    path: &Path,
    walk: RangeInclusive<usize>,
    line: &mut Vec<LinePoint>,
) -> Option<f32> {
    let mut cost = 0.0;
    line.clear();
    for k in walk {
        let (at, poly_ref) = (to_xz(path.points[k]), path.polygons[path.anchors[k] as usize].poly_ref);
        let along = line.last().map_or(0.0, |last| {
            let leg = trace(mesh, rules, last.poly_ref, last.at, at, |_| {});
            cost += leg.hit.map_or(stretched(leg.cost, path.points[k - 1], path.points[k]), |_| f32::INFINITY);
            last.along + last.at.distance(at)
        });
        line.push(LinePoint { at, poly_ref, along });
    }
    cost.is_finite().then_some(cost)
}

/// Appends a line with these ends to a path. Returns its cost, or `None` if a leg is blocked.
fn write_line(
    mesh: &MeshData,
    rules: &FilterRules,
    line: &[LinePoint],
    [start, end]: [glam::Vec3; 2],
    out: &mut Path,
) -> Option<f32> {
    let (mut from, mut poly_ref, mut cost) = (start, line[0].poly_ref, 0.0);
    out.points.push(start);
    out.anchors.push(out.polygons.len() as u32);
    out.polygons.push(mesh.id(poly_ref));
    for (k, point) in line.iter().enumerate().skip(1) {
        let leg = trace(mesh, rules, poly_ref, to_xz(from), point.at, |entered| {
            if std::mem::replace(&mut poly_ref, entered) != entered {
                out.polygons.push(mesh.id(entered));
            }
        });
        if leg.hit.is_some() {
            return None;
        }
        let to = if k + 1 == line.len() { end } else { mesh.on_ground(leg.poly_ref, point.at) };
        out.points.push(to);
        out.anchors.push(out.polygons.len() as u32 - 1);
        (cost, from) = (cost + stretched(leg.cost, from, to), to);
    }
    cost.is_finite().then_some(cost)
}

/// Appends a walk as it is.
fn copy_walk(path: &Path, walk: RangeInclusive<usize>, out: &mut Path) {
    let (first, last, shift) = (path.anchors[*walk.start()], path.anchors[*walk.end()], out.polygons.len() as u32);
    out.points.extend(&path.points[walk.clone()]);
    out.anchors.extend(path.anchors[walk].iter().map(|anchor| anchor - first + shift));
    out.polygons.extend(&path.polygons[first as usize..=last as usize]);
}
