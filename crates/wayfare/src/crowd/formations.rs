//! Formations: who has which slot, and where the slots are.

use glam::{Vec2, Vec3};

use super::handle::Crowd;
use super::state::{Member, Space, Squad};
use super::terms::{AgentId, AgentState, Cause, Formation, FormationId, MoveResult};
use crate::error::Error;
use crate::geometry::plan;
use crate::mesh::Place;

/// The slots are laid out anew once the cosine of the leader's turn is under this: 15 degrees.
const TURN: f32 = 0.966;

/// On the march, slots lie this many refresh distances ahead of their places, and members keep as far behind them.
/// So they never catch up with a slot and stop.
const LEAD: f32 = 2.0;

/// How often a member that is pushed off its slot goes back, until the slots are laid out anew.
const RETURNS: u64 = 3;

impl Crowd {
    /// Gives a leader a formation, with no members yet. The leader moves like any agent; make it slower than its
    /// members, or they cannot catch up. The formation is removed when its leader is despawned or disabled.
    pub fn add_formation(&mut self, leader: AgentId, formation: Formation) -> Result<FormationId, Error> {
        formation.validate().and(self.find(leader))?;
        let (id, members, anchor, heading) = (self.counters.formations, Vec::new(), Vec3::ZERO, Vec2::ZERO);
        self.counters.formations += 1;
        self.society
            .squads
            .insert(id, Squad { formation, leader, members, anchor, heading, is_marching: false, is_stale: true });
        Ok(FormationId(id))
    }

    /// Gives a formation another leader or shape. Its members take the nearest of the new slots, and the new
    /// leader's move in it is aborted.
    pub fn set_formation(&mut self, id: FormationId, leader: AgentId, formation: Formation) -> Result<(), Error> {
        let index = formation.validate().and(self.find(leader))?;
        let squad = self.squad_mut(id)?;
        (squad.formation, squad.leader, squad.is_stale) = (formation, leader, true);
        squad.members.iter_mut().for_each(|member| member.slot = None);
        let own: Vec<_> = squad.members.iter().map(|member| member.request).filter(|own| own.agent == leader).collect();
        if own.into_iter().any(|request| self.order_mut(request).is_ok()) {
            self.finish(index, MoveResult::Aborted, Cause::TargetGone);
        }
        Ok(())
    }

    /// Removes a formation, and aborts its members' moves.
    pub fn remove_formation(&mut self, id: FormationId) -> Result<(), Error> {
        for member in self.society.squads.remove(&id.0).ok_or(Error::StaleId)?.members {
            if self.order_mut(member.request).is_ok() {
                self.finish(member.request.agent.index(), MoveResult::Aborted, Cause::TargetGone);
            }
        }
        Ok(())
    }

    /// A formation's members as of the last step, each with the number of its slot, from 0.
    pub fn formation_members(&self, id: FormationId) -> Result<impl Iterator<Item = (AgentId, usize)>, Error> {
        let members = self.society.squads.get(&id.0).ok_or(Error::StaleId)?.members.iter();
        Ok(members.filter_map(|member| Some((member.request.agent, member.slot?))))
    }

    pub(super) fn squad_mut(&mut self, id: FormationId) -> Result<&mut Squad, Error> {
        self.society.squads.get_mut(&id.0).ok_or(Error::StaleId)
    }

    pub(super) fn lead_squads(&mut self) {
        let mut squads = std::mem::take(&mut self.society.squads);
        let leaderless: Vec<u64> =
            squads.iter_mut().filter_map(|(&id, squad)| self.lead(squad).is_none().then_some(id)).collect();
        self.society.squads = squads;
        leaderless.into_iter().for_each(|id| _ = self.remove_formation(FormationId(id)));
    }

