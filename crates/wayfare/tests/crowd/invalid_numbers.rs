//! Every public entry refuses a number that is NaN, infinite or huge, and zero where that has no meaning.

use wayfare_testkit::prelude::*;

/// A valid point, in the middle of the floor.
const HERE: Vec3 = Vec3::new(4.0, 0.0, 4.0);

struct Setup {
    level: Level,
    crowd: Crowd,
    query: Query,
    flight: FlightQuery,
    agent: AgentId,
    request: RequestId,
    obstacle: ObstacleId,
}

fn setup() -> Setup {
    let level = level_of(&[slab(8.0, 8.0)]);
    let mut world =
        World::bake_with_volume(&level, &[settings_for_radius(0.5)], Some(&air()), &Progress::new()).unwrap();
    let (query, flight) = (world.mesh().query(), world.volume().unwrap().query());
    let (obstacle, mut crowd) = (world.add_obstacle(barrel()).unwrap(), Crowd::new(world));
    let agent = crowd.spawn(Agent::at(HERE)).unwrap();
    let request = crowd.start_move(agent, Move::to([2.0, 0.0, 2.0])).unwrap();
    Setup { level, crowd, query, flight, agent, request, obstacle }
}

fn air() -> VolumeSettings {
    VolumeSettings::new([4.0, 2.0, 4.0], [8.0, 4.0, 8.0])
}

fn barrel() -> Obstacle {
    Obstacle::new(Shape::cylinder(0.5, 1.0), [7.0, 0.5, 7.0])
}

