//! The triangles of one file with their names, at full precision. Every reader of levels produces this.

use wayfare::limits::MAX_TRIANGLES;
use wayfare::{Area, DVec3, Error, TriMesh};

use super::names::{NameTable, TriangleNames};
use crate::limits::MAX_VERTICES;

/// Indexed triangles, in which every index is in range.
#[derive(Default)]
pub(super) struct TriangleSoup {
    pub(super) vertices: Vec<DVec3>,
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) names: NameTable,
    /// The runs cover all triangles, in their order.
    pub(super) name_runs: Vec<NameRun>,
    /// The area of each triangle of a 2D level, whose reader applies the area rules itself. Otherwise it is empty.
    pub(super) areas: Vec<Area>,
    /// Whether each triangle is drawn from both sides. The list is empty if the format cannot say so.
    pub(super) two_sided: Vec<bool>,
    /// Whether each triangle is unwalkable. The list is empty if no pattern asks for that.
    pub(super) unwalkable: Vec<bool>,
}

/// Consecutive triangles that carry the same names. A run starts where the one before it ends.
pub(super) struct NameRun {
    /// The index after that of the run's last triangle.
    pub(super) end: usize,
    pub(super) names: TriangleNames,
}

/// Refuses numbers of vertices and triangles that are past the limits. Readers ask before they allocate.
pub(super) fn check_counts(vertices: usize, triangles: usize) -> Result<(), String> {
    if triangles > MAX_TRIANGLES {
        return Err(format!("there are more triangles than the limit of {MAX_TRIANGLES}"));
    }
    if vertices > MAX_VERTICES {
        return Err(format!("there are more vertices than the limit of {MAX_VERTICES}"));
    }
    Ok(())
}

impl TriangleSoup {
    pub(super) fn add_vertex(&mut self, vertex: DVec3) -> Result<(), String> {
        check_counts(self.vertices.len() + 1, 0)?;
        self.vertices.push(vertex);
        Ok(())
    }

    /// Adds triangles whose vertices have been added already.
    pub(super) fn add_triangles(&mut self, triangles: impl IntoIterator<Item = [u32; 3]>, names: TriangleNames) {
        let start = self.triangles.len();
        self.triangles.extend(triangles);
        debug_assert!(
            self.triangles[start..].as_flattened().iter().all(|&index| (index as usize) < self.vertices.len())
        );
        let end = self.triangles.len();
        match self.name_runs.last_mut() {
            Some(run) if run.names == names => run.end = end,
            _ => self.name_runs.push(NameRun { end, names }),
        }
    }

    /// Removes triangles. `is_kept` has an entry for each.
    pub(super) fn retain(&mut self, is_kept: &[bool]) {
        fn retain<T>(items: &mut Vec<T>, is_kept: &[bool]) {
            let mut is_kept = is_kept.iter();
            items.retain(|_| is_kept.next() == Some(&true));
        }
        retain(&mut self.triangles, is_kept);
        retain(&mut self.two_sided, is_kept);
        retain(&mut self.unwalkable, is_kept);
        let (mut start, mut kept) = (0, 0);
        for run in &mut self.name_runs {
            kept += is_kept[start..run.end].iter().filter(|&&is_kept| is_kept).count();
            start = std::mem::replace(&mut run.end, kept);
        }
    }

    /// Removes the vertices that no triangle uses, since a stray one must not count towards the level's extent.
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

    /// Makes a mesh whose positions are measured from `origin`. `areas` has an entry for each triangle.
    pub(super) fn into_mesh(self, origin: DVec3, areas: Vec<Area>) -> Result<TriMesh, Error> {
        let vertices = self.vertices.into_iter().map(|vertex| (vertex - origin).as_vec3());
        let starts = std::iter::once(0).chain(self.name_runs.iter().map(|run| run.end));
        let runs = starts.zip(&self.name_runs).filter(|(start, run)| *start < run.end);
        let names = runs.map(|(start, run)| (start, self.names.main_name(run.names)));
        let mut mesh = TriMesh::new(vertices, self.triangles)?.with_triangle_areas(areas)?.with_names(names)?;
        if !self.unwalkable.is_empty() {
            mesh = mesh.with_unwalkable_triangles(&self.unwalkable)?;
        }
        if self.two_sided.contains(&true) { mesh.rewound(&self.two_sided) } else { Ok(mesh) }
    }
}
