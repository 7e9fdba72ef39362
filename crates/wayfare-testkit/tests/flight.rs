//! Volumes agree with a dense grid of true clearances. The judge sees known faults.

use rayon::prelude::*;
use wayfare::{Error, Volume};
use wayfare_testkit::assertions::assert_at_least;
use wayfare_testkit::flight::{Case, FaultKind, interior, judge, judge_volume};

#[test]
fn generated_interiors_agree_with_the_judge() -> Result<(), Error> {
    let verdicts = (0..12).into_par_iter().map(|seed| judge(&interior(seed)?, seed)).collect::<Result<Vec<_>, _>>()?;
    assert!(verdicts.iter().all(|verdict| verdict.faults.is_empty()), "{verdicts:?}");
    let (bent, partial) = verdicts.iter().fold((0, 0), |sum, verdict| (sum.0 + verdict.bent, sum.1 + verdict.partial));
    assert!(bent > 100 && partial > 50, "{bent} and {partial}");
    assert_at_least(verdicts.iter().map(|verdict| verdict.snaps).sum(), 60, "snapped points");
    Ok(())
}

#[test]
fn the_judge_sees_known_faults() -> Result<(), Error> {
    let (case, other) = (interior(1)?, interior(2)?);
    let empty = Case { level: wayfare::Level::new(), ..case.clone() };
    let kinds = |truth: &Case, baked: &Case| {
        let verdict = judge_volume(truth, &Volume::bake(&baked.level, &baked.settings)?, 0)?;
        Ok::<_, Error>(Vec::from_iter(verdict.faults.into_iter().map(|fault| fault.kind)))
    };
    let unseen = kinds(&case, &empty)?;
    assert!(unseen.contains(&FaultKind::Touching), "{unseen:?}");
    let walled = [&case, &other].map(|case| kinds(&Case { level: wayfare::Level::new(), ..case.clone() }, case));
    assert!(walled.into_iter().flatten().flatten().any(|kind| kind == FaultKind::Missed));
    Ok(())
}
