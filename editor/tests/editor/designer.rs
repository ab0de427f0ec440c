//! Drives the program in a real window. With `OZONE_SHOTS` set to a folder, the tutorials' pictures are saved there.

use std::{fs, path::PathBuf, thread::sleep, time::Duration};

use eframe::egui::{Event, PointerButton, Pos2, vec2};
use glam::{DVec3, Vec2};
use ozone_editor::view::Shade;
use ozone_engine::{
    sim::{Input, Simulation},
    world::{Brush, World},
};
use ozone_tests::{Desktop, Running, wait_until};
use tempfile::TempDir;

use crate::{
    rig::*,
    screen::{TestUi, modifiers},
};

pub fn picture_folder() -> Option<PathBuf> {
    std::env::var_os("OZONE_SHOTS").map(PathBuf::from)
}

pub struct EditorWindow {
    pub program: Running,
    pub desktop: Desktop,
    pub id: String,
}

impl EditorWindow {
    /// The only system dialog that it can find is the `zenity` in its home folder, if a test puts one there.
    pub fn start(desktop: Desktop, arguments: &[&str]) -> Self {
        let mut command = desktop.command(env!("CARGO_BIN_EXE_ozone-editor"));
        command
            .args(["--config", "editor.ini"])
            .args(arguments)
            .env("PATH", desktop.path(""))
            .env("LC_ALL", "de_DE.UTF-8");
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", desktop.path("no-bus").display()));
        let program = Running::start(command.env("WINIT_X11_SCALE_FACTOR", "1"));
        let id = desktop.focus("Ozone Editor");
        let window = Self { program, desktop, id };
        window.wait_for_title(" - Ozone Editor");
        window
    }

    pub fn on(text: &str) -> Self {
        let desktop = Desktop::new(1400, 800);
        fs::write(desktop.path("a.ozone"), text).unwrap();
        Self::start(desktop, &["a.ozone"])
    }

    pub fn send(&self, words: &str) {
        self.desktop.xdotool(&words.split(' ').collect::<Vec<_>>());
    }

    pub fn point(&self, at: Pos2) {
        self.send(&format!("mousemove --window {} {} {}", self.id, at.x, at.y));
    }

    pub fn enter(&self, text: &str) {
        self.desktop.xdotool(&["type", "--delay", "2", "--", &format!("{text}\r")]);
    }

    pub fn wait_for_title(&self, part: &str) {
        wait_until(part, || self.desktop.xdotool(&["getwindowname", &self.id]).contains(part).then_some(()));
    }

    pub fn wait_for_file(&self, name: &str, is_ready: impl Fn(&str) -> bool) -> String {
        wait_until(name, || fs::read_to_string(self.desktop.path(name)).ok().filter(|text| is_ready(text)))
    }
}

/// The window, and a twin with no display that is sent the same input and so can say where things are.
pub struct Designer {
    pub window: EditorWindow,
    pub twin: TestUi,
}

impl Designer {
    pub fn new(desktop: Desktop) -> Self {
        let window = EditorWindow::start(desktop, &[]);
        // The twin starts without the performance overlay.
        window.send("key F9");
        let folder = TempDir::new().unwrap();
        let mut twin = TestUi::new(TestEditor { editor: editor_in(&folder), folder });
        twin.is_painted = false;
        Self { window, twin }
    }

    /// Chords with spaces between them.
    pub fn key(&mut self, chords: &str) {
        for chord in chords.split(' ') {
            self.window.send(&format!("key {chord}"));
            self.twin.key(chord);
            // Nobody looks at the twin, so it need not compute light.
            self.twin.editor().panes.all[VIEW].shade = Shade::Wire;
        }
    }

    pub fn enter(&mut self, text: &str) {
        self.window.enter(text);
        self.twin.enter(text);
    }

    /// Takes what the palette lists first for each of these queries, which have commas between them.
    pub fn choose(&mut self, queries: &str) {
        for query in queries.split(", ") {
            self.key("ctrl+k");
            self.enter(query);
        }
    }

