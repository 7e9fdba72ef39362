//! The parts of a Tiled map that bear on walking, under the names that its JSON form gives them. Lengths are pixels
//! unless they say otherwise, y points down, and angles are degrees clockwise.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, SeqAccess, Visitor};

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a Tiled map")]
pub(super) struct Map {
    pub(super) orientation: String,
    /// The size in cells, which means nothing in an infinite map.
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    pub(super) infinite: bool,
    pub(super) tilesets: Vec<Tileset>,
    pub(super) layers: Vec<Layer>,
}

/// A layer of any kind. It has tiles, objects, further layers or, if it is an image, none of them.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a layer")]
pub(super) struct Layer {
    pub(super) name: String,
    pub(super) class: String,
    pub(super) offsetx: f64,
    pub(super) offsety: f64,
    /// The size of `data`, in cells.
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) compression: String,
    pub(super) data: Option<Data>,
    pub(super) chunks: Vec<Chunk>,
    pub(super) objects: Vec<Object>,
    pub(super) layers: Vec<Layer>,
}

/// A rectangle of an infinite map's tiles, measured in cells.
#[derive(Deserialize)]
#[serde(expecting = "a chunk")]
pub(super) struct Chunk {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) data: Data,
}

/// The global ids of tiles, row by row.
pub(super) enum Data {
    Ids(Vec<u32>),
    Base64(String),
}

/// An object. What it omits comes from its template, if it has one.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub(super) struct Object {
    pub(super) id: u32,
    pub(super) template: Option<String>,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    pub(super) rotation: Option<f64>,
    pub(super) gid: Option<u32>,
    pub(super) ellipse: bool,
    pub(super) capsule: bool,
    pub(super) point: bool,
    pub(super) text: Option<IgnoredAny>,
    pub(super) polygon: Option<Vec<Point>>,
    pub(super) polyline: Option<Vec<Point>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, expecting = "a point")]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

/// A tileset, or with `source` a reference to one.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a tileset")]
pub(super) struct Tileset {
    pub(super) firstgid: u32,
    pub(super) source: Option<String>,
    pub(super) name: String,
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    pub(super) tileoffset: Point,
    pub(super) objectalignment: String,
    pub(super) tilerendersize: String,
    pub(super) fillmode: String,
    pub(super) tiles: Vec<Tile>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a tile")]
pub(super) struct Tile {
    pub(super) id: u32,
    /// The size of a tile that has an image of its own, and of the part of that image that it uses.
    pub(super) imagewidth: Option<f64>,
    pub(super) imageheight: Option<f64>,
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    /// The tile's collision shapes.
    pub(super) objectgroup: Layer,
}

#[derive(Deserialize)]
#[serde(expecting = "a template")]
pub(super) struct Template {
    pub(super) tileset: Option<Tileset>,
    pub(super) object: Object,
}

// An untagged enum would first copy each id into a value of 32 bytes, and would lose the place of an error.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DataVisitor)
    }
}

struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of tile ids, or base64 text")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Base64(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, ids: A) -> Result<Data, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(ids)).map(Data::Ids)
    }
}
