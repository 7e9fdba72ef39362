//! Any series of edits gives what a fresh build of their outcome gives.

use std::collections::BTreeMap;

use wayfare_testkit::prelude::*;

/// The side of the floor, in metres, which makes four tiles each way.
const SIDE: f32 = 32.0;

#[derive(Clone, Copy)]
enum Item {
    Obstacle(ObstacleId),
    Volume(AreaVolumeId),
    Door(DoorId),
    Link(LinkId),
    /// An index of `parts`.
    Part(usize, GeometryId),
}

/// A world under edit, and what a fresh build needs to know of it.
struct EditedWorld {
    world: World,
    random: Random,
    agents: [BakeSettings; 2],
    /// In the order of adding.
    items: Vec<Item>,
    /// A removed one is an empty mesh, so that the ids stay.
    parts: Vec<Instance>,
    radius: Option<f32>,
    unloaded: BTreeMap<TileCoord, TileData>,
}

impl EditedWorld {
    fn new(stream: u64) -> Result<Self, Error> {
        // Whether a scrap beside an unloaded tile is a speck depends on the order of edits, so some runs keep all.
        let agents = [0.5, 0.9]
            .map(|radius| with(settings_for_radius(radius), |a| a.min_island_area *= (stream % 2) as f32 * 3.0));
        let parts = with(deck_with_stairs(), |parts| parts[0] = slab(SIDE, SIDE));
        let mut world = World::bake(&level_of(&parts), &agents)?;
        ["mud", "road"].into_iter().try_for_each(|name| world.areas_mut().define(name).map(drop))?;
        world.register_filter(&filter_with_key(1))?;
        let (items, unloaded) = (Vec::new(), BTreeMap::new());
        Ok(Self { world, random: Random::for_test(stream), agents, items, parts, radius: None, unloaded })
    }

    /// Often on a grid, where shapes touch each other and the tiles' borders.
    fn spot(&mut self) -> Vec3 {
        let at = self.random.point([0.0; 3], [SIDE, 0.0, SIDE]).with_y([0.0, 0.0, 3.0][self.random.below(3)]);
        if self.random.one_in(3) { at.round() } else { at }
    }

    fn area(&mut self) -> Area {
        self.world.areas().iter().nth(self.random.below(3)).unwrap()
    }

    fn shape(&mut self) -> (Shape, Vec3, Quat) {
        let at = self.spot() + Vec3::Y * 0.5;
        let solid = AnalyticShape::random(&mut self.random, at, 6.0);
        let wall = Shape::cuboid([[1.0, 2.0, 2.0 * SIDE], [2.0 * SIDE, 2.0, 1.0], [2.0; 3]][self.random.below(3)]);
        (if self.random.one_in(3) { wall } else { solid.shape() }, at, solid.rotation)
    }

    fn obstacle(&mut self) -> Obstacle {
        let ((shape, at, rotation), waits) = (self.shape(), self.random.one_in(2));
        with(Obstacle::new(shape, at), |o| {
            (o.rotation, o.move_threshold, o.carve_only_when_stationary) = (rotation, 0.0, waits)
        })
    }

    fn volume(&mut self) -> AreaVolume {
        let (shape, at, rotation) = self.shape();
        with(AreaVolume::new(shape, at, self.area()), |volume| volume.rotation = rotation)
    }

    fn door(&mut self) -> Door {
        let ((shape, at, rotation), key) = (self.shape(), [None, Some(1), Some(2)][self.random.below(3)]);
        with(Door::new(shape, at), |door| (door.rotation, door.key, door.open) = (rotation, key, self.random.one_in(2)))
    }

    fn link(&mut self) -> Link {
        with(Link::new(self.spot(), self.spot()), |link| {
            (link.two_way, link.area) = (self.random.one_in(2), self.area());
            (link.width, link.cost) = ([0.0, 3.0][self.random.below(2)], self.random.one_in(2).then_some(2.0));
            if self.random.one_in(4) {
                link.agent_types = self.world.agent_types().skip(1).collect();
            }
        })
    }

    fn part(&mut self) -> Result<Instance, Error> {
        let mesh = TriMesh::cuboid(self.random.point([0.3; 3], [7.0, 4.0, 7.0]))?;
        Ok((mesh.with_area(self.area()), Affine3A::from_rotation_translation(self.random.rotation(), self.spot())))
    }

