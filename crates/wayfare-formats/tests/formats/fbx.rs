//! An FBX file comes out in metres with Y up, with each instance where its node puts it.

use wayfare::{Level, Vec3};
use wayfare_formats::{AreaRule, ReadOptions};

use crate::support::*;

/// A slab of 400 by 200 cm is shown twice. `Left` mirrors it and hangs below `Yard`, which is 300 cm up and has a
/// geometry transform that its child does not inherit. `Right` lifts it by a geometry transform, and has a material.
const SLABS: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: {
    FBXVersion: 7400
}
GlobalSettings: {
    Properties70: {
        P: "UpAxis", "int", "Integer", "",1
        P: "UpAxisSign", "int", "Integer", "",1
        P: "FrontAxis", "int", "Integer", "",2
        P: "FrontAxisSign", "int", "Integer", "",1
        P: "CoordAxis", "int", "Integer", "",0
        P: "CoordAxisSign", "int", "Integer", "",1
        P: "UnitScaleFactor", "double", "Number", "",1
    }
}
Documents: {
}
Definitions: {
}
Objects: {
    Geometry: 1, "Geometry::Slab", "Mesh" {
        Vertices: *12 {
            a: 0,0,0,0,0,200,400,0,200,400,0,0
        }
        PolygonVertexIndex: *4 {
            a: 0,1,2,-4
        }
    }
    Model: 2, "Model::Yard", "Null" {
        Properties70: {
            P: "Lcl Translation", "Lcl Translation", "", "A",0,300,0
            P: "GeometricTranslation", "Vector3D", "Vector", "",0,5000,0
        }
    }
    Model: 3, "Model::Left", "Mesh" {
        Properties70: {
            P: "Lcl Scaling", "Lcl Scaling", "", "A",-1,1,1
        }
    }
    Model: 4, "Model::Right", "Mesh" {
        Properties70: {
            P: "GeometricTranslation", "Vector3D", "Vector", "",0,100,0
        }
    }
    Material: 5, "Material::Mud", "" {
    }
}
Connections: {
    C: "OO",2,0
    C: "OO",3,2
    C: "OO",4,0
    C: "OO",1,3
    C: "OO",1,4
    C: "OO",5,4
}
"#;

#[track_caller]
fn assert_bounds(level: &Level, low: [f32; 3], high: [f32; 3]) {
    let (min, max) = level.bounds().unwrap();
    assert!(min.distance(Vec3::from(low)) + max.distance(Vec3::from(high)) < 1e-4, "{min} to {max}");
}

#[test]
fn instances_are_placed_and_a_mirrored_one_still_faces_up() {
    let utf16 = format!("\u{feff}{SLABS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [SLABS.into(), SLABS.replace('\n', "\r").into_bytes(), utf16] {
        let level = read("slabs.FBX", content);
        assert_eq!(plan_areas(&level), (16.0, 0.0));
        assert_bounds(&level, [-4.0, 1.0, 0.0], [4.0, 3.0, 2.0]);
    }
}

#[test]
fn the_unit_and_the_axes_of_the_file_apply() {
    let set = |text: &str, name: &str, value: &str| {
        let line = text.lines().find(|line| line.contains(&format!("\"{name}\""))).unwrap();
        text.replace(line, &format!("{}{value}", &line[..line.len() - 1]))
    };
    assert_bounds(&read("a.fbx", set(SLABS, "UnitScaleFactor", "10")), [-40.0, 10.0, 0.0], [40.0, 30.0, 20.0]);
    let z_up = set(&set(&set(SLABS, "UpAxis", "2"), "FrontAxis", "1"), "FrontAxisSign", "-1");
    assert_bounds(&read("a.fbx", z_up), [-4.0, 0.0, -3.0], [4.0, 2.0, -1.0]);
    let left_handed = read("a.fbx", set(SLABS, "FrontAxisSign", "-1"));
    assert_bounds(&left_handed, [-4.0, 1.0, -2.0], [4.0, 3.0, 0.0]);
    assert!(plan_areas(&left_handed).1 < 1e-6);
}

#[test]
fn a_bone_places_a_skinned_mesh() {
    let identity = "*16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }";
    let skin = format!(
        r#"Deformer: 6, "Deformer::", "Skin" {{ }}
        Deformer: 7, "SubDeformer::", "Cluster" {{
            Indexes: *4 {{ a: 0,1,2,3 }}
            Weights: *4 {{ a: 1,1,1,1 }}
            Transform: {identity}
            TransformLink: {identity}
        }}
        Material: 5"#
    );
    // `Yard` becomes the only bone, and `Right` the only instance.
    let bound =
        SLABS.replace("Material: 5", &skin).replace(r#"C: "OO",1,3"#, "C: \"OO\",6,1\nC: \"OO\",7,6\nC: \"OO\",2,7");
    let (min, max) = read("a.fbx", bound.replace("0,100,0", "0,0,0")).bounds().unwrap();
    assert_eq!([min, max], [Vec3::new(0.0, 3.0, 0.0), Vec3::new(4.0, 3.0, 2.0)]);
}

#[test]
fn nodes_meshes_and_materials_give_areas() {
    for (pattern, wanted) in [("yard", 2), ("left", 2), ("mud", 2), ("slab", 4), ("other", 0)] {
        let mut options = ReadOptions::default();
        options.areas = vec![AreaRule::new(pattern, "found")];
        let level = read_with("a.fbx", SLABS, &options).unwrap();
        assert_eq!(area_names(&level).iter().filter(|&&name| name == "found").count(), wanted, "{pattern}");
    }
}

#[test]
fn faults_are_named() {
    assert_refused("a.fbx", SLABS.replace("0,1,2,-4", "0,1,9,-4"), "near line 2");
    assert_refused("a.fbx", SLABS.replace("400,0,0", "1e999,0,0"), "vertex 3 of face 0");
    assert_refused("a.fbx", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n", "not FBX");
    let wide = format!("{}-1", "0,".repeat(20_000));
    assert_refused("a.fbx", SLABS.replace("0,1,2,-4", &wide), "the limit is 16384");
    let copies =
        (10..4000).map(|id| (format!("Model: {id}, \"Model::C\", \"Mesh\" {{\n}}\n"), format!("C: \"OO\",1,{id}\n")));
    let (models, connections): (String, String) = copies.unzip();
    let many = SLABS.replace("Objects: {\n", &format!("Objects: {{\n{models}"));
    let many = many.replace("Connections: {\n", &format!("Connections: {{\n{connections}"));
    assert_refused("a.fbx", many.replace("0,1,2,-4", &wide), "limit of 50000000");
}

#[test]
fn no_damage_panics_and_a_cut_file_is_refused() {
    let whole = SLABS.trim_end().as_bytes();
    for bytes in damaged(whole) {
        let read = read_with("bad.fbx", &bytes, &Default::default());
        assert!(read.is_err() || bytes.len() == whole.len(), "{}", bytes.escape_ascii());
    }
}
