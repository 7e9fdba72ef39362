//! Imports a Moving AI grid as it is, with cells of a metre.

use wayfare::{Area, Areas, NavMesh};

use crate::error::ParseError;
use crate::moving_ai;

pub(super) fn read(bytes: &[u8]) -> Result<NavMesh, ParseError> {
    let (width, is_free) = moving_ai::read(bytes)?;
    let cells = Vec::from_iter(is_free.into_iter().map(|is_free| is_free.then_some(Area::GROUND)));
    Ok(NavMesh::from_grid(width, &cells, 1.0, &Areas::default())?)
}
