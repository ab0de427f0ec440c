//! The panels, menus and dialogs.

use eframe::egui::{CursorGrab, Event, Modifiers, PointerButton, ViewportCommand, vec2};
use ozone_editor::{actions::EditorAction::*, options::Flag, tools::ButtonState, view};

use crate::{
    rig::*,
    screen::{TestUi, button, key_events},
};

#[test]
fn a_field_takes_a_decimal_comma_and_sets_it_on_all_that_is_selected() {
    let mut screen =
        TestUi::new(TestEditor::selecting("light point 0 0 2 9 9 9 1 5\nlight spot 3 0 2 3 0 0 9 9 9 2 5 0.9\n"));
    assert!(screen.shows("mixed"));
    screen.click(screen.field("Intensity"));
    screen.enter("1,5");
    assert_eq!(screen.text(), "light point 0 0 2 9 9 9 1.5 5\nlight spot 3 0 2 3 0 0 9 9 9 1.5 5 0.9\n");
}

#[test]
fn a_drag_across_a_field_is_one_step() {
    let mut screen = TestUi::new(TestEditor::selecting(CUBE));
    let field = screen.field("Position");
    screen.drag(field, field + vec2(60.0, 0.0));
    assert_ne!(screen.text(), CUBE);
    screen.key("ctrl+z");
    assert_eq!(screen.text(), CUBE);
}

#[test]
fn typing_in_a_field_neither_flies_nor_runs_commands() {
    let mut screen = TestUi::new(TestEditor::selecting(CUBE));
    screen.editor().run(Nudge(ScreenDirection::Up));
    let before = (screen.text(), screen.editor().panes.all[VIEW].pose);
    screen.click_on("Search textures");
    ["w", "g", "Delete", "ctrl+z", "Escape"].into_iter().for_each(|chord| screen.key(chord));
    assert_eq!((screen.text(), screen.editor().panes.all[VIEW].pose), before);
    assert!(screen.editor().session.has_selection());
}

#[test]
fn saving_while_a_field_is_being_typed_in_saves_what_was_typed() {
    let rig = TestEditor::selecting(CUBE);
    let file = rig.file();
    let mut screen = TestUi::new(rig);
    screen.click(screen.field("Position"));
    screen.send([Event::Text("7".into())]);
    screen.key("ctrl+s");
    assert_eq!(std::fs::read_to_string(file).unwrap(), "add box 7 0 2 4 4 4\n");
}

#[test]
fn losing_the_focus_stops_the_camera_and_frees_the_cursor() {
    let mut screen = TestUi::new(TestEditor::new(CUBE));
    let at = screen.place(VIEW, [0.0; 3]);
    let [fly, _] = key_events("w");
    let held = [Event::ModifiersChanged(Modifiers::SHIFT), button(at, PointerButton::Secondary, true), fly];
    screen.send([Event::PointerMoved(at)].into_iter().chain(held).chain([Event::MouseMoved(vec2(30.0, 0.0))]));
    assert!(screen.commands.contains(&ViewportCommand::CursorGrab(CursorGrab::Confined)));

    screen.send([Event::WindowFocused(false)]);
    let pose = screen.editor().panes.all[VIEW].pose;
    screen.send([Event::MouseMoved(vec2(30.0, 0.0))]);
    assert_eq!(screen.editor().panes.all[VIEW].pose, pose);
    assert!(screen.editor().tools.buttons == ButtonState::Up && screen.editor().tools.pointer.is_none());
    assert!(screen.commands.contains(&ViewportCommand::CursorGrab(CursorGrab::None)));
}

#[test]
fn a_problem_is_listed_with_its_line_and_a_click_frames_it_and_fix_mends_it() {
    let text = |path| format!("{FLOOR}playerstart 0 0 0\nadd box 90 90 1 tex={path}\nadd box 1,5 0 0\n");
    let mut screen = TestUi::new(TestEditor::new(text("gamedata\\tex\\base\\Rock.png")));
    assert!(screen.editor().session.world().problems().iter().all(|problem| problem.line == 4), "the image loads");
    screen.key("F12");
    screen.settle();
    assert!(screen.shows("not `1,5`"));
    let message = screen.texts.iter().find(|(text, ..)| text.contains("Rock.png")).unwrap().1.center();
    screen.click(message);
    assert_eq!(screen.editor().panes.all[TOP].centre.to_array(), [90.0, 90.0, 1.0]);
    screen.click([screen.find("Fix").x, message.y].into());
    assert_eq!(screen.text(), text("GameData/Tex/Base/rock.png"));
}

#[test]
fn the_browser_searches_and_a_texture_can_be_dropped_on_a_face() {
    let mut screen = TestUi::new(TestEditor::new(CUBE));
    screen.click_on("Search textures");
    screen.enter("base/BRI");
    assert!(!screen.shows("bark"));
    screen.drag(screen.find("brick"), screen.place(VIEW, [0.0, 0.0, 4.0]));
    assert_eq!(screen.text(), "add box 0 0 2 4 4 4 facepy_tex=GameData/Tex/Base/brick.png\n");
}

