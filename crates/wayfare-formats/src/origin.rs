//! Chooses the origin that `f32` positions are measured from, and converts them to and from the world's coordinates.

use wayfare::limits::{MAX_COORDINATE, MAX_ORIGIN};
use wayfare::{DVec3, Vec3};

/// Along an axis on which everything lies this near zero the origin stays zero, in metres, so that positions are the
/// level's own wherever the library's range allows. It leaves as much room for items as the widest level has.
const NEAR_ZERO: f64 = MAX_COORDINATE as f64 - ORIGIN_STEP / 2.0;

/// Origins are multiples of this, in metres, so that tiles fall in the same places whichever is chosen.
const ORIGIN_STEP: f64 = 1024.0;

/// Converts a point of the game's world to a position in a level or mesh with this origin.
pub fn to_local(origin: DVec3, world: DVec3) -> Vec3 {
    (world - origin).as_vec3()
}

/// Converts a position to a point of the game's world, with the fewest decimals that [`to_local`] turns back into the
/// same position.
///
/// Beside an origin other than zero, an `f64` may be too coarse for that within millimetres of the origin; the result
/// is then the nearest `f64`.
pub fn to_world(origin: DVec3, position: Vec3) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|axis| shortest_decimal(origin[axis], position[axis])))
}

fn shortest_decimal(origin: f64, offset: f32) -> f64 {
    let exact = origin + f64::from(offset);
    let powers = std::iter::successors(Some(1.0), |power| Some(power * 10.0)).take(16);
    let mut rounded = powers.map(|power: f64| (exact * power).round() / power);
    rounded.find(|world| (world - origin) as f32 == offset).unwrap_or(exact)
}

/// The bounding box of some finite points, in the world's coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorldBounds {
    low: DVec3,
    high: DVec3,
}

impl WorldBounds {
    pub(crate) const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    pub(crate) fn with(self, point: DVec3) -> Self {
        Self { low: self.low.min(point), high: self.high.max(point) }
    }

    /// Chooses an origin from which the whole box is in range. The error says why there is none.
    pub(crate) fn origin(self) -> Result<DVec3, String> {
        let mut origin = DVec3::ZERO;
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            let (low, high) = (self.low[axis], self.high[axis]);
            if low < -NEAR_ZERO || high > NEAR_ZERO {
                // Adding zero turns -0 into 0.
                origin[axis] = ((low + high) / 2.0 / ORIGIN_STEP).round() * ORIGIN_STEP + 0.0;
            }
            let limit = f64::from(MAX_COORDINATE);
            let fits = origin[axis].abs() <= MAX_ORIGIN && high - origin[axis] <= limit && origin[axis] - low <= limit;
            if !fits {
                return Err(format!(
                    "it reaches from {low:?} to {high:?} m along {name}; the limit is {} m across, within \
                     {MAX_ORIGIN:e} m of zero. If its unit is not the metre, set the scale",
                    2.0 * limit - ORIGIN_STEP
                ));
            }
        }
        Ok(origin)
    }
}
