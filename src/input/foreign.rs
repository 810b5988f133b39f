//! Says what a file is when it is not a mesh that can be read, and how to get one from it.

use super::format::MeshFormat;
use super::{text, three_mf};
use crate::ReadError;

/// A kind of file: its extensions, the bytes that it may start with, what it is, and the remedy.
type Kind = (&'static [&'static str], &'static [&'static [u8]], &'static str, &'static str);

/// The bytes by which a file is recognised.
const OPENING: usize = 1024;

const FREECAD: &str = "export it as STL or glTF from FreeCAD, which is free";
const BLENDER: &str = "export it as glTF from Blender, which is free";
const ASSIMP: &str = "convert it with `assimp export FILE model.glb`, which is free";
const UNPACK: &str = "unpack it first, since only gzip is read as it is";
const DOWNLOAD: &str = "download the file itself, by its raw or download link";
const MAKER: &str = "no free program reads it well, so export it as STL, OBJ or glTF from the one that made it";

const IFC: Kind = (
    &["ifc", "ifczip"],
    &[],
    "an IFC building model",
    "convert it with IfcOpenShell's `IfcConvert FILE model.glb`, which is free",
);

const KINDS: &[Kind] = &[
    IFC,
    (&["step", "stp", "stpz"], &[b"ISO-10303-21"], "a STEP solid", FREECAD),
    (&["iges", "igs"], &[], "an IGES model", FREECAD),
    (&["brep", "brp", "fcstd"], &[b"DBRep_DrawableShape"], "a FreeCAD or Open CASCADE model", FREECAD),
    (&["dxf", "dwg"], &[b"AC10"], "an AutoCAD drawing", FREECAD),
    (&["scad"], &[], "an OpenSCAD script", "convert it with `openscad -o model.stl FILE`, which is free"),
    (&["fbx"], &[b"Kaydara FBX", b"; FBX"], "an FBX scene", BLENDER),
    (&["blend"], &[b"BLENDER-v", b"BLENDER_v"], "a Blender scene", BLENDER),
    (&["usd", "usda", "usdc", "usdz"], &[b"PXR-USDC", b"#usda"], "a USD scene", BLENDER),
    (&["abc"], &[b"Ogawa"], "an Alembic scene", BLENDER),
    (&["dae"], &[], "a COLLADA scene", ASSIMP),
    (&["amf"], &[], "an AMF model", ASSIMP),
    (&["3ds", "lwo", "x", "md2", "ms3d"], &[], "a model in a format that is not read", ASSIMP),
    (&["wrl", "vrml", "x3d"], &[b"#VRML"], "a VRML or X3D scene", "export it as PLY from MeshLab, which is free"),
    (&["vtk", "vtp", "vtu"], &[b"# vtk DataFile"], "a VTK data set", "export it as PLY from ParaView, which is free"),
    (&["3dm"], &[b"3D Geometry File Format"], "a Rhino model", "export it as STL from CAD Assistant, which is free"),
    (
        &["skp", "sldprt", "sldasm", "ipt", "iam", "f3d", "catpart", "rvt", "max", "c4d"],
        &[],
        "in a closed format",
        MAKER,
    ),
    (&["dcm", "dicom"], &[], "a DICOM slice", "convert its series to NIfTI with dcm2niix, which is free"),
    (&["tif", "tiff", "jpg", "jpeg"], &[], "a picture in a format that is not read", "save a map as PNG, EXR or .npy"),
    (&["img", "raw", "zraw"], &[], "the samples of a volume", "name its header, which ends in .hdr, .mhd or .nhdr"),
    (&["zip"], &[three_mf::SIGNATURE], "a compressed zip archive", UNPACK),
    (&["7z"], &[b"7z\xbc\xaf\x27\x1c"], "a compressed 7-Zip archive", UNPACK),
    (&["rar"], &[b"Rar!\x1a\x07"], "a compressed RAR archive", UNPACK),
    (&["xz"], &[b"\xfd7zXZ\0"], "compressed with xz", UNPACK),
    (&["bz2"], &[b"BZh"], "compressed with bzip2", UNPACK),
    (&["zst"], &[b"\x28\xb5\x2f\xfd"], "compressed with Zstandard", UNPACK),
    (&[], &[b"\x1f\x8b\x08"], "compressed with gzip twice over", "unpack it once with gunzip"),
    (&[], &[b"\x89PNG", b"\xff\xd8\xff", b"%PDF-"], "a picture or a PDF document", "name a mesh file"),
    (&[], &[b"\0\x05\x16\x07"], "macOS's record of another file's attributes", "name that file, without the \"._\""),
];

