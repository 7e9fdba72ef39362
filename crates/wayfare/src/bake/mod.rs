//! From a level's triangles to tiles.

mod bins;
mod chains;
mod columns;
mod creases;
mod cuts;
mod diagnose;
mod erode;
mod fence;
mod grid;
mod heights;
mod metrics;
mod open;
mod pipeline;
mod probe;
mod report;
mod resize;
mod segments;
mod sheets;
mod shells;
mod shore;
mod simplify;
mod soup;
mod source;
mod spans;
mod specks;
mod steps;
mod tile;
mod topology;

pub(crate) use metrics::Metrics;
pub(crate) use pipeline::{bake_level, bake_parcels, read_level, resize_tiles};
pub use report::BakeReport;
pub(crate) use source::{Instance, Parcel, Source};
pub(crate) use specks::without_specks;
