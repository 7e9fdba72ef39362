//! Results do not depend on who runs the jobs, or on whether anybody does. The hook belongs to the whole process, so
//! this is a binary of its own, with one test.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use wayfare::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scheduling {
    ThreadEach,
    AtOnce,
    Late,
}

struct Host {
    scheduling: Scheduling,
    submitted: AtomicUsize,
    backlog: Mutex<Vec<Job>>,
}

impl JobSystem for Host {
    fn threads(&self) -> usize {
        3
    }

    fn submit(&self, job: Job) {
        self.submitted.fetch_add(1, Relaxed);
        match self.scheduling {
            Scheduling::ThreadEach => drop(std::thread::spawn(|| job.run())),
            Scheduling::AtOnce => job.run(),
            Scheduling::Late => self.backlog.lock().unwrap().push(job),
        }
    }
}

/// The mesh as bytes, the lengths of the paths, and where the agents stand.
type Results = (Vec<u8>, Vec<f32>, Vec<Vec3>);

/// Bakes, publishes in the background, finds a batch of paths and steps a crowd. It calls `stage` after each.
fn run_stages(mut stage: impl FnMut()) -> Result<Results, Error> {
    let mut level = Level::new();
    level.add(&TriMesh::cuboid([70.0, 2.0, 70.0])?, Affine3A::from_translation(-Vec3::Y))?;
    let mut world = World::new(NavMesh::bake(&level, &BakeSettings::default())?);
    stage();
    world.add_obstacle(Obstacle::new(Shape::cuboid([1.0, 2.0, 50.0]), Vec3::Y))?;
    world.publish_in_background()?;
    world.finish_publish()?;
    stage();
    let spots = (0..600).map(|k| Vec3::new(3.0 + (k % 20) as f32 * 1.5, 0.0, (k / 20) as f32 * 1.5 - 22.0));
    let trips: Vec<(Vec3, Vec3)> = spots.map(|spot| (spot, -spot)).collect();
    let paths = world.mesh().paths(&trips, &Filter::default(), &BatchSettings::default())?;
    stage();
    let (bytes, mut crowd, mut agents) = (world.mesh().to_bytes(), Crowd::new(world), Vec::new());
    for (from, to) in trips {
        agents.push(crowd.spawn(Agent::at(from))?);
        crowd.start_move(agents[agents.len() - 1], Move::to(to))?;
    }
    (0..10).try_for_each(|_| crowd.step(0.05).map(drop))?;
    stage();
    let positions = agents.iter().map(|&id| crowd.agent(id).map(|agent| agent.position()));
    Ok((bytes, paths.iter().map(Path::length).collect(), positions.collect::<Result<_, _>>()?))
}

#[test]
fn every_job_system_gives_the_same_results() -> Result<(), Error> {
    let expected = run_stages(|| {})?;
    for scheduling in [Scheduling::ThreadEach, Scheduling::AtOnce, Scheduling::Late] {
        let host = Arc::new(Host { scheduling, submitted: AtomicUsize::new(0), backlog: Mutex::default() });
        set_job_system(Some(host.clone()));
        let found = run_stages(|| assert!(host.submitted.swap(0, Relaxed) > 0, "a stage did not use the hook"))?;
        assert!(found == expected, "{scheduling:?}");
        std::mem::take(&mut *host.backlog.lock().unwrap()).into_iter().for_each(Job::run);
    }
    set_job_system(None);
    assert!(run_stages(|| {})? == expected);
    Ok(())
}
