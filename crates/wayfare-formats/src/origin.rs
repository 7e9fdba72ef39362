//! Choosing the point that `f32` positions are measured from.

use wayfare::DVec3;
use wayfare::limits::{MAX_COORDINATE, MAX_ORIGIN};

/// Along an axis on which everything lies this near zero the origin stays zero, in metres. An `f32` resolves 0.1 mm there.
const NEAR_ZERO: f64 = 2048.0;

/// Origins are multiples of this, in metres, so that tiles fall in the same places whichever is chosen.
const STEP: f64 = 1024.0;

/// The box round some finite points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    low: DVec3,
    high: DVec3,
}

impl Extent {
    pub(crate) const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    pub(crate) fn with(self, point: DVec3) -> Self {
        Self { low: self.low.min(point), high: self.high.max(point) }
    }

    /// An origin from which the whole box is in range, or the reason why there is none.
    pub(crate) fn origin(self) -> Result<DVec3, String> {
        let mut origin = DVec3::ZERO;
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            let (low, high) = (self.low[axis], self.high[axis]);
            if low < -NEAR_ZERO || high > NEAR_ZERO {
                // Adding zero turns -0 into 0.
                origin[axis] = ((low + high) / 2.0 / STEP).round() * STEP + 0.0;
            }
            let limit = f64::from(MAX_COORDINATE);
            let fits = origin[axis].abs() <= MAX_ORIGIN && high - origin[axis] <= limit && origin[axis] - low <= limit;
            if !fits {
                return Err(format!(
                    "it reaches from {low:?} to {high:?} m along {name}; the limit is {} m across, within {MAX_ORIGIN:e} m \
                     of zero. If its unit is not the metre, set the scale",
                    2.0 * limit - STEP
                ));
            }
        }
        Ok(origin)
    }
}
