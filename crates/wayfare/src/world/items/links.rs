//! Adds, changes and removes links, and indexes each by the tiles in which its ends may attach.

use std::sync::Arc;

use super::link::Link;
use super::store::ItemStore;
use crate::error::Error;
use crate::mesh::LinkId;
use crate::world::edits::EditRecorder;
use crate::world::tile_index::TileIndex;

impl ItemStore {
    pub fn add_link(&mut self, link: Link, edits: &mut EditRecorder) -> Result<LinkId, Error> {
        self.put_link(self.next_id, link, edits)?;
        Ok(LinkId(self.take_id()))
    }

    /// Stores a link that the published mesh has already, under the id that it has there.
    pub fn adopt_link(&mut self, LinkId(id): LinkId, link: Link) {
        self.next_id = self.next_id.max(id + 1);
        self.note_area_in_use(link.area);
        self.insert_link(id, link);
    }

    pub fn set_link(&mut self, id: LinkId, link: Link, edits: &mut EditRecorder) -> Result<(), Error> {
        if *self.link(id)? == link { Ok(()) } else { self.put_link(id.0, link, edits) }
    }

    pub fn remove_link(&mut self, id: LinkId, edits: &mut EditRecorder) -> Result<Link, Error> {
        let link = self.links.remove(&id.0).ok_or(Error::StaleId)?;
        link.rects().into_iter().for_each(|rect| self.link_index.remove(id.0, rect));
        edits.pending.old_link_rects.extend(link.rects());
        edits.pending.edited_links.insert(id.0);
        Ok(Arc::unwrap_or_clone(link))
    }

    pub fn link(&self, id: LinkId) -> Result<&Link, Error> {
        self.links.get(&id.0).map(|link| &**link).ok_or(Error::StaleId)
    }

    /// A link in the form that a publish can take to another thread; `None` if it was removed.
    pub fn shared_link(&self, id: u64) -> Option<Arc<Link>> {
        self.links.get(&id).cloned()
    }

    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.links.iter().map(|(&id, link)| (LinkId(id), &**link))
    }

    pub fn link_index(&self) -> &TileIndex {
        &self.link_index
    }

    /// Checks a link, and stores it under an id.
    pub(super) fn put_link(&mut self, id: u64, link: Link, edits: &mut EditRecorder) -> Result<(), Error> {
        link.validate().and(self.check_area(link.area))?;
        if self.links.contains_key(&id) {
            self.remove_link(LinkId(id), edits)?;
        }
        edits.pending.edited_links.insert(id);
        self.note_area_in_use(link.area);
        self.insert_link(id, link);
        Ok(())
    }

    fn insert_link(&mut self, id: u64, link: Link) {
        link.rects().into_iter().for_each(|rect| self.link_index.insert(id, rect));
        let old = self.links.insert(id, Arc::new(link));
        debug_assert!(old.is_none(), "the old link would stay in the index");
    }
}

#[cfg(test)]
mod tests {
    use crate::{Area, Areas, Error, Link, NavMesh, World};

    /// A mesh with one link, which has this id and an area of its own.
    fn mesh_with_link(id: u64) -> NavMesh {
        let mut world = World::new(NavMesh::from_grid(4, &[Some(Area::GROUND); 16], 1.0, &Areas::default()).unwrap());
        let area = world.areas_mut().define("rope").unwrap();
        let link = Link { area, ..Link::new([1.0, 0.0, 1.0], [3.0, 0.0, 3.0]) };
        world.edit_items(|items, edits| items.put_link(id, link, edits)).unwrap();
        world.publish().unwrap();
        world.mesh().clone()
    }

    #[test]
    fn a_file_whose_link_has_the_last_id_is_refused() {
        assert!(World::from_bytes(&mesh_with_link(1 << 40).to_bytes()).is_ok());
        assert!(matches!(World::from_bytes(&mesh_with_link(u64::MAX).to_bytes()), Err(Error::InvalidFile(_))));
    }

    #[test]
    fn the_area_of_an_adopted_link_must_stay_defined() {
        let mut world = World::new(mesh_with_link(0));
        *world.areas_mut() = Areas::default();
        assert!(matches!(world.publish(), Err(Error::InvalidValue { name: "area", .. })));
    }
}
