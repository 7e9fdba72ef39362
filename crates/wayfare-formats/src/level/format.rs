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
    Plan(PlanFormat),
}

/// The formats of 2D levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlanFormat {
    MovingAi,
    Mask,
    Tiled,
}

impl LevelFormat {
    /// `is_mask` says whether a PNG file is a mask, and not a heightmap.
    pub(super) fn of(path: &Path, is_mask: bool) -> Result<Self, &'static str> {
        Ok(match file::extension(path).as_str() {
            "obj" => Self::Obj,
            "gltf" | "glb" => Self::Gltf,
            "fbx" => Self::Fbx,
            "ply" => Self::Ply,
            "stl" => Self::Stl,
            "map" => Self::Plan(PlanFormat::MovingAi),
            "tmx" | "tmj" | "json" => Self::Plan(PlanFormat::Tiled),
            "png" if is_mask => Self::Plan(PlanFormat::Mask),
            "png" => Self::Png,
            "raw" => Self::Raw { pixel_bytes: None },
            "r8" => Self::Raw { pixel_bytes: Some(1) },
            "r16" => Self::Raw { pixel_bytes: Some(2) },
            _ => {
                return Err("a level's name must end in .obj, .gltf, .glb, .fbx, .ply or .stl; for a heightmap in \
                            .png, .raw, .r8 or .r16; or for a 2D level in .map, .png, .tmx, .tmj or .json");
            }
        })
    }

    /// Whether the file is a grid, whose size is set by the side of a cell.
    pub(super) fn has_cells(self) -> bool {
        self.is_heightmap() || matches!(self, Self::Plan(_))
    }

    pub(super) fn is_heightmap(self) -> bool {
        matches!(self, Self::Png | Self::Raw { .. })
    }
}
