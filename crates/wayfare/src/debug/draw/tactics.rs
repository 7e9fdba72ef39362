//! Drawing the answers to tactical queries: ranges, costs, threats, dangers and lines of sight.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::drawing::Drawing;
use super::layer::{Color, Pen};
use super::palette;
use crate::math::geometry::greater;
use crate::query::{Candidate, Danger, Reach};
use crate::sight::SightHit;

/// Costs are drawn in this many shades, each of which is a set of lines.
const SHADES: usize = 8;
/// How many straight pieces make up a circle round a danger.
const CIRCLE_PIECES: u32 = 48;

impl Drawing {
    /// Adds the outlines of a range.
    pub fn add_reach(&mut self, reach: &mut Reach) -> &mut Self {
        let origin = reach.mesh().origin();
        let segments = reach.outlines().flat_map(|line| line.windows(2)).map(|leg| [leg[0], leg[1]]);
        self.stroke(origin, ("reach", palette::RANGE, Pen::Route), segments);
        self
    }

    /// Adds a dot at each point, from yellow for no cost to purple for the highest, or grey if it has none. The points are
    /// relative to the drawing's origin.
    pub fn add_costs(&mut self, points: impl IntoIterator<Item = (Vec3, Option<f32>)>) -> &mut Self {
        let points = Vec::from_iter(points);
        let highest = points.iter().filter_map(|point| point.1).fold(f32::MIN_POSITIVE, greater);
        let shade_of = |cost: f32| ((cost / highest * SHADES as f32) as usize).min(SHADES - 1);
        let with_shade = |shade| points.iter().filter(move |point| point.1.map(shade_of) == shade).map(|point| point.0);
        for shade in 0..SHADES {
            let color = palette::mix(palette::CHEAP, palette::DEAR, shade as f32 / (SHADES - 1) as f32);
            self.add_dots(&format!("cost-{shade}"), color, with_shade(Some(shade)));
        }
        self.add_dots("unreachable", palette::DISABLED, with_shade(None))
    }

    /// Adds a range's candidates, as [`add_costs`](Self::add_costs) does.
    pub fn add_candidates(&mut self, candidates: &[Candidate]) -> &mut Self {
        self.add_costs(candidates.iter().map(|candidate| (candidate.location.position, Some(candidate.cost))))
    }

    /// Adds a purple dot at each threat. The points are relative to the drawing's origin.
    pub fn add_threats(&mut self, threats: &[Vec3]) -> &mut Self {
        self.add_dots("threats", palette::THREAT, threats.iter().copied())
    }

    /// Adds three circles round each sphere of danger. The spheres are relative to the drawing's origin.
    pub fn add_dangers(&mut self, dangers: &[Danger]) -> &mut Self {
        let circle = |danger: &Danger, [u, v]: [Vec3; 2]| {
            let Danger { center, radius, .. } = *danger;
            let turn = |k: u32| Vec2::from(libm::sincosf(TAU * k as f32 / CIRCLE_PIECES as f32));
            (0..CIRCLE_PIECES).map(move |k| [k, k + 1].map(turn).map(|at| center + (u * at.x + v * at.y) * radius))
        };
        let planes = [[Vec3::X, Vec3::Z], [Vec3::X, Vec3::Y], [Vec3::Z, Vec3::Y]];
        let segments = dangers.iter().flat_map(|danger| planes.into_iter().flat_map(|plane| circle(danger, plane)));
        self.stroke(self.origin(), ("dangers", palette::THREAT, Pen::Link), segments);
        self
    }

    /// Adds lines of sight, each as its two ends and its first hit. A clear line is green. A blocked one is amber up to a
    /// dot at the hit, and grey beyond. The points are relative to the drawing's origin.
    pub fn add_sight_lines(&mut self, lines: impl IntoIterator<Item = ((Vec3, Vec3), Option<SightHit>)>) -> &mut Self {
        let (mut clear, mut blocked, origin) = (Vec::new(), Vec::new(), self.origin());
        for ((from, to), hit) in lines {
            match hit {
                Some(hit) => blocked.push([from, hit.position, to]),
                None => clear.push([from, to]),
            }
        }
        let part = |first: usize| blocked.iter().map(move |line| [line[first], line[first + 1]]);
        self.stroke(origin, ("sight-clear", palette::DESIRED, Pen::Link), clear);
        self.stroke(origin, ("sight-blocked", palette::OBSTACLE, Pen::Link), part(0));
        self.stroke(origin, ("sight-hidden", palette::DISABLED, Pen::Frame), part(1));
        self.add_dots("sight-hits", palette::OBSTACLE, blocked.iter().map(|line| line[1]))
    }

    fn add_dots(&mut self, name: &str, color: Color, points: impl Iterator<Item = Vec3>) -> &mut Self {
        self.stroke(self.origin(), (name, color, Pen::Dot), points.map(|point| [point; 2]));
        self
    }
}
