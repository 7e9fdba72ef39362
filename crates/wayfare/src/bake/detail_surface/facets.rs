//! The facets of one surface. Each is a triangle of the level, or a small level one that stands for a bump.

use std::ops::Range;

use glam::Vec2;

use super::{DETAIL, LayerSamples};
use crate::bake::heightfield::{GroundNode, Heightfield, LevelFace};
use crate::bake::metrics::BakeMetrics;
use crate::math::geometry::{Plane, Rect, from_xz, height_range};
use crate::mesh::Facet;

#[derive(Default)]
pub struct FacetList {
    facets: Vec<Facet>,
    /// For each face: its facets in the current surface, if it has any.
    of_face: Vec<Range<u32>>,
    /// The faces that have facets.
    used: Vec<u32>,
}

impl FacetList {
    pub fn start(&mut self, field: &Heightfield) {
        debug_assert!(self.facets.is_empty() && self.used.is_empty(), "the last surface is finished");
        self.of_face.resize(field.soup.faces.len(), 0..0);
    }

    /// Takes the facets, moved by `origin` into the world.
    pub fn finish(&mut self, origin: Vec2) -> Vec<Facet> {
        self.used.drain(..).for_each(|face| self.of_face[face as usize] = 0..0);
        let shift = from_xz(origin, 0.0);
        let in_world = |Facet { corners: [a, b, c], area }| Facet { corners: [a + shift, b + shift, c + shift], area };
        self.facets.drain(..).map(in_world).collect()
    }

    /// The indices of a face's facets. Its triangles are added if they are new.
    #[inline]
    pub fn of_face(&mut self, face: u32, field: &Heightfield) -> Range<u32> {
        if self.of_face[face as usize].is_empty() {
            let (own, first) = (&field.soup.faces[face as usize], self.facets.len() as u32);
            own.triangles().for_each(|corners| self.facets.push(Facet { corners, area: own.area }));
            self.of_face[face as usize] = first..self.facets.len() as u32;
            self.used.push(face);
        }
        self.of_face[face as usize].clone()
    }

    /// If a node is on a bump, adds a small level facet there and returns its index.
    #[inline]
    pub fn of_bump(&mut self, node: &GroundNode, LayerSamples { field, metrics, .. }: LayerSamples) -> Option<u32> {
        is_bump(node, field, metrics)
            .then(|| self.add_level(node, [Vec2::NEG_ONE, Vec2::Y, Vec2::X].map(|way| way / 4.0), field, metrics))
    }

    /// If a node is on paving, adds two level facets that cover its square and returns their indices. The stones are too
    /// many to list, and without them a floor that they lie on would give the height.
    pub fn of_paving(
        &mut self,
        node: &GroundNode,
        LayerSamples { field, metrics, .. }: LayerSamples,
    ) -> Option<[u32; 2]> {
        let is_stone = |other: &GroundNode| {
            is_small(&field.soup.faces[other.face as usize], metrics) && (other.y - node.y).abs() < 2.0 * DETAIL
        };
        let neighbours = node.links.iter().filter_map(|link| link.node()).map(|other| &field.nodes[other]);
        let [a, b, c, d] = Rect { min: Vec2::splat(-0.5), max: Vec2::splat(0.5) }.corners();
        (is_stone(node) && neighbours.filter(|other| is_stone(other)).count() >= 2)
            .then(|| [[a, c, b], [a, d, c]].map(|corners| self.add_level(node, corners, field, metrics)))
    }

    /// Adds a facet at a node's height, and returns its index. The corners are in cells from the node.
    fn add_level(&mut self, node: &GroundNode, corners: [Vec2; 3], field: &Heightfield, metrics: &BakeMetrics) -> u32 {
        let at = metrics.column(node.x.into(), node.z.into());
        let corners = corners.map(|corner| from_xz(at + corner * metrics.cell, node.y));
        self.facets.push(Facet { corners, area: field.soup.faces[node.face as usize].area });
        self.facets.len() as u32 - 1
    }

    /// Whether a facet gives a node's height well enough to stand in for the node's own small one.
    #[inline]
    pub fn stands_in(&self, facet: u32, node: &GroundNode, LayerSamples { field, metrics, .. }: LayerSamples) -> bool {
        let (facet, own) = (&self.facets[facet as usize], &field.soup.faces[node.face as usize]);
        is_small(own, metrics) && own.area == facet.area && {
            let ([a, b, c], at) = (facet.corners, metrics.column(node.x.into(), node.z.into()));
            let [low, high] = height_range([a.y, b.y, c.y]);
            (low - DETAIL..high + DETAIL).contains(&node.y)
                && (Plane::through(facet.corners).height(at) - node.y).abs() < DETAIL
        }
    }
}

#[inline]
pub fn is_small(face: &LevelFace, metrics: &BakeMetrics) -> bool {
    (face.rect.max - face.rect.min).max_element() <= metrics.cell
}

/// Whether a node is on a small face that slopes differently from the ground round it, as a cobble does. A facet's
/// plane is extended between samples, so such a face would give wrong heights.
#[inline]
fn is_bump(node: &GroundNode, field: &Heightfield, metrics: &BakeMetrics) -> bool {
    let own = &field.soup.faces[node.face as usize];
    let misses = |other: &GroundNode| {
        let error = (own.height(metrics.column(other.x.into(), other.z.into())) - other.y).abs();
        error > (node.y - other.y).abs() + 3.0 * DETAIL
    };
    is_small(own, metrics) && node.links.iter().filter_map(|link| link.node()).any(|other| misses(&field.nodes[other]))
}
