//! glTF 2 and GLB.
//!
//! The `gltf` crate is not used: it holds transforms in `f32`, refuses files for their texture extensions, and reads
//! neither quantized nor compressed accessors.

mod accessor;
mod buffers;
mod container;
mod meshopt;
mod nodes;
mod primitive;
mod schema;

use std::collections::btree_map::{BTreeMap, Entry};

use glam::DAffine3;

use super::folders::Folders;
use super::options::{Mark, Marker};
use super::soup::Soup;
use crate::error::ParseError;
use buffers::Buffers;
use nodes::Instances;
use primitive::Shape;
use schema::{Whole, entry};

/// `folders` is where the file's buffers may be.
pub(super) fn read(bytes: &[u8], folders: &Folders, marker: &Marker) -> Result<Soup, ParseError> {
    let (document, binary_chunk) = container::open(bytes)?;
    let buffers = Buffers::new(&document, folders, binary_chunk);
    let (mut soup, mut meshes, mut copies) = (Soup::default(), BTreeMap::new(), Vec::new());
    // Everything is counted before anything is copied, so that a file past the limits is refused at once.
    let (mut vertices, mut triangles) = (0_usize, 0_usize);
    for placement in nodes::placements(&document, marker)? {
        let mesh = match meshes.entry(placement.mesh.0) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(Mesh::read(&buffers, placement.mesh, marker)?),
        };
        let instances = Instances::new(&buffers, placement.instances);
        let instances = instances.map_err(|cause| format!("node {}: {cause}", placement.node))?;
        vertices = vertices.saturating_add(mesh.vertices.saturating_mul(instances.count));
        triangles = triangles.saturating_add(mesh.triangles.saturating_mul(instances.count));
        soup.check_room(vertices, triangles)?;
        if mesh.triangles > 0 {
            copies.push((placement, instances));
        }
    }
    soup.vertices.reserve_exact(vertices);
    soup.triangles.reserve_exact(triangles);
    for (placement, instances) in copies {
        for instance in 0..instances.count {
            let transform = placement.transform * instances.transform(instance);
            meshes[&placement.mesh.0].copy_to(&mut soup, transform, placement.mark);
        }
    }
    Ok(soup)
}

/// A mesh's primitives that have triangles, and their totals.
#[derive(Default)]
struct Mesh {
    /// Each with whether its material is double-sided.
    parts: Vec<(Shape, Mark, bool)>,
    vertices: usize,
    triangles: usize,
}

impl Mesh {
    fn read(buffers: &Buffers<'_>, index: Whole, marker: &Marker) -> Result<Self, String> {
        let source = entry(&buffers.document.meshes, "mesh", index)?;
        let mark = |name: &Option<String>| marker.mark(name.as_deref().unwrap_or_default());
        let (mut mesh, own_mark) = (Self::default(), mark(&source.name));
        for (number, primitive) in source.primitives.iter().enumerate() {
            let shape = primitive::read(buffers, primitive);
            let shape = shape.map_err(|cause| format!("mesh {}, primitive {number}: {cause}", index.0))?;
            mesh.vertices += shape.vertices.len();
            mesh.triangles += shape.triangles.len();
            Soup::default().check_room(mesh.vertices, mesh.triangles)?;
            let material = primitive.material.and_then(|material| buffers.document.materials.get(material.0));
            if !shape.triangles.is_empty() {
                let mark = material.map_or(own_mark, |material| own_mark.min(mark(&material.name)));
                mesh.parts.push((shape, mark, material.is_some_and(|material| material.double_sided)));
            }
        }
        Ok(mesh)
    }

    fn copy_to(&self, soup: &mut Soup, transform: DAffine3, mark: Mark) {
        let mirrors = transform.matrix3.determinant() < 0.0;
        for (shape, own_mark, is_two_sided) in &self.parts {
            let first = soup.vertices.len() as u32;
            soup.vertices.extend(shape.vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
            let triangles = shape.triangles.iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] });
            soup.add_triangles(triangles.map(|triangle| triangle.map(|index| first + index)), mark.min(*own_mark).area);
            soup.two_sided.resize(soup.triangles.len(), *is_two_sided);
        }
    }
}
