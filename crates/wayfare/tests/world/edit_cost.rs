//! An edit costs what it touches. Allocated bytes stand for the work, since time differs from run to run.

use wayfare_testkit::allocator::{CountingAllocator, allocated_bytes};
use wayfare_testkit::prelude::*;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// The bytes that each kind of edit allocates in a floor of this many tiles.
fn costs(columns: u16, rows: u16) -> Result<Vec<(&'static str, usize)>, Error> {
    let settings = with(settings_for_radius(1.0), |agent| agent.tile_size = 4.0);
    let mut world = World::bake(&level_of(&[slab(4.0 * f32::from(columns), 4.0 * f32::from(rows))]), &[settings])?;
    world.set_threads(1)?;
    let at = vec3(f32::from(columns / 2) * 4.0 + 2.0, 0.0, f32::from(rows / 2) * 4.0 + 2.0);
    let (tile, post) = (world.tile(world.mesh().tile_at(at).unwrap()).unwrap(), TriMesh::cuboid([0.2, 4.0, 0.2])?);
    let mut costs = Vec::new();
    let mut measure = |name, edit: &dyn Fn(&mut World) -> TestResult| {
        let before = allocated_bytes();
        edit(&mut world)?;
        assert!(!world.publish()?.is_empty());
        costs.push((name, allocated_bytes() - before));
        TestResult::Ok(())
    };
    measure("unload", &|world| {
        world.unload_tile(tile.coord());
        Ok(())
    })?;
    measure("load", &|world| world.load_tile(tile.clone()))?;
    measure("obstacle", &|world| world.add_obstacle(box_obstacle(at.x, at.z, 0.5, 0.5)).map(drop))?;
    measure("removal", &|world| {
        let id = world.obstacles().next().unwrap().0;
        world.remove_obstacle(id).map(drop)
    })?;
    measure("door", &|world| world.add_door(Door::new(Shape::cuboid([0.1, 4.0, 0.5]), at)).map(drop))?;
    measure("geometry", &|world| world.add_geometry(&post, Affine3A::from_translation(at)).map(drop))?;
    Ok(costs)
}

/// Adding a tile, or any other small edit, costs about the same among 12 tiles and among 10,000.
#[test]
fn edits_cost_the_same_in_any_world() -> TestResult {
    let (small, large) = (costs(4, 3)?, costs(100, 100)?);
    println!("{small:?}\n{large:?}");
    assert!(small.iter().zip(&large).all(|(small, large)| large.1 < 2 * small.1), "{small:?} against {large:?}");
    Ok(())
}
