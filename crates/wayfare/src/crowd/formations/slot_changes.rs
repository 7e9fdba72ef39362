//! Changes the slots of a group order on the way. Members swap slots so that nobody has to get through the ranks, and a
//! slot that an edit has covered moves to free ground.

use glam::Vec3;

use super::layout::spare_places;
use super::matching::{gain, least_gain, match_slots};
use super::members::{member_move, slot_spacing, widest_agent};
use super::state::{ActiveFormation, FormationMember};
use crate::crowd::agents::{Agents, RouteEnd};
use crate::crowd::api::{AgentState, Cause};
use crate::crowd::moves::MoveContext;
use crate::crowd::space::point_tolerance;
use crate::math::geometry::to_xz;

/// Each slot is looked at once in this many seconds.
const REVISION_SECONDS: f32 = 0.5;
/// Members that meet swap once the one with the right of way has been held up for this many seconds.
const HELD_SECONDS: f32 = 1.0;
/// A member considers this many others on either side of it in the list, which bounds the cost in a large group.
const SWAP_WINDOW: usize = 128;

pub fn revise_slots(cx: &mut MoveContext, formation: &mut ActiveFormation) {
    let (period, spacing) = ((REVISION_SECONDS / cx.agents.dt) as usize + 1, slot_spacing(cx.agents, formation));
    let first = (cx.agents.tick % period as u64) as usize;
    if first == 0 && formation.members.iter().any(|member| is_covered(cx.agents, member)) {
        move_covered_slots(cx, formation, spacing);
    }
    for k in (first..formation.members.len()).step_by(period) {
        let partner = member_in_the_way(cx.agents, formation, k)
            .or_else(|| member_that_crosses(cx.agents, formation, k, spacing));
        partner.and_then(|other| swap_slots(cx, formation, [k, other]));
    }
}

/// A member that must give way to member `k`, as in a corridor, and has either arrived or comes the other way. If the
/// two swap, neither has to pass the other.
fn member_in_the_way(agents: &Agents, formation: &ActiveFormation, k: usize) -> Option<usize> {
    let (index, _) = member_move(agents, &formation.members[k])?;
    let (follower, heading) = (agents.bodies[index].right_of_way.follower.get()?, way_to_slot(agents, index)?);
    let other = formation.members.iter().position(|member| member.request.agent.index == follower)?;
    let (theirs, active) = member_move(agents, &formation.members[other])?;
    let is_in_the_way = match active.wait.get().and(agents.move_states[theirs].halt.get()) {
        Some(halt) => halt.cause == Cause::Arrived,
        None => {
            agents.bodies[index].right_of_way.delay > HELD_SECONDS && way_to_slot(agents, theirs)?.dot(heading) < 0.0
        }
    };
    (is_in_the_way && !active.is_paused && !agents.bodies[theirs].is_stopped).then_some(other)
}

/// The offset to a member's next corner, if it has a route to its slot.
fn way_to_slot(agents: &Agents, index: usize) -> Option<Vec3> {
    let (body, route) = (&agents.bodies[index], &agents.routes[index]);
    route.corners.get(body.cursor).filter(|_| route.ending == RouteEnd::Goal).map(|to| to.position - body.position)
}

/// The member whose way crosses that of member `k` the most, if each sees the other's slot. Swapping with it lets those
/// who come first move up.
fn member_that_crosses(agents: &Agents, formation: &ActiveFormation, k: usize, spacing: f32) -> Option<usize> {
    let ends = |member: &FormationMember| {
        let (index, active) = member_move(agents, member)?;
        let (body, route) = (&agents.bodies[index], &agents.routes[index]);
        let is_direct =
            route.ending == RouteEnd::Goal && body.remaining <= body.position.distance(active.target_point) + spacing;
        let is_free = body.has_place() && !body.is_stopped && !active.is_paused && (is_direct || active.wait.is_some());
        is_free.then_some((index, [to_xz(body.position), to_xz(active.goal)]))
    };
    let (_, own) = ends(&formation.members[k]).filter(|(index, _)| !agents.bodies[*index].is_resting)?;
    let others = k.saturating_sub(SWAP_WINDOW)..(k + SWAP_WINDOW).min(formation.members.len());
    let gains = others.filter_map(|other| Some((other, gain(own, ends(&formation.members[other])?.1))));
    let (best, _) = gains.filter(|offer| offer.1 > least_gain(spacing)).max_by_key(|offer| offer.1.to_bits())?;
    let (a, b) = (member_move(agents, &formation.members[k])?, member_move(agents, &formation.members[best])?);
    let sees = |index: usize, spot: Vec3| agents.space(index).sees(agents.bodies[index].place, spot);
    (sees(a.0, b.1.target_point) && sees(b.0, a.1.target_point)).then_some(best)
}

fn swap_slots(cx: &mut MoveContext, formation: &mut ActiveFormation, [a, b]: [usize; 2]) -> Option<()> {
    let (first, second) = (formation.members[a], formation.members[b]);
    let goals = [member_move(cx.agents, &first)?.1.goal, member_move(cx.agents, &second)?.1.goal];
    (formation.members[a].slot, formation.members[b].slot) = (second.slot, first.slot);
    send_to(cx, first.request.agent.index(), goals[1]);
    send_to(cx, second.request.agent.index(), goals[0]);
    Some(())
}

fn send_to(cx: &mut MoveContext, index: usize, slot: Vec3) {
    cx.agents.move_states[index].active.iter_mut().for_each(|active| active.shift_goal(slot));
    cx.start_walking(index);
}

/// Whether a member's slot is no longer ground. Its last search shows when that is worth testing.
fn is_covered(agents: &Agents, member: &FormationMember) -> bool {
    member_move(agents, member).is_some_and(|(index, active)| {
        let has_shifted = active.goal.distance(active.target_point) > point_tolerance(to_xz(active.goal));
        (has_shifted || agents.routes[index].ending == RouteEnd::Nearest)
            && agents.space(index).under(active.goal).is_none()
    })
}

/// Replaces the slots that are no longer ground by the free places that are nearest to the middle of the others.
fn move_covered_slots(cx: &mut MoveContext, formation: &ActiveFormation, spacing: f32) -> Option<()> {
    let moves = || formation.members.iter().filter_map(|member| member_move(cx.agents, member));
    let space = cx.agents.space(widest_agent(cx.agents, &Vec::from_iter(moves().map(|(index, _)| index)))?);
    let (mut kept, mut covered) = (Vec::new(), Vec::new());
    for (index, active) in moves() {
        match space.under(active.goal) {
            Some(place) => kept.push(place),
            None if space.snap_place(active.goal, 0.0) == Err(AgentState::Unloaded) => {}
            None => covered.push(index),
        }
    }
    let middle = kept.iter().map(|place| place.position).sum::<Vec3>() / kept.len() as f32;
    let centre = kept.iter().min_by_key(|place| place.position.distance_squared(middle).to_bits())?;
    let spare = spare_places(&space, *centre, &kept, spacing, covered.len());
    let starts = Vec::from_iter(covered[..spare.len()].iter().map(|&index| to_xz(cx.agents.bodies[index].position)));
    let chosen = match_slots(&starts, &Vec::from_iter(spare.iter().map(|place| place.at())));
    covered.into_iter().zip(chosen).for_each(|(index, slot)| send_to(cx, index, spare[slot].position));
    Some(())
}
