//! Builds a crowd's private state from its content. Each agent finds its ground again, and follows its stored route
//! until a search has given it a new one.

use glam::Vec3;

use super::{SavedAgent, SavedBody, SavedCrossing, SavedCrowd, SavedFormation, SavedMove, SavedTicket};
use crate::crowd::api::{Agent, AgentId, AgentState, CrossingId, CrowdSettings, RequestId, Target};
use crate::crowd::handle::{Counters, Crowd};
use crate::crowd::snapshot::Snapshot;
use crate::crowd::snapshot::check::check_agents;
use crate::crowd::state::{
    Body, Corner, Crossing, Doorways, Gaze, Log, Member, Mind, Order, Space, Squad, Ticket, Walk,
};
use crate::error::Error;
use crate::world::World;

impl SavedCrowd {
    pub fn resume(self, world: World) -> Result<Snapshot, Error> {
        self.check(&world)?;
        // This crowd never steps, so it needs no threads.
        let mut crowd = Crowd::with_settings(world, CrowdSettings { threads: 1, ..self.settings })?;
        self.resume_shared(&mut crowd);
        self.agents.iter().for_each(|(generation, agent)| crowd.add_saved(*generation, agent.as_ref()));
        // Moves refer to other agents, so all bodies come first.
        self.living().for_each(|(index, agent)| crowd.resume_agent(index, agent));
        for (index, other) in self.living().filter_map(|(index, agent)| Some((index, agent.shares_goal_with?))) {
            crowd.agents.bodies[index].jostle.goal = crowd.agents.bodies[other as usize].jostle.goal;
        }
        crowd.resume_queues();
        let snapshot = Snapshot { settings: self.settings, ..crowd.snapshot() };
        check_agents(&snapshot.agents, snapshot.world.world())?;
        snapshot.check().map(|()| snapshot)
    }

    fn living(&self) -> impl Iterator<Item = (usize, &SavedAgent)> {
        self.agents.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.1.as_ref()?)))
    }

    /// What belongs to no single agent.
    fn resume_shared(&self, crowd: &mut Crowd) {
        let (requests, crossings, formations) = (self.next_request, self.next_crossing, self.next_formation);
        crowd.agents.tick = self.tick;
        crowd.counters = Counters { requests, crossings, formations, tickets: 0 };
        crowd.log = Log { time: self.time, events: self.events.clone(), shown: self.shown_events as usize };
        crowd.society.observers.clone_from(&self.observers);
        crowd.society.squads = self.formations.iter().map(|saved| (saved.id.0, saved.squad())).collect();
    }
}

impl Crowd {
    /// Adds the next index, with its agent not yet on the mesh.
    fn add_saved(&mut self, generation: u32, saved: Option<&SavedAgent>) {
        let id = AgentId { index: self.agents.len() as u32, generation };
        let vacant = Body { state: AgentState::Disabled, ..Body::default() };
        let mind = saved.map_or_else(Mind::default, |saved| saved.mind(id, self.settings.seed));
        let agent = saved.map_or_else(|| Agent::at(Vec3::ZERO), |saved| saved.settings.clone());
        let (body, walk) = (saved.map_or(vacant, |saved| saved.body.body()), saved.map(SavedAgent::walk));
        self.agents.push(agent, body, walk.unwrap_or_default(), Mind { generation, ..mind });
        self.agents.free.extend(saved.is_none().then_some(id.index));
    }

    fn resume_agent(&mut self, index: usize, saved: &SavedAgent) {
        self.find_ground(index);
        let (body, walk) = (&mut self.agents.bodies[index], &self.agents.walks[index]);
        body.remaining = walk.remaining(body.cursor, body.place.position);
        let link = saved.crossing.as_ref().and_then(|crossing| self.world.link(crossing.link).ok());
        body.is_leaping = link.is_some_and(|link| link.is_airborne());
        if saved.steering.is_some() {
            (body.steering, body.gaze) = (saved.steering, Gaze::Ahead);
        }
        if let Some(order) = &mut self.agents.minds[index].order {
            order.watch.origin = saved.body.position;
            self.aim(index);
            self.replan(index);
            self.brief(index);
        }
    }

