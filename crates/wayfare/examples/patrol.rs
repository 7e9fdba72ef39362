//! A guard walks between three posts, and waits at each.

mod yard;

use wayfare::{Agent, Crowd, Error, EventKind, Move, Patrol};

fn main() -> Result<(), Error> {
    let mut crowd = Crowd::new(yard::world()?);
    let guard = crowd.spawn(Agent::at([-10.0, 0.0, 10.0]).speed(2.0))?;
    let posts = Patrol::back_and_forth()
        .through([-10.0, 0.0, 10.0], 1.0)
        .through([10.0, 0.0, 10.0], 0.0)
        .through([0.0, 0.0, -10.0], 2.0);
    crowd.start_move(guard, Move::patrol(posts))?;
    while crowd.time() < 60.0 {
        crowd.step(yard::DT)?;
        for event in crowd.events() {
            if let EventKind::WaypointPassed { waypoint, .. } = event.kind {
                println!("{:5.1} s: at post {waypoint}", event.time);
            }
        }
    }
    Ok(())
}
