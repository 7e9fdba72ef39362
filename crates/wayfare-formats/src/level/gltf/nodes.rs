//! Where the scene's nodes put its meshes.

use glam::{DAffine3, DMat4, DQuat, DVec4};

use super::accessor::Values;
use super::buffers::Buffers;
use super::schema::{Document, InstanceAttributes, Node, Whole, entry};
use crate::level::options::{Mark, Marker};

/// A node that shows a mesh.
pub(super) struct Placement<'a> {
    pub(super) node: usize,
    pub(super) mesh: Whole,
    pub(super) transform: DAffine3,
    /// From the names of the node and those above it.
    pub(super) mark: Mark,
    pub(super) instances: Option<&'a InstanceAttributes>,
}

/// In the file's order, depth first.
pub(super) fn placements<'a>(document: &'a Document, marker: &Marker) -> Result<Vec<Placement<'a>>, String> {
    let mut waiting: Vec<_> =
        roots(document)?.into_iter().rev().map(|root| (root, DAffine3::IDENTITY, Mark::NONE)).collect();
    let (mut seen, mut found) = (vec![false; document.nodes.len()], Vec::new());
    while let Some((index, parent, mark)) = waiting.pop() {
        let node = entry(&document.nodes, "node", index)?;
        if std::mem::replace(&mut seen[index.0], true) {
            return Err(format!("node {} has two parents or contains itself", index.0));
        }
        let transform = parent * local_transform(node);
        let mark = mark.min(marker.mark(node.name.as_deref().unwrap_or_default()));
        waiting.extend(node.children.iter().rev().map(|&child| (child, transform, mark)));
        let instances =
            node.extensions.as_ref().and_then(|extensions| Some(&extensions.instancing.as_ref()?.attributes));
        found.extend(node.mesh.map(|mesh| Placement { node: index.0, mesh, transform, mark, instances }));
    }
    Ok(found)
}

/// Those of the default scene, or else of the first; without scenes, every node that has no parent.
fn roots(document: &Document) -> Result<Vec<Whole>, String> {
    if !document.scenes.is_empty() {
        return Ok(entry(&document.scenes, "scene", document.scene.unwrap_or_default())?.nodes.clone());
    }
    let mut is_root = vec![true; document.nodes.len()];
    for &child in document.nodes.iter().flat_map(|node| &node.children) {
        entry(&is_root, "node", child)?;
        is_root[child.0] = false;
    }
    Ok((0..is_root.len()).filter(|&node| is_root[node]).map(Whole).collect())
}

fn local_transform(node: &Node) -> DAffine3 {
    match node.matrix {
        // Some exporters write an identity matrix beside the real translation, rotation and scale.
        Some(matrix) if matrix != DMat4::IDENTITY.to_cols_array() => {
            DAffine3::from_mat4(DMat4::from_cols_array(&matrix))
        }
        _ => compose(node.translation, node.rotation, node.scale),
    }
}

fn compose(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    let rotation = rotation.map_or(DVec4::W, |rotation| DVec4::from(rotation).normalize_or(DVec4::W));
    let (scale, translation) = (scale.unwrap_or([1.0; 3]), translation.unwrap_or_default());
    DAffine3::from_scale_rotation_translation(scale.into(), DQuat::from_vec4(rotation), translation.into())
}

/// The copies of a mesh within its node: one, unless the node uses `EXT_mesh_gpu_instancing`.
pub(super) struct Instances<'a> {
    translations: Option<Values<'a, 3>>,
    rotations: Option<Values<'a, 4>>,
    scales: Option<Values<'a, 3>>,
    pub(super) count: usize,
}

impl<'a> Instances<'a> {
    pub(super) fn new(buffers: &'a Buffers<'_>, attributes: Option<&InstanceAttributes>) -> Result<Self, String> {
        let translations =
            attributes.and_then(|a| a.translation).map(|index| Values::new(buffers, index)).transpose()?;
        let rotations = attributes.and_then(|a| a.rotation).map(|index| Values::new(buffers, index)).transpose()?;
        let scales = attributes.and_then(|a| a.scale).map(|index| Values::new(buffers, index)).transpose()?;
        let counts = [
            translations.as_ref().map(|v| v.count),
            rotations.as_ref().map(|v| v.count),
            scales.as_ref().map(|v| v.count),
        ];
        let mut counts = counts.into_iter().flatten();
        let count = counts.next().unwrap_or(1);
        if counts.any(|other| other != count) {
            return Err("its instances' translations, rotations and scales differ in number".into());
        }
        Ok(Self { translations, rotations, scales, count })
    }

    pub(super) fn transform(&self, index: usize) -> DAffine3 {
        compose(
            self.translations.as_ref().map(|values| values.get(index)),
            self.rotations.as_ref().map(|values| values.get(index)),
            self.scales.as_ref().map(|values| values.get(index)),
        )
    }
}
