//! Finds the cheapest place in a range that is hidden from threats.

use glam::{Vec2, Vec3};

use super::candidates::Candidate;
use super::reach::Reach;
use crate::error::{Error, check_finite, check_range};
use crate::limits::MAX_THREATS;
use crate::math::geometry::{from_xz, to_xz};
use crate::query::MAX_DISTANCE;
use crate::sight::Sight;

impl Reach {
    /// Returns the cheapest place in range where a point `eye` metres above the ground is hidden from all the threats, or
    /// `None` if there is none. Give each threat as the position of its eyes.
    ///
    /// The place lies `margin` metres inside the shadows. An agent stops up to its move's [`accept`](crate::Move::accept)
    /// short of its goal, so give at least that, and add its radius to hide its whole body. The search is that of
    /// [`cheapest`](Self::cheapest), so it can miss a sliver of shadow.
    pub fn cover(
        &mut self,
        sight: &Sight,
        threats: &[Vec3],
        eye: f32,
        margin: f32,
    ) -> Result<Option<Candidate>, Error> {
        let lift = Vec3::Y * check_range("eye", eye, 0.0, MAX_DISTANCE)?;
        check_range("margin", margin, 0.0, MAX_DISTANCE)?;
        if !(1..=MAX_THREATS).contains(&threats.len()) {
            return Err(Error::value("threats", format!("must number from 1 to {MAX_THREATS}, not {}", threats.len())));
        }
        threats.iter().try_for_each(|&threat| check_finite("threats", threat).map(drop))?;
        let (shift, mut watcher) = ((self.mesh().origin() - sight.origin()).as_vec3(), 0);
        Ok(self.cheapest(|ground| {
            // The threat that saw the last point most likely sees this one too, so it is asked first.
            let mut order = (watcher..threats.len()).chain(0..watcher);
            let seen_by = order.find(|&index| !is_hidden(sight, ground + lift + shift, threats[index] + shift, margin));
            watcher = seen_by.unwrap_or(watcher);
            seen_by.is_none()
        }))
    }
}

/// Whether a point is hidden from a threat, and so are the points `margin` beside, before and behind it.
fn is_hidden(sight: &Sight, point: Vec3, threat: Vec3, margin: f32) -> bool {
    let away = to_xz(point - threat).normalize_or(Vec2::X) * margin;
    let around = [away.perp(), -away.perp(), away, -away];
    sight.cuts(point, threat)
        && (margin == 0.0 || around.iter().all(|&by| sight.cuts(point + from_xz(by, 0.0), threat)))
}
