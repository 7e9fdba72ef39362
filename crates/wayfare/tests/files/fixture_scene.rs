//! Builds the scene that the `depot-*` fixtures hold. Changing it would make the answers of the stored files wrong.
//!
//! A floor of 24 m by 16 has stairs to a deck, a patch of mud, a finely cut mound, and a wall at X 19 with two
//! doorways. A second floor lies beyond a pit, from X 27 to 32.

use wayfare_testkit::prelude::*;

/// The level's origin, in metres. It is not zero, so that a reader which loses it fails.
pub const ORIGIN: DVec3 = DVec3::new(1000.0, 0.0, -2000.0);

/// Version 1 had no `gap`, and bridged 2 cm.
pub fn agents() -> [BakeSettings; 2] {
    [0.4, 0.8].map(|radius| with(settings_for_radius(radius), |settings| settings.gap = 0.02))
}

pub fn level() -> Level {
    let mut level = Level::with_origin(ORIGIN).unwrap();
    let mud = level.areas_mut().define("mud").unwrap();
    level.areas_mut().set_cost(mud, 3.0).unwrap();
    let corners = [vec3(2.0, 0.0, 8.0), vec3(2.0, 0.0, 11.0), vec3(7.0, 0.0, 11.0), vec3(7.0, 0.0, 8.0)];
    let patch = TriMesh::new(corners, [[0, 1, 2], [0, 2, 3]]).unwrap().with_area(mud);
    let parts = [
        slab(24.0, 16.0),
        block([27.0, -1.0, 0.0], [32.0, 0.0, 16.0]),
        block([9.0, 2.8, 1.0], [15.0, 3.0, 7.0]),
        block([19.0, 0.0, 0.0], [19.5, 3.0, 5.0]),
        block([19.0, 0.0, 8.0], [19.5, 3.0, 12.0]),
        (patch, Affine3A::IDENTITY),
        mound(),
    ];
    let steps = (0..12).map(|k| block([3.0 + 0.5 * k as f32, 0.0, 1.0], [9.0, 0.25 * (k + 1) as f32, 5.0]));
    parts.into_iter().chain(steps).for_each(|(mesh, place)| _ = level.add(&mesh, place).unwrap());
    level
}

/// Its top is 0.3 m high, at X 12 and Z 14. Its triangles are smaller than an agent's foot.
fn mound() -> Instance {
    let height = |k: usize| 0.3 * (1.0 - ((k % 9).abs_diff(4).max((k / 9).abs_diff(4)) as f32 / 4.0));
    let mesh = TriMesh::heightmap(&(0..81).map(height).collect::<Vec<_>>(), 9, 0.25).unwrap();
    (mesh, Affine3A::from_translation(vec3(11.0, 0.0, 13.0)))
}

pub fn volume_settings() -> VolumeSettings {
    with(VolumeSettings::new([16.0, 4.0, 8.0], [32.0, 8.0, 16.0]), |settings| {
        (settings.cell, settings.max_radius) = (1.0, 0.6);
        settings.regions.push(VolumeRegion::new([19.0, 1.5, 6.5], [2.0, 3.0, 4.0], 0.5));
    })
}

/// The level with a sealed room in the air, whose middle is at X 28, Y 5 and Z 8.
pub fn level_with_room() -> Level {
    let (mut level, min, max) = (level(), [25.0, 2.0, 5.0], [31.0, 8.0, 11.0]);
    for axis in 0..3 {
        let low = block(min, with(max, |max| max[axis] = min[axis] + 0.5));
        let high = block(with(min, |min| min[axis] = max[axis] - 0.5), max);
        [low, high].iter().for_each(|(mesh, place)| _ = level.add(mesh, *place).unwrap());
    }
    level
}

/// One of each shape. The last is moving, and so does not carve yet.
pub fn obstacles() -> [Obstacle; 6] {
    let named = |name: &str, shape, position| with(Obstacle::new(shape, position), |item| item.name = name.into());
    let wedge = [vec3(0.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0), vec3(0.0, 2.0, 0.0)];
    [
        with(named("crate", Shape::cuboid([1.0, 2.0, 1.0]), vec3(17.0, 1.0, 1.5)), |item| {
            item.rotation = Quat::from_xyzw(0.0, 0.6, 0.0, 0.8)
        }),
        named("barrel", Shape::cylinder(0.5, 1.0), vec3(14.0, 3.5, 2.0)),
        with(named("statue", Shape::capsule(0.3, 2.0), vec3(31.0, 1.0, 8.0)), |item| item.carves = false),
        with(named("rock", Shape::convex(wedge), vec3(21.0, 0.0, 9.0)), |item| item.enabled = false),
        named("planter", Shape::prism([[0.0, 0.0], [1.5, 0.0], [0.0, 1.5]], 1.0), vec3(0.5, 0.0, 14.0)),
        with(named("cart", Shape::cuboid([1.0; 3]), vec3(30.5, 0.5, 5.0)), |item| {
            (item.avoided, item.move_threshold, item.time_to_stationary) = (false, 0.25, 60.0)
        }),
    ]
}