    /// `None` if the leader is gone.
    fn lead(&mut self, squad: &mut Squad) -> Option<()> {
        let leader = self.agents.index(squad.leader).ok()?;
        let body = Some(self.agents.bodies[leader]).filter(|body| body.state != AgentState::Disabled)?;
        let count = squad.members.len();
        squad.members.retain(|member| self.order_mut(member.request).is_ok());
        if !body.has_place() {
            return Some(());
        }
        let (speed, moved) = (body.velocity.length(), body.destination().distance(squad.anchor));
        let heading = plan(body.facing).normalize_or(if squad.heading == Vec2::ZERO { Vec2::Y } else { squad.heading });
        let is_marching = body.state == AgentState::OnMesh && speed > if squad.is_marching { 0.1 } else { 0.3 };
        if squad.is_stale
            || squad.members.len() != count
            || squad.members.iter().any(|member| member.slot.is_none())
            || moved >= squad.formation.refresh_distance
            || heading.dot(squad.heading) < TURN
            || is_marching != squad.is_marching
        {
            (squad.anchor, squad.heading, squad.is_marching, squad.is_stale) =
                (body.destination(), heading, is_marching, false);
            self.assign_slots(squad);
            squad.members.iter().for_each(|member| _ = self.send_to_slot(squad, leader, member));
        }
        squad.members.iter().for_each(|member| _ = self.keep_pace(squad, body.destination(), speed, member));
        Some(())
    }

    /// Members keep their slots. Those with none, or with one that is gone, take the nearest that are free.
    fn assign_slots(&self, squad: &mut Squad) {
        let count = squad.members.len();
        squad.members.iter_mut().for_each(|member| member.slot = member.slot.filter(|&slot| slot < count));
        if squad.members.iter().all(|member| member.slot.is_some()) {
            return;
        }
        let mut is_taken = vec![false; count];
        squad.members.iter().filter_map(|member| member.slot).for_each(|slot| is_taken[slot] = true);
        let spot = |slot: usize| plan(squad.anchor) + turned(squad.formation.offset(slot, count), squad.heading);
        let mut free: Vec<(usize, Vec2)> =
            (0..count).filter(|&slot| !is_taken[slot]).map(|slot| (slot, spot(slot))).collect();
        for member in squad.members.iter_mut().filter(|member| member.slot.is_none()) {
            let at = plan(self.agents.bodies[member.request.agent.index()].position);
            let nearest = (0..free.len()).min_by_key(|&k| free[k].1.distance_squared(at).to_bits());
            member.slot = nearest.map(|k| free.swap_remove(k).0);
        }
    }

    fn send_to_slot(&mut self, squad: &Squad, leader: usize, member: &Member) -> Option<()> {
        let index = member.request.agent.index();
        let lead = if squad.is_marching { LEAD * squad.formation.refresh_distance } else { 0.0 };
        let offset = squad.formation.offset(member.slot?, squad.members.len()) + Vec2::Y * lead;
        let space = self.agents.space(index);
        let own = self.agents.bodies[leader].place.position;
        let goal =
            space.nearest(own, self.settings.snap).map_or(own, |centre| squeeze(&space, centre, squad.heading, offset));
        let order = self.order_mut(member.request).ok()?;
        order.shift_goal(goal);
        order.leg = 0;
        self.set_off(index);
        Some(())
    }

    fn keep_pace(&mut self, squad: &Squad, leader: Vec3, speed: f32, member: &Member) -> Option<()> {
        let index = member.request.agent.index();
        let (body, order) = (&mut self.agents.bodies[index], self.agents.minds[index].order.as_mut()?);
        let lag = if order.wait.is_some() { 0.0 } else { body.remaining } + leader.distance(squad.anchor);
        let aim = LEAD * squad.formation.refresh_distance;
        body.pace = squad.is_marching.then(|| speed * (lag / aim).max(0.25));
        let is_displaced = body.position.distance(order.spot) > order.reach + self.agents.specs[index].radius / 2.0;
        if order.wait.is_some() && is_displaced && order.leg < RETURNS && body.velocity == Vec3::ZERO {
            order.leg += 1;
            self.set_off(index);
        }
        Some(())
    }
}

/// An offset to the right and ahead, as seen from above.
fn turned(offset: Vec2, heading: Vec2) -> Vec2 {
    heading.perp() * offset.x + heading * offset.y
}

/// A slot that can be walked to from the leader. What walls take from its width is added behind, so that a formation
/// files through a door.
fn squeeze(space: &Space, centre: Place, heading: Vec2, offset: Vec2) -> Vec3 {
    let reach = |ahead: f32| {
        let foot = space.walk(centre, heading * ahead);
        let slot = space.walk(foot, turned(Vec2::new(offset.x, 0.0), heading));
        (slot, offset.x.abs() - foot.at().distance(slot.at()))
    };
    let (slot, lost) = reach(offset.y);
    if lost > 0.01 { reach(offset.y - lost).0.position } else { slot.position }
}
