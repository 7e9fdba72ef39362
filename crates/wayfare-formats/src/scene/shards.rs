//! Bakes a scene in shards, and merges them. The shards carry all that the merge needs, so it reads no other file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use wayfare::{DVec3, Level, Progress, Shard, ShardPlan, Volume, World};

use super::file::{LevelSource, Scene};
use super::options::BakeOptions;
use super::stage::Stage;
use crate::error::{ParseError, ReadError};
use crate::file;

/// The name of the attachment that holds the [`Recipe`]. Every shard has it.
const RECIPE: &str = "wayfare.recipe";
/// The names of the attachments that hold the baked volume, and the level for generating links. Only the first shard
/// has them, and only if the scene needs them.
const VOLUME: &str = "wayfare.volume";
const LEVEL: &str = "wayfare.level";

/// What the merge needs to add the items and generated links: the scene's text, the link settings and the points
/// to keep from.
#[derive(Default, Serialize, Deserialize)]
struct Recipe {
    scene: Option<String>,
    drop_height: Option<f32>,
    jump_distance: Option<f32>,
    jump_height: Option<f32>,
    link_spacing: Option<f32>,
    /// The bits of each coordinate, since JSON does not give every `f64` back exactly.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    keep_from: Vec<[u64; 3]>,
}

impl Scene {
    /// Bakes shard `index` of `count`, counting from 0, and returns it with any warnings. [`merge_shards`] joins the
    /// shards' files into the world that [`build`](Self::build) gives. The first shard also bakes the whole volume.
    pub fn build_shard(
        &self,
        (index, count): (usize, usize),
        overrides: &BakeOptions,
        progress: &Progress,
    ) -> Result<(Shard, Vec<String>), ReadError> {
        if matches!(self.source, LevelSource::Nav(_)) || self.volume.as_ref().is_some_and(|spec| !spec.has_ground) {
            return Err(
                ParseError::from("it has no ground to bake, so it cannot be baked in shards").in_file(&self.path)
            );
        }
        let builder = self.builder(overrides);
        if builder.options.around_agents.is_some() {
            return Err(builder.refuse("around_agents", "around_agents does not apply to a bake in shards".into()));
        }
        let (level, agents, findings) = builder.prepare()?;
        let warnings = findings.iter().map(|finding| self.warning_of(finding)).collect();
        let bake = || -> Result<Shard, ParseError> {
            let mut shard = ShardPlan::new(&level, &agents, count)?.job(index)?.bake(agents[0].threads, progress)?;
            let BakeOptions { drop_height, jump_distance, jump_height, link_spacing, .. } = builder.options;
            let scene = self.text.as_ref().map(|text| text.replace("\r\n", "\n"));
            let keep_from = builder.options.keep_from.iter().map(|point| point.to_array().map(f64::to_bits)).collect();
            let recipe = Recipe { scene, drop_height, jump_distance, jump_height, link_spacing, keep_from };
            shard.attach(RECIPE, serde_json::to_vec(&recipe).map_err(|error| error.to_string())?);
            if let Some(spec) = self.volume.as_ref().filter(|_| index == 0) {
                shard.attach(VOLUME, spec.bake(&level, &self.script, &agents[0], progress)?.to_bytes());
            }
            if index == 0 && [drop_height, jump_distance].into_iter().flatten().any(|reach| reach > 0.0) {
                shard.attach(LEVEL, level.to_bytes());
            }
            Ok(shard)
        };
        Ok((bake().map_err(|fault| fault.in_file(&self.path))?, warnings))
    }
}

/// Joins the files of all shards of one bake, in any order, on this many threads; 0 means all cores.
/// A missing, doubled or mismatched shard is an error.
pub fn merge_shards(paths: &[impl AsRef<Path>], threads: usize) -> Result<Stage, ReadError> {
    let shards = read_shards(paths)?;
    let mut world = World::merge(&shards, threads).map_err(|error| ReadError::Options(error.to_string()))?;
    let at = shards.iter().position(|shard| shard.index() == 0).unwrap_or(0);
    let (first, path) = (&shards[at], paths[at].as_ref());
    let mut unpack = || -> Result<(Recipe, Option<Level>), ParseError> {
        if let Some(bytes) = first.attachment(VOLUME) {
            world.set_volume(Volume::from_bytes(bytes)?)?;
        }
        let recipe = first.attachment(RECIPE).map(serde_json::from_slice).transpose();
        let recipe = recipe.map_err(|error| format!("its recipe is damaged: {error}"))?;
        Ok((recipe.unwrap_or_default(), first.attachment(LEVEL).map(Level::from_bytes).transpose()?))
    };
    let (recipe, level) = unpack().map_err(|fault| fault.in_file(path))?;
    let Recipe { scene, drop_height, jump_distance, jump_height, link_spacing, keep_from } = recipe;
    let keep_from = keep_from.into_iter().map(|bits| DVec3::from(bits.map(f64::from_bits))).collect();
    let mut scene = match scene {
        Some(text) => Scene::from_text(&text, format!("the scene in {}", path.display()))?,
        None => Scene::from_level(&[path]),
    };
    scene.name_types(world.agent_types().count());
    let threads = Some(threads);
    let options =
        BakeOptions { drop_height, jump_distance, jump_height, link_spacing, keep_from, threads, ..Default::default() };
    scene.furnish(scene.builder(&options).stage(world, level), &options)
}

fn read_shards(paths: &[impl AsRef<Path>]) -> Result<Vec<Shard>, ReadError> {
    let mut shards: Vec<Shard> = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let shard =
            Shard::from_bytes(&file::read_content(path)?).map_err(|error| ParseError::from(error).in_file(path))?;
        let first = shards.first().unwrap_or(&shard);
        let refuse =
            |cause: String| ParseError::from(format!("{cause} in {}", paths[0].as_ref().display())).in_file(path);
        shard.check_matches(first).map_err(|error| refuse(error.to_string()))?;
        if shard.attachment(RECIPE) != first.attachment(RECIPE) {
            return Err(refuse(
                "it was baked from another scene, or with other link settings or points to keep from, than the shard"
                    .into(),
            ));
        }
        shards.push(shard);
    }
    Ok(shards)
}
