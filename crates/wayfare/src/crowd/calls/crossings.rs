//! The public calls with which the game ends the crossing of a manual link.

use glam::Vec3;

use crate::crowd::api::{Cause, CrossingId, check_point};
use crate::crowd::placement;
use crate::crowd::simulation::Crowd;
use crate::error::Error;

impl Crowd {
    /// Ends the crossing of a manual link, with the agent at `landing`.
    ///
    /// The landing must snap to the mesh, with a straight walk to it from the link's far end; if not, the crossing
    /// stays open. One that has already finished is [`Error::StaleId`].
    pub fn complete_crossing(&mut self, crossing: CrossingId, landing: impl Into<Vec3>) -> Result<(), Error> {
        let (index, landing) = (self.find_manual(crossing)?, check_point("landing", landing.into())?);
        placement::complete_crossing(&mut self.move_context(), index, landing)
    }

    /// Gives up the crossing of a manual link. The crowd takes the agent back to where it entered, and the move that
    /// led it there ends as blocked. A crossing that has already finished is [`Error::StaleId`].
    pub fn cancel_crossing(&mut self, crossing: CrossingId) -> Result<(), Error> {
        let index = self.find_manual(crossing)?;
        placement::abandon_crossing(&mut self.move_context(), index, Cause::CrossingCancelled);
        Ok(())
    }

    fn find_manual(&mut self, id: CrossingId) -> Result<usize, Error> {
        let index = self.find(id.agent)?;
        match self.agents.move_states[index]
            .crossing
            .get()
            .filter(|crossing| crossing.id == id && !crossing.is_returning)
        {
            Some(crossing) if crossing.is_manual => Ok(index),
            Some(_) => Err(Error::value("crossing", "is of a link that is not manual")),
            None => Err(Error::StaleId),
        }
    }
}