pub fn doors() -> [Door; 2] {
    let door = |width: f32, z: f32| Door::new(Shape::cuboid([0.2, 3.0, width]), vec3(19.25, 1.5, z));
    [
        with(door(3.0, 6.5), |door| (door.name, door.open, door.key) = ("vault".into(), false, Some(3))),
        with(door(4.0, 14.0), |door| (door.name, door.open) = ("gate".into(), true)),
    ]
}

pub fn links(mud: Area) -> [Link; 4] {
    let named = |name: &str, kind, from, to| with(Link::new(from, to), |l| (l.name, l.kind) = (name.into(), kind));
    [
        with(named("lift", LinkKind::Lift, vec3(23.0, 0.0, 13.0), vec3(28.0, 0.0, 13.0)), |link| {
            (link.capacity, link.seconds, link.tag) = (Some(1), Some(4.0), 7)
        }),
        with(named("jump", LinkKind::Jump, vec3(23.0, 0.0, 2.0), vec3(28.0, 0.0, 2.0)), |link| {
            (link.manual, link.two_way, link.tag) = (true, false, u64::MAX);
            link.agent_types = AgentTypes::from_iter([AgentType::default()]);
        }),
        with(named("drop", LinkKind::Drop, vec3(14.0, 3.0, 5.0), vec3(16.5, 0.0, 5.0)), |link| {
            (link.two_way, link.width, link.area, link.cost, link.tag) = (false, 1.0, mud, Some(2.0), 9)
        }),
        with(named("portal", LinkKind::Teleporter, vec3(1.0, 0.0, 6.0), vec3(30.0, 0.0, 10.0)), |link| {
            link.enabled = false
        }),
    ]
}

pub fn pond(water: Area) -> AreaVolume {
    AreaVolume::new(Shape::cuboid([2.0; 3]), vec3(30.0, 0.0, 15.0), water)
}

pub fn without_mud(areas: &Areas) -> Filter {
    with(Filter::default(), |filter| filter.set_included(areas.find("mud").unwrap(), false))
}

/// The level baked for both agents, with a volume and every kind of item.
pub fn world() -> Result<World, Error> {
    let mut world = World::bake_with_volume(&level(), &agents(), Some(&volume_settings()), &Progress::new())?;
    let water = world.areas_mut().define("water")?;
    world.areas_mut().set_included(water, false);
    world.add_area_volume(pond(water))?;
    let [fixed @ .., cart] = obstacles();
    fixed.into_iter().try_for_each(|obstacle| world.add_obstacle(obstacle).map(drop))?;
    let moving = world.add_obstacle(with(cart.clone(), |cart| cart.position.z += 1.0))?;
    world.move_obstacle(moving, cart.position, cart.rotation)?;
    doors().into_iter().try_for_each(|door| world.add_door(door).map(drop))?;
    let mud = world.areas().find("mud").unwrap();
    links(mud).into_iter().try_for_each(|link| world.add_link(link).map(drop))?;
    world.publish().map(|_| world)
}

/// The agents of [`crowd`], by their order in it.
pub mod agent_index {
    pub const ON_LIFT: usize = 0;
    pub const IN_QUEUE: usize = 1;
    pub const JUMPER: usize = 2;
    pub const LEADER: usize = 3;
    pub const MEMBERS: [usize; 2] = [4, 5];
    pub const PATROL: usize = 6;
    pub const PAUSED: usize = 8;
    pub const STOPPED: usize = 9;
    pub const DISABLED: usize = 10;
}

/// The bits of the id under which the jumper crosses, as a game would have saved them.
pub const JUMP: u128 = 2 << 64 | 1;

