//! A scene builds the world that it describes, and a mistake in it gives its line.

use std::f64::consts::PI;

use wayfare::{AgentType, DVec3, Drawing, Filter, LinkKind, Progress, World};
use wayfare_formats::{BakeOptions, Export, Picture, Scene, Stage, to_local, write_world};

use crate::support::*;

fn stage(text: &str) -> Stage {
    stage_at(0.0, text).unwrap().1
}

/// The square metres of mesh that have an area.
fn marked(world: &World, name: &str) -> f64 {
    let polygons = world.mesh().polygons().filter(|polygon| world.areas().name(polygon.area()) == Some(name));
    let fans = polygons.map(|polygon| polygon.vertices().map(|corner| corner.as_dvec3()).collect::<Vec<_>>());
    fans.map(|fan| (2..fan.len()).map(|k| area_vector([fan[0], fan[k - 1], fan[k]]).y).sum::<f64>()).sum()
}

#[test]
fn each_shape_marks_its_own_ground_near_zero_and_far_from_it() {
    for o in [0.0, 1_000_000.3] {
        let (a, b, c) = (o + 2.0, o + 4.0, o + 6.0);
        for (keys, wanted) in [
            (format!("center = [{o}, 0, {o}]\nsize = [2, 1, 3]\nyaw = 30"), 6.0),
            (format!("center = [{o}, 0, {o}]\nsize = [2, 5, 3]\npitch = 90"), 10.0),
            (format!("center = [{o}, 0, {o}]\nradius = 3\nheight = 1"), 9.0 * PI),
            (format!("center = [{o}, 0, {o}]\nshape = 'capsule'\nradius = 2\nheight = 10\nroll = 90"), 24.0 + 4.0 * PI),
            (
                format!(
                    "points = [[{a}, -1, {a}], [{c}, -1, {a}], [{a}, -1, {c}], [{a}, 1, {a}], [{c}, 1, {a}], [{a}, 1, {c}]]"
                ),
                8.0,
            ),
            (
                format!(
                    "outline = [[{a}, {a}], [{c}, {a}], [{c}, {b}], [{b}, {b}], [{b}, {c}], [{a}, {c}]]\nheight = 1"
                ),
                12.0,
            ),
            ("match = 'lak*'".into(), 19.5 * 39.0),
        ] {
            let found = marked(&stage_at(o, &format!("[[area]]\nname = 'mud'\n{keys}")).unwrap().1.world, "mud");
            assert!((found / wanted - 1.0).abs() < 0.03, "{keys}: {found}, not {wanted}");
        }
    }
}

#[test]
fn yaw_turns_z_towards_x_about_the_center() {
    let text =
        "[[obstacle]]\ncenter = [5005, 1, 5000]\noutline = [[-1, 4], [1, 4], [1, 8], [-1, 8]]\nheight = 2\nyaw = 90";
    let world = stage_at(5000.0, text).unwrap().1.world;
    let local = |x, z| to_local(world.mesh().origin(), DVec3::new(x, 0.0, z));
    let ray = world.mesh().query().raycast(local(5000.0, 5000.0), local(5019.0, 5000.0), &Filter::default()).unwrap();
    assert!((ray.distance - 8.5).abs() < 0.03, "{}", ray.distance);
}

#[test]
fn doors_take_keys_and_impassable_areas_are_kept_out_of() {
    let wall = "center = [0, 0, 0]\nsize = [1, 3, 50]";
    let passes = |text: String, filter: &Filter| {
        stage(&text).world.mesh().query().is_reachable([-9.0, 0.0, 0.0], [9.0, 0.0, 0.0], filter).unwrap()
    };
    let (plain, mut keeper) = (Filter::default(), Filter::default());
    keeper.set_key(3, true).unwrap();
    assert!(passes(format!("[[door]]\n{wall}"), &plain));
    assert!(!passes(format!("[[door]]\n{wall}\nopen = false\nkey = 2"), &keeper));
    assert!(passes(format!("[[door]]\n{wall}\nopen = false\nkey = 3"), &keeper));
    assert!(!passes(format!("[[area]]\nname = 'lava'\nimpassable = true\n{wall}"), &plain));
    assert!(!passes(format!("[[obstacle]]\n{wall}"), &plain));
    assert!(passes(format!("[[obstacle]]\n{wall}\ncarves = false"), &plain));
}

