//! Parses a scene file into a [`Scene`]. No level is read and nothing is baked yet.

use std::path::{Path, PathBuf};

use wayfare::{Door, Obstacle};

use super::connection::ConnectionSpec;
use super::items::{AreaSpec, ItemSpec, LinkSpec};
use super::options::{self, AgentTypeSpec, BakeOptions};
use super::script::Script;
use super::span::{TableSpan, check_unique};
use super::table::{Document, Table};
use super::volume::VolumeSpec;
use crate::error::{ParseError, ReadError};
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
    /// The path that messages name.
    pub(crate) path: PathBuf,
    /// The file's text, which shards carry. It is `None` for a scene made by [`Scene::from_level`].
    pub(super) text: Option<String>,
    pub(super) span: TableSpan,
    pub(super) source: LevelSource,
    /// The agent types. The first is `[bake]`, so there is always one.
    pub(super) types: Vec<AgentTypeSpec>,
    pub(super) areas: Vec<AreaSpec>,
    pub(super) obstacles: Vec<ItemSpec<Obstacle>>,
    pub(super) doors: Vec<ItemSpec<Door>>,
    pub(super) links: Vec<LinkSpec>,
    pub(super) connections: Vec<ConnectionSpec>,
    pub(super) volume: Option<VolumeSpec>,
    pub(crate) script: Script,
}

/// Where a scene's geometry comes from.
#[derive(Clone, Debug)]
pub(super) enum LevelSource {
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

    /// Parses a scene as if it had been read from `path`. Messages name that path, and the level is relative to it.
    pub fn from_text(text: &str, path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::parse(text.as_bytes(), path.as_ref()).map_err(|fault| fault.in_file(path.as_ref()))
    }

    /// Makes a scene that has nothing but the files of a level, or one `.nav` file.
    pub fn from_level(files: &[impl AsRef<Path>]) -> Self {
        let names: Vec<String> = files.iter().map(|file| file.as_ref().display().to_string()).collect();
        Self {
            path: names.join(", ").into(),
            text: None,
            span: TableSpan::default(),
            source: match files {
                [nav] if file::extension(nav.as_ref()) == "nav" => LevelSource::Nav(nav.as_ref().to_owned()),
                _ => LevelSource::Files(files.iter().map(|file| file.as_ref().to_owned()).collect()),
            },
            types: vec![AgentTypeSpec::first(TableSpan::default(), BakeOptions::default())],
            areas: Vec::new(),
            obstacles: Vec::new(),
            doors: Vec::new(),
            links: Vec::new(),
            connections: Vec::new(),
            volume: None,
            script: Script::default(),
        }
    }

    /// The files that the scene's `level` names. The built-in castle has none.
    pub fn level_files(&self) -> &[PathBuf] {
        match &self.source {
            LevelSource::Castle => &[],
            LevelSource::Files(files) => files,
            LevelSource::Nav(file) => std::slice::from_ref(file),
        }
    }

    /// Sets the number of agent types. Those that the scene does not name are called by their numbers.
    pub(super) fn name_types(&mut self, count: usize) {
        let unnamed = |number: usize| AgentTypeSpec { name: number.to_string(), ..self.types[0].clone() };
        self.types =
            (0..count).map(|number| self.types.get(number).cloned().unwrap_or_else(|| unnamed(number))).collect();
    }

    fn parse(bytes: &[u8], path: &Path) -> Result<Self, ParseError> {
        if bytes.len() > MAX_SCENE_BYTES {
            return Err(format!("it is past the limit of {} MiB for a scene", MAX_SCENE_BYTES >> 20).into());
        }
        let document = Document::new(bytes);
        let parsed = document.parse()?;
        let root = document.root(parsed.get_ref(), KEYS)?;
        let bake = root.value("bake").map(|bake| bake.table(options::KEYS)).transpose()?;
        let options = bake.as_ref().map(BakeOptions::read).transpose()?.unwrap_or_default();
        let mut types = vec![AgentTypeSpec::first(bake.map(|bake| bake.span).unwrap_or_default(), options)];
        types.extend(root.each("agent_type", &[&["name"], options::AGENT_KEYS], AgentTypeSpec::read)?);
        check_unique("agent type", [], types.iter().map(|spec| (&*spec.name, &spec.span)))?;
        let scene = Self {
            path: path.to_owned(),
            text: Some(crate::text::decode(bytes).into_owned()),
            span: root.span.clone(),
            types,
            areas: root.each("area", AreaSpec::KEYS, AreaSpec::read)?,
            obstacles: root.each("obstacle", ItemSpec::<Obstacle>::KEYS, ItemSpec::<Obstacle>::read)?,
            doors: root.each("door", ItemSpec::<Door>::KEYS, ItemSpec::<Door>::read)?,
            links: root.each("link", LinkSpec::KEYS, LinkSpec::read)?,
            connections: root.each("connection", ConnectionSpec::KEYS, ConnectionSpec::read)?,
            volume: VolumeSpec::read(&root)?,
            script: Script::read(&root)?,
            source: LevelSource::read(&root, path.parent().unwrap_or(Path::new("")))?,
        };
        scene.check_names([]).map(|()| scene)
    }

    /// Checks that no two obstacles, doors or links have the same name, and that none has a name in `taken`.
    pub(super) fn check_names<'a>(&'a self, taken: impl IntoIterator<Item = &'a str>) -> Result<(), ParseError> {
        let obstacles = self.obstacles.iter().map(|spec| (&*spec.item.name, &spec.span));
        let doors = self.doors.iter().map(|spec| (&*spec.item.name, &spec.span));
        let links = self.links.iter().map(|spec| (&*spec.item.name, &spec.span));
        let mut names: Vec<_> = obstacles.chain(doors).chain(links).collect();
        names.sort_by_key(|(_, span)| span.line);
        check_unique("obstacle, door or link", taken, names)
    }
}

impl LevelSource {
    fn read(root: &Table<'_>, folder: &Path) -> Result<Self, ParseError> {
        if root.has("volume") && !root.has("level") {
            return Ok(Self::Files(Vec::new()));
        }
        let names: Vec<String> = root.require("level")?;
        // A scene that was written on Windows works elsewhere too.
        let mut files: Vec<PathBuf> = names.iter().map(|name| folder.join(name.replace('\\', "/"))).collect();
        match (files.len(), files.iter().any(|file| file::extension(file) == "nav")) {
            _ if names == ["castle"] => Ok(Self::Castle),
            (1, true) => Ok(Self::Nav(files.remove(0))),
            (1.., false) if !names.contains(&String::new()) => Ok(Self::Files(files)),
            _ => Err(root.span.fault("level", "level must name the files of a level, one .nav file, or \"castle\"")),
        }
    }
}
