//! OBJ, PLY, STL and OFF, as exporters write them and as they get damaged.

use std::fmt::Write;

use drypoint::input::MeshFormat;
use drypoint::mesh::{Mesh, SourceCounts, shapes};
use drypoint::{Error, MeshError, ReadError};

use crate::samples::{OBJ, OFF, PLY, STL, binary_ply, binary_stl, every_format};
use crate::{area_facing_up, assert_bounds, assert_near, assert_refused, points, read, volume};

#[track_caller]
fn assert_rectangle(name: &str, bytes: impl AsRef<[u8]>) {
    let mesh = read(name, bytes).unwrap();
    assert_eq!((mesh.positions().len(), mesh.triangles().len()), (4, 2), "{name}");
    assert_near(area_facing_up(&mesh), 2.0);
    assert_near(mesh.area(), 2.0);
    assert_bounds(&mesh, [[0.0; 3], [2.0, 1.0, 0.0]]);
}

#[test]
fn every_format_gives_the_same_rectangle() {
    every_format().into_iter().for_each(|(name, bytes)| assert_rectangle(name, bytes));
}

#[test]
fn mesh_names_have_a_known_extension_in_any_case() {
    let is_mesh_name = |name: &str| drypoint::input::is_mesh_name(name.as_ref());
    assert!(["a.obj", "b/a.1.PLY", "a.stl.gz", "a.Glb.GZ"].into_iter().all(is_mesh_name));
    assert!(!["obj", "a.gz", "obj.gz", "a.obj.zip", "a.obj.gz.gz", "a.bin"].into_iter().any(is_mesh_name));
}

