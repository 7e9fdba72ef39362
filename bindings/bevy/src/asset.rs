//! Loads `.nav` files as Bevy assets.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;

/// A `.nav` file, for [`NavSettings::file`](crate::NavSettings::file).
#[derive(Asset, TypePath, Debug)]
pub struct NavFile(pub wayfare::World);

#[derive(TypePath)]
pub struct NavLoader;

impl AssetLoader for NavLoader {
    type Asset = NavFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<NavFile, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(NavFile(wayfare::World::from_bytes(&bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["nav"]
    }
}
