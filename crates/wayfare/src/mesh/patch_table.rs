//! A table that says how to find the height in each patch of a surface. Every moving agent looks its height up in each
//! tick, and with the table most lookups need no search.

use glam::Vec2;
use wide::f32x4;

use super::facets::{Facet, FacetGrid, PATCH};

/// A table has at most this many entries for each run of its grid. Only ground that is very wide and has few facets
/// goes over that, and there a search is short.
const MAX_PATCHES_PER_RUN: usize = 64;

/// What is known of the ground in one patch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PatchGround {
    /// All of it is at this height.
    Level(f32),
    /// It has a step, and these of the grid's `near_steps` reach into it.
    Stepped { start: u32, count: u16 },
    /// All of it is on the facet with this index.
    Sloped(u32),
    /// It has several facets but no step, so the grid's samples tell them apart.
    Sampled,
    /// The grid must be searched.
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PatchTable {
    /// The patches, row by row.
    patches: Box<[PatchGround]>,
    columns: usize,
}

impl PatchTable {
    pub fn new(grid: &FacetGrid, facets: &[Facet]) -> Self {
        let last = grid.runs.iter().map(|run| usize::from(run.last)).max().unwrap_or(0);
        let [columns, rows] = [last, grid.rows.len()].map(|sample| sample / PATCH as usize + 1);
        if columns.saturating_mul(rows) > MAX_PATCHES_PER_RUN * grid.runs.len() || facets.len() > 1 << 24 {
            return Self::default();
        }
        let ground = |least: f32x4| match least.to_array() {
            [low, high, ..] if low == -high => PatchGround::Level(low),
            [.., first, last] if first == -last => PatchGround::Sloped(first as u32),
            _ => PatchGround::Sampled,
        };
        let mut patches: Box<[_]> = sampled_ranges(grid, facets, [columns, rows]).into_iter().map(ground).collect();
        let mut start = 0;
        for listed in grid.near_steps.chunk_by(|a, b| a.patch == b.patch) {
            let [row, column] = listed[0].patch.map(usize::from);
            if row < rows && column < columns {
                let stepped = u16::try_from(listed.len()).map(|count| PatchGround::Stepped { start, count });
                patches[row * columns + column] = stepped.unwrap_or(PatchGround::Unknown);
            }
            start += listed.len() as u32;
        }
        let is_useless = patches.iter().all(|patch| *patch == PatchGround::Sampled);
        if is_useless { Self::default() } else { Self { patches, columns } }
    }

    #[inline(always)]
    pub fn at(&self, grid: &FacetGrid, at: Vec2) -> PatchGround {
        let [row, column] = grid.patch_at(at).map(usize::from);
        let patch = self.patches.get(row * self.columns + column).filter(|_| column < self.columns);
        patch.copied().unwrap_or(PatchGround::Unknown)
    }
}

/// For each patch, the ranges of the heights and of the indices of the facets that a lookup there may choose, with the
/// upper ends negated. Those are the facets of its own samples and of the ring round them.
fn sampled_ranges(grid: &FacetGrid, facets: &[Facet], [columns, rows]: [usize; 2]) -> Vec<f32x4> {
    let patches_near = |first: usize, last: usize, count: usize| {
        first.saturating_sub(1) / PATCH as usize..((last + 1) / PATCH as usize + 1).min(count)
    };
    let mut ranges = vec![f32x4::splat(f32::INFINITY); columns * rows];
    for row in 0..grid.rows.len() - 1 {
        // Runs overlap only in a damaged file, and skipping what is done keeps the work linear there too.
        let mut done = 0;
        for run in grid.row(row) {
            let [low, high] = facets[run.facet as usize].heights();
            // Adding zero makes a negative zero positive, since targets differ in which of the two is less.
            let own = f32x4::from_array([low, -high, run.facet as f32, -(run.facet as f32)]) + 0.0;
            let (first, last) = (usize::from(run.first).max(done), usize::from(run.last));
            done = done.max(last);
            for patch_row in patches_near(row, row, rows) {
                let in_row = &mut ranges[patch_row * columns..][..columns];
                for range in in_row.get_mut(patches_near(first, last, columns)).unwrap_or_default() {
                    *range = range.fast_min(own);
                }
            }
        }
    }
    ranges
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Quat, Vec3};

    use crate::level::{Level, TriMesh};
    use crate::math::geometry::to_xz;
    use crate::math::random::Random;
    use crate::mesh::NavMesh;
    use crate::mesh::bake_settings::BakeSettings;
    use crate::mesh::filter::Filter;

    #[test]
    fn the_table_gives_the_heights_that_a_search_does() {
        let (mut random, mut level) = (Random(1), Level::new());
        let mut vector = |size: [f32; 3]| Vec3::from(size.map(|most| most * random.unit() as f32));
        level.add(&TriMesh::cuboid([60.0, 1.0, 60.0]).unwrap(), Affine3A::from_translation(-Vec3::Y / 2.0)).unwrap();
        for k in 0..60 {
            // Every third slab is a ramp.
            let turn = Quat::from_rotation_y(vector([3.0; 3]).x) * Quat::from_rotation_x([0.0, 0.0, 0.2][k % 3]);
            let place = Affine3A::from_rotation_translation(turn, vector([28.0, 0.3, 28.0]));
            level.add(&TriMesh::cuboid(vector([5.0, 0.4, 5.0]) + 0.1).unwrap(), place).unwrap();
        }
        // No slab reaches this wide ramp, so whole patches lie on one of its facets.
        let ramp = TriMesh::heightmap(&[0.0, 0.0, 0.0, 1.0, 2.0, 1.0, 0.0, 0.0, 0.0], 3, 10.0).unwrap();
        level.add(&ramp, Affine3A::from_translation(Vec3::X * 40.0)).unwrap();
        let mesh = NavMesh::bake(&level, &BakeSettings::default()).unwrap();
        let (mut query, mut kinds) = (mesh.query(), [0; 4]);
        for seed in 0..200_000 {
            let place = query.random_point(&Filter::default(), seed).unwrap();
            let (poly_ref, at) = (place.polygon.poly_ref, to_xz(place.position));
            let surface = mesh.0.linked_tile(poly_ref.slot).tile().surface_of(poly_ref.index as usize);
            let (None, Some(grid)) = (surface.plane, &surface.samples) else { continue };
            assert_eq!(Some(surface.height(at)), surface.ground_at(at).map(|ground| ground.1), "at {at}");
            kinds[match surface.table.at(grid, at) {
                super::PatchGround::Level(_) => 0,
                super::PatchGround::Stepped { .. } => 1,
                super::PatchGround::Sloped(_) => 2,
                super::PatchGround::Sampled | super::PatchGround::Unknown => 3,
            }] += 1;
        }
        assert!(kinds.iter().all(|&count| count > 100), "{kinds:?}");
    }
}
