//! Gives triangles their areas, by matching the patterns of area rules against their names.

use wayfare::{Area, Areas, Error};

use super::options::AreaRule;
use super::soup::TriangleSoup;

/// The area rules, ready for matching. It remembers which of them have matched a name in any file.
pub(super) struct AreaMatcher(Vec<PreparedRule>);

struct PreparedRule {
    lowercase_pattern: String,
    area: Area,
    has_matched: bool,
}

impl AreaMatcher {
    /// Defines the area of each rule in `areas`.
    pub(super) fn new(rules: &[AreaRule], areas: &mut Areas) -> Result<Self, Error> {
        let prepare = |rule: &AreaRule| {
            let area = areas.define(&rule.area)?;
            Ok(PreparedRule { lowercase_pattern: rule.pattern.to_lowercase(), area, has_matched: false })
        };
        Ok(Self(rules.iter().map(prepare).collect::<Result<_, Error>>()?))
    }

    /// Returns the area of each triangle: that of the first rule to match one of its names, or else plain ground.
    pub(super) fn triangle_areas(&mut self, soup: &TriangleSoup) -> Vec<Area> {
        if !soup.areas.is_empty() {
            return soup.areas.clone();
        }
        let first_rule = soup.names.lowest_score(|name| self.first_match(name));
        let mut areas = Vec::with_capacity(soup.triangles.len());
        for run in &soup.name_runs {
            areas.resize(run.end, first_rule(run.names).map_or(Area::GROUND, |(_, area)| area));
        }
        debug_assert_eq!(areas.len(), soup.triangles.len());
        areas
    }

    /// Returns the index and the area of the first rule that matches. Later rules that match are noted too.
    pub(super) fn first_match(&mut self, name: &str) -> Option<(usize, Area)> {
        let (name, mut first) = (name.to_lowercase(), None);
        for (index, rule) in self.0.iter_mut().enumerate() {
            if matches_pattern(&rule.lowercase_pattern, &name) {
                rule.has_matched = true;
                first = first.or(Some((index, rule.area)));
            }
        }
        first
    }

    /// Returns the indices of the rules that no name has matched.
    pub(super) fn unmatched_rules(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&index| !self.0[index].has_matched).collect()
    }
}

/// Whether a whole name matches a pattern in which `*` stands for any text.
pub(super) fn matches_pattern(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(head).and_then(|name| name.strip_suffix(tail));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches_by_backtracking(pattern: &[u8], name: &[u8]) -> bool {
        match pattern {
            [] => name.is_empty(),
            [b'*', rest @ ..] => (0..=name.len()).any(|skip| matches_by_backtracking(rest, &name[skip..])),
            [first, rest @ ..] => name.first() == Some(first) && matches_by_backtracking(rest, &name[1..]),
        }
    }

    fn words_of_up_to_five(letters: &str) -> Vec<String> {
        let mut words = vec![String::new()];
        for at in 0.. {
            if words[at].len() == 5 {
                break;
            }
            let word = words[at].clone();
            words.extend(letters.chars().map(|letter| format!("{word}{letter}")));
        }
        words
    }

    #[test]
    fn patterns_match_as_they_do_by_backtracking() {
        let names = words_of_up_to_five("ab");
        for pattern in words_of_up_to_five("ab*") {
            for name in &names {
                let wanted = matches_by_backtracking(pattern.as_bytes(), name.as_bytes());
                assert_eq!(matches_pattern(&pattern, name), wanted, "{pattern} on {name}");
            }
        }
    }
}
