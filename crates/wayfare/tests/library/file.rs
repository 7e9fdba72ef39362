//! Tests saving and loading a `.nav` file, whole and damaged.

use wayfare_testkit::prelude::*;
use wayfare_testkit::sections::{PREAMBLE, section_starts, with_checksum, without_checksum};

/// A small mesh with some of everything: tiles, uneven ground, two storeys, an area and a registered filter.
fn sample() -> NavMesh {
    let mut level = Level::with_origin([1e6, 2.0, -3.0]).unwrap();
    let mud = level.areas_mut().define("mud é").unwrap();
    level.areas_mut().set_cost(mud, 2.5).unwrap();
    let parts = [
        horizontal_quad([0.0, 0.0], [12.0, 7.0], 0.0),
        sloped_quad([5.0, 0.0], [9.0, 2.0], [0.0, 2.5]),
        horizontal_quad([9.0, 0.0], [12.0, 4.0], 2.5),
        horizontal_quad([1.0, 2.0], [3.0, 6.0], 0.0).with_area(mud),
    ];
    parts.iter().for_each(|part| _ = level.add(part, Affine3A::IDENTITY).unwrap());
    let mut mesh = NavMesh::bake(&level, &settings_with_tile_size(4.0)).unwrap();
    mesh.register_filter(&filter_excluding(mud)).unwrap();
    mesh
}

/// A file without its checksum.
fn body(mesh: &NavMesh) -> Vec<u8> {
    without_checksum(&mesh.to_bytes())
}

fn load_with_checksum(body: &[u8]) -> Result<NavMesh, Error> {
    NavMesh::from_bytes(&with_checksum(body.to_vec()))
}

#[test]
fn a_loaded_mesh_is_the_saved_one() {
    // Saving and loading keeps every byte, every id and every answer.
    for_each_seed(3, |random| {
        for mesh in
            [sample(), bake_mesh_tiled(&random_clutter(random, 24.0, 40), 8.0), AreaGrid::random(random, 64).mesh()]
        {
            let loaded = NavMesh::from_bytes(&mesh.to_bytes()).unwrap();
            assert!(loaded.to_bytes() == mesh.to_bytes());
            assert_eq!(
                (loaded.origin(), loaded.areas(), loaded.settings()),
                (mesh.origin(), mesh.areas(), mesh.settings())
            );
            let (mut before, mut after) = (mesh.query(), loaded.query());
            for k in 0..40 {
                let filter =
                    if k % 2 == 0 { Filter::default() } else { filter_excluding(mesh.areas().iter().last().unwrap()) };
                let [from, to] = [0; 2].map(|_| before.random_point(&Filter::default(), random.bits()).unwrap());
                assert_eq!(after.path(from, to, &filter), before.path(from, to, &filter));
                assert_eq!(after.expansions(), before.expansions());
                assert_eq!(after.raycast(from, to.position, &filter), before.raycast(from, to.position, &filter));
            }
        }
    });
}

#[test]
fn any_damaged_byte_is_refused() {
    // A file with any byte changed, cut short anywhere or with a byte added is an error.
    let mut bytes = sample().to_bytes();
    let is_refused = |bytes: &[u8]| matches!(NavMesh::from_bytes(bytes), Err(Error::InvalidFile(_)));
    for k in 0..bytes.len() {
        bytes[k] ^= 1 << (k % 8);
        assert!(is_refused(&bytes) && is_refused(&bytes[..k]), "at byte {k}");
        bytes[k] ^= 1 << (k % 8);
    }
    assert!(!is_refused(&bytes) && is_refused(&[&bytes[..], &[0]].concat()));
}

fn damage(body: &mut [u8], random: &mut Random) {
    let at = PREAMBLE + random.below(body.len() - PREAMBLE - 4);
    match random.below(5) {
        0 => body[at] ^= 1 << random.below(8),
        1 => body[at] = body[at].wrapping_add(random.pick(&[1, 255])),
        2 => body[at..at + 2].copy_from_slice(&random.pick(&[0u16, 1, 2, 3, 0xfffe, 0xffff]).to_le_bytes()),
        3 => {
            let value = random.pick(&[0.0, 4.0, -1.0, 1e-30, 3e4, f32::MAX, f32::INFINITY, f32::NAN]);
            body[at..at + 4].copy_from_slice(&value.to_le_bytes());
        }
        _ => {
            let from = at.saturating_sub(random.below(40));
            body.copy_within(from..from + 4, at);
        }
    }
}

#[test]
fn damage_under_a_right_checksum_never_panics_or_hangs() {
    // Loading checks what it reads: a damaged file is refused, or gives a mesh on which every query ends.
    for_each_seed(20, |random| {
        let sound = body(&if random.chance(0.6) { sample() } else { AreaGrid::random(random, 12).mesh() });
        let mut loaded = 0;
        for _ in 0..300 {
            let mut body = sound.clone();
            (0..1 + random.below(3)).for_each(|_| damage(&mut body, random));
            if let Ok(mesh) = load_with_checksum(&body) {
                run_all_queries(&mesh, random);
                loaded += 1;
            }
        }
        assert!((1..300).contains(&loaded), "{loaded} of 300 loaded");
    });
}

#[test]
fn a_missing_or_repeated_section_never_panics() {
    // Without one of its tiles a file is refused or still answers; with a tile twice it is refused.
    let mut loaded = 0;
    let sound = body(&sample());
    assert_at_least(section_starts(&sound).len() - 1, 7, "sections");
    for (k, section) in section_starts(&sound).windows(2).enumerate() {
        if let Ok(mesh) = load_with_checksum(&[&sound[..section[0]], &sound[section[1]..]].concat()) {
            loaded += 1;
            run_all_queries(&mesh, &mut Random::new(1));
        }
        assert!(k == 0 || load_with_checksum(&[&sound[..section[1]], &sound[section[0]..]].concat()).is_err());
    }
    assert_at_least(loaded, 1, "files that load without a section");
}

#[test]
fn an_unknown_section_is_skipped_only_if_optional() {
    // A section with a lower-case tag is skipped wherever it stands; a capital one, or a later version, is refused.
    let (mesh, mut sound) = (sample(), body(&sample()));
    for at in section_starts(&sound) {
        let with =
            |tag: &[u8]| load_with_checksum(&[&sound[..at], tag, &3u64.to_le_bytes(), b"abc", &sound[at..]].concat());
        assert!(with(b"note").unwrap().to_bytes() == mesh.to_bytes());
        assert_error_contains(with(b"NOTE"), "\"NOTE\", which needs a newer Wayfare");
    }
    sound[PREAMBLE - 4] = 99;
    assert_error_contains(load_with_checksum(&sound), "version 99");
    assert_error_contains(NavMesh::from_bytes(b"v 0 0 0\n"), "not a Wayfare");
}
