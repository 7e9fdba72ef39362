//! The crowd's private state, field by field, with which a snapshot goes on with the same bits.
//!
//! Searches and flow fields are stored as what was asked of them, and are made again.

mod fields;

use std::sync::Arc;

use glam::Vec3;

use crate::crowd::agents::Agents;
use crate::crowd::formations::Formations;
use crate::crowd::moves::Admission;
use crate::crowd::obstacles::LooseObstacle;
use crate::crowd::routing::{Congestion, FlowCache, SharedField};
use crate::crowd::searches::{SearchQueue, SearchSlot};
use crate::crowd::snapshot::check::{check_agents, is_near, is_on_mesh};
use crate::crowd::snapshot::state::Snapshot;
use crate::crowd::traffic::{LaneSet, LinkQueues};
use crate::error::Error;
use crate::file::{CacheSection, Reader, Writer, damaged, require};
use crate::mesh::{MeshPoint, NavMesh};
use crate::search::CostField;
use crate::world::{VersionStore, WorldSnapshot};

/// Raise the version with any change to the layout or the meaning of what this module, `world/store/exact.rs` or
/// [`VersionStore::write_exact`] stores. A snapshot of another version then goes on from its content alone.
pub const EXACT: CacheSection = CacheSection { tag: *b"exct", version: 6 };

pub fn write(out: &mut Writer, snapshot: &Snapshot, version_store: &mut VersionStore) {
    let Snapshot {
        world: _,
        surveys: _,
        settings,
        agents,
        searches,
        links,
        lanes,
        flows,
        observers,
        obstacles,
        congestion,
        formations,
        admission,
        next_request,
        log,
    } = snapshot;
    out.list(&agents.meshes, |out, mesh| version_store.put_mesh(out, mesh));
    version_store.put_volume(out, agents.volume.as_ref());
    write_agents(out, agents);
    write_searches(out, searches, |out, slot| match slot.flying() {
        Some(flight) => version_store.put_volume(out, Some(flight.volume())),
        None => version_store.put_mesh(out, slot.search.mesh()),
    });
    write_flows(out, flows);
    out.put(settings);
    SharedState { links, lanes, observers, obstacles, congestion, formations, admission, next_request: *next_request }
        .write(out);
    out.put(log);
}

pub fn read(input: &mut Reader, world: WorldSnapshot, version_store: &VersionStore) -> Result<Snapshot, Error> {
    let agents = read_agents(input, version_store)?;
    check_agents(&agents, world.world())?;
    let (searches, flows) = (read_searches(input, version_store, &agents)?, read_flows(input, &agents.meshes)?);
    let settings = input.get()?;
    // These are in the order of `SharedState::write`.
    let (tickets, lanes) = input.get()?;
    let (observers, obstacles, congestion) = input.get()?;
    let (by_id, admission) = input.get()?;
    let (next_request, next_crossing) = input.get()?;
    let (ticket_count, next_id) = input.get()?;
    let (links, formations) = (LinkQueues { tickets, ticket_count, next_crossing }, Formations { by_id, next_id });
    let log = input.get()?;
    let snapshot = Snapshot {
        world,
        surveys: Default::default(),
        settings,
        agents,
        searches,
        links,
        lanes,
        flows,
        observers,
        obstacles,
        congestion,
        formations,
        admission,
        next_request,
        log,
    };
    snapshot.check().map(|()| snapshot)
}

pub fn write_agents(out: &mut Writer, agents: &Agents) {
    let Agents {
        meshes: _,
        volume: _,
        tick,
        dt,
        params,
        bodies,
        routes,
        move_states,
        free,
        touches,
        near,
        is_asleep,
        is_dirty,
        summary,
        positions: _,
    } = agents;
    out.put(&(*tick, *dt));
    out.put(params);
    out.put(bodies);
    out.put(routes);
    out.put(move_states);
    out.put(free);
    out.put(touches);
    out.put(near);
    out.put(is_asleep);
    out.put(&(*is_dirty, *summary));
}

fn read_agents(input: &mut Reader, version_store: &VersionStore) -> Result<Agents, Error> {
    Ok(Agents {
        meshes: input.list(|input| version_store.get_mesh(input))?,
        volume: version_store.get_volume(input)?,
        tick: input.get()?,
        dt: input.get()?,
        params: input.get()?,
        bodies: input.get()?,
        routes: input.get()?,
        move_states: input.get()?,
        free: input.get()?,
        touches: input.get()?,
        near: input.get()?,
        is_asleep: input.get()?,
        is_dirty: input.get()?,
        summary: input.get()?,
        positions: Default::default(),
    })
}

