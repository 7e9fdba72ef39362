//! Group orders: a selection of agents goes to a place, and forms up there.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};

use super::layout::lay_out;
use super::leaders::turned;
use super::matching::match_slots;
use super::members::{member_move, watch_slots, widest_agent};
use super::selection::Selection;
use super::slot_changes::revise_slots;
use super::state::{ActiveFormation, FormationMember, Formations};
use crate::crowd::agents::Agents;
use crate::crowd::api::{Cause, Driver, Facing, Formation, FormationId, GroupOrder, Move, Pattern, RequestId, Target};
use crate::crowd::moves::{MoveContext, OldMove};
use crate::error::Error;
use crate::limits::MAX_GROUP;
use crate::math::geometry::{from_xz, greater, lesser, to_xz};

/// A member is at its slot within this many metres.
const ACCEPT: f32 = 0.1;
/// A group keeps the way that it faces if it moves less than this many spacings plus its own width.
const SHORT_STEP: f32 = 2.0;
/// Members that have less far to go slow down, but to no less than this share of the slowest member's speed.
const LEAST_PACE: f32 = 0.7;

impl Formations {
    /// Carries out [`Crowd::start_moves_in_formation`](crate::Crowd::start_moves_in_formation).
    pub fn start_group_order(
        &mut self,
        cx: &mut MoveContext,
        selection: Selection,
        shape: Formation,
    ) -> Result<GroupOrder, Error> {
        let Selection { indices, goal, request } = selection;
        if !(1..=MAX_GROUP).contains(&indices.len()) || BTreeSet::from_iter(&indices).len() < indices.len() {
            let cause =
                format!("of a formation must be from 1 to {MAX_GROUP} different ones, not these {}", indices.len());
            return Err(Error::value("agents", cause));
        }
        let spacing =
            shape.spacing_for(indices.iter().fold(0.0, |most, &index| cx.agents.params[index].radius.max(most)));
        let heading = group_heading(cx.agents, &indices, &request, goal, spacing);
        let widest = widest_agent(cx.agents, &indices).unwrap_or(indices[0]);
        let slots = cx.project(widest, goal, request.projection).map_or(vec![goal; indices.len()], |centre| {
            let behind = (shape.pattern == Pattern::Line).then_some(heading * -spacing);
            lay_out(
                &cx.agents.space(widest),
                centre,
                &offsets(&shape, indices.len(), spacing, heading),
                spacing,
                behind,
            )
        });
        let facing =
            if request.facing == Facing::Ahead { Facing::OnArrival(from_xz(heading, 0.0)) } else { request.facing };
        let id = self.add(ActiveFormation { heading, ..ActiveFormation::new(shape, None) });
        let requests = self.send_group(cx, id, &indices, &Move { facing, ..request }, &slots)?;
        Ok(GroupOrder { formation: id, requests })
    }

    /// Gives each agent a move to one of the slots, and returns the moves in the agents' order.
    fn send_group(
        &mut self,
        cx: &mut MoveContext,
        id: FormationId,
        indices: &[usize],
        request: &Move,
        slots: &[Vec3],
    ) -> Result<Vec<RequestId>, Error> {
        let starts = Vec::from_iter(indices.iter().map(|&index| to_xz(cx.agents.bodies[index].position)));
        let chosen = match_slots(&starts, &Vec::from_iter(slots.iter().map(|&slot| to_xz(slot))));
        let formation = self.get_mut(id)?;
        for (&index, slot) in indices.iter().zip(chosen) {
            let most = if cx.agents.params[index].driver == Driver::Crowd { ACCEPT } else { f32::INFINITY };
            let own =
                Move { target: Target::Point(slots[slot]), accept: lesser(request.accept, most), ..request.clone() };
            own.validate()?;
            let mut active = cx.new_move(index, own)?;
            active.request.target = Target::Slot(id);
            formation.members.push(FormationMember { request: active.id, slot: Some(slot) });
            cx.begin_move(index, active, OldMove::Replace);
        }
        let requests = formation.members.iter().map(|member| member.request).collect();
        // Sorting across the heading puts members that may swap slots near each other in the list.
        let across =
            |member: &FormationMember| member.slot.map_or(0.0, |slot| to_xz(slots[slot]).perp_dot(formation.heading));
        formation.members.sort_by(|a, b| across(a).total_cmp(&across(b)));
        Ok(requests)
    }
}

