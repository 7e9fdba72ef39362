//! Generates the floor of a level, and places pieces on it.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::Kit;
use crate::bake::scene::Piece;
use crate::primitive::Primitive;
use crate::random::Random;

/// A strip without floor that runs along X through the middle of the terrain.
#[derive(Clone, Copy)]
pub struct Chasm {
    pub half_width: f32,
    /// How much higher the floor is on the side of +Z.
    pub rise: f32,
}

/// A square of floor round the origin.
pub struct Terrain {
    pub kit: Kit,
    /// The agent's radius, which doors and bridges are sized by.
    pub radius: f32,
    pub half_size: f32,
    pub chasm: Option<Chasm>,
    /// The rise of the floor for each metre along X and Z.
    gradient: Vec2,
    /// The height of the waves of a rolling floor.
    wave_height: f32,
}

impl Terrain {
    pub fn new(random: &mut Random, kit: Kit, radius: f32) -> Self {
        // Small terrains are the more common, since they are quicker to judge and no less crowded.
        let half_size = (12.0 + 12.0 * random.range(0.0, 1.0) * random.range(0.0, 1.0)).round() / 2.0;
        let mut terrain = Self { kit, radius, half_size, chasm: None, gradient: Vec2::ZERO, wave_height: 0.0 };
        match if kit == Kit::Plain { 0 } else { random.integer(0, 6) } {
            0 | 1 => {}
            2 | 3 => terrain.gradient = vec2(random.signed(0.12), random.signed(0.12)),
            4 => terrain.wave_height = random.range(0.1, 0.3),
            _ => {
                let rise = if random.chance(0.5) { random.range(0.5, 3.0) } else { 0.0 };
                terrain.chasm = Some(Chasm { half_width: random.range(1.0, 2.0), rise });
            }
        }
        terrain
    }

    /// Whether pieces can rest exactly on the floor.
    pub fn is_level(&self) -> bool {
        self.gradient == Vec2::ZERO && self.wave_height == 0.0
    }

    pub fn height_at(&self, at: Vec2) -> f32 {
        let rise = self.chasm.filter(|_| at.y > 0.0).map_or(0.0, |chasm| chasm.rise);
        rise + self.gradient.dot(at) + self.wave_height * libm::sinf(0.7 * at.x) * libm::cosf(0.55 * at.y)
    }

    pub fn floors(&self, random: &mut Random) -> Vec<Piece> {
        let half = self.half_size;
        let strips = self.chasm.map_or(vec![(-half, half)], |it| vec![(-half, -it.half_width), (it.half_width, half)]);
        let name = format!("floor, gradient {:.2}, waves {:.2} m", self.gradient.length(), self.wave_height);
        let piece = |(near, far)| Piece { is_floor: true, ..Piece::new(&name, vec![self.floor(random, near, far)]) };
        strips.into_iter().map(piece).collect()
    }

    fn floor(&self, random: &mut Random, near: f32, far: f32) -> Primitive {
        let (min, max) = (vec2(-self.half_size, near), vec2(self.half_size, far));
        let flat = if self.wave_height == 0.0 && random.chance(0.3) {
            Primitive::block([min.x, -1.0, min.y], [max.x, 0.0, max.y])
        } else {
            let count = if self.wave_height > 0.0 { random.integer(16, 32) } else { random.pick(&[1, 1, 4, 12]) };
            let point = |i, j| min + (max - min) * vec2(i as f32, j as f32) / count as f32;
            Primitive::grid(count, count, |i, j| vec3(point(i, j).x, 0.0, point(i, j).y))
        };
        flat.mapped(|point| point + Vec3::Y * self.height_at(vec2(point.x, point.z)))
    }

    /// A point that has floor for `margin` metres round it, which may be up to 1.9.
    pub fn random_point(&self, random: &mut Random, margin: f32) -> Vec2 {
        let most = self.half_size - margin;
        let z = match self.chasm {
            Some(chasm) => random.range(chasm.half_width + margin, most) * random.pick(&[-1.0, 1.0]),
            None => random.signed(most),
        };
        vec2(random.signed(most), z)
    }

    /// Stands a piece upright on the floor at a point, turned at random.
    pub fn upright_at(&self, random: &mut Random, at: Vec2) -> Affine3A {
        let yaw = if random.chance(0.25) { 90.0 * random.integer(0, 3) as f32 } else { random.range(0.0, 360.0) };
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(yaw.to_radians()),
            vec3(at.x, self.height_at(at), at.y),
        )
    }

    /// Stands a piece anywhere on the floor, often square to a sloping floor or tilted by a few degrees.
    pub fn random_pose(&self, random: &mut Random) -> Affine3A {
        let at = self.random_point(random, 1.0);
        let upright = self.upright_at(random, at);
        let lean = match if self.kit == Kit::Plain { 0 } else { random.integer(0, 3) } {
            0 => return upright,
            1 => vec2(random.signed(0.07), random.signed(0.07)),
            _ => -self.gradient,
        };
        let tilt = Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Y, vec3(lean.x, 1.0, lean.y).normalize()));
        Affine3A { matrix3: tilt.matrix3 * upright.matrix3, ..upright }
    }

    /// Makes one piece, and puts it anywhere.
    pub fn place_piece(&self, random: &mut Random, name: String, primitives: Vec<Primitive>) -> Vec<Piece> {
        vec![Piece::new(name, primitives).moved(self.random_pose(random))]
    }

    /// The width of a door or a walkway. Many are within 30 cm of the agent's own.
    pub fn passage_width(&self, random: &mut Random) -> f32 {
        2.0 * self.radius + if random.chance(0.5) { random.range(-0.2, 0.3) } else { random.range(0.3, 1.6) }
    }
}
