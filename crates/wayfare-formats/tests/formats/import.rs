//! Imported meshes keep their shape, their walls, their areas and their heights.

use wayfare::{AgentType, Filter, Level, NavMesh, Obstacle, PathStatus, Shape, Vec3, World};
use wayfare_formats::{Imported, import_mesh};
use wayfare_testkit::assertions::assert_at_least;

use crate::support::*;

fn import(name: &str, content: impl AsRef<[u8]>) -> Result<Imported, String> {
    import_mesh(Folder::new().file(name, content)).map_err(|error| error.to_string())
}

/// `None` if the goal cannot be reached.
fn distance(mesh: &NavMesh, from: [f32; 3], to: [f32; 3]) -> Option<f32> {
    let path = mesh.query().path(from, to, &Filter::default()).unwrap();
    (path.status() == PathStatus::Complete).then(|| path.length())
}

#[track_caller]
fn assert_fault(name: &str, content: impl AsRef<[u8]>, wanted: &str) {
    let message = import(name, content).map(|_| ()).unwrap_err();
    assert!(message.contains(name) && message.contains(wanted), "{message:?} lacks {wanted:?}");
}

/// Two squares of 2 m, side by side.
const VERSION_2: &str = "mesh\n2\n6 2\n0 0 2 0 -1\n2 0 3 0 1 -1\n4 0 2 1 -1\n0 2 2 0 -1\n2 2 3 0 1 -1\n4 2 2 1 -1\n\
                         4 0 1 4 3 -1 -1 1 -1\n4 1 2 5 4 0 -1 -1 -1\n";
const VERSION_3: &str = "mesh\n3\n6 2\n0 0\n2 0\n4 0\n0 2\n2 2\n4 2\n1 4 1 2 5 4 0 0 2 0\n1 4 2 3 6 5 1 0 0 0\n";

#[test]
fn both_versions_of_a_mesh_join_their_faces() {
    for text in [VERSION_2, VERSION_3] {
        let mesh = import("two.mesh", text.replace('\n', "\r\n")).unwrap().world.mesh().clone();
        assert_eq!((mesh.walkable_area(), distance(&mesh, [0.5, 0.0, 1.0], [3.5, 0.0, 1.0])), (8.0, Some(3.0)));
    }
}

#[test]
fn version_3_has_thin_walls_and_blocked_faces() {
    let walled = import("wall.mesh", VERSION_3.replace("0 0 2 0", "0 0 -2 0").replace("5 1 0", "5 -1 0"))
        .unwrap()
        .world
        .mesh()
        .clone();
    assert_eq!((walled.walkable_area(), distance(&walled, [0.5, 0.0, 1.0], [3.5, 0.0, 1.0])), (8.0, None));
    assert_eq!(import("half.mesh", VERSION_3.replace("1 4 2 3", "0 4 2 3")).unwrap().world.mesh().walkable_area(), 4.0);
}

#[test]
fn a_bad_mesh_is_refused_by_line() {
    assert_fault("bad.mesh", VERSION_3.replace("mesh\n3", "mesh\n4"), "line 2:");
    assert_fault("bad.mesh", VERSION_3.replace("4 2 3 6", "4 2 3 7"), "line 11:");
    assert_fault("bad.mesh", VERSION_3.replace("6 2\n", "2000000000 2\n"), "ends before");
    assert_fault("bad.mesh", VERSION_3.replace("4 0\n0 2", "4 nan\n0 2"), "line 6:");
    assert_fault("bad.mesh", format!("{VERSION_3}1 3"), "line 12:");
}

const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n";

