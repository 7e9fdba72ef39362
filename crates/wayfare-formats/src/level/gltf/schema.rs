//! The part of glTF's JSON that bears on geometry, under the names that the specification uses. Everything else is
//! skipped unread.

use std::collections::BTreeMap;

use serde::Deserialize;

/// An index, count or size. glTF lets it be written as `3.0`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Unsigned(pub(super) usize);

impl TryFrom<f64> for Unsigned {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = number as u32;
        if f64::from(whole) == number {
            Ok(Self(whole as usize))
        } else {
            Err(format!("{number:?} is not an index or a size"))
        }
    }
}

/// Returns the entry of a list that another part of the file refers to.
pub(super) fn entry<'a, T>(list: &'a [T], kind: &str, Unsigned(index): Unsigned) -> Result<&'a T, String> {
    list.get(index).ok_or_else(|| format!("there is no {kind} {index}; the file has {}", list.len()))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub(super) scene: Option<Unsigned>,
    pub(super) scenes: Vec<Scene>,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) skins: Vec<Skin>,
    pub(super) materials: Vec<Material>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<BufferView>,
    pub(super) buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub(super) name: Option<String>,
    pub(super) nodes: Vec<Unsigned>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Option<String>,
    pub(super) children: Vec<Unsigned>,
    pub(super) mesh: Option<Unsigned>,
    pub(super) skin: Option<Unsigned>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) matrix: Option<[f64; 16]>,
    pub(super) translation: Option<[f64; 3]>,
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) extensions: Option<NodeExtensions>,
}

#[derive(Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub(super) instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub(super) attributes: InstanceAttributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct InstanceAttributes {
    pub(super) translation: Option<Unsigned>,
    pub(super) rotation: Option<Unsigned>,
    pub(super) scale: Option<Unsigned>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub(super) name: Option<String>,
    pub(super) primitives: Vec<Primitive>,
    pub(super) weights: Option<Vec<f64>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub(super) joints: Vec<Unsigned>,
    pub(super) inverse_bind_matrices: Option<Unsigned>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub(super) attributes: Attributes,
    pub(super) indices: Option<Unsigned>,
    pub(super) material: Option<Unsigned>,
    pub(super) mode: Option<Unsigned>,
    pub(super) targets: Option<Vec<Attributes>>,
    pub(super) extensions: Option<PrimitiveExtensions>,
}

/// Maps a name such as `POSITION` to its accessor, or to its id within Draco data.
pub(super) type Attributes = BTreeMap<String, Unsigned>;

#[derive(Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(super) draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub(super) buffer_view: Unsigned,
    pub(super) attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Material {
    pub(super) name: Option<String>,
    #[serde(default)]
    pub(super) double_sided: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub(super) buffer_view: Option<Unsigned>,
    #[serde(default)]
    pub(super) byte_offset: Unsigned,
    pub(super) component_type: Unsigned,
    #[serde(default)]
    pub(super) normalized: bool,
    pub(super) count: Unsigned,
    #[serde(rename = "type")]
    pub(super) element_type: String,
    pub(super) sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub(super) count: Unsigned,
    pub(super) indices: SparsePart,
    pub(super) values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub(super) buffer_view: Unsigned,
    #[serde(default)]
    pub(super) byte_offset: Unsigned,
    /// Only the indices have one.
    #[serde(default)]
    pub(super) component_type: Unsigned,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub(super) buffer: Unsigned,
    #[serde(default)]
    pub(super) byte_offset: Unsigned,
    pub(super) byte_length: Unsigned,
    #[serde(default)]
    pub(super) byte_stride: Unsigned,
    pub(super) extensions: Option<ViewExtensions>,
}

#[derive(Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub(super) meshopt: Option<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub(super) buffer: Unsigned,
    #[serde(default)]
    pub(super) byte_offset: Unsigned,
    pub(super) byte_length: Unsigned,
    pub(super) byte_stride: Unsigned,
    pub(super) count: Unsigned,
    pub(super) mode: String,
    pub(super) filter: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub(super) uri: Option<String>,
}
