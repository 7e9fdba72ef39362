//! Reduces a picture's colours to a palette that fits in a GIF.

use crate::drawing::palette::Color;

/// Colours that share this many high bits of each channel fall in one bin, and count as one colour.
const BITS: usize = 6;

pub(super) struct QuantizedPalette {
    pub(super) colors: Vec<Color>,
    /// For each bin, the index of the nearest colour in `colors`.
    nearest: Vec<u8>,
}

struct ColorBin {
    color: Color,
    weight: f32,
    /// The squared distance to the nearest colour that has been picked so far.
    distance: f32,
}

impl QuantizedPalette {
    /// Picks up to `most` colours, each time the one that the palette matches worst. A colour's frequency counts only
    /// by its square root, so that thin lines keep their colours.
    pub(super) fn new(pixels: &[Color], most: usize) -> Self {
        debug_assert!(most <= 256, "an index must fit in a byte");
        let mut bins = vec![([0; 3], 0_u32); 1 << (3 * BITS)];
        for &pixel in pixels {
            bins[bin(pixel)] = (pixel, bins[bin(pixel)].1 + 1);
        }
        let shade = |(color, count): (Color, u32)| ColorBin { color, weight: (count as f32).sqrt(), distance: 1e6 };
        let mut shades: Vec<ColorBin> = bins.into_iter().filter(|bin| bin.1 > 0).map(shade).collect();
        let mut quantized = Self { colors: Vec::new(), nearest: vec![0; 1 << (3 * BITS)] };
        for index in 0..most.min(shades.len()) {
            let worst = shades.iter().max_by(|a, b| (a.weight * a.distance).total_cmp(&(b.weight * b.distance)));
            let color = worst.map_or([0; 3], |shade| shade.color);
            quantized.colors.push(color);
            for shade in &mut shades {
                let distance =
                    (0..3).map(|k| f32::from(shade.color[k].abs_diff(color[k]))).map(|part| part * part).sum();
                if distance < shade.distance {
                    (shade.distance, quantized.nearest[bin(shade.color)]) = (distance, index as u8);
                }
            }
        }
        quantized
    }

    /// Returns the palette index for a colour that occurs in the picture.
    pub(super) fn index(&self, color: Color) -> u8 {
        self.nearest[bin(color)]
    }
}

fn bin(color: Color) -> usize {
    color.iter().fold(0, |bin, &part| bin << BITS | usize::from(part) >> (8 - BITS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_distinct_color_wins_over_a_common_similar_one() {
        let (grey, near_grey, red) = ([100; 3], [108; 3], [255, 0, 0]);
        let palette = QuantizedPalette::new(&[vec![grey; 1000], vec![near_grey; 500], vec![red]].concat(), 2);
        assert_eq!(palette.colors, [grey, red]);
        assert_eq!([grey, near_grey, red].map(|color| palette.index(color)), [0, 0, 1]);
    }
}
