//! Converts the elements of Tiled's XML files to the schema.

use serde::de::{DeserializeOwned, IgnoredAny};

use super::element::Element;
use super::schema::{Chunk, Data, Layer, Map, Object, Point, Template, Tile, Tileset};
use crate::error::ParseError;
use crate::text::quote;

/// What a whole file holds, in XML or in JSON.
pub(super) trait Document: DeserializeOwned {
    /// The name of the root element.
    const ROOT: &str;

    fn from_xml(root: &Element) -> Result<Self, ParseError>;
}

impl Document for Map {
    const ROOT: &str = "map";

    fn from_xml(map: &Element) -> Result<Self, ParseError> {
        Ok(Self {
            orientation: map.string("orientation")?,
            width: map.number("width")?.unwrap_or(0),
            height: map.number("height")?.unwrap_or(0),
            tilewidth: map.number("tilewidth")?.unwrap_or(0.0),
            tileheight: map.number("tileheight")?.unwrap_or(0.0),
            infinite: matches!(map.string("infinite")?.as_str(), "1" | "true"),
            tilesets: map.all("tileset", Tileset::from_xml)?,
            layers: layers_in(map)?,
        })
    }
}

impl Document for Tileset {
    const ROOT: &str = "tileset";

    fn from_xml(tileset: &Element) -> Result<Self, ParseError> {
        let point = |at: &Element| Ok(Point { x: at.number("x")?.unwrap_or(0.0), y: at.number("y")?.unwrap_or(0.0) });
        Ok(Self {
            firstgid: tileset.number("firstgid")?.unwrap_or(0),
            source: tileset.attribute("source")?.map(Into::into),
            name: tileset.string("name")?,
            tilewidth: tileset.number("tilewidth")?.unwrap_or(0.0),
            tileheight: tileset.number("tileheight")?.unwrap_or(0.0),
            tileoffset: tileset.all("tileoffset", point)?.pop().unwrap_or_default(),
            objectalignment: tileset.string("objectalignment")?,
            tilerendersize: tileset.string("tilerendersize")?,
            fillmode: tileset.string("fillmode")?,
            tiles: tileset.all("tile", tile)?,
        })
    }
}

impl Document for Template {
    const ROOT: &str = "template";

    fn from_xml(template: &Element) -> Result<Self, ParseError> {
        let object = object(template.child("object").ok_or_else(|| template.fault("has no object"))?)?;
        Ok(Self { tileset: template.all("tileset", Tileset::from_xml)?.pop(), object })
    }
}

fn tile(tile: &Element) -> Result<Tile, ParseError> {
    let of_image = |name| tile.child("image").map_or(Ok(None), |image| image.number(name));
    Ok(Tile {
        id: tile.number("id")?.unwrap_or(0),
        imagewidth: of_image("width")?,
        imageheight: of_image("height")?,
        width: tile.number("width")?,
        height: tile.number("height")?,
        objectgroup: tile.all("objectgroup", layer)?.pop().unwrap_or_default(),
    })
}

fn layers_in(parent: &Element) -> Result<Vec<Layer>, ParseError> {
    let is_layer = |child: &&Element| matches!(child.name(), "layer" | "objectgroup" | "imagelayer" | "group");
    parent.children.iter().filter(is_layer).map(layer).collect()
}

fn layer(element: &Element) -> Result<Layer, ParseError> {
    let mut layer = Layer {
        name: element.string("name")?,
        class: element.string("class")?,
        offsetx: element.number("offsetx")?.unwrap_or(0.0),
        offsety: element.number("offsety")?.unwrap_or(0.0),
        width: element.number("width")?.unwrap_or(0),
        height: element.number("height")?.unwrap_or(0),
        objects: element.all("object", object)?,
        layers: layers_in(element)?,
        ..Layer::default()
    };
    if let Some(holder) = element.child("data") {
        let encoding = holder.string("encoding")?;
        layer.compression = holder.string("compression")?;
        layer.chunks = holder.all("chunk", |element| chunk(element, &encoding))?;
        // An infinite map's layer that has no tiles has neither chunks nor text.
        if !holder.tile_ids.is_empty() || !holder.text.trim().is_empty() {
            layer.data = Some(data(holder, &encoding)?);
        }
    }
    Ok(layer)
}

fn chunk(chunk: &Element, encoding: &str) -> Result<Chunk, ParseError> {
    Ok(Chunk {
        x: chunk.number("x")?.unwrap_or(0),
        y: chunk.number("y")?.unwrap_or(0),
        width: chunk.number("width")?.unwrap_or(0),
        height: chunk.number("height")?.unwrap_or(0),
        data: data(chunk, encoding)?,
    })
}

fn data(holder: &Element, encoding: &str) -> Result<Data, ParseError> {
    match encoding {
        "" => Ok(Data::Ids(holder.tile_ids.clone())),
        "base64" => Ok(Data::Base64(holder.text.clone())),
        "csv" => {
            let words = holder.text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
            words.map(|word| holder.parse_number("a tile", word)).collect::<Result<_, _>>().map(Data::Ids)
        }
        other => Err(holder.fault(format!("has the encoding {}, which is neither csv nor base64", quote(other)))),
    }
}

fn object(object: &Element) -> Result<Object, ParseError> {
    Ok(Object {
        id: object.number("id")?.unwrap_or(0),
        template: object.attribute("template")?.map(Into::into),
        x: object.number("x")?.unwrap_or(0.0),
        y: object.number("y")?.unwrap_or(0.0),
        width: object.number("width")?,
        height: object.number("height")?,
        rotation: object.number("rotation")?,
        gid: object.number("gid")?,
        ellipse: object.child("ellipse").is_some(),
        capsule: object.child("capsule").is_some(),
        point: object.child("point").is_some(),
        text: object.child("text").map(|_| IgnoredAny),
        polygon: object.all("polygon", points)?.pop(),
        polyline: object.all("polyline", points)?.pop(),
    })
}

fn points(element: &Element) -> Result<Vec<Point>, ParseError> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
        Ok(Point { x: element.parse_number("a point's x", x)?, y: element.parse_number("a point's y", y)? })
    };
    element.string("points")?.split_whitespace().map(point).collect()
}
