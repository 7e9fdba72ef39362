//! What a drawing holds: named sets of triangles or lines, each of one colour.

use wayfare::Vec3;

/// Red, green and blue in sRGB.
pub(super) type Color = [u8; 3];

#[derive(Clone, Debug)]
pub(super) struct Surface {
    pub(super) name: String,
    pub(super) color: Color,
    pub(super) finish: Finish,
    pub(super) triangles: Vec<[Vec3; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finish {
    /// Hides what is behind it and casts a shadow.
    Solid,
    /// A solid that a plan shows over the mesh, and under its own name.
    Prop,
    /// Lies on solids as a tint, although it may dip a little below them.
    Overlay,
}

impl Surface {
    pub(super) fn is_solid(&self) -> bool {
        self.finish != Finish::Overlay
    }
}

#[derive(Clone, Debug)]
pub(super) struct Lines {
    pub(super) name: String,
    pub(super) color: Color,
    pub(super) pen: Pen,
    pub(super) segments: Vec<[Vec3; 2]>,
}

/// In the order of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pen {
    Faint,
    Outline,
    Frame,
    Link,
    Route,
    /// For segments without length. Only pictures show them.
    Dot,
}

impl Pen {
    /// In thousandths of a picture's longer side.
    pub(super) fn width(self) -> f32 {
        match self {
            Self::Faint => 0.5,
            Self::Outline => 0.9,
            Self::Frame => 1.2,
            Self::Link => 1.5,
            Self::Route => 3.0,
            Self::Dot => 10.0,
        }
    }

    pub(super) fn opacity(self) -> f32 {
        match self {
            Self::Faint => 0.25,
            Self::Outline => 0.8,
            Self::Frame | Self::Link | Self::Route | Self::Dot => 1.0,
        }
    }

    /// The width of the white rim, line included, that sets a bold line off from any ground.
    pub(super) fn rim_width(self) -> Option<f32> {
        (self >= Self::Link).then(|| self.width() + (0.75 * self.width()).min(2.2))
    }
}

/// Not of unit length.
pub(super) fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// What a plan shows of a wall, which has no area there: its widest edge, at the height of its top.
pub(super) fn wall_line(triangle: [Vec3; 3]) -> Option<[Vec3; 2]> {
    let [a, b, c] = triangle;
    let top = a.y.max(b.y).max(c.y);
    let edges = [[a, b], [b, c], [c, a]].map(|edge| edge.map(|point| point.with_y(top)));
    let widest = edges.into_iter().max_by(|p, q| p[0].distance_squared(p[1]).total_cmp(&q[0].distance_squared(q[1])));
    widest.filter(|_| normal(triangle).normalize_or(Vec3::Y).y.abs() < 0.05)
}
