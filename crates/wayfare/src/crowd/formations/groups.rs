//! Group orders: a selection of agents goes to a place, and forms up there.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};

use super::layout::lay_out;
use super::leaders::turned;
use super::matching::{gain, least_gain, match_slots};
use crate::crowd::api::{
    AgentId, Driver, Facing, Formation, FormationId, GroupOrder, Move, Pattern, RequestId, Target,
};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Ending, Member, Squad};
use crate::error::Error;
use crate::limits::MAX_GROUP;
use crate::math::geometry::{greater, lesser, lift, plan};

/// A member is at its slot within this many metres.
const ACCEPT: f32 = 0.1;

/// A group that steps less far than this many spacings and its own width keeps the way that it faces.
const SHORT_STEP: f32 = 2.0;

/// Those who have less far to go slow down, but to no less than this share of the slowest member's speed.
const LEAST_PACE: f32 = 0.7;

/// A member looks for a better slot once in this many seconds, among so many on either side of it in the list.
const SWAP_SECONDS: f32 = 0.5;
const SWAP_WINDOW: usize = 128;

impl Crowd {
    /// Sends agents to a place, where they form up. Each gets a move like the [`Move::to`] in `request`, but to a slot of
    /// its own. They go at the pace of the slowest, and take their shape on the way.
    ///
    /// The formation is centred on the goal, and faces as the request's [`Facing::OnArrival`] or [`Facing::Point`] says.
    /// By default it faces the way that the group has come, or after a short step the way that it did. Slots that walls
    /// take are moved to the nearest free ground. Once all members stand, there is a
    /// [`FormedUp`](crate::EventKind::FormedUp) event and their moves end.
    ///
    /// A group has from 1 to 10,000 different agents. After an error no move has started.
    pub fn start_moves_in_formation(
        &mut self,
        agents: &[AgentId],
        request: Move,
        formation: Formation,
    ) -> Result<GroupOrder, Error> {
        formation.validate()?;
        let (indices, goal) = self.check_group(agents, &request)?;
        if !(1..=MAX_GROUP).contains(&agents.len()) || BTreeSet::from_iter(agents).len() < agents.len() {
            return Err(Error::value("agents", format!("must be from 1 to {MAX_GROUP} different agents")));
        }
        let spacing =
            formation.spacing_for(indices.iter().fold(0.0, |most, &index| self.agents.specs[index].radius.max(most)));
        let heading = self.group_heading(&indices, &request, goal, spacing);
        let widest = self.widest(&indices).unwrap_or(indices[0]);
        let slots = self.project(widest, goal, request.projection).map_or(vec![goal; agents.len()], |centre| {
            let behind = (formation.pattern == Pattern::Line).then_some(heading * -spacing);
            lay_out(
                &self.agents.space(widest),
                centre,
                &offsets(&formation, agents.len(), spacing, heading),
                spacing,
                behind,
            )
        });
        let facing =
            if request.facing == Facing::Ahead { Facing::OnArrival(lift(heading, 0.0)) } else { request.facing };
        let id = self.add_squad(Squad { heading, ..Squad::new(formation, None) });
        let requests = self.send_group(id, &indices, &Move { facing, ..request }, &slots)?;
        Ok(GroupOrder { formation: id, requests })
    }

    /// Gives each agent a move to one of the slots, and returns those.
    fn send_group(
        &mut self,
        id: FormationId,
        indices: &[usize],
        request: &Move,
        slots: &[Vec3],
    ) -> Result<Vec<RequestId>, Error> {
        let starts = Vec::from_iter(indices.iter().map(|&index| plan(self.agents.bodies[index].position)));
        let chosen = match_slots(&starts, &Vec::from_iter(slots.iter().map(|&slot| plan(slot))));
        let mut members = Vec::new();
        for (&index, slot) in indices.iter().zip(chosen) {
            let most = if self.agents.specs[index].driver == Driver::Crowd { ACCEPT } else { f32::INFINITY };
            let own =
                Move { target: Target::Point(slots[slot]), accept: lesser(request.accept, most), ..request.clone() };
            let (_, mut order) = self.new_order(self.agents.id(index), own)?;
            order.request.target = Target::Slot(id);
            members.push(Member { request: self.begin_move(index, order, false), slot: Some(slot) });
        }
        let (requests, squad) = (members.iter().map(|member| member.request).collect(), self.squad_mut(id)?);
        // Those who may swap slots are then near each other in the list.
        let across = |member: &Member| member.slot.map_or(0.0, |slot| plan(slots[slot]).perp_dot(squad.heading));
        members.sort_by(|a, b| across(a).total_cmp(&across(b)));
        squad.members = members;
        Ok(requests)
    }

    /// The indices of agents that are to share out the ground round one goal, and that goal.
    pub(super) fn check_group(&mut self, agents: &[AgentId], request: &Move) -> Result<(Vec<usize>, Vec3), Error> {
        request.validate()?;
        let Target::Point(goal) = request.target else {
            return Err(Error::value("request", "is not to a single place, so it has no goal to spread"));
        };
        if request.has_range() || request.keep_following {
            return Err(Error::value("request", "has a range or keeps following, so it has no place to spread round"));
        }
        let indices = agents.iter().map(|&id| self.find(id)).collect::<Result<Vec<_>, _>>()?;
        if indices.iter().any(|&index| self.agents.specs[index].driver == Driver::Player) {
            return Err(Error::value("agents", "has a player, who takes no moves"));
        }
        Ok((indices, goal))
    }

    /// The agent whose ground suits all: the widest walker, or else the widest flier.
    pub(super) fn widest(&self, indices: &[usize]) -> Option<usize> {
        indices
            .iter()
            .copied()
            .max_by_key(|&index| (!self.agents.specs[index].fly, self.agents.specs[index].radius.to_bits()))
    }

