//! The library's one error type.

use std::fmt;

use glam::Vec3;

/// Why a call failed. The message names the place and the cause.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an argument is out of range, or a validator found a broken invariant.
    #[non_exhaustive]
    InvalidValue {
        /// The name of the setting or argument.
        name: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// Vertices, triangles or polygons that cannot be used; the text names the first.
    InvalidGeometry(String),
    /// The input is past one of the [`limits`](crate::limits).
    TooLarge(String),
    /// The bake found nothing to walk on; the text gives the likely cause.
    NothingWalkable(String),
    /// The work was cancelled.
    Cancelled,
    /// The bytes are not a whole, undamaged file that this version can read.
    InvalidFile(String),
    /// A point is too far from the mesh.
    OffMesh,
    /// An agent was put too far from the mesh.
    #[non_exhaustive]
    TooFar {
        /// The distance to the nearest ground that it may stand on, in metres; infinite if there is none.
        distance: f32,
    },
    /// A search, a background publish or a batch of edits must be finished first.
    Unfinished,
    /// An id names something that no longer exists, or that belongs elsewhere.
    StaleId,
}

impl Error {
    pub(crate) fn value(name: &'static str, cause: impl Into<String>) -> Self {
        Self::InvalidValue { name, cause: cause.into() }
    }
}

/// Refuses, by name, a list that has more than `most` items.
pub(crate) fn check_count(name: &'static str, count: usize, most: usize) -> Result<(), Error> {
    if count <= most { Ok(()) } else { Err(Error::value(name, format!("can have at most {most} items, not {count}"))) }
}

/// Refuses a `value` that is outside `low..=high` or is NaN. The error calls it `name`.
pub(crate) fn check_range(name: &'static str, value: f32, low: f32, high: f32) -> Result<f32, Error> {
    if (low..=high).contains(&value) {
        return Ok(value);
    }
    Err(Error::value(name, format!("must be from {low} to {high}, not {value}")))
}

/// Refuses a thread count above the limit. 0 is allowed, and means all cores.
pub(crate) fn check_threads(threads: usize) -> Result<(), Error> {
    check_range("threads", threads as f32, 0.0, crate::limits::MAX_THREADS as f32).map(drop)
}

/// Refuses a point that is not finite, or so far out that products of it could overflow. The error calls it `name`.
#[inline]
pub(crate) fn check_finite(name: &'static str, point: Vec3) -> Result<Vec3, Error> {
    if point.abs().cmple(Vec3::splat(1e12)).all() {
        return Ok(point);
    }
    Err(Error::value(name, format!("must be finite and within 1e12 m of the origin, not {point}")))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidValue { name, cause } => write!(f, "{name} {cause}"),
            Self::InvalidGeometry(text) | Self::TooLarge(text) | Self::InvalidFile(text) => f.write_str(text),
            Self::NothingWalkable(cause) => write!(f, "nothing is walkable: {cause}"),
            Self::Cancelled => f.write_str("cancelled"),
            Self::OffMesh => f.write_str("the point is too far from the mesh"),
            Self::TooFar { distance } if distance.is_finite() => {
                write!(f, "the point is {distance:.2} m from the mesh, which is too far to snap")
            }
            Self::TooFar { .. } => f.write_str("there is no mesh that the agent may stand on"),
            Self::Unfinished => {
                f.write_str("a search, a background publish or a batch of edits must be finished first")
            }
            Self::StaleId => f.write_str("the id is stale, or belongs to something else"),
        }
    }
}

impl std::error::Error for Error {}
