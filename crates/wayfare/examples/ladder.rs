//! Three agents queue for a ladder, and the game plays the climb.

mod yard;

use wayfare::{Agent, Crowd, Error, EventKind, Link, LinkKind, Move};

fn main() -> Result<(), Error> {
    let mut crowd = Crowd::new(yard::world()?);
    let mut ladder = Link::new([7.0, 0.0, -12.0], [9.0, 3.0, -12.0]);
    (ladder.kind, ladder.capacity, ladder.manual) = (LinkKind::Ladder, Some(1), true);
    crowd.world_mut().add_link(ladder)?;
    for z in [-14.0, -12.0, -10.0] {
        let agent = crowd.spawn(Agent::at([0.0, 0.0, z]))?;
        crowd.start_move(agent, Move::to([14.0, 3.0, z]))?;
    }
    let mut climb = None;
    while crowd.agents().any(|agent| agent.request().is_some()) {
        crowd.step(yard::DT)?;
        for event in crowd.events() {
            if let EventKind::CrossingStarted { crossing, to, .. } = event.kind {
                println!("{:4.1} s: agent {} climbs", event.time, event.agent.index());
                climb = Some((crossing, to, event.time + 1.5));
            }
        }
        if let Some((crossing, top, _)) = climb.take_if(|climb| climb.2 <= crowd.time()) {
            crowd.complete_crossing(crossing, top)?;
        }
    }
    Ok(())
}
