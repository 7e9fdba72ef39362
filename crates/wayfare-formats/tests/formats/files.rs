//! Coordinates survive printing, and writing loses nothing.

use std::fs;

use wayfare::{DVec3, Vec3};
use wayfare_formats::{parse_point, to_local, to_world, write_file};
use wayfare_testkit::random::Random;

use crate::support::*;

#[test]
fn a_printed_point_gives_back_its_position() {
    let mut random = Random::new(3);
    for origin in [DVec3::ZERO, DVec3::new(1_000_448.0, -3072.0, 0.1)] {
        for _ in 0..5000 {
            let position = Vec3::from([0.0; 3].map(|_| random.signed(500.0)));
            let DVec3 { x, y, z } = to_world(origin, position);
            assert_eq!(to_local(origin, parse_point(&format!("{x},{y},{z}")).unwrap()), position);
        }
    }
    assert_eq!(to_world(DVec3::splat(1024.0), Vec3::new(0.1, -7.3, 0.0)), DVec3::new(1024.1, 1016.7, 1024.0));
}

#[test]
fn writing_replaces_a_file_or_leaves_it_alone() {
    let folder = Folder::new();
    let path = folder.file("out.nav", "old");
    write_file(&path, b"new").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(write_file(&path, b"newer").unwrap_err().to_string().contains("out.nav"));
    assert!(write_file(folder.0.path().join("x".repeat(300)), b"too long a name").is_err());
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn writing_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let (target, link) = (folder.file("real.nav", "old"), folder.0.path().join("link.nav"));
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    write_file(&link, b"new").unwrap();
    assert_eq!(fs::read(&target).unwrap(), b"new");
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
}
