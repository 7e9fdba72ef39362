//! Finds the cells that a triangle crosses, 64 at a time, by the separating axis test for a triangle and a box.

use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};
use wide::f32x4;

/// The coordinates of the four cells in a row.
const ROW: f32x4 = f32x4::from_array([0.0, 1.0, 2.0, 3.0]);

/// Returns the cells that a triangle crosses among 4 by 4 by 4, as bits `x + 4y + 16z`. The corners are in cells,
/// measured from the middle of the first cell. Only the cells from `low` to `high` are tested, and each counts as
/// reaching `half` from its middle.
#[inline]
pub fn crossed(corners @ [a, b, c]: [DVec3; 3], [low, high]: [IVec3; 2], half: f64) -> u64 {
    let run =
        |axis: usize, stride: i32| u64::MAX << (low[axis] * stride) & u64::MAX >> (64 - (high[axis] + 1) * stride);
    let mut cells = (run(0, 1) * 0x1111_1111_1111_1111) & (run(1, 4) * 0x0001_0001_0001_0001) & run(2, 16);
    if cells.is_power_of_two() && corners.iter().all(|corner| (corner - low.as_dvec3()).abs().max_element() < half) {
        return cells;
    }
    let normal = (b - a).cross(c - b);
    cells &= near_plane(normal, -normal.dot(a), half, low.z..high.z + 1);
    if cells != 0 {
        cells &= shadow(corners.map(DVec3::xy), normal.z, half) * 0x0001_0001_0001_0001;
        cells &= spread(shadow(corners.map(DVec3::xz), -normal.y, half)) * 0x1111;
        let rows = spread(shadow(corners.map(DVec3::yz), normal.x, half));
        cells &= (0..4).fold(0, |all, y| all | ((rows >> y & 0x0001_0001_0001_0001) * (0xf << (4 * y))));
    }
    cells
}

/// The cells of these layers that a plane crosses.
#[inline]
fn near_plane(normal: DVec3, offset: f64, half: f64, layers: std::ops::Range<i32>) -> u64 {
    let (reach, normal) = (f32x4::splat((normal.abs().element_sum() * half) as f32), normal.as_vec3());
    let first = ROW * normal.x + offset as f32;
    let rows = [0.0, 1.0, 2.0, 3.0].map(|y| first + y * normal.y);
    layers.fold(0, |cells, z| {
        let row = |y: usize| (rows[y] + z as f32 * normal.z).abs().simd_le(reach).to_bitmask() << (4 * y);
        cells | u64::from(row(0) | row(1) | row(2) | row(3)) << (16 * z)
    })
}

/// Returns the squares among 4 by 4 that are not wholly outside any edge of a projected triangle. The sign of `area`
/// gives the triangle's winding.
#[inline]
fn shadow([a, b, c]: [DVec2; 3], area: f64, half: f64) -> u64 {
    let mut least = [f32x4::ZERO; 4];
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let inward = (to - from).perp() * 1f64.copysign(area);
        let first = ROW * inward.x as f32 + (inward.abs().element_sum() * half - inward.dot(from)) as f32;
        (0..4).for_each(|row| least[row] = least[row].fast_min(first + row as f32 * inward.y as f32));
    }
    (0..4).fold(0, |squares, row| squares | u64::from(least[row].simd_ge(f32x4::ZERO).to_bitmask()) << (4 * row))
}

/// Moves four groups of four bits to 16 bits apart.
#[inline]
fn spread(squares: u64) -> u64 {
    let halves = (squares | squares << 24) & 0x0000_00ff_0000_00ff;
    (halves | halves << 12) & 0x000f_000f_000f_000f
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    /// Clips a triangle to a cube, and says whether anything is left.
    fn crosses(corners: [DVec3; 3], middle: DVec3, half: f64) -> bool {
        let mut polygon = corners.to_vec();
        for normal in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let mut kept = Vec::new();
            for (k, &a) in polygon.iter().enumerate() {
                let b = polygon[(k + 1) % polygon.len()];
                let [from, to] = [a, b].map(|end| (end - middle).dot(normal) - half);
                kept.extend((from <= 0.0).then_some(a));
                kept.extend((from * to < 0.0).then(|| a.lerp(b, from / (from - to))));
            }
            polygon = kept;
        }
        !polygon.is_empty()
    }

    #[test]
    fn the_cells_crossed_are_those_that_clipping_finds() {
        let mut random = Random(1);
        for _ in 0..200 {
            let corners @ [a, b, c] = [(); 3].map(|()| DVec3::from([(); 3].map(|()| 3.98 * random.unit() - 0.49)));
            let cells = crossed(corners, [a.min(b).min(c), a.max(b).max(c)].map(|at| at.round().as_ivec3()), 0.5);
            for bit in 0..64 {
                let middle = IVec3::new(bit % 4, bit / 4 % 4, bit / 16).as_dvec3();
                let is_crossed = cells >> bit & 1 == 1;
                assert_eq!(crosses(corners, middle, if is_crossed { 0.501 } else { 0.499 }), is_crossed);
            }
        }
    }
}
