//! Converts the agents of a snapshot. Version 1 had four parallel lists, of settings, bodies, routes and moves, which
//! become one record for each agent.

use std::collections::BTreeMap;

use super::layout::*;
use crate::error::Error;
use crate::file::{Reader, Writer, require};

/// A polygon's number, and a point on it.
pub const MESH_POINT: Layout = Bytes(20);

const SETTINGS: Layout = Record(&[Bytes(65), FILTER, U8, U8]);
const TARGET: Layout = Variants(&[VEC3, U64, Record(&[List(&Bytes(16)), U8]), List(&VEC3), U64]);
/// The variant of `TARGET` that is a patrol.
const PATROL: u8 = 2;
const PROJECTION: Layout = Variants(&[NOTHING, F32, F32, VEC3]);
const FACING: Layout = Variants(&[NOTHING, VEC3, U64, NOTHING]);
const MOVE_OPTIONS: Layout = Record(&[F32, Bytes(5), PROJECTION, FACING, Optional(&F32), Bytes(17), U8, F32, F32]);

/// The values of an agent's state in which it has a place on the mesh, or is on its way to one.
const ON_MESH: u8 = 0;
const ON_LINK: u8 = 1;
const STEPPING_OUT: u8 = 2;

struct OldAgentBody<'a> {
    agent_type: u8,
    state: u8,
    position: &'a [u8],
    velocity: &'a [u8],
    facing: &'a [u8],
    destination: &'a [u8],
    seconds_left: f32,
    next_corner: u64,
    is_stopped: bool,
    /// A key shared by all agents that head for one goal or have gathered at it; 0 for none.
    goal: u64,
}

/// An agent's move and its crossing, which are in the layout of version 2 already.
struct ConvertedActivity {
    generation: u32,
    is_alive: bool,
    has_move: bool,
    is_covered: bool,
    bytes: Writer,
}

pub fn convert_agents(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    let (settings, bodies) = (input.list(|input| SETTINGS.take(input))?, input.list(read_body)?);
    let (routes, activities) = (input.list(read_route)?, input.list(read_activity)?);
    List(&U32).skip(input)?;
    require([settings.len(), routes.len(), activities.len()] == [bodies.len(); 3], "an agent is not whole")?;
    let movers = (0..bodies.len()).rev().filter(|&index| activities[index].has_move && bodies[index].goal != 0);
    let movers: BTreeMap<u64, u32> = movers.map(|index| (bodies[index].goal, index as u32)).collect();
    out.u32(bodies.len() as u32);
    for (index, (body, activity)) in bodies.iter().zip(&activities).enumerate() {
        out.u32(activity.generation);
        out.option(Some(body).filter(|_| activity.is_alive), |out, body| {
            out.bytes(settings[index]);
            // No agent kept its place, waited at doors or had an altitude.
            out.put(&[false; 3]);
            write_body(out, body, activity.is_covered);
            out.bytes(body.destination);
            out.put(&movers.get(&body.goal).copied().filter(|_| !activity.has_move));
            let passed = body.next_corner.min(routes[index].len() as u64) as usize;
            out.list(&routes[index][passed..], |out, corner| corner.iter().for_each(|bytes| out.bytes(bytes)));
            out.bytes(&activity.bytes.0);
            // No move was set aside, no agent was steered, and no door was announced.
            out.put(&(false, false, 0u32));
        });
    }
    Ok(())
}

