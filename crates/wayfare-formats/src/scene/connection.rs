//! A scene's `[[connection]]`s.

use wayfare::DVec3;

use super::spot::Spot;
use super::table::Table;
use crate::error::Fault;

#[derive(Clone, Debug)]
pub(super) struct ConnectionSpec {
    pub(super) spot: Spot,
    pub(super) ends: [DVec3; 2],
    pub(super) wanted: bool,
}

impl ConnectionSpec {
    pub(super) const KEYS: &[&[&str]] = &[&["from", "to", "connected"]];

    pub(super) fn read(table: &Table<'_>) -> Result<Self, Fault> {
        let ends = [table.need("from")?, table.need("to")?];
        Ok(Self { spot: table.spot.clone(), ends, wanted: table.get("connected")?.unwrap_or(true) })
    }
}