/// A call's source text, whether it must refuse zero too, and a function that says whether it refuses a number, or a
/// point with that number in it.
type Entry = (&'static str, bool, fn(&mut Setup, f32, Vec3) -> bool);

macro_rules! entries {
    ($s:ident, $x:ident, $p:ident; any: $($any:expr;)* => positive: $($positive:expr;)*) => {
        #[allow(unused_variables)]
        const ENTRIES: &[Entry] = &[
            $((stringify!($any), false, |$s, $x, $p| $any.is_err()),)*
            $((stringify!($positive), true, |$s, $x, $p| $positive.is_err()),)*
        ];
    };
}

fn add(mesh: Result<TriMesh, Error>) -> Result<GeometryId, Error> {
    Level::new().add(&mesh?, Affine3A::IDENTITY)
}

impl Setup {
    fn world(&mut self) -> &mut World {
        self.crowd.world_mut()
    }

    fn bake(&self, change: impl FnOnce(&mut BakeSettings)) -> Result<NavMesh, Error> {
        NavMesh::bake(&self.level, &with(settings_for_radius(0.5), change))
    }

    fn bake_air(&self, change: impl FnOnce(&mut VolumeSettings)) -> Result<Volume, Error> {
        Volume::bake(&self.level, &with(air(), change))
    }

    fn place(&mut self, change: impl FnOnce(&mut Obstacle)) -> Result<ObstacleId, Error> {
        self.world().add_obstacle(with(barrel(), change))
    }

    fn link(&mut self, change: impl FnOnce(&mut Link)) -> Result<LinkId, Error> {
        self.world().add_link(with(Link::new(HERE, [2.0, 0.0, 2.0]), change))
    }

    fn leaps(&self, change: impl FnOnce(&mut LeapSettings)) -> Result<Vec<Link>, Error> {
        self.query.mesh().generate_links(&self.level, &with(LeapSettings::new(1.0, 1.0), change))
    }

    fn spawn(&mut self, change: impl FnOnce(Agent) -> Agent) -> Result<AgentId, Error> {
        self.crowd.spawn(change(Agent::at(HERE)))
    }

    fn start(&mut self, change: impl FnOnce(Move) -> Move) -> Result<RequestId, Error> {
        self.crowd.start_move(self.agent, change(Move::to(HERE)))
    }

    fn configure(&mut self, change: impl FnOnce(&mut CrowdSettings)) -> TestResult {
        self.crowd.set_settings(with(CrowdSettings::default(), change))
    }

    fn check(&self, change: impl FnOnce(&mut CheckSettings)) -> Result<Vec<Finding>, Error> {
        self.crowd.world().check(Some(&self.level), &with(CheckSettings::default(), change))
    }
}

fn steer(change: impl FnOnce(&mut Mover)) -> TestResult {
    Orca::new(OrcaSettings::default())?.in_air(&mut [with(Mover::new(HERE, 0.5, 1.0), change)])
}

entries! { s, x, p;
    any:
    Level::with_origin(p.as_dvec3());
    add(TriMesh::new([p, HERE, Vec3::X], [[0, 1, 2]]));
    // A height of NaN is a hole.
    add(TriMesh::heightmap(&[if x.is_nan() { f32::MAX } else { x }, 0.0, 0.0, 0.0], 2, 1.0));
    TriMesh::cuboid([1.0; 3]).and_then(|mesh| s.level.add(&mesh, Affine3A::from_translation(p)));
    TriMesh::cuboid([1.0; 3]).and_then(|mesh| s.world().add_geometry(&mesh, Affine3A::from_translation(p)));
    NavMesh::from_polygons(&with(PolygonMesh::new([p, Vec3::Z, Vec3::X]), |mesh| _ = mesh.add_polygon(&[0, 1, 2], Area::GROUND)));
    PolygonMesh::default().set_origin(p.as_dvec3());
    s.bake(|own| own.climb = x);
    s.bake(|own| own.slope = x);
    s.bake(|own| own.min_island_area = x);
    s.bake_air(|own| own.center = p);
    s.bake_air(|own| own.max_radius = x);
    s.bake_air(|own| own.regions.push(VolumeRegion::new(p, HERE + 1.0, 0.25)));
    s.leaps(|own| own.drop_height = x);
    s.leaps(|own| own.jump_distance = x);
    s.leaps(|own| own.jump_height = Some(x));
    s.query.mesh().tile_at(p);
    s.query.mesh().tiles_within(p, HERE);
    s.query.mesh().check_agent(x, 1.0);
    s.query.mesh().check_agent(0.5, x);
    s.query.mesh().paths(&[(p, HERE)], &Filter::default(), &BatchSettings::default());
    s.query.mesh().paths(&[], &Filter::default(), &with(BatchSettings::default(), |own| own.snap = x));
    s.query.set_snap(x);
    s.query.nearest(p, &Filter::default());
    s.query.nearest_in_box(HERE, p, &Filter::default());
    s.query.height_at(p, &Filter::default());
    s.query.path(p, HERE, &Filter::default());
    s.query.exact_path(HERE, p, &Filter::default());
    s.query.is_reachable(HERE, p, &Filter::default());
    s.query.path_cost(HERE, p, &Filter::default());
    s.query.path_to_nearest(HERE, &[p], &Filter::default(), &mut Path::default());
    s.query.route_into(HERE, p, &Filter::default(), &mut Route::default());
    s.query.raycast(HERE, p, &Filter::default());
    s.query.slide(HERE, p, &Filter::default());
    s.query.nearest_wall(HERE, x, &Filter::default());
    s.query.random_point_near(HERE, x, &Filter::default(), 1);
    Search::new(s.query.clone()).start(HERE, p, &Filter::default());
    FlowField::new(s.query.clone()).build(&[p], &Filter::default());
    with(FlowField::new(s.query.clone()), |field| field.build(&[HERE], &Filter::default()).unwrap()).sample(p);
    s.flight.set_snap(x);
    s.flight.is_free(p, 0.5);
    s.flight.is_free(HERE, x);
    s.flight.nearest(p, 0.5);
    s.flight.sphere_cast(HERE, p, 0.5);
    s.flight.random_point(x, 1);
    s.flight.is_reachable(HERE, p, 0.5);
    s.flight.path(p, HERE, 0.5);
    s.flight.volume().visit_cells(p, HERE, |_| {});
    s.flight.volume().paths(&[], x, &BatchSettings::default());
    FlightSearch::new(s.flight.clone()).start(HERE, p, 0.5);
    s.place(|own| own.position = p);
    s.place(|own| own.move_threshold = x);
    s.place(|own| own.time_to_stationary = x);
    s.place(|own| own.shape = Shape::convex([p, Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE]));
    s.place(|own| own.shape = Shape::prism([[x, 0.0], [1.0, 1.0], [0.0, 1.0]], 1.0));
    s.crowd.world_mut().move_obstacle(s.obstacle, p, Quat::IDENTITY);
    s.world().try_obstacle(&barrel(), AgentType::default(), &[(p, HERE)], &Filter::default());
    s.world().add_door(Door::new(barrel().shape, p));
    s.world().add_area_volume(AreaVolume::new(barrel().shape, p, Area::GROUND));
    s.world().advance(x);
    s.world().agent_type_for(x, 1.0);
    s.world().explain(None, &Agent::at(HERE), p, 2.0);
    s.world().explain(None, &Agent::at(HERE), HERE, x);
    s.check(|own| own.tolerance = x);
    s.check(|own| own.min_area = x);
    s.check(|own| own.min_detour = x);
    s.check(|own| own.snap = x);
    s.check(|own| own.agents.push(Agent::at(p)));
    s.check(|own| own.connections.push(Connection::new(p, HERE, true)));
    s.link(|own| own.to = p);
    s.link(|own| own.width = x);
    s.link(|own| own.cost = Some(x));
    s.link(|own| own.seconds = Some(x));
    s.link(|own| own.snap = x);
    s.spawn(|own| own.moved_to(p));
    s.spawn(|own| own.radius(x));
    s.spawn(|own| own.height(x));
    s.spawn(|own| own.speed(x));
    s.spawn(|own| own.turn_rate(x));
    s.spawn(|own| own.stopping_distance(x));
    s.spawn(|own| own.separation(x));
    s.crowd.warp(s.agent, p);
    s.crowd.report_position(s.agent, p);
    s.crowd.move_goal(s.request, p);
    s.crowd.set_observers(&[p]);
    s.crowd.add_formation(s.agent, Formation::custom([[x, 1.0]]));
    s.crowd.add_formation(s.agent, Formation::line().refresh_distance(x));
    s.crowd.add_formation(s.agent, Formation::line().spacing(x));
    s.crowd.start_moves_in_formation(&[s.agent], Move::to(p), Formation::line());
    s.crowd.interrupt(s.agent, Move::to(p));
    s.crowd.steer(s.agent, p);
    s.crowd.agents_within(p, 1.0, &mut Vec::new());
    s.crowd.agents_within(HERE, x, &mut Vec::new());
    s.crowd.agents_in_box(HERE, p, &mut Vec::new());
    s.crowd.change_agent(s.agent, |own| own.speed(x));
    s.start(|own| own.within_range(x));
    s.start(|own| own.within_range(1.0).in_sight(x));
    s.start(|own| own.offset(p));
    s.start(|own| own.facing(Facing::OnArrival(p)));
    s.start(|_| Move::to(p));
    s.start(|_| Move::to_nearest([HERE, p]));
    s.start(|_| Move::patrol(Patrol::looping().through(HERE, 0.0).through(p, 0.0)));
    s.start(|_| Move::patrol(Patrol::looping().through(HERE, x).through(Vec3::ONE, 0.0)));
    s.start(|own| own.accept_within(x));
    s.start(|own| own.timeout(x));
    s.start(|own| own.repath_interval(x));
    s.start(|own| own.repath_distance(x));
    s.start(|own| own.facing(Facing::Point(p)));
    s.start(|own| own.projection(Projection::Within(x)));
    s.start(|own| own.projection(Projection::Below(x)));
    s.start(|own| own.projection(Projection::InBox(p)));
    s.start(|own| with(own, |own| own.stuck.seconds = x));
    s.start(|own| with(own, |own| own.stuck.progress = x));
    s.start(|own| with(own, |own| own.stuck.backoff = x));
    s.bake(|own| own.tile_size = x);
    s.configure(|own| own.step_out_distance = x);
    s.configure(|own| own.crossing_limit = x);
    s.configure(|own| own.congestion = x);
    s.configure(|own| own.flow_distance = x);
    s.configure(|own| own.fewer_repaths_beyond = x);
    s.configure(|own| own.no_avoidance_beyond = x);
    s.configure(|own| own.plain_following_beyond = x);
    Orca::new(with(OrcaSettings::default(), |own| own.reach = x));
    Orca::new(OrcaSettings::default()).and_then(|mut orca| orca.on_ground(&mut [], &[[p, HERE]]));
    steer(|own| own.position = p);
    steer(|own| own.velocity = p);
    steer(|own| own.preferred = p);
    steer(|own| own.radius = x);
    steer(|own| own.speed = x);
    => positive:
    add(TriMesh::cuboid([x, 1.0, 1.0]));
    add(TriMesh::sphere(x));
    add(TriMesh::capsule(x, 1.0));
    add(TriMesh::cylinder(1.0, x));
    add(TriMesh::heightmap(&[0.0; 4], 2, x));
    Areas::default().set_cost(Area::GROUND, x);
    Filter::default().set_cost(Area::GROUND, x);
    NavMesh::from_grid(1, &[Some(Area::GROUND)], x, &Areas::default());
    Volume::from_voxels([2; 3], x, []);
    s.bake(|own| own.radius = x);
    s.bake(|own| own.height = x);
    s.bake_air(|own| own.size.x = x);
    s.bake_air(|own| own.cell = x);
    s.bake_air(|own| own.regions.push(VolumeRegion::new(HERE, HERE + 1.0, x)));
    s.leaps(|own| own.spacing = Some(x));
    s.place(|own| own.shape = Shape::cuboid([x, 1.0, 1.0]));
    s.place(|own| own.shape = Shape::cylinder(x, 1.0));
    s.place(|own| own.shape = Shape::capsule(x, 1.0));
    s.place(|own| own.rotation = Quat::from_xyzw(0.0, 0.0, 0.0, x));
    s.world().add_agent_radius(AgentType::default(), x);
    s.spawn(|own| own.acceleration(x));
    s.spawn(|own| own.facing([x, 0.0, 0.0]));
    s.crowd.set_facing(s.agent, [x, 0.0, 0.0]);
    s.crowd.step(x);
    s.crowd.start_moves_in_rings(&[s.agent], Move::to(HERE), x);
    s.configure(|own| own.snap = x);
    Orca::new(with(OrcaSettings::default(), |own| own.horizon = x));
    Orca::new(with(OrcaSettings::default(), |own| own.wall_horizon = x));
}

#[test]
fn every_entry_refuses_and_the_crowd_goes_on() {
    let mut taken = Vec::new();
    for &(text, is_positive, refuses) in ENTRIES {
        let mut setup = setup();
        for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, f32::MIN, 0.0] {
            if !refuses(&mut setup, number, Vec3::new(number, 0.0, 0.0)) && (is_positive || number != 0.0) {
                taken.push(format!("{number:e} in {text}"));
            }
        }
        (0..3).for_each(|_| setup.crowd.step(0.1).unwrap());
        assert!(setup.crowd.agents().all(|agent| agent.position().is_finite()), "{text}");
    }
    assert!(taken.is_empty(), "{taken:#?}");
}
