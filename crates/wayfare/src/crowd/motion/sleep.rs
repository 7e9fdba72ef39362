//! Who may sleep. An agent that sleeps costs nothing but a look, ten times a second, for movers that come at it.

use glam::Vec3;

use super::medium::Medium;
use crate::avoidance::{BERTH, Disc, Grid, IDLE_WARNING, SLACK, Stance, WARNING, off_line};
use crate::crowd::api::{AgentState, Driver};
use crate::crowd::state::{Body, Cast, Mind};

/// Whether nothing of its own would make an agent move.
#[inline]
pub fn is_at_rest(cast: Cast, index: usize, body: &Body, mind: &Mind) -> bool {
    let agent = &cast.specs[index];
    body.velocity == Vec3::ZERO
        && body.desired == Vec3::ZERO
        && body.position == body.before
        && body.jostle.has_chosen
        && body.jostle.correction == Vec3::ZERO
        && body.precedence.giving_way.is_none()
        && !matches!(body.state, AgentState::OnLink | AgentState::SteppingOut)
        && !(agent.keep_place && body.has_strayed(agent))
        && agent.driver == Driver::Crowd
        && body.steering.is_none()
        && mind.order.is_none()
}

/// The agents that are awake, each by a circle round the ground that it may soon want.
#[derive(Default)]
pub struct Wakers<V> {
    circles: Vec<(u32, V, f32)>,
    grid: Grid<V>,
}

impl<V: Medium> Wakers<V> {
    /// `reach` is how far a usual sleeper looks.
    pub fn fill(&mut self, cast: Cast, discs: &[Disc<V>], is_asleep: &[bool], reach: f32) {
        let awake = (0..).zip(discs).zip(is_asleep).filter(|(_, is_asleep)| !**is_asleep).map(|(awake, _)| awake);
        self.circles.clear();
        self.circles.extend(awake.filter(|(_, disc)| disc.stance != Stance::Absent).map(|(number, disc)| {
            let (way, margin) = course(cast, disc, cast.census.lowest_priority);
            (number, disc.at + way * 0.5, way.length() / 2.0 + BERTH * disc.radius + disc.half_axis + margin)
        }));
        self.grid.fill(self.circles.iter().copied(), 2.0 * reach);
    }

    /// Whether an agent at `at` may have to make way before the next look. `reach` is at least its radius and its
    /// separation.
    #[inline]
    pub fn disturb(&self, cast: Cast, discs: &[Disc<V>], index: usize, (at, reach): (V, f32)) -> bool {
        self.grid.any(at, reach, |number| {
            let (me, other) = (&discs[index], &discs[number as usize]);
            let ((way, margin), offset) = (course(cast, other, me.priority), (other.at - at).to_axis(other.half_axis));
            let radii = (me.radius + other.radius) * if margin > 0.0 { BERTH } else { 1.0 - SLACK };
            let is_level = (me.heights[0] < other.heights[1]) & (other.heights[0] < me.heights[1]);
            is_level && off_line(offset, offset + way) < radii + margin + cast.specs[index].separation
        })
    }
}

/// The line from which one of this priority steps aside for an agent, and how far the agent may stray from that.
#[inline]
fn course<V: Medium>(cast: Cast, disc: &Disc<V>, priority: u8) -> (V, f32) {
    let speed = if (disc.pace > 0.0) | (disc.velocity != V::default()) { disc.speed } else { 0.0 };
    if disc.rank != u64::MAX {
        // Others clear its whole route, which may bend.
        return (V::default(), speed * WARNING);
    }
    let seconds = if disc.priority < priority { WARNING } else { IDLE_WARNING };
    (disc.heading * (disc.pace * (seconds + cast.interval())), speed * cast.interval() / 3.0)
}
