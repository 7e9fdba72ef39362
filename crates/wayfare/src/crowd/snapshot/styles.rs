//! The agents' clearance and smoothing. They have a section of their own, which a crowd that uses neither leaves out.

use crate::crowd::api::Agent;
use crate::error::Error;
use crate::file::{Reader, Tag, damaged};

pub const STYLES: Tag = *b"STYL";

/// An agent's index, its clearance, and whether it rounds corners.
type SavedStyle = (u32, f32, bool);

/// The styles of the agents that have one, unless none has.
pub fn list(agents: &[Agent]) -> Option<Vec<SavedStyle>> {
    let styled = (0..).zip(agents).filter(|(_, agent)| agent.clearance != 0.0 || agent.smooth);
    Some(Vec::from_iter(styled.map(|(index, agent)| (index, agent.clearance, agent.smooth)))).filter(|it| !it.is_empty())
}

pub fn read(input: &mut Reader, agents: &mut [Agent]) -> Result<(), Error> {
    input.get::<Vec<SavedStyle>>()?.into_iter().try_for_each(|(index, clearance, smooth)| {
        let agent = agents.get_mut(index as usize).ok_or_else(|| damaged("an agent is missing"))?;
        (agent.clearance, agent.smooth) = (clearance, smooth);
        agent.validate().map_err(damaged)
    })
}
