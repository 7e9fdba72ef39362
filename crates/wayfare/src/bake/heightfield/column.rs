//! Finds the places to stand on one vertical line.

use glam::Vec2;
use wide::f32x4;

use super::soup::Soup;
use super::triangle::{Facing, Shell, THIN, Triangle};
use crate::bake::metrics::Metrics;

/// A rim that is this near the ground rests on it, in metres.
const CONTACT: f32 = 0.05;

/// Where the line meets a triangle.
#[derive(Clone, Copy)]
struct Hit {
    y: f32,
    /// Hits are ordered by this. It puts a floor's padding below the real floor that it overlaps.
    rank: f32,
    triangle: u32,
    facing: Facing,
    /// 1 where the line enters a shell on its way down, and -1 where it leaves.
    winding: i8,
    shell: Shell,
}

/// What the columns of a tile have shown of a shell that is open below.
#[derive(Clone, Copy, Default)]
struct OpenShell {
    /// Somewhere its rim is above the ground, so it is a roof and no solid.
    hovers: bool,
    has_hidden_ground: bool,
}

#[derive(Default)]
pub struct Column {
    hits: Vec<Hit>,
    shells: Vec<OpenShell>,
    /// The open shells that the line has entered, each with its winding so far.
    entered: Vec<(u32, i32)>,
}

impl Column {
    pub fn start_tile(&mut self, open_shells: usize) {
        self.shells.clear();
        self.shells.resize(open_shells, OpenShell::default());
    }

    /// Whether ground was hidden in a shell that has since proved to be no solid.
    pub fn must_repeat(&self) -> bool {
        self.shells.iter().any(|shell| shell.hovers && shell.has_hidden_ground)
    }

    #[inline]
    pub fn clear(&mut self) {
        self.hits.clear();
    }

    #[inline]
    pub fn add(&mut self, triangle: &Triangle, index: u32, at: Vec2, padding: f32) {
        let (distances, Triangle { facing, shell, .. }) = (triangle.distances(at), *triangle);
        let reach = if facing == Facing::Floor { padding } else { THIN };
        if distances.simd_gt(f32x4::splat(reach)).any() {
            return;
        }
        let winding = if distances.simd_lt(f32x4::splat(-THIN)).all() && facing != Facing::Vertical {
            if facing == Facing::Down { -1 } else { 1 }
        } else if !triangle.rect.grown(reach).contains(at) {
            return;
        } else if distances.simd_gt(f32x4::splat(THIN)).any() {
            0
        } else {
            triangle.winding(at)
        };
        let y = match facing {
            Facing::Floor => triangle.height(at),
            _ if winding == 0 => return,
            Facing::Vertical => triangle.heights[0].midpoint(triangle.heights[1]),
            _ => triangle.clamped_height(at),
        };
        let rank = if winding == 0 { y - triangle.slope.abs().element_sum() * padding - THIN } else { y };
        self.hits.push(Hit { y, rank, triangle: index, facing, winding, shell });
    }

    /// Visits, from the top, the ground that has room above it and is in no solid: its height, its triangle, and
    /// whether that is a floor.
    #[inline]
    pub fn visit_ground(&mut self, soup: &Soup, at: Vec2, metrics: &Metrics, mut visit: impl FnMut(f32, u32, bool)) {
        if let [hit @ Hit { shell: Shell::None | Shell::Closed, facing: Facing::Floor, .. }] = self.hits[..] {
            return visit(hit.y, hit.triangle, true);
        }
        self.hits.sort_unstable_by(|a, b| b.rank.total_cmp(&a.rank).then(a.triangle.cmp(&b.triangle)));
        self.entered.clear();
        let (mut passed, mut depth, mut ground_above, mut ceiling) = (0, 0, f32::INFINITY, f32::INFINITY);
        for index in 0..self.hits.len() {
            let hit = self.hits[index];
            if !hit.facing.is_up() {
                continue;
            }
            // What lies within a step of the ground is neither a ceiling nor the way out of a solid.
            while passed < index && self.hits[passed].y > hit.y + metrics.climb {
                let above = self.hits[passed];
                depth += self.pass(above);
                ceiling = if above.facing == Facing::Vertical { ceiling } else { above.y };
                passed += 1;
            }
            let has_room = ceiling.min(ground_above) >= hit.y + metrics.height;
            if has_room && depth <= 0 && !self.is_in_open_shell(soup, at, hit.y) {
                visit(hit.y, hit.triangle, hit.facing == Facing::Floor);
            }
            ground_above = hit.y;
        }
        if !self.shells.is_empty() {
            (passed..self.hits.len()).for_each(|index| _ = self.pass(self.hits[index]));
            self.find_hovering_shells(soup, at);
        }
    }

    /// Goes down through a hit. Returns the change in how many closed solids the line is in.
    #[inline]
    fn pass(&mut self, hit: Hit) -> i32 {
        match hit.shell {
            Shell::Closed => return hit.winding.into(),
            Shell::Open(shell) => match self.entered.iter().position(|entry| entry.0 == shell) {
                Some(at) if self.entered[at].1 == -i32::from(hit.winding) => _ = self.entered.swap_remove(at),
                Some(at) => self.entered[at].1 += i32::from(hit.winding),
                None => self.entered.push((shell, hit.winding.into())),
            },
            Shell::None => {}
        }
        0
    }

    #[inline]
    fn is_in_open_shell(&mut self, soup: &Soup, at: Vec2, y: f32) -> bool {
        let mut is_inside = false;
        for &(shell, winding) in &self.entered {
            let (state, rim) = (&mut self.shells[shell as usize], &soup.rims[shell as usize]);
            if winding > 0 && !state.hovers && y >= rim.height(at) - CONTACT {
                (state.has_hidden_ground, is_inside) = (true, true);
            }
        }
        is_inside
    }

    /// Notes the shells that the line leaves through their open side with no ground there.
    fn find_hovering_shells(&mut self, soup: &Soup, at: Vec2) {
        for &(shell, _) in self.entered.iter().filter(|entry| entry.1 > 0) {
            let rim = soup.rims[shell as usize].height(at) - CONTACT;
            let mut high_enough = self.hits.iter().take_while(|hit| hit.y >= rim);
            if !high_enough.any(|hit| hit.facing.is_up() && hit.shell != Shell::Open(shell)) {
                self.shells[shell as usize].hovers = true;
            }
        }
    }
}
