//! Tests of every format, through the public API.

mod castle;
mod drawing;
#[cfg(feature = "fbx")]
mod fbx;
mod files;
mod gltf;
mod heightmap;
mod import;
mod obj;
mod plans;
mod ply;
mod queries;
mod scene;
mod simulation;
mod stamps;
mod stl;
mod support;
mod tiled;
