//! Makes the world, by a bake on the task pool or from a file. `start` begins the task when the settings change, and
//! `finish` installs its result.

use bevy_asset::{AssetEvent, Assets, Handle};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task};
use wayfare::{Crowd, Error, Level, Progress, Volume, World};

use crate::asset::NavFile;
use crate::components::NavGeometry;
use crate::error::invalid_value;
use crate::ids::EntityIds;
use crate::level::NavLevel;
use crate::messages::{NavFailed, NavReady, report};
use crate::navigation::Navigation;
use crate::progress::NavProgress;
use crate::settings::NavSettings;
use crate::stale::Stale;

#[derive(Resource, Default)]
pub struct BakeState {
    /// The settings of the last bake or load that was started.
    settings: Option<NavSettings>,
    task: Option<(Task<Result<World, Error>>, EntityIds)>,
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

/// Lets a snapshot from elsewhere stand for the bake of the present settings.
pub fn notice_load(
    (settings, mut navigation): (Res<NavSettings>, ResMut<Navigation>),
    (mut baking, mut progress): (ResMut<BakeState>, ResMut<NavProgress>),
    mut ready: MessageWriter<NavReady>,
    mut loads: Local<u64>,
) {
    if std::mem::replace(&mut *loads, navigation.loads) != navigation.loads {
        std::mem::take(&mut *progress).cancel();
        *baking = BakeState { settings: Some(settings.clone()), task: None };
        ready.write(NavReady);
    }
    // Any other snapshot is replaced by the bake under way, so changes of geometry must wait for that.
    if baking.task.is_some() {
        navigation.takes_geometry = false;
    }
}

pub fn set_crowd_settings(
    settings: Res<NavSettings>,
    (mut baking, mut navigation): (ResMut<BakeState>, ResMut<Navigation>),
    mut failed: MessageWriter<NavFailed>,
) {
    if let Some(crowd) = navigation.crowd.as_mut().filter(|_| settings.is_changed()) {
        report(&mut failed, None, crowd.set_settings(settings.crowd.clone()));
    }
    if let Some(old) = &mut baking.settings {
        old.crowd.clone_from(&settings.crowd);
    }
}

pub fn start(
    settings: Res<NavSettings>,
    (geometry, mut files): (NavLevel, NavFiles),
    (mut baking, mut stale): (ResMut<BakeState>, ResMut<Stale<NavGeometry>>),
    (mut navigation, mut progress): (ResMut<Navigation>, ResMut<NavProgress>),
    mut failed: MessageWriter<NavFailed>,
) {
    let is_due = files.was_reloaded(settings.file.as_ref()) || baking.settings.as_ref() != Some(&settings);
    // A bake that failed, or had nothing to bake, is tried again with new geometry.
    let may_retry = settings.file.is_none() && baking.task.is_none() && !navigation.takes_geometry && !stale.is_empty();
    if !is_due && !may_retry {
        return;
    }
    let (pool, mut ids) = (AsyncComputeTaskPool::get(), EntityIds::default());
    let (air, ground) = (Progress::new(), Progress::new());
    let task = if let Some(file) = &settings.file {
        let Some(world) = files.assets.as_ref().and_then(|assets| Some(assets.get(file)?.0.clone())) else { return };
        Some(pool.spawn(async { Ok(world) }))
    } else {
        stale.take().for_each(drop);
        let level = geometry.gather(|entity, added| {
            report(&mut failed, Some(entity), added).into_iter().for_each(|id| ids.insert(entity, id))
        });
        let (settings, parts) = (settings.clone(), [air.clone(), ground.clone()]);
        let may_be_empty = settings.agents.is_empty() || settings.around.is_some_and(|around| around.supplied);
        (level.triangle_count() > 0 || may_be_empty).then(|| pool.spawn(async move { bake(&level, &settings, &parts) }))
    };
    progress.cancel();
    let has_air = settings.volume.is_some() && !settings.agents.is_empty();
    progress.parts =
        task.iter().flat_map(|_| has_air.then(|| air.clone()).into_iter().chain([ground.clone()])).collect();
    *baking = BakeState { settings: Some(settings.clone()), task: task.map(|task| (task, ids)) };
    navigation.takes_geometry = false;
}

fn bake(level: &Level, settings: &NavSettings, [air, ground]: &[Progress; 2]) -> Result<World, Error> {
    let NavSettings { agents, volume, links, around, .. } = settings;
    links.iter().try_for_each(|leaps| leaps.validate())?;
    let mut world = match (*around, volume) {
        (Some(_), _) if links.is_some() => return Err(invalid_value("links", "cannot be generated around agents")),
        (Some(around), Some(volume)) => World::bake_around_with_volume(level, agents, volume, around)?,
        (Some(around), None) => World::bake_around(level, agents, around)?,
        // One progress for both would start again from 0 after the air.
        (None, Some(volume)) if !agents.is_empty() => {
            let (volume, mut world) =
                (Volume::bake_with(level, volume, air)?.0, World::bake_with(level, agents, ground)?.0);
            world.set_volume(volume).map(|()| world)?
        }
        (None, volume) => World::bake_with_volume(level, agents, volume.as_ref(), ground)?,
    };
    if let Some(leaps) = links {
        world.add_generated_links(level, leaps)?;
        world.publish()?;
    }
    Ok(world)
}

pub fn finish(
    settings: Res<NavSettings>,
    (mut baking, mut progress): (ResMut<BakeState>, ResMut<NavProgress>),
    mut navigation: ResMut<Navigation>,
    (mut ready, mut failed): (MessageWriter<NavReady>, MessageWriter<NavFailed>),
) {
    let Some(world) = baking.task.as_mut().and_then(|(task, _)| check_ready(task)) else { return };
    let mut ids = baking.task.take().map(|task| task.1).unwrap_or_default();
    *progress = NavProgress::default();
    let Some(world) = report(&mut failed, None, world) else { return };
    let (generation, takes_geometry) = (navigation.generation + 1, settings.file.is_none());
    ids.generated_links.extend(world.links().map(|(id, _)| id).filter(|_| takes_geometry));
    let mut crowd = Crowd::new(world);
    report(&mut failed, None, crowd.set_settings(settings.crowd.clone()));
    let Navigation { restores, loads, .. } = *navigation;
    *navigation =
        Navigation { crowd: Some(crowd), ids, generation, restores, loads, takes_geometry, ..Default::default() };
    ready.write(NavReady);
}
