//! A perspective camera that orbits a target or flies freely.

use glam::{Mat4, Quat, Vec2, Vec3};

/// The vertical field of view, in radians.
const FIELD_OF_VIEW: f32 = 0.7;

pub struct Camera {
    /// Whether the camera turns on the spot rather than round its target.
    pub flies: bool,
    target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
    /// The diagonal of the level's bounds, in metres.
    span: f32,
}

impl Camera {
    pub fn framing((min, max): (Vec3, Vec3)) -> Self {
        let span = min.distance(max).max(1.0);
        // In perspective the near side looks larger, so the camera aims below the middle.
        Self {
            flies: false,
            target: min.midpoint(max) - Vec3::Y * 0.08 * span,
            distance: 1.25 * span,
            yaw: 0.45,
            pitch: 0.85,
            span,
        }
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    pub fn near(&self) -> f32 {
        if self.flies { 0.1 } else { self.distance / 50.0 }
    }

    pub fn matrix(&self, aspect: f32) -> Mat4 {
        let far = self.distance + self.target.length() + 4.0 * self.span;
        Mat4::perspective_rh_gl(FIELD_OF_VIEW, aspect, self.near(), far)
            * Mat4::from_rotation_translation(self.rotation(), self.eye()).inverse()
    }

    /// Returns the direction through a point of the view. The point is measured from the middle, in view heights, with
    /// Y down.
    pub fn direction(&self, at: Vec2) -> Vec3 {
        self.rotation() * Vec3::new(at.x, -at.y, -0.5 / (FIELD_OF_VIEW / 2.0).tan()).normalize()
    }

    /// Turns the camera by a drag, which is measured in view heights.
    pub fn turn(&mut self, drag: Vec2) {
        let eye = self.eye();
        self.yaw -= 4.0 * drag.x;
        self.pitch = (self.pitch + 4.0 * drag.y).clamp(-1.57, 1.57);
        if self.flies {
            self.target += eye - self.eye();
        }
    }

    pub fn pan(&mut self, drag: Vec2) {
        self.target += self.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * self.distance * FIELD_OF_VIEW;
    }

    /// Moves nearer to, or further from, a point that stays where it is in the view.
    pub fn zoom(&mut self, factor: f32, towards: Option<Vec3>) {
        let factor = (self.distance * factor).clamp(0.5, 10.0 * self.span) / self.distance;
        self.target = towards.unwrap_or(self.target).lerp(self.target, factor);
        self.distance *= factor;
    }

    /// Moves the camera for `seconds` along `way`, whose axes are right, up and back. In orbit, right and back are
    /// horizontal.
    pub fn travel(&mut self, way: Vec3, seconds: f32) {
        let heading = if self.flies { self.rotation() } else { Quat::from_rotation_y(self.yaw) };
        self.target += (heading * way.with_y(0.0) + Vec3::Y * way.y) * self.distance * 0.4 * seconds;
    }
}