pub fn write_searches(out: &mut Writer, searches: &SearchQueue, mut write_space: impl FnMut(&mut Writer, &SearchSlot)) {
    let SearchQueue { queue, long_queue, slots, turn, debt, enclosures } = searches;
    out.put(queue);
    out.put(long_queue);
    out.put(&(*turn, *debt));
    out.put(enclosures);
    for slot @ SearchSlot { search: _, flight: _, job, portals, missed, inputs } in slots {
        out.option(job.as_ref(), |out, job| {
            out.put(job);
            out.put(portals);
            out.put(missed);
            out.put(inputs);
            write_space(out, slot);
        });
    }
}

fn read_searches(input: &mut Reader, version_store: &VersionStore, agents: &Agents) -> Result<SearchQueue, Error> {
    let mut searches = SearchQueue::new(&agents.meshes[0]);
    (searches.queue, searches.long_queue) = input.get()?;
    (searches.turn, searches.debt, searches.enclosures) = input.get()?;
    for slot in &mut searches.slots {
        input.option(|input| {
            let job = input.get()?;
            (slot.job, slot.portals, slot.missed, slot.inputs) = (Some(job), input.get()?, input.get()?, input.get()?);
            let budgets = std::mem::take(&mut slot.inputs.budgets);
            restart(slot, input, version_store)?;
            budgets.into_iter().for_each(|budget| _ = slot.step(budget));
            Ok(())
        })?;
    }
    Ok(searches)
}

fn restart(slot: &mut SearchSlot, input: &mut Reader, version_store: &VersionStore) -> Result<(), Error> {
    let Some(radius) = slot.inputs.radius else {
        let mesh = version_store.get_mesh(input)?;
        let are_on_mesh = slot.inputs.ends.iter().all(|&end| is_on_mesh(&mesh, end));
        return require(are_on_mesh, "a search is off the mesh").map(|()| slot.start(&mesh));
    };
    let volume = version_store.get_volume(input)?.ok_or_else(|| damaged("a volume is missing"))?;
    require(slot.inputs.ends.iter().all(|end| is_near(end.position)), "a flight is out of range")?;
    crate::flight::search::check_altitude(slot.inputs.altitude)
        .and(volume.check_radius(radius))
        .map_err(damaged)
        .map(|()| slot.start_flight(&volume))
}

pub fn write_flows(out: &mut Writer, flows: &FlowCache) {
    out.u64(flows.made);
    out.list(&flows.fields, |out, SharedField { number, agent_type, filter, choices, field }| {
        out.put(&(*number, *agent_type, field.expansions));
        out.put(filter);
        out.put(choices);
        out.put(&field.goals);
    });
}

fn read_flows(input: &mut Reader, meshes: &[NavMesh]) -> Result<FlowCache, Error> {
    let made = input.u64()?;
    let fields = input.list(|input| {
        let (number, agent_type, expansions) = input.get::<(u64, crate::world::AgentType, u64)>()?;
        let (filter, choices, goals): (_, Option<Arc<Vec<_>>>, Vec<Option<MeshPoint>>) = input.get()?;
        let mesh = meshes.get(agent_type.index()).ok_or_else(|| damaged("a flow field has no mesh"))?;
        let is_whole = goals.len() == choices.as_ref().map_or(1, |choices| choices.len());
        require(
            is_whole && goals.iter().flatten().all(|&goal| is_on_mesh(mesh, goal)),
            "a flow field's goal is wrong",
        )?;
        let mut field = CostField::new(mesh.0.rules(&filter));
        field.start(&mesh.0, mesh.0.rules(&filter), goals.into_iter());
        field.grow(&mesh.0, f32::INFINITY, expansions);
        Ok(SharedField { number, agent_type, filter, choices, field: Arc::new(field) })
    })?;
    Ok(FlowCache { fields, made })
}

/// The state that belongs to no single agent, borrowed from a snapshot or from a crowd that is being hashed.
pub struct SharedState<'a> {
    pub links: &'a LinkQueues,
    pub lanes: &'a LaneSet,
    pub observers: &'a Vec<Vec3>,
    pub obstacles: &'a Vec<LooseObstacle>,
    pub congestion: &'a Congestion,
    pub formations: &'a Formations,
    pub admission: &'a Admission,
    pub next_request: u64,
}

impl SharedState<'_> {
    pub fn write(&self, out: &mut Writer) {
        let LinkQueues { tickets, ticket_count, next_crossing } = self.links;
        let Formations { by_id, next_id } = self.formations;
        out.put(tickets);
        out.put(self.lanes);
        out.put(self.observers);
        out.put(self.obstacles);
        out.put(self.congestion);
        out.put(by_id);
        out.put(self.admission);
        out.put(&(self.next_request, *next_crossing));
        out.put(&(*ticket_count, *next_id));
    }
}
