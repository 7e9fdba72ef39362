//! Filters, which say where a query may go and at what cost.
//!
//! A `Filter` holds only the user's changes. `FilterRules` combine those with a mesh's defaults into the table that
//! searches read.

use std::sync::Arc;

use crate::error::Error;
use crate::level::area::{Area, Areas, check_cost};
use crate::limits::{MAX_AREAS, MAX_KEYS};

/// The lock of ground that is not behind a shut door.
pub(crate) const UNLOCKED: u8 = MAX_KEYS as u8;
/// The lock of a shut door that no key opens.
pub(crate) const BOLTED: u8 = UNLOCKED + 1;

/// One query's changes to the mesh's default costs and include bits, and the keys that it holds.
/// The default filter changes nothing and holds no key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// The cost of each area, or 0 where the mesh's default holds. It is `None` if no cost is set, which keeps the
    /// filter of every agent small.
    pub(crate) costs: Option<Arc<[f32; MAX_AREAS]>>,
    pub(crate) included: u32,
    pub(crate) excluded: u32,
    pub(crate) keys: u32,
}

impl Filter {
    /// Sets what a metre of this area costs, from 0.001 to 1000. A high cost only discourages an area. To forbid one,
    /// [exclude](Self::set_included) it.
    pub fn set_cost(&mut self, area: Area, cost: f32) -> Result<(), Error> {
        let cost = check_cost(cost)?;
        Arc::make_mut(self.costs.get_or_insert_default())[area.index()] = cost;
        Ok(())
    }

    /// Sets whether the query may enter this area.
    pub fn set_included(&mut self, area: Area, included: bool) {
        let (set, clear) =
            if included { (&mut self.included, &mut self.excluded) } else { (&mut self.excluded, &mut self.included) };
        *set |= area.bit();
        *clear &= !area.bit();
    }

    /// Sets whether the query holds a key, numbered from 0 to 31. It passes the shut doors that the key fits.
    pub fn set_key(&mut self, key: u8, held: bool) -> Result<(), Error> {
        let bit = 1 << check_key(key)?;
        self.keys = if held { self.keys | bit } else { self.keys & !bit };
        Ok(())
    }
}

pub(crate) fn check_key(key: u8) -> Result<u8, Error> {
    if usize::from(key) < MAX_KEYS {
        return Ok(key);
    }
    Err(Error::value("key", format!("must be from 0 to {}, not {key}", MAX_KEYS - 1)))
}

/// The numbers of the bits that are set, such as those of some areas.
#[inline]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let number = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        number
    })
}

/// A filter combined with a mesh's default costs and include bits.
#[derive(Clone, Debug)]
pub(crate) struct FilterRules {
    /// The cost of a metre in each area. It is infinite where the area is excluded.
    pub rates: [f32; MAX_AREAS],
    /// A bit for each lock that is passed.
    pub keys: u64,
    /// The lowest rate of any area in use. Heuristics multiply distances by it.
    pub min_rate: f32,
    /// The highest rate of any area in use that is not excluded.
    pub max_rate: f32,
    /// Whether no area in use is excluded.
    pub allows_all: bool,
}

impl PartialEq for FilterRules {
    /// Every search compares its rules, so this takes no branch for each area.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.keys == other.keys && have_same_bits(&self.rates, &other.rates)
    }
}

#[inline]
fn have_same_bits(a: &[f32; MAX_AREAS], b: &[f32; MAX_AREAS]) -> bool {
    a.iter().zip(b).fold(0, |bits, (a, b)| bits | (a.to_bits() ^ b.to_bits())) == 0
}

impl FilterRules {
    /// `in_use` has a bit for each area that the mesh may hold.
    pub fn new(filter: &Filter, areas: &Areas, in_use: u32) -> Self {
        let excluded = (areas.excluded & !filter.included) | filter.excluded;
        let rates: [f32; MAX_AREAS] = std::array::from_fn(|area| match filter.costs()[area] {
            _ if in_use >> area & 1 == 0 || excluded >> area & 1 != 0 => f32::INFINITY,
            0.0 => areas.costs[area],
            cost => cost,
        });
        let cheapest = rates.into_iter().fold(crate::limits::MAX_COST, f32::min);
        let dearest = rates.into_iter().filter(|rate| rate.is_finite()).fold(cheapest, f32::max);
        Self {
            rates,
            keys: u64::from(filter.keys) | 1 << UNLOCKED,
            min_rate: cheapest,
            max_rate: dearest,
            allows_all: excluded & in_use == 0,
        }
    }

    #[inline]
    pub fn opens(&self, lock: u8) -> bool {
        self.keys >> (lock % 64) & 1 != 0
    }

    /// The same costs, with every door open.
    pub fn with_all_keys(&self) -> Self {
        Self { keys: u64::MAX, ..*self }
    }

    /// The same ground, all at one cost.
    pub fn uniform(&self) -> Self {
        Self {
            rates: self.rates.map(|rate| if rate.is_finite() { 1.0 } else { rate }),
            min_rate: 1.0,
            max_rate: 1.0,
            ..*self
        }
    }
}

impl Filter {
    /// Does the same as `==`. Every query compares its filter, so this takes no branch for each area.
    #[inline]
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (self.included, self.excluded, self.keys) == (other.included, other.excluded, other.keys)
            && ((self.costs.is_none() && other.costs.is_none()) || have_same_bits(self.costs(), other.costs()))
    }

    pub(crate) fn costs(&self) -> &[f32; MAX_AREAS] {
        self.costs.as_deref().unwrap_or(&[0.0; MAX_AREAS])
    }
}
