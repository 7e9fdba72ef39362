//! A shut door stops a thief, and lets through the warden who has its key.

mod yard;

use wayfare::{Agent, Crowd, Door, Error, EventKind, Filter, Move, Shape};

fn main() -> Result<(), Error> {
    let mut crowd = Crowd::new(yard::world()?);
    let mut gate = Door::new(Shape::cuboid([2.0, 3.0, 0.2]), [0.0, 1.5, 0.0]);
    (gate.open, gate.key) = (false, Some(3));
    crowd.world_mut().add_door(gate)?;

    let mut keys = Filter::default();
    keys.set_key(3, true)?;
    let warden = crowd.spawn(Agent::at([-3.0, 0.0, 8.0]).filter(keys))?;
    let thief = crowd.spawn(Agent::at([6.0, 0.0, 8.0]))?;
    for agent in [warden, thief] {
        crowd.start_move(agent, Move::to([5.0, 0.0, -5.0]))?;
    }
    while crowd.agents().any(|agent| agent.request().is_some()) {
        crowd.step(yard::DT)?;
        for event in crowd.events() {
            if let EventKind::MoveFinished { result, cause, .. } = event.kind {
                println!("{}: {}, as {cause}", if event.agent == warden { "warden" } else { "thief" }, result.name());
            }
        }
    }
    Ok(())
}