#[test]
fn a_map_has_a_square_metre_for_each_free_cell() {
    let mesh = import("room.map", MAP).unwrap().world.mesh().clone();
    assert_eq!(mesh.walkable_area(), 5.0);
    assert!((distance(&mesh, [0.5, 0.0, 0.5], [2.5, 0.0, 0.5]).unwrap() - 1.0 - 2_f32.sqrt()).abs() < 0.01);
    assert_fault("bad.map", MAP.replace("...", "...."), "line 6:");
    assert_fault("bad.map", MAP.replace("height 2", "height 9999"), "cut short");
    assert_fault(
        "bad.map",
        MAP.replace("height 2", "height 99999999999"),
        "line 2: the map is 99999999999 cells across",
    );
    assert_fault("bad.3dmap", "voxel 4 30000 4\n1 1 1\n", "line 1: the map is 30000 voxels across");
    assert_fault("bad.map", MAP.replace("height 2", "height 1"), "line 6:");
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A square of 4 m from `x`, whose middle is raised by 0.5 m, and whose edges along Z lead out of the tile.
fn tile(x: f32, area: u8, link_bytes: usize, connections: u32) -> Vec<u8> {
    let floats = |numbers: &[f32]| words(&numbers.iter().map(|number| number.to_bits()).collect::<Vec<_>>());
    let halves: [u16; 13] = [0, 1, 2, 3, 0, 0, 0x8004, 0, 0x8000, 0, 0, 0, 1];
    let connection = [floats(&[7.9, 0.0, 0.0, 0.1, 0.0, 4.0, 0.5]), words(&[0, 77])].concat();
    [
        [b"VAND".to_vec(), words(&[7, 0, 0, 0, 0, 1, 4, 3, 1, 1, 4, 2, connections, 1]), vec![0; 40]].concat(),
        floats(&[x, 0.0, 0.0, x, 0.0, 4.0, x + 4.0, 0.0, 4.0, x + 4.0, 0.0, 0.0]),
        [words(&[0]), halves.iter().flat_map(|half| half.to_le_bytes()).collect(), vec![4, area]].concat(),
        vec![0; 3 * link_bytes],
        [words(&[0, 0]), vec![1, 4, 0, 0]].concat(),
        floats(&[x + 2.0, 0.5, 2.0]),
        vec![0, 1, 4, 0, 1, 2, 4, 0, 2, 3, 4, 0, 3, 0, 4, 0],
        vec![0; 2 * 16],
        connection.repeat(connections as usize),
    ]
    .concat()
}

fn tile_set(wide: bool, connections: u32) -> Vec<u8> {
    let side = 4_f32.to_bits();
    let mut set = [b"TESM".to_vec(), words(&[1, 2, 0, 0, 0, side, side, 2, 1])].concat();
    let link_bytes = if wide { 16 } else { 12 };
    // The second tile's border is off by a rounding error.
    for tile in [tile(0.0, 0, link_bytes, 0), tile(4.00001, 5, link_bytes, connections)] {
        let size = tile.len() as u32;
        set.extend(if wide { words(&[1, 0, size, 0]) } else { words(&[1, size]) });
        set.extend(tile);
    }
    set
}

#[test]
fn detour_tiles_join_and_keep_areas_and_heights() {
    for wide in [false, true] {
        let Imported { world, warnings, .. } = import("tiles.bin", tile_set(wide, 0)).unwrap();
        let mesh = world.mesh();
        assert_eq!((mesh.walkable_area(), mesh.island_count()), (32.0, 1));
        let top = mesh.query().nearest(Vec3::new(6.0, 1.0, 2.0), &Filter::default()).unwrap().unwrap();
        assert!((top.position.y - 0.5).abs() < 0.1, "{}", top.position);
        assert_eq!(mesh.areas().name(mesh.polygon(top.polygon).unwrap().area()), Some("detour-5"));
        assert!(warnings.is_empty());
    }
}

#[test]
fn an_off_mesh_connection_becomes_a_link() {
    // With the second tile moved away, only the connection joins the two.
    let (near, far) = (tile(4.00001, 5, 12, 1), tile(7.5, 5, 12, 1));
    let mut set = tile_set(false, 1);
    set.splice(set.len() - near.len().., far);
    let Imported { world, warnings, .. } = import("tiles.bin", set).unwrap();
    let (mesh, link) = (world.mesh(), world.links().next().unwrap().1);
    assert_eq!((link.tag, link.two_way, mesh.areas().name(link.area)), (77, false, Some("detour-5")));
    assert!(distance(mesh, [9.0, 0.0, 1.0], [1.0, 0.0, 1.0]).is_some() && warnings.is_empty());
    assert_eq!(distance(mesh, [1.0, 0.0, 1.0], [9.0, 0.0, 1.0]), None);

    let mut set = tile_set(false, 1);
    set.splice(set.len() - near.len().., tile(20.0, 5, 12, 1));
    let warnings = import("tiles.bin", set).unwrap().warnings;
    assert_eq!(warnings, ["the link \"connection-0\" has an end off the mesh, at [7.9, 0, 0]"]);
}

#[test]
fn no_damage_to_a_tile_set_panics_and_a_cut_one_is_refused() {
    let mut accepted = 0;
    let (folder, whole) = (Folder::new(), tile_set(true, 1));
    for bytes in damaged(&whole) {
        let imported = import_mesh(folder.file("bad.bin", &bytes));
        accepted += usize::from(imported.is_ok());
        assert!(imported.is_err() || bytes.len() == whole.len());
    }
    assert_at_least(accepted, 100, "damaged files that are read");
}

/// The two tiles, each with these bytes at this offset from its start.
fn patched_set(patches: [(usize, &[u8]); 2]) -> Vec<u8> {
    let mut set = tile_set(false, 0);
    let starts: Vec<usize> = (0..set.len()).filter(|&at| set[at..].starts_with(b"VAND")).collect();
    for (start, (offset, bytes)) in starts.into_iter().zip(patches) {
        set[start + offset..][..bytes.len()].copy_from_slice(bytes);
    }
    set
}

/// Each agent is a height, a radius and a climb, in the order of a tile's header.
fn set_for(agents: [[f32; 3]; 2]) -> Vec<u8> {
    let [first, second] = agents.map(|agent| words(&agent.map(f32::to_bits)));
    patched_set([(60, &first), (60, &second)])
}

fn agent_of(world: &World) -> Option<[f32; 3]> {
    world.mesh().settings().map(|agent| [agent.height, agent.radius, agent.climb])
}

#[test]
fn a_saved_tile_set_keeps_its_agent_and_grows_obstacles_by_it() {
    let imported = import("tiles.bin", set_for([[2.0, 0.6, 0.9]; 2])).unwrap().world;
    let mut world = World::from_bytes(&imported.to_bytes().unwrap()).unwrap();
    assert_eq!(agent_of(&world), Some([2.0, 0.6, 0.9]));
    // The posts leave gaps of 20 cm.
    for z in [0.95, 3.05] {
        world.add_obstacle(Obstacle::new(Shape::cuboid([1.0, 3.0, 1.9]), [4.0, 1.0, z])).unwrap();
    }
    world.publish().unwrap();
    let path = world.mesh().query().path([1.0, 0.2, 2.0], [7.0, 0.2, 2.0], &Filter::default()).unwrap();
    assert_eq!(path.status(), PathStatus::Partial);
    assert!(world.mesh().query().nearest([3.2, 0.2, 1.0], &Filter::default()).unwrap().unwrap().position.x < 2.92);
}

#[test]
fn a_tile_set_with_an_agent_is_streamed_but_never_baked_again() {
    let mut world = import("tiles.bin", set_for([[2.0, 0.6, 0.9]; 2])).unwrap().world;
    assert!(world.add_agent_radius(AgentType::default(), 0.5).unwrap_err().to_string().contains("made from polygons"));
    assert!(world.set_level(&Level::default()).unwrap_err().to_string().contains("made from polygons"));
    let coord = world.tiles()[0];
    let tile = world.tile(coord).unwrap();
    world.unload_tile(coord);
    world.publish().unwrap();
    assert_eq!(world.mesh().walkable_area(), 0.0);
    world.load_tile(tile).and_then(|()| world.publish()).unwrap();
    assert_eq!(world.mesh().walkable_area(), 32.0);
}

#[test]
fn an_unusual_agent_is_fitted_or_refused_by_name() {
    let agent = |agents| agent_of(&import("tiles.bin", set_for(agents)).unwrap().world);
    assert_eq!(agent([[2.0, 0.0, 0.9]; 2]), None);
    assert_eq!(agent([[1.0, 0.3, 1.0]; 2]), Some([1.0, 0.3, 0.9]));
    assert_eq!(agent([[2.0, 0.3, 0.5], [1.0, 0.6, 0.5]]), Some([2.0, 0.6, 0.5]));
    let giant = import("tiles.bin", set_for([[144.0, 34.0, 35.0]; 2])).unwrap().world;
    assert_eq!(agent_of(&World::from_bytes(&giant.to_bytes().unwrap()).unwrap()), Some([144.0, 34.0, 35.0]));
    assert_fault("tiles.bin", set_for([[2.0, f32::INFINITY, 0.9]; 2]), "agent: radius");
}

#[test]
fn a_disabled_polygon_is_walked_only_by_a_filter_that_includes_it() {
    let flags = 100 + 4 * 12 + 28;
    let world = import("tiles.bin", patched_set([(flags, &[0x01]), (flags, &[0x11])])).unwrap().world;
    let mesh = NavMesh::from_bytes(&world.mesh().to_bytes()).unwrap();
    let (from, to, mut filter) = ([1.0, 0.0, 1.0], [7.5, 0.0, 1.0], Filter::default());
    assert_eq!(distance(&mesh, from, to), None);
    filter.set_included(mesh.areas().find("detour-disabled").unwrap(), true);
    assert_eq!(mesh.query().path(from, to, &filter).unwrap().status(), PathStatus::Complete);
}

/// Copies of a square that is 30 km wide.
fn wide_mesh(copies: usize) -> String {
    format!("mesh\n3\n4 {copies}\n0 0\n30000 0\n30000 30000\n0 30000\n{}", "1 4 1 2 3 4 0 0 0 0\n".repeat(copies))
}

#[test]
fn a_vast_mesh_gets_wide_tiles_or_is_refused() {
    let mesh = import("wide.mesh", wide_mesh(1)).unwrap().world.mesh().clone();
    assert!(mesh.tile_count() < 17_000 && (mesh.walkable_area() - 9e8).abs() < 1.0, "{} tiles", mesh.tile_count());
    assert!((distance(&mesh, [-14_000.0, 0.0, 1.0], [14_000.0, 0.0, 1.0]).unwrap() - 28_000.0).abs() < 0.1);
    assert_fault("wide.mesh", wide_mesh(1000), "too many pieces");
}
