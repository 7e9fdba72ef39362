//! Decides by their names which triangles are left out, which are unwalkable and which are two-sided.

use super::areas::matches_pattern;
use super::options::ReadOptions;
use super::soup::TriangleSoup;

/// The patterns of one option, ready for matching. It remembers which of them have matched in any file.
struct PatternList<'a> {
    option: &'static str,
    patterns: &'a [String],
    has_matched: Vec<bool>,
}

impl PatternList<'_> {
    /// Says for each triangle whether a pattern matches one of its names. `*` also matches a triangle without a name.
    fn matches(&mut self, soup: &TriangleSoup) -> Vec<bool> {
        let matches_all = self.matches_name("");
        let score = soup.names.lowest_score(|name| self.matches_name(name).then_some(()));
        let mut matches = Vec::with_capacity(soup.triangles.len());
        soup.name_runs.iter().for_each(|run| matches.resize(run.end, matches_all || score(run.names).is_some()));
        matches
    }

    fn matches_name(&mut self, name: &str) -> bool {
        let (name, patterns) = (name.to_lowercase(), self.patterns);
        let is_match = |&k: &usize| !patterns[k].is_empty() && matches_pattern(&patterns[k].to_lowercase(), &name);
        (0..patterns.len()).filter(is_match).map(|k| self.has_matched[k] = true).count() > 0
    }

    /// As `matches`, or `None` if there are no patterns.
    fn matches_if_any(&mut self, soup: &TriangleSoup) -> Option<Vec<bool>> {
        (!self.patterns.is_empty()).then(|| self.matches(soup))
    }
}

/// The options that choose triangles by name.
pub(super) struct TriangleChoice<'a>([PatternList<'a>; 4]);

impl<'a> TriangleChoice<'a> {
    pub(super) fn new(options: &'a ReadOptions) -> Self {
        let ReadOptions { ignore, only, unwalkable, two_sided, .. } = options;
        let lists = [("ignore", ignore), ("only", only), ("unwalkable", unwalkable), ("two_sided", two_sided)];
        Self(lists.map(|(option, patterns)| PatternList { option, patterns, has_matched: vec![false; patterns.len()] }))
    }

    /// Removes the triangles that are left out of a soup, and marks the others.
    pub(super) fn apply(&mut self, soup: &mut TriangleSoup) {
        let [ignore, only, unwalkable, two_sided] = self.0.each_mut().map(|list| list.matches_if_any(soup));
        soup.unwalkable = unwalkable.unwrap_or_default();
        if let Some(mut two_sided) = two_sided {
            two_sided.iter_mut().zip(&soup.two_sided).for_each(|(chosen, in_file)| *chosen |= in_file);
            soup.two_sided = two_sided;
        }
        if ignore.is_some() || only.is_some() {
            let is_kept =
                |k: usize| ignore.as_ref().is_none_or(|own| !own[k]) && only.as_ref().is_none_or(|own| own[k]);
            soup.retain(&Vec::from_iter((0..soup.triangles.len()).map(is_kept)));
        }
    }

    /// Says whether a pattern of `ignore`, of `only` and of `unwalkable` matches one name.
    pub(super) fn match_name(&mut self, name: &str) -> [bool; 3] {
        [0, 1, 2].map(|list| self.0[list].matches_name(name))
    }

    /// Returns each pattern that has matched nothing, with the name of its option.
    pub(super) fn unmatched(&self) -> Vec<(&'static str, String)> {
        let lists = self.0.iter().flat_map(|list| {
            let patterns = list.patterns.iter().zip(&list.has_matched);
            patterns.filter(|(_, has_matched)| !**has_matched).map(|(pattern, _)| (list.option, pattern.clone()))
        });
        lists.collect()
    }
}
