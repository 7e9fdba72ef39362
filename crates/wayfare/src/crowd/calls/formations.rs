//! The public calls for formations and for groups that share a goal.

use crate::crowd::api::{AgentId, Driver, Formation, FormationId, GroupOrder, Move, RequestId};
use crate::crowd::formations::{ActiveFormation, Selection, group_goal, start_moves_in_rings};
use crate::crowd::simulation::Crowd;
use crate::error::{Error, check_range};

impl Crowd {
    /// Gives each agent a [`Move::to`] like `request`, but to a place of its own in rings round the goal, `spacing`
    /// metres apart. Those in front go furthest, so that they seldom cross. Returns the requests in the agents' order.
    ///
    /// The places are in sight of the goal. Agents for whom there is no room go to the goal itself, and gather there.
    /// After an error no move has started.
    pub fn start_moves_in_rings(
        &mut self,
        agents: &[AgentId],
        request: Move,
        spacing: f32,
    ) -> Result<Vec<RequestId>, Error> {
        check_range("spacing", spacing, 0.01, 1000.0)?;
        let selection = self.select(agents, request)?;
        start_moves_in_rings(&mut self.move_context(), selection, spacing)
    }

    /// Gives a leader a formation, with no members yet. The leader moves like any agent, but slows down for its
    /// members. The formation is removed when its leader is despawned or disabled.
    pub fn add_formation(&mut self, leader: AgentId, formation: Formation) -> Result<FormationId, Error> {
        formation.validate().and(self.find(leader))?;
        Ok(self.formations.add(ActiveFormation::new(formation, Some(leader))))
    }

    /// Gives a formation another leader or shape. Its members take the nearest of the new slots, and the new
    /// leader's move in it is aborted.
    pub fn set_formation(&mut self, id: FormationId, leader: AgentId, formation: Formation) -> Result<(), Error> {
        formation.validate().and(self.find(leader))?;
        let (formations, mut cx) = self.formation_context();
        formations.replace(&mut cx, id, leader, formation)
    }

    /// Removes a formation, and aborts its members' moves.
    pub fn remove_formation(&mut self, id: FormationId) -> Result<(), Error> {
        if !self.formations.get_mut(id)?.members.is_empty() {
            self.catch_up();
        }
        let (formations, mut cx) = self.formation_context();
        formations.remove(&mut cx, id)
    }

    /// A formation's members as of the last step, each with the number of its slot, from 0.
    pub fn formation_members(&self, id: FormationId) -> Result<impl Iterator<Item = (AgentId, usize)>, Error> {
        let members = self.formations.by_id.get(&id.0).ok_or(Error::StaleId)?.members.iter();
        Ok(members.filter_map(|member| Some((member.request.agent, member.slot?))))
    }

    /// Sends agents to a place, where they form up. Each gets a move like the [`Move::to`] in `request`, but to a slot
    /// of its own. They go at the pace of the slowest, and take their shape on the way.
    ///
    /// The formation is centred on the goal, and faces as the request's [`Facing::OnArrival`] or [`Facing::Point`]
    /// says. By default it faces the way that the group has come, or after a short step the way that it did. Slots that
    /// walls take are moved to the nearest free ground. Once all members stand, there is a
    /// [`FormedUp`](crate::EventKind::FormedUp) event and their moves end.
    ///
    /// A group has from 1 to 10,000 different agents. After an error no move has started.
    ///
    /// [`Facing::OnArrival`]: crate::Facing::OnArrival
    /// [`Facing::Point`]: crate::Facing::Point
    pub fn start_moves_in_formation(
        &mut self,
        agents: &[AgentId],
        request: Move,
        formation: Formation,
    ) -> Result<GroupOrder, Error> {
        formation.validate()?;
        let selection = self.select(agents, request)?;
        let (formations, mut cx) = self.formation_context();
        formations.start_group_order(&mut cx, selection, formation)
    }

    fn select(&mut self, agents: &[AgentId], request: Move) -> Result<Selection, Error> {
        let goal = group_goal(&request)?;
        let indices = agents.iter().map(|&id| self.find(id)).collect::<Result<Vec<_>, _>>()?;
        if indices.iter().any(|&index| self.agents.params[index].driver == Driver::Player) {
            return Err(Error::value("agents", "has a player, who takes no moves"));
        }
        Ok(Selection { indices, goal, request })
    }
}
