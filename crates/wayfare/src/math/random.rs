//! Seeded random numbers that are the same everywhere.

/// The SplitMix64 generator of Steele, Lea and Flood.
#[derive(Clone, Debug, Default)]
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A uniform number from 0 up to but excluding 1.
    pub fn unit(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// One of the items, each with a chance in proportion to its weight; `None` if none has any.
    pub fn pick<T>(&mut self, items: impl Iterator<Item = (T, f64)> + Clone) -> Option<T> {
        let items = items.filter(|item| item.1 > 0.0);
        let mut rest = self.unit() * items.clone().map(|item| item.1).sum::<f64>();
        let mut picked = None;
        for (item, weight) in items {
            picked = Some(item);
            rest -= weight;
            if rest < 0.0 {
                break;
            }
        }
        picked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequence_is_splitmix64() {
        let mut random = Random(0);
        assert_eq!([random.next(), random.next()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn picks_follow_their_weights() {
        let (mut random, mut counts) = (Random(1), [0i32; 3]);
        (0..4000).for_each(|_| counts[random.pick([1.0, 0.0, 3.0].into_iter().enumerate()).unwrap()] += 1);
        assert!((counts[0] - 1000).abs() < 100 && counts[1] == 0, "{counts:?}");
        assert_eq!(random.pick([0.0; 2].into_iter().enumerate()), None);
    }
}
