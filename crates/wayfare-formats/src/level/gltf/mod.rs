//! Reads glTF 2 and GLB: each mesh once, and then a copy of it for every node and instance that shows it.
//!
//! `gltf` and `gltf-json` do not serve: they hold transforms in `f32`, and have no types for Draco or meshopt.

mod accessor;
mod buffers;
mod container;
mod folders;
mod mesh;
mod meshopt;
mod nodes;
mod primitive;
mod schema;

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::Path;

use super::options::ReadOptions;
use super::soup::{TriangleSoup, check_counts};
use crate::error::Fault;
use buffers::Buffers;
use folders::BufferFolders;
use mesh::MeshGeometry;
use nodes::Instances;

/// Reads the file at `path`, whose content is `bytes`.
pub(super) fn read(bytes: &[u8], path: &Path, options: &ReadOptions) -> Result<TriangleSoup, Fault> {
    let folders = BufferFolders::new(path, options.buffer_folder.as_deref())?;
    let (document, binary_chunk) = container::open(bytes)?;
    let buffers = Buffers::new(&document, &folders, binary_chunk);
    let (mut soup, mut meshes, mut copies) = (TriangleSoup::default(), BTreeMap::new(), Vec::new());
    // Everything is counted before anything is copied, so that a file past the limits is refused at once.
    let (mut vertices, mut triangles) = (0_usize, 0_usize);
    for node in nodes::mesh_nodes(&document, &mut soup.names)? {
        let mesh = match meshes.entry(node.mesh.0) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(MeshGeometry::read(&buffers, node.mesh, &mut soup.names)?),
        };
        let instances = Instances::new(&buffers, node.instances);
        let instances = instances.map_err(|cause| format!("node {}: {cause}", node.node))?;
        vertices = vertices.saturating_add(mesh.vertex_count.saturating_mul(instances.count));
        triangles = triangles.saturating_add(mesh.triangle_count.saturating_mul(instances.count));
        check_counts(vertices, triangles)?;
        if mesh.triangle_count > 0 {
            copies.push((node, instances));
        }
    }
    soup.vertices.reserve_exact(vertices);
    soup.triangles.reserve_exact(triangles);
    for (node, instances) in copies {
        let mesh = &meshes[&node.mesh.0];
        let owners = soup.names.prepend(mesh.name, node.names);
        for instance in 0..instances.count {
            mesh.copy_to(&mut soup, node.transform * instances.transform(instance), owners);
        }
    }
    Ok(soup)
}