#[test]
fn text_may_be_saved_in_any_usual_way() {
    for (name, text) in [("a.obj", OBJ), ("a.off", OFF), ("a.ply", PLY), ("a.stl", STL)] {
        for ending in ["\r\n", "\r", "\n\n", " \t\n  "] {
            assert_rectangle(name, text.replace('\n', ending));
        }
        assert_rectangle(name, text.replace(' ', "\t"));
        assert_rectangle(name, text.trim_end());
        assert_rectangle(name, format!("{text}\x1a"));
        assert_rectangle(name, text.replace("2 1 0", "+.2E1 1,0 0."));
        let marked = format!("\u{feff}{text}");
        assert_rectangle(name, &marked);
        assert_rectangle(name, marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        assert_rectangle(name, marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    }
}

#[test]
fn text_may_be_copied_through_a_web_page_or_a_terminal() {
    for (name, text) in [("a.obj", OBJ), ("a.off", OFF), ("a.ply", PLY), ("a.stl", STL)] {
        assert_rectangle(name, text.replace(' ', "\u{a0}"));
        assert_rectangle(name, text.replace('\n', "\n\u{feff}").replace("2 1 0", "2\u{202f}1 \u{2212}0\u{200b}"));
        assert_rectangle(name, text.lines().map(|line| format!("\x1b[1;32m{line}\x1b[0m\n")).collect::<String>());
    }
    assert_rectangle("a.ply", binary_ply(false, &[&[0, 1, 2, 3]], |header| header.replace(' ', "\u{a0}")));
    assert_refused("a.obj", [b"v\xa00 0 1\n", OBJ.as_bytes()].concat(), &["line 1:", "not a statement"]);
}

#[test]
fn bytes_need_no_file() {
    for (name, bytes) in every_format() {
        let format = MeshFormat::of_extension(name.rsplit_once('.').unwrap().1).unwrap();
        assert_near(Mesh::from_bytes(bytes, format).unwrap().area(), 2.0);
    }
    assert!(drypoint::input::EXTENSIONS.iter().all(|extension| MeshFormat::of_extension(extension).is_some()));
}

#[test]
fn a_program_can_match_on_the_cause_and_reach_its_source() {
    let error = read("a.obj", "v 0 0 0\nv 1 x 0\n").unwrap_err();
    assert!(matches!(error.without_file(), Error::Read { line: Some(2), cause: ReadError::Malformed(_) }));
    assert!(matches!(read("a.obj", "v 0 0 0\n").unwrap_err().without_file(), Error::Mesh(MeshError::NoFaces)));
    let error = Mesh::read(tempfile::tempdir().unwrap().path().join("a.obj")).unwrap_err();
    let root = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source()).last();
    assert_eq!(root.unwrap().downcast_ref::<std::io::Error>().unwrap().kind(), std::io::ErrorKind::NotFound);
}

#[test]
fn obj_faces_take_every_form() {
    let vertices = OBJ.replace("f 1 2 3 4\n", "");
    let faces = ["f 1/9 2//7 3/1/1 4//", "f -4 -3 -2 -1", "f 1 2 \\\r\n 3 4", "f 1 2 3 4# done", "f 1 2\nf 1 2 3 4"];
    faces.iter().for_each(|face| assert_rectangle("a.obj", format!("{vertices}{face}\n")));
    assert_rectangle("a.obj", format!("f 1 2 3 4\n{vertices}"));
    assert_rectangle("a.obj", "v 0 0 0\nv 2 0 0\nv 2 1 0\nf -3 -2 -1\nv 0 1 0\nf 1 -2 -1\n");
}

#[test]
fn obj_extras_are_skipped() {
    let extras = b"# caf\xe9 C:\\\nv 0 0 0 1 nan 1\nusemtl a b\ng\ncstype bspline\ncurv 0 1 1 2\nl 1 9\nwhat now\n";
    assert_rectangle("a.obj", [extras, OBJ.replace("v 0 0 0\n", "").as_bytes()].concat());
}

#[test]
fn concave_polygons_are_covered_once_in_any_plane_and_winding() {
    let outline = [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)];
    for axes in [[0, 1, 2], [1, 0, 2], [2, 0, 1], [0, 2, 1]] {
        let vertex = |&(x, y): &(i32, i32)| axes.map(|axis| [x, y, 0][axis].to_string()).join(" ");
        let mesh =
            read("l.obj", format!("v {}\nf 1 2 3 4 5 6\n", outline.each_ref().map(vertex).join("\nv "))).unwrap();
        assert_near(mesh.area(), 3.0);
        if axes[2] == 2 {
            assert_near(area_facing_up(&mesh), if axes[0] == 0 { 3.0 } else { -3.0 });
        }
    }
    let keyhole = "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\nf 1 2 3 4 1 5 6 7 8 5\n";
    assert_near(read("keyhole.obj", keyhole).unwrap().area(), 8.0);
}

#[test]
fn corners_along_a_straight_side_are_kept() {
    let mesh = read("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4 5 6\n").unwrap();
    assert_eq!((mesh.positions().len(), mesh.triangles().len()), (6, 4));
    assert_near(area_facing_up(&mesh), 2.0);
}

#[test]
fn ply_strips_and_range_grids_become_triangles() {
    let with = |element: &str, body: &str| PLY.replace("element face 2", element).replace("3 0 1 2\n3 0 2 3\n", body);
    assert_rectangle("a.ply", with("element tristrips 1", "4 0 1 3 2\n"));
    assert_rectangle("a.ply", with("element tristrips 1", "8\n0 1 2 -1\n2 2 0 3\n"));
    let grid = "obj_info num_cols 2\nelement range_grid 4";
    assert_rectangle("a.ply", with(grid, "1 0\n1 1\n1 3\n1 2\n"));
    assert_near(area_facing_up(&read("a.ply", with(grid, "1 0\n1 1\n0\n1 2\n")).unwrap()), 1.0);
}

#[test]
fn ply_elements_and_properties_come_in_any_order() {
    let text = "ply\nformat ascii 1.0\nelement face 1\nproperty list uint8 float32 texcoord\n\
        property list uint8 int32 vertex_index\nelement vertex 4\nproperty double z\nproperty uchar red\n\
        property double y\nproperty double x\nelement material 1\nproperty int id\nend_header\n\
        2 .5 .5 4 0 1 2 3\n0 9 0 0\n0 9 0 2\n0 9 1 2\n0 9 1 0\n7\n";
    assert_rectangle("a.ply", text);
}

