//! The triangles of one file, at full precision.

use wayfare::limits::MAX_TRIANGLES;
use wayfare::{Area, DVec3, Error, TriMesh};

use crate::limits::MAX_VERTICES;

/// Every index is in range.
#[derive(Default)]
pub(super) struct Soup {
    pub(super) vertices: Vec<DVec3>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// One for each triangle.
    pub(super) areas: Vec<Area>,
    /// One for each triangle, or none if the format cannot say that a face is drawn from both sides.
    pub(super) two_sided: Vec<bool>,
}

impl Soup {
    /// Refuses to grow past the limits by this many vertices and triangles.
    pub(super) fn check_room(&self, vertices: usize, triangles: usize) -> Result<(), String> {
        if self.triangles.len().saturating_add(triangles) > MAX_TRIANGLES {
            return Err(format!("there are more triangles than the limit of {MAX_TRIANGLES}"));
        }
        if self.vertices.len().saturating_add(vertices) > MAX_VERTICES {
            return Err(format!("there are more vertices than the limit of {MAX_VERTICES}"));
        }
        Ok(())
    }

    pub(super) fn add_triangles(&mut self, triangles: impl IntoIterator<Item = [u32; 3]>, area: Area) {
        self.triangles.extend(triangles);
        self.areas.resize(self.triangles.len(), area);
    }

    /// A stray vertex must not count towards the level's extent.
    pub(super) fn drop_unused_vertices(&mut self) {
        let mut used = vec![false; self.vertices.len()];
        for &index in self.triangles.as_flattened() {
            used[index as usize] = true;
        }
        let kept_before = |kept: &mut u32, &used: &bool| Some(std::mem::replace(kept, *kept + u32::from(used)));
        let renumbered: Vec<u32> = used.iter().scan(0, kept_before).collect();
        for index in self.triangles.as_flattened_mut() {
            *index = renumbered[*index as usize];
        }
        let mut used = used.into_iter();
        self.vertices.retain(|_| used.next() == Some(true));
    }

    pub(super) fn into_mesh(self, origin: DVec3) -> Result<TriMesh, Error> {
        let vertices = self.vertices.into_iter().map(|vertex| (vertex - origin).as_vec3());
        let mesh = TriMesh::new(vertices, self.triangles)?.with_triangle_areas(self.areas)?;
        if self.two_sided.contains(&true) { mesh.rewound(&self.two_sided) } else { Ok(mesh) }
    }
}
