//! Bakes and replays on another thread, so that the window stays responsive.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use wayfare::{CheckSettings, Coloring, Drawing, Finding, Progress, Vec3};
use wayfare_formats::{BakeOptions, Simulation, Stage};

use crate::document::{Document, Fallible};
use crate::playback::Playback;

pub struct LoadJob {
    pub document: Document,
    /// Equal for jobs that can share a bake.
    pub bake_key: String,
    pub tick: u64,
    pub wants_findings: bool,
}

/// A level that is baked, but has none of its items.
pub struct BakedLevel {
    pub stage: Stage,
    /// The surfaces that clicks land on: the level, or the mesh if there is no level.
    pub ground: Drawing,
    pub bounds: (Vec3, Vec3),
    key: String,
}

pub struct LoadedScene {
    pub baked: Arc<BakedLevel>,
    pub playback: Playback,
    pub findings: Vec<Finding>,
    pub warnings: Vec<String>,
}

pub struct Loader {
    jobs: Sender<(LoadJob, Progress)>,
    results: Receiver<Fallible<LoadedScene>>,
    /// The bake key and the progress of the job under way.
    running: Option<(String, Progress)>,
    /// The job to run next. A newer request replaces it.
    next: Option<LoadJob>,
}

impl Loader {
    pub fn new() -> Self {
        let ((jobs, inbox), (outbox, results)) = (channel(), channel());
        std::thread::spawn(move || {
            let mut last = None;
            inbox.into_iter().try_for_each(|(job, progress)| outbox.send(load(&job, &progress, &mut last)).ok())
        });
        Self { jobs, results, running: None, next: None }
    }

    pub fn request(&mut self, job: LoadJob) {
        if let Some((_, progress)) = self.running.as_ref().filter(|(key, _)| *key != job.bake_key) {
            progress.cancel();
        }
        self.next = Some(job);
    }

    /// Returns the progress from 0 to 1, or `None` if the loader is idle.
    pub fn progress(&self) -> Option<f32> {
        self.running.as_ref().map(|running| running.1.fraction()).or(self.next.as_ref().map(|_| 0.0))
    }

    pub fn poll(&mut self) -> Option<Fallible<LoadedScene>> {
        let result = self.results.try_recv().ok().inspect(|_| self.running = None);
        let result = result.filter(|result| result.is_ok() || self.next.is_none());
        if let Some(job) = self.next.take_if(|_| self.running.is_none()) {
            let (key, progress) = (job.bake_key.clone(), Progress::new());
            self.running = self.jobs.send((job, progress.clone())).ok().map(|()| (key, progress));
        }
        result
    }
}

fn load(job: &LoadJob, progress: &Progress, last: &mut Option<Arc<BakedLevel>>) -> Fallible<LoadedScene> {
    let (scene, mut options) = (job.document.scene()?, BakeOptions::default());
    options.buffer_folder =
        job.document.buffer_folder.clone().filter(|_| scene.level_files().iter().any(|file| is_gltf(file)));
    let baked = match last.as_ref().filter(|baked| baked.key == job.bake_key) {
        Some(baked) => baked.clone(),
        None => last.insert(Arc::new(BakedLevel::new(scene.build_bare(&options, progress)?, &job.bake_key))).clone(),
    };
    let stage = scene.furnish(baked.stage.clone(), &options)?;
    let findings = if job.wants_findings { scene.check(&stage, &CheckSettings::default())? } else { Vec::new() };
    let mut warnings = stage.warnings.clone();
    let mut playback = Playback::new(Simulation::new(&scene, stage)?);
    warnings.extend_from_slice(playback.simulation.warnings());
    playback.seek(job.tick, Duration::MAX)?;
    Ok(LoadedScene { baked, playback, findings: findings.into_iter().map(|found| found.0).collect(), warnings })
}

/// Whether a file is glTF. Only those get the buffer folder, since a build refuses one for a `.nav` file.
fn is_gltf(file: &std::path::Path) -> bool {
    file.extension().is_some_and(|found| ["gltf", "glb"].iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

impl BakedLevel {
    fn new(stage: Stage, key: &str) -> Self {
        let (mesh, volume) = (stage.world.mesh(), stage.world.volume());
        let mut ground = Drawing::new(mesh.origin());
        match (&stage.level, volume) {
            (Some(level), _) => ground.add_level(level),
            (None, Some(volume)) if mesh.polygon_count() == 0 => ground.add_cells(volume, f32::MIN),
            (None, _) => ground.add_mesh(mesh, Coloring::Plain),
        };
        let corners = ground.points().map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let bounds = corners.or(volume.map(|volume| volume.bounds())).unwrap_or_default();
        Self { stage, ground, bounds, key: key.into() }
    }
}
