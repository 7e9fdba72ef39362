//! A scene's `[[connection]]` tables, which tell a check that two points must or must not be connected.

use wayfare::DVec3;

use super::span::TableSpan;
use super::table::Table;
use crate::error::ParseError;

#[derive(Clone, Debug)]
pub(super) struct ConnectionSpec {
    pub(super) span: TableSpan,
    pub(super) ends: [DVec3; 2],
    /// Whether a path between the ends must exist. If this is false, none may.
    pub(super) connected: bool,
}

impl ConnectionSpec {
    pub(super) const KEYS: &[&[&str]] = &[&["from", "to", "connected"]];

    pub(super) fn read(table: &Table<'_>) -> Result<Self, ParseError> {
        let ends = [table.require("from")?, table.require("to")?];
        Ok(Self { span: table.span.clone(), ends, connected: table.get("connected")?.unwrap_or(true) })
    }
}
