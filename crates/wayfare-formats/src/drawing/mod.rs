//! Saves drawings as models (OBJ, GLB) and pictures (SVG, PNG). Each format has its own module behind [`Export`].

mod geometry;
mod glb;
mod lines;
mod obj;
mod palette;
mod picture;
mod svg;

use std::io;
use std::path::Path;

use wayfare::Drawing;

use crate::error::WriteError;
use crate::file::{self, PendingFile};
use crate::stamp::Stamp;
pub use picture::Picture;
pub(crate) use picture::{GifWriter, Marker};

/// Saves a [`Drawing`] as a model (OBJ, GLB) or a picture (SVG, PNG).
///
/// ```no_run
/// use wayfare::{BakeSettings, Coloring, Drawing, NavMesh};
/// use wayfare_formats::{Export, Picture};
///
/// let level = wayfare_formats::castle();
/// let mesh = NavMesh::bake(&level, &BakeSettings::default())?;
/// let mut drawing = Drawing::new(level.origin());
/// drawing.add_level(&level).add_mesh(&mesh, Coloring::Islands);
/// drawing.save("castle.png", &Picture::default())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Export: sealed::Sealed {
    /// A Wavefront OBJ file in the world's coordinates, with colours on its vertices.
    fn to_obj(&self) -> String;

    /// A binary glTF file in the world's coordinates. Fails past that format's limit of 4 GiB.
    fn to_glb(&self) -> io::Result<Vec<u8>>;

    /// A plan as SVG, with +X to the right and +Z downwards. Only the size of `picture` is used.
    fn to_svg(&self, picture: &Picture) -> io::Result<String>;

    /// A shaded picture as PNG. Fails on a setting that is out of range.
    fn to_png(&self, picture: &Picture) -> io::Result<Vec<u8>>;

    /// Saves the drawing in one step, in the format that the name's extension gives: `.obj`, `.glb`, `.svg` or `.png`.
    /// The file ends in a checksum, for [`is_replaceable`](crate::is_replaceable).
    fn save(&self, path: impl AsRef<Path>, picture: &Picture) -> Result<(), WriteError>;
}

mod sealed {
    /// Keeps other crates from implementing `Export`, so that it can gain formats.
    pub trait Sealed {}

    impl Sealed for wayfare::Drawing {}
}

impl Export for Drawing {
    fn to_obj(&self) -> String {
        obj::write(self)
    }

    fn to_glb(&self) -> io::Result<Vec<u8>> {
        glb::write(self)
    }

    fn to_svg(&self, picture: &Picture) -> io::Result<String> {
        picture.check().map(|()| svg::write(self, picture.size))
    }

    fn to_png(&self, picture: &Picture) -> io::Result<Vec<u8>> {
        picture.check().and_then(|()| picture::write(self, picture))
    }

    fn save(&self, path: impl AsRef<Path>, picture: &Picture) -> Result<(), WriteError> {
        let path = path.as_ref();
        let content = match file::extension(path).as_str() {
            "obj" => Ok((self.to_obj().into_bytes(), Stamp::Comment)),
            "glb" => self.to_glb().map(|bytes| (bytes, Stamp::Glb)),
            "svg" => self.to_svg(picture).map(|text| (text.into_bytes(), Stamp::Svg)),
            "png" => self.to_png(picture).map(|bytes| (bytes, Stamp::Png)),
            _ => Err(io::Error::new(io::ErrorKind::InvalidInput, "its name must end in .obj, .glb, .svg or .png")),
        };
        let (bytes, stamp) = content.map_err(|error| WriteError { path: path.to_owned(), error })?;
        PendingFile::new(path, Some(stamp))?.write_and_commit(&bytes)
    }
}
