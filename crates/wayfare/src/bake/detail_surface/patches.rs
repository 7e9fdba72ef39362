//! Finds the patches of a surface that have a step, and lists the facets that reach into each.

use glam::{IVec2, Vec2};
use wide::f32x4;

use super::facets::FacetList;
use super::{DETAIL, LayerSamples};
use crate::bake::heightfield::{DIRECTIONS, FaceTags, LevelFace, NodeFlags, edges_in, extent};
use crate::bake::layers::{NodeRun, column_of};
use crate::bake::metrics::BakeMetrics;
use crate::math::geometry::{Rect, height_range, to_xz};
use crate::mesh::{PATCH, PatchFacet};

/// The samples of a patch, from its first.
const CORNERS: [IVec2; (PATCH * PATCH) as usize] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

#[derive(Default)]
pub struct StepPatches {
    /// A bit for each patch that has a step, row by row.
    marks: Vec<u64>,
    patches_in_row: usize,
    /// The height of each sample, or infinity. The first row and column are padding, and so are the last two.
    heights: Vec<f32>,
    heights_in_row: usize,
    /// For each face: the number of the last patch that has listed it, or found that it does not reach there.
    settled: Vec<u64>,
    number: u64,
    listed: Vec<PatchFacet>,
}

impl StepPatches {
    /// The facets of each patch that has a step, in order of patch.
    pub fn find(&mut self, samples: LayerSamples, facets: &mut FacetList) -> Vec<PatchFacet> {
        self.mark_all(samples);
        if self.marks.iter().all(|&word| word == 0) {
            return Vec::new();
        }
        self.fill_heights(samples);
        self.settled.resize(samples.field.soup.faces.len(), 0);
        self.listed.clear();
        for word in 0..self.marks.len() {
            while self.marks[word] != 0 {
                let patch = 64 * word + self.marks[word].trailing_zeros() as usize;
                self.marks[word] &= self.marks[word] - 1;
                self.list_patch(
                    [patch / self.patches_in_row, patch % self.patches_in_row].map(|k| k as u16),
                    samples,
                    facets,
                );
            }
        }
        self.listed.clone()
    }

    fn mark_all(&mut self, samples: LayerSamples) {
        let LayerSamples { layer, bounds, field, .. } = samples;
        let patches = ((bounds.max - bounds.min) / PATCH + 1).as_usizevec2();
        self.patches_in_row = patches.x;
        self.marks.clear();
        self.marks.resize((patches.x * patches.y).div_ceil(64), 0);
        let face_heights = |run: &NodeRun| field.soup.faces[field.nodes[run.first as usize].face as usize].heights;
        let [low, high] = height_range(layer.runs.iter().flat_map(face_heights));
        let uneven = layer.runs.iter().filter(|run| high - low > DETAIL || run.flags.has(NodeFlags::STEPPED));
        for run in uneven.filter_map(|run| run.within(bounds)) {
            // In a run that has all of its links along Z, only the ends can lack one.
            let (is_plain, mut position) = (!run.has_missing_link && !run.flags.has(NodeFlags::STEPPED), 0);
            while position < run.count {
                self.mark_steps(run.node(position) as usize, samples);
                position = if is_plain { (position + 1).max(run.count - 1) } else { position + 1 };
            }
        }
    }

    /// Marks the patches of a node's cells that have a step, or a ledge whose foot is in the layer too. The lower floor
    /// may go on under the upper there.
    #[inline(always)]
    fn mark_steps(&mut self, index: usize, LayerSamples { layer, bounds, field, metrics }: LayerSamples) {
        let (node, is_stepped) = (&field.nodes[index], field.flags[index].has(NodeFlags::STEPPED));
        let at = column_of(node);
        if is_stepped {
            self.mark(at - bounds.min);
        }
        // On narrow faces, as on a speed bump, the floor at the step is a sample of the next node's cells too.
        if is_stepped && is_narrow(&field.soup.faces[node.face as usize], metrics) {
            let linked = node.links.iter().filter_map(|link| link.node()).map(|other| column_of(&field.nodes[other]));
            linked.filter(|&other| bounds.contains(other)).for_each(|other| self.mark(other - bounds.min));
        }
        for direction in edges_in(if is_stepped { 0b1111 } else { node.missing_links() }) {
            let way = IVec2::from(DIRECTIONS[direction]);
            let other = bounds.contains(at + way).then(|| layer.sample_at(at + way)).flatten();
            if other.is_some_and(|other| (field.nodes[other as usize].y - node.y).abs() > DETAIL) {
                // A column shares its patch with one of the two beside it.
                for beside in [at - way.perp(), at + way.perp()] {
                    self.mark(if bounds.contains(beside) { beside } else { at } - bounds.min);
                }
            }
        }
    }