const TWO_TYPES: &str = "[bake]\nheight = 0.6\n[[agent_type]]\nname = 'ogre'\nradius = 3\nheight = 4\n[[area]]\nname = 'air'
[[link]]\nname = 'lift'\nkind = 'lift'\nfrom = [0, 0, 0]\nto = [19.4, 0, 0]\ntwo_way = false\nwidth = 1\narea = 'air'\ncost = 2
seconds = 3\ncapacity = 4\nagent_types = ['ogre']\nsnap = 0.25\ntag = 0xff\nmanual = true";

#[test]
fn links_and_agent_types_get_every_key() {
    let Stage { world, agent_types, warnings, .. } = stage(TWO_TYPES);
    let types: Vec<AgentType> = world.agent_types().collect();
    let size = |k: usize| world.mesh_for(types[k]).unwrap().settings().map(|s| (s.radius, s.climb, s.tile_size));
    assert_eq!((size(0), size(1)), (Some((0.5, 0.3, 32.0)), Some((3.0, 0.4, 32.0))));
    assert_eq!((agent_types, warnings), (vec!["default".to_owned(), "ogre".to_owned()], vec![]));
    let link = world.links().next().unwrap().1;
    assert_eq!((link.kind, link.two_way, link.width, link.snap, link.tag), (LinkKind::Lift, false, 1.0, 0.25, 255));
    assert_eq!((link.cost, link.seconds, link.capacity, link.manual), (Some(2.0), Some(3.0), Some(4), true));
    assert_eq!((world.areas().name(link.area), link.agent_types), (Some("air"), [types[1]].into_iter().collect()));
    let warnings = stage(&TWO_TYPES.replace("19.4", "22")).warnings;
    assert!(
        matches!(&warnings[..], [text] if text.contains("line 10: the link \"lift\"") && text.contains("ogre")),
        "{warnings:?}"
    );
}

#[test]
fn a_mistake_gives_its_line_and_a_suggestion() {
    let (cube, ends) = ("center = [0, 0, 0]\nsize = [1, 1, 1]", "from = [0, 0, 0]\nto = [1, 0, 0]");
    for (text, wanted) in [
        ("[[obstacel]]".to_owned(), "line 2: unknown key \"obstacel\"; did you mean \"obstacle\"?"),
        ("[[obstacle]]\ncentre = 1".into(), "line 3: unknown key \"centre\"; did you mean \"center\"?"),
        (
            "link = [\n{ from = [0, 0, 0], twoway = true },\n]".into(),
            "line 3: unknown key \"twoway\"; did you mean \"two_way\"?",
        ),
        ("[[obstacle]]\nsize = [1, 1, 1]".into(), "line 2: the key \"center\" is missing"),
        ("[[obstacle]]\ncenter = [0, 0]\nsize = [1, 1, 1]".into(), "line 3: center must be 3 numbers"),
        ("[[obstacle]]\ncenter = [0, 0, 0]\nsize = [1, -1, 1]".into(), "line 4: size must be from"),
        ("[[obstacle]]\ncenter = [0, 0, 1e6]\nsize = [1, 1, 1]".into(), "line 3: center"),
        (
            format!("[[obstacle]]\n{cube}\nshape = 'cylindre'"),
            "line 5: unknown shape \"cylindre\"; did you mean \"cylinder\"?",
        ),
        (format!("[[obstacle]]\n{cube}\nradius = 1"), "line 5: radius does not go with the shape \"box\""),
        (format!("[[door]]\n{cube}\nkey = 32"), "line 5: key must be from 0 to 31"),
        (
            format!("[[link]]\nname = 'a'\n{ends}\n[[door]]\nname = 'a'\n{cube}"),
            "line 7: another obstacle, door or link",
        ),
        (
            format!("[[area]]\nname = 'mud'\n[[link]]\n{ends}\narea = 'mdu'"),
            "line 7: unknown area \"mdu\"; did you mean \"mud\"?",
        ),
        (format!("[[link]]\n{ends}\nagent_types = ['giant']"), "line 5: unknown agent type"),
        (format!("[[link]]\n{ends}\ncapacity = 0"), "line 5: capacity must be at least 1"),
        (
            "[[area]]\nname = 'a'\ncost = 2\n[[area]]\nname = 'a'\ncost = 3".into(),
            "line 7: the area \"a\" was given another",
        ),
        ("[[agent_type]]\nname = 'default'".into(), "line 3: another agent type"),
        ("[bake]\nradius = nan".into(), "line 3: radius must be a finite number"),
        ("[bake]\n\nradius = '1'".into(), "line 4: radius must be a number, not the text \"1\""),
        ("[bake]\nradius = 0,5".into(), "line 3: "),
        ("[bake]\nslope = 90".into(), "line 3: slope must be from"),
        ("[bake]\ngap = 2".into(), "line 3: gap must be from"),
        ("[bake]\nscale = 0".into(), "line 3: scale must be"),
        ("[bake]\nlink_spacing = 0".into(), "line 3: link_spacing must be from"),
        ("[volume]\ncell = 1".into(), "line 2: the key \"center\" is missing"),
        (format!("seed = {}", "[".repeat(100_000)), "line 2: "),
    ] {
        let message = stage_at(0.0, &text).map(drop).unwrap_err();
        assert!(message.contains(&format!("scene.toml: {wanted}")), "{message:?} lacks {wanted:?}");
    }
}