#[test]
fn a_model_is_taken_from_its_browser_and_placed() {
    let mut screen = TestUi::new(TestEditor::new(FLOOR));
    screen.key("F5");
    screen.click_on("Search models");
    screen.enter("pine.ob");
    screen.click_on("pine");
    screen.click(screen.place(VIEW, [2.0, 1.0, 0.0]));
    assert_eq!(screen.text(), format!("{FLOOR}Mesh.Static GameData/Models/pine.obj 2 1 0 0\n"));
}

#[test]
fn the_outliner_searches_and_selects_and_a_named_flag_sets_its_bit() {
    let mut screen = TestUi::new(TestEditor::new(format!("{FLOOR}npc Brute 500 500 0\nadd sph 0 0 2\n")));
    screen.key("F3");
    assert!(screen.shows("Brute"));
    screen.click_on("Search the world");
    screen.enter("sph");
    assert!(!screen.shows("Brute"));
    screen.click_on("Sphere");
    screen.send([Event::PointerMoved(screen.find("Operation"))]);
    screen.scroll(400.0);
    screen.click_on("Two-sided");
    assert!(screen.text().ends_with("add sph 0 0 2 flags=1024\n"));
}

#[test]
fn a_heading_in_the_file_is_a_section_that_the_outliner_finds_and_selects() {
    let kept = format!("{FLOOR}# ------\n# ---- The den ----\n# ---- The yard ----\nnpc Brute 500 500 0\n# -- Sky\n");
    let mut screen = TestUi::new(TestEditor::new(format!("{kept}add sph 0 0 2\n# Not a heading.\nadd pyr 0 0 9\n")));
    screen.key("F3");
    assert!(screen.shows("The yard") && !screen.shows("The den"));
    screen.click_on("Search the world");
    screen.enter("sky");
    assert!(screen.shows("Sphere") && screen.shows("Pyramid") && !screen.shows("Brute"));
    screen.click_on("Sky");
    screen.key("Delete");
    assert_eq!(screen.text(), format!("{kept}# Not a heading.\n"));
}

#[test]
fn the_level_tab_sets_the_sky_and_the_ambient_light() {
    let mut screen = TestUi::new(TestEditor::new(FLOOR));
    ["Level", "Add a sky", "Set them"].into_iter().for_each(|text| screen.click_on(text));
    screen.click(screen.field("Brightness"));
    screen.enter("0.75");
    let air = screen.editor().session.world().atmosphere_at(glam::DVec3::Z);
    assert!(air.sky.is_some() && air.ambient == glam::Vec3::splat(0.75));
}

#[test]
fn menus_the_palette_and_rebound_keys_all_run_actions() {
    let mut screen = TestUi::new(TestEditor::new(format!("{FLOOR}{CUBE}")));
    screen.key("ctrl+l");
    screen.enter("2");
    ["Edit", "Duplicate"].into_iter().for_each(|text| screen.click_on(text));
    screen.key("ctrl+k");
    screen.enter("subtr");
    assert_eq!(screen.text(), format!("{FLOOR}{CUBE}sub box 0 0 2 4 4 4\n"));

    screen.key("F1");
    screen.click_on("Ctrl+N");
    screen.key("j");
    screen.click_on("Close");
    screen.key("j");
    assert!(screen.shows("Save the changes to"));
}

#[test]
fn the_splitter_drags_and_a_pane_maximises() {
    let mut screen = TestUi::new(TestEditor::new(CUBE));
    let before = screen.offscreen.interface.pane_rect(VIEW);
    let splitter = before.right_center() + vec2(1.0, 0.0);
    screen.drag(splitter, splitter + vec2(100.0, 0.0));
    assert!((screen.offscreen.interface.pane_rect(VIEW).width() - before.width() - 100.0).abs() < 3.0);
    assert_eq!(screen.text(), CUBE);
    screen.send([Event::PointerMoved(screen.place(FRONT, [0.0; 3]))]);
    screen.key("ctrl+Space");
    assert!(screen.offscreen.interface.pane_rect(FRONT).width() > 1.9 * before.width());
}

#[test]
fn an_idle_editor_asks_for_no_frame_and_a_hover_redraws_no_pane() {
    let mut rig = TestEditor::selecting(CUBE);
    rig.run(&[Layout(view::PaneLayout::Four)]);
    let mut screen = TestUi::new(rig);
    screen.editor().options.set(Flag::Perf, true);
    screen.settle();
    assert!(!screen.offscreen.ctx.has_requested_repaint());
    screen.frame(vec![Event::PointerMoved(screen.place(VIEW, [0.0; 3]))]);
    assert_eq!(ozone_engine::diagnostics::profiler::with(|profiler| profiler.last_counter("ed.panesDrawn")), 0);
}

