//! Poses a mesh as it is shown before any animation: morph targets move its vertices, and then a skin's joints do.

use glam::{DAffine3, DMat4};
use wayfare::DVec3;

use super::accessor::AccessorReader;
use super::buffers::Buffers;
use super::primitive::PrimitiveGeometry;
use super::schema::{Primitive, Unsigned, entry};

/// A morph target whose weight is not zero.
#[derive(Clone, Copy)]
pub(super) struct ActiveTarget {
    index: usize,
    weight: f64,
}

pub(super) fn active_targets(weights: &[f64]) -> Vec<ActiveTarget> {
    let all = weights.iter().enumerate().map(|(index, &weight)| ActiveTarget { index, weight });
    all.filter(|target| target.weight != 0.0).collect()
}

/// Counts a primitive's pairs of `JOINTS_n` and `WEIGHTS_n`, each of which binds a vertex to four joints.
pub(super) fn joint_set_count(primitive: &Primitive) -> usize {
    (0..).take_while(|set| primitive.attributes.contains_key(&format!("JOINTS_{set}"))).count()
}

/// Returns, for each joint of a skin, the transform from the mesh's space to the world's.
pub(super) fn joint_matrices(
    buffers: &Buffers<'_>,
    skin: Unsigned,
    node_transforms: &[Option<DAffine3>],
) -> Result<Vec<DMat4>, String> {
    let source = entry(&buffers.document.skins, "skin", skin)?;
    let inverse_binds =
        source.inverse_bind_matrices.map(|index| AccessorReader::<16>::new(buffers, index)).transpose()?;
    if inverse_binds.as_ref().is_some_and(|matrices| matrices.count < source.joints.len()) {
        return Err(format!("skin {} has fewer inverse bind matrices than joints", skin.0));
    }
    let matrix = |(number, &joint): (usize, &Unsigned)| {
        let outside = || format!("skin {} has the joint node {}, which is not in the scene", skin.0, joint.0);
        let to_world = entry(node_transforms, "node", joint)?.ok_or_else(outside)?;
        let inverse_bind = inverse_binds.as_ref().map(|matrices| DMat4::from_cols_array(&matrices.get(number)));
        Ok(DMat4::from(to_world) * inverse_bind.unwrap_or(DMat4::IDENTITY))
    };
    source.joints.iter().enumerate().map(matrix).collect()
}

/// How one node poses its mesh.
#[derive(Clone, Copy)]
pub(super) struct Pose<'a> {
    pub(super) targets: &'a [ActiveTarget],
    pub(super) joint_matrices: Option<&'a [DMat4]>,
}

impl Pose<'_> {
    /// Whether the pose leaves every vertex where it is.
    pub(super) fn is_neutral(self) -> bool {
        self.targets.is_empty() && self.joint_matrices.is_none()
    }

    /// Returns a posed copy of a primitive's geometry.
    pub(super) fn apply(
        self,
        buffers: &Buffers<'_>,
        primitive: &Primitive,
        geometry: &PrimitiveGeometry,
    ) -> Result<PrimitiveGeometry, String> {
        let mut posed = PrimitiveGeometry::default();
        (posed.vertices, posed.triangles) = (geometry.vertices.clone(), geometry.triangles.clone());
        for target in self.targets {
            let attributes = primitive.targets.as_ref().and_then(|targets| targets.get(target.index));
            let Some(&accessor) = attributes.and_then(|attributes| attributes.get("POSITION")) else { continue };
            // A target with neither a view nor sparse data is all zeros, which is how exporters write an unused one.
            let source = entry(&buffers.document.accessors, "accessor", accessor)?;
            if source.buffer_view.is_none() && source.sparse.is_none() {
                continue;
            }
            for (vertex, offset) in posed.vertices.iter_mut().zip(geometry.per_vertex::<3>(buffers, accessor)?) {
                *vertex += target.weight * DVec3::from(offset);
            }
        }
        if let Some(joint_matrices) = self.joint_matrices {
            let transforms = skin_transforms(buffers, primitive, geometry, joint_matrices)?;
            for (vertex, transform) in posed.vertices.iter_mut().zip(&transforms) {
                *vertex = transform.transform_point3(*vertex);
            }
            // Joints that mirror reverse the winding, as a node that mirrors does.
            for triangle in &mut posed.triangles {
                if transforms[triangle[0] as usize].matrix3.determinant() < 0.0 {
                    triangle.swap(1, 2);
                }
            }
        }
        Ok(posed)
    }
}

/// Returns the weighted mean of each vertex's joint matrices. A vertex without any weight stays where it is.
fn skin_transforms(
    buffers: &Buffers<'_>,
    primitive: &Primitive,
    geometry: &PrimitiveGeometry,
    joint_matrices: &[DMat4],
) -> Result<Vec<DAffine3>, String> {
    let mut sums = vec![(DMat4::ZERO, 0.0); geometry.vertices.len()];
    for set in 0..joint_set_count(primitive) {
        let joints = geometry.skin_attribute(buffers, primitive, &format!("JOINTS_{set}"))?;
        let weights = geometry.skin_attribute(buffers, primitive, &format!("WEIGHTS_{set}"))?;
        for ((matrix_sum, weight_sum), (joints, weights)) in sums.iter_mut().zip(joints.into_iter().zip(weights)) {
            for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
                let missing = || format!("a vertex has the joint {joint}, but the skin has {}", joint_matrices.len());
                *matrix_sum += *joint_matrices.get(joint as usize).ok_or_else(missing)? * weight;
                *weight_sum += weight;
            }
        }
    }
    let mean = |(sum, weight): (DMat4, f64)| if weight == 0.0 { DMat4::IDENTITY } else { sum / weight };
    Ok(sums.into_iter().map(mean).map(DAffine3::from_mat4).collect())
}
