//! The meshes of a level, each with the solids that it bounds.

use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::solids::{EMPTY_BOUNDS, InwardShell, SolidKind, TriangleSolids, open_edges, union};
use crate::level::{Level, TriMesh};
use crate::math::bvh::Bvh;
use crate::math::geometry::Bounds;
use crate::tasks::Workers;

/// A mesh in its place, with the solids that its triangles bound.
#[derive(Clone)]
pub struct MeshInstance {
    pub(super) mesh: Arc<TriMesh>,
    solids: TriangleSolids,
    pub bounds: Bounds,
    /// The hierarchy over the triangles, built on first use. Only flight volumes and baking around agents need it.
    bvh: OnceLock<Bvh>,
}

impl MeshInstance {
    pub fn new(mesh: Arc<TriMesh>) -> Self {
        let solids = TriangleSolids::find(&mesh);
        Self::with_solids(mesh, solids)
    }

    /// A part of a mesh, whose solids were found in the whole.
    pub fn with_solids(mesh: Arc<TriMesh>, solids: TriangleSolids) -> Self {
        let corners = mesh.triangles().as_flattened().iter().map(|&index| Vec3A::from(mesh.vertices()[index as usize]));
        let (min, max) =
            corners.fold((Vec3A::MAX, Vec3A::MIN), |(min, max), corner| (min.min(corner), max.max(corner)));
        Self { mesh, solids, bvh: OnceLock::new(), bounds: ((min + 0.0).into(), (max + 0.0).into()) }
    }

    pub fn mesh(&self) -> &TriMesh {
        &self.mesh
    }

    pub fn shared_mesh(&self) -> Arc<TriMesh> {
        self.mesh.clone()
    }

    pub fn solid(&self, triangle: usize) -> SolidKind {
        self.solids.get(triangle)
    }

    #[inline]
    pub fn is_closed(&self, triangle: usize) -> bool {
        self.solid(triangle) == SolidKind::Closed
    }

    pub fn inward_shells(&self) -> &[InwardShell] {
        &self.solids.inward
    }

    /// The bounds of the solid that reaches highest, unless it is a skybox.
    pub fn outer_solid(&self) -> Option<Bounds> {
        self.solids.outer_solid()
    }

    /// Whether a triangle belongs to the solid that reaches highest.
    pub fn is_outer(&self, triangle: usize) -> bool {
        self.solids.is_outer(triangle)
    }

    pub fn is_in_skybox(&self, triangle: usize) -> bool {
        self.solids.has_skybox && self.is_outer(triangle)
    }

    #[inline]
    pub fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| {
            let corners = (0..self.mesh.triangles().len()).map(|triangle| self.mesh.corners(triangle));
            Bvh::new(&Vec::from_iter(corners.map(|[a, b, c]| (a.min(b).min(c), a.max(b).max(c)))))
        })
    }

    /// The edges at which the mesh's open surfaces end, each with the third corner of its triangle.
    pub fn open_edges(&self) -> Vec<([Vec3; 2], Vec3)> {
        let has_sheets = (0..self.mesh.triangles().len()).any(|triangle| !self.is_closed(triangle));
        if has_sheets { open_edges(&self.mesh) } else { Vec::new() }
    }

    /// An instance of some of the triangles. It keeps the solids and the bounds of the whole mesh.
    pub fn subset(&self, triangles: &[usize]) -> Self {
        let (mut vertices, mut numbers, mut solids) = (Vec::new(), FxHashMap::default(), TriangleSolids::default());
        let mut number = |index: u32| {
            *numbers.entry(index).or_insert_with(|| {
                vertices.push(self.mesh.vertices()[index as usize]);
                vertices.len() as u32 - 1
            })
        };
        let corners: Vec<_> =
            triangles.iter().map(|&triangle| self.mesh.triangles()[triangle].map(&mut number)).collect();
        triangles.iter().for_each(|&triangle| solids.push(self.solid(triangle)));
        let mesh = TriMesh::new(vertices, corners).expect("a part of a sound mesh is sound");
        Self { mesh: Arc::new(mesh), solids, bounds: self.bounds, bvh: OnceLock::new() }
    }

    /// About how many bytes the instance takes. This builds the hierarchy, which it counts.
    pub fn memory(&self) -> usize {
        size_of::<Self>() + size_of_val(self.mesh.vertices()) + 17 * self.mesh.triangles().len() + self.bvh().memory()
    }
}

/// A level's instances, with their solids and the level's skybox found.
pub fn instances_of(level: &Level, workers: Workers) -> Vec<Arc<MeshInstance>> {
    let mut instances = workers.map(&level.instances, |mesh| Arc::new(MeshInstance::new(mesh.clone())));
    for (number, instance) in skybox_changes(instances.iter().enumerate()) {
        instances[number] = instance;
    }
    instances
}

/// Replacements for the instances whose `has_skybox` is wrong. Only the instance that reaches highest can have a
/// skybox.
pub(super) fn skybox_changes<'a>(
    all: impl Iterator<Item = (usize, &'a Arc<MeshInstance>)> + Clone,
) -> Vec<(usize, Arc<MeshInstance>)> {
    let highest = all.clone().max_by(|a, b| a.1.bounds.1.y.total_cmp(&b.1.bounds.1.y));
    let skybox = highest.filter(|&(number, instance)| {
        let others = all.clone().filter(|other| other.0 != number).map(|other| other.1.bounds);
        instance.solids.finds_skybox(&instance.mesh, others.fold(EMPTY_BOUNDS, union))
    });
    let is_wrong = |&(number, instance): &(usize, &Arc<MeshInstance>)| {
        instance.solids.has_skybox != skybox.is_some_and(|skybox| skybox.0 == number)
    };
    let toggled = |(number, instance): (usize, &Arc<MeshInstance>)| {
        let mut instance = MeshInstance::clone(instance);
        instance.solids.has_skybox ^= true;
        (number, Arc::new(instance))
    };
    all.filter(is_wrong).map(toggled).collect()
}
