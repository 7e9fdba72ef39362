//! Formations: who has which slot, where the slots are, and when all have formed up.
//!
//! A formation either follows a leader, or is a group order with fixed slots round a goal. Either way each member has a
//! move to its slot, and halts there.

mod groups;
mod layout;
mod leaders;
mod matching;
mod rings;

use super::api::{AgentId, Cause, EventKind, Facing, Formation, FormationId};
use super::handle::Crowd;
use super::state::{Member, Order, Squad};
use crate::error::Error;

/// How often a member that is pushed off its slot goes back, until that is laid out anew.
const RETURNS: u64 = 5;

impl Crowd {
    /// Gives a leader a formation, with no members yet. The leader moves like any agent, but slows down for its members.
    /// The formation is removed when its leader is despawned or disabled.
    pub fn add_formation(&mut self, leader: AgentId, formation: Formation) -> Result<FormationId, Error> {
        formation.validate().and(self.find(leader))?;
        Ok(self.add_squad(Squad::new(formation, Some(leader))))
    }

    fn add_squad(&mut self, squad: Squad) -> FormationId {
        self.society.squads.insert(self.counters.formations, squad);
        self.counters.formations += 1;
        FormationId(self.counters.formations - 1)
    }

    /// Gives a formation another leader or shape. Its members take the nearest of the new slots, and the new
    /// leader's move in it is aborted.
    pub fn set_formation(&mut self, id: FormationId, leader: AgentId, formation: Formation) -> Result<(), Error> {
        formation.validate().and(self.find(leader))?;
        let squad = self.squad_mut(id)?;
        let old = squad.leader.replace(leader);
        (squad.formation, squad.is_stale, squad.is_formed) = (formation, true, false);
        squad.members.iter_mut().for_each(|member| member.slot = None);
        let own: Vec<_> = squad.members.iter().map(|member| member.request).filter(|own| own.agent == leader).collect();
        own.into_iter().for_each(|request| _ = self.abort(request, Cause::TargetGone));
        self.release_leader(old);
        Ok(())
    }

    /// Removes a formation, and aborts its members' moves.
    pub fn remove_formation(&mut self, id: FormationId) -> Result<(), Error> {
        let squad = self.society.squads.remove(&id.0).ok_or(Error::StaleId)?;
        squad.members.iter().for_each(|member| _ = self.abort(member.request, Cause::TargetGone));
        self.release_leader(squad.leader);
        Ok(())
    }

    fn release_leader(&mut self, leader: Option<AgentId>) {
        if let Some(index) = leader.and_then(|leader| self.agents.index(leader).ok()) {
            self.agents.bodies[index].pace = None;
        }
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
        let mut ended = Vec::new();
        for (&id, squad) in &mut squads {
            let count = squad.members.len();
            squad.members.retain(|member| self.any_order_mut(member.request).is_ok());
            squad.is_stale |= squad.members.len() != count;
            let goes_on = match squad.leader {
                Some(leader) => self.follow_leader(FormationId(id), squad, leader),
                None => self.lead_group(FormationId(id), squad),
            };
            ended.extend((!goes_on).then_some(id));
        }
        self.society.squads = squads;
        ended.into_iter().for_each(|id| _ = self.remove_formation(FormationId(id)));
    }

    /// A member's index and its move, unless that is set aside.
    fn on_duty(&self, member: &Member) -> Option<(usize, &Order)> {
        let index = member.request.agent.index();
        self.agents.minds[index].order.as_ref().filter(|order| order.id == member.request).map(|order| (index, order))
    }

    /// The metres between a formation's slots.
    fn spacing(&self, squad: &Squad) -> f32 {
        let agents = squad.members.iter().map(|member| member.request.agent).chain(squad.leader);
        squad.formation.spacing_for(agents.fold(0.0, |widest, id| self.agents.specs[id.index()].radius.max(widest)))
    }

    /// Sends the members that have been pushed off their slots back, and reports once that all stand at theirs.
    fn watch_slots(&mut self, id: FormationId, squad: &mut Squad) {
        let (mut is_formed, mut witness) = (!squad.is_marching, None);
        for member in &squad.members {
            let Some((index, order)) = self.on_duty(member) else { continue };
            let (agent, body) = (&self.agents.specs[index], &self.agents.bodies[index]);
            let is_displaced = body.position.distance(order.spot) > order.reach + agent.radius / 4.0;
            let has_failed = self.agents.minds[index].halt.get().is_some_and(|halt| halt.cause != Cause::Arrived);
            let (is_standing, returns) =
                (body.velocity.length() < 0.05, is_displaced && !has_failed && order.leg < RETURNS);
            is_formed &=
                order.wait.is_some() && is_standing && !returns && (squad.is_formed || self.faces_front(index));
            witness = Some(index);
            // Going back while others still come by would only use up its returns.
            if order.wait.is_some() && returns && is_standing && !body.jostle.has_mover_near {
                self.agents.minds[index].order.iter_mut().for_each(|order| order.leg += 1);
                self.set_off(index);
            }
        }
        if let Some(index) = witness.filter(|_| is_formed && !squad.is_formed) {
            squad.is_formed = true;
            self.emit(index, EventKind::FormedUp { formation: id });
        }
    }

    /// Whether a member has turned as it should. One that faces an agent may never be done.
    fn faces_front(&self, index: usize) -> bool {
        let order = self.agents.minds[index].order.as_ref();
        order.is_some_and(|order| matches!(order.request.facing, Facing::Agent(_))) || self.has_turned(index)
    }
}