    fn add(&mut self) -> TestResult {
        let item = match self.random.below(5) {
            0 => Item::Obstacle(with_world(self, Self::obstacle, World::add_obstacle)?),
            1 => Item::Volume(with_world(self, Self::volume, World::add_area_volume)?),
            2 => Item::Door(with_world(self, Self::door, World::add_door)?),
            3 => Item::Link(with_world(self, Self::link, World::add_link)?),
            _ => {
                let part = self.part()?;
                let id = self.world.add_geometry(&part.0, part.1)?;
                self.parts.push(part);
                Item::Part(self.parts.len() - 1, id)
            }
        };
        self.items.push(item);
        Ok(())
    }

    fn change(&mut self, item: Item) -> TestResult {
        let (is_small, flag, at) = (self.random.one_in(2), self.random.one_in(2), self.spot());
        match item {
            Item::Obstacle(id) if is_small => self.world.move_obstacle(id, at, self.random.rotation()),
            Item::Door(id) if is_small => self.world.set_door_open(id, flag),
            Item::Link(id) if is_small => self.world.set_link_enabled(id, flag),
            Item::Obstacle(id) => with_world(self, Self::obstacle, |world, new| world.set_obstacle(id, new)),
            Item::Volume(id) => with_world(self, Self::volume, |world, new| world.set_area_volume(id, new)),
            Item::Door(id) => with_world(self, Self::door, |world, new| world.set_door(id, new)),
            Item::Link(id) => with_world(self, Self::link, |world, new| world.set_link(id, new)),
            Item::Part(k, id) => {
                self.parts[k] = self.part()?;
                self.world.set_geometry(id, &self.parts[k].0, self.parts[k].1)
            }
        }
    }

    fn remove(&mut self, index: usize) -> TestResult {
        match self.items.remove(index) {
            Item::Obstacle(id) => self.world.remove_obstacle(id).map(drop),
            Item::Volume(id) => self.world.remove_area_volume(id).map(drop),
            Item::Door(id) => self.world.remove_door(id).map(drop),
            Item::Link(id) => self.world.remove_link(id).map(drop),
            Item::Part(k, id) => {
                self.parts[k].0 = TriMesh::default();
                self.world.remove_geometry(id)
            }
        }
    }

    fn edit(&mut self) -> TestResult {
        let (index, area) = (self.random.below(self.items.len().max(1)), self.area());
        let coord = TileCoord { x: self.random.below(4) as i32, z: self.random.below(4) as i32 };
        match self.random.below(16) {
            0..3 if !self.items.is_empty() => self.change(self.items[index])?,
            3..5 if !self.items.is_empty() => self.remove(index)?,
            5 => self.world.areas_mut().set_cost(area, self.random.range(0.5, 4.0))?,
            6 if area != Area::GROUND => self.world.areas_mut().set_included(area, self.random.one_in(2)),
            7 => self.world.advance(0.3)?,
            8 => {
                if let Some(tile) = self.world.tile(coord) {
                    self.unloaded.insert(coord, tile);
                    self.world.unload_tile(coord);
                }
            }
            9 | 10 => self.unloaded.pop_first().map_or(Ok(()), |(_, tile)| self.world.load_tile(tile))?,
            11 if self.radius.is_none() => {
                let radius = *self.radius.insert(self.random.range(0.3, 1.2));
                self.world.add_agent_radius(AgentType::default(), radius)?;
            }
            _ => self.add()?,
        }
        Ok(())
    }

    /// A few edits, published in one of the ways that there are.
    fn step(&mut self) -> TestResult {
        (0..=self.random.below(3)).try_for_each(|_| self.edit())?;
        if self.random.one_in(3) {
            let (progress, is_cancelled) = (self.world.publish_in_background()?, self.random.one_in(2));
            (0..2).try_for_each(|_| self.edit())?;
            if is_cancelled {
                progress.cancel();
            }
            assert_eq!(self.world.finish_publish().err(), is_cancelled.then_some(Error::Cancelled));
        }
        self.world.publish()?;
        if self.random.one_in(8) {
            self.world = World::from_bytes(&self.world.to_bytes()?)?;
            self.world.set_level(&level_of(&self.parts))?;
        }
        Ok(())
    }

