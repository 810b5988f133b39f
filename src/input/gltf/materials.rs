//! A material's name, and whether it is glass. Textures are not opened.

use serde_json::Value;

use super::schema::Document;
use crate::input::names::Materials;

/// A blended material that is more opaque than this hides what is behind it, as does one that transmits less.
const MOST_ALPHA: f64 = 0.9;
const LEAST_TRANSMISSION: f64 = 0.5;

/// The number of a primitive's material, which may be absent.
pub(super) fn number(document: &Document, index: Option<usize>, materials: &mut Materials) -> u16 {
    let Some((index, material)) = index.and_then(|index| Some((index, document.materials.get(index)?))) else {
        return materials.number("", false);
    };
    let name = material["name"].as_str().filter(|name| !name.trim().is_empty());
    materials.number(&name.map_or_else(|| format!("material-{}", index + 1), String::from), is_glass(material))
}

/// Where a texture decides, as on leaves or a framed window, the whole is taken to be opaque.
fn is_glass(material: &Value) -> bool {
    let extensions = &material["extensions"];
    let colours = [
        &material["pbrMetallicRoughness"]["baseColorFactor"],
        &extensions["KHR_materials_pbrSpecularGlossiness"]["diffuseFactor"],
    ];
    let is_faint = colours.iter().any(|colour| colour[3].as_f64().is_some_and(|alpha| alpha < MOST_ALPHA));
    let transmission = &extensions["KHR_materials_transmission"];
    let transmits = transmission["transmissionFactor"].as_f64().is_some_and(|share| share >= LEAST_TRANSMISSION);
    (material["alphaMode"] == "BLEND" && is_faint) || (transmits && transmission["transmissionTexture"].is_null())
}
