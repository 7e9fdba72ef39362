//! Bad input is exit 1 and wrong usage exit 2, and neither loses a file.

use crate::support::*;

#[test]
fn a_failed_bake_leaves_the_old_output() {
    let desk = Desk::with_yard(0.0);
    let (nav, obj) = (desk.read("yard.nav"), desk.read("yard.obj"));
    desk.write("bad.obj", "v 0 0 0\nv 0 zero 0\n");
    desk.write("upside-down.obj", "v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n");
    desk.assert_fails("bake yard.obj bad.obj -o yard.nav", 1, "bad.obj: line 2");
    desk.assert_fails("bake upside-down.obj -o yard.nav", 1, "upside-down.obj: nothing is walkable");
    desk.assert_fails("bake gone.obj -o yard.nav", 1, "gone.obj");
    desk.assert_fails("bake yard.obj -o gone/yard.nav", 1, "no folder gone");
    desk.assert_fails("bake -o yard.obj upside-down.obj", 1, "yard.obj");
    desk.assert_fails("export yard.obj -o ./yard.obj", 1, "an input too");
    for (flag, value) in
        [("radius", "-1"), ("height", "nan"), ("slope", "120"), ("climb", "-1"), ("gap", "2"), ("scale", "0")]
    {
        desk.assert_fails(&format!("bake yard.obj -o yard.nav --{flag} {value}"), 1, flag);
    }
    assert_eq!((desk.read("yard.nav"), desk.read("yard.obj")), (nav, obj));
}

#[test]
fn bad_queries_are_named() {
    let (desk, ends) = (Desk::with_yard(0.0), "--from 1,0,1 --to 2,0,2");
    desk.write("queries.txt", "1 0 1 2 0 2\n1 0 1\n");
    desk.write("cut.nav", &desk.read("yard.nav")[..40]);
    desk.assert_fails("path yard.nav --queries queries.txt", 1, "queries.txt: line 2");
    desk.assert_fails(&format!("path cut.nav {ends}"), 1, "cut.nav");
    desk.assert_fails(&format!("path yard.nav {ends} --exclude lava"), 1, "only ground, mud");
    desk.assert_fails(&format!("raycast yard.nav {ends} --cost mud=0"), 1, "cost");
    desk.assert_fails(&format!("path yard.nav {ends} --snap -1"), 1, "snap");
}

#[test]
fn wrong_usage_is_exit_2() {
    let desk = Desk::new();
    desk.assert_fails("bake level.obj", 2, "--output");
    desk.assert_fails("path level.nav --from 0,0,0", 2, "--to");
    desk.assert_fails("path level.nav --from 0,0,0 --to 1,1,1 --queries q.txt", 2, "--queries");
    desk.assert_fails("nearest level.nav --at 1,2", 2, "3 numbers");
    desk.assert_fails("nearest level.nav --at 1,nan,2", 2, "finite");
}

#[test]
fn an_area_that_marks_nothing_is_a_warning() {
    let output = Desk::with_yard(0.0).run("info yard.obj --area water=lake*");
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("\"water\""));
}