/// For an extension in lower case.
pub(super) fn by_extension(extension: &str) -> Option<ReadError> {
    let &(.., what, remedy) = KINDS.iter().find(|kind| kind.0.contains(&extension))?;
    Some(ReadError::OtherFormat { what, remedy })
}

/// For what a failed download or checkout leaves in place of any file, even a glTF's buffer of bare numbers.
pub(super) fn placeholder(bytes: &[u8]) -> Option<ReadError> {
    let text = opening(bytes);
    if text.starts_with("version https://git-lfs") {
        return Some(ReadError::LfsPointer);
    }
    let is_page =
        text.starts_with('<') && ["<!doctype html", "<html", "<head", "<body"].iter().any(|tag| text.contains(tag));
    is_page.then_some(ReadError::OtherFormat { what: "a web page", remedy: DOWNLOAD })
}

/// The start of a file as text, in lower case.
fn opening(bytes: &[u8]) -> String {
    text::decode(&bytes[..bytes.len().min(OPENING)]).trim_start().to_ascii_lowercase()
}

/// For bytes that should be in `format`, and plainly are not.
pub(super) fn by_content(bytes: &[u8], format: MeshFormat) -> Option<ReadError> {
    if let Some(cause) = placeholder(bytes) {
        return Some(cause);
    }
    let (head, text) = (&bytes[..bytes.len().min(OPENING)], opening(bytes));
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    let first_line = text.split(['\n', '\r']).next().unwrap_or_default().trim_end();
    let is_wide = |first: usize| head.iter().zip(first..).all(|(&byte, place)| (byte == 0) == (place % 2 == 1));
    let is_zip = head.starts_with(three_mf::SIGNATURE);
    let (what, remedy) = match KINDS.iter().find(|kind| kind.1.iter().any(|start| head.starts_with(start))) {
        Some(_) if is_zip && format == MeshFormat::ThreeMf => return None,
        Some(_) if is_zip && memchr::memmem::rfind(bytes, b"3dmodel.model").is_some() => {
            ("a 3MF file", "end its name in .3mf")
        }
        Some(_) if starts(&["iso-10303-21"]) && text.contains("'ifc") => (IFC.2, IFC.3),
        Some(kind) => (kind.2, kind.3),
        None if head.get(344..348) == Some(b"n+1\0") || starts(&["nrrd000"]) || head.starts_with(b"\x93NUMPY") => {
            ("a volume or a map", "read it from a file whose name ends in its format's extension")
        }
        None if head.get(257..262) == Some(b"ustar") => ("a tar archive", "unpack it first"),
        None if starts(&["<"]) && text.contains("<collada") => return by_extension("dae"),
        None if starts(&["<?xml", "<error", "<!--"]) => ("an XML document, perhaps a server's error", DOWNLOAD),
        None if format != MeshFormat::Ply && first_line == "ply" => ("a PLY file", "end its name in .ply"),
        None if format != MeshFormat::Off && first_line == "off" => ("an OFF file", "end its name in .off"),
        None if format != MeshFormat::Gltf && head.starts_with(b"glTF\x02") => ("a GLB file", "end its name in .glb"),
        None if format != MeshFormat::Stl && starts(&["solid"]) => ("an STL file", "end its name in .stl"),
        None if format != MeshFormat::Gltf && starts(&["{\"", "{\n", "{\r"]) && text.contains("\":") => {
            ("a JSON document", "if it is glTF, end its name in .gltf; if it is a server's error, download it again")
        }
        None if head.len() > 16 && (is_wide(0) || is_wide(1)) => {
            ("UTF-16 text with no byte order mark", "save it as UTF-8")
        }
        None => return None,
    };
    Some(ReadError::OtherFormat { what, remedy })
}
