//! Connects an end of a path to the coarse graph of its tile.

use glam::Vec2;

use super::refraction::crossing;
use super::task::Task;
use crate::geometry::{after, position_in};
use crate::mesh::{Place, Poly, Sector, Sight, UNREACHED};

#[derive(Clone, Debug, Default)]
pub struct Legs {
    /// The polygons of the last way, each with the view into it, for as long as the cost of a metre stayed the same.
    /// The way to the next node mostly starts alike.
    walked: Vec<(usize, Sight)>,
}

impl Legs {
    /// Fills `costs` with the cost between a place and each node of its tile. Returns how many those are.
    pub fn measure(&mut self, task: &Task, place: Place, layer: usize, costs: &mut Vec<f32>) -> u64 {
        let sector = task.mesh.sector(place.key.slot);
        let rate = task.rules.rate_of(sector.face(place.key.index));
        self.walked.clear();
        self.walked.push((place.key.index as usize, Sight::from(place.at(), 0.0)));
        costs.clear();
        let each = sector.nodes.iter().zip(sector.layers[layer].graph.ways.chunks(sector.tile().len()));
        costs.extend(each.map(|(node, ways)| match ways[place.key.index as usize] {
            UNREACHED => f32::INFINITY,
            _ => self.leg(task, sector, rate, ways, node.at),
        }));
        costs.len() as u64
    }

    /// The cost of the way to a point, through the polygons that a table of next polygons leads.
    #[inline]
    fn leg(&mut self, task: &Task, sector: &Sector, mut rate: f32, ways: &[u16], to: Vec2) -> f32 {
        let shared = self.walked.windows(2).take_while(|pair| usize::from(ways[pair[0].0]) == pair[1].0).count();
        self.walked.truncate(shared + 1);
        let ((mut poly, mut sight), mut is_even) = (self.walked[shared], true);
        let polygons = &sector.tile().polygons;
        for _ in shared..ways.len() {
            let next = usize::from(ways[poly]);
            if next == poly {
                return sight.cost_to(to, rate);
            }
            let Poly { first, count, .. } = polygons.polys[poly];
            let (corners, count) = (&polygons.corners[first as usize..], count as usize);
            let Some(k) = position_in(corners, count, |corner| corner.across == next as u32) else { break };
            let (right, left, next_rate) =
                (corners[k].at, corners[after(k, count)].at, task.rules.rate_of(sector.face(next as u32)));
            sight = sight.through(right, left, rate);
            if next_rate != rate {
                let entry = crossing(sight.root, to, right, left);
                (sight, is_even) = (Sight::from(entry, sight.cost_to(entry, rate)), false);
            } else if is_even {
                self.walked.push((next, sight));
            }
            (poly, rate) = (next, next_rate);
        }
        f32::INFINITY
    }
}
