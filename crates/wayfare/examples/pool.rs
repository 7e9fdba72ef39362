//! Eight agents serve as an endless stream of enemies.

mod yard;

use wayfare::{Agent, AgentState, Crowd, Error, Move};

fn main() -> Result<(), Error> {
    let mut crowd = Crowd::new(yard::world()?);
    let mut pool = Vec::new();
    for _ in 0..8 {
        let agent = crowd.spawn(Agent::at([0.0, 0.0, 15.0]))?;
        crowd.disable(agent)?;
        pool.push(agent);
    }
    let mut sent = 0;
    while sent < 40 {
        for &agent in &pool {
            if crowd.agent(agent)?.state() == AgentState::Disabled && crowd.tick().is_multiple_of(30) {
                crowd.warp(agent, [(sent % 9 - 4) as f32 * 2.0, 0.0, 15.0])?;
                crowd.enable(agent)?;
                crowd.start_move(agent, Move::to([0.0, 0.0, -15.0]))?;
                sent += 1;
            } else if crowd.agent(agent)?.request().is_none() {
                crowd.disable(agent)?;
            }
        }
        crowd.step(yard::DT)?;
    }
    println!("sent {sent} enemies in {:.0} s", crowd.time());
    Ok(())
}
