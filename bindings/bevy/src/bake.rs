//! Getting a world: by a bake on the task pool, or from a file.

use bevy_asset::{AssetEvent, Assets, Handle};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task};
use wayfare::{Areas, BakeSettings, Crowd, CrowdSettings, Error, Level, Progress, VolumeSettings, World};

use crate::asset::NavFile;
use crate::geometry::{Geometry, NavGeometry};
use crate::messages::{NavFailed, NavReady, report};
use crate::navigation::{Ids, Navigation, key};
use crate::stale::Stale;

/// Where the world comes from. Changing anything but `crowd` makes a new one; the old one serves until that is ready.
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavSettings {
    /// The sizes of agent to bake for. Default: a person. With a volume there need be none.
    pub agents: Vec<BakeSettings>,
    /// The space to bake for fliers. Default: none.
    pub volume: Option<VolumeSettings>,
    /// The areas that geometry, area volumes, links and filters use.
    pub areas: Areas,
    /// A file to take the world from, and again when that is reloaded. The settings above and all
    /// [`NavGeometry`] are then ignored.
    pub file: Option<Handle<NavFile>>,
    /// What holds for all agents.
    pub crowd: CrowdSettings,
}

impl Default for NavSettings {
    fn default() -> Self {
        let (areas, crowd) = Default::default();
        Self { agents: vec![BakeSettings::default()], volume: None, areas, file: None, crowd }
    }
}

#[derive(Resource, Default)]
pub struct Baking {
    /// Those of the last bake or load that was started.
    settings: Option<NavSettings>,
    task: Option<(Task<Result<World, Error>>, Ids)>,
    progress: Progress,
}

#[derive(bevy_ecs::system::SystemParam)]
pub struct Files<'w, 's> {
    assets: Option<Res<'w, Assets<NavFile>>>,
    events: Option<Res<'w, Messages<AssetEvent<NavFile>>>>,
    cursor: Local<'s, MessageCursor<AssetEvent<NavFile>>>,
}

impl Files<'_, '_> {
    fn was_reloaded(&mut self, file: Option<&Handle<NavFile>>) -> bool {
        let Some((events, file)) = self.events.as_ref().zip(file) else { return false };
        self.cursor.read(events).filter(|event| event.is_modified(file)).count() > 0
    }
}

pub fn start(
    settings: Res<NavSettings>,
    (geometry, mut files): (Geometry, Files),
    (mut baking, mut stale): (ResMut<Baking>, ResMut<Stale<NavGeometry>>),
    mut navigation: ResMut<Navigation>,
    mut failed: MessageWriter<NavFailed>,
) {
    if let Some(crowd) = navigation.crowd.as_mut().filter(|_| settings.is_changed()) {
        report(&mut failed, None, crowd.set_settings(settings.crowd.clone()));
    }
    if let Some(old) = &mut baking.settings {
        old.crowd.clone_from(&settings.crowd);
    }
    let is_due = files.was_reloaded(settings.file.as_ref()) || baking.settings.as_ref() != Some(&settings);
    // A bake that failed, or had nothing to bake, is tried again with new geometry.
    let may_mend = settings.file.is_none() && baking.task.is_none() && !navigation.takes_geometry && !stale.is_empty();
    if !is_due && !may_mend {
        return;
    }
    let (pool, progress, mut ids) = (AsyncComputeTaskPool::get(), Progress::new(), Ids::default());
    let task = if let Some(file) = &settings.file {
        let Some(world) = files.assets.as_ref().and_then(|assets| Some(assets.get(file)?.0.clone())) else { return };
        Some(pool.spawn(async { Ok(world) }))
    } else {
        geometry.entities().for_each(|entity| stale.mark(entity));
        let level = gather(&geometry, stale.take(), &settings.areas, &mut ids, &mut failed);
        let (agents, air, progress) = (settings.agents.clone(), settings.volume.clone(), progress.clone());
        (level.triangle_count() > 0 || agents.is_empty())
            .then(|| pool.spawn(async move { World::bake_with_volume(&level, &agents, air.as_ref(), &progress) }))
    };
    baking.progress.cancel();
    *baking = Baking { settings: Some(settings.clone()), task: task.map(|task| (task, ids)), progress };
    navigation.takes_geometry = false;
}

fn gather(
    geometry: &Geometry,
    entities: impl Iterator<Item = Entity>,
    areas: &Areas,
    ids: &mut Ids,
    failed: &mut MessageWriter<NavFailed>,
) -> Level {
    let mut level = Level::new();
    level.areas_mut().clone_from(areas);
    for (entity, part) in entities.filter_map(|entity| Some((entity, geometry.part(entity)?))) {
        let added = report(failed, Some(entity), part.and_then(|(mesh, place)| level.add(&mesh, place)));
        ids.items.extend(added.map(|id| (key::<NavGeometry>(entity), id.to_bits())));
    }
    level
}

pub fn finish(
    settings: Res<NavSettings>,
    mut baking: ResMut<Baking>,
    mut navigation: ResMut<Navigation>,
    (mut ready, mut failed): (MessageWriter<NavReady>, MessageWriter<NavFailed>),
) {
    let Some(world) = baking.task.as_mut().and_then(|(task, _)| check_ready(task)) else { return };
    let ids = baking.task.take().map(|task| task.1).unwrap_or_default();
    let Some(world) = report(&mut failed, None, world) else { return };
    let mut crowd = Crowd::new(world);
    report(&mut failed, None, crowd.set_settings(settings.crowd.clone()));
    let (generation, takes_geometry) = (navigation.generation + 1, settings.file.is_none());
    *navigation = Navigation { crowd: Some(crowd), ids, generation, takes_geometry };
    ready.write(NavReady);
}