    /// With a modifier key held, unless `held` is empty.
    fn stroke_with(&mut self, held: &str, button: PointerButton, from: Pos2, to: Pos2) {
        let [from, to] = [from, to].map(Pos2::round);
        let number = if button == PointerButton::Primary { 1 } else { 3 };
        let id = &self.window.id;
        let [start, end] = [from, to].map(|at| format!("mousemove --window {id} {} {}", at.x, at.y));
        let stroke = format!("{start} mousedown {number} {end} mouseup {number}");
        self.window.send(&if held.is_empty() { stroke } else { format!("keydown {held} {stroke} keyup {held}") });

        let keys = modifiers(held);
        let click = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: keys };
        self.twin.frame(vec![Event::ModifiersChanged(keys), Event::PointerMoved(from)]);
        self.twin.send([click(from, true), Event::PointerMoved(to), click(to, false)]);
        self.twin.frame(vec![Event::ModifiersChanged(modifiers(""))]);
    }

    /// Keys then go to that pane.
    pub fn hover(&mut self, pane: usize) {
        let corner = self.twin.offscreen.interface.pane_rect(pane).left_bottom() + vec2(8.0, -8.0);
        self.window.point(corner);
        self.twin.send([Event::PointerMoved(corner)]);
    }

    pub fn stroke(&mut self, from: Pos2, to: Pos2) {
        self.stroke_with("", PointerButton::Primary, from, to);
    }

    pub fn drag_with(&mut self, held: &str, pane: usize, from: Coordinates, to: Coordinates) {
        self.stroke_with(held, PointerButton::Primary, self.twin.place(pane, from), self.twin.place(pane, to));
    }

    pub fn drag(&mut self, pane: usize, from: Coordinates, to: Coordinates) {
        self.drag_with("", pane, from, to);
    }

    pub fn click_with(&mut self, held: &str, pane: usize, place: Coordinates) {
        self.drag_with(held, pane, place, place);
    }

    pub fn click(&mut self, pane: usize, place: Coordinates) {
        self.click_with("", pane, place);
    }

    pub fn click_on(&mut self, text: &str) {
        self.stroke(self.twin.find(text), self.twin.find(text));
    }

    /// Types into a number field, counted from 0 among those to the right of a label.
    pub fn set_nth(&mut self, label: &str, index: usize, number: f64) {
        let field = self.twin.beside(label)[index];
        self.stroke(field, field);
        self.enter(&number.to_string());
    }

    pub fn set(&mut self, label: &str, number: f64) {
        self.set_nth(label, 0, number);
    }

    /// Types into a text field of the inspector.
    pub fn fill(&mut self, label: &str, text: &str) {
        self.stroke(self.twin.field(label), self.twin.field(label));
        self.enter(text);
    }

    /// Places and aims the 3D camera in the Top pane.
    pub fn look(&mut self, from: Coordinates, toward: Coordinates) {
        self.stroke_with("shift", PointerButton::Secondary, self.twin.place(TOP, from), self.twin.place(TOP, toward));
    }

    /// Waits until the window has caught up with its twin, and has saved the same text.
    #[track_caller]
    pub fn save(&mut self, file: &str) {
        let (text, path) = (self.twin.text(), self.window.desktop.path(file));
        self.window.send("key ctrl+s");
        if !path.exists() {
            self.window.enter(file);
        }
        self.window.wait_for_file(file, |saved| saved == text);
    }

    /// Waits for the picture to stop changing, as it does when the light is final.
    pub fn shoot(&self, name: &str) {
        let Some(folder) = picture_folder() else { return };
        let mut last = self.window.desktop.screenshot();
        for _ in 0..40 {
            sleep(Duration::from_secs(2));
            if std::mem::replace(&mut last, self.window.desktop.screenshot()) == last {
                break;
            }
        }
        let file = folder.join(format!("editor-{name}.png"));
        let mut import = self.window.desktop.command("import");
        assert!(import.args(["-window", &self.window.id]).arg(file).status().unwrap().success());
    }
}

/// Walks the player to a point, or into an exit on the way, and returns the height there.
pub fn walk_to(game: &mut Simulation, world: &World, goal: [f32; 2]) -> f64 {
    let mut last_feet = game.player().feet();
    for _ in 0..900 {
        let feet = game.player().feet();
        let way = Vec2::from(goal) - feet.truncate().as_vec2();
        let ankle = feet + DVec3::Z * 0.05;
        let is_where_a_mover_rests = world.solid_at(ankle).is_some_and(Brush::is_mover);
        assert!(!is_solid(world, ankle) || is_where_a_mover_rests, "inside a solid at {feet}");
        if way.length() < 0.2 && game.player().ground.is_some() || game.destination().is_some() {
            return feet.z.round();
        }
        // It aims from where inertia would carry it in 12 steps, so that it does not overshoot.
        let way = way - (feet - last_feet).truncate().as_vec2() * 12.0;
        last_feet = feet;
        game.step(
            world,
            &Input { walk: Vec2::Y, look: Vec2::X * way.x.atan2(-way.y).to_degrees(), ..Input::default() },
        );
    }
    panic!("stuck at {} on the way to {goal:?}", game.player().feet())
}
