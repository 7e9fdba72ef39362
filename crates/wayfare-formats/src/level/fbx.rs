//! Reads FBX, as binary or text, through `ufbx`. That library parses the file, poses skins and blend shapes, and works
//! out each node's transform in metres with Y up. This module triangulates each mesh and copies it to its nodes.

use std::borrow::Cow;
use std::cell::Cell;

use glam::DAffine3;
use ufbx::{AllocatorOpts, CoordinateAxes, ErrorType, FileFormat, LoadOpts, ProgressCb, ProgressResult};
use wayfare::DVec3;

use super::names::{NameId, NameListId, NameTable, TriangleNames};
use super::soup::{TriangleSoup, check_counts};
use super::triangulate::Triangulator;
use crate::error::ParseError;
use crate::limits::{MAX_FACE_CORNERS, MAX_FBX_EXPANSION};
use crate::text::{self, quote};

const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";

/// How often `ufbx` reports its place, in bytes. An error gives the last such place, since `ufbx` itself gives none.
const PROGRESS_INTERVAL: u64 = 16;

pub(super) fn read(bytes: &[u8]) -> Result<TriangleSoup, ParseError> {
    let scene = load(bytes)?;
    if let Some(surface) = scene.nurbs_surfaces.iter().find_map(|surface| surface.element.instances.first()) {
        let name = quote(&surface.element.name);
        return Err(format!("node {name} is a curved surface, which is not read; export it as polygons").into());
    }
    // Everything is counted before anything is copied, so that a file past the limits is refused at once.
    let total = |count: fn(&ufbx::Mesh) -> usize| {
        let counts = scene.meshes.iter().map(|mesh| count(mesh).saturating_mul(mesh.element.instances.len()));
        counts.fold(0, usize::saturating_add)
    };
    check_counts(total(|mesh| mesh.num_vertices), total(|mesh| mesh.num_triangles))?;
    let mut soup = TriangleSoup::default();
    let names = SceneNames::new(&scene, &mut soup.names);
    for mesh in &scene.meshes {
        let Some(first_node) = mesh.element.instances.first() else { continue };
        let geometry = FbxGeometry::new(mesh);
        let geometry = geometry.map_err(|cause| format!("node {}: {cause}", quote(&first_node.element.name)))?;
        let mesh_name = soup.names.add(&mesh.element.name);
        for node in &mesh.element.instances {
            let owners = soup.names.prepend(mesh_name, names.nodes[node.element.typed_id as usize]);
            geometry.copy_to(&mut soup, node, |slot| TriangleNames { material: names.material(node, slot), owners });
        }
    }
    Ok(soup)
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot, ParseError> {
    let is_binary = bytes.starts_with(BINARY_MAGIC);
    let content: Cow<'_, [u8]> = if is_binary {
        bytes.into()
    } else {
        text::lines(&text::decode(bytes)).flat_map(|(_, line)| [line, "\n"]).collect::<String>().into_bytes().into()
    };
    let memory_limit = bytes.len().max(1 << 20).saturating_mul(MAX_FBX_EXPANSION);
    let bytes_read = Cell::new(0);
    let mut note_progress = |progress: &ufbx::Progress| {
        bytes_read.set(progress.bytes_read as usize);
        ProgressResult::Continue
    };
    let options = LoadOpts {
        file_format: FileFormat::Fbx,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        evaluate_skinning: true,
        ignore_animation: true,
        ignore_embedded: true,
        skip_mesh_parts: true,
        // A level may come from anyone, so it must not be able to name other files.
        load_external_files: false,
        temp_allocator: AllocatorOpts { memory_limit, ..Default::default() },
        result_allocator: AllocatorOpts { memory_limit, ..Default::default() },
        progress_cb: ProgressCb::Mut(&mut note_progress),
        progress_interval_hint: PROGRESS_INTERVAL,
        ..Default::default()
    };
    let scene = ufbx::load_memory(&content, options).map_err(|error| {
        let cause = match error.type_ {
            ErrorType::MemoryLimit => format!("parsing it takes more than the limit of {} MiB", memory_limit >> 20),
            ErrorType::TruncatedFile | ErrorType::EmptyFile => "it is cut short".into(),
            ErrorType::Unknown => "it is cut short, damaged or not FBX".into(),
            ErrorType::UnrecognizedFileFormat => "it is not FBX".into(),
            _ => format!("it cannot be read as FBX: {}", error.description),
        };
        let before = &content[..bytes_read.get().min(content.len())];
        let lines = || before.split(|&byte| byte == b'\n').count();
        let place = if is_binary { format!("byte {}", before.len()) } else { format!("line {}", lines()) };
        format!("{cause}; reading stopped near {place}")
    })?;
    if !is_binary {
        check_last_block_is_closed(&text::decode(bytes))?;
    }
    Ok(scene)
}

