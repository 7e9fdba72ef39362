//! Samples a mesh at the points where it meets the centre lines of the oracle's cells.

use std::collections::HashMap;
use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use wayfare::{NavMesh, Polygon};

use crate::bake::oracle::{Grid, Oracle};

pub struct Sample {
    pub position: Vec3,
    pub island: u32,
    /// The lenient body's span there.
    pub span: Option<usize>,
}

pub struct SampledPolygon {
    pub samples: Range<usize>,
    pub neighbours: Vec<usize>,
}

#[derive(Default)]
pub struct Samples {
    pub all: Vec<Sample>,
    pub polygons: Vec<SampledPolygon>,
    /// The polygons of each island, in the order in which a flood through their portals reaches them, each with the
    /// one that it was reached from.
    pub islands: Vec<Vec<(usize, usize)>>,
    /// The sample at each of the strict body's spans.
    of_strict: Vec<Option<u32>>,
}

impl Samples {
    pub fn new(oracle: &Oracle, mesh: Option<&NavMesh>) -> Self {
        let mut samples = Self { of_strict: vec![None; oracle.strict.surface.spans.len()], ..Self::default() };
        let polygons: Vec<_> = mesh.iter().flat_map(|mesh| mesh.polygons()).collect();
        let indices: HashMap<_, _> = polygons.iter().enumerate().map(|(k, polygon)| (polygon.id(), k)).collect();
        for polygon in &polygons {
            let start = samples.all.len();
            points_on(polygon, &oracle.columns.grid).for_each(|position| samples.add(oracle, position));
            let neighbours = polygon.neighbours().flatten().map(|id| indices[&id]).collect();
            samples.polygons.push(SampledPolygon { samples: start..samples.all.len(), neighbours });
        }
        samples.find_islands();
        samples
    }

    pub fn at_strict(&self, span: usize) -> Option<&Sample> {
        self.of_strict[span].map(|sample| &self.all[sample as usize])
    }

    fn add(&mut self, oracle: &Oracle, position: Vec3) {
        if let Some(span) = oracle.strict.surface.locate(position) {
            self.of_strict[span] = Some(self.all.len() as u32);
        }
        self.all.push(Sample { position, island: 0, span: oracle.lenient.surface.locate(position) });
    }

    fn find_islands(&mut self) {
        let mut is_new = vec![true; self.polygons.len()];
        for start in 0..self.polygons.len() {
            if !std::mem::take(&mut is_new[start]) {
                continue;
            }
            let (mut members, mut done) = (vec![(start, start)], 0);
            while let Some(&(polygon, _)) = members.get(done) {
                let SampledPolygon { samples, neighbours } = &self.polygons[polygon];
                self.all[samples.clone()].iter_mut().for_each(|sample| sample.island = self.islands.len() as u32);
                members
                    .extend(neighbours.iter().filter(|&&it| std::mem::take(&mut is_new[it])).map(|&it| (it, polygon)));
                done += 1;
            }
            self.islands.push(members);
        }
    }
}

/// The points of a convex polygon that lie on the centre lines of cells.
fn points_on<'a>(polygon: &'a Polygon<'_>, grid: &'a Grid) -> impl Iterator<Item = Vec3> {
    let corners: Vec<Vec2> = polygon.vertices().map(|vertex| vertex.xz()).collect();
    let (min, max) = corners.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &it| (min.min(it), max.max(it)));
    let rows = grid.cells_within(min, max.with_x(min.x)).map(|cell| grid.centre(cell).y);
    rows.flat_map(move |z| {
        let (left, right) = stretch_at(&corners, z);
        let centres = grid.cells_within(Vec2::new(left, z), Vec2::new(right, z)).map(|cell| grid.centre(cell).x);
        centres.filter(move |x| (left..=right).contains(x)).map(move |x| vec3(x, polygon.height_at(x, z), z))
    })
}

/// The least and the greatest X of a convex polygon at some Z.
fn stretch_at(corners: &[Vec2], z: f32) -> (f32, f32) {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(a, b)| (a.y < z) != (b.y < z));
    let crossings = edges.map(|(a, b)| a.x + (b.x - a.x) * (z - a.y) / (b.y - a.y));
    crossings.fold((f32::MAX, f32::MIN), |(left, right), x| (left.min(x), right.max(x)))
}
