//! Lines and triangles that show what the library holds, for any engine or file to draw.

mod clip;
mod crowd;
mod drawing;
mod layer;
mod mesh;
mod palette;
mod stages;
mod tactics;
mod volume;
mod world;

pub use drawing::Drawing;
pub use layer::{Finish, Lines, Pen, Surface};
pub use mesh::Coloring;
pub use stages::Insight;