/// Refuses text that is cut short within its last block. `ufbx` accepts that, and the lost connections would leave
/// meshes out without a word.
fn check_last_block_is_closed(text: &str) -> Result<(), ParseError> {
    let statements =
        text::lines(text).map(|(number, line)| (number, line.split(';').next().unwrap_or_default().trim()));
    match statements.filter(|(_, statement)| !statement.is_empty()).last() {
        Some((number, last)) if !last.ends_with('}') => {
            Err(ParseError::at(number, "it is cut short: it ends without `}`"))
        }
        _ => Ok(()),
    }
}

/// The names of a scene's nodes and materials, each indexed by the element's `typed_id`.
struct SceneNames {
    /// Each list has a node's own name and those of the nodes above it.
    nodes: Vec<NameListId>,
    materials: Vec<NameId>,
}

impl SceneNames {
    fn new(scene: &ufbx::Scene, table: &mut NameTable) -> Self {
        let mut nodes = vec![NameListId::default(); scene.nodes.len()];
        let mut waiting = vec![(&*scene.root_node, NameListId::default())];
        while let Some((node, parent_names)) = waiting.pop() {
            let names = table.add_before(&node.element.name, parent_names);
            nodes[node.element.typed_id as usize] = names;
            waiting.extend(node.children.iter().map(|child| (&**child, names)));
        }
        Self { nodes, materials: scene.materials.iter().map(|material| table.add(&material.element.name)).collect() }
    }

    /// Returns the material in one of a node's slots. Each instance of a mesh can fill the slots in its own way.
    fn material(&self, node: &ufbx::Node, slot: u32) -> NameId {
        let material = node.materials.get(slot as usize);
        material.map_or_else(NameId::default, |material| self.materials[material.element.typed_id as usize])
    }
}

/// The triangles of one mesh, in its pose.
struct FbxGeometry {
    vertices: Vec<DVec3>,
    /// Each triangle comes with its material slot.
    triangles: Vec<([u32; 3], u32)>,
    /// Whether the node's transform is still to be applied. A skin puts the vertices in the world's space itself.
    is_local: bool,
}

impl FbxGeometry {
    fn new(mesh: &ufbx::Mesh) -> Result<Self, String> {
        let vertices: Vec<DVec3> = mesh.skinned_position.values.iter().map(|p| DVec3::new(p.x, p.y, p.z)).collect();
        let (mut triangulator, mut triangles) = (Triangulator::default(), Vec::new());
        for (number, face) in mesh.faces.iter().enumerate() {
            let corners = &mesh.vertex_indices.as_ref()[face.index_begin as usize..][..face.num_indices as usize];
            if corners.len() < 3 || mesh.face_hole.get(number) == Some(&true) {
                continue;
            }
            if corners.len() > MAX_FACE_CORNERS {
                return Err(format!("face {number} has {} corners; the limit is {MAX_FACE_CORNERS}", corners.len()));
            }
            if let Some(index) = corners.iter().find(|&&k| !vertices.get(k as usize).is_some_and(|p| p.is_finite())) {
                return Err(format!("vertex {index} of face {number} is missing or not finite"));
            }
            let slot = mesh.face_material.get(number).copied().unwrap_or(0);
            triangles.extend(triangulator.triangulate(corners, &vertices).map(|triangle| (triangle, slot)));
        }
        Ok(Self { vertices, triangles, is_local: mesh.skinned_is_local })
    }

    /// Adds the copy that a node shows. A transform that mirrors also reverses the winding, so that the top stays the
    /// top.
    fn copy_to(&self, soup: &mut TriangleSoup, node: &ufbx::Node, names_of_slot: impl Fn(u32) -> TriangleNames) {
        let m = &node.geometry_to_world;
        let columns = [[m.m00, m.m10, m.m20], [m.m01, m.m11, m.m21], [m.m02, m.m12, m.m22], [m.m03, m.m13, m.m23]];
        let to_world = DAffine3::from_cols_array_2d(&columns);
        let mirrors = to_world.matrix3.determinant() < 0.0;
        let transform = if self.is_local { to_world } else { DAffine3::IDENTITY };
        let first = soup.vertices.len() as u32;
        soup.vertices.extend(self.vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
        for &([a, b, c], slot) in &self.triangles {
            let triangle = if mirrors { [a, c, b] } else { [a, b, c] };
            soup.add_triangles([triangle.map(|index| first + index)], names_of_slot(slot));
        }
    }
}
