//! A snapshot as a file. Its content is stored for every later release, and its exact state for this one.

use super::content::SavedCrowd;
use super::exact::{self, EXACT};
use super::state::Snapshot;
use super::styles::{self, STYLES};
use crate::crowd::routing::Surveys;
use crate::error::Error;
use crate::file::{FileReader, FileWriter, MESH, TILE, Tag, Writer, damaged, find_section};
use crate::world::{VersionStore, WorldSnapshot};

/// The section that holds the world.
const SNAPSHOT: Tag = *b"SNAP";
/// The section that holds the crowd's content.
const CROWD: Tag = *b"CRWD";

impl Snapshot {
    /// The snapshot as a file, versioned and checksummed like a `.nav` file. It holds the meshes and the level too, so
    /// nothing else is needed to go on from it. If a background publish was under way, this waits for it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut file, mut version_store, mut state) = (FileWriter::new(), VersionStore::default(), Writer::default());
        file.section(SNAPSHOT, |out| self.world.write(out, &mut version_store));
        file.section(CROWD, |out| out.put(&SavedCrowd::new(self)));
        if let Some(styles) = styles::list(&self.agents.params) {
            file.section(STYLES, |out| out.put(&styles));
        }
        self.world.world().write_level_record(&mut file);
        self.surveys.write(&mut file);
        self.world.world().write_replaced(&mut file);
        // The exact state can add meshes to the version store, and the reader needs the version store first.
        self.world.write_exact(&mut state, &mut version_store);
        exact::write(&mut state, self, &mut version_store);
        file.cache(EXACT, |out| {
            version_store.write_exact(out);
            out.bytes(&state.0);
        });
        version_store.write(&mut file);
        file.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Any damaged byte is an error.
    ///
    /// A snapshot from an older release has every agent, move and item, but need not go on with the same bits.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = FileReader::open(bytes)?;
        let sections = file.sections(&[SNAPSHOT, CROWD, STYLES, MESH, TILE])?;
        let mut input = find_section(&sections, SNAPSHOT)
            .ok_or_else(|| Error::InvalidFile("the file holds a mesh, not a snapshot".into()))?;
        let mut crowd = find_section(&sections, CROWD).ok_or_else(|| damaged("it holds no crowd"))?;
        let mut state = EXACT.find(&sections)?;
        let version_store = VersionStore::read(&sections, state.as_mut())?;
        let world = WorldSnapshot::read(&mut input, state.as_mut(), &version_store, &sections)?;
        let mut snapshot = match state {
            Some(mut state) => exact::read(&mut state, world, &version_store),
            None => crowd.get::<SavedCrowd>()?.resume(world.into_world()),
        }?;
        if let Some(mut input) = find_section(&sections, STYLES) {
            styles::read(&mut input, &mut snapshot.agents.params)?;
        }
        Ok(Self { surveys: Surveys::read(&sections)?, ..snapshot })
    }
}
