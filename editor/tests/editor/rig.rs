//! An editor with a world of its own, driven by places in that world.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{DVec2, DVec3};
use ozone_editor::{
    Editor, EditorCommand,
    actions::EditorAction,
    input::{Button, Modifiers, Pointer},
    options::Flag,
    tools::handles::Handle,
    view::PaneLayout,
};
use ozone_engine::{
    camera::Pose,
    document::{LineId, Op},
    geometry::Aabb,
    world::{World, WorldSource},
};
use tempfile::TempDir;

pub use ozone_editor::view::{ScreenAxis, ScreenDirection};

pub const VIEW: usize = 0;
pub const TOP: usize = 1;
pub const FRONT: usize = 2;

pub const PLAIN: Modifiers = Modifiers { ctrl: false, shift: false, alt: false };
pub const CTRL: Modifiers = Modifiers { ctrl: true, ..PLAIN };
pub const SHIFT: Modifiers = Modifiers { shift: true, ..PLAIN };
pub const ALT: Modifiers = Modifiers { alt: true, ..PLAIN };

pub const FLOOR: &str = "add box 0 0 -0.5 40 1 40\n";
/// From (-2, -2, 0) to (2, 2, 4).
pub const CUBE: &str = "add box 0 0 2 4 4 4\n";
/// Its near face is at y = -4.
pub const WALL: &str = "add box 0 -4.5 4 16 8 1\n";

pub type Coordinates = [f64; 3];

pub fn boxed(min: Coordinates, max: Coordinates) -> Aabb {
    Aabb { min: min.into(), max: max.into() }
}

#[track_caller]
pub fn assert_near(found: Aabb, wanted: Aabb) {
    let is_near = found.min.abs_diff_eq(wanted.min, 1e-3) && found.max.abs_diff_eq(wanted.max, 1e-3);
    assert!(is_near, "{found:?} is not {wanted:?}");
}

/// By the format's rule, from the uncut primitives alone.
pub fn is_solid(world: &World, point: impl Into<DVec3>) -> bool {
    let point = point.into();
    let brushes = world.document().lines().iter().filter_map(|line| world.brush(line.id()));
    brushes.fold(false, |is_solid, brush| match brush.op() {
        Op::Add => is_solid || brush.contains(point, 0.0),
        Op::Sub => is_solid && !brush.contains(point, 0.0),
        Op::Intersect => is_solid && brush.contains(point, 0.0),
    })
}

pub fn text_of(editor: &Editor) -> String {
    String::from_utf8_lossy(&editor.session.world().document().to_bytes()).into_owned()
}

pub fn editor_in(folder: &TempDir) -> Editor {
    Editor::new(&folder.path().join("editor.ini"), Arc::new(|| {})).unwrap()
}

/// Writes a program that stands in for another.
pub fn script(path: &Path, body: &str) {
    fs::write(path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

pub struct TestEditor {
    pub editor: Editor,
    pub folder: TempDir,
}

impl TestEditor {
    /// Four panes: the 3D one looks down at the origin from +Y, and the others show 20 points a unit.
    pub fn new(text: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let mut rig = Self { editor: editor_in(&folder), folder };
        fs::write(rig.file(), text).unwrap();
        rig.editor.open(WorldSource::File(rig.file())).unwrap();
        rig.editor.requests.clear();
        rig.editor.panes.set_layout(PaneLayout::Four);
        for pane in &mut rig.editor.panes.all {
            (pane.size, pane.centre, pane.zoom) = (DVec2::new(900.0, 700.0), DVec3::ZERO, 0.05);
            pane.pose = Pose { eye: DVec3::new(5.0, 16.0, 10.0), yaw: 345.0, pitch: -28.0 };
        }
        rig
    }

    /// With everything selected.
    pub fn selecting(text: &str) -> Self {
        let mut rig = Self::new(text);
        rig.run(&[EditorAction::SelectAll]);
        rig
    }

    /// With texture lock off, so that only the geometry's numbers change.
    pub fn selecting_unlocked(text: &str) -> Self {
        let mut rig = Self::selecting(text);
        rig.editor.options.set(Flag::TextureLock, false);
        rig
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path().join("World.ozone")
    }

    pub fn text(&self) -> String {
        text_of(&self.editor)
    }

    /// Counted from 0.
    pub fn line(&self, position: usize) -> LineId {
        self.world().document().lines()[position].id()
    }

    pub fn world(&self) -> &World {
        self.editor.session.world()
    }

    pub fn select(&mut self, positions: &[usize]) {
        self.editor.session.select(positions.iter().map(|position| self.line(*position)).collect::<Vec<_>>());
    }

    /// The positions of the selected lines.
    pub fn selected(&self) -> Vec<usize> {
        self.editor.session.selected().into_iter().filter_map(|line| self.world().document().position(line)).collect()
    }

    pub fn bounds(&self) -> Aabb {
        self.editor.session.selection_bounds().expect("something is selected")
    }

    pub fn run(&mut self, actions: &[EditorAction]) {
        actions.iter().for_each(|action| self.editor.run(*action));
    }

    pub fn pointer(&self, pane: usize, place: impl Into<DVec3>, keys: Modifiers) -> Pointer {
        Pointer { pane, at: self.editor.panes.viewport(pane).project(place.into()).expect("it is in front"), keys }
    }

    #[track_caller]
    pub fn execute(&mut self, command: EditorCommand) {
        self.editor.execute(command).unwrap();
    }

    pub fn handles(&self, pane: usize) -> Vec<Handle> {
        self.editor.tools.handles(&self.editor.tool_view(pane))
    }

    pub fn press(&mut self, button: Button, pointer: Pointer) {
        self.editor.controller().press(button, pointer);
    }

    pub fn hover(&mut self, pointer: Pointer) {
        self.editor.controller().hover(pointer);
    }

    pub fn release(&mut self, button: Button, pointer: Pointer) {
        self.editor.controller().release(button, pointer);
    }

    pub fn wheel(&mut self, pointer: Pointer, notches: f64) {
        self.editor.controller().wheel(pointer, notches);
    }

    pub fn click(&mut self, pane: usize, place: Coordinates, keys: Modifiers) {
        let pointer = self.pointer(pane, place, keys);
        self.press(Button::Left, pointer);
        self.release(Button::Left, pointer);
    }

    /// The button stays down.
    pub fn sweep(&mut self, from: Pointer, to: Pointer) {
        self.press(Button::Left, from);
        (1..=4).for_each(|step| self.hover(Pointer { at: from.at.lerp(to.at, f64::from(step) / 4.0), ..to }));
    }

    pub fn hold(&mut self, pane: usize, from: Coordinates, to: Coordinates, keys: Modifiers) {
        self.sweep(self.pointer(pane, from, keys), self.pointer(pane, to, keys));
    }

    pub fn let_go(&mut self) {
        self.release(Button::Left, self.editor.tools.pointer.expect("the pointer is in a pane"));
    }

    pub fn drag(&mut self, pane: usize, from: Coordinates, to: Coordinates, keys: Modifiers) {
        self.hold(pane, from, to, keys);
        self.let_go();
    }
}
