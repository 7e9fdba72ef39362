//! Builds a crowd's private state from its content. Each agent finds its ground again, and follows its stored route
//! until a search has given it a new one.

use glam::Vec3;

use super::{SavedAgent, SavedBody, SavedCrossing, SavedCrowd, SavedFormation, SavedMove, SavedTicket};
use crate::crowd::agents::{
    ActiveMove, AgentBody, AgentRoute, AnnouncedDoors, LinkCrossing, LinkTicket, LookTarget, MoveState, RouteCorner,
};
use crate::crowd::api::{Agent, AgentId, AgentState, CrossingId, CrowdSettings, RequestId, Target};
use crate::crowd::events::EventLog;
use crate::crowd::formations::{ActiveFormation, FormationMember};
use crate::crowd::moves::MoveContext;
use crate::crowd::placement;
use crate::crowd::simulation::Crowd;
use crate::crowd::snapshot::check::check_agents;
use crate::crowd::snapshot::state::Snapshot;
use crate::crowd::space::AgentSpace;
use crate::error::Error;
use crate::world::World;

impl SavedCrowd {
    pub fn resume(self, world: World) -> Result<Snapshot, Error> {
        self.check(&world)?;
        // This crowd never steps, so it needs no threads.
        let mut crowd = Crowd::with_settings(world, CrowdSettings { threads: 1, ..self.settings })?;
        self.resume_shared(&mut crowd);
        self.agents
            .iter()
            .for_each(|(generation, agent)| add_saved(&mut crowd.move_context(), *generation, agent.as_ref()));
        // Moves refer to other agents, so all bodies come first.
        self.living().for_each(|(index, agent)| resume_agent(&mut crowd.move_context(), index, agent));
        for (index, other) in self.living().filter_map(|(index, agent)| Some((index, agent.shares_goal_with?))) {
            crowd.agents.bodies[index].avoidance.goal_key = crowd.agents.bodies[other as usize].avoidance.goal_key;
        }
        resume_queues(&mut crowd);
        let snapshot = Snapshot { settings: self.settings, ..crowd.snapshot() };
        check_agents(&snapshot.agents, snapshot.world.world())?;
        snapshot.check().map(|()| snapshot)
    }

    fn living(&self) -> impl Iterator<Item = (usize, &SavedAgent)> {
        self.agents.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.1.as_ref()?)))
    }

    /// Restores the state that belongs to no single agent.
    fn resume_shared(&self, crowd: &mut Crowd) {
        crowd.agents.tick = self.tick;
        crowd.moves.next_request = self.next_request;
        crowd.traffic.links.next_crossing = self.next_crossing;
        crowd.formations.next_id = self.next_formation;
        crowd.log = EventLog { time: self.time, events: self.events.clone(), shown: self.shown_events as usize };
        crowd.observers.clone_from(&self.observers);
        crowd.formations.by_id = self.formations.iter().map(|saved| (saved.id.0, saved.active_formation())).collect();
    }
}

/// Adds the next index, with its agent not yet on the mesh.
fn add_saved(cx: &mut MoveContext, generation: u32, saved: Option<&SavedAgent>) {
    let id = AgentId { index: cx.agents.len() as u32, generation };
    let vacant = AgentBody { state: AgentState::Disabled, ..AgentBody::default() };
    let move_state = saved.map_or_else(MoveState::default, |saved| saved.move_state(id, cx.settings.seed));
    let agent = saved.map_or_else(|| Agent::at(Vec3::ZERO), |saved| saved.settings.clone());
    let (body, route) = (saved.map_or(vacant, |saved| saved.body.body()), saved.map(SavedAgent::agent_route));
    cx.agents.push(agent, body, route.unwrap_or_default(), MoveState { generation, ..move_state });
    cx.agents.free.extend(saved.is_none().then_some(id.index));
}

fn resume_agent(cx: &mut MoveContext, index: usize, saved: &SavedAgent) {
    find_ground(cx, index);
    let (body, route) = (&mut cx.agents.bodies[index], &cx.agents.routes[index]);
    body.remaining = route.remaining(body.cursor, body.place.position);
    let link = saved.crossing.as_ref().and_then(|crossing| cx.world.link(crossing.link).ok());
    body.is_leaping = link.is_some_and(|link| link.is_airborne());
    if saved.steering.is_some() {
        body.look_target = LookTarget::Ahead;
        body.steering.set(saved.steering);
    }
    if let Some(active) = &mut cx.agents.move_states[index].active {
        active.watch.origin = saved.body.position;
        cx.update_target_point(index);
        cx.searches.replan(cx.agents, index);
        cx.sync_body(index);
    }
}

/// Finds an agent's polygon. The world may have been published after the crowd last looked, so the ground can be new or
/// gone.
fn find_ground(cx: &mut MoveContext, index: usize) {
    let (body, space) = (cx.agents.bodies[index], cx.agents.space(index));
    if !body.has_place() {
        return placement::relocate(cx, index, &AgentSpace::Void);
    }
    match space.under(body.place.position) {
        Some(place) => {
            let body = &mut cx.agents.bodies[index];
            body.place = place;
            if body.state == AgentState::OnMesh {
                (body.position, body.previous_position) = (place.position, place.position);
            }
        }
        None => placement::displace(cx, index, space.snap_place(body.place.position, cx.settings.snap), body.position),
    }
}

