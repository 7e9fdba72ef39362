//! Tests baking and storing volumes.

use wayfare_testkit::prelude::*;

#[test]
fn open_space_is_a_few_huge_leaves() -> TestResult {
    let settings = VolumeSettings::new(Vec3::ZERO, Vec3::splat(8000.0));
    assert_eq!(leaf_count(&Volume::bake(&Level::new(), &settings)?), 1);
    assert!(leaf_count(&Volume::bake(&level_of(&[block([3.0; 3], [4.0; 3])]), &settings)?) < 300);
    Ok(())
}

#[test]
fn a_box_on_the_grid_fills_just_its_own_cells() -> TestResult {
    let (volume, mut filled) =
        (Volume::bake(&level_of(&[block([2.0, 3.0, 4.5], [9.0, 5.5, 8.0])]), &cube_volume_settings(16.0))?, 0.0);
    volume
        .visit_cells(Vec3::ZERO, Vec3::splat(16.0), |cell| {
            filled += f32::from(cell.solid) * cell.size * cell.size * cell.size
        })
        .unwrap();
    assert_eq!(filled, 7.0 * 2.5 * 3.5);
    Ok(())
}

#[test]
fn a_room_is_free_and_a_solid_is_not() -> TestResult {
    let (solid, place) = block([2.0; 3], [14.0; 3]);
    let room = TriMesh::new(solid.vertices().iter().copied(), solid.triangles().iter().map(|&[a, b, c]| [a, c, b]))?;
    for (mesh, is_free) in [(solid, false), (room, true)] {
        let mut query = Volume::bake(&level_of(&[(mesh, place)]), &cube_volume_settings(16.0))?.query();
        assert_eq!(query.is_free([8.0; 3], 0.5)?, is_free);
        let status = if is_free { PathStatus::Partial } else { PathStatus::Invalid(InvalidReason::GoalNotFree) };
        assert_eq!(query.path([1.0; 3], [8.0; 3], 0.3)?.status(), status);
    }
    Ok(())
}

#[test]
fn geometry_just_outside_the_box_counts() -> TestResult {
    let query =
        Volume::bake(&level_of(&[block([-9.0, -1.0, -9.0], [29.0, -0.5, 29.0])]), &cube_volume_settings(16.0))?.query();
    assert!(query.is_free([8.0, 0.1, 8.0], 0.5)? && !query.is_free([8.0, 0.1, 8.0], 1.0)?);
    Ok(())
}

#[test]
fn any_number_of_threads_gives_one_file_that_loads_and_notices_damage() -> TestResult {
    let level = level_of(&random_debris(&mut Random::for_test(1), 12));
    let settings =
        with(cube_volume_settings(24.0), |settings| settings.regions.push(VolumeRegion::new([5.0; 3], [6.0; 3], 0.2)));
    let [one, three] =
        [1, 3].map(|threads| Volume::bake(&level, &with(settings.clone(), |s| s.threads = threads)).unwrap());
    let bytes = one.to_bytes();
    assert!(bytes == three.to_bytes() && Volume::from_bytes(&bytes)? == one);
    assert!(World::from_bytes(&World::from_bytes(&bytes)?.to_bytes()?)?.volume() == Some(&one));
    for at in (0..bytes.len()).step_by(97) {
        assert!(Volume::from_bytes(&with(bytes.clone(), |bytes| bytes[at] ^= 4)).is_err());
    }
    Ok(())
}

#[test]
fn a_bake_reports_progress_and_can_be_cancelled() -> TestResult {
    let (level, progress) = (level_of(&random_debris(&mut Random::for_test(2), 6)), Progress::new());
    Volume::bake_with(&level, &cube_volume_settings(48.0), &progress)?;
    assert_eq!(progress.fraction(), 1.0);
    progress.cancel();
    assert_eq!(
        Volume::bake_with(&level, &cube_volume_settings(48.0), &progress).map(|baked| baked.0),
        Err(Error::Cancelled)
    );
    Ok(())
}

#[test]
fn what_is_out_of_range_is_refused() -> TestResult {
    let bake = |change: fn(&mut VolumeSettings)| {
        Volume::bake(&level_of(&[slab(16000.0, 16000.0)]), &with(cube_volume_settings(16.0), change))
    };
    let errors = [
        (bake(|settings| settings.cell = f32::NAN), "cell"),
        (bake(|settings| settings.size.y = 0.0), "size"),
        (bake(|settings| settings.max_radius = -1.0), "max_radius"),
        (bake(|settings| (settings.size.x, settings.cell) = (16000.0, 0.1)), "the limit is 65536"),
        (bake(|settings| settings.size = Vec3::splat(30000.0)), "use a larger cell"),
    ];
    for (result, text) in errors {
        assert!(result.as_ref().is_err_and(|error| error.to_string().contains(text)), "{result:?} lacks {text}");
    }
    let error = bake(|_| {})?.query().path(Vec3::ONE, Vec3::ONE, 1.5).unwrap_err();
    assert_eq!(error.to_string(), "radius is 1.5 m, but the volume was baked for fliers of radius 0 to 1 m");
    Ok(())
}
