//! Colours the samples of one band. Surfaces are shaded first, and lines are drawn over them.

use glam::Vec3;
use wayfare::{Drawing, Pen};

use super::camera::Camera;
use super::light::Light;
use super::raster::Band;
use crate::drawing::geometry::{normal, wall_line};
use crate::drawing::lines::{rim_width, stacked_lines};
use crate::drawing::palette::{self, Color};

/// The width of a drawn edge, in samples. Samples this far apart are compared to find edges.
pub(super) const EDGE_WIDTH: usize = 2;

/// How far an overlay or a line may lie behind a solid and still be seen, in metres along the view.
const DEPTH_BIAS: f32 = 0.4;

const OVERLAY_OPACITY: f32 = 0.78;

/// How strongly a bold line shows through what hides it.
const HIDDEN_OPACITY: f32 = 0.35;

/// The nearest surface at a sample.
#[derive(Clone, Copy)]
struct Hit {
    depth: f32,
    normal: Vec3,
    color: Color,
}

impl Hit {
    const NONE: Self = Self { depth: f32::INFINITY, normal: Vec3::ZERO, color: palette::BACKGROUND };
}

pub(super) struct Painter<'a> {
    pub(super) drawing: &'a Drawing,
    pub(super) camera: &'a Camera,
    pub(super) light: Light,
}

impl Painter<'_> {
    /// Returns each sample's colour, with channels from 0 to 255, and its depth.
    pub(super) fn paint(&self, band: &Band) -> (Vec<Vec3>, Vec<f32>) {
        let (solids, overlays) = (self.hits(band, true), self.hits(band, false));
        let mut colors = Vec::with_capacity(band.len());
        for row in band.rows.clone() {
            for column in 0..band.width {
                let at = band.index(column, row);
                let color = self.shade(column, row, solids[at], overlays[at]);
                let edge = self.is_edge(&solids, at, band.width);
                colors.push(if edge { color.lerp(vector(palette::INK), 0.38) } else { color });
            }
        }
        let depths: Vec<f32> = solids.iter().zip(&overlays).map(|(a, b)| a.depth.min(b.depth)).collect();
        self.draw_lines(band, &depths, &mut colors);
        (colors, depths)
    }

    fn depth_bias(&self) -> f32 {
        DEPTH_BIAS + 4.0 / self.camera.samples_per_metre
    }

    /// Finds the nearest solid, or the nearest overlay, at each sample. Solid faces that look away are left out, so
    /// that a room is seen through its ceiling and near walls. They only tint the background, so that a level that is
    /// inside out still shows.
    fn hits(&self, band: &Band, of_solids: bool) -> Vec<Hit> {
        let mut hits = vec![Hit::NONE; band.len()];
        for surface in self.drawing.surfaces().iter().filter(|surface| surface.is_solid() == of_solids) {
            let ghost = palette::mix(palette::BACKGROUND, surface.color, 0.4);
            for &triangle in &surface.triangles {
                let seen = triangle.map(|corner| self.camera.project(corner));
                if seen.iter().all(|p| p.y < band.rows.start as f32) || seen.iter().all(|p| p.y > band.rows.end as f32)
                {
                    continue;
                }
                let normal = normal(triangle).normalize_or(Vec3::Y);
                let is_front = !of_solids || normal.dot(self.camera.forward()) < 0.0;
                band.triangle(seen, |at, depth| match &mut hits[at] {
                    hit if is_front && depth < hit.depth => *hit = Hit { depth, normal, color: surface.color },
                    hit if hit.depth.is_infinite() => hit.color = ghost,
                    _ => {}
                });
            }
        }
        hits
    }

    /// Returns the lit colour of a sample. An overlay that lies on a solid takes the solid's light, so that steps stay
    /// crisp under it.
    fn shade(&self, column: usize, row: usize, solid: Hit, overlay: Hit) -> Vec3 {
        let (lit, color) = if overlay.depth < solid.depth - self.depth_bias() {
            (overlay, vector(palette::STONE).lerp(vector(overlay.color), OVERLAY_OPACITY))
        } else if overlay.depth < solid.depth + self.depth_bias() {
            (solid, vector(solid.color).lerp(vector(overlay.color), OVERLAY_OPACITY))
        } else if solid.depth.is_finite() {
            (solid, vector(solid.color))
        } else {
            return vector(solid.color);
        };
        color * self.light.at(self.camera.unproject(Vec3::new(column as f32, row as f32, lit.depth)), lit.normal)
    }

    /// Whether a solid ends, steps or folds just right of or below this sample.
    fn is_edge(&self, solids: &[Hit], at: usize, width: usize) -> bool {
        let here = solids[at];
        let reach = EDGE_WIDTH as f32 / self.camera.samples_per_metre;
        [at + EDGE_WIDTH, at + EDGE_WIDTH * width].into_iter().filter_map(|at| solids.get(at)).any(|there| {
            let facing = here.normal.dot(self.camera.forward()).max(there.normal.dot(self.camera.forward())).abs();
            (here.depth.is_finite() || there.depth.is_finite())
                && (here.normal.dot(there.normal) < 0.8 || (here.depth - there.depth).abs() * facing > 2.0 * reach)
        })
    }

    fn draw_lines(&self, band: &Band, depths: &[f32], colors: &mut [Vec3]) {
        // The last line over a sample is the only one that counts, so that joints are no darker than the rest.
        let mut inks: Vec<(Color, f32)> = vec![([0; 3], 0.0); band.len()];
        let mut draw = |segment: [Vec3; 2], width: f32, color: Color, pen: Pen| {
            let radius = (width * self.camera.size[0].max(self.camera.size[1]) as f32 / 2000.0).max(0.75);
            let depth_bias = self.depth_bias() + 2.0 * radius / self.camera.samples_per_metre;
            band.segment(segment.map(|end| self.camera.project(end)), radius, |at, depth| {
                if depth < depths[at] + depth_bias {
                    inks[at] = (color, pen.opacity());
                } else if pen >= Pen::Link && inks[at].1 < 1.0 {
                    inks[at] = (color, HIDDEN_OPACITY);
                }
            });
        };
        // Straight from above, a wall without thickness covers no sample.
        if self.camera.is_plan() {
            let solids = self.drawing.surfaces().iter().filter(|surface| surface.is_solid());
            for wall in solids.flat_map(|surface| &surface.triangles).filter_map(|&triangle| wall_line(triangle)) {
                draw(wall, Pen::Faint.width(), palette::INK, Pen::Outline);
            }
        }
        for lines in stacked_lines(self.drawing) {
            let rim = rim_width(lines.pen).map(|width| (width, [255; 3]));
            for (width, color) in rim.into_iter().chain([(lines.pen.width(), lines.color)]) {
                lines.segments.iter().for_each(|&segment| draw(segment, width, color, lines.pen));
            }
        }
        for (color, (ink, opacity)) in colors.iter_mut().zip(inks) {
            *color = color.lerp(vector(ink), opacity);
        }
    }
}

fn vector(color: Color) -> Vec3 {
    color.map(f32::from).into()
}