impl SavedAgent {
    fn move_state(&self, agent: AgentId, seed: u64) -> MoveState {
        let is_granted = self.crossing.is_some();
        let ticket = |&SavedTicket { link, number, is_forward }| LinkTicket { link, number, is_forward, is_granted };
        let doors = std::array::from_fn(|k| self.doors.get(k).copied());
        MoveState {
            is_alive: true,
            active: self.request.as_ref().map(|saved| saved.active(agent, seed)),
            set_aside: self.set_aside.as_ref().map(|saved| Box::new(saved.active(agent, seed))),
            announced_doors: (!self.doors.is_empty()).then_some(AnnouncedDoors { doors, awaited: None }).into(),
            ticket: self.ticket.as_ref().map(ticket).into(),
            crossing: self.crossing.as_ref().map(|saved| saved.crossing(agent)).into(),
            is_buried: self.body.is_covered,
            ..MoveState::default()
        }
    }

    /// The stored route. It starts where the agent stands or lands, and counts as outdated.
    fn agent_route(&self) -> AgentRoute {
        let mut route = AgentRoute::default();
        if let Some((&(end, _), before)) = self.route.split_last() {
            route.corners.push(RouteCorner::new(self.body.destination));
            route.corners.extend(
                before.iter().map(|&(position, link)| RouteCorner { link: link.into(), ..RouteCorner::new(position) }),
            );
            route.corners.push(RouteCorner::new(end));
            route.is_flying = self.settings.fly;
            route.measure();
        }
        route
    }
}

impl SavedBody {
    /// The stored body. Its place has no polygon yet, and it heads for the first corner after the start of its route.
    fn body(&self) -> AgentBody {
        let Self { agent_type, state, position, velocity, facing, seconds_left: transit_seconds, is_stopped, .. } =
            *self;
        let mut body = AgentBody {
            agent_type,
            state,
            position,
            velocity,
            facing,
            transit_seconds,
            is_stopped,
            ..AgentBody::default()
        };
        (body.previous_position, body.place.position, body.cursor) = (position, self.destination, 1);
        body.home = self.home;
        body
    }
}

impl SavedMove {
    fn active(&self, agent: AgentId, seed: u64) -> ActiveMove {
        let Self {
            number,
            started,
            elapsed,
            search_wait,
            is_paused,
            is_admitted,
            goal,
            legs: leg,
            wait,
            is_in_range,
            ..
        } = *self;
        let wait = wait.filter(|_| matches!(self.request.target, Target::Patrol(_)));
        let fresh = ActiveMove::new(RequestId { number, agent }, self.request.clone(), goal, started, seed);
        // A move whose goal is off the mesh at its start ends at once, so this one's goal has left the mesh at worst.
        ActiveMove {
            elapsed,
            search_wait,
            is_paused,
            is_admitted,
            leg,
            wait: wait.into(),
            is_in_range,
            planned: elapsed,
            was_on_mesh: true,
            ..fresh
        }
    }
}

impl SavedCrossing {
    fn crossing(&self, agent: AgentId) -> LinkCrossing {
        let Self { number, link, request, start, is_forward, far_end, seconds, is_manual, is_returning } = *self;
        let (id, request) = (CrossingId { number, agent }, RequestId { number: request, agent });
        LinkCrossing { id, link, request, start, is_forward, far_end, seconds, is_manual, is_returning }
    }
}

impl SavedFormation {
    /// The stored formation. Its slots are laid out again in the next step.
    fn active_formation(&self) -> ActiveFormation {
        let member =
            |&(request, slot): &(_, Option<u32>)| FormationMember { request, slot: slot.map(|slot| slot as usize) };
        let members = self.members.iter().map(member).collect();
        ActiveFormation {
            members,
            is_formed: self.is_formed,
            ..ActiveFormation::new(self.formation.clone(), self.leader)
        }
    }
}

/// Rebuilds the queues at links, and the queue for the cap on moves, from the agents.
fn resume_queues(crowd: &mut Crowd) {
    let (move_states, links, admission) =
        (&crowd.agents.move_states, &mut crowd.traffic.links, &mut crowd.moves.admission);
    links.tickets =
        move_states.iter().zip(0..).filter_map(|(move_state, index)| Some((move_state.ticket.get()?, index))).collect();
    links.ticket_count = links.tickets.iter().map(|(ticket, _)| ticket.number).max().unwrap_or(0);
    let moves = || move_states.iter().filter_map(|move_state| move_state.active.as_ref());
    admission.running = moves().filter(|active| active.is_admitted).count() as u32;
    admission.waiting = moves().filter(|active| !active.is_admitted).map(|active| active.id).collect();
    admission.waiting.make_contiguous().sort_unstable();
    links.serve(&crowd.world, &mut crowd.agents);
}
