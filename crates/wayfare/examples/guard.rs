//! A guard patrols, chases a thief who comes near, searches where the thief was last, and goes back to its round.

mod yard;

use wayfare::{Agent, Crowd, Driver, Error, EventKind, Move, Patrol, Vec3};

/// How near the guard notices the thief, and how far it loses it, in metres.
const NOTICE: f32 = 6.0;
const LOSE: f32 = 9.0;

fn main() -> Result<(), Error> {
    let mut crowd = Crowd::new(yard::world()?);
    let guard = crowd.spawn(Agent::at([-15.0, 0.0, 5.0]).speed(2.0))?;
    let thief = crowd.spawn(Agent::at([0.0, 0.0, 8.0]).radius(0.3).speed(4.5).driver(Driver::Player))?;
    let posts = [[-15.0, 0.0, 5.0], [15.0, 0.0, 5.0], [15.0, 0.0, 15.0], [-15.0, 0.0, 15.0]];
    let round = posts.into_iter().fold(Patrol::looping(), |round, post| round.through(post, 1.0));
    crowd.start_move(guard, Move::patrol(round.resume_at_nearest(true)))?;

    let mut is_chasing = false;
    while crowd.time() < 40.0 {
        let (own, seen) = (crowd.agent(guard)?.position(), crowd.agent(thief)?.position());
        if !is_chasing && own.distance(seen) < NOTICE {
            println!("{:5.1} s: the guard gives chase", crowd.time());
            crowd.interrupt(guard, Move::follow(thief).keep_following(true))?;
            crowd.change_agent(guard, |agent| agent.speed(3.0))?;
            // A game would take this from the player's stick.
            crowd.steer(thief, [0.0, 0.0, -4.5])?;
            is_chasing = true;
        } else if is_chasing && own.distance(seen) > LOSE {
            println!("{:5.1} s: the guard searches", crowd.time());
            let search = Patrol::looping().through(seen, 1.0).through(seen + Vec3::X * 4.0, 1.0);
            crowd.interrupt(guard, Move::patrol(search).timeout(8.0))?;
            crowd.change_agent(guard, |agent| agent.speed(2.0))?;
            crowd.steer(thief, [-3.0, 0.0, -3.0])?;
            is_chasing = false;
        }
        crowd.step(yard::DT)?;
        for event in crowd.events() {
            if let EventKind::WaypointPassed { request, waypoint, .. } = event.kind {
                println!("{:5.1} s: at waypoint {waypoint} of move {}", event.time, request.number());
            }
        }
    }
    Ok(())
}