    /// Built in one publish, then saved and loaded, which labels the islands from nothing.
    fn fresh(&self) -> Result<World, Error> {
        let (mut fresh, world) = (World::bake(&level_of(&self.parts), &self.agents)?, &self.world);
        *fresh.areas_mut() = world.areas().clone();
        self.radius.map(|radius| fresh.add_agent_radius(AgentType::default(), radius)).transpose()?;
        self.unloaded.keys().for_each(|&coord| fresh.unload_tile(coord));
        for &item in &self.items {
            match item {
                Item::Obstacle(id) if world.is_carving(id)? => {
                    fresh.add_obstacle(world.obstacle(id)?.clone()).map(drop)?
                }
                Item::Volume(id) => fresh.add_area_volume(world.area_volume(id)?.clone()).map(drop)?,
                Item::Door(id) => fresh.add_door(world.door(id)?.clone()).map(drop)?,
                Item::Link(id) => fresh.add_link(world.link(id)?.clone()).map(drop)?,
                Item::Obstacle(_) | Item::Part(..) => {}
            }
        }
        fresh.publish()?;
        World::from_bytes(&fresh.to_bytes()?)
    }

    /// Adds the ratios of the edited world's path costs to the fresh one's.
    fn compare(&mut self, ratios: &mut Vec<f32>) -> TestResult {
        let fresh = self.fresh()?;
        for agent in fresh.agent_types() {
            let (ours, theirs) = (self.world.mesh_for(agent)?.clone(), fresh.mesh_for(agent)?);
            assert_same_mesh(&ours, theirs);
            let (mut ours, mut theirs) = (ours.query(), theirs.query());
            for filter in [Filter::default(), filter_with_key(1), filter_with_key(2)].iter().cycle().take(12) {
                let (from, to) = (self.spot(), self.spot());
                assert_eq!(ours.is_reachable(from, to, filter)?, theirs.is_reachable(from, to, filter)?);
                let (a, b) = (ours.exact_path(from, to, filter)?, theirs.exact_path(from, to, filter)?);
                assert!(a.status() == b.status() && (a.length() - b.length()).abs() < 0.01, "{a:?} against {b:?}");
                let (a, b) = (ours.path(from, to, filter)?, theirs.path(from, to, filter)?);
                assert!(a.status() == b.status() && a.cost() <= 1.15 * b.cost() + 1.0, "{a:?} against {b:?}");
                ratios.extend((b.cost() > 1.0).then(|| a.cost() / b.cost()));
            }
        }
        Ok(())
    }
}

/// Makes a random item and hands it to the world.
fn with_world<T, R>(
    edited: &mut EditedWorld,
    make: fn(&mut EditedWorld) -> T,
    give: impl FnOnce(&mut World, T) -> R,
) -> R {
    let item = make(edited);
    give(&mut edited.world, item)
}

/// After every batch of random edits the meshes are sound; polygons, islands and paths equal a fresh build's.
#[test]
fn edits_equal_a_fresh_build() -> TestResult {
    let mut ratios = Vec::new();
    for stream in 0..4 {
        let mut edited = EditedWorld::new(stream)?;
        for step in 0..30 {
            println!("step {step}");
            edited.step()?;
            if step % 10 == 9 {
                std::mem::take(&mut edited.unloaded).into_values().try_for_each(|tile| edited.world.load_tile(tile))?;
                edited.world.publish()?;
            }
            for agent in edited.world.agent_types() {
                let (mesh, key) = (edited.world.mesh_for(agent)?, edited.random.below(3) as u8);
                assert_valid_mesh(mesh);
                assert_eq!(edited.world.validate(), Ok(()));
                assert_queries_agree(
                    mesh,
                    &if key == 0 { Filter::default() } else { filter_with_key(key) },
                    &mut edited.random,
                    4,
                );
            }
            if step % 2 == 1 && (edited.unloaded.is_empty() || edited.agents[0].min_island_area == 0.0) {
                edited.compare(&mut ratios)?;
            }
        }
    }
    let mean = ratios.iter().sum::<f32>() / ratios.len() as f32;
    assert!(ratios.len() > 300 && (mean - 1.0).abs() < 0.002, "{mean} over {} paths", ratios.len());
    Ok(())
}
