//! A dog chases a player, whom the game moves.

mod yard;

use wayfare::{Agent, Crowd, Driver, Error, Move, Vec3};

fn main() -> Result<(), Error> {
    let mut crowd = Crowd::new(yard::world()?);
    let player = crowd.spawn(Agent::at([-15.0, 0.0, 10.0]).driver(Driver::Player))?;
    let dog = crowd.spawn(Agent::at([-10.0, 0.0, -10.0]).speed(5.0))?;
    crowd.start_move(dog, Move::follow(player).accept_within(1.5).timeout(20.0))?;
    while crowd.agent(dog)?.request().is_some() {
        let next = crowd.agent(player)?.position() + Vec3::X * 2.0 * yard::DT;
        crowd.report_position(player, next)?;
        crowd.step(yard::DT)?;
    }
    println!("{:?}", crowd.events());
    Ok(())
}
