//! Makes the world, by a bake on the task pool or from a file. `start` begins the task when the settings change, and
//! `finish` installs its result.

use bevy_asset::{AssetEvent, Assets, Handle};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task};
use wayfare::{Areas, BakeSettings, Crowd, CrowdSettings, Error, Level, Progress, VolumeSettings, World};

use crate::asset::NavFile;
use crate::components::NavGeometry;
use crate::geometry::LevelGeometry;
use crate::messages::{NavFailed, NavReady, report};
use crate::navigation::{EntityIds, Navigation, key};
use crate::stale::Stale;

/// Where the world comes from. Changing anything but `crowd` makes a new world. The old one stays in use until the new
/// one is ready.
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavSettings {
    /// The sizes of agent to bake for. Default: a person. The list may be empty if there is a volume.
    pub agents: Vec<BakeSettings>,
    /// The space to bake for fliers. Default: none.
    pub volume: Option<VolumeSettings>,
    /// The areas that geometry, area volumes, links and filters use.
    pub areas: Areas,
    /// A file to load the world from. The world is loaded again when the asset is. With a file, the settings above and
    /// all [`NavGeometry`] are ignored.
    pub file: Option<Handle<NavFile>>,
    /// The settings that apply to all agents.
    pub crowd: CrowdSettings,
}

impl Default for NavSettings {
    fn default() -> Self {
        let (areas, crowd) = Default::default();
        Self { agents: vec![BakeSettings::default()], volume: None, areas, file: None, crowd }
    }
}

#[derive(Resource, Default)]
pub struct BakeState {
    /// The settings of the last bake or load that was started.
    settings: Option<NavSettings>,
    task: Option<(Task<Result<World, Error>>, EntityIds)>,
    progress: Progress,
}

#[derive(bevy_ecs::system::SystemParam)]
pub struct NavFiles<'w, 's> {
    assets: Option<Res<'w, Assets<NavFile>>>,
    events: Option<Res<'w, Messages<AssetEvent<NavFile>>>>,
    cursor: Local<'s, MessageCursor<AssetEvent<NavFile>>>,
}

impl NavFiles<'_, '_> {
    fn was_reloaded(&mut self, file: Option<&Handle<NavFile>>) -> bool {
        let Some((events, file)) = self.events.as_ref().zip(file) else { return false };
        self.cursor.read(events).filter(|event| event.is_modified(file)).count() > 0
    }
}

pub fn start(
    settings: Res<NavSettings>,
    (geometry, mut files): (LevelGeometry, NavFiles),
    (mut baking, mut stale): (ResMut<BakeState>, ResMut<Stale<NavGeometry>>),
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
    let may_retry = settings.file.is_none() && baking.task.is_none() && !navigation.takes_geometry && !stale.is_empty();
    if !is_due && !may_retry {
        return;
    }
    let (pool, progress, mut ids) = (AsyncComputeTaskPool::get(), Progress::new(), EntityIds::default());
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
    *baking = BakeState { settings: Some(settings.clone()), task: task.map(|task| (task, ids)), progress };
    navigation.takes_geometry = false;
}

fn gather(
    geometry: &LevelGeometry,
    entities: impl Iterator<Item = Entity>,
    areas: &Areas,
    ids: &mut EntityIds,
    failed: &mut MessageWriter<NavFailed>,
) -> Level {
    let mut level = Level::new();
    level.areas_mut().clone_from(areas);
    for (entity, placed_mesh) in entities.filter_map(|entity| Some((entity, geometry.placed_mesh(entity)?))) {
        let added = report(failed, Some(entity), placed_mesh.and_then(|(mesh, place)| level.add(&mesh, place)));
        ids.items.extend(added.map(|id| (key::<NavGeometry>(entity), id.to_bits())));
    }
    level
}

pub fn finish(
    settings: Res<NavSettings>,
    mut baking: ResMut<BakeState>,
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
