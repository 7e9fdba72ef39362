//! Queries and ticks allocate nothing once their objects are being reused. This is a binary of its own, for its allocator.

use wayfare::*;
use wayfare_testkit::allocator::{CountingAllocator, allocation_count};
use wayfare_testkit::random::seed_from_env;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Rolling ground with walls, patches of mud and a roof that cannot be reached.
fn mesh() -> NavMesh {
    let mut level = Level::new();
    let mud = level.areas_mut().define("mud").unwrap();
    let heights: Vec<f32> = (0..21 * 21).map(|k| (k * 7 % 5) as f32 * 0.2).collect();
    let ground = TriMesh::heightmap(&heights, 21, 4.0).unwrap();
    let areas = (0..800).map(|k| if k % 14 < 2 { mud } else { Area::GROUND });
    level.add(&ground.with_triangle_areas(areas).unwrap(), Affine3A::IDENTITY).unwrap();
    for k in 0..40 {
        let size = if k == 9 { [14.0, 6.0, 14.0] } else { [7.0, 6.0, 0.5] };
        let at = Affine3A::from_translation(Vec3::new((k * 37 % 80) as f32, 0.0, (k * 2) as f32));
        level.add(&TriMesh::cuboid(size).unwrap(), at * Affine3A::from_rotation_y(k as f32)).unwrap();
    }
    NavMesh::bake(&level, &BakeSettings::default()).unwrap()
}

#[test]
fn reused_queries_allocate_nothing() {
    // Once a query object and its outputs have grown to fit some questions, asking those again allocates nothing.
    let first = seed_from_env().unwrap_or(1);
    let (mesh, mut filters) = (mesh(), [Filter::default(), Filter::default(), Filter::default()]);
    let mud = mesh.areas().find("mud").unwrap();
    filters[1].set_cost(mud, 4.0).unwrap();
    filters[2].set_included(mud, false);
    let (mut query, mut search) = (mesh.query(), Search::new(mesh.query()));
    let (mut path, mut route, mut crossed) = (Path::default(), Route::default(), CrossedPolygons::with_capacity(4));
    let mut round = || {
        let (before, mut complete) = (allocation_count(), 0);
        for (seed, filter) in (3 * first..).step_by(3).zip(filters.iter().cycle().take(90)) {
            let [from, to, other] = [0, 1, 2].map(|k| query.random_point(filter, seed + k).unwrap().position);
            query.nearest(from + Vec3::ONE, filter).unwrap();
            query.height_at(from, filter).unwrap().unwrap();
            query.nearest_wall(from, 10.0, filter).unwrap();
            query.random_point_near(from, 10.0, filter, seed).unwrap();
            query.raycast_into(from, to, filter, &mut crossed).unwrap();
            query.slide(from, to, filter).unwrap();
            query.is_reachable(from, to, filter).unwrap();
            query.path_cost(from, to, filter).unwrap();
            query.exact_path_into(from, to, filter, &mut path).unwrap();
            query.path_to_nearest(from, &[to, other], filter, &mut path).unwrap();
            query.route_into(from, to, filter, &mut route).unwrap();
            query.refine(&mut route, from, 2, filter, &mut path).unwrap();
            search.start(from, to, filter).unwrap();
            while search.step(20) == SearchStatus::Unfinished {}
            search.finish(&mut path).unwrap();
            query.path_into(from, to, filter, &mut path).unwrap();
            query.round_corners(&mut path, 0.5, filter).unwrap();
            query.follow_ground(&mut path).unwrap();
            complete += usize::from(path.status() == PathStatus::Complete);
        }
        assert!(complete > 45);
        allocation_count() - before
    };
    // Buffers change places, so each must have had its turn at the largest answer.
    let counts = [round(), round(), round(), round()];
    assert!(counts[0] > 0 && counts[2..] == [0, 0], "allocations in each round: {counts:?}");
}

#[test]
fn steady_ticks_and_pooling_allocate_nothing() {
    // Patrols search, walk, avoid and report, while one agent after another goes through the pool.
    let (mesh, mut settings) = (mesh(), CrowdSettings::default());
    settings.threads = 1;
    let (mut query, filter) = (mesh.query(), Filter::default());
    let mut point = |seed| query.random_point_near([40.0, 0.0, 20.0], 25.0, &filter, seed).unwrap().position;
    let mut crowd = Crowd::with_settings(World::new(mesh), settings).unwrap();
    let mut agents = Vec::new();
    for k in 0..60 {
        let (start, patrol) = (point(2 * k), Patrol::looping().through(point(2 * k + 1), 0.0));
        let (id, request) = (crowd.spawn(Agent::at(start)).unwrap(), Move::patrol(patrol.through(start, 0.5)));
        crowd.start_move(id, request.clone()).unwrap();
        agents.push((id, start, request));
    }
    let mut round = || {
        let (before, mut searches) = (allocation_count(), 0);
        for (id, start, request) in &agents {
            crowd.disable(*id).and(crowd.warp(*id, *start)).and(crowd.enable(*id)).unwrap();
            crowd.start_move(*id, request.clone()).unwrap();
            for _ in 0..20 {
                crowd.step(1.0 / 30.0).unwrap();
                searches += crowd.stats().searches;
            }
        }
        assert!(searches > 100);
        allocation_count() - before
    };
    // No two rounds are alike, so for a while one may still bring the longest search yet.
    let counts: Vec<usize> = (0..20).map(|_| round()).take_while(|&count| count > 0).collect();
    assert!((1..20).contains(&counts.len()), "allocations in each round: {counts:?}");
}
