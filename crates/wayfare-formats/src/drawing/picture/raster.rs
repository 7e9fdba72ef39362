//! A scanline rasterizer, which finds the samples that triangles and lines cover. Sample (x, y) lies at exactly those
//! coordinates.

use std::ops::Range;

use glam::{Vec2, Vec3};

/// Some whole rows of a picture.
#[derive(Clone)]
pub(super) struct Band {
    pub(super) width: usize,
    pub(super) rows: Range<usize>,
}

impl Band {
    pub(super) fn len(&self) -> usize {
        self.width * self.rows.len()
    }

    /// Calls `visit` with the index and the depth of each sample in the triangle. Shared edges leave no gaps.
    pub(super) fn triangle(&self, mut corners: [Vec3; 3], mut visit: impl FnMut(usize, f32)) {
        corners.sort_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        for row in within(top.y, bottom.y, &self.rows) {
            let y = row as f32;
            let long = crossing(top, bottom, y);
            let short = if y < middle.y { crossing(top, middle, y) } else { crossing(middle, bottom, y) };
            let (left, right) = if long.x < short.x { (long, short) } else { (short, long) };
            let slope = (right.z - left.z) / (right.x - left.x);
            for column in within(left.x, right.x, &(0..self.width)) {
                visit(self.index(column, row), left.z + slope * (column as f32 - left.x));
            }
        }
    }

    /// Calls `visit` with the index of each sample within `radius` of the segment, and the segment's depth there.
    pub(super) fn segment(&self, [a, b]: [Vec3; 2], radius: f32, mut visit: impl FnMut(usize, f32)) {
        let (top, bottom) = if a.y < b.y { (a, b) } else { (b, a) };
        let along = (b - a).truncate();
        for row in within(top.y - radius, bottom.y + radius, &self.rows) {
            let y = row as f32;
            let first = if y - radius > top.y { crossing(top, bottom, y - radius) } else { top };
            let last = if y + radius < bottom.y { crossing(top, bottom, y + radius) } else { bottom };
            for column in within(first.x.min(last.x) - radius, first.x.max(last.x) + radius, &(0..self.width)) {
                let offset = Vec2::new(column as f32, y) - a.truncate();
                let share = (offset.dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
                if (offset - along * share).length_squared() <= radius * radius {
                    visit(self.index(column, row), a.z + (b.z - a.z) * share);
                }
            }
        }
    }

    pub(super) fn index(&self, column: usize, row: usize) -> usize {
        (row - self.rows.start) * self.width + column
    }
}

/// Returns the whole numbers in `limits` from `low` up to, but not including, `high`.
fn within(low: f32, high: f32, limits: &Range<usize>) -> Range<usize> {
    (low.ceil() as usize).max(limits.start)..(high.ceil() as usize).min(limits.end)
}

/// Returns the point at which an edge crosses the row `y`.
fn crossing(top: Vec3, bottom: Vec3, y: f32) -> Vec3 {
    top + (bottom - top) * ((y - top.y) / (bottom.y - top.y))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_triangles_cover_each_sample_of_their_rectangle_once() {
        let band = Band { width: 10, rows: 2..9 };
        // The depth equals x, so the depth of each sample is its column.
        let [a, b, c, d] = [(1.5, 0.5), (7.5, 0.5), (7.5, 6.5), (1.5, 6.5)].map(|(x, y)| Vec3::new(x, y, x));
        let mut visits = vec![0; band.len()];
        for triangle in [[a, b, c], [a, c, d]] {
            band.triangle(triangle, |at, depth| {
                visits[at] += 1;
                assert!((depth - (at % band.width) as f32).abs() < 1e-4);
            });
        }
        for (column, row) in band.rows.clone().flat_map(|row| (0..band.width).map(move |column| (column, row))) {
            let is_inside = (2..=7).contains(&column) && row <= 6;
            assert_eq!(visits[band.index(column, row)], u32::from(is_inside), "column {column}, row {row}");
        }
    }
}
