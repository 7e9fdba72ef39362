//! Takes an agent's route from the flow field for its goal. A field grows only as far as its agents are, a slice in
//! each turn that one of them has in the search queue.

use std::sync::Arc;

use super::search::{MAX_DISCARDS, SLICE};
use crate::crowd::api::Target;
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Ending, Flow, Job, Need};
use crate::mesh::MeshPoint;
use crate::search::{Field, Lead};

impl Crowd {
    /// Returns the cost; `None` if the agent needs a search of its own.
    pub(in crate::crowd) fn follow_field(&mut self, job: Job, aim: MeshPoint) -> Option<u64> {
        let (index, start) = (job.agent, self.agents.bodies[job.agent].place);
        let order = self.agents.minds[index].order.as_ref().filter(|_| !self.agents.specs[index].fly)?;
        let has_choices = matches!(order.request.target, Target::Nearest(_));
        let is_shared = self.agents.specs[index].flow && !order.is_member();
        let mesh = self.agents.mesh(index).clone();
        let is_possible =
            job.need == Need::Route && job.ending == Ending::Goal && mesh.0.island(start.key) == mesh.0.island(aim.key);
        if !(is_possible && (has_choices || is_shared)) {
            return None;
        }
        self.choose_field(index, aim)?;
        let has_room = self.flows.trim(self.settings.flow_memory);
        let flow = self.flows.fields.last_mut()?;
        let (before, cost) =
            (flow.field.expansions, |field: &Field| field.lead(&mesh.0, start).map_or(f32::INFINITY, |lead| lead.cost));
        if has_room && cost(&flow.field) > flow.field.reach() {
            let until = cost(&flow.field);
            Arc::make_mut(&mut flow.field).grow(&mesh.0, until, SLICE);
        }
        let (field, number) = (flow.field.clone(), flow.number);
        let spent = field.expansions - before;
        if cost(&field) <= field.reach() {
            return Some(spent + self.take_lead(job, aim, &field, field.lead(&mesh.0, start)?)?);
        }
        let mind = &mut self.agents.minds[index];
        mind.order.as_mut().filter(|_| has_room)?.awaited = Some(number);
        self.searches.ask(index, mind, Need::Route);
        Some(spent)
    }

    /// Puts the field for an agent's goal last, making it if need be; `None` if edits keep taking it away.
    fn choose_field(&mut self, index: usize, aim: MeshPoint) -> Option<()> {
        let (ground, kind, filter) =
            (self.agents.ground(index), self.agents.bodies[index].kind, &self.agents.specs[index].filter);
        let order = self.agents.minds[index].order.as_ref()?;
        let choices = if let Target::Nearest(goals) = &order.request.target { Some(goals.clone()) } else { None };
        let is_near = |goal: MeshPoint| {
            goal.position.distance(aim.position) <= self.settings.flow_distance && ground.sees(goal, aim.position)
        };
        let fits = |flow: &Flow| {
            (flow.kind == kind && flow.filter.is_same(filter) && flow.choices == choices)
                // One that it waits for will do, or a goal that keeps moving would never get a field.
                && (choices.is_some() || order.awaited == Some(flow.number) || flow.field.goals[0].is_some_and(is_near))
        };
        if let Some(at) = self.flows.fields.iter().rposition(fits) {
            self.flows.touch(at);
            return Some(());
        }
        let (rules, filter, projection) = (ground.rules().clone(), filter.clone(), order.request.projection);
        let order = self.agents.minds[index].order.as_mut()?;
        order.discards += u32::from(order.awaited.take().is_some());
        if order.discards >= MAX_DISCARDS {
            return None;
        }
        let goals: Vec<_> = match &choices {
            Some(goals) => goals.iter().map(|&goal| self.project(index, goal, projection).ok()).collect(),
            None => vec![Some(aim)],
        };
        let mut field = Field::new(rules.clone());
        field.start(&self.agents.mesh(index).0, rules, goals.into_iter());
        (self.flows.made, self.stats.fields) = (self.flows.made + 1, self.stats.fields + 1);
        self.flows.fields.push(Flow { number: self.flows.made, kind, filter, choices, field: Arc::new(field) });
        Some(())
    }

    /// Gives an agent the way that a field has for it. Returns the cost.
    fn take_lead(&mut self, mut job: Job, mut aim: MeshPoint, field: &Field, lead: Lead) -> Option<u64> {
        let (index, own) = (job.agent, field.goals[lead.goal]?);
        let is_in_sight = self.agents.ground(index).sees(own, aim.position);
        let order = self.agents.minds[index].order.as_mut()?;
        if let Target::Nearest(goals) = &order.request.target {
            (order.goal, order.spot) = (goals[lead.goal], own.position);
            (aim, job.asked, job.projected) = (own, order.goal, own.position);
        } else if !is_in_sight {
            // The goal has moved on meanwhile, which the agent will notice.
            (aim, job.asked, job.projected) = (own, own.position, own.position);
        }
        let (scratch, mesh) = (&mut self.scratch, self.agents.mesh(index));
        scratch.query.turn_to(mesh, &self.agents.specs[index].filter);
        scratch.query.follow(field, lead, [self.agents.bodies[index].place, aim], &mut scratch.path);
        scratch.walk.trace(&mesh.0, &field.rules, &scratch.path);
        (scratch.walk.asked, scratch.walk.projected, scratch.walk.ending) = (job.asked, job.projected, job.ending);
        scratch.walk.measure();
        self.adopt(index);
        self.brief(index);
        self.check_queues(index);
        Some(self.scratch.path.polygons().len() as u64 / 2)
    }
}
