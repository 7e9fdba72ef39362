//! Formations that follow a leader.

use glam::Vec2;

use super::matching::{improve, match_slots};
use crate::crowd::api::{AgentId, AgentState, FormationId};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Body, Member, Squad};
use crate::math::geometry::{greater, lesser, plan};

/// The slots are laid out anew once the cosine of the leader's turn is under this: 15 degrees.
const TURN: f32 = 0.966;

/// On the march, slots lie this many refresh distances ahead of their places, and members keep as far behind them.
/// So they never catch up with a slot and stop.
const LEAD: f32 = 2.0;

/// A leader goes at this share of its slowest member's speed, so that all can catch up. As they lag from one spacing to
/// three, it slows down to the second share.
const MARCH: f32 = 0.9;
const DAWDLE: f32 = 0.5;

impl Crowd {
    /// Lets a tick pass for a formation. Says false if its leader is gone.
    pub(super) fn follow_leader(&mut self, id: FormationId, squad: &mut Squad, leader: AgentId) -> bool {
        let Ok(leader) = self.agents.index(leader) else { return false };
        let body = self.agents.bodies[leader];
        if body.has_place() {
            self.refresh_slots(squad, &body);
            self.keep_together(squad, leader);
            self.watch_slots(id, squad);
        }
        body.state != AgentState::Disabled
    }

    fn refresh_slots(&mut self, squad: &mut Squad, leader: &Body) {
        let heading =
            plan(leader.facing).normalize_or(if squad.heading == Vec2::ZERO { Vec2::Y } else { squad.heading });
        let least_speed = if squad.is_marching { 0.1 } else { 0.3 };
        let is_marching = leader.state == AgentState::OnMesh && leader.velocity.length() > least_speed;
        let has_turned = heading.dot(squad.heading) < TURN;

        if squad.is_stale
            || squad.members.iter().any(|member| member.slot.is_none())
            || leader.destination().distance(squad.anchor) >= squad.formation.refresh_distance
            || has_turned
            || is_marching != squad.is_marching
        {
            let swaps = has_turned && squad.heading != Vec2::ZERO;
            (squad.anchor, squad.heading) = (leader.destination(), heading);
            (squad.is_marching, squad.is_stale, squad.is_formed) =
                (is_marching, false, squad.is_formed && !is_marching);
            let spacing = self.spacing(squad);
            self.assign_slots(squad, spacing, swaps);
            squad.members.iter().for_each(|member| _ = self.send_to_slot(squad, spacing, member));
        }
    }

    /// Members keep their slots. Those with none, or with one that is gone, share out those that are free. With `swaps`,
    /// two whose ways would cross change slots, so that the wings stay where they are when the leader turns about.
    fn assign_slots(&self, squad: &mut Squad, spacing: f32, swaps: bool) {
        let count = squad.members.len();
        squad.members.iter_mut().for_each(|member| member.slot = member.slot.filter(|&slot| slot < count));
        let (formation, anchor, heading) = (&squad.formation, plan(squad.anchor), squad.heading);
        let spot = |slot: usize| anchor + turned(formation.offset(slot, count) * spacing, heading);
        let at = |member: &Member| plan(self.agents.bodies[member.request.agent.index()].position);
        if squad.members.iter().any(|member| member.slot.is_none()) {
            let mut is_taken = vec![false; count];
            squad.members.iter().filter_map(|member| member.slot).for_each(|slot| is_taken[slot] = true);
            let free: Vec<usize> = (0..count).filter(|&slot| !is_taken[slot]).collect();
            let starts: Vec<Vec2> = squad.members.iter().filter(|member| member.slot.is_none()).map(at).collect();
            let chosen = match_slots(&starts, &Vec::from_iter(free.iter().take(starts.len()).map(|&slot| spot(slot))));
            let newcomers = squad.members.iter_mut().filter(|member| member.slot.is_none());
            newcomers.zip(chosen).for_each(|(member, k)| member.slot = Some(free[k]));
        }
        if swaps {
            let pair = |member: &Member| [at(member), spot(member.slot.unwrap_or(0))];
            improve(&mut squad.members, spacing, pair, |a, b| std::mem::swap(&mut a.slot, &mut b.slot));
        }
    }

    fn send_to_slot(&mut self, squad: &Squad, spacing: f32, member: &Member) -> Option<()> {
        let index = member.request.agent.index();
        let lead = if squad.is_marching { LEAD * squad.formation.refresh_distance } else { 0.0 };
        let offset = squad.formation.offset(member.slot?, squad.members.len()) * spacing + Vec2::Y * lead;
        let space = self.agents.space(index);
        let centre = space.nearest(squad.anchor, self.settings.snap);
        let goal = centre.map_or(squad.anchor, |centre| space.beside(centre, squad.heading, offset).position);
        let order = self.any_order_mut(member.request).ok()?;
        order.shift_goal(goal);
        order.leg = 0;
        self.on_duty(member)?;
        self.set_off(index);
        Some(())
    }

    /// Paces the members by the leader, and the leader by the members.
    fn keep_together(&mut self, squad: &Squad, leader: usize) {
        let (speed, at) = (self.agents.bodies[leader].velocity.length(), self.agents.bodies[leader].destination());
        let (aim, mut slowest, mut furthest) = (LEAD * squad.formation.refresh_distance, f32::INFINITY, 0.0);
        for member in &squad.members {
            let Some((index, order)) = self.on_duty(member) else { continue };
            let body = &self.agents.bodies[index];
            let lag = if order.wait.is_some() { 0.0 } else { body.remaining } + at.distance(squad.anchor);
            let own = self.agents.specs[index].speed;
            if !(body.is_stopped || order.is_paused || own == 0.0) {
                (slowest, furthest) = (lesser(slowest, own), greater(furthest, lag - aim));
            }
            self.agents.bodies[index].pace = squad.is_marching.then(|| speed * (lag / aim).max(0.25));
        }
        let share = MARCH - (MARCH - DAWDLE) * ((furthest / self.spacing(squad) - 1.0) / 2.0).clamp(0.0, 1.0);
        let order = self.agents.minds[leader].order.as_ref();
        // A leader that follows another already has a pace.
        let own = self.agents.bodies[leader]
            .pace
            .filter(|_| order.is_some_and(|it| it.is_member() || it.request.keep_following));
        self.agents.bodies[leader].pace =
            Some(lesser(own.unwrap_or(f32::INFINITY), share * slowest)).filter(|pace| pace.is_finite());
    }
}

/// An offset to the right and ahead, as seen from above.
pub fn turned(offset: Vec2, heading: Vec2) -> Vec2 {
    heading.perp() * offset.x + heading * offset.y
}
