//! Records which of the level's triangles a sheet's ground is made of.

use glam::{Vec2, Vec3};

use super::columns::NONE;
use super::metrics::Metrics;
use super::sheets::Sheet;
use super::soup::Triangle;
use super::steps::Steps;
use crate::geometry::{Plane, lift, plan};
use crate::mesh::{Facet, Near, Run, Samples, Surface};

/// Ground this close to one plane is that plane, in metres.
const FLAT: f32 = 0.002;

/// A triangle no larger than a cell gives way to its neighbour if their heights differ by less than this.
const DETAIL: f32 = 0.02;

#[derive(Default)]
pub struct Heights {
    /// For each triangle: its facet in the surface in hand.
    facet_of: Vec<u32>,
    used: Vec<u32>,
    runs: Vec<Run>,
    steps: Steps,
}

impl Heights {
    /// The surface of a sheet's core and of the ring of samples round it, moved by `origin` into the world.
    /// `near` numbers the triangles that may reach it.
    pub fn surface(
        &mut self,
        sheet: &Sheet,
        (triangles, near): (&[Triangle], &[u32]),
        origin: Vec2,
        metrics: &Metrics,
    ) -> Surface {
        self.facet_of.resize(triangles.len(), NONE);
        self.runs.clear();
        let block = sheet.bounds.shared_with(sheet.core.grown(1));
        let mut rows = Vec::with_capacity((block.max[1] - block.min[1] + 1) as usize);
        for z in block.min[1]..block.max[1] {
            rows.push(self.runs.len() as u32);
            self.add_row(sheet, z, [block.min[0], block.max[0]], triangles, metrics);
        }
        rows.push(self.runs.len() as u32);
        let plane = common_plane(self.used.iter().map(|&index| triangles[index as usize].corners));
        self.steps.fill(sheet, block, plane, (triangles, near), metrics);
        let floors = std::mem::take(&mut self.steps.floors);
        let near_steps = floors.iter().map(|&(patch, triangle)| Near { patch, facet: self.facet(triangle) }).collect();
        self.steps.floors = floors;
        let shift = lift(origin, 0.0);
        let facet = |&index: &u32| {
            let triangle = &triangles[index as usize];
            Facet { corners: triangle.corners.map(|corner| corner + shift), area: triangle.area }
        };
        let facets: Vec<Facet> = self.used.iter().map(facet).collect();
        self.used.drain(..).for_each(|index| self.facet_of[index as usize] = NONE);
        let first = Vec2::from(block.min.map(|index| metrics.sample(index)));
        let samples =
            Samples { origin: origin + first, spacing: metrics.cell, rows, runs: self.runs.clone(), near_steps };
        Surface { plane: common_plane(facets.iter().map(|facet| facet.corners)), facets, samples: Some(samples) }
    }

    fn facet(&mut self, triangle: u32) -> u32 {
        if self.facet_of[triangle as usize] == NONE {
            self.facet_of[triangle as usize] = self.used.len() as u32;
            self.used.push(triangle);
        }
        self.facet_of[triangle as usize]
    }

    fn add_row(&mut self, sheet: &Sheet, z: i32, [first, end]: [i32; 2], triangles: &[Triangle], metrics: &Metrics) {
        let mut current = NONE;
        for (spot, x) in sheet.row(z, [first, end]).zip(first..end) {
            let Some(spot) = spot else {
                current = NONE;
                continue;
            };
            let stands_in = |other: &Triangle| {
                let (own, at) = (&triangles[spot.triangle as usize], Vec2::new(metrics.sample(x), metrics.sample(z)));
                (own.rect.max - own.rect.min).max_element() <= metrics.cell
                    && own.area == other.area
                    && (other.height(at) - spot.y).abs() < DETAIL
                    && (other.plane.height(at) - spot.y).abs() < DETAIL
            };
            let column = (x - first) as u16;
            if let Some(run) = self.runs.last_mut()
                && (current == spot.triangle || triangles.get(current as usize).is_some_and(stands_in))
            {
                run.last = column;
                continue;
            }
            current = spot.triangle;
            let facet = self.facet(current);
            self.runs.push(Run { first: column, last: column, facet });
        }
    }
}

fn common_plane(triangles: impl Iterator<Item = [Vec3; 3]> + Clone) -> Option<Plane> {
    let plane = Plane::through(triangles.clone().next()?);
    triangles.flatten().all(|corner| (plane.height(plan(corner)) - corner.y).abs() <= FLAT).then_some(plane)
}
