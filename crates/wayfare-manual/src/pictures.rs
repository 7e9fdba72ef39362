//! Draws a program's run: the level, the mesh, the agents and their trails, at chosen moments side by side.

use std::io::Cursor;

use wayfare::{AgentType, Coloring, Crowd, Drawing};
use wayfare_formats::{Export, Picture};

use crate::Result;
use crate::recording::{Recording, Step};

/// Stands for a program's last step.
const END: usize = usize::MAX;

/// Each picture, with the number of steps that its program has made in each of its panels.
const PANELS: &[(&str, &[usize])] = &[
    ("images/recipe-patrol.png", &[END]),
    ("images/recipe-chase.png", &[170, END]),
    ("images/recipe-doors.png", &[95, END]),
    ("images/recipe-ladders.png", &[165]),
    ("images/recipe-formations.png", &[85, END]),
    ("images/recipe-streaming.png", &[30, 420]),
    ("images/recipe-saving.png", &[90, END]),
    ("images/recipe-rollback.png", &[75, END]),
    ("images/tactics-stealth.png", &[330, END]),
];

/// The width in pixels of a picture's only panel, and of each of several. They keep a file under 40 kB.
const WIDTH_ALONE: u32 = 600;
const WIDTH_IN_A_ROW: u32 = 440;

/// The colours of the agents' trails, by agent: blue, red and purple.
const TRAIL_COLORS: [[u8; 3]; 3] = [[30, 80, 200], [215, 50, 40], [130, 60, 170]];

/// The colour of a trail that restoring a snapshot has undone.
const UNDONE_COLOR: [u8; 3] = [95, 95, 95];

/// Returns the PNG file for a page's link.
pub fn draw(link: &str, recording: &Recording) -> Result<Vec<u8>> {
    let (_, moments) = PANELS.iter().find(|entry| entry.0 == link).ok_or(format!("add {link} to `PANELS`"))?;
    let level = recording.level.as_ref().ok_or(format!("the program for {link} never calls `crowd.step`"))?;
    let mut view = Picture::default();
    (view.yaw, view.pitch) = (14.0, 50.0);
    view.size = if moments.len() == 1 { WIDTH_ALONE } else { WIDTH_IN_A_ROW };

    let mut panels = Vec::new();
    for &moment in *moments {
        let steps = &recording.steps[..moment.min(recording.steps.len())];
        let crowd = Crowd::from_snapshot(&steps[steps.len() - 1].snapshot);
        let (world, agent_type) = (crowd.world(), AgentType::from_index(0)?);
        let mut drawing = Drawing::new(level.origin());
        drawing.add_level(level).add_mesh(world.mesh(), Coloring::Plain);
        drawing.add_items(world, agent_type).add_agents(&crowd);
        add_trails(&mut drawing, steps);
        panels.push(drawing.to_png(&view)?);
    }
    join(&panels)
}

fn add_trails(drawing: &mut Drawing, steps: &[Step]) {
    let mut trails = vec![Vec::new(); TRAIL_COLORS.len()];
    let mut undone = Vec::new();
    for (index, pair) in steps.windows(2).enumerate() {
        let tick = pair[1].snapshot.tick();
        if tick != pair[0].snapshot.tick() + 1 {
            continue;
        }
        let is_undone = steps[index + 2..].iter().any(|later| later.snapshot.tick() <= tick);
        for (&(agent, from), &(same, to)) in pair[0].positions.iter().zip(&pair[1].positions) {
            // The members of a large group share one colour, which is easier to read.
            let color = if pair[0].positions.len() > TRAIL_COLORS.len() { 0 } else { agent.index() % trails.len() };
            let trail = if is_undone { &mut undone } else { &mut trails[color] };
            trail.extend((agent == same).then_some([from, to]));
        }
    }
    drawing.add_lines("undone", UNDONE_COLOR, undone);
    for (color, trail) in TRAIL_COLORS.into_iter().zip(trails) {
        drawing.add_lines("trail", color, trail);
    }
}

/// Puts RGB PNG files side by side in one that is tightly compressed, and as high as the lowest of them.
pub fn join(files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let mut panels = Vec::new();
    for file in files {
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info()?;
        let mut pixels = vec![0; reader.output_buffer_size().ok_or("a panel is too large")?];
        panels.push((reader.next_frame(&mut pixels)?, pixels));
    }
    let width = panels.iter().map(|(info, _)| info.width).sum();
    let height = panels.iter().map(|(info, _)| info.height).min().unwrap_or(0);
    let mut joined = Vec::new();
    for row in 0..height as usize {
        for (info, pixels) in &panels {
            joined.extend(&pixels[row * info.line_size..][..info.line_size]);
        }
    }

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&joined)?;
    writer.finish()?;
    Ok(file)
}
