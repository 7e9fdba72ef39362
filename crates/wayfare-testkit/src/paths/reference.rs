//! Finds the least costs from one point, by Dijkstra's search over points set closely along every portal.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use wayfare::{Error, Location, PolygonId, Vec3};

use super::scene::PathScene;

/// How far apart the points are, in metres.
const SPACING: f32 = 0.3;

/// A polygon that may be entered.
struct AllowedPolygon {
    rate: f32,
    points: Vec<usize>,
}

/// The least cost from one point to every other. It is a little too high, since ways may bend only at the points.
pub struct ReferenceCosts {
    numbers: BTreeMap<PolygonId, usize>,
    polygons: Vec<AllowedPolygon>,
    /// Each point, and the two polygons that it is in.
    points: Vec<(Vec3, [usize; 2])>,
    costs: Vec<f32>,
}

impl ReferenceCosts {
    /// Searches all of a scene from a start, under the scene's filter.
    pub fn new(scene: &PathScene, start: Location) -> Result<Self, Error> {
        let (mesh, mut query) = (scene.world.mesh(), scene.world.mesh().query());
        let mut this = Self { numbers: BTreeMap::new(), polygons: Vec::new(), points: Vec::new(), costs: Vec::new() };
        query.set_snap(1e-4)?;
        for polygon in mesh.polygons() {
            let middle = polygon.vertices().sum::<Vec3>() / polygon.vertices().len() as f32;
            if query.nearest(middle, &scene.filter)?.is_some() {
                this.numbers.insert(polygon.id(), this.polygons.len());
                this.polygons.push(AllowedPolygon { rate: scene.rates[polygon.area().index()], points: Vec::new() });
            }
        }
        for polygon in mesh.polygons() {
            let corners: Vec<Vec3> = polygon.vertices().collect();
            for (k, beyond) in polygon.neighbours().enumerate() {
                let number = |id| this.numbers.get(&id).copied();
                let Some((ours, theirs)) = number(polygon.id()).zip(beyond.and_then(number)) else { continue };
                let (a, b) = (corners[k], corners[(k + 1) % corners.len()]);
                let count = (a.distance(b) / SPACING) as usize + 1;
                for step in (0..=count).filter(|_| ours < theirs) {
                    this.add_point(a + (b - a) * (step as f32 / count as f32), [ours, theirs]);
                }
            }
        }
        this.add_point(start.position, [this.numbers[&start.polygon]; 2]);
        this.spread();
        Ok(this)
    }

    fn add_point(&mut self, at: Vec3, polygons: [usize; 2]) {
        polygons.iter().for_each(|&polygon| self.polygons[polygon].points.push(self.points.len()));
        self.points.push((at, polygons));
    }

    /// Runs Dijkstra's search from the point that was added last.
    fn spread(&mut self) {
        let start = self.points.len() - 1;
        self.costs = vec![f32::INFINITY; start];
        self.costs.push(0.0);
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((bits, point))) = queue.pop() {
            let ((at, polygons), cost) = (self.points[point], self.costs[point]);
            for polygon in polygons.iter().filter(|_| bits == cost.to_bits()).map(|&polygon| &self.polygons[polygon]) {
                for &next in &polygon.points {
                    let there = cost + polygon.rate * at.distance(self.points[next].0);
                    if there < self.costs[next] {
                        self.costs[next] = there;
                        queue.push(Reverse((there.to_bits(), next)));
                    }
                }
            }
        }
    }

    /// Returns the cost of a goal on ground that the filter allows. It is infinite if there is no way.
    pub fn to(&self, goal: Location) -> f32 {
        let polygon = &self.polygons[self.numbers[&goal.polygon]];
        let by = |&point: &usize| self.costs[point] + polygon.rate * self.points[point].0.distance(goal.position);
        polygon.points.iter().map(by).fold(f32::INFINITY, f32::min)
    }
}
