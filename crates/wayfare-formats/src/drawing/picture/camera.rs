//! An orthographic camera, framed to fit a drawing.

use glam::{Mat3, Vec2, Vec3};
use wayfare::Drawing;

use crate::drawing::geometry::bounds;

/// The space round the drawing, as a share of the longer side.
const MARGIN: f32 = 0.025;

/// Maps positions to samples: x to the right, y down, and z as the depth in metres.
pub(super) struct Camera {
    /// The camera's right, down and forward directions, as columns.
    axes: Mat3,
    /// The top left corner, along the axes.
    corner: Vec3,
    pub(super) samples_per_metre: f32,
    /// The width and height of the view, in samples.
    pub(super) size: [usize; 2],
}

impl Camera {
    /// Frames a drawing from the direction that `yaw` and `pitch` give in degrees. The view's longer side has `longer`
    /// samples, and both sides are multiples of `step`.
    pub(super) fn new(drawing: &Drawing, yaw: f32, pitch: f32, longer: usize, step: usize) -> Self {
        let turn = Mat3::from_rotation_y(yaw.to_radians()) * Mat3::from_rotation_x(-pitch.to_radians());
        let axes = Mat3::from_cols(turn.x_axis, -turn.y_axis, -turn.z_axis);
        let (low, high) = bounds(drawing.points().map(|point| axes.transpose() * point));
        let span = (high - low).truncate();
        let margin = MARGIN * longer as f32;
        let samples_per_metre = (longer as f32 - 2.0 * margin) / span.max_element().max(0.001);
        let side = |metres: f32| {
            ((metres * samples_per_metre + 2.0 * margin) as usize).next_multiple_of(step).clamp(step, longer)
        };
        let size = span.to_array().map(side);
        let half = Vec2::from(size.map(|side| side as f32)) / samples_per_metre / 2.0;
        Self { axes, corner: (low + high) / 2.0 - half.extend(0.0), samples_per_metre, size }
    }

    pub(super) fn forward(&self) -> Vec3 {
        self.axes.z_axis
    }

    pub(super) fn is_plan(&self) -> bool {
        self.forward().y < -0.999
    }

    pub(super) fn project(&self, position: Vec3) -> Vec3 {
        (self.axes.transpose() * position - self.corner) * self.scale()
    }

    pub(super) fn unproject(&self, sample: Vec3) -> Vec3 {
        self.axes * (sample / self.scale() + self.corner)
    }

    fn scale(&self) -> Vec3 {
        Vec2::splat(self.samples_per_metre).extend(1.0)
    }
}
