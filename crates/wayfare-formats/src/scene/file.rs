//! A scene as its file states it.

use std::path::{Path, PathBuf};

use wayfare::{Door, Obstacle};

use super::connection::ConnectionSpec;
use super::items::{AreaSpec, LinkSpec, Placed};
use super::options::{self, BakeOptions, TypeSpec};
use super::script::Script;
use super::spot::{Spot, check_unique};
use super::table::{Document, Table};
use super::volume::VolumeSpec;
use crate::error::{Fault, ReadError};
use crate::file;
use crate::limits::MAX_SCENE_BYTES;

const KEYS: &[&[&str]] = &[
    &["level", "bake", "agent_type", "area", "obstacle", "door", "link", "volume", "connection"],
    &["seed", "tick_rate", "seconds", "crowd", "agent", "group", "event"],
];

/// A level with its settings, areas, obstacles, doors, links, agents and events, as a TOML file gives them.
///
/// ```no_run
/// use wayfare::Progress;
/// use wayfare_formats::{BakeOptions, Scene};
///
/// let stage = Scene::read("siege.toml")?.build(&BakeOptions::default(), &Progress::new())?;
/// println!("{} polygons", stage.world.mesh().polygon_count());
/// # Ok::<(), wayfare_formats::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    /// What messages call it.
    pub(crate) path: PathBuf,
    /// As it was read; `None` for a bare level.
    pub(super) text: Option<String>,
    pub(super) spot: Spot,
    pub(super) source: Source,
    /// `[bake]` first.
    pub(super) types: Vec<TypeSpec>,
    pub(super) areas: Vec<AreaSpec>,
    pub(super) obstacles: Vec<Placed<Obstacle>>,
    pub(super) doors: Vec<Placed<Door>>,
    pub(super) links: Vec<LinkSpec>,
    pub(super) connections: Vec<ConnectionSpec>,
    pub(super) volume: Option<VolumeSpec>,
    pub(crate) script: Script,
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    Castle,
    Files(Vec<PathBuf>),
    Nav(PathBuf),
}

impl Scene {
    /// Reads a scene file, but not yet its level. An unknown key is an error that suggests the nearest known one.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        Self::parse(&file::read_content(path)?, path).map_err(|fault| fault.in_file(path))
    }

    /// A scene as if it had been read from `path`, which its messages name and its level is relative to.
    pub fn from_text(text: &str, path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::parse(text.as_bytes(), path.as_ref()).map_err(|fault| fault.in_file(path.as_ref()))
    }

    /// A scene that has nothing but the files of a level, or one `.nav` file.
    pub fn from_level(files: &[impl AsRef<Path>]) -> Self {
        let names: Vec<String> = files.iter().map(|file| file.as_ref().display().to_string()).collect();
        Self {
            path: names.join(", ").into(),
            text: None,
            spot: Spot::default(),
            source: match files {
                [nav] if file::extension(nav.as_ref()) == "nav" => Source::Nav(nav.as_ref().to_owned()),
                _ => Source::Files(files.iter().map(|file| file.as_ref().to_owned()).collect()),
            },
            types: vec![TypeSpec::first(Spot::default(), BakeOptions::default())],
            areas: Vec::new(),
            obstacles: Vec::new(),
            doors: Vec::new(),
            links: Vec::new(),
            connections: Vec::new(),
            volume: None,
            script: Script::default(),
        }
    }

    /// The files that its `level` names; none for the built-in castle.
    pub fn level_files(&self) -> &[PathBuf] {
        match &self.source {
            Source::Castle => &[],
            Source::Files(files) => files,
            Source::Nav(file) => std::slice::from_ref(file),
        }
    }

    /// Gives it this many agent types, and calls those that it has no name for by their numbers.
    pub(super) fn name_types(&mut self, count: usize) {
        let unnamed = |number: usize| TypeSpec { name: number.to_string(), ..self.types[0].clone() };
        self.types =
            (0..count).map(|number| self.types.get(number).cloned().unwrap_or_else(|| unnamed(number))).collect();
    }

    fn parse(bytes: &[u8], path: &Path) -> Result<Self, Fault> {
        if bytes.len() > MAX_SCENE_BYTES {
            return Err(format!("it is past the limit of {} MiB for a scene", MAX_SCENE_BYTES >> 20).into());
        }
        let document = Document::new(bytes);
        let parsed = document.parse()?;
        let root = document.root(parsed.get_ref(), KEYS)?;
        let bake = root.value("bake").map(|bake| bake.table(options::KEYS)).transpose()?;
        let options = bake.as_ref().map(BakeOptions::read).transpose()?.unwrap_or_default();
        let mut types = vec![TypeSpec::first(bake.map(|bake| bake.spot).unwrap_or_default(), options)];
        types.extend(root.each("agent_type", &[&["name"], options::AGENT_KEYS], TypeSpec::read)?);
        check_unique("agent type", [], types.iter().map(|spec| (&*spec.name, &spec.spot)))?;
        let scene = Self {
            path: path.to_owned(),
            text: Some(crate::text::decode(bytes).into_owned()),
            spot: root.spot.clone(),
            types,
            areas: root.each("area", AreaSpec::KEYS, AreaSpec::read)?,
            obstacles: root.each("obstacle", Placed::<Obstacle>::KEYS, Placed::<Obstacle>::read)?,
            doors: root.each("door", Placed::<Door>::KEYS, Placed::<Door>::read)?,
            links: root.each("link", LinkSpec::KEYS, LinkSpec::read)?,
            connections: root.each("connection", ConnectionSpec::KEYS, ConnectionSpec::read)?,
            volume: VolumeSpec::read(&root)?,
            script: Script::read(&root)?,
            source: Source::read(&root, path.parent().unwrap_or(Path::new("")))?,
        };
        scene.check_names([]).map(|()| scene)
    }

    /// Obstacles, doors and links share their names, with each other and with those that the level has `taken`.
    pub(super) fn check_names<'a>(&'a self, taken: impl IntoIterator<Item = &'a str>) -> Result<(), Fault> {
        let obstacles = self.obstacles.iter().map(|spec| (&*spec.item.name, &spec.spot));
        let doors = self.doors.iter().map(|spec| (&*spec.item.name, &spec.spot));
        let links = self.links.iter().map(|spec| (&*spec.item.name, &spec.spot));
        let mut names: Vec<_> = obstacles.chain(doors).chain(links).collect();
        names.sort_by_key(|(_, spot)| spot.line);
        check_unique("obstacle, door or link", taken, names)
    }
}

impl Source {
    fn read(root: &Table<'_>, folder: &Path) -> Result<Self, Fault> {
        if root.has("volume") && !root.has("level") {
            return Ok(Self::Files(Vec::new()));
        }
        let names: Vec<String> = root.need("level")?;
        // A scene that was written on Windows works elsewhere too.
        let mut files: Vec<PathBuf> = names.iter().map(|name| folder.join(name.replace('\\', "/"))).collect();
        match (files.len(), files.iter().any(|file| file::extension(file) == "nav")) {
            _ if names == ["castle"] => Ok(Self::Castle),
            (1, true) => Ok(Self::Nav(files.remove(0))),
            (1.., false) if !names.contains(&String::new()) => Ok(Self::Files(files)),
            _ => Err(root.spot.fault("level", "level must name the files of a level, one .nav file, or \"castle\"")),
        }
    }
}
