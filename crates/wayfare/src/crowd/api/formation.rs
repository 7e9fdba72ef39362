//! The shape that a leader's followers keep, or that a group takes at its goal.

use std::sync::Arc;

use glam::Vec2;

use super::ids::{FormationId, RequestId};
use crate::error::{Error, check_range};

/// How a formation's slots are arranged.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pattern {
    Line,
    Triangle,
    Circle,
    Wedge,
    Custom(Arc<[Vec2]>),
    Block,
}

/// The default spacing, in radii of the widest member. It leaves room for one to walk between two others.
const SPACING_RADII: f32 = 4.0;

/// What [`Crowd::start_moves_in_formation`](crate::Crowd::start_moves_in_formation) has started.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GroupOrder {
    /// The formation, which lasts until it has [formed up](crate::EventKind::FormedUp).
    pub formation: FormationId,
    /// Each agent's move, in the order in which the agents were given.
    pub requests: Vec<RequestId>,
}

/// An arrangement of slots round a leader, which turns with the leader.
///
/// Give it a leader with [`Crowd::add_formation`](crate::Crowd::add_formation), and add members with
/// [`Move::in_formation`](crate::Move::in_formation). To have a group form up at a goal without a leader, use
/// [`Crowd::start_moves_in_formation`](crate::Crowd::start_moves_in_formation).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Formation {
    pub(crate) pattern: Pattern,
    /// The distance between neighbouring slots, in metres. Default: 0, which means four radii of the widest member.
    pub spacing: f32,
    /// The slots are laid out anew once the leader has moved this many metres, has turned, or has stopped. Default: 1.
    pub refresh_distance: f32,
}

impl Formation {
    /// One row, side by side, with the leader in the middle.
    pub fn line() -> Self {
        Self::new(Pattern::Line)
    }

    /// Rows of two, three and so on behind the leader.
    pub fn triangle() -> Self {
        Self::new(Pattern::Triangle)
    }

    /// A ring round the leader.
    pub fn circle() -> Self {
        Self::new(Pattern::Circle)
    }

    /// A V with the leader at its tip.
    pub fn wedge() -> Self {
        Self::new(Pattern::Wedge)
    }

    /// Rows that make a block about twice as wide as it is deep, with the leader in the first.
    pub fn block() -> Self {
        Self::new(Pattern::Block)
    }

    /// Slots of your own. Each offset says how far a slot lies to the leader's right (`x`) and ahead of it (`y`), in
    /// multiples of the spacing. Members beyond these form a single file behind the hindmost slot.
    pub fn custom(offsets: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(Pattern::Custom(offsets.into_iter().map(Into::into).collect()))
    }

    pub(crate) fn new(pattern: Pattern) -> Self {
        Self { pattern, spacing: 0.0, refresh_distance: 1.0 }
    }

    /// Sets [`spacing`](#structfield.spacing).
    pub fn spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }

    /// Sets [`refresh_distance`](#structfield.refresh_distance).
    pub fn refresh_distance(self, refresh_distance: f32) -> Self {
        Self { refresh_distance, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        if let Pattern::Custom(offsets) = &self.pattern {
            let mut numbers = offsets.iter().flat_map(Vec2::to_array);
            numbers.try_for_each(|number| check_range("offsets", number, -1000.0, 1000.0).map(drop))?;
        }
        check_range("spacing", self.spacing, 0.0, 1000.0)?;
        check_range("refresh_distance", self.refresh_distance, 0.01, 1000.0).map(drop)
    }

    /// The metres between slots, if the widest member has this radius.
    pub(crate) fn spacing_for(&self, radius: f32) -> f32 {
        if self.spacing > 0.0 { self.spacing } else { SPACING_RADII * radius.max(0.01) }
    }

    /// As `offset`, for one of `count` agents that have no leader. One of them takes the leader's place.
    pub(crate) fn offset_in_group(&self, slot: usize, count: usize) -> Vec2 {
        match (&self.pattern, slot) {
            (Pattern::Circle | Pattern::Custom(_), _) => self.offset(slot, count),
            (_, 0) => Vec2::ZERO,
            _ => self.offset(slot - 1, count - 1),
        }
    }

    /// Returns how far one of `count` slots lies to the leader's right and ahead of it, in multiples of the spacing.
    pub(crate) fn offset(&self, slot: usize, count: usize) -> Vec2 {
        // A row fills from the middle outwards, alternately to the right and to the left.
        let abreast = |place: usize| place.div_ceil(2) as f32 * if place.is_multiple_of(2) { -1.0 } else { 1.0 };
        let aside = abreast(slot + 1);
        match &self.pattern {
            Pattern::Line => Vec2::new(aside, 0.0),
            Pattern::Wedge => Vec2::new(aside, -aside.abs()) * std::f32::consts::FRAC_1_SQRT_2,
            Pattern::Block => {
                let columns = (count + 1).div_ceil(count.div_ceil(2).isqrt().max(1));
                Vec2::new(abreast((slot + 1) % columns), -(((slot + 1) / columns) as f32))
            }
            Pattern::Triangle => {
                let row = ((8 * (slot + 1) + 1).isqrt() - 1) / 2;
                let place = slot + 1 - row * (row + 1) / 2;
                Vec2::new(place as f32 - row as f32 / 2.0, -0.866_025_4 * row as f32)
            }
            Pattern::Circle => {
                let step = std::f32::consts::TAU / count as f32;
                let radius = if count > 6 { 0.5 / libm::sinf(step / 2.0) } else { 1.0 };
                -Vec2::from(libm::sincosf(step * slot as f32)) * radius
            }
            Pattern::Custom(offsets) => offsets.get(slot).copied().unwrap_or_else(|| {
                let hindmost = offsets.iter().fold(0.0, |least, offset| offset.y.min(least));
                Vec2::new(0.0, hindmost - (slot + 1 - offsets.len()) as f32)
            }),
        }
    }
}
