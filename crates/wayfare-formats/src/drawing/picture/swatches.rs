//! A few colours to stand for those of a picture.

use crate::drawing::layer::Color;

/// Colours that share this many high bits of each part count as one.
const BITS: usize = 6;

pub(super) struct Swatches {
    pub(super) colors: Vec<Color>,
    /// For each bin, the nearest of them.
    nearest: Vec<u8>,
}

struct Shade {
    color: Color,
    weight: f32,
    /// Squared, to the nearest swatch so far.
    distance: f32,
}

impl Swatches {
    /// Picks the colour that is worst served, again and again. How common it is counts for little, so that thin lines
    /// keep theirs. `most` is at most 256.
    pub(super) fn new(pixels: &[Color], most: usize) -> Self {
        let mut bins = vec![([0; 3], 0_u32); 1 << (3 * BITS)];
        for &pixel in pixels {
            bins[bin(pixel)] = (pixel, bins[bin(pixel)].1 + 1);
        }
        let shade = |(color, count): (Color, u32)| Shade { color, weight: (count as f32).sqrt(), distance: 1e6 };
        let mut shades: Vec<Shade> = bins.into_iter().filter(|bin| bin.1 > 0).map(shade).collect();
        let mut swatches = Self { colors: Vec::new(), nearest: vec![0; 1 << (3 * BITS)] };
        for index in 0..most.min(shades.len()) {
            let worst = shades.iter().max_by(|a, b| (a.weight * a.distance).total_cmp(&(b.weight * b.distance)));
            let color = worst.map_or([0; 3], |shade| shade.color);
            swatches.colors.push(color);
            for shade in &mut shades {
                let distance =
                    (0..3).map(|k| f32::from(shade.color[k].abs_diff(color[k]))).map(|part| part * part).sum();
                if distance < shade.distance {
                    (shade.distance, swatches.nearest[bin(shade.color)]) = (distance, index as u8);
                }
            }
        }
        swatches
    }

    /// For a colour of the picture.
    pub(super) fn index(&self, color: Color) -> u8 {
        self.nearest[bin(color)]
    }
}

fn bin(color: Color) -> usize {
    color.iter().fold(0, |bin, &part| bin << BITS | usize::from(part) >> (8 - BITS))
}
