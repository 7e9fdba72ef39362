//! Stored shards and jobs merge with each other, and with shards that are baked today.

use crate::fixture_scene;
use crate::fixtures::*;
use crate::meshes::assert_mesh;
use wayfare_testkit::prelude::*;

#[test]
fn stored_and_new_shards_merge_into_one_mesh() -> TestResult {
    each_version(|version| {
        let plan = ShardPlan::new(&Level::from_bytes(&read("level.bin", version))?, &fixture_scene::agents(), 2)?;
        let (shard, job) = (Shard::from_bytes(&read("shard.shard", version))?, read("job.bin", version));
        assert_eq!((shard.index(), shard.count(), shard.attachment("note")), (0, 2, Some(&b"kept"[..])));
        for job in [ShardJob::from_bytes(&job)?, plan.job(1)?] {
            let world = World::merge(&[job.bake(1, &Progress::new())?, shard.clone()], 1)?;
            assert_eq!(world.agent_types().count(), 2);
            assert_mesh(world.mesh());
        }
        Ok(())
    })
}

#[test]
fn a_stored_shard_refuses_one_with_another_gap() -> TestResult {
    each_version(|version| {
        let agents = fixture_scene::agents().map(|agent| with(agent, |agent| agent.gap = 0.06));
        let other = ShardPlan::new(&fixture_scene::level(), &agents, 2)?.job(1)?.bake(1, &Progress::new())?;
        let refusal = Shard::from_bytes(&read("shard.shard", version))?.check_matches(&other).unwrap_err();
        assert!(refusal.to_string().contains("other settings"), "{refusal}");
        Ok(())
    })
}
