//! Lights a picture with a sun and a sky. Shadows come from a depth map that is rendered from the sun.

use glam::Vec3;
use wayfare::Drawing;

use super::camera::Camera;
use super::raster::Band;
use crate::drawing::geometry::normal;

/// Where the sun stands, in degrees: to the viewer's left, and above the horizon.
const SUN_YAW: f32 = -62.0;
const SUN_PITCH: f32 = 52.0;

/// Samples along the shadow map's longer side.
const MAP_SIZE: usize = 2048;

/// The red, green and blue strength of direct sunlight, and below of the light from the sky.
const SUN: Vec3 = Vec3::new(0.43, 0.40, 0.33);
const SKY: Vec3 = Vec3::new(0.72, 0.74, 0.80);

pub(super) struct Light {
    sun: Camera,
    /// The shadow map: for each sample, the depth of the first solid that the sun meets.
    depths: Vec<f32>,
}

impl Light {
    /// Renders the shadow map. Faces that look away from the sun cast no shadow, so it shines through ceilings just as
    /// the viewer looks through them.
    pub(super) fn new(drawing: &Drawing, viewer_yaw: f32, has_shadows: bool) -> Self {
        let sun = Camera::new(drawing, viewer_yaw + SUN_YAW, SUN_PITCH, MAP_SIZE, 1);
        let band = Band { width: sun.size[0], rows: 0..sun.size[1] };
        let mut depths = vec![f32::INFINITY; band.len()];
        let solids = drawing.surfaces().iter().filter(|surface| has_shadows && surface.is_solid());
        for &triangle in solids.flat_map(|surface| &surface.triangles) {
            if normal(triangle).dot(sun.forward()) < 0.0 {
                band.triangle(triangle.map(|corner| sun.project(corner)), |at, depth| {
                    depths[at] = depths[at].min(depth)
                });
            }
        }
        Self { sun, depths }
    }

    /// Returns the factor by which to multiply the colour of a surface at this point.
    pub(super) fn at(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let facing = -normal.dot(self.sun.forward());
        let direct = if facing > 0.0 { facing * self.sun_visibility(position, normal) } else { 0.0 };
        SKY * (0.86 + 0.14 * normal.y + 0.08 * facing.min(0.0)) + SUN * direct
    }

    /// Returns how much sunlight reaches a point, from 0 to 1, blended between the four nearest samples.
    fn sun_visibility(&self, position: Vec3, normal: Vec3) -> f32 {
        // Looking from a little above the surface keeps it from shading itself.
        let seen = self.sun.project(position + normal * (2.0 / self.sun.samples_per_metre));
        let (column, row) = (seen.x as usize, seen.y as usize);
        let (across, down) = (seen.x - column as f32, seen.y - row as f32);
        let lit = |right: usize, below: usize| {
            let at = (row.saturating_add(below)).saturating_mul(self.sun.size[0]).saturating_add(column + right);
            f32::from(self.depths.get(at).is_none_or(|&depth| seen.z <= depth))
        };
        let blend = |below| lit(0, below) * (1.0 - across) + lit(1, below) * across;
        blend(0) * (1.0 - down) + blend(1) * down
    }
}
