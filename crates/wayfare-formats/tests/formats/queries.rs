//! Each row of a query file is returned or refused, however a person or a spreadsheet saved it.

use wayfare::DVec3;
use wayfare_formats::read_queries;

use crate::support::*;

fn queries<const N: usize>(text: &str) -> Result<Vec<[DVec3; N]>, String> {
    read_queries(Folder::new().file("queries.txt", text)).map_err(|error| error.to_string())
}

#[test]
fn every_spelling_of_a_query_reads_alike() {
    let texts = [
        "1.5 -2 30",
        "1.5,-2,30\r\n",
        "\u{feff}# points\n\n1.5, -2, 3e1 # one\n,,\n",
        "1,5;-2;30",
        "1,5\t-2\t30",
        "\"x\",\"y\",\"z\"\n\"1.5\",\"-2\",\"30\"",
        "[1.5, -2, 30]",
        "\"1,5\",\"-2\",\"30\"",
        "Places to stand on,,\n1.5,-2,30",
        "x,z,y\n1.5 30 -2",
        "# z y x\n30 -2 1.5",
        "# The axes are z y x in the editor\n1.5 -2 30",
        "sep=;\nNote;X (m);Y (m);Z (m)\n;;;\n\"a; b\nc\";1,5;-2;30",
        "\tindex\tz\ty\tx\n\t7\t30\t-2\t1.5",
        "id  x    y  z\n1   1.5  -2 30",
        "name,x,y,z,normal_x,normal_y,normal_z\n# a comment\n#1,1.5,-2,30,0,1,0",
    ];
    for text in texts {
        assert_eq!(queries(text), Ok(vec![[DVec3::new(1.5, -2.0, 30.0)]]), "{text}");
    }
}

#[test]
fn a_bad_query_is_refused_by_line() {
    for line in
        ["1 2", "1 2 3 4", "1 two 3", "1 nan 3", "1 1e300 3", "x y z", "1,,2,3", "1,(2),3", "#N/A,2,3", "#DIV/0!;2;3"]
    {
        assert!(queries::<1>(&format!("0 0 0\n{line}\n")).unwrap_err().contains("queries.txt: line 2:"), "{line}");
    }
}

#[test]
fn thousands_may_be_grouped_where_that_is_clear() {
    for text in ["\"-1,200.5\",0,2", "-1.200,5;0;2", "-1\u{a0}200,5;0;2", "id;x;y;z\n1;-1'200.5;0;2"] {
        assert_eq!(queries(text), Ok(vec![[DVec3::new(-1200.5, 0.0, 2.0)]]), "{text}");
    }
}

#[test]
fn column_names_decide_which_point_is_the_start() {
    let headers = [
        "to_x,to_y,to_z,from_x,from_y,from_z",
        "Goal X,Goal Y,Goal Z,Start X,Start Y,Start Z",
        "endPosX,endPosY,endPosZ,agentX,agentY,agentZ",
        "x2,y2,z2,x1,y1,z1",
        "gx,gy,gz,sx,sy,sz",
        "Routes of 2026,,,,,\n,,,,,\nx_to,y_to,z_to,x_from,y_from,z_from,note",
    ];
    let (first, second) = (DVec3::new(1.0, 2.0, 3.0), DVec3::new(4.0, 5.0, 6.0));
    for header in headers {
        assert_eq!(queries(&format!("{header}\n1,2,3,4,5,6")), Ok(vec![[second, first]]), "{header}");
    }
    for header in ["x,y,z,x,y,z", "wolf_x,wolf_y,wolf_z,deer_x,deer_y,deer_z"] {
        assert_eq!(queries(&format!("{header}\n1,2,3,4,5,6")), Ok(vec![[first, second]]), "{header}");
    }
}

#[test]
fn what_could_be_a_query_is_never_skipped() {
    let cases = [
        ("X=1.0 Y=0.0 Z=2.0\n1 2 3", "line 1:"),
        ("X=1.0 Y=0.0 Z=2.0\nx,y,z\n1,2,3", "line 1:"),
        ("#N/A,#N/A,#N/A\n1,2,3", "line 1:"),
        ("east,north,up\n1,2,3", "line 1:"),
        ("x (cm),y (cm),z (cm)\n1,2,3", "line 1: the header gives the unit cm"),
        ("x,y,z,x,y,z\n1,2,3,4,5,6", "line 1: the header names 2 points"),
        ("x,y,z,x\n1,2,3,4", "line 1: the header has"),
        ("note,x,y,z\n\n\ngate,,,", "line 4: a number is missing"),
        ("note,x,y,z\nroom 1,2,1,2,3", "line 2: the row has 5 cells"),
        ("x,y,z,note\n1,2,3,\"gate\n4,5,6,door\n", "line 2: a quote opens"),
        ("x;y;z\n1.250;0,5;3", "line 2:"),
        ("note,x,y,z\na,1,2,3\nTotal,1,2,3", "line 3: \"Total\" marks a row of totals"),
        ("1,20.5;0;2", "line 1:"),
        ("PK\x03\x04", "save the sheet as CSV"),
    ];
    for (text, wanted) in cases {
        let refusal = queries::<1>(text).unwrap_err();
        assert!(refusal.contains(wanted), "{text:?}: {refusal}");
    }
    let wide = format!("x,y,z,note\n1,2,3{}", ",".repeat(20_000));
    assert!(queries::<1>(&wide).unwrap_err().contains("16384 columns"));
}
