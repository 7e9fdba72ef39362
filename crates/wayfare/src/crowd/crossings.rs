//! Agents on links: how a crossing ends, and what edits do to it.

use glam::Vec3;

use super::api::{AgentState, Cause, CrossingId, EventKind, MoveResult, check_point};
use super::handle::Crowd;
use super::state::Crossing;
use crate::error::Error;
use crate::math::geometry::{lift, plan};

/// However slow an agent is, it comes back from a link at this many metres a second.
const LEAST_RETURN_SPEED: f32 = 0.5;

impl Crowd {
    /// Ends the crossing of a manual link, with the agent at `landing`.
    ///
    /// The landing must snap to the mesh, with a straight walk to it from the link's far end; if not, the crossing
    /// stays open. One that has already finished is [`Error::StaleId`].
    pub fn complete_crossing(&mut self, crossing: CrossingId, landing: impl Into<Vec3>) -> Result<(), Error> {
        let (index, landing) = (self.find_manual(crossing)?, check_point("landing", landing.into())?);
        let (ground, far_end) = (self.agents.ground(index), self.agents.bodies[index].place);
        let snap = self.settings.snap;
        let Some(place) = ground.nearest_where(landing, snap, |place| ground.sees(far_end, place.position)) else {
            return Err(match ground.nearest(landing, snap) {
                Some(_) => Error::value("landing", format!("{landing} is not in sight of the link's far end")),
                None => Error::TooFar { distance: ground.gap(landing) },
            });
        };
        let body = &mut self.agents.bodies[index];
        body.place = place;
        body.put(place.position);
        self.nearby.note_moved(index);
        self.leave_link(index, true);
        if place.position != far_end.position {
            self.replan(index);
        }
        Ok(())
    }

    /// Gives up the crossing of a manual link. The crowd takes the agent back to where it entered, and the move that
    /// led it there ends as blocked. A crossing that has already finished is [`Error::StaleId`].
    pub fn cancel_crossing(&mut self, crossing: CrossingId) -> Result<(), Error> {
        self.find_manual(crossing).map(|index| self.give_up(index, Cause::CrossingCancelled))
    }

    fn find_manual(&mut self, id: CrossingId) -> Result<usize, Error> {
        let index = self.find(id.agent)?;
        match self.agents.minds[index].crossing.get().filter(|crossing| crossing.id == id && !crossing.is_returning) {
            Some(crossing) if crossing.is_manual => Ok(index),
            Some(_) => Err(Error::value("crossing", "is of a link that is not manual")),
            None => Err(Error::StaleId),
        }
    }

    fn give_up(&mut self, index: usize, cause: Cause) {
        let mind = &self.agents.minds[index];
        let is_to_blame =
            mind.order.as_ref().zip(mind.crossing.get()).is_some_and(|(order, on)| order.id == on.request);
        self.turn_back(index);
        if is_to_blame {
            self.finish(index, MoveResult::Blocked, cause);
        }
    }

    /// Lets a tick pass for an agent on a link.
    pub(super) fn review_crossing(&mut self, index: usize) {
        let (body, Some(crossing)) = (&mut self.agents.bodies[index], self.agents.minds[index].crossing.get_mut())
        else {
            return;
        };
        crossing.seconds += self.agents.dt;
        if body.transit == 0.0 {
            body.velocity = lift(plan(body.velocity).clamp_length_max(self.agents.specs[index].speed), 0.0);
            self.leave_link(index, true);
        } else if body.transit.is_infinite() && crossing.seconds > self.settings.crossing_limit {
            self.give_up(index, Cause::CrossingExpired);
        }
    }

    /// Frees an agent's place on a link or in its queue.
    pub(super) fn leave_link(&mut self, index: usize, completed: bool) {
        let (body, mind) = (&mut self.agents.bodies[index], &mut self.agents.minds[index]);
        mind.ticket.take();
        body.hold = None;
        if let Some(crossing) = mind.crossing.take() {
            body.state = AgentState::OnMesh;
            self.report_crossing(index, crossing, completed);
        }
    }

    fn report_crossing(&mut self, index: usize, crossing: Crossing, completed: bool) {
        if !crossing.is_returning {
            self.emit(index, EventKind::CrossingFinished { crossing: crossing.id, link: crossing.link, completed });
        }
    }

    /// Sends an agent back to where it entered. If no ground is left there, it is set down there all the same.
    fn turn_back(&mut self, index: usize) {
        let Some(crossing) = self.agents.minds[index].crossing.get() else { return };
        let snap_place = self.agents.ground(index).snap_place(crossing.start, self.settings.snap);
        let Ok(place) = snap_place else { return self.displace(index, snap_place, crossing.start) };
        let (body, speed) = (&mut self.agents.bodies[index], self.agents.specs[index].speed.max(LEAST_RETURN_SPEED));
        body.place = place;
        if !crossing.is_returning {
            // It is never further than it came, so the way back takes no longer.
            body.transit = (body.position.distance(place.position) / speed).min(crossing.seconds);
        }
        self.agents.minds[index].crossing.set(Crossing { is_returning: true, ..crossing });
        self.report_crossing(index, crossing, false);
        self.agents.walks[index].clear();
        self.replan(index);
    }

    /// Finds an agent's landing on a new version. It follows an end that has moved, goes on over a link that is off
    /// or gone, and turns back if there is nowhere to land.
    pub(super) fn relocate_landing(&mut self, index: usize) {
        let Some(crossing) = self.agents.minds[index].crossing.get() else { return };
        let old = self.agents.bodies[index].place.position;
        let link = self.world.link(crossing.link).ok().filter(|_| !crossing.is_returning);
        let far_end = link.map_or(crossing.far_end, |link| if crossing.is_forward { link.to } else { link.from });
        let (ground, wanted) = (self.agents.ground(index), old + (far_end - crossing.far_end));
        let found = ground.under(wanted).or_else(|| ground.snap_place(wanted, self.settings.snap).ok());
        // Over a narrow gap, the nearest ground that is left may be the side that the agent came from.
        let is_across = |at: Vec3| crossing.is_returning || at.distance(wanted) <= at.distance(crossing.start);
        let Some(place) = found.filter(|place| is_across(place.position)) else { return self.turn_back(index) };
        self.agents.bodies[index].place = place;
        self.agents.minds[index].crossing.set(Crossing { far_end, ..crossing });
        if place.position.distance(old) > 0.01 {
            self.agents.walks[index].clear();
            self.replan(index);
        }
    }
}
