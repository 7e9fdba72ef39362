//! Over a million ticks of random edits, spawns and streaming, memory stays flat and each request has one result.

use std::collections::BTreeSet;

use crate::random_commands::{RandomCommands, settings_for_case, world_for_commands};
use wayfare_testkit::prelude::*;

/// The ticks between two counts of the heap. They last 33 s, which is longer than the time limit of a move.
const ROUND: u32 = 1000;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

#[test]
#[ignore = "it takes minutes, and counts the heap of the whole process"]
fn a_million_ticks() -> TestResult {
    let (mut crowd, mut commands, mut random) = (
        Crowd::with_settings(world_for_commands(), settings_for_case(3))?,
        RandomCommands::default(),
        Random::for_test(7),
    );
    let (mut open, mut requests, mut memory) = (BTreeSet::new(), 0, Vec::new());
    for _ in 0..1_000_000 / ROUND {
        let (pillar, mut ended) = (TriMesh::cylinder(0.5, 2.0)?, Vec::new());
        let at = Affine3A::from_translation(random.point([1.0, 1.0, 1.0], [23.0, 1.0, 23.0]));
        let (pillar, mut made) = (crowd.world_mut().add_geometry(&pillar, at)?, commands.release_old(&mut crowd));
        for _ in 0..ROUND {
            commands.issue(&mut crowd, &mut random);
            crowd.step(1.0 / 30.0)?;
            ended.extend(crowd.events().iter().filter_map(|event| match event.kind {
                EventKind::MoveFinished { request, .. } => Some(request),
                _ => None,
            }));
        }
        crowd.world_mut().remove_geometry(pillar)?;
        let running: BTreeSet<_> =
            crowd.agents().flat_map(|agent| [agent.request(), agent.interrupted()]).flatten().collect();
        made.extend(commands.release_old(&mut crowd));
        requests += made.len();
        open.extend(made);
        assert!(ended.iter().all(|request| open.remove(request)), "a request ended twice");
        assert_eq!(open, running, "a request was lost");
        memory.push(HEAP.current_usage() / 1000);
    }
    let tenths: Vec<usize> = memory.chunks(100).map(|rounds| rounds.iter().sum::<usize>() / rounds.len()).collect();
    println!("{requests} requests; the mean kB of heap in each tenth: {tenths:?}");
    // Each search keeps the memory of the largest one so far, and rare large searches go on raising that at first.
    assert!(requests > 50_000 && tenths[9] < tenths[5] + tenths[5] / 10);
    Ok(())
}
