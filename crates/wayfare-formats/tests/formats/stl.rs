//! Text and binary STL give the same triangles, and a cut file is never taken for a whole one.

use wayfare::DVec3;

use crate::support::*;

const CORNERS: [[f32; 3]; 3] = [[0.0, 1.5, 0.0], [0.0, 1.5, 2.0], [-3.0, 1.5, 0.0]];

const TEXT: &str = "solid my floor\n facet normal 0 -1 0\n  outer loop\n   vertex 0 1.5 0\n   vertex 0 1.5e0 2\n   \
                    vertex -3 1.5 0\n  endloop\n endfacet\nendsolid my floor\n";

fn binary(count: u32) -> Vec<u8> {
    let corners = CORNERS.as_flattened().iter().flat_map(|number| number.to_le_bytes());
    let header = format!("{:80}", "solid, but binary").into_bytes();
    header.into_iter().chain(count.to_le_bytes()).chain([0; 12]).chain(corners).chain([0; 2]).collect()
}

#[test]
fn every_form_reads_alike() {
    let wanted = [CORNERS.map(|corner| DVec3::from(corner.map(f64::from)))];
    let texts = [TEXT.to_owned(), TEXT.to_uppercase(), TEXT.replace('\n', "\r\n").replace('.', ",")];
    let others = [
        binary(1),
        binary(0),
        [binary(1), vec![0; 7]].concat(),
        format!("\u{feff}{TEXT}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for content in texts.map(String::into_bytes).into_iter().chain(others) {
        assert_eq!(triangles(&read("floor.STL", &content)), wanted, "{}", content.escape_ascii());
    }
    assert_eq!(read("two.stl", TEXT.repeat(2)).triangle_count(), 2);
}

#[test]
fn damage_is_refused_with_its_place() {
    assert_refused("cut.stl", binary(4_000_000), "promises 4000000 facets and holds 1");
    assert_refused("cut.stl", &TEXT[..TEXT.find("endsolid").unwrap()], "cut short");
    assert_refused("word.stl", TEXT.replace("1.5e0", "high"), "line 5");
    assert_refused("two.stl", TEXT.replace("vertex 0 1.5 0", ""), "line 8");
    let mut infinite = binary(1);
    infinite[96..100].copy_from_slice(&f32::INFINITY.to_le_bytes());
    assert_refused("infinite.stl", infinite, "facet 1");
}

/// A binary file with six facets, a stated count and some bytes after them.
fn six_facets(count: u32, trailer: &[u8]) -> Vec<u8> {
    [binary(count), binary(0)[84..].repeat(5), trailer.to_vec()].concat()
}

#[test]
fn facets_past_the_count_are_read_and_padding_is_not() {
    let words = b"endsolid a name that is longer than the fifty bytes of a facet\r\n";
    let trailers: [&[u8]; 6] = [b"", &[0; 128], &[0xff; 50], &[b' '; 77], words, &[&words[..], &[0; 100]].concat()];
    for (count, trailer) in [0, 1, 2, 6].into_iter().flat_map(|count| trailers.map(|trailer| (count, trailer))) {
        let level = read("floor.stl", six_facets(count, trailer));
        assert_eq!(level.triangle_count(), 6, "a count of {count}, and {}", trailer.escape_ascii());
    }
}

#[test]
fn a_cut_file_is_refused_whatever_its_count() {
    for count in [0, 2] {
        assert_refused("cut.stl", six_facets(count, &binary(0)[84..120]), "ends within facet 7");
    }
    assert_refused("cut.stl", six_facets(7, b""), "promises 7 facets and holds 6");
}
