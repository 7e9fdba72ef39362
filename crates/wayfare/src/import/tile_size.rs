//! Chooses the tile size for imported polygons, so that the mesh's memory stays in proportion to theirs.

use crate::error::Error;
use crate::math::geometry::Rect;
use crate::mesh::{HeightSurface, Polygons};

/// Tiles are sized to hold about this many polygons. More make searches faster and edits slower.
const POLYGONS_PER_TILE: f64 = 128.0;

/// The widest tile that a file can hold, in metres.
const MAX_TILE_SIZE: f32 = 1024.0;

/// Cutting into tiles may add this many pieces to any mesh. If each is a tile of its own, they take about 130 MB.
const FREE_PIECES: f64 = 16_384.0;

/// Cutting may add this many more for each polygon. Ordinary meshes need fewer than two.
const PIECES_PER_POLYGON: f64 = 8.0;

/// Each tile has a copy of its polygons' surfaces, and this many facets take about as much memory as a tile.
const FACETS_PER_PIECE: f64 = 128.0;

/// Tiles are widened until the ground's area is that of at most this many.
const MOST_FULL_TILES: f64 = 65_536.0;

/// The tile size in metres. It is a power of two, and suits the agent's `radius` if there is one. It is an error if
/// every size gives too many pieces.
pub fn tile_size(source: &Polygons, surfaces: &[HeightSurface], radius: Option<f32>) -> Result<f32, Error> {
    // These are the bounds that `BakeSettings::validate` sets.
    let (least, most) =
        radius.map_or((0.0, MAX_TILE_SIZE), |radius| (4.0 * radius, (1024.0 * radius).min(MAX_TILE_SIZE)));
    let estimate = PieceEstimate::new(source, surfaces);
    let sizes = std::iter::successors(Some(preferred_size(source)), |size| Some(2.0 * size));
    sizes.take_while(|&size| size <= most).find(|&size| size >= least && estimate.fits(size.into())).ok_or_else(|| {
        let (count, area) = (source.polys.len(), estimate.area / 1e6);
        Error::TooLarge(format!(
            "the {count} polygons cover {area:.1} km², and tiles of up to {most:.0} m would cut them into too many \
             pieces; are they in centimetres?"
        ))
    })
}

/// The size that suits searches best. The median polygon limits it, so that a few huge ones do not crowd the rest into
/// one tile.
fn preferred_size(source: &Polygons) -> f32 {
    let mut areas: Vec<f64> = (0..source.polys.len()).map(|poly| source.area_of(poly)).collect();
    let total: f64 = areas.iter().sum();
    let middle = areas.len() / 2;
    let typical = (total / areas.len() as f64).min(16.0 * *areas.select_nth_unstable_by(middle, f64::total_cmp).1);
    let side = (POLYGONS_PER_TILE * typical).max(total / (4.0 * areas.len() as f64)).sqrt();
    // Wide tiles speed up exact searches, but a way by the coarse graph may be too long by a share of a tile. A large
    // mesh can afford that, and a small one is mostly searched by polygons.
    let widest = if (64.0..256.0).contains(&total.sqrt()) { 16 } else { 32 };
    (side as u32).clamp(4, widest).next_power_of_two() as f32
}

/// Sums over all polygons, from which the number of pieces follows without cutting any.
#[derive(Default)]
struct PieceEstimate {
    area: f64,
    /// The polygons' count, areas, and widths plus depths. Each polygon is weighted by the size of its surface.
    weighted: [f64; 3],
}

impl PieceEstimate {
    fn new(source: &Polygons, surfaces: &[HeightSurface]) -> Self {
        let mut estimate = Self::default();
        for (index, poly) in source.polys.iter().enumerate() {
            let weight = 1.0 + surfaces[poly.attributes.surface as usize].facets.len() as f64 / FACETS_PER_PIECE;
            let bounds = Rect::around(source.corners_of(index).iter().map(|corner| corner.at));
            let (area, sides) = (source.area_of(index), (bounds.max - bounds.min).as_dvec2());
            estimate.area += area;
            for (sum, term) in estimate.weighted.iter_mut().zip([1.0, area, sides.x + sides.y]) {
                *sum += weight * term;
            }
        }
        estimate
    }

    /// Whether tiles of this size give few enough pieces. On average a convex polygon touches `area / size² + (width +
    /// depth) / size + 1` tiles.
    fn fits(&self, size: f64) -> bool {
        let [count, area, sides] = self.weighted;
        area / (size * size) + sides / size <= FREE_PIECES + PIECES_PER_POLYGON * count
            && self.area / (size * size) <= MOST_FULL_TILES
    }
}
