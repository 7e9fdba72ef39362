//! Walks the tree of nodes to find where the scene's meshes are, and which names they carry.

use glam::{DAffine3, DMat4, DQuat, DVec4};

use super::accessor::AccessorReader;
use super::buffers::Buffers;
use super::schema::{Document, Node, Scene, Unsigned, entry};
use crate::level::names::{NameListId, NameTable};
use crate::text::quote;

/// The most scenes that a message lists, so that it stays readable.
const MAX_LISTED_SCENES: usize = 20;

/// A node that shows a mesh.
pub(super) struct MeshNode<'a> {
    pub(super) index: usize,
    pub(super) source: &'a Node,
    pub(super) mesh: Unsigned,
    /// The transform that places the mesh. It is the identity for a skinned mesh, which only its joints place.
    pub(super) transform: DAffine3,
    /// The names of the node and of those above it.
    pub(super) names: NameListId,
}

/// The nodes of the scene that is read.
pub(super) struct SceneNodes<'a> {
    /// The nodes that have a mesh, depth first in the file's order.
    pub(super) mesh_nodes: Vec<MeshNode<'a>>,
    /// The transform to the world's space of each node in the file, or `None` for a node outside the scene.
    pub(super) transforms: Vec<Option<DAffine3>>,
}

impl<'a> SceneNodes<'a> {
    /// `scene` is the name or the number of a scene that the user chose.
    pub(super) fn new(document: &'a Document, scene: Option<&str>, table: &mut NameTable) -> Result<Self, String> {
        let roots = roots(document, scene)?.into_iter().rev();
        let mut waiting: Vec<_> = roots.map(|root| (root, DAffine3::IDENTITY, NameListId::default())).collect();
        let (mut transforms, mut mesh_nodes) = (vec![None; document.nodes.len()], Vec::new());
        while let Some((index, parent, parent_names)) = waiting.pop() {
            let node = entry(&document.nodes, "node", index)?;
            let transform = parent * local_transform(node);
            if transforms[index.0].replace(transform).is_some() {
                return Err(format!("node {} has two parents or contains itself", index.0));
            }
            let names = table.add_before(node.name.as_deref().unwrap_or_default(), parent_names);
            waiting.extend(node.children.iter().rev().map(|&child| (child, transform, names)));
            let transform = if node.skin.is_some() { DAffine3::IDENTITY } else { transform };
            mesh_nodes.extend(node.mesh.map(|mesh| MeshNode { index: index.0, source: node, mesh, transform, names }));
        }
        Ok(Self { mesh_nodes, transforms })
    }
}

/// Finds a scene by its name, or else by its number.
fn find_scene<'a>(scenes: &'a [Scene], wanted: &str) -> Result<&'a Scene, String> {
    let named = scenes.iter().find(|scene| scene.name.as_deref() == Some(wanted));
    named.or_else(|| scenes.get(wanted.parse::<usize>().ok()?)).ok_or_else(|| {
        let describe = |(number, scene): (usize, &Scene)| scene.name.as_deref().map_or(number.to_string(), quote);
        let known: Vec<String> = scenes.iter().enumerate().take(MAX_LISTED_SCENES).map(describe).collect();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        let more = if scenes.len() > MAX_LISTED_SCENES { " and more" } else { "" };
        format!("there is no scene {}; the file has {known}{more}", quote(wanted))
    })
}

/// Returns the root nodes of the chosen scene, or else of the default one, or else of the first. In a file without
/// scenes, every node that has no parent is a root.
fn roots(document: &Document, chosen: Option<&str>) -> Result<Vec<Unsigned>, String> {
    if let Some(chosen) = chosen {
        return Ok(find_scene(&document.scenes, chosen)?.nodes.clone());
    }
    if !document.scenes.is_empty() {
        return Ok(entry(&document.scenes, "scene", document.scene.unwrap_or_default())?.nodes.clone());
    }
    let mut is_root = vec![true; document.nodes.len()];
    for &child in document.nodes.iter().flat_map(|node| &node.children) {
        entry(&is_root, "node", child)?;
        is_root[child.0] = false;
    }
    Ok((0..is_root.len()).filter(|&node| is_root[node]).map(Unsigned).collect())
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
    translations: Option<AccessorReader<'a, 3>>,
    rotations: Option<AccessorReader<'a, 4>>,
    scales: Option<AccessorReader<'a, 3>>,
    pub(super) count: usize,
}

impl<'a> Instances<'a> {
    pub(super) fn new(buffers: &'a Buffers<'_>, node: &Node) -> Result<Self, String> {
        let attributes = node.extensions.as_ref().and_then(|found| Some(&found.instancing.as_ref()?.attributes));
        let translations =
            attributes.and_then(|a| a.translation).map(|index| AccessorReader::new(buffers, index)).transpose()?;
        let rotations =
            attributes.and_then(|a| a.rotation).map(|index| AccessorReader::new(buffers, index)).transpose()?;
        let scales = attributes.and_then(|a| a.scale).map(|index| AccessorReader::new(buffers, index)).transpose()?;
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
