//! Tells the format of a level file from its extension.

use std::path::Path;

use crate::file;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LevelFormat {
    Obj,
    Gltf,
    Fbx,
    Ply,
    Stl,
    Png,
    /// A heightmap without a header. The extension may state how many bytes each pixel has.
    Raw {
        pixel_bytes: Option<usize>,
    },
}

impl LevelFormat {
    pub(super) fn of(path: &Path) -> Result<Self, &'static str> {
        Ok(match file::extension(path).as_str() {
            "obj" => Self::Obj,
            "gltf" | "glb" => Self::Gltf,
            "fbx" => Self::Fbx,
            "ply" => Self::Ply,
            "stl" => Self::Stl,
            "png" => Self::Png,
            "raw" => Self::Raw { pixel_bytes: None },
            "r8" => Self::Raw { pixel_bytes: Some(1) },
            "r16" => Self::Raw { pixel_bytes: Some(2) },
            _ => {
                return Err("a level's name must end in .obj, .gltf, .glb, .fbx, .ply or .stl, or for a heightmap in \
                            .png, .raw, .r8 or .r16");
            }
        })
    }

    pub(super) fn is_heightmap(self) -> bool {
        matches!(self, Self::Png | Self::Raw { .. })
    }
}
