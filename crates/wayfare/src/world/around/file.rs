//! Stores the state of baking around agents as an optional section. A job is stored as its tiles and the tick in which
//! they take effect, and is started again after loading.

use std::sync::Arc;

use super::baker::{AroundBaker, EditedPlace, HeldTile, TileStage};
use super::settings::AroundSettings;
use crate::bake::MeshInstance;
use crate::error::Error;
use crate::file::{FileWriter, Reader, Section, Tag, check_count, damaged, find_section, require};
use crate::file::{read_tri_mesh, stored, stored_as, stored_variants, write_tri_mesh};
use crate::level::check_point;
use crate::world::meshes::PublishedMeshes;

const AROUND: Tag = *b"arnd";

impl AroundBaker {
    pub fn write(&self, file: &mut FileWriter) {
        file.section(AROUND, |out| {
            out.put(&(self.settings, self.tick));
            out.put(&self.points);
            out.put(&self.agent_tiles);
            out.put(&self.tiles);
            out.put(&self.edited);
        });
    }

    /// Reads the state of a world with these meshes; `None` if it is not baked around agents.
    pub fn read(sections: &[Section], published: &PublishedMeshes) -> Result<Option<Self>, Error> {
        find_section(sections, AROUND).map(|mut input| Self::read_section(&mut input, published)).transpose()
    }

    fn read_section(input: &mut Reader, published: &PublishedMeshes) -> Result<Self, Error> {
        let agents = published.bake_metrics().map_err(damaged)?;
        require(!agents.is_empty() && published.mesh().0.baked.is_some(), "its mesh is not baked around agents")?;
        let mut around = Self::new(input.get()?, &agents).map_err(damaged)?;
        (around.tick, around.points, around.agent_tiles) = input.get()?;
        (around.tiles, around.edited) = input.get()?;
        around.points.iter().try_for_each(|&point| check_point(point).map(drop)).map_err(damaged)?;
        let is_in_range = around.tiles.keys().all(|coord| coord.is_in_range(agents[0].tile_size));
        require(is_in_range, "a tile is out of range")?;
        let dues = around.tiles.values().map(|held| if let TileStage::Baking(due) = held.stage { due } else { 0 });
        dues.chain([around.tick]).try_for_each(check_count).map(|()| around)
    }
}

stored! {
    AroundSettings { radius, max_tiles, tiles_per_tick, delay_ticks, follows_agents, supplied, remembered_tiles };
    HeldTile { stage, rank, supplied } without { air };
    EditedPlace { rect, is_cutter };
}

stored_variants! {
    TileStage { 0 Waiting, 1 Baking(due), 2 Baked }
}

stored_as! {
    [MeshInstance]: |instance, out| write_tri_mesh(out, instance.mesh()),
        |input| read_tri_mesh(input).map(|mesh| Self::new(Arc::new(mesh)));
}
