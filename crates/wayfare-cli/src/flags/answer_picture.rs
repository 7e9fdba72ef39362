//! The flags with which a query command draws its answers.

use std::path::PathBuf;

use wayfare::{Coloring, Drawing};
use wayfare_formats::{Export, Picture};

use super::files::OverwriteFlag;
use super::picture::PictureFlags;
use crate::input::LoadedWorld;
use crate::output::Result;

#[derive(clap::Args)]
pub struct AnswerPictureFlags {
    /// Draw the answers: .png, .svg, .obj or .glb
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    #[command(flatten)]
    picture: PictureFlags,
}

impl AnswerPictureFlags {
    /// Refuses a picture that would replace an input or somebody's work.
    pub fn check<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result {
        self.overwrite.check(&self.output, &Vec::from_iter(inputs.into_iter().cloned()))
    }

    pub fn is_wanted(&self) -> bool {
        self.output.is_some()
    }

    /// Returns a drawing of a world for the answers to be added to, if a picture is wanted.
    pub fn backdrop(&self, view: &LoadedWorld) -> Option<Drawing> {
        self.is_wanted().then(|| {
            let mut drawing = Drawing::new(view.mesh.origin());
            view.level.iter().for_each(|level| _ = drawing.add_level(level));
            drawing.add_mesh(&view.mesh, Coloring::Areas).add_items(&view.world, view.agent);
            drawing
        })
    }

    pub fn save(&self, drawing: Option<Drawing>) -> Result {
        let Some((file, drawing)) = self.output.as_ref().zip(drawing) else { return Ok(()) };
        Ok(drawing.save(file, &self.picture.picture(Picture::default().size))?)
    }
}