    #[inline(always)]
    fn mark(&mut self, sample: IVec2) {
        let patch = sample.y as usize / PATCH as usize * self.patches_in_row + sample.x as usize / PATCH as usize;
        self.marks[patch / 64] |= 1 << (patch % 64);
    }

    fn fill_heights(&mut self, LayerSamples { layer, bounds, field, .. }: LayerSamples) {
        let size = (bounds.max - bounds.min + 2 + PATCH).as_usizevec2();
        self.heights_in_row = size.x;
        self.heights.clear();
        self.heights.resize(size.x * size.y, f32::INFINITY);
        for run in layer.runs.iter().filter_map(|run| run.within(bounds)) {
            let at = (run.column - bounds.min + 1).as_usizevec2();
            let heights = self.heights[at.y * size.x + at.x..].iter_mut();
            heights.zip(run.nodes()).for_each(|(height, node)| *height = field.nodes[node as usize].y);
        }
    }

    /// Lists the floors that reach into a patch, so that the height is right on both sides of its steps.
    #[inline(never)]
    fn list_patch(&mut self, patch: [u16; 2], samples: LayerSamples, facets: &mut FacetList) {
        let LayerSamples { layer, bounds, field, .. } = samples;
        let first = bounds.min + IVec2::new(patch[1].into(), patch[0].into()) * PATCH;
        self.number += 1;
        let mut ground = PatchSamples { first, heights: [f32::INFINITY; 4] };
        for (corner, height) in CORNERS.into_iter().zip(&mut ground.heights) {
            let Some(node) = bounds.contains(first + corner).then(|| layer.sample_at(first + corner)).flatten() else {
                continue;
            };
            let node = &field.nodes[node as usize];
            *height = node.y;
            if let Some(square) = facets.of_paving(node, samples) {
                self.listed.extend(square.map(|facet| PatchFacet { patch, facet }));
                continue;
            }
            match facets.of_bump(node, samples) {
                Some(facet) => self.listed.push(PatchFacet { patch, facet }),
                None if self.settled[node.face as usize] == self.number => {}
                None => self.list_face(node.face, patch, samples, facets),
            }
        }
        for z in first.y - 1..first.y + PATCH {
            (first.x - 1..first.x + PATCH)
                .for_each(|x| self.list_cell(IVec2::new(x, z), patch, &ground, samples, facets));
        }
    }

    /// Lists those floors of a cell that are level with its corners, and reach into a patch.
    #[inline(always)]
    fn list_cell(
        &mut self,
        cell: IVec2,
        patch: [u16; 2],
        own: &PatchSamples,
        samples: LayerSamples,
        facets: &mut FacetList,
    ) {
        let LayerSamples { bounds, field, metrics, .. } = samples;
        let corner = (cell - bounds.min + 1).as_usizevec2();
        let row = |z: usize| &self.heights[z * self.heights_in_row + corner.x..][..2];
        let ground =
            f32x4::from_array([row(corner.y)[0], row(corner.y)[1], row(corner.y + 1)[0], row(corner.y + 1)[1]]);
        let (low, high) = (ground - metrics.climb, ground + metrics.climb);
        let top = extent(ground.simd_lt(f32x4::splat(f32::INFINITY)).select(high, f32x4::splat(f32::MIN)))[1];
        for entry in field.bins.in_cell(cell.x, cell.y).select([field.bins.filter(FaceTags::UP, [extent(low)[0], top])])
        {
            if self.settled[entry.face as usize] == self.number {
                continue;
            }
            let floor = &field.soup.faces[entry.face as usize];
            if !own.is_reached_by(floor, metrics)
                || !(floor.is_floor() || own.has_bevel(floor, metrics))
                || own.is_below(floor, metrics)
                || own.is_above(floor, metrics)
            {
                self.settled[entry.face as usize] = self.number;
                continue;
            }
            let [bottom, top] = entry.heights_in(floor, metrics.column(cell.x, cell.y), metrics);
            if (f32x4::splat(top).simd_ge(low) & f32x4::splat(bottom).simd_le(high)).any() {
                self.list_face(entry.face, patch, samples, facets);
            }
        }
    }

