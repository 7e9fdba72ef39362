//! Takes an agent's route from the flow field for its goal. A field grows only as far as its agents are, a slice in
//! each turn that one of them has in the search queue.

use std::sync::Arc;

use super::context::{MAX_DISCARDS, RouteContext, SLICE_EXPANSIONS};
use super::flow_cache::SharedField;
use super::style::style_path;
use crate::crowd::agents::{RouteEnd, SearchKind};
use crate::crowd::api::Target;
use crate::crowd::searches::SearchJob;
use crate::mesh::MeshPoint;
use crate::search::{CostField, FieldSample};

impl RouteContext<'_> {
    /// Grows the field for an agent's goal, and takes the route from it once it reaches the agent. Returns the cost, or
    /// `None` if the agent needs a search of its own.
    pub(super) fn follow_field(&mut self, job: SearchJob, aim: MeshPoint) -> Option<u64> {
        let (index, start) = (job.agent, self.agents.bodies[job.agent].place);
        let active = self.agents.move_states[index].active.as_ref().filter(|_| !self.agents.params[index].fly)?;
        let has_choices = matches!(active.request.target, Target::Nearest(_));
        let is_shared = self.agents.params[index].flow && !active.is_member();
        let mesh = self.agents.mesh(index).clone();
        let is_possible = job.search_kind == SearchKind::Route
            && job.ending == RouteEnd::Goal
            && mesh.0.island(start.poly_ref) == mesh.0.island(aim.poly_ref);
        if !(is_possible && (has_choices || is_shared)) {
            return None;
        }
        self.choose_field(index, aim)?;
        let has_room = self.router.flows.trim(self.settings.flow_memory);
        let flow = self.router.flows.fields.last_mut()?;
        let (before, cost) = (flow.field.expansions, |field: &CostField| {
            field.sample(start).map_or(f32::INFINITY, |sample| sample.cost)
        });
        if has_room && cost(&flow.field) > flow.field.settled_cost() {
            let until = cost(&flow.field);
            Arc::make_mut(&mut flow.field).grow(&mesh.0, until, SLICE_EXPANSIONS);
        }
        let (field, number) = (flow.field.clone(), flow.number);
        let spent = field.expansions - before;
        if cost(&field) <= field.settled_cost() {
            return Some(spent + self.adopt_field_route(job, aim, &field, field.sample(start)?)?);
        }
        let move_state = &mut self.agents.move_states[index];
        move_state.active.as_mut().filter(|_| has_room)?.awaited.set(number);
        self.searches.ask(index, move_state, SearchKind::Route);
        Some(spent)
    }

    /// Moves the field for an agent's goal to the end of the cache, and makes it if there is none. Returns `None` if
    /// edits keep dropping it.
    fn choose_field(&mut self, index: usize, aim: MeshPoint) -> Option<()> {
        let (ground, agent_type, filter) =
            (self.agents.ground(index), self.agents.bodies[index].agent_type, &self.agents.params[index].filter);
        let active = self.agents.move_states[index].active.as_ref()?;
        let choices = if let Target::Nearest(goals) = &active.request.target { Some(goals.clone()) } else { None };
        let is_near = |goal: MeshPoint| {
            goal.position.distance(aim.position) <= self.settings.flow_distance && ground.sees(goal, aim.position)
        };
        let fits = |flow: &SharedField| {
            let is_awaited = active.awaited.get() == Some(flow.number);
            (flow.agent_type == agent_type && flow.filter.is_same(filter) && flow.choices == choices)
                // The field that the agent waits for will do, or a goal that keeps moving would never get one.
                && (choices.is_some() || is_awaited || flow.field.goals[0].is_some_and(is_near))
        };
        if let Some(at) = self.router.flows.fields.iter().rposition(fits) {
            self.router.flows.touch(at);
            return Some(());
        }
        let (rules, filter, projection) = (ground.rules().clone(), filter.clone(), active.request.projection);
        let active = self.agents.move_states[index].active.as_mut()?;
        active.discards += u32::from(active.awaited.take().is_some());
        if active.discards >= MAX_DISCARDS {
            return None;
        }
        let goals: Vec<_> = match &choices {
            Some(goals) => {
                goals.iter().map(|&goal| self.move_context().project(index, goal, projection).ok()).collect()
            }
            None => vec![Some(aim)],
        };
        let mut field = CostField::new(rules.clone());
        field.start(&self.agents.mesh(index).0, rules, goals.into_iter());
        (self.router.flows.made, self.stats.fields) = (self.router.flows.made + 1, self.stats.fields + 1);
        self.router.flows.fields.push(SharedField {
            number: self.router.flows.made,
            agent_type,
            filter,
            choices,
            field: Arc::new(field),
        });
        Some(())
    }

    /// Gives an agent the way that a field has for it. Returns the cost.
    fn adopt_field_route(
        &mut self,
        mut job: SearchJob,
        mut aim: MeshPoint,
        field: &CostField,
        sample: FieldSample,
    ) -> Option<u64> {
        let (index, own) = (job.agent, field.goals[sample.goal]?);
        let is_in_sight = self.agents.ground(index).sees(own, aim.position);
        let active = self.agents.move_states[index].active.as_mut()?;
        if let Target::Nearest(goals) = &active.request.target {
            (active.goal, active.target_point) = (goals[sample.goal], own.position);
            (aim, job.asked, job.projected) = (own, active.goal, own.position);
        } else if !is_in_sight {
            // The goal has moved on meanwhile, which the agent will notice.
            (aim, job.asked, job.projected) = (own, own.position, own.position);
        }
        let (router, mesh) = (&mut *self.router, self.agents.mesh(index));
        self.query.switch_to(mesh, &self.agents.params[index].filter);
        self.query.path_from_field(field, sample, [self.agents.bodies[index].place, aim], &mut router.path);
        let styling = style_path(self.query, mesh, &self.agents.params[index], &mut router.path);
        router.route.trace(&mesh.0, &field.rules, &router.path);
        (router.route.asked, router.route.projected, router.route.ending) = (job.asked, job.projected, job.ending);
        router.route.measure();
        self.adopt_route(index);
        self.move_context().sync_body(index);
        self.consider_detour(index);
        Some(styling + self.router.path.polygons().len() as u64 / 2)
    }
}
