//! The flags that give a picture's size and point of view.

use wayfare_formats::Picture;

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct PictureFlags {
    /// The length of the picture's longer side [default: 1600, or 800 for a GIF]
    #[arg(long, value_name = "PIXELS")]
    size: Option<u32>,
    /// Look straight down, with +X to the right and +Z downwards, as an SVG always does
    #[arg(long, conflicts_with_all = ["yaw", "pitch"])]
    plan: bool,
    /// The direction to look from: 0 is +Z, and 90 is +X
    #[arg(long, value_name = "DEGREES", default_value_t = Picture::default().yaw)]
    yaw: f32,
    /// The angle to look down at: 0 is level, and 90 is straight down
    #[arg(long, value_name = "DEGREES", default_value_t = Picture::default().pitch)]
    pitch: f32,
}

impl PictureFlags {
    pub fn picture(&self, default_size: u32) -> Picture {
        let mut picture = Picture::plan();
        picture.size = self.size.unwrap_or(default_size);
        if !self.plan {
            (picture.yaw, picture.pitch) = (self.yaw, self.pitch);
        }
        picture
    }
}