    #[inline]
    fn list_face(&mut self, face: u32, patch: [u16; 2], samples: LayerSamples, facets: &mut FacetList) {
        self.settled[face as usize] = self.number;
        facets.of_face(face, samples.field).for_each(|facet| self.listed.push(PatchFacet { patch, facet }));
    }
}

/// Whether a face slopes, and is narrower than the columns are apart.
#[inline]
fn is_narrow(face: &LevelFace, metrics: &BakeMetrics) -> bool {
    face.slope != Vec2::ZERO && {
        let middle = face.all_corners().into_iter().map(to_xz).sum::<Vec2>() / 4.0;
        extent(face.distances(middle))[1] > -metrics.cell / 4.0
    }
}

/// The samples of one patch.
struct PatchSamples {
    /// The patch's first column.
    first: IVec2,
    /// The height at each of the `CORNERS`, or infinity.
    heights: [f32; 4],
}

impl PatchSamples {
    /// The place and the height of each sample that has ground.
    fn samples(&self, metrics: &BakeMetrics) -> impl Iterator<Item = (Vec2, f32)> {
        let columns = CORNERS.map(|corner| metrics.column(self.first.x + corner.x, self.first.y + corner.y));
        columns.into_iter().zip(self.heights).filter(|sample| sample.1.is_finite())
    }

    /// Whether a floor may reach into the patch or border on a slot in it, and is large enough to matter.
    #[inline(always)]
    fn is_reached_by(&self, floor: &LevelFace, metrics: &BakeMetrics) -> bool {
        let middle = metrics.column(self.first.x, self.first.y) + metrics.cell / 2.0;
        let gap = 2.0 * metrics.padding;
        floor.rect.overlaps(Rect { min: middle, max: middle }.grown(metrics.cell + gap))
            & ((floor.rect.max - floor.rect.min).max_element() > metrics.cell / 2.0)
            & floor.distances(middle).simd_le(f32x4::splat(1.42 * metrics.cell + gap)).all()
    }

    /// Whether a steep face is a bevel on the edge of the patch's ground. Without it, the slot beside it would seem too
    /// wide to be bridged.
    fn has_bevel(&self, face: &LevelFace, metrics: &BakeMetrics) -> bool {
        let is_at_top = |&y: &f32| (y - face.heights[1]).abs() < DETAIL;
        face.heights[1] - face.heights[0] < metrics.climb / 2.0 && self.heights.iter().any(is_at_top)
    }

    /// Whether every sample is more than a step above a floor. Such a floor goes on under a ramp or a platform, and must
    /// not give the height where the face over it is missing from the list.
    fn is_above(&self, floor: &LevelFace, metrics: &BakeMetrics) -> bool {
        let is_over = |(at, y): (Vec2, f32)| y > floor.clamped_height(at) + metrics.climb;
        extent(self.heights.into())[0] > floor.heights[0] + metrics.climb && self.samples(metrics).all(is_over)
    }

    /// Whether a floor is a storey above the sample under it, or above all samples. It may still be level with the ground in a
    /// cell beside the patch, as a ramp is that passes over the patch.
    fn is_below(&self, floor: &LevelFace, metrics: &BakeMetrics) -> bool {
        if floor.heights[1] <= extent(self.heights.into())[0] + metrics.storey_gap {
            return false;
        }
        let miss = |at: Vec2| extent(floor.distances(at))[1];
        let nearest = self.samples(metrics).reduce(|a, b| if miss(b.0) < miss(a.0) { b } else { a });
        let is_under = |(at, y): (Vec2, f32)| floor.clamped_height(at) > y + metrics.storey_gap;
        // A thin plank may lie between the samples of its bridge, and nearer to one on the floor beside the bridge.
        nearest
            .is_some_and(|nearest| is_under(nearest) && (miss(nearest.0) <= 0.0 || self.samples(metrics).all(is_under)))
    }
}
