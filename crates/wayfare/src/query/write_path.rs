//! Turns the corridor of a finished search into a `Path`: it pulls the line between links, and adds heights and costs.

use super::object::Query;
use super::path::{Path, PathLink};
use crate::math::geometry::to_xz;
use crate::mesh::MeshPoint;
use crate::mesh::filter::UNLOCKED;
use crate::search::{step_to, tolerance};
use glam::Vec3;

impl Query {
    /// Makes the path of a finished search.
    pub(super) fn write_path(&mut self, path: &mut Path) {
        self.planner.corridor(&self.mesh.0, &mut self.steps);
        self.write_steps(path);
    }

    /// Makes the path through `steps`, or along the planner's straight line if that is no more expensive.
    pub(super) fn write_steps(&mut self, path: &mut Path) {
        path.reset(self.status());
        let (start, goal) = (self.planner.start, self.planner.goal);
        let searched = if self.steps.is_empty() { f32::INFINITY } else { self.write_corridor(path) };
        if let Some((polygons, cost)) = self.planner.line().filter(|&(_, cost)| cost <= searched * 1.0001) {
            let mesh = &self.mesh.0;
            path.reset(self.status());
            path.points.extend([start.position, goal.position]);
            path.anchors.extend([0, polygons.len() as u32 - 1]);
            path.polygons.extend(polygons.iter().map(|&poly_ref| mesh.id(poly_ref)));
            // An exact search prices all ground alike, so the line is priced again by the user's rules.
            let cost = if self.planner.is_repriced { self.line_cost(start, goal.position) } else { cost };
            path.cost = stretched(cost, start.position, goal.position);
        }
        path.is_exact = self.planner.is_exact;
        path.list_doors(&self.mesh.0);
    }

    fn line_cost(&self, from: MeshPoint, to: Vec3) -> f32 {
        crate::search::trace(&self.mesh.0, &self.rules, from.poly_ref, from.at(), to_xz(to), |_| {}).cost
    }

    /// Writes the walks between links, and the links. Returns the cost as the planner sees it.
    pub(super) fn write_corridor(&mut self, path: &mut Path) -> f32 {
        let (mut from, mut next, mut planned) = (self.planner.start.position, 0, 0.0);
        loop {
            let end = (next + 1..self.steps.len()).find(|&k| self.steps[k].link.is_some()).unwrap_or(self.steps.len());
            self.puller.polygons.clear();
            let mesh = &self.mesh.0;
            self.steps[next..end]
                .iter()
                .for_each(|step| step_to(mesh, &self.planner.rules, &mut self.puller.polygons, step.poly_ref));
            let link = self.steps.get(end).and_then(|step| {
                let (linked, node) = (mesh.linked_tile(self.steps[end - 1].poly_ref.slot), step.link? as usize);
                let adjacent = linked.adjacent_nodes(node).first()?;
                Some((*linked.end_of(node)?, mesh.linked_tile(adjacent.slot).end_of(adjacent.node as usize)?.at))
            });
            planned += self.write_walk(from, link.map_or(self.planner.goal.position, |(near, _)| near.at), path);
            let Some((near, far)) = link else { return planned };
            path.links.push(PathLink { point: path.points.len() - 1, link: near.link, tag: near.tag });
            path.cost += near.cost * self.rules.rate(near.area, UNLOCKED);
            planned += near.cost * self.planner.rules.rate(near.area, UNLOCKED);
            (from, next) = (far, end);
        }
    }

    fn write_walk(&mut self, from: Vec3, to: Vec3, path: &mut Path) -> f32 {
        let mesh = &self.mesh.0;
        self.puller.pull(mesh, &self.planner.rules, to_xz(from), to_xz(to));
        let (polygons, bends, first) = (&self.puller.polygons, &self.puller.bends, path.polygons.len());
        path.polygons.extend(polygons.iter().map(|&poly_ref| mesh.id(poly_ref)));
        path.points.push(from);
        path.anchors.push(first as u32);
        let (mut last, mut planned) = (MeshPoint { poly_ref: polygons[0], position: from }, 0.0);
        let is_repriced = self.planner.is_repriced;
        for (k, bend) in bends.iter().enumerate().skip(1) {
            let is_last = k + 1 == bends.len();
            let position = if is_last { to } else { self.heights.on_ground(mesh, polygons[bend.polygon], bend.at) };
            let leg = self.puller.rates[bends[k - 1].polygon] * last.at().distance(bend.at);
            path.cost +=
                stretched(if is_repriced { self.line_cost(last, position) } else { leg }, last.position, position);
            (last, planned) = (MeshPoint { poly_ref: polygons[bend.polygon], position }, planned + leg);
            let (kept, ahead) =
                (to_xz(path.points[path.points.len() - 1]), bends.get(k + 1).map_or(bend.at, |next| next.at));
            let is_straight = || {
                crate::math::geometry::closest_on_segment(bend.at, kept, ahead).distance(bend.at)
                    < tolerance(kept, ahead) / 8.0
            };
            if is_last || !is_straight() {
                path.points.push(position);
                path.anchors.push((first + bend.polygon) as u32);
            }
        }
        planned
    }
}

/// Turns the cost of a line seen from above into that of the line itself.
pub(super) fn stretched(cost: f32, from: Vec3, to: Vec3) -> f32 {
    let flat = to_xz(from).distance(to_xz(to));
    if from.y == to.y || flat == 0.0 { cost } else { cost * from.distance(to) / flat }
}
