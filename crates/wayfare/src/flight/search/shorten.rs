//! Pulls a clear line of points taut, by skipping points and cutting corners in turn.

use glam::Vec3;

use super::space::SearchSpace;

/// The most times that corners are cut and points skipped again.
const ROUNDS: usize = 3;

/// A round that gains less than this share of the cost is the last.
const LEAST_GAIN: f32 = 0.002;

pub fn length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// Shortens a line in place, leaving at least two points. `scratch` is scratch memory.
pub fn shorten(space: SearchSpace, points: &mut Vec<Vec3>, scratch: &mut Vec<Vec3>) {
    let is_clear = |line: &[Vec3]| is_shortcut(space, line);
    points.dedup();
    skip(points, is_clear);
    for _ in 0..ROUNDS {
        let before = space.costs.of_line(space.tree, points);
        cut_corners(points, scratch, is_clear);
        skip(points, is_clear);
        if space.costs.of_line(space.tree, points) > before * (1.0 - LEAST_GAIN) {
            break;
        }
    }
    if points.len() == 1 {
        points.push(points[0]);
    }
}

/// Whether the straight way between a line's ends is clear, and no dearer.
#[inline]
pub fn is_shortcut(space: SearchSpace, line: &[Vec3]) -> bool {
    let (from, to) = (line[0], line[line.len() - 1]);
    (space.costs.is_uniform || space.cost(from, to) <= 1.0001 * space.costs.of_line(space.tree, line))
        && space.is_clear(from, to)
}

/// Drops points: from each point that is kept, the line goes straight to a far one, found by an exponential search.
/// `is_clear` says whether a part of the line may be replaced by the segment between its ends.
pub fn skip(points: &mut Vec<Vec3>, is_clear: impl Fn(&[Vec3]) -> bool) {
    let (mut kept, mut from, last) = (0, 0, points.len() - 1);
    while from < last {
        let (mut seen, mut hidden, mut stride) = (from + 1, last + 1, 1);
        while seen + 1 < hidden {
            let next = if hidden > last { (seen + stride).min(last) } else { seen.midpoint(hidden) };
            *(if is_clear(&points[from..=next]) { &mut seen } else { &mut hidden }) = next;
            stride *= 2;
        }
        (kept, from) = (kept + 1, seen);
        points[kept] = points[from];
    }
    points.truncate(kept + 1);
}

/// Cuts each corner off, as deeply as is clear.
fn cut_corners(points: &mut Vec<Vec3>, cut: &mut Vec<Vec3>, is_clear: impl Fn(&[Vec3]) -> bool) {
    cut.clear();
    cut.push(points[0]);
    for pair in points[1..].windows(2) {
        let (before, corner, after) = (cut[cut.len() - 1], pair[0], pair[1]);
        let ends = |share: f32| [corner + (before - corner) * share, corner + (after - corner) * share];
        match [0.5, 0.25, 0.08].map(ends).into_iter().find(|&[a, b]| is_clear(&[a, corner, b])) {
            Some(ends) => cut.extend(ends),
            None => cut.push(corner),
        }
    }
    cut.push(points[points.len() - 1]);
    std::mem::swap(points, cut);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipping_goes_as_far_as_is_clear() {
        for most in 1..25 {
            let mut points: Vec<Vec3> = (0..=20).map(|x| Vec3::X * x as f32).collect();
            skip(&mut points, |line| line.len() <= most + 1);
            let expected = (0..20).step_by(most).chain([20]);
            assert_eq!(points, Vec::from_iter(expected.map(|x| Vec3::X * x as f32)));
        }
    }
}
