//! Records what the ground under a line costs, so that the line can be moved without straying onto dearer ground.

use glam::Vec2;

use super::probe::LinePoint;
use crate::math::geometry::{clip_span, cyclic_pairs, greater};
use crate::mesh::filter::FilterRules;
use crate::mesh::{Edge, MeshData};
use crate::search::trace::{tolerance, trace};

/// The cost of a metre along a line.
#[derive(Clone, Debug, Default)]
pub struct RateProfile {
    /// Where each stretch of one rate ends, in metres along the line, and that rate. There are none if all ground
    /// costs the same.
    stretches: Vec<(f32, f32)>,
}

impl RateProfile {
    pub fn measure(&mut self, mesh: &MeshData, rules: &FilterRules, line: &[LinePoint]) {
        self.stretches.clear();
        if rules.min_rate == rules.max_rate {
            return;
        }
        for (from, to) in line.iter().zip(&line[1..]) {
            let end = trace(mesh, rules, from.poly_ref, from.at, to.at, |poly_ref| {
                if let Some([_, exit]) = span_inside(mesh.edges(poly_ref), from.at, to.at) {
                    self.extend(from.along + exit * (to.along - from.along), mesh.rate(poly_ref, rules));
                }
            });
            self.extend(to.along, mesh.rate(end.poly_ref, rules));
        }
    }

    fn extend(&mut self, end: f32, rate: f32) {
        match self.stretches.last_mut() {
            Some(last) if last.1 == rate || end <= last.0 => last.0 = greater(last.0, end),
            _ => self.stretches.push((end, rate)),
        }
    }

    /// The highest rate between two distances along the line.
    pub fn highest(&self, from: f32, to: f32) -> f32 {
        let Some(last) = self.stretches.len().checked_sub(1) else { return f32::MAX };
        let [first, last] = [from, to].map(|along| self.stretches[..last].partition_point(|stretch| stretch.0 < along));
        self.stretches[first..=last].iter().map(|stretch| stretch.1).fold(0.0, greater)
    }
}

/// The part of a segment that is inside a polygon by more than rounding, as shares of its length.
pub fn span_inside(edges: &[Edge], from: Vec2, to: Vec2) -> Option<[f32; 2]> {
    let (mut span, margin) = ([0.0, 1.0], 2.0 * tolerance(from, to));
    for (a, b) in cyclic_pairs(edges) {
        let inward = (b.at - a.at).perp().normalize_or_zero();
        clip_span(&mut span, inward.dot(from - a.at) - margin, inward.dot(to - a.at) - margin);
    }
    (span[0] < span[1]).then_some(span)
}
