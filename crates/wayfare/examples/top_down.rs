//! A top-down game in pixels: a knight leaves a room of tiles, goes round a cart and a bog, and takes a portal.

use wayfare::{AreaVolume, Crowd, Error, Link, Move, Obstacle, Plan, PlanScale, PlanShape, World};

/// The side of a tile, in pixels.
const TILE: f32 = 32.0;

const MAP: [&str; 7] = [
    "####################",
    "#....#.........#...#",
    "#....#.........#...#",
    "#....#.........#...#",
    "#..............#...#",
    "#..............#...#",
    "####################",
];

fn main() -> Result<(), Error> {
    let pixels = PlanScale::new(TILE)?;
    let mut plan = Plan::new(pixels);
    let bog = plan.areas_mut().define_with_cost("bog", 5.0)?;
    let is_wall = MAP.iter().flat_map(|row| row.chars()).map(|tile| tile == '#');
    plan.add_floor(&PlanShape::rectangle([0.0, 0.0], [20.0 * TILE, 7.0 * TILE]))?;
    plan.add_wall(&PlanShape::cells([0.0, 0.0], [TILE, TILE], 20, is_wall))?;

    let mut world = World::bake(&plan.to_level()?, &[pixels.bake_settings(10.0)])?;
    let mut cart = Obstacle::new(pixels.rectangle([48.0, 24.0]), pixels.to_world([260.0, 130.0]));
    cart.rotation = pixels.rotation(30.0);
    world.add_obstacle(cart)?;
    world.add_area_volume(AreaVolume::new(pixels.circle(50.0), pixels.to_world([370.0, 150.0]), bog))?;
    world.add_link(Link::new(pixels.to_world([456.0, 112.0]), pixels.to_world([536.0, 112.0])))?;

    let mut crowd = Crowd::new(world);
    let knight = crowd.spawn(pixels.agent([64.0, 64.0], 10.0, 120.0))?;
    crowd.start_move(knight, Move::to(pixels.to_world([580.0, 170.0])).accept_within(pixels.to_metres(4.0)))?;
    while crowd.agent(knight)?.request().is_some() {
        (0..30).try_for_each(|_| crowd.step(1.0 / 60.0))?;
        println!("{:.0}", pixels.to_plan(crowd.agent(knight)?.position()));
    }
    Ok(())
}
