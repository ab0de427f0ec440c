//! The whole interface with no display, driven by egui's events and read from what it paints.

use eframe::egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, Rect, Shape, TouchPhase,
    ViewportCommand, vec2,
};
use glam::DVec3;
use ozone_editor::{Editor, options::Flag, ui::Offscreen};
use ozone_engine::render::Headless;
use tempfile::TempDir;

use crate::rig::TestEditor;

pub struct TestUi {
    pub offscreen: Offscreen,
    /// Each piece of text in the last frame, with its place and what clips it.
    pub texts: Vec<(String, Rect, Rect)>,
    pub commands: Vec<ViewportCommand>,
    /// Without it a frame is only laid out, which is much quicker.
    pub is_painted: bool,
    _folder: TempDir,
}

/// Such as `ctrl+shift`.
pub fn modifiers(held: &str) -> Modifiers {
    let [ctrl, shift, alt] = ["ctrl", "shift", "alt"].map(|name| held.contains(name));
    Modifiers { ctrl, command: ctrl, shift, alt, mac_cmd: false }
}

/// Takes chords as xdotool does: `ctrl+k`, `Return`.
pub fn key_events(chord: &str) -> [Event; 2] {
    let (held, name) = chord.rsplit_once('+').unwrap_or(("", chord));
    let key = match name {
        "bracketright" => Key::CloseBracket,
        "space" => Key::Space,
        name => Key::from_name(name).unwrap(),
    };
    let modifiers = modifiers(held);
    [true, false].map(|pressed| Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers })
}

pub fn button(pos: Pos2, button: PointerButton, pressed: bool) -> Event {
    Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
}

impl TestUi {
    pub fn new(TestEditor { mut editor, folder }: TestEditor) -> Self {
        editor.options.set(Flag::Perf, false);
        let offscreen = Offscreen::new(Headless::new().unwrap().gpu(), editor).unwrap();
        let mut screen = Self { offscreen, texts: Vec::new(), commands: Vec::new(), is_painted: true, _folder: folder };
        screen.settle();
        screen
    }

    pub fn editor(&mut self) -> &mut Editor {
        &mut self.offscreen.interface.editor
    }

    pub fn text(&self) -> String {
        crate::rig::text_of(&self.offscreen.interface.editor)
    }

    pub fn frame(&mut self, events: Vec<Event>) {
        let read = |output: &mut eframe::egui::FullOutput| {
            let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
                Shape::Text(text) => {
                    Some((text.galley.text().to_owned(), text.visual_bounding_rect(), clipped.clip_rect))
                }
                _ => None,
            });
            self.texts = texts.collect();
            self.commands.extend(output.viewport_output.values().flat_map(|window| window.commands.clone()));
            output.shapes.retain(|_| self.is_painted);
        };
        self.offscreen.inspect_frame(events, read).unwrap();
    }

    /// One in each frame.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.frame(vec![event]));
        self.frame(Vec::new());
    }

    pub fn settle(&mut self) {
        self.offscreen.settle().unwrap();
        self.frame(Vec::new());
    }

    /// The topmost text that starts so.
    #[track_caller]
    pub fn find(&self, start: &str) -> Pos2 {
        let found = self.texts.iter().rfind(|(text, rect, clip)| text.starts_with(start) && clip.intersects(*rect));
        found
            .unwrap_or_else(|| panic!("no `{start}` in {:?}", Vec::from_iter(self.texts.iter().map(|t| &t.0))))
            .1
            .center()
    }

    /// The texts to the right of a label, in its row.
    #[track_caller]
    pub fn beside(&self, label: &str) -> Vec<Pos2> {
        let label = self.texts.iter().find(|(text, ..)| text == label).unwrap_or_else(|| panic!("no `{label}`")).1;
        let places = self.texts.iter().map(|(_, rect, _)| rect.center());
        places.filter(|at| at.x > label.right() && (at.y - label.center().y).abs() < 8.0).collect()
    }

    pub fn shows(&self, part: &str) -> bool {
        self.texts.iter().any(|(text, ..)| text.contains(part))
    }

    pub fn place(&self, pane: usize, point: impl Into<DVec3>) -> Pos2 {
        let interface = &self.offscreen.interface;
        let at = interface.editor.panes.viewport(pane).project(point.into()).unwrap();
        let place = interface.pane_rect(pane).min + vec2(at.x as f32, at.y as f32);
        assert!(interface.pane_rect(pane).contains(place), "{place} is outside pane {pane}");
        place
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        let moves = [from.lerp(to, 0.5), to].map(Event::PointerMoved).into_iter().filter(|_| from != to);
        let down = [Event::PointerMoved(from), button(from, PointerButton::Primary, true)];
        self.send(down.into_iter().chain(moves).chain([button(to, PointerButton::Primary, false)]));
    }

    pub fn click(&mut self, at: Pos2) {
        self.drag(at, at);
    }

    #[track_caller]
    pub fn click_on(&mut self, text: &str) {
        self.click(self.find(text));
    }

    /// In points, under the pointer.
    pub fn scroll(&mut self, down: f32) {
        let (unit, phase, source) = (MouseWheelUnit::Point, TouchPhase::Move, MouseWheelSource::Wheel);
        self.send([Event::MouseWheel { unit, delta: vec2(0.0, -down), phase, source, modifiers: Modifiers::NONE }]);
        self.settle();
    }

    pub fn key(&mut self, chord: &str) {
        self.send(key_events(chord));
    }

    /// Followed by Enter.
    pub fn enter(&mut self, text: &str) {
        self.send([Event::Text(text.into())]);
        self.key("Return");
    }

    /// The first field in the inspector's row of that name.
    #[track_caller]
    pub fn field(&self, label: &str) -> Pos2 {
        Pos2::new(1140.0, self.find(label).y)
    }
}
