//! Formations that follow a leader. The slots are laid out again whenever the leader has moved or turned enough, and
//! the leader and the members adjust their speeds to each other.

use glam::Vec2;

use super::matching::{improve, match_slots};
use super::members::{member_move, slot_spacing, watch_slots};
use super::state::{ActiveFormation, FormationMember};
use crate::crowd::agents::{AgentBody, Agents};
use crate::crowd::api::{AgentId, AgentState, FormationId};
use crate::crowd::moves::MoveContext;
use crate::math::geometry::{greater, lesser, to_xz};

/// The slots are laid out again once the cosine of the leader's turn is under this, which is 15 degrees.
const TURN: f32 = 0.966;
/// While the leader moves, each slot lies this many refresh distances ahead of its true place, and its member keeps as
/// far behind. The member thus never catches up with its slot and stops.
const LEAD: f32 = 2.0;
/// A leader goes at this share of its slowest member's speed, so that all can catch up.
const LEADER_SPEED: f32 = 0.9;
/// As a member's lag grows from one spacing to three, the leader slows down to this share.
const SLOWEST_LEADER_SPEED: f32 = 0.5;

/// Lets a tick pass for a formation. Returns false if its leader is gone.
pub fn follow_leader(cx: &mut MoveContext, id: FormationId, formation: &mut ActiveFormation, leader: AgentId) -> bool {
    let Ok(leader) = cx.agents.index(leader) else { return false };
    let body = cx.agents.bodies[leader];
    if body.has_place() {
        refresh_slots(cx, formation, &body);
        keep_together(cx.agents, formation, leader);
        watch_slots(cx, id, formation);
    }
    body.state != AgentState::Disabled
}

fn refresh_slots(cx: &mut MoveContext, formation: &mut ActiveFormation, leader: &AgentBody) {
    let heading =
        to_xz(leader.facing).normalize_or(if formation.heading == Vec2::ZERO { Vec2::Y } else { formation.heading });
    let least_speed = if formation.is_marching { 0.1 } else { 0.3 };
    let is_marching = leader.state == AgentState::OnMesh && leader.velocity.length() > least_speed;
    let has_turned = heading.dot(formation.heading) < TURN;

    if formation.is_stale
        || formation.members.iter().any(|member| member.slot.is_none())
        || leader.destination().distance(formation.anchor) >= formation.shape.refresh_distance
        || has_turned
        || is_marching != formation.is_marching
    {
        let swaps = has_turned && formation.heading != Vec2::ZERO;
        (formation.anchor, formation.heading) = (leader.destination(), heading);
        (formation.is_marching, formation.is_stale, formation.is_formed) =
            (is_marching, false, formation.is_formed && !is_marching);
        let spacing = slot_spacing(cx.agents, formation);
        assign_slots(cx.agents, formation, spacing, swaps);
        formation.members.iter().for_each(|member| _ = send_to_slot(cx, formation, spacing, member));
    }
}

/// Gives the free slots to the members that have none, or whose slot is gone. With `swaps`, two members whose ways
/// would cross exchange slots, so that the wings stay where they are when the leader turns about.
fn assign_slots(agents: &Agents, formation: &mut ActiveFormation, spacing: f32, swaps: bool) {
    let count = formation.members.len();
    formation.members.iter_mut().for_each(|member| member.slot = member.slot.filter(|&slot| slot < count));
    let (shape, anchor, heading) = (&formation.shape, to_xz(formation.anchor), formation.heading);
    let spot = |slot: usize| anchor + turned(shape.offset(slot, count) * spacing, heading);
    let at = |member: &FormationMember| to_xz(agents.bodies[member.request.agent.index()].position);
    if formation.members.iter().any(|member| member.slot.is_none()) {
        let mut is_taken = vec![false; count];
        formation.members.iter().filter_map(|member| member.slot).for_each(|slot| is_taken[slot] = true);
        let free: Vec<usize> = (0..count).filter(|&slot| !is_taken[slot]).collect();
        let starts: Vec<Vec2> = formation.members.iter().filter(|member| member.slot.is_none()).map(at).collect();
        let chosen = match_slots(&starts, &Vec::from_iter(free.iter().take(starts.len()).map(|&slot| spot(slot))));
        let newcomers = formation.members.iter_mut().filter(|member| member.slot.is_none());
        newcomers.zip(chosen).for_each(|(member, k)| member.slot = Some(free[k]));
    }
    if swaps {
        let pair = |member: &FormationMember| [at(member), spot(member.slot.unwrap_or(0))];
        improve(&mut formation.members, spacing, pair, |a, b| std::mem::swap(&mut a.slot, &mut b.slot));
    }
}

fn send_to_slot(
    cx: &mut MoveContext,
    formation: &ActiveFormation,
    spacing: f32,
    member: &FormationMember,
) -> Option<()> {
    let index = member.request.agent.index();
    let lead = if formation.is_marching { LEAD * formation.shape.refresh_distance } else { 0.0 };
    let offset = formation.shape.offset(member.slot?, formation.members.len()) * spacing + Vec2::Y * lead;
    let space = cx.agents.space(index);
    let centre = space.nearest(formation.anchor, cx.settings.snap);
    let goal = centre.map_or(formation.anchor, |centre| space.beside(centre, formation.heading, offset).position);
    let active = cx.agents.any_move_mut(member.request).ok()?;
    active.shift_goal(goal);
    active.leg = 0;
    member_move(cx.agents, member)?;
    cx.start_walking(index);
    Some(())
}

/// Paces the members by the leader, and the leader by the members.
fn keep_together(agents: &mut Agents, formation: &ActiveFormation, leader: usize) {
    let (speed, at) = (agents.bodies[leader].velocity.length(), agents.bodies[leader].destination());
    let (aim, mut slowest, mut furthest) = (LEAD * formation.shape.refresh_distance, f32::INFINITY, 0.0);
    for member in &formation.members {
        let Some((index, active)) = member_move(agents, member) else { continue };
        let body = &agents.bodies[index];
        let lag = if active.wait.is_some() { 0.0 } else { body.remaining } + at.distance(formation.anchor);
        let own = agents.params[index].speed;
        if !(body.is_stopped || active.is_paused || own == 0.0) {
            (slowest, furthest) = (lesser(slowest, own), greater(furthest, lag - aim));
        }
        agents.bodies[index].pace.set(formation.is_marching.then(|| speed * (lag / aim).max(0.25)));
    }
    let share = LEADER_SPEED
        - (LEADER_SPEED - SLOWEST_LEADER_SPEED)
            * ((furthest / slot_spacing(agents, formation) - 1.0) / 2.0).clamp(0.0, 1.0);
    let active = agents.move_states[leader].active.as_ref();
    // A leader that follows another already has a pace.
    let own = agents.bodies[leader]
        .pace
        .get()
        .filter(|_| active.is_some_and(|it| it.is_member() || it.request.keep_following));
    agents.bodies[leader]
        .pace
        .set(Some(lesser(own.unwrap_or(f32::INFINITY), share * slowest)).filter(|pace| pace.is_finite()));
}

/// Turns an offset, given as metres to the right and ahead, into one along the world's axes.
pub fn turned(offset: Vec2, heading: Vec2) -> Vec2 {
    heading.perp() * offset.x + heading * offset.y
}
