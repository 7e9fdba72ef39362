//! A group of agents that are to share out the ground round one goal.

use glam::Vec3;

use crate::crowd::api::{Move, Target};
use crate::error::Error;

pub struct Selection {
    pub indices: Vec<usize>,
    pub goal: Vec3,
    /// The move that each agent gets, with a goal of its own.
    pub request: Move,
}

/// The goal of a move, if the move is one that a group can spread round.
pub fn group_goal(request: &Move) -> Result<Vec3, Error> {
    request.validate()?;
    let Target::Point(goal) = request.target else {
        return Err(Error::value("request", "is not to a single place, so it has no goal to spread"));
    };
    if request.has_range() || request.keep_following {
        return Err(Error::value("request", "has a range or keeps following, so it has no place to spread round"));
    }
    Ok(goal)
}