/// Two seconds into moves of every kind.
pub fn crowd() -> Result<CrowdSim, Error> {
    let mut sim = CrowdSim::with_settings(world()?, |settings| (settings.seed, settings.crossing_limit) = (11, 50.0));
    let small = |x: f32, y: f32, z: f32| Agent::at([x, y, z]).radius(0.3);
    sim.spawn_with_move(small(22.0, 0.0, 13.0), Move::to([30.0, 0.0, 12.0]));
    sim.spawn_with_move(small(20.5, 0.0, 13.0), Move::to([29.0, 0.0, 10.0]));
    sim.spawn_with_move(small(22.0, 0.0, 2.0), Move::to([30.0, 0.0, 2.0]));
    let leader =
        sim.spawn_with_move(small(4.0, 0.0, 13.5).facing(Vec3::X).speed(1.0), Move::to([16.0, 0.0, 13.5])).agent();
    let formation = sim.crowd.add_formation(leader, Formation::wedge().spacing(1.2))?;
    [12.5, 14.5].into_iter().for_each(|z| _ = sim.spawn_with_move(small(3.0, 0.0, z), Move::in_formation(formation)));
    let beat = Patrol::back_and_forth().through([21.5, 0.0, 5.0], 3.0).through([21.5, 0.0, 10.0], 0.0);
    let guard = sim.spawn_with_move(small(21.5, 0.0, 6.0), Move::patrol(beat)).agent();
    sim.spawn_with_move(small(16.5, 0.0, 10.0).speed(1.5), Move::follow(guard).accept_within(1.5));
    let paused = sim.spawn_walker(vec3(11.0, 0.0, 3.0), vec3(11.0, 0.0, 6.0));
    let stopped = sim.spawn_walker(vec3(13.5, 0.0, 3.0), vec3(13.5, 0.0, 6.0)).agent();
    let disabled = sim.spawn(small(1.0, 0.0, 1.0));
    sim.crowd.pause_move(paused).and(sim.crowd.stop(stopped)).and(sim.crowd.disable(disabled))?;
    add_travellers(&mut sim);
    let gone = sim.spawn(small(1.0, 0.0, 3.0));
    sim.crowd.despawn(gone).and(sim.crowd.set_observers(&[vec3(16.0, 2.0, 8.0)]))?;
    sim.run(2.0);
    Ok(sim)
}

/// Two agents on a flow field, one in flight, one on the stairs, a wide one and a player.
fn add_travellers(sim: &mut CrowdSim) {
    let small = |x: f32, y: f32, z: f32| Agent::at([x, y, z]).radius(0.3).speed(1.5);
    for z in [6.5, 7.5] {
        sim.spawn_with_move(small(1.0, 0.0, z).flow(true), Move::to_nearest([[17.0, 0.0, 8.0], [29.0, 0.0, 8.0]]));
    }
    sim.spawn_with_move(small(2.0, 5.0, 10.0).fly(true).speed(3.0), Move::to([23.0, 1.5, 10.5]));
    sim.spawn_with_move(small(2.0, 0.0, 3.0), Move::to([11.0, 3.0, 5.0]).timeout(100.0).priority(3));
    sim.spawn_with_move(small(14.0, 0.0, 10.0).radius(0.7).speed(1.0), Move::to([9.0, 0.0, 10.0]));
    sim.spawn(small(29.0, 0.0, 7.0).driver(Driver::Player));
}

/// A floor of 32 m by 8 with an agent under way, a background publish that has begun, and later edits of every kind.
pub fn crowd_with_edits() -> Result<Crowd, Error> {
    let (level, air) = (level_of(&[slab(32.0, 8.0)]), VolumeSettings::new([16.0, 3.0, 4.0], [32.0, 6.0, 8.0]));
    let mut world = World::bake_with_volume(&level, &agents()[..1], Some(&air), &Progress::new())?;
    let (old_crate, old_link) = (box_obstacle(4.0, 6.0, 1.0, 1.0), Link::new([1.0, 0.0, 1.0], [14.0, 0.0, 1.0]));
    let old_link = world.add_link(with(old_link, |link| link.cost = Some(1.0)))?;
    let old_crate = world.add_obstacle(old_crate)?;
    let door = world.add_door(with(Door::new(Shape::cuboid([1.0; 3]), [7.0, 0.5, 7.0]), |door| door.open = true))?;
    let (kept, leaving) = (world.tile(TileCoord { x: 2, z: 0 }).unwrap(), TileCoord { x: 3, z: 0 });
    world.unload_tile(kept.coord());
    world.publish()?;
    let mut sim = CrowdSim::with_settings(world, |settings| settings.publishing = Publishing::Background);
    sim.spawn_with_move(Agent::at([1.0, 0.0, 4.0]).radius(0.3), Move::to([7.0, 0.0, 4.0]));
    sim.run(0.5);
    sim.crowd.world_mut().add_obstacle(box_obstacle(10.0, 6.0, 1.0, 1.0))?;
    sim.crowd.world_mut().load_tile(kept)?;
    sim.step();
    let (world, (platform, place)) = (sim.crowd.world_mut(), block([12.0, 0.0, 3.0], [15.0, 1.5, 6.0]));
    world.remove_obstacle(old_crate).and(world.remove_link(old_link)).and(world.set_door_open(door, false))?;
    world.add_link(Link::new([11.0, 0.0, 4.0], [13.5, 1.5, 4.5]))?;
    world.add_geometry(&platform, place)?;
    world.unload_tile(leaving);
    world.add_agent_radius(AgentType::default(), 0.6)?;
    Ok(sim.crowd)
}
