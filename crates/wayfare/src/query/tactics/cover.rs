//! Finds the cheapest place in a range that is hidden from threats.

use glam::Vec3;

use super::candidates::Candidate;
use super::reach::Reach;
use crate::error::{Error, check_finite, check_range};
use crate::limits::MAX_THREATS;
use crate::query::MAX_DISTANCE;
use crate::sight::Sight;

impl Reach {
    /// Returns the cheapest place in range where a point `eye` metres above the ground is hidden from all the threats, or
    /// `None` if there is none. Give each threat as the position of its eyes.
    ///
    /// The place is usually at the very edge of a shadow. To hide a whole body, give each threat twice, a little to its
    /// left and to its right. It searches as [`cheapest`](Self::cheapest) does, so it can miss a sliver of shadow.
    pub fn cover(&mut self, sight: &Sight, threats: &[Vec3], eye: f32) -> Result<Option<Candidate>, Error> {
        let lift = Vec3::Y * check_range("eye", eye, 0.0, MAX_DISTANCE)?;
        if !(1..=MAX_THREATS).contains(&threats.len()) {
            return Err(Error::value("threats", format!("must number from 1 to {MAX_THREATS}, not {}", threats.len())));
        }
        threats.iter().try_for_each(|&threat| check_finite("threats", threat).map(drop))?;
        let (shift, mut watcher) = ((self.mesh().origin() - sight.origin()).as_vec3(), 0);
        Ok(self.cheapest(|ground| {
            // The threat that saw the last point most likely sees this one too, so it is asked first.
            let mut order = (watcher..threats.len()).chain(0..watcher);
            let seen_by = order.find(|&index| !sight.cuts(ground + lift + shift, threats[index] + shift));
            watcher = seen_by.unwrap_or(watcher);
            seen_by.is_none()
        }))
    }
}
