//! Builds filters that differ from the default in one respect.

use wayfare::{Area, Filter};

use crate::with;

/// Returns a filter that forbids an area.
pub fn filter_excluding(area: Area) -> Filter {
    with(Filter::default(), |filter| filter.set_included(area, false))
}

/// Returns a filter under which each metre of an area has this cost.
pub fn filter_with_cost(area: Area, cost: f32) -> Filter {
    with(Filter::default(), |filter| filter.set_cost(area, cost).unwrap())
}

/// Returns a filter that passes the shut doors of one key.
pub fn filter_with_key(key: u8) -> Filter {
    with(Filter::default(), |filter| filter.set_key(key, true).unwrap())
}
