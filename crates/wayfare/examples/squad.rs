//! A squad takes orders: it is selected, forms a line, steps back, goes through a gate in a wedge, and gets within range.

mod yard;

use wayfare::{Agent, Crowd, Error, EventKind, Facing, Formation, Move, Vec3};

fn main() -> Result<(), Error> {
    let mut crowd = Crowd::new(yard::world()?);
    for k in 0..8 {
        let at = [-17.0 + 1.5 * (k % 3) as f32, 0.0, 14.0 + 1.5 * (k / 3) as f32];
        crowd.spawn(Agent::at(at).radius(0.4).speed(3.0 + 0.2 * k as f32))?;
    }
    let mut squad = Vec::new();
    crowd.agents_in_box([-20.0, -1.0, 10.0], [-10.0, 1.0, 20.0], &mut squad)?;

    for (order, formation) in [
        (Move::to([0.0, 0.0, 8.0]).facing(Facing::OnArrival(Vec3::NEG_Z)), Formation::line()),
        (Move::to([0.0, 0.0, 11.0]), Formation::line()),
        (Move::to([-8.0, 0.0, -12.0]), Formation::wedge()),
    ] {
        crowd.start_moves_in_formation(&squad, order, formation)?;
        let mut is_formed = false;
        while !is_formed {
            crowd.step(yard::DT)?;
            is_formed = crowd.events().iter().any(|event| matches!(event.kind, EventKind::FormedUp { .. }));
        }
        println!("{:5.1} s: formed up", crowd.time());
    }

    let tower = Vec3::new(9.0, 3.0, -12.0);
    for &archer in &squad {
        crowd.start_move(archer, Move::to(tower).within_range(9.0).in_sight(1.6).facing(Facing::Point(tower)))?;
    }
    while crowd.agents().any(|agent| agent.request().is_some()) {
        crowd.step(yard::DT)?;
    }
    println!("{:5.1} s: all are in range", crowd.time());
    Ok(())
}