#[test]
fn a_binary_ply_body_may_start_with_a_line_feed() {
    for (from, to) in [("\n", "\r"), ("\n", "\r\n"), ("end_header\n", "end_header\r\n")] {
        assert_rectangle("a.ply", binary_ply(false, &[&[0, 1, 2, 3]], |header| header.replace(from, to)));
    }
}

#[test]
fn stl_takes_every_form() {
    assert_rectangle("a.stl", STL.replacen("endfacet\n", "endfacet\nendsolid\nsolid vertex one\n", 1));
    assert_rectangle("a.stl", STL.to_uppercase());
    assert_rectangle("a.stl", STL.replace('\n', " "));
    assert_rectangle("a.stl", binary_stl(0));
    assert_rectangle("a.stl", binary_stl(1));
    for padding in [0, b' ', b'x', 0xff] {
        assert_rectangle("a.stl", [binary_stl(2), vec![padding; 50]].concat());
    }
    assert_rectangle("a.stl", [binary_stl(2), vec![0; 7]].concat());
    assert_near(read("a.stl", &binary_stl(1)[..134]).unwrap().area(), 1.0);
}

#[test]
fn off_headers_take_every_form() {
    for header in ["", "OFF", "OFF ", "# made by hand\nCOFF # with colours\n\n"] {
        assert_rectangle("a.off", OFF.replace("OFF\n", header).replace(" 0\n", " 0 .5 .5 .5\n"));
    }
    assert_refused("a.off", OFF.replace("OFF", "4OFF"), &["line 1", "three dimensions"]);
    assert_refused("a.off", OFF.replace("OFF", "OFF BINARY"), &["line 1", "text OFF"]);
}

#[test]
fn errors_in_text_give_the_line() {
    for (name, text, line) in [("a.obj", OBJ, 3), ("a.off", OFF, 5), ("a.ply", PLY, 12), ("a.stl", STL, 6)] {
        let line = format!("line {line}:");
        assert_refused(name, text.replace("2 1 0", "2 one 0").replace('\n', "\r\n"), &[&line, "\"one\""]);
        assert_refused(name, text.replace("2 1 0", "2 1"), &[&line, "missing"]);
    }
    for index in ["5", "0", "-5"] {
        assert_refused("a.obj", format!("{OBJ}\nf 1 2 {index}\nf 1 2 3\n"), &["line 7:", "out of range"]);
    }
    assert_refused("a.obj", format!("{OBJ}f 1 2 x\n"), &["line 6:", "whole number"]);
    assert_refused("a.ply", PLY.replace("0 2 3", "0 2 4"), &["line 15:", "index 4"]);
    assert_refused("a.off", OFF.replace("2 3", "2 -1"), &["line 7:", "index -1"]);
    assert_refused("a.ply", binary_ply(false, &[&[0, 1, 4]], |header| header), &["index 4"]);
}

#[test]
fn cut_off_files_are_refused() {
    assert_refused("a.obj", format!("{OBJ}f 1 2"), &["line 6:", "cut off"]);
    assert_refused("a.ply", &PLY[..60], &["cut off"]);
    assert_refused("a.ply", &PLY[..PLY.len() - 8], &["cut off"]);
    assert_refused("a.off", &OFF[..OFF.len() - 10], &["cut off"]);
    assert_refused("a.stl", &STL[..STL.rfind("endloop").unwrap()], &["cut off"]);
    for (name, bytes) in every_format().into_iter().filter(|(_, bytes)| bytes.contains(&0)) {
        assert_refused(name, &bytes[..bytes.len() - 5], &["cut off"]);
    }
}

