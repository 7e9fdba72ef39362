//! The crowd's private state, field by field, with which a snapshot goes on with the same bits.
//!
//! Searches and flow fields are stored as what was asked of them, and are made again.

mod fields;

use std::sync::Arc;

use super::Snapshot;
use super::check::{check_agents, has_place, is_near};
use crate::crowd::state::{Agents, Flow, Flows, Searches, Slot};
use crate::error::Error;
use crate::file::{Cache, Reader, Writer, damaged, require};
use crate::mesh::{MeshPoint, NavMesh};
use crate::search::Field;
use crate::world::{VersionStore, WorldSnapshot};

/// Raise the version with any change to the layout or the meaning of what this module, `world/store/exact.rs` or
/// [`VersionStore::write_exact`] stores. A snapshot of another version then goes on from its content alone.
pub const EXACT: Cache = Cache { tag: *b"exct", version: 4 };

pub fn write(out: &mut Writer, snapshot: &Snapshot, version_store: &mut VersionStore) {
    let Snapshot { world: _, settings, agents, searches, tickets, lanes, flows, society, counters, log } = snapshot;
    out.list(&agents.meshes, |out, mesh| version_store.put(out, mesh));
    version_store.put_volume(out, agents.volume.as_ref());
    write_agents(out, agents);
    write_searches(out, searches, |out, slot| match slot.flying() {
        Some(flight) => version_store.put_volume(out, Some(flight.volume())),
        None => version_store.put(out, slot.search.mesh()),
    });
    write_flows(out, flows);
    out.put(settings);
    out.put(tickets);
    out.put(lanes);
    out.put(society);
    out.put(counters);
    out.put(log);
}

pub fn read(input: &mut Reader, world: WorldSnapshot, version_store: &VersionStore) -> Result<Snapshot, Error> {
    let agents = read_agents(input, version_store)?;
    check_agents(&agents, world.world())?;
    let snapshot = Snapshot {
        searches: read_searches(input, version_store, &agents)?,
        flows: read_flows(input, &agents.meshes)?,
        settings: input.get()?,
        tickets: input.get()?,
        lanes: input.get()?,
        society: input.get()?,
        counters: input.get()?,
        log: input.get()?,
        world,
        agents,
    };
    snapshot.check().map(|()| snapshot)
}

pub fn write_agents(out: &mut Writer, agents: &Agents) {
    let Agents {
        meshes: _,
        volume: _,
        tick,
        dt,
        specs,
        bodies,
        walks,
        minds,
        free,
        touches,
        near,
        is_asleep,
        has_news,
        census,
    } = agents;
    out.put(&(*tick, *dt));
    out.put(specs);
    out.put(bodies);
    out.put(walks);
    out.put(minds);
    out.put(free);
    out.put(touches);
    out.put(near);
    out.put(is_asleep);
    out.put(&(*has_news, *census));
}

fn read_agents(input: &mut Reader, version_store: &VersionStore) -> Result<Agents, Error> {
    Ok(Agents {
        meshes: input.list(|input| version_store.get(input))?,
        volume: version_store.get_volume(input)?,
        tick: input.get()?,
        dt: input.get()?,
        specs: input.get()?,
        bodies: input.get()?,
        walks: input.get()?,
        minds: input.get()?,
        free: input.get()?,
        touches: input.get()?,
        near: input.get()?,
        is_asleep: input.get()?,
        has_news: input.get()?,
        census: input.get()?,
    })
}

pub fn write_searches(out: &mut Writer, searches: &Searches, mut write_space: impl FnMut(&mut Writer, &Slot)) {
    let Searches { queue, long_queue, slots, turn, debt, enclosures } = searches;
    out.put(queue);
    out.put(long_queue);
    out.put(&(*turn, *debt));
    out.put(enclosures);
    for slot @ Slot { search: _, flight: _, job, outline, missed, recipe } in slots {
        out.option(job.as_ref(), |out, job| {
            out.put(job);
            out.put(outline);
            out.put(missed);
            out.put(recipe);
            write_space(out, slot);
        });
    }
}

fn read_searches(input: &mut Reader, version_store: &VersionStore, agents: &Agents) -> Result<Searches, Error> {
    let mut searches = Searches::new(&agents.meshes[0]);
    (searches.queue, searches.long_queue) = input.get()?;
    (searches.turn, searches.debt, searches.enclosures) = input.get()?;
    for slot in &mut searches.slots {
        input.option(|input| {
            (slot.job, slot.outline, slot.missed, slot.recipe) =
                (Some(input.get()?), input.get()?, input.get()?, input.get()?);
            let budgets = std::mem::take(&mut slot.recipe.budgets);
            restart(slot, input, version_store)?;
            budgets.into_iter().for_each(|budget| _ = slot.step(budget));
            Ok(())
        })?;
    }
    Ok(searches)
}

fn restart(slot: &mut Slot, input: &mut Reader, version_store: &VersionStore) -> Result<(), Error> {
    let Some(radius) = slot.recipe.radius else {
        let mesh = version_store.get(input)?;
        let is_on_mesh = slot.recipe.ends.iter().all(|&end| has_place(&mesh, end));
        return require(is_on_mesh, "a search is off the mesh").map(|()| slot.start(&mesh));
    };
    let volume = version_store.get_volume(input)?.ok_or_else(|| damaged("a volume is missing"))?;
    require(slot.recipe.ends.iter().all(|end| is_near(end.position)), "a flight is out of range")?;
    crate::flight::search::check_altitude(slot.recipe.altitude)
        .and(volume.check_radius(radius))
        .map_err(damaged)
        .map(|()| slot.start_flight(&volume))
}

pub fn write_flows(out: &mut Writer, flows: &Flows) {
    out.u64(flows.made);
    out.list(&flows.fields, |out, Flow { number, kind, filter, choices, field }| {
        out.put(&(*number, *kind, field.expansions));
        out.put(filter);
        out.put(choices);
        out.put(&field.goals);
    });
}

fn read_flows(input: &mut Reader, meshes: &[NavMesh]) -> Result<Flows, Error> {
    let made = input.u64()?;
    let fields = input.list(|input| {
        let (number, kind, expansions) = input.get::<(u64, crate::world::AgentType, u64)>()?;
        let (filter, choices, goals): (_, Option<Arc<[_]>>, Vec<Option<MeshPoint>>) = input.get()?;
        let mesh = meshes.get(kind.index()).ok_or_else(|| damaged("a flow field has no mesh"))?;
        let is_whole = goals.len() == choices.as_ref().map_or(1, |choices| choices.len());
        require(is_whole && goals.iter().flatten().all(|&goal| has_place(mesh, goal)), "a flow field's goal is wrong")?;
        let mut field = Field::new(mesh.0.rules(&filter));
        field.start(&mesh.0, mesh.0.rules(&filter), goals.into_iter());
        field.grow(&mesh.0, f32::INFINITY, expansions);
        Ok(Flow { number, kind, filter, choices, field: Arc::new(field) })
    })?;
    Ok(Flows { fields, made })
}
