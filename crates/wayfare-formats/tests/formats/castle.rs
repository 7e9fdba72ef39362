//! The castle is what its documentation says.

use wayfare::Vec3;
use wayfare_formats::castle;

use crate::support::*;

#[test]
fn it_is_64_metres_square_and_made_of_solids() {
    let level = castle();
    let (low, high) = level.bounds().unwrap();
    assert_eq!((low.with_y(0.0), high.with_y(0.0)), (Vec3::new(-32.0, 0.0, -32.0), Vec3::new(32.0, 0.0, 32.0)));
    assert!(is_closed(&level));
}
