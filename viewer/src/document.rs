//! The scene as a TOML document. Every edit changes this text and the view is built from it, so a saved scene matches
//! what was seen.

use std::path::{Path, PathBuf};

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, value};
use wayfare::DVec3;
use wayfare_formats::{Scene, read_text, write_file};

pub type Fallible<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The lists that the viewer edits, and whether events need their members to have names.
const LISTS: [(&str, bool); 7] = [
    ("obstacle", true),
    ("door", true),
    ("group", true),
    ("link", false),
    ("area", false),
    ("agent", false),
    ("event", false),
];

#[derive(Clone)]
pub struct Document {
    /// The scene file or the level. Names in the scene are relative to its folder.
    pub path: PathBuf,
    /// The user's `--buffer-folder`. It is never saved, since a scene may not grant it to itself.
    pub buffer_folder: Option<PathBuf>,
    toml: DocumentMut,
}

impl Document {
    pub fn castle() -> Self {
        let mut castle = Self::of_level("castle".into(), "castle");
        castle.set_volume([0.0, 7.0, 0.0].into(), [64.0, 22.0, 64.0].into());
        castle
    }

    fn of_level(path: PathBuf, name: &str) -> Self {
        let mut toml = DocumentMut::new();
        toml["level"] = value(name);
        Self { path, buffer_folder: None, toml }
    }

    pub fn open(path: &Path) -> Fallible<Self> {
        if !is_scene(path) {
            std::fs::metadata(path).map_err(|error| format!("{}: cannot read it: {error}", path.display()))?;
            return Ok(Self::of_level(path.into(), &path.file_name().unwrap_or_default().to_string_lossy()));
        }
        // `Scene::read` gives errors with line numbers, and a file that it accepts has the structure that the edits
        // expect.
        Scene::read(path)?;
        let mut document = Self { path: path.into(), buffer_folder: None, toml: read_text(path)?.parse()? };
        for (kind, needs_names) in LISTS {
            let list = document.toml.remove(kind).and_then(|list| list.into_array_of_tables().ok());
            document.toml.extend(list.map(|list| (kind, Item::ArrayOfTables(list))));
            let nameless =
                document.list(kind).enumerate().filter(|(_, table)| needs_names && !table.contains_key("name"));
            for index in nameless.map(|(index, _)| index).collect::<Vec<_>>() {
                let name = document.fresh_name(kind);
                document.list_mut(kind).iter_mut().skip(index).take(1).for_each(|table| table["name"] = value(&name));
            }
        }
        Ok(document)
    }

    /// Opens a file with this document's `buffer_folder`.
    pub fn open_next(&self, path: &Path) -> Fallible<Self> {
        Ok(Self { buffer_folder: self.buffer_folder.clone(), ..Self::open(path)? })
    }

    pub fn scene(&self) -> Fallible<Scene> {
        Ok(Scene::from_text(&self.toml.to_string(), &self.path)?)
    }

    /// Returns a text that is equal for two documents that can share a bake.
    pub fn bake_key(&self) -> String {
        let mut baked = self.toml.clone();
        baked.retain(|key, _| ["level", "bake", "agent_type", "volume", "area"].contains(&key));
        format!("{}\n{baked}", self.path.display())
    }

    /// Saves the scene. A scene that goes to another folder names its level by the full path.
    pub fn save(&self, path: &Path) -> Fallible {
        if !is_scene(path) {
            return Err(format!("{}: a scene's name ends in .toml", path.display()).into());
        }
        let (mut toml, scene) = (self.toml.clone(), self.scene()?);
        if path.parent() != self.path.parent() && !scene.level_files().is_empty() {
            let files = scene.level_files().iter().map(|file| Ok(std::path::absolute(file)?.display().to_string()));
            toml["level"] = value(files.collect::<Fallible<Array>>()?);
        }
        Ok(write_file(path, toml.to_string().as_bytes())?)
    }

    pub fn setting(&self, table: &str, key: &str) -> Option<&Value> {
        self.toml.get(table)?.get(key)?.as_value()
    }

    pub fn set(&mut self, table: &str, key: &str, new: impl Into<Value>) {
        self.toml.entry(table).or_insert_with(toml_edit::table)[key] = value(new);
    }

    pub fn set_volume(&mut self, center: DVec3, size: DVec3) {
        self.set("volume", "center", point(center));
        self.set("volume", "size", point(size));
    }

    pub fn set_seconds(&mut self, seconds: f64) {
        self.toml["seconds"] = value(seconds);
    }

    pub fn list(&self, kind: &str) -> impl Iterator<Item = &Table> {
        self.toml.get(kind).and_then(Item::as_array_of_tables).into_iter().flatten()
    }

    fn list_mut(&mut self, kind: &str) -> &mut ArrayOfTables {
        self.toml.entry(kind).or_insert_with(toml_edit::array).as_array_of_tables_mut().expect("opening made it one")
    }

    /// Returns a name that nothing in the scene has.
    pub fn fresh_name(&self, kind: &str) -> String {
        let is_taken = |name: &str| LISTS.iter().any(|list| self.list(list.0).any(|table| has(table, "name", name)));
        let first = self.list(kind).count() + 1;
        (first..).map(|number| format!("{kind} {number}")).find(|name| !is_taken(name)).unwrap_or_default()
    }

    pub fn add<'a>(&mut self, kind: &str, keys: impl IntoIterator<Item = (&'a str, Value)>) {
        self.list_mut(kind).push(keys.into_iter().collect());
    }

    pub fn add_event<'a>(&mut self, time: f64, keys: impl IntoIterator<Item = (&'a str, Value)>) {
        self.add("event", [("time", time.into())].into_iter().chain(keys));
    }

    /// Changes a key of the item with this name, if the scene has one.
    pub fn change(&mut self, kind: &str, name: &str, key: &str, new: Value) -> bool {
        self.list_mut(kind)
            .iter_mut()
            .find(|table| has(table, "name", name))
            .map(|table| table[key] = value(new))
            .is_some()
    }

    /// Removes the moves of an obstacle at one time.
    pub fn forget_move(&mut self, name: &str, time: f64) {
        let is_then = |event: &Table| event.get("time").and_then(Item::as_float) == Some(time);
        self.list_mut("event").retain(|event| !(has(event, "move", name) && is_then(event)));
    }
}

pub fn is_scene(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn has(table: &Table, key: &str, text: &str) -> bool {
    table.get(key).and_then(Item::as_str) == Some(text)
}

/// Makes a TOML number that is rounded to the millimetre, so that the file stays readable.
pub fn number(exact: impl Into<f64>) -> Value {
    ((exact.into() * 1000.0).round() / 1000.0).into()
}

pub fn point(exact: DVec3) -> Value {
    exact.to_array().into_iter().map(number).collect()
}
