//! Which entities the library has yet to hear of. They wait here while there is no world to tell.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;

/// The entities whose `C` was added, changed or removed.
#[derive(Resource)]
pub struct Stale<C: Component> {
    entities: BTreeSet<(u32, Entity)>,
    /// The world that has heard of the others.
    generation: u64,
    component: PhantomData<C>,
}

impl<C: Component> Stale<C> {
    pub fn mark(&mut self, entity: Entity) {
        self.entities.insert((entity.index_u32(), entity));
    }

    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    /// In the order of their indices.
    pub fn take(&mut self) -> impl Iterator<Item = Entity> + use<C> {
        std::mem::take(&mut self.entities).into_iter().map(|entry| entry.1)
    }

    /// The same; but a world that has replaced the last one hears of `all`.
    pub fn take_for(&mut self, generation: u64, all: impl Iterator<Item = Entity>) -> Vec<Entity> {
        if std::mem::replace(&mut self.generation, generation) != generation {
            all.for_each(|entity| self.mark(entity));
        }
        self.take().collect()
    }
}

type Placed<C> = (With<C>, Or<(Changed<C>, Changed<GlobalTransform>)>);
type Notice<C, F> = fn(Query<Entity, F>, ResMut<Stale<C>>);

/// Watches for removals, and gives the system that notices changes.
pub fn watch<C: Component>(app: &mut App) -> Notice<C, Changed<C>> {
    watch_for(app)
}

/// The same, with a move counting as a change.
pub fn watch_placed<C: Component>(app: &mut App) -> Notice<C, Placed<C>> {
    watch_for(app)
}

fn watch_for<C: Component, F: bevy_ecs::query::QueryFilter>(app: &mut App) -> Notice<C, F> {
    app.insert_resource(Stale::<C> { entities: BTreeSet::new(), generation: 0, component: PhantomData });
    app.add_observer(|removed: On<Remove, C>, mut stale: ResMut<Stale<C>>| stale.mark(removed.entity));
    |changed, mut stale| changed.iter().for_each(|entity| stale.mark(entity))
}
