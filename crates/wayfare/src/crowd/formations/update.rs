//! Updates all formations in each step, and changes or removes one when the game asks.

use super::groups::update_group;
use super::leaders::follow_leader;
use super::state::Formations;
use crate::crowd::agents::Agents;
use crate::crowd::api::{AgentId, Cause, Formation, FormationId};
use crate::crowd::moves::MoveContext;
use crate::error::Error;

impl Formations {
    /// Carries out [`Crowd::set_formation`](crate::Crowd::set_formation).
    pub fn replace(
        &mut self,
        cx: &mut MoveContext,
        id: FormationId,
        leader: AgentId,
        shape: Formation,
    ) -> Result<(), Error> {
        let formation = self.get_mut(id)?;
        let old = formation.leader.replace(leader);
        (formation.shape, formation.is_stale, formation.is_formed) = (shape, true, false);
        formation.members.iter_mut().for_each(|member| member.slot = None);
        let own: Vec<_> =
            formation.members.iter().map(|member| member.request).filter(|own| own.agent == leader).collect();
        own.into_iter().for_each(|request| _ = cx.abort(request, Cause::TargetGone));
        release_leader(cx.agents, old);
        Ok(())
    }

    /// Carries out [`Crowd::remove_formation`](crate::Crowd::remove_formation).
    pub fn remove(&mut self, cx: &mut MoveContext, id: FormationId) -> Result<(), Error> {
        let formation = self.by_id.remove(&id.0).ok_or(Error::StaleId)?;
        formation.members.iter().for_each(|member| _ = cx.abort(member.request, Cause::TargetGone));
        release_leader(cx.agents, formation.leader);
        Ok(())
    }

    /// Lets a tick pass for every formation, and removes those that are over.
    pub fn update(&mut self, cx: &mut MoveContext) {
        let mut ended = Vec::new();
        for (&id, formation) in &mut self.by_id {
            let count = formation.members.len();
            formation.members.retain(|member| cx.agents.any_move_mut(member.request).is_ok());
            formation.is_stale |= formation.members.len() != count;
            let goes_on = match formation.leader {
                Some(leader) => follow_leader(cx, FormationId(id), formation, leader),
                None => update_group(cx, FormationId(id), formation),
            };
            ended.extend((!goes_on).then_some(id));
        }
        ended.into_iter().for_each(|id| _ = self.remove(cx, FormationId(id)));
    }
}

fn release_leader(agents: &mut Agents, leader: Option<AgentId>) {
    if let Some(index) = leader.and_then(|leader| agents.index(leader).ok()) {
        agents.bodies[index].pace.set(None);
    }
}