    /// The way that a group is to face.
    fn group_heading(&self, indices: &[usize], request: &Move, goal: Vec3, spacing: f32) -> Vec2 {
        let (bodies, count) = (|| indices.iter().map(|&index| &self.agents.bodies[index]), indices.len() as f32);
        let way = bodies().fold(Vec2::ZERO, |sum, body| sum + plan(goal - body.position)) / count;
        let facing = bodies().fold(Vec2::ZERO, |sum, body| sum + plan(body.facing)) / count;
        let width = bodies().fold(0.0, |most, body| greater(most, plan(goal - body.position).distance(way)));
        let is_step =
            facing.length() > 0.9 && way.length() < SHORT_STEP * spacing + lesser(width, 2.0 * SHORT_STEP * spacing);
        let asked = match request.facing {
            Facing::OnArrival(direction) => plan(direction),
            Facing::Point(focus) => plan(focus - goal),
            Facing::Agent(id) => self.agent(id).map_or(Vec2::ZERO, |other| plan(other.position() - goal)),
            Facing::Ahead | Facing::Game => Vec2::ZERO,
        };
        [asked, if is_step { facing } else { way }, facing].into_iter().find_map(Vec2::try_normalize).unwrap_or(Vec2::Y)
    }

    /// Lets a tick pass for a group order. Says false once it is over.
    pub(super) fn lead_group(&mut self, id: FormationId, squad: &mut Squad) -> bool {
        let (period, spacing) = ((SWAP_SECONDS / self.agents.dt) as usize + 1, self.spacing(squad));
        let first = (self.agents.tick % period as u64) as usize;
        (first..squad.members.len()).step_by(period).for_each(|k| _ = self.swap_slot(squad, k, spacing));
        self.pace_group(squad);
        self.watch_slots(id, squad);
        if squad.is_formed {
            squad.members.drain(..).for_each(|member| self.dismiss(member));
        }
        !squad.members.is_empty()
    }

    /// Has all arrive at about the same time. Nobody holds back in a queue or a lane, where that would hold up the rest.
    fn pace_group(&mut self, squad: &Squad) {
        let (mut seconds, mut slowest) = (0.0, f32::INFINITY);
        for (index, _) in squad.members.iter().filter_map(|member| self.on_duty(member)) {
            let (speed, body) = (self.agents.specs[index].speed, &self.agents.bodies[index]);
            if speed > 0.0 && !body.is_held() {
                (seconds, slowest) = (greater(seconds, body.remaining / speed), lesser(slowest, speed));
            }
        }
        for member in &squad.members {
            let Some((index, _)) = self.on_duty(member) else { continue };
            let body = &mut self.agents.bodies[index];
            let is_free = seconds > 0.0 && !body.jostle.is_queueing && body.claims.held().is_none();
            body.pace = is_free.then(|| greater(body.remaining / seconds, LEAST_PACE * slowest));
        }
    }

    /// Lets a member that has its slot in sight change it with another, if their ways cross. So those who come first
    /// move up, and nobody has to get through the ranks.
    fn swap_slot(&mut self, squad: &mut Squad, k: usize, spacing: f32) -> Option<()> {
        let ends = |member: &Member| {
            let (index, order) = self.on_duty(member)?;
            let (body, walk) = (&self.agents.bodies[index], &self.agents.walks[index]);
            let is_direct =
                walk.ending == Ending::Goal && body.remaining <= body.position.distance(order.spot) + spacing;
            let is_free =
                body.has_place() && !body.is_stopped && !order.is_paused && (is_direct || order.wait.is_some());
            is_free.then_some((index, [plan(body.position), plan(order.goal)]))
        };
        let (index, own) = ends(&squad.members[k]).filter(|(index, _)| !self.agents.bodies[*index].is_resting)?;
        let others = k.saturating_sub(SWAP_WINDOW)..(k + SWAP_WINDOW).min(squad.members.len());
        let gains = others.filter_map(|other| Some((other, gain(own, ends(&squad.members[other])?.1))));
        let (best, _) = gains.filter(|offer| offer.1 > least_gain(spacing)).max_by_key(|offer| offer.1.to_bits())?;
        let pair = [index, squad.members[best].request.agent.index()];
        let [a, b] = pair.map(|index| self.agents.minds[index].order.as_ref().map(|order| (order.goal, order.spot)));
        let swapped = [(pair[0], b?), (pair[1], a?)];
        if swapped
            .iter()
            .all(|&(index, (_, spot))| self.agents.space(index).sees(self.agents.bodies[index].place, spot))
        {
            (squad.members[k].slot, squad.members[best].slot) = (squad.members[best].slot, squad.members[k].slot);
            for (index, (goal, _)) in swapped {
                self.agents.minds[index].order.as_mut()?.shift_goal(goal);
                self.set_off(index);
            }
        }
        Some(())
    }

    /// Ends a member's move as its walk ended. One that is set aside becomes a plain move to the slot.
    fn dismiss(&mut self, member: Member) {
        let index = member.request.agent.index();
        match self.on_duty(&member).and(self.agents.minds[index].halt.get()) {
            Some(halt) => self.finish(index, halt.result, halt.cause),
            None => self
                .any_order_mut(member.request)
                .into_iter()
                .for_each(|order| order.request.target = Target::Point(order.goal)),
        }
    }
}

/// From the middle of a formation to each of its slots, as seen from above.
fn offsets(formation: &Formation, count: usize, spacing: f32, heading: Vec2) -> Vec<Vec2> {
    let offset = |slot: usize| turned(formation.offset_in_group(slot, count) * spacing, heading);
    let middle = (0..count).map(offset).sum::<Vec2>() / count as f32;
    (0..count).map(|slot| offset(slot) - middle).collect()
}
