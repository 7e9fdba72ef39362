//! Tests of every format, through the public API.

mod castle;
mod drawing;
mod files;
mod gltf;
mod import;
mod obj;
mod scene;
mod simulation;
mod stamps;
mod stl;
mod support;