#[test]
fn a_scene_reads_alike_however_it_was_saved() {
    let (folder, text) = (Folder::new(), "level = '.\\floor.obj'\n[[area]]\nname = 'marée'\nmatch = 'lake'\n");
    let wide = ["\u{feff}", text].concat().encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let refusal = Scene::read(scene_file(&folder, 0.0, latin)).map(drop).unwrap_err().to_string();
    assert!(refusal.contains("line 3: its text is not UTF-8"), "{refusal}");
    for bytes in [wide, text.replace('\n', "\r\n").into_bytes(), text.replace('\n', "\r").into_bytes()] {
        let scene = Scene::read(scene_file(&folder, 0.0, bytes)).unwrap();
        assert!(marked(&scene.build(&BakeOptions::default(), &Progress::new()).unwrap().world, "marée") > 700.0);
    }
}

#[test]
fn a_nav_file_is_a_level_that_keeps_its_items() {
    let (folder, crate_) = (Folder::new(), "[[obstacle]]\nname = 'crate'\ncenter = [0, 0, 0]\nsize = [2, 2, 2]");
    write_world(folder.0.path().join("old.nav"), &stage(crate_).world).unwrap();
    let build = |text: &str| {
        let scene = Scene::read(folder.file("new.toml", format!("level = 'old.nav'\n{text}"))).unwrap();
        scene.build(&BakeOptions::default(), &Progress::new()).map_err(|error| error.to_string())
    };
    let world =
        build(&format!("{}\n[[agent_type]]\nname = 'wide'\nradius = 1", crate_.replace("crate", "box"))).unwrap().world;
    assert_eq!((world.obstacles().count(), world.agent_types().count()), (2, 2));
    assert!(build(crate_).unwrap_err().contains("line 3: another obstacle"));
    assert!(
        build("[bake]\ndrop_height = 2").unwrap_err().contains("line 3: drop_height does not apply to a .nav file")
    );
}

#[test]
fn drawings_have_a_layer_for_each_item() {
    let cube = "center = [0, 0, 0]\nsize = [1, 1, 1]";
    let world =
        stage(&format!("{TWO_TYPES}\n[[obstacle]]\nname = 'a<b'\n{cube}\n[[door]]\nname = 'gate'\n{cube}")).world;
    assert_eq!(world.agent_types().count(), 2);
    for (agent, has_lift) in world.agent_types().zip([false, true]) {
        let mut drawing = Drawing::new(DVec3::ZERO);
        let svg = drawing.add_items(&world, agent).to_svg(&Picture::plan()).unwrap();
        assert!(svg.contains("<title>obstacle-a&lt;b<") && svg.contains("<title>door-gate<"));
        assert_eq!((svg.contains("link-lift"), drawing.to_obj().contains("o link-lift")), (has_lift, has_lift));
    }
}

#[test]
fn a_scene_without_ground_can_have_areas() {
    let volume = "[volume]\ncenter = [0, 0, 0]\nsize = [20, 20, 20]\nground = false\n";
    let area = "[[area]]\nname = \"wind\"\ncost = 2\ncenter = [0, 3, 0]\nsize = [4, 4, 4]\n";
    let world = stage(&[volume, area].concat()).world;
    assert_eq!(world.mesh().areas().find("wind").map(|wind| world.mesh().areas().cost(wind)), Some(2.0));
}