#[test]
fn the_inspector_makes_a_brush_move() {
    let mut screen = TestUi::new(TestEditor::selecting(CUBE));
    screen.click_on("Door or lift");
    screen.settle();
    let [speed, wait] = ["Move speed", "Move wait"].map(|label| screen.field(label));
    screen.click(speed - (wait - speed));
    screen.enter("3");
    assert!(screen.text().ends_with(" move=(3,0,0)\n"), "{}", screen.text());
    assert!(screen.editor().session.world().brushes().all(|brush| brush.is_mover()));
}

#[test]
fn a_fold_stays_open_for_the_next_selection_and_no_field_is_nameless_or_idle() {
    let mut rig = TestEditor::new(format!("{CUBE}{WALL}levelinfo 0 8 5 0 10 50 0\n"));
    let lines = [1, 2].map(|position| rig.line(position));
    rig.select(&[0]);
    let mut screen = TestUi::new(rig);
    screen.click_on("Door or lift");
    screen.editor().session.select([lines[0]]);
    screen.settle();
    assert!(screen.shows("Move speed"));
    assert!(screen.find("Pitch").x < screen.find("Roll").x && screen.find("Roll").x < screen.find("Yaw").x);
    screen.editor().session.select([lines[1]]);
    screen.settle();
    assert!(screen.shows("Respawn") && !screen.shows("Max players") && !screen.shows("Score limit"));
}

#[test]
fn a_sound_that_cannot_be_read_is_named_with_the_cause() {
    let mut rig = TestEditor::new(CUBE);
    std::fs::write(rig.folder.path().join("broken.wav"), "RIFF").unwrap();
    rig.run(&[ozone_editor::actions::EditorAction::ReloadArt]);
    let editor = &mut rig.editor;
    let error = editor.sound.toggle("broken.wav", editor.session.world().assets()).unwrap_err();
    assert!(format!("{error:#}").starts_with("cannot play broken.wav: it is not WAV"), "{error:#}");
    assert_eq!(editor.sound.playing(), None);
}

#[test]
fn the_palette_finds_textures_and_things_to_place_after_the_commands() {
    let mut screen = TestUi::new(TestEditor::selecting(CUBE));
    for query in ["highland door", "mirror", "torch"] {
        screen.key("ctrl+k");
        screen.enter(query);
    }
    assert!(screen.text().contains("tex=GameData/Tex/Highland/door.png"), "{}", screen.text());
    assert!(screen.shows("Placing: torch"));
}

#[test]
fn height_and_base_stay_put_whatever_the_next_brush_is() {
    let mut screen = TestUi::new(TestEditor::new(FLOOR));
    screen.is_painted = false;
    let [short, long] = ["a", "a_texture_with_a_long_name"].map(|name| {
        screen.editor().tools.draw_settings.texture = format!("{name}.png");
        screen.frame(Vec::new());
        assert!(screen.shows(&format!("Box, {name}")));
        ["Height", "Base"].map(|label| screen.beside(label)[0])
    });
    assert_eq!(short, long);
}

#[test]
fn a_hulls_corners_are_typed_added_and_removed_but_never_left_flat() {
    let hull = |last: &str| format!("add hull 0 0 0 4 0 0 0 4 0 {last}\n");
    let mut screen = TestUi::new(TestEditor::selecting(&hull("0 0 4")));
    screen.click_on("Corners");
    let type_into = |screen: &mut TestUi, label, axis: usize, text| {
        // The first thing beside the label is the button that removes the corner.
        screen.click(screen.beside(label)[1 + axis]);
        screen.enter(text);
        screen.text()
    };
    assert_eq!(type_into(&mut screen, "Corner 4", 2, "0"), hull("0 0 4"));
    assert!(screen.shows("would leave the brush flat"));
    assert_eq!(type_into(&mut screen, "Corner 4", 2, "5.4"), hull("0 0 5.4"));
    screen.click_on("Add a corner");
    assert_eq!(type_into(&mut screen, "Corner 5", 0, "3.3"), hull("0 0 5.4 3.3 0 5.4"));
    screen.click(screen.beside("Corner 4")[0]);
    assert_eq!(screen.text(), hull("3.3 0 5.4"));
    screen.key("ctrl+z");
    assert_eq!(screen.text(), hull("0 0 5.4 3.3 0 5.4"));
}

#[test]
fn the_inspector_selects_one_side_of_each_brush_as_it_is_turned() {
    let mut screen = TestUi::new(TestEditor::selecting("add box 0 0 0 4 4 4\nadd box 9 0 0 4 4 4 roll=180\n"));
    for (side, height) in [("Bottom", -1.0), ("Top", 1.0)] {
        screen.click(screen.beside("Faces")[usize::from(side == "Bottom")]);
        let facets = Vec::from_iter(screen.editor().session.selection().faces.iter().map(|face| face.facet.z));
        assert_eq!(facets, [height, -height], "{side}");
    }
}
