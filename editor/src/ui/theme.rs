//! Colours, fonts and spacing.

use eframe::egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, SurrenderFocusOn, TextStyle,
    Theme, Visuals, vec2,
};
use ozone_engine::problem::Severity;

pub const BAR: Color32 = Color32::from_rgb(24, 26, 31);
pub const PANEL: Color32 = Color32::from_rgb(33, 36, 43);
pub const WELL: Color32 = Color32::from_rgb(19, 21, 25);
pub const CONTROL: Color32 = Color32::from_rgb(48, 52, 62);
pub const TEXT: Color32 = Color32::from_rgb(222, 226, 234);
pub const DIM: Color32 = Color32::from_rgb(146, 154, 170);
pub const ACCENT: Color32 = Color32::from_rgb(96, 178, 255);
pub const SELECTED: Color32 = Color32::from_rgb(255, 176, 54);
pub const GOOD: Color32 = Color32::from_rgb(110, 214, 140);
pub const WARNING: Color32 = Color32::from_rgb(244, 200, 90);
pub const ERROR: Color32 = Color32::from_rgb(255, 118, 110);
pub const CUTTER: Color32 = Color32::from_rgb(255, 110, 150);
pub const INSTANCE: Color32 = Color32::from_rgb(110, 214, 200);
pub const SIGNAL: Color32 = Color32::from_rgb(90, 230, 240);
pub const SHADE: Color32 = Color32::from_black_alpha(190);
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(244, 92, 92), Color32::from_rgb(120, 214, 96), Color32::from_rgb(92, 152, 255)];

pub fn of_severity(severity: Severity) -> Color32 {
    match severity {
        Severity::Info => TEXT,
        Severity::Warning => WARNING,
        Severity::Error => ERROR,
    }
}

pub fn rgb([r, g, b]: [u8; 3]) -> Color32 {
    Color32::from_rgb(r, g, b)
}

pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    fonts.font_data.insert("icons".into(), FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).into());
    // Ahead of the emoji fonts, which use some of the same private code points.
    fonts.families.entry(FontFamily::Proportional).or_default().insert(1, "icons".into());
    fonts.families.insert(icon_family(), vec!["icons".into()]);
    ctx.set_fonts(fonts);
    ctx.set_theme(Theme::Dark);
    ctx.options_mut(|options| {
        // A field must hand over what was typed before a click in a pane changes the selection.
        options.input_options.surrender_focus_on = SurrenderFocusOn::Presses;
        // On a slow machine, a frame may pass between a press and its release that is longer than any limit.
        options.input_options.max_click_duration = f64::INFINITY;
        options.quit_shortcuts.clear();
    });
    ctx.all_styles_mut(|style| {
        style.visuals = visuals();
        style.spacing.item_spacing = vec2(5.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size = vec2(36.0, 20.0);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        // Every animated frame is one more for a slow machine to draw.
        style.animation_time = 0.0;
        style.text_styles.insert(TextStyle::Small, FontId::proportional(10.5));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.0));
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(16.0));
    });
}

pub fn icon_family() -> FontFamily {
    FontFamily::Name("icons".into())
}

fn visuals() -> Visuals {
    let mut visuals = Visuals::dark();
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = WELL;
    visuals.window_stroke = Stroke::new(1.0, CONTROL);
    visuals.weak_text_color = Some(DIM);
    visuals.selection.bg_fill = Color32::from_rgb(44, 86, 134);
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.text_cursor.blink = false;
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, CONTROL);
    for (state, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, CONTROL),
        (&mut widgets.hovered, Color32::from_rgb(66, 72, 86)),
        (&mut widgets.active, Color32::from_rgb(80, 88, 106)),
        (&mut widgets.open, CONTROL),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.fg_stroke.color = TEXT;
        state.corner_radius = CornerRadius::same(3);
        state.expansion = 0.0;
    }
    visuals
}
