//! An animation moves the character. The crowd only says where it should go.

mod yard;

use wayfare::{Agent, Crowd, Driver, Error, Move};

fn main() -> Result<(), Error> {
    let mut crowd = Crowd::new(yard::world()?);
    let hero = crowd.spawn(Agent::at([-8.0, 0.0, 8.0]).driver(Driver::Game))?;
    crowd.start_move(hero, Move::to([-8.0, 0.0, -8.0]))?;
    while crowd.agent(hero)?.request().is_some() {
        let agent = crowd.agent(hero)?;
        // This clip limps: every other stride is half as long.
        let stride = if (crowd.tick() / 10).is_multiple_of(2) { 1.0 } else { 0.5 };
        crowd.report_position(hero, agent.position() + agent.desired_velocity() * stride * yard::DT)?;
        crowd.step(yard::DT)?;
    }
    println!("{:?}", crowd.events());
    Ok(())
}
