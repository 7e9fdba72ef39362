//! Turns the corridor of a finished search into a `Path`: it pulls the line between links, and adds heights and costs.

use glam::Vec3;

use super::height_cache::HeightCache;
use super::path_result::{Path, PathLink};
use super::query_object::Query;
use crate::math::geometry::{closest_on_segment, to_xz};
use crate::mesh::filter::FilterRules;
use crate::mesh::{MeshData, MeshPoint, Pricing};
use crate::search::{CorridorStep, StringPuller, step_to, tolerance, trace};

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
            let cost = if self.planner.is_repriced { line_cost(mesh, &self.rules, start, goal.position) } else { cost };
            path.cost = stretched(cost, start.position, goal.position);
        }
        path.is_exact = self.planner.is_exact;
        path.list_doors(&self.mesh.0);
    }

    /// Writes the path through `steps`. Returns its cost as the planner sees it.
    pub(super) fn write_corridor(&mut self, path: &mut Path) -> f32 {
        let Self { mesh, planner, rules, puller, heights, steps, .. } = self;
        let user_rules = planner.is_repriced.then_some(&*rules);
        let mut writer = PathWriter { mesh: &mesh.0, pricing: &planner.rules, user_rules, puller, heights };
        writer.write(steps, [planner.start.position, planner.goal.position], path)
    }
}

/// All that is needed to turn a corridor into a path.
pub(super) struct PathWriter<'a, P> {
    pub mesh: &'a MeshData,
    /// The costs that the corridor was searched with.
    pub pricing: &'a P,
    /// The rules that give the path its cost, if those differ from `pricing`.
    pub user_rules: Option<&'a FilterRules>,
    pub puller: &'a mut StringPuller,
    pub heights: &'a mut HeightCache,
}

impl<P: Pricing> PathWriter<'_, P> {
    /// Writes the walks between links, and the links. Returns the cost under `pricing`, seen from above.
    pub fn write(&mut self, steps: &[CorridorStep], [mut from, goal]: [Vec3; 2], path: &mut Path) -> f32 {
        let (mesh, mut next, mut planned) = (self.mesh, 0, 0.0);
        loop {
            let end = (next + 1..steps.len()).find(|&k| steps[k].link.is_some()).unwrap_or(steps.len());
            self.puller.polygons.clear();
            for step in &steps[next..end] {
                step_to(mesh, self.pricing, &mut self.puller.polygons, step.poly_ref);
            }
            let link = steps.get(end).and_then(|step| {
                let (linked, node) = (mesh.linked_tile(steps[end - 1].poly_ref.slot), step.link? as usize);
                let adjacent = linked.adjacent_nodes(node).first()?;
                Some((linked.end_of(node)?, mesh.linked_tile(adjacent.slot).end_of(adjacent.node as usize)?.at))
            });
            planned += self.write_walk(from, link.map_or(goal, |(near, _)| near.at), path);
            let Some((near, far)) = link else { return planned };
            let cost = self.pricing.link_cost(near);
            path.links.push(PathLink { point: path.points.len() - 1, link: near.link, tag: near.tag });
            path.cost += self.user_rules.map_or(cost, |rules| rules.link_cost(near));
            (from, next, planned) = (far, end, planned + cost);
        }
    }

    fn write_walk(&mut self, from: Vec3, to: Vec3, path: &mut Path) -> f32 {
        let mesh = self.mesh;
        self.puller.pull(mesh, self.pricing, to_xz(from), to_xz(to));
        let (polygons, bends, first) = (&self.puller.polygons, &self.puller.bends, path.polygons.len());
        path.polygons.extend(polygons.iter().map(|&poly_ref| mesh.id(poly_ref)));
        path.points.push(from);
        path.anchors.push(first as u32);
        let (mut last, mut planned) = (MeshPoint { poly_ref: polygons[0], position: from }, 0.0);
        for (k, bend) in bends.iter().enumerate().skip(1) {
            let is_last = k + 1 == bends.len();
            let position = if is_last { to } else { self.heights.on_ground(mesh, polygons[bend.polygon], bend.at) };
            let leg = self.puller.rates[bends[k - 1].polygon] * last.at().distance(bend.at);
            let cost = self.user_rules.map_or(leg, |rules| line_cost(mesh, rules, last, position));
            path.cost += stretched(cost, last.position, position);
            (last, planned) = (MeshPoint { poly_ref: polygons[bend.polygon], position }, planned + leg);
            let kept = to_xz(path.points[path.points.len() - 1]);
            let ahead = bends.get(k + 1).map_or(bend.at, |next| next.at);
            let is_straight =
                || closest_on_segment(bend.at, kept, ahead).distance(bend.at) < tolerance(kept, ahead) / 8.0;
            if is_last || !is_straight() {
                path.points.push(position);
                path.anchors.push((first + bend.polygon) as u32);
            }
        }
        planned
    }
}

fn line_cost(mesh: &MeshData, rules: &FilterRules, from: MeshPoint, to: Vec3) -> f32 {
    trace(mesh, rules, from.poly_ref, from.at(), to_xz(to), |_| {}).cost
}

/// Turns the cost of a line seen from above into that of the line itself.
pub(super) fn stretched(cost: f32, from: Vec3, to: Vec3) -> f32 {
    let flat = to_xz(from).distance(to_xz(to));
    if from.y == to.y || flat == 0.0 { cost } else { cost * from.distance(to) / flat }
}
