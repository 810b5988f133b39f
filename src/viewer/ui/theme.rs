//! The font, the colours and the spacing.

use imgui::{Context, FontConfig, FontGlyphRanges, FontSource, StyleColor::*};

/// Behind the panel and around the pictures.
pub const BACKGROUND: [f32; 3] = [0.125, 0.135, 0.155];
pub const TEXT: [f32; 4] = [0.9, 0.91, 0.93, 1.0];
pub const FAINT: [f32; 4] = [0.65, 0.68, 0.73, 1.0];
pub const ACCENT: [f32; 4] = [0.2, 0.44, 0.76, 1.0];
pub const BRIGHT: [f32; 4] = [0.42, 0.66, 0.98, 1.0];
pub const RAISED: [f32; 4] = [0.16, 0.175, 0.2, 1.0];
pub const ALARM: [f32; 4] = [0.55, 0.15, 0.15, 1.0];
const FIELD: [f32; 4] = [0.215, 0.235, 0.27, 1.0];
/// Dim enough to read a number over it.
const GRAB: [f32; 4] = [0.19, 0.36, 0.6, 1.0];
const HOVERED: [f32; 4] = [0.29, 0.32, 0.38, 1.0];

/// Latin, Greek and Cyrillic; punctuation, arrows and mathematics; and the replacement character.
const GLYPHS: &[u32] = &[0x20, 0x24f, 0x370, 0x4ff, 0x2010, 0x209c, 0x2190, 0x2265, 0xfffd, 0xfffd, 0];

/// `scale` is the screen's device pixels to a logical one.
pub fn apply(context: &mut Context, scale: f32) {
    let config = FontConfig { glyph_ranges: FontGlyphRanges::from_slice(GLYPHS), ..FontConfig::default() };
    let size_pixels = (15.0 * scale).round().max(6.0);
    context.fonts().clear();
    context.fonts().add_font(&[FontSource::TtfData {
        data: dejavu::sans::regular(),
        size_pixels,
        config: Some(config),
    }]);

    let (style, pixels) = (context.style_mut(), |logical: f32| (logical * scale).round().max(1.0));
    (style.window_padding, style.frame_padding) = ([10.0, 8.0].map(pixels), [7.0, 4.0].map(pixels));
    (style.item_spacing, style.item_inner_spacing) = ([6.0, 5.0].map(pixels), [6.0, 4.0].map(pixels));
    [style.indent_spacing, style.scrollbar_size, style.grab_min_size] = [14.0, 11.0, 8.0].map(pixels);
    [style.frame_rounding, style.grab_rounding, style.tab_rounding] = [pixels(3.0); 3];
    [style.window_rounding, style.popup_rounding] = [pixels(5.0); 2];
    style.window_border_size = 0.0;
    let roles: [(_, &[_]); 9] = [
        (TEXT, &[Text]),
        (FAINT, &[TextDisabled]),
        (RAISED, &[WindowBg, PopupBg, MenuBarBg]),
        (FIELD, &[FrameBg, Button, Header, Tab, Separator, TitleBg, TitleBgActive]),
        (HOVERED, &[FrameBgHovered, FrameBgActive, ButtonHovered, HeaderHovered, TabHovered, Border, ScrollbarGrab]),
        (ACCENT, &[ButtonActive, HeaderActive, TabActive, SliderGrabActive, TextSelectedBg]),
        (GRAB, &[SliderGrab]),
        (BRIGHT, &[CheckMark]),
        ([0.0; 4], &[ScrollbarBg, ModalWindowDimBg]),
    ];
    for (colour, roles) in roles {
        roles.iter().for_each(|&role| style[role] = colour);
    }
}