fn read_body<'a>(input: &mut Reader<'a>) -> Result<OldAgentBody<'a>, Error> {
    let (agent_type, state, _polygon, mesh_position) = (input.u8()?, input.u8()?, input.u64()?, VEC3.take(input)?);
    let (position, _before, velocity) = (VEC3.take(input)?, VEC3.take(input)?, VEC3.take(input)?);
    Record(&[VEC3, VEC3, Optional(&F32), F32]).skip(input)?;
    let facing = VEC3.take(input)?;
    Variants(&[NOTHING, NOTHING, VEC3]).skip(input)?;
    let (transit, next_corner): (f32, u64) = input.get()?;
    Record(&[F32, Optional(&F32), U8]).skip(input)?;
    let (is_stopped, _flags, goal) = (input.bool()?, input.take(4)?, input.u64()?);
    // The rest is what avoidance remembered, and the narrow passages ahead.
    Record(&[Optional(&U32), Bytes(14), Optional(&F32), Bytes(2), Optional(&U32)]).skip(input)?;
    Record(&[Optional(&F32), Optional(&Bytes(44)), Optional(&Bytes(44))]).skip(input)?;
    let destination = if matches!(state, ON_MESH | ON_LINK | STEPPING_OUT) { mesh_position } else { position };
    let seconds_left = if matches!(state, ON_LINK | STEPPING_OUT) { transit } else { 0.0 };
    Ok(OldAgentBody {
        agent_type,
        state,
        position,
        velocity,
        facing,
        destination,
        seconds_left,
        next_corner,
        is_stopped,
        goal,
    })
}

fn write_body(out: &mut Writer, body: &OldAgentBody, is_covered: bool) {
    out.put(&[body.agent_type, body.state]);
    [body.position, body.velocity, body.facing, body.destination].into_iter().for_each(|bytes| out.bytes(bytes));
    out.put(&(body.seconds_left, body.is_stopped, is_covered));
}

/// Each corner's position, and the link that leads on from it.
fn read_route<'a>(input: &mut Reader<'a>) -> Result<Vec<[&'a [u8]; 2]>, Error> {
    let corners = input.list(|input| {
        let (position, _measures, link) = (VEC3.take(input)?, input.take(12)?, Optional(&U64).take(input)?);
        Record(&[Optional(&U32), U8]).skip(input).map(|()| [position, link])
    })?;
    Record(&[List(&VEC3), F32, U8, U8, VEC3, VEC3, VEC2, VEC2]).skip(input).map(|()| corners)
}

fn read_activity(input: &mut Reader) -> Result<ConvertedActivity, Error> {
    let (generation, is_alive, mut bytes) = (input.u32()?, input.bool()?, Writer::default());
    let has_move = convert_option(input, &mut bytes, convert_move)?.is_some();
    // The search that it waited for, and a goal that was found unreachable.
    Record(&[Optional(&U8), U8, U8, Optional(&Bytes(24))]).skip(input)?;
    // A ticket keeps its link, its number and its direction. Whether it is granted follows from those.
    convert_option(input, &mut bytes, |input, out| Bytes(17).copy(input, out).and_then(|()| U8.skip(input)))?;
    convert_option(input, &mut bytes, convert_crossing)?;
    Ok(ConvertedActivity { generation, is_alive, has_move, is_covered: input.bool()?, bytes })
}

fn convert_move(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    copy_id_without_agent(input, out)?;
    convert_request(input, out)?;
    // Its three clocks, whether it is paused and admitted, and its goal.
    Record(&[Bytes(20), U8, U8, VEC3]).copy(input, out)?;
    Record(&[VEC3, F32, Bytes(3), U32, Optional(&U64)]).skip(input)?;
    // A patrol's legs so far, and its wait.
    Record(&[U64, Optional(&F32)]).copy(input, out)?;
    // No move kept following, so none was in range.
    out.put(&false);
    // When the path is renewed, and what noticed that the agent was stuck.
    Record(&[Bytes(20), Bytes(42)]).skip(input)
}

fn convert_request(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    let target = TARGET.take(input)?;
    out.bytes(target);
    if target[0] == PATROL {
        // It does not resume at its nearest waypoint.
        out.put(&false);
    }
    // It has no range and no eye height, does not keep following, and has no offset.
    MOVE_OPTIONS.copy(input, out).map(|()| out.put(&([0.0f32; 2], false, [0.0f32; 3])))
}

fn convert_crossing(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    copy_id_without_agent(input, out)?;
    U64.copy(input, out)?;
    copy_id_without_agent(input, out)?;
    Record(&[VEC3, U8, VEC3, F32, U8, U8]).copy(input, out)
}

/// The id of a move or a crossing loses its agent, since that is the one that it is stored with.
fn copy_id_without_agent(input: &mut Reader, out: &mut Writer) -> Result<(), Error> {
    U64.copy(input, out).and_then(|()| U64.skip(input))
}
