//! Stores a crowd's surveys as an optional section of a snapshot.

use super::memory::{MAX_SURVEYS, Survey, Surveys};
use super::outline::{Access, KnownGoal, LinkStop, Opening, TileOutline};
use crate::error::Error;
use crate::file::{FileWriter, Section, Tag, check_count, find_section, require, stored};

const SURVEYS: Tag = *b"srvy";

impl Surveys {
    pub fn write(&self, file: &mut FileWriter) {
        if !self.is_empty() {
            file.section(SURVEYS, |out| out.put(self));
        }
    }

    pub fn read(sections: &[Section]) -> Result<Self, Error> {
        let Some(mut input) = find_section(sections, SURVEYS) else { return Ok(Self::default()) };
        let surveys: Self = input.get()?;
        let mut outlines = surveys.0.iter().flat_map(|survey| survey.outlines.values());
        let are_sound = outlines.all(|outline| outline.openings.iter().all(|opening| opening.side < 4));
        require(are_sound && surveys.0.len() <= MAX_SURVEYS, "what its agents remember is out of range")?;
        surveys.0.iter().try_for_each(|survey| check_count(survey.made)).map(|()| surveys)
    }
}

stored! {
    Surveys(all);
    Survey { access, outlines, made };
    Access { agent_type, keys, areas };
    TileOutline { openings, stops, goals, has_cutters, number };
    Opening { side, region, low, high, height };
    LinkStop { link, end, region };
    KnownGoal { asked, projected, region };
}
