//! Chooses what becomes of a mesh's triangles in a bake, and gives them the names that messages use.

use std::sync::Arc;

use super::TriMesh;
use crate::error::Error;

impl TriMesh {
    /// Makes the whole mesh block agents, and get no navmesh. See
    /// [`with_unwalkable_triangles`](Self::with_unwalkable_triangles).
    #[must_use]
    pub fn unwalkable(mut self) -> Self {
        self.unwalkable = vec![true; self.triangles.len()];
        self
    }

    /// Says which triangles block agents but get no navmesh. `unwalkable` has an entry for each triangle.
    ///
    /// Agents keep their radius from such ground, as from a wall, even if it is level with a floor or only a step high.
    /// A floor that lies 2 cm or more above it is walkable. To fliers, it is like any other triangle.
    pub fn with_unwalkable_triangles(mut self, unwalkable: &[bool]) -> Result<Self, Error> {
        self.check_entries("unwalkable", unwalkable.len())?;
        self.unwalkable = if unwalkable.contains(&true) { unwalkable.to_vec() } else { Vec::new() };
        Ok(self)
    }

    /// Leaves triangles out. `ignored` has an entry for each triangle. The rest keep their areas, names and marks.
    pub fn without_triangles(self, ignored: &[bool]) -> Result<Self, Error> {
        self.check_entries("ignored", ignored.len())?;
        let kept = || (0..ignored.len()).filter(|&triangle| !ignored[triangle]);
        let names = kept().map(|triangle| self.name(triangle).unwrap_or_default()).enumerate();
        Self::new(self.vertices.iter().copied(), kept().map(|triangle| self.triangles[triangle]))?
            .with_triangle_areas(kept().map(|triangle| self.area(triangle)))?
            .with_unwalkable_triangles(&Vec::from_iter(kept().map(|triangle| self.is_unwalkable(triangle))))?
            .with_names(names)
    }

    /// Names the whole mesh, so that a [`Finding`](crate::Finding) can say which object it is about.
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Self {
        self.names = Vec::from_iter((!name.is_empty() && !self.triangles.is_empty()).then(|| (0, name.into())));
        self
    }

    /// Names the parts of the mesh. Each entry has the index of a part's first triangle, and the part reaches to the
    /// next entry. The indices must rise. Names never change a bake.
    pub fn with_names<'a>(mut self, parts: impl IntoIterator<Item = (usize, &'a str)>) -> Result<Self, Error> {
        let (mut names, mut least) = (Vec::<(u32, Arc<str>)>::new(), 0);
        for (first, name) in parts {
            let count = self.triangles.len();
            if !(least..count).contains(&first) {
                let cause = format!("must start at rising triangles below {count}, but one starts at {first}");
                return Err(Error::value("names", cause));
            }
            least = first + 1;
            if names.last().map_or("", |last| &last.1) != name {
                names.push((first as u32, name.into()));
            }
        }
        self.names = names;
        Ok(self)
    }

    #[inline]
    pub(crate) fn is_unwalkable(&self, triangle: usize) -> bool {
        self.unwalkable.get(triangle) == Some(&true)
    }

    /// The name of the part that a triangle belongs to, if that has one.
    pub(crate) fn name(&self, triangle: usize) -> Option<&str> {
        let before = &self.names[..self.names.partition_point(|part| part.0 as usize <= triangle)];
        before.last().map(|part| &*part.1).filter(|name| !name.is_empty())
    }

    /// The first triangle and the name of each part.
    pub(crate) fn names(&self) -> &[(u32, Arc<str>)] {
        &self.names
    }

    /// Refuses a list that does not have one entry for each triangle.
    pub(crate) fn check_entries(&self, name: &'static str, given: usize) -> Result<(), Error> {
        match self.triangles.len() {
            wanted if wanted == given => Ok(()),
            wanted => Err(Error::value(name, format!("has {given} entries for {wanted} triangles"))),
        }
    }
}