/// The way that a group is to face.
fn group_heading(agents: &Agents, indices: &[usize], request: &Move, goal: Vec3, spacing: f32) -> Vec2 {
    let (bodies, count) = (|| indices.iter().map(|&index| &agents.bodies[index]), indices.len() as f32);
    let way = bodies().fold(Vec2::ZERO, |sum, body| sum + to_xz(goal - body.position)) / count;
    let facing = bodies().fold(Vec2::ZERO, |sum, body| sum + to_xz(body.facing)) / count;
    let width = bodies().fold(0.0, |most, body| greater(most, to_xz(goal - body.position).distance(way)));
    let is_step =
        facing.length() > 0.9 && way.length() < SHORT_STEP * spacing + lesser(width, 2.0 * SHORT_STEP * spacing);
    let asked = match request.facing {
        Facing::OnArrival(direction) => to_xz(direction),
        Facing::Point(focus) => to_xz(focus - goal),
        Facing::Agent(id) => agents.index(id).map_or(Vec2::ZERO, |other| to_xz(agents.bodies[other].position - goal)),
        Facing::Ahead | Facing::Game => Vec2::ZERO,
    };
    [asked, if is_step { facing } else { way }, facing].into_iter().find_map(Vec2::try_normalize).unwrap_or(Vec2::Y)
}

/// Lets a tick pass for a group order. Returns false once the order is over.
pub fn update_group(cx: &mut MoveContext, id: FormationId, formation: &mut ActiveFormation) -> bool {
    revise_slots(cx, formation);
    pace_group(cx.agents, formation);
    watch_slots(cx, id, formation);
    if formation.is_formed {
        formation.members.drain(..).for_each(|member| dismiss(cx, member));
    }
    !formation.members.is_empty()
}

/// Paces the members so that all arrive at about the same time. A member in a queue or a lane is not slowed, since it
/// would hold up the rest.
fn pace_group(agents: &mut Agents, formation: &ActiveFormation) {
    let (mut seconds, mut slowest) = (0.0, f32::INFINITY);
    for (index, _) in formation.members.iter().filter_map(|member| member_move(agents, member)) {
        let (speed, body) = (agents.params[index].speed, &agents.bodies[index]);
        if speed > 0.0 && !body.is_held() {
            (seconds, slowest) = (greater(seconds, body.remaining / speed), lesser(slowest, speed));
        }
    }
    for member in &formation.members {
        let Some((index, _)) = member_move(agents, member) else { continue };
        let body = &mut agents.bodies[index];
        let is_free = seconds > 0.0 && !body.avoidance.is_queueing && body.claims.held().is_none();
        body.pace.set(is_free.then(|| greater(body.remaining / seconds, LEAST_PACE * slowest)));
    }
}

/// Ends a member's move with the outcome of its route. A move that is set aside becomes a plain move to the slot, and so
/// does that of a member that others have pushed far off its slot.
fn dismiss(cx: &mut MoveContext, member: FormationMember) {
    let index = member.request.agent.index();
    let halt = member_move(cx.agents, &member).zip(cx.agents.move_states[index].halt.get());
    let has_strayed = halt.is_some_and(|((_, active), halt)| {
        let distance = cx.agents.bodies[index].position.distance(active.target_point);
        halt.cause == Cause::Arrived && distance > active.reach + 2.0 * cx.agents.params[index].radius
    });
    if let Some((_, halt)) = halt.filter(|_| !has_strayed) {
        return cx.finish(index, halt.result, halt.cause);
    }
    let Ok(active) = cx.agents.any_move_mut(member.request) else { return };
    active.request.target = Target::Point(active.goal);
    if has_strayed {
        cx.start_walking(index);
    }
}

/// The offsets from the middle of a formation to its slots, as seen from above.
fn offsets(shape: &Formation, count: usize, spacing: f32, heading: Vec2) -> Vec<Vec2> {
    let offset = |slot: usize| turned(shape.offset_in_group(slot, count) * spacing, heading);
    let middle = (0..count).map(offset).sum::<Vec2>() / count as f32;
    (0..count).map(|slot| offset(slot) - middle).collect()
}
