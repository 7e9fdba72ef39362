//! A PLY file reads the same as text and as binary, and a fault is refused with its place.

use crate::support::*;

const HEADER: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty double z\n\
                      property uchar red\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n";
const BODY: &str = "0 0.5 0 9\n0 0.5 2.5 9\n4 0.5 2.5 9\n4 0.5 0 9\n4 0 1 2 3\n";

fn binary(is_big_endian: bool) -> Vec<u8> {
    let format = if is_big_endian { "binary_big_endian" } else { "binary_little_endian" };
    let mut bytes = HEADER.replace("ascii", format).into_bytes();
    let mut put = |little: &[u8]| {
        if is_big_endian { bytes.extend(little.iter().rev()) } else { bytes.extend(little) }
    };
    for (x, z) in [(0.0_f32, 0.0_f64), (0.0, 2.5), (4.0, 2.5), (4.0, 0.0)] {
        [&x.to_le_bytes()[..], &0.5_f32.to_le_bytes(), &z.to_le_bytes(), &[9]].into_iter().for_each(&mut put);
    }
    put(&[4]);
    (0..4_i32).for_each(|index| put(&index.to_le_bytes()));
    bytes
}

#[test]
fn every_spelling_reads_alike() {
    let text = format!("{HEADER}{BODY}");
    let wanted = read("plain.ply", &text);
    assert_eq!(plan_areas(&wanted), (10.0, 0.0));
    let texts = [
        format!("\u{feff}{text}").replace('\n', "\r\n"),
        text.replace('\n', " \r\r"),
        text.replace(' ', "\t\u{a0}"),
        format!("{HEADER}{}", BODY.replace('.', ",")),
        text.replace("0.5", ".5").replace(" 9", " nan").replace("vertex_indices", "vertex_index"),
        text.replace("end_header", "element nothing 18446744073709551615\nend_header"),
        text.replace("face 1", "face 2") + "2 0 1",
    ];
    let encoded = [
        binary(false),
        binary(true),
        [b"ply\ncomment K\xfcche end_header", &binary(false)[3..]].concat(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for content in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(triangles(&read("scan.PLY", &content)), triangles(&wanted), "{}", content.escape_ascii());
    }
}

#[test]
fn strips_face_the_right_way() {
    let text = format!("{HEADER}{BODY}").replace("face", "tristrips").replace("4 0 1 2 3", "8 0 1 3 2 -1 0 1 2");
    assert_eq!(plan_areas(&read("strips.ply", text)), (15.0, 0.0));
}

#[test]
fn faults_are_named() {
    let cases = [
        ("4 0 1 2 3", "4 0 1 2 4", "line 15: face 0: there is no vertex 4"),
        ("4 0 1 2 3", "4000000000 0 1 2", "line 15: face 0: the line ends"),
        ("4 0 1 2 3", "4 0 1 2 3\n3 0 1 2", "line 16:"),
        ("4 0.5 0 9", "4 nan 0 9", "line 14: vertex 3:"),
        ("face 1", "face 2", "cut short"),
        ("face 1", "face 0", "point cloud"),
        ("face 1", "face 60000000", "limit of 50000000"),
        ("vertex 4", "vertex 4000000000", "limit of 150000000"),
        ("float y", "float w", "no property `y`"),
        ("uchar red", "uchar x", "twice"),
        ("uchar red", "colour red", "line 7:"),
        ("uchar int", "uchar float", "no list of integers"),
        ("end_header", &"comment\n".repeat(10_000), "limit of 10000 lines"),
    ];
    for (good, bad, wanted) in cases {
        assert_refused("bad.ply", format!("{HEADER}{BODY}").replace(good, bad), wanted);
    }
}

#[test]
fn no_damage_panics_and_a_cut_file_is_refused() {
    let whole = binary(false);
    assert_refused("cut.ply", &whole[..whole.len() - 1], &format!("face 0 of 1, at byte {}", whole.len() - 17));
    for bytes in damaged(&whole) {
        let read = read_with("bad.ply", &bytes, &Default::default());
        assert!(read.is_err() || bytes.len() == whole.len());
    }
}
