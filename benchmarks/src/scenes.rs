//! Holds the levels that cases run on, and makes and bakes each at most once in a run.

use std::cell::OnceCell;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wayfare::{BakeSettings, Level, NavMesh};
use wayfare_formats::ReadOptions;
use wayfare_testkit::scenes::benchmark::town;

use crate::detour;
use crate::levels::{self, ListedLevel};

/// A level, with our mesh and Detour's once a case has asked for them.
pub struct Scene {
    make: Box<dyn Fn() -> Result<Level>>,
    level: OnceCell<Level>,
    ours: OnceCell<NavMesh>,
    peers: OnceCell<Vec<detour::Mesh>>,
}

impl Scene {
    pub(crate) fn new(make: impl Fn() -> Result<Level> + 'static) -> Self {
        Self { make: Box::new(make), level: OnceCell::new(), ours: OnceCell::new(), peers: OnceCell::new() }
    }

    pub(crate) fn level(&self) -> Result<&Level> {
        once(&self.level, &self.make)
    }

    pub(crate) fn ours(&self) -> Result<&NavMesh> {
        once(&self.ours, || Ok(NavMesh::bake(self.level()?, &BakeSettings::default())?))
    }

    /// Recast's mesh in each of its layouts.
    pub(crate) fn peers(&self) -> Result<&[detour::Mesh]> {
        let bake = || {
            let input = detour::Input::new(self.level()?, &BakeSettings::default())?;
            detour::Layout::all().into_iter().map(|layout| detour::bake_or_load(&input, layout)).collect()
        };
        Ok(once(&self.peers, bake)?)
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = make()?;
    Ok(cell.get_or_init(|| value))
}

/// Every scene.
pub struct Scenes {
    pub(crate) dungeon: Scene,
    pub(crate) nav_test: Scene,
    pub(crate) undulating: Scene,
    pub(crate) town: Scene,
    pub(crate) muddy_town: Scene,
    pub(crate) tenfold_town: Scene,
    real_list: PathBuf,
    real: OnceCell<Vec<RealLevel>>,
}

impl Scenes {
    pub(crate) fn new(real_list: PathBuf) -> Self {
        Self {
            dungeon: Scene::new(|| public_level("levels/dungeon.obj")),
            nav_test: Scene::new(|| public_level("levels/nav_test.obj")),
            undulating: Scene::new(|| public_level("levels/undulating.obj")),
            town: Scene::new(|| Ok(town::plain(town::LOTS)?)),
            muddy_town: Scene::new(|| Ok(town::muddy()?)),
            tenfold_town: Scene::new(|| Ok(town::plain(town::TENFOLD_LOTS)?)),
            real_list,
            real: OnceCell::new(),
        }
    }

    pub(crate) fn real(&self) -> Result<&[RealLevel]> {
        Ok(once(&self.real, || real_levels(&self.real_list))?)
    }
}

/// A level of the list of real levels. It is read when it is first used.
pub(crate) struct RealLevel {
    pub(crate) name: String,
    pub(crate) scene: Scene,
}

fn real_levels(list: &Path) -> Result<Vec<RealLevel>> {
    ensure!(list.exists(), Absent(list.to_owned()));
    let real =
        |ListedLevel { name, path, scale }| RealLevel { name, scene: Scene::new(move || read_level(&path, scale)) };
    Ok(levels::read_list(list)?.into_iter().map(real).collect())
}

/// A public file is absent, so its case is skipped.
#[derive(Debug)]
pub struct Absent(pub(crate) PathBuf);

impl fmt::Display for Absent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is absent", self.0.display())
    }
}

impl std::error::Error for Absent {}

/// Where a public file is kept: in `shared/data` beside the checkout.
pub fn public_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data").join(name)
}

pub(crate) fn public_file(name: &str) -> Result<PathBuf, Absent> {
    let path = public_path(name);
    if path.exists() { Ok(path) } else { Err(Absent(path)) }
}

fn public_level(name: &str) -> Result<Level> {
    read_level(&public_file(name)?, 1.0)
}

/// A level that is far from zero gets an origin near it, so that neither side loses precision.
pub(crate) fn read_level(path: &Path, scale: f64) -> Result<Level> {
    let mut options = ReadOptions::default();
    options.scale = scale;
    Ok(wayfare_formats::read_level(&[path], &options)?)
}
