//! The names that a file gives its triangles: of materials, and of objects, groups, meshes and nodes.
//!
//! Each name is stored once, and lists of names share their tails. A deep tree of nodes therefore takes memory, and
//! time to match against patterns, in proportion to the file.

/// A name in a [`NameTable`]. The default is the empty name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct NameId(usize);

/// A list of names in a [`NameTable`]. The default is the empty list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct NameListId(usize);

/// All the names that one triangle carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TriangleNames {
    pub(super) material: NameId,
    /// What the triangle belongs to: its object and then its groups, or its mesh, its node and the nodes above that.
    pub(super) owners: NameListId,
}

/// The names of one file.
pub(super) struct NameTable {
    names: Vec<String>,
    /// The first name and the rest of each list. The rest always has a lower index, except in the empty list.
    lists: Vec<(NameId, NameListId)>,
}

impl Default for NameTable {
    fn default() -> Self {
        Self { names: vec![String::new()], lists: vec![Default::default()] }
    }
}

impl NameTable {
    pub(super) fn add(&mut self, name: &str) -> NameId {
        if name.is_empty() {
            return NameId::default();
        }
        self.names.push(name.to_owned());
        NameId(self.names.len() - 1)
    }

    /// Returns the list that has `first` and then the names of `rest`.
    pub(super) fn prepend(&mut self, first: NameId, rest: NameListId) -> NameListId {
        debug_assert!(rest.0 < self.lists.len(), "the list belongs to another table");
        if first == NameId::default() {
            return rest;
        }
        self.lists.push((first, rest));
        NameListId(self.lists.len() - 1)
    }

    /// Adds a name, and returns the list that has it and then the names of `rest`.
    pub(super) fn add_before(&mut self, name: &str, rest: NameListId) -> NameListId {
        let first = self.add(name);
        self.prepend(first, rest)
    }

    /// The name by which messages call a triangle: that of its nearest owner, or else of its material.
    pub(super) fn main_name(&self, names: TriangleNames) -> &str {
        let owner = self.lists[names.owners.0].0;
        &self.names[if owner == NameId::default() { names.material } else { owner }.0]
    }

    /// Scores each name once, and returns a function that gives the lowest score among a triangle's names. That is
    /// `None` if none of them has a score.
    pub(super) fn lowest_score<T: Copy + Ord>(
        &self,
        mut score: impl FnMut(&str) -> Option<T>,
    ) -> impl Fn(TriangleNames) -> Option<T> {
        let lower = |a: Option<T>, b: Option<T>| a.into_iter().chain(b).min();
        let of_names: Vec<_> = self.names.iter().map(|name| if name.is_empty() { None } else { score(name) }).collect();
        let mut of_lists = vec![None];
        for (first, rest) in &self.lists[1..] {
            of_lists.push(lower(of_names[first.0], of_lists[rest.0]));
        }
        move |names| lower(of_names[names.material.0], of_lists[names.owners.0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_scores_as_the_lowest_of_its_own_names() {
        let mut table = NameTable::default();
        let root = table.add_before("5", NameListId::default());
        let [low, high, unnamed] = ["3", "7", ""].map(|name| table.add_before(name, root));
        let (none, material) = (NameId::default(), table.add("4"));
        let score = table.lowest_score(|name| name.parse::<u8>().ok());
        let scores = [(none, low), (none, high), (none, unnamed), (material, low), (material, high)]
            .map(|(material, owners)| score(TriangleNames { material, owners }));
        assert_eq!(scores, [3, 5, 5, 3, 4].map(Some));
        assert_eq!(score(TriangleNames::default()), None);
    }
}
