//! Converts the crowd of a snapshot. Its searches, its flow fields and its measurements of queues are dropped.

use super::agents::{MESH_POINT, convert_agents};
use super::layout::*;
use super::world::CHANGES;
use crate::error::Error;
use crate::file::{Reader, Writer};

const AGENT_ID: Layout = Bytes(8);
const REQUEST_ID: Layout = Bytes(16);
const EDGE_COST: Layout = Bytes(24);

/// What was asked of a search: its ends, its filter, a flier's radius, its edge costs and the budgets of its steps.
const SEARCH_REQUEST: Layout = Record(&[MESH_POINT, MESH_POINT, FILTER, Optional(&F32), List(&EDGE_COST), List(&U64)]);
const FLOW_FIELD: Layout = Record(&[U64, U8, U64, FILTER, Optional(&List(&VEC3)), List(&Optional(&MESH_POINT))]);
const SETTINGS: Layout = Record(&[Bytes(65), Optional(&U32)]);

/// The moving obstacles, the plugged ways, the queues, and when those are counted.
const SURROUNDINGS: Layout = Record(&[
    List(&Record(&[U64, SHAPE, VEC3, Bytes(16), VEC3])),
    List(&Record(&[EDGE_COST, AGENT_ID, VEC3])),
    List(&Record(&[EDGE_COST, F32])),
    Bytes(16),
]);
/// A pattern, a spacing and a refresh distance.
const FORMATION: Layout = Record(&[Variants(&[NOTHING, NOTHING, NOTHING, NOTHING, List(&VEC2)]), F32, F32]);

const CAUSE: Layout = {
    const ABORT_REASON: Layout = Variants(&[NOTHING, NOTHING, NOTHING, NOTHING, U32]);
    const CAUSES: [Layout; 20] = {
        let mut causes = [NOTHING; 20];
        (causes[3], causes[4], causes[13], causes[14], causes[15]) = (F32, F32, ABORT_REASON, REQUEST_ID, REQUEST_ID);
        causes
    };
    Variants(&CAUSES)
};
const EVENT_KIND: Layout = Variants(&[
    Record(&[REQUEST_ID, U8, CAUSE, U64, F32]),
    Record(&[REQUEST_ID, U32, CAUSE]),
    Record(&[REQUEST_ID, VEC3]),
    Record(&[REQUEST_ID, U64, U8]),
    Record(&[REQUEST_ID, U64, VEC3, VEC3, U8]),
    Record(&[REQUEST_ID, U64, U8]),
    U8,
]);
/// The events that gain a blocker in version 2: a finished move, a stuck agent and a passed waypoint.
const KINDS_WITH_BLOCKER: [u8; 3] = [0, 1, 3];

pub fn convert(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    // The numbers of the meshes and of the volume that the agents were on.
    Record(&[List(&U32), Optional(&U32)]).skip(input)?;
    // The tick is kept, and the seconds of the last step are not.
    U64.copy(input, out).and_then(|()| F32.skip(input))?;
    convert_agents(input, out)?;
    skip_searches(input)?;
    Record(&[U64, List(&FLOW_FIELD)]).skip(input)?;
    SETTINGS.copy(input, out)?;
    // The queues at links follow from the agents' tickets.
    List(&Bytes(22)).skip(input)?;
    convert_groups(input, out)?;
    // The counts of requests, crossings, tickets and formations.
    let [requests, crossings, _, formations] = input.get::<[u64; 4]>()?;
    out.put(&[requests, crossings, formations]);
    // The time, the events, and how many of those are shown.
    U64.copy(input, out)?;
    convert_list(input, out, convert_event)?;
    U64.copy(input, out)
}

fn convert_event(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    Record(&[U64, U64, AGENT_ID]).copy(input, out)?;
    let kind = EVENT_KIND.take(input)?;
    out.bytes(kind);
    if KINDS_WITH_BLOCKER.contains(&kind[0]) {
        out.put(&false);
    }
    Ok(())
}

fn skip_searches(input: &mut Reader) -> Result<(), Error> {
    const SLOTS: usize = 4;
    Record(&[List(&U32), U64, U64]).skip(input)?;
    (0..SLOTS).try_for_each(|_| input.option(skip_search).map(drop))
}

fn skip_search(input: &mut Reader) -> Result<(), Error> {
    Record(&[U64, U8, VEC3, VEC3, U8, List(&VEC3), CHANGES]).skip(input)?;
    let mut request = *input;
    Record(&[MESH_POINT, MESH_POINT, FILTER]).skip(&mut request)?;
    SEARCH_REQUEST.skip(input)?;
    // A flight names its volume, and a walk its mesh.
    if request.bool()? { Optional(&U32) } else { U32 }.skip(input)
}

/// The observers and the formations.
fn convert_groups(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    List(&VEC3).copy(input, out)?;
    SURROUNDINGS.skip(input)?;
    convert_list(input, out, convert_formation)?;
    // The moves under the cap and those that wait for it follow from the moves themselves.
    Record(&[U32, List(&REQUEST_ID)]).skip(input)
}

fn convert_formation(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    Record(&[U64, FORMATION]).copy(input, out)?;
    // Every formation had a leader.
    out.put(&true);
    AGENT_ID.copy(input, out)?;
    convert_list(input, out, |input, out| {
        REQUEST_ID.copy(input, out)?;
        input.option(Reader::u64).map(|slot| out.put(&slot.and_then(|slot| u32::try_from(slot).ok())))
    })?;
    // None had been reported as formed up.
    out.put(&false);
    // Where the slots were last laid out.
    Record(&[VEC3, VEC2, U8, U8]).skip(input)
}
