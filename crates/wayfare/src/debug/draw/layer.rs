//! What a drawing holds: named sets of triangles or lines, each of one colour.

use glam::Vec3;

/// Red, green and blue in sRGB.
pub type Color = [u8; 3];

/// Triangles of one colour in a [`Drawing`](crate::Drawing).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// What the triangles show, such as `mesh-mud`.
    pub name: String,
    /// Red, green and blue in sRGB.
    pub color: [u8; 3],
    /// How to draw them.
    pub finish: Finish,
    /// The corners of each triangle, counter-clockwise as seen from its visible side.
    pub triangles: Vec<[Vec3; 3]>,
}

/// How a [`Surface`] is meant to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// An opaque surface, such as the level itself.
    Solid,
    /// A solid that stands on the level, such as an obstacle or an agent.
    Prop,
    /// A translucent tint that lies on solid surfaces, and may dip a little below them.
    Overlay,
}

impl Surface {
    /// Whether it hides what is behind it.
    pub fn is_solid(&self) -> bool {
        self.finish != Finish::Overlay
    }
}

/// Segments of one colour in a [`Drawing`](crate::Drawing).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lines {
    /// What the lines show, such as `path`.
    pub name: String,
    /// Red, green and blue in sRGB.
    pub color: [u8; 3],
    /// How to draw them.
    pub pen: Pen,
    /// The two ends of each segment.
    pub segments: Vec<[Vec3; 2]>,
}

/// How bold [`Lines`] are meant to be. Draw a later variant over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Pen {
    /// Such as the edges between polygons.
    Faint,
    /// Such as the edge of a mesh.
    Outline,
    /// Such as an open door.
    Frame,
    /// Such as a link.
    Link,
    /// Such as a path.
    Route,
    /// For segments without length.
    Dot,
}

impl Pen {
    /// The suggested width of a line, in pixels of a picture that is 1,000 wide.
    pub fn width(self) -> f32 {
        match self {
            Self::Faint => 0.5,
            Self::Outline => 0.9,
            Self::Frame => 1.2,
            Self::Link => 1.5,
            Self::Route => 3.0,
            Self::Dot => 10.0,
        }
    }

    /// The suggested opacity, from 0 to 1.
    pub fn opacity(self) -> f32 {
        match self {
            Self::Faint => 0.25,
            Self::Outline => 0.8,
            Self::Frame | Self::Link | Self::Route | Self::Dot => 1.0,
        }
    }
}

/// Returns a triangle's normal, whose length is twice its area.
pub fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
