//! Holds the triangles of a mesh, and copies them into the level.

use glam::DAffine3;

use super::buffers::Buffers;
use super::pose::{self, ActiveTarget, Pose};
use super::primitive::{self, PrimitiveGeometry};
use super::schema::{Primitive, Unsigned, entry};
use crate::level::names::{NameId, NameListId, NameTable, TriangleNames};
use crate::level::soup::{TriangleSoup, check_counts};

/// A mesh's primitives that have triangles, and their totals.
#[derive(Default)]
pub(super) struct MeshGeometry<'a> {
    pub(super) name: NameId,
    primitives: Vec<MeshPrimitive<'a>>,
    pub(super) vertex_count: usize,
    pub(super) triangle_count: usize,
    /// The morph targets that apply where a node has no weights of its own.
    pub(super) default_targets: Vec<ActiveTarget>,
    /// The most sets of joints that one of the primitives has.
    pub(super) joint_set_count: usize,
}

struct MeshPrimitive<'a> {
    source: &'a Primitive,
    geometry: PrimitiveGeometry,
    material: NameId,
    is_two_sided: bool,
}

impl<'a> MeshGeometry<'a> {
    pub(super) fn read(buffers: &Buffers<'a>, index: Unsigned, table: &mut NameTable) -> Result<Self, String> {
        let source = entry(&buffers.document.meshes, "mesh", index)?;
        let mut mesh = Self {
            name: table.add(source.name.as_deref().unwrap_or_default()),
            default_targets: pose::active_targets(source.weights.as_deref().unwrap_or_default()),
            ..Self::default()
        };
        for (number, primitive) in source.primitives.iter().enumerate() {
            let geometry = primitive::read(buffers, primitive);
            let geometry = geometry.map_err(|cause| format!("mesh {}, primitive {number}: {cause}", index.0))?;
            mesh.vertex_count += geometry.vertices.len();
            mesh.triangle_count += geometry.triangles.len();
            check_counts(mesh.vertex_count, mesh.triangle_count)?;
            if !geometry.triangles.is_empty() {
                let material = primitive.material.and_then(|material| buffers.document.materials.get(material.0));
                mesh.joint_set_count = mesh.joint_set_count.max(pose::joint_set_count(primitive));
                mesh.primitives.push(MeshPrimitive {
                    source: primitive,
                    geometry,
                    material: table.add(material.and_then(|material| material.name.as_deref()).unwrap_or_default()),
                    is_two_sided: material.is_some_and(|material| material.double_sided),
                });
            }
        }
        Ok(mesh)
    }

    /// Returns a copy of the mesh in a pose.
    pub(super) fn posed(&self, buffers: &Buffers<'_>, pose: Pose<'_>) -> Result<Self, String> {
        let apply = |primitive: &MeshPrimitive<'a>| {
            Ok(MeshPrimitive { geometry: pose.apply(buffers, primitive.source, &primitive.geometry)?, ..*primitive })
        };
        let primitives = self.primitives.iter().map(apply).collect::<Result<_, String>>()?;
        Ok(Self { primitives, default_targets: Vec::new(), ..*self })
    }

    /// Adds a copy of the mesh. A transform that mirrors also reverses the winding, so that the top stays the top.
    pub(super) fn copy_to(&self, soup: &mut TriangleSoup, transform: DAffine3, owners: NameListId) {
        let mirrors = transform.matrix3.determinant() < 0.0;
        for MeshPrimitive { geometry, material, is_two_sided, .. } in &self.primitives {
            let first = soup.vertices.len() as u32;
            soup.vertices.extend(geometry.vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
            let triangles = geometry.triangles.iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] });
            let names = TriangleNames { material: *material, owners };
            soup.add_triangles(triangles.map(|triangle| triangle.map(|index| first + index)), names);
            soup.two_sided.resize(soup.triangles.len(), *is_two_sided);
        }
    }
}