#[test]
fn a_header_that_claims_too_much_is_refused() {
    assert_refused("a.ply", PLY.replace("vertex 4", "vertex 4000000000000"), &["cannot hold"]);
    assert_refused("a.off", OFF.replace("4 1 0", "4 18446744073709551615 0"), &["cannot hold"]);
    assert_refused("a.stl", binary_stl(u32::MAX), &["2 of 4294967295"]);
}

#[test]
fn files_with_nothing_to_draw_are_refused() {
    assert_refused("a.obj", "", &["empty"]);
    assert_refused("a.obj", "v 0 0 0\nv 1 1 1\nl 1 2\n", &["no faces"]);
    assert_refused("a.obj", OBJ.replace("v 0 0 0", "v 0 inf 0"), &["not a number"]);
    assert_refused("a.obj", "v 1 1 1\nf 1 1 1\n", &["one point"]);
    assert_refused("a.mesh", OBJ, &["obj, ply"]);
    let folder = tempfile::tempdir().unwrap();
    assert!(Mesh::read(folder.path()).unwrap_err().to_string().contains("not a file"));
    assert!(Mesh::read(folder.path().join("a.obj")).unwrap_err().to_string().contains("no such file"));
}

#[test]
fn non_finite_faces_and_unused_vertices_are_dropped_and_counted() {
    let text = format!("{OBJ}v 1.#QNAN 0 -nan(ind)\nv 1000 0 0\nf 1 2 5\n");
    assert_rectangle("a.obj", &text);
    let counts = SourceCounts { vertices: 6, triangles: 3, non_finite_triangles: 1, unused_vertices: 2 };
    assert_eq!(read("a.obj", text).unwrap().source(), &counts);
}

#[test]
fn any_scale_and_offset_give_the_same_model() {
    let sphere = shapes::sphere(1);
    for (scale, offset) in [(1e-300, 0.0), (1e300, 0.0), (1.0, 5.4e6)] {
        let moved = points(&sphere).iter().map(|point| point.map(|x| x * scale + offset)).collect();
        let mesh = Mesh::new(moved, sphere.triangles().to_vec()).unwrap();
        assert_near(mesh.placement().radius, scale);
        assert!(mesh.positions().iter().zip(sphere.positions()).all(|(a, b)| (a - b).norm() < 1e-6));
    }
}

#[test]
fn files_of_many_parallel_pieces_keep_their_order_and_line_numbers() {
    let sphere = shapes::sphere(5);
    let (points, triangles) = (points(&sphere), sphere.triangles());
    let (mut obj, mut body, mut stl) = (String::new(), String::new(), String::new());
    for [x, y, z] in &points {
        writeln!(obj, "v {x} \\\r\n{y} {z}\r").unwrap();
        writeln!(body, "{x} {y} {z}").unwrap();
    }
    for &[a, b, c] in triangles {
        writeln!(obj, "f {} {} {}\r", a + 1, b + 1, i64::from(c) - points.len() as i64).unwrap();
        writeln!(body, "3 {a} {b} {c}").unwrap();
        let vertices = [a, b, c].map(|v| points[v as usize]).map(|[x, y, z]| format!("vertex {x} {y} {z}\n"));
        writeln!(stl, "facet normal 0 0 0\nouter loop\n{}endloop\nendfacet", vertices.concat()).unwrap();
    }
    let header = PLY[..PLY.find("0 0 0").unwrap()].replace("vertex 4", "vertex 10242").replace("face 2", "face 20480");
    for (name, text) in [("a.obj", obj), ("a.ply", header + &body), ("a.off", format!("OFF\n10242 20480 0\n{body}"))] {
        assert_eq!(read(name, &text).unwrap().triangles(), triangles);
        let line = format!("line {}:", text.lines().count());
        assert_refused(name, format!("{}x\n", text.trim_end()), &[&line]);
    }
    let welded = read("a.stl", stl).unwrap();
    assert_eq!(welded.positions().len(), points.len());
    assert_near(volume(&welded), volume(&sphere));
}