    /// The world may have been published after the crowd last looked, so an agent's ground can be new or gone.
    fn find_ground(&mut self, index: usize) {
        let (body, space) = (self.agents.bodies[index], self.agents.space(index));
        if !body.has_place() {
            return self.relocate(index, &Space::Void);
        }
        match space.under(body.place.position) {
            Some(place) => {
                let body = &mut self.agents.bodies[index];
                body.place = place;
                if body.state == AgentState::OnMesh {
                    (body.position, body.before) = (place.position, place.position);
                }
            }
            None => self.displace(index, space.snap_place(body.place.position, self.settings.snap), body.position),
        }
    }

    /// The queues at links, and that for the cap on moves.
    fn resume_queues(&mut self) {
        let minds = &self.agents.minds;
        self.tickets = minds.iter().zip(0..).filter_map(|(mind, index)| Some((mind.ticket.get()?, index))).collect();
        self.counters.tickets = self.tickets.iter().map(|(ticket, _)| ticket.number).max().unwrap_or(0);
        let orders = || minds.iter().filter_map(|mind| mind.order.as_ref());
        self.society.active = orders().filter(|order| order.is_admitted).count() as u32;
        self.society.hopefuls = orders().filter(|order| !order.is_admitted).map(|order| order.id).collect();
        self.society.hopefuls.make_contiguous().sort_unstable();
        self.serve_queues();
    }
}

impl SavedAgent {
    fn mind(&self, agent: AgentId, seed: u64) -> Mind {
        let is_granted = self.crossing.is_some();
        let ticket = |&SavedTicket { link, number, is_forward }| Ticket { link, number, is_forward, is_granted };
        let doors = std::array::from_fn(|k| self.doors.get(k).copied());
        Mind {
            is_alive: true,
            order: self.request.as_ref().map(|saved| saved.order(agent, seed)),
            set_aside: self.set_aside.as_ref().map(|saved| Box::new(saved.order(agent, seed))),
            doorways: (!self.doors.is_empty()).then_some(Doorways { doors, awaited: None }).into(),
            ticket: self.ticket.as_ref().map(ticket).into(),
            crossing: self.crossing.as_ref().map(|saved| saved.crossing(agent)).into(),
            is_buried: self.body.is_covered,
            ..Mind::default()
        }
    }

    /// It starts where the agent stands or lands, and counts as outdated.
    fn walk(&self) -> Walk {
        let mut walk = Walk::default();
        if let Some((&(end, _), before)) = self.route.split_last() {
            walk.corners.push(Corner::new(self.body.destination));
            walk.corners.extend(before.iter().map(|&(position, link)| Corner { link, ..Corner::new(position) }));
            walk.corners.push(Corner::new(end));
            walk.is_aloft = self.settings.fly;
            walk.measure();
        }
        walk
    }
}

impl SavedBody {
    /// Its place has no polygon yet. It heads for the first corner after the start of its walk.
    fn body(&self) -> Body {
        let Self { agent_type: kind, state, position, velocity, facing, seconds_left: transit, is_stopped, .. } = *self;
        let mut body = Body { kind, state, position, velocity, facing, transit, is_stopped, ..Body::default() };
        (body.before, body.place.position, body.cursor) = (position, self.destination, 1);
        body.home = self.home;
        body
    }
}

impl SavedMove {
    fn order(&self, agent: AgentId, seed: u64) -> Order {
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
        let fresh = Order::new(RequestId { number, agent }, self.request.clone(), goal, started, seed);
        // A move whose goal is off the mesh at its start ends at once, so this one's goal has left the mesh at worst.
        Order {
            elapsed,
            search_wait,
            is_paused,
            is_admitted,
            leg,
            wait,
            is_in_range,
            planned: elapsed,
            was_on_mesh: true,
            ..fresh
        }
    }
}

impl SavedCrossing {
    fn crossing(&self, agent: AgentId) -> Crossing {
        let Self { number, link, request, start, is_forward, far_end, seconds, is_manual, is_returning } = *self;
        let (id, request) = (CrossingId { number, agent }, RequestId { number: request, agent });
        Crossing { id, link, request, start, is_forward, far_end, seconds, is_manual, is_returning }
    }
}

impl SavedFormation {
    /// Its slots are laid out anew in the next step.
    fn squad(&self) -> Squad {
        let member = |&(request, slot): &(_, Option<u32>)| Member { request, slot: slot.map(|slot| slot as usize) };
        let members = self.members.iter().map(member).collect();
        Squad { members, is_formed: self.is_formed, ..Squad::new(self.formation.clone(), self.leader) }
    }
}
