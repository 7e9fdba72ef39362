//! Merges neighbouring polygons where the result is convex: every search pays for each polygon that it meets.

use crate::math::geometry::{cyclic_pairs, exact_orientation, next_index, previous_index};
use crate::math::sets::DisjointSets;
use crate::mesh::{PolyVertex, Polygons};

/// The most corners of a merged polygon. Every query pays for each corner of the polygons that it meets.
const MAX_CORNERS: usize = 12;

/// Merges across the longest edges first, and only polygons that share their surface and their area.
pub fn merged(source: &Polygons) -> Polygons {
    let count = source.polys.len();
    let mut outlines: Vec<Vec<PolyVertex>> = (0..count).map(|poly| source.corners_of(poly).to_vec()).collect();
    let mut edges = Vec::new();
    for (outline, poly) in outlines.iter().zip(0..) {
        let is_like = |other: u32| {
            other < poly && source.polys[other as usize].attributes == source.polys[poly as usize].attributes
        };
        edges.extend(
            cyclic_pairs(outline)
                .filter(|(a, _)| is_like(a.across))
                .map(|(a, b)| (!a.at.distance_squared(b.at).to_bits(), poly, a.across)),
        );
    }
    edges.sort_unstable();
    let mut sets = DisjointSets::new(count);
    for (_, a, b) in edges {
        let (a, b) = (sets.find(a), sets.find(b));
        let mut edge_to = |from: u32, to: u32| {
            let leads = |&k: &usize| {
                (outlines[from as usize][k].across as usize) < count
                    && sets.find(outlines[from as usize][k].across) == to
            };
            let mut shared = (0..outlines[from as usize].len()).filter(leads);
            shared.next().filter(|_| shared.next().is_none())
        };
        let shared = (a != b).then(|| edge_to(a, b).zip(edge_to(b, a))).flatten();
        if let Some(outline) = shared.and_then(|(i, j)| joined(&outlines[a as usize], i, &outlines[b as usize], j)) {
            sets.union(a, b);
            (outlines[a.min(b) as usize], outlines[a.max(b) as usize]) = (outline, Vec::new());
        }
    }
    let (labels, mut result) = (sets.labels().0, Polygons::default());
    for (outline, poly) in outlines.iter().zip(&source.polys).filter(|(outline, _)| !outline.is_empty()) {
        let rename = |corner: &PolyVertex| PolyVertex {
            across: *labels.get(corner.across as usize).unwrap_or(&corner.across),
            ..*corner
        };
        result.push(outline.iter().map(rename), poly.attributes, poly.heights);
    }
    result
}

/// The outline round two polygons that share edge `i` of the first and `j` of the second, if it is convex.
fn joined(a: &[PolyVertex], i: usize, b: &[PolyVertex], j: usize) -> Option<Vec<PolyVertex>> {
    let is_convex_at = |a: &[PolyVertex], i: usize, b: &[PolyVertex], j: usize| {
        let (from, at, to) =
            (a[previous_index(i, a.len())].at, a[i].at, b[next_index(next_index(j, b.len()), b.len())].at);
        let bend = exact_orientation(from, at, to);
        at == b[next_index(j, b.len())].at && (bend > 0.0 || (bend == 0.0 && (at - from).dot(to - at) > 0.0))
    };
    let fits = a.len() + b.len() - 2 <= MAX_CORNERS && is_convex_at(a, i, b, j) && is_convex_at(b, j, a, i);
    fits.then(|| [&a[i + 1..], &a[..i], &b[j + 1..], &b[..j]].concat())
}
