//! Every action, in the order of the menus.

use std::sync::LazyLock;

use clap::ValueEnum;
use lucide_icons::Icon;
use ozone_engine::{
    document::{Kind, Op, Schema},
    export::ExportFormat,
};

use super::{ActionEntry, EditorAction, EditorAction::*, TextureAction};
use crate::{
    commands::prefabs::PrefabAction,
    edit::{catalogue, face_texture::TextureEdit, shapes::BrushShape},
    options::{self, Flag, GRIDS},
    session::{CsgMove, ObjectClass},
    terrain::TerrainBrush,
    view::{self, Facing, ScreenAxis, ScreenDirection},
};

const BOOKMARKS: [u8; 4] = [1, 2, 3, 4];

pub static ACTIONS: LazyLock<Vec<ActionEntry>> = LazyLock::new(|| {
    let mut table = Table::default();
    for menu in [file, edit, select, build, surface, terrain, place, prefab, wiring, view, help] {
        menu(&mut table);
    }
    table.entries
});

#[derive(Default)]
struct Table {
    entries: Vec<ActionEntry>,
    menu: &'static str,
    starts_section: bool,
}

impl Table {
    fn section(&mut self, menu: &'static str) {
        self.menu = menu;
        self.starts_section = true;
    }

    fn add(&mut self, action: EditorAction, label: &str, keys: &str) -> &mut ActionEntry {
        let words = format!("{} {label}", self.menu.rsplit('/').next().unwrap_or_default()).to_lowercase();
        let words: Vec<&str> = words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
        self.entries.push_mut(ActionEntry {
            action,
            name: words.join("_"),
            menu: self.menu,
            starts_section: std::mem::take(&mut self.starts_section),
            label: label.to_owned(),
            icon: None,
            default_keys: keys.to_owned(),
            hint: "",
        })
    }
}

impl ActionEntry {
    fn icon(&mut self, icon: Icon) -> &mut Self {
        self.icon = Some(icon);
        self
    }

    fn hint(&mut self, hint: &'static str) {
        self.hint = hint;
    }
}

#[rustfmt::skip]
fn file(t: &mut Table) {
    t.section("File");
    t.add(New, "New", "Ctrl+N").icon(Icon::FilePlus).hint("Starts from a small lit room");
    t.add(Open, "Open…", "Ctrl+O").icon(Icon::FolderOpen);
    t.add(Save, "Save", "Ctrl+S").icon(Icon::Save);
    t.add(SaveAs, "Save as…", "Ctrl+Shift+S");
    t.add(EarlierVersions, "Earlier versions…", "").icon(Icon::History).hint("Restores what was saved, saved over, reloaded or discarded");
    t.add(AddTextures, "Add textures…", "").icon(Icon::ImagePlus).hint("Copies an image or a WAD beside the world · Or drop files on the window");
    t.add(ReloadArt, "Reload art and scripts", "").icon(Icon::RefreshCw);
    t.section("File");
    t.add(Export(ExportFormat::Map), "Export as Quake map…", "").icon(Icon::FileOutput).hint("A .map for TrenchBroom, with a WAD beside it");
    t.add(Export(ExportFormat::Glb), "Export as glTF…", "").hint("A .glb for Blender or Godot");
    t.section("File");
    t.add(Play, "Play", "Ctrl+P").icon(Icon::Play).hint("Walk from the camera, unsaved edits included");
    t.add(PlayFromStart, "Play from the start", "Ctrl+Alt+P");
    t.section("File");
    t.add(Quit, "Quit", "Ctrl+Q");
}

#[rustfmt::skip]
fn edit(t: &mut Table) {
    t.section("Edit");
    t.add(Undo, "Undo", "Ctrl+Z").icon(Icon::Undo2);
    t.add(Redo, "Redo", "Ctrl+Y Ctrl+Shift+Z").icon(Icon::Redo2);
    t.section("Edit");
    t.add(Cut, "Cut", "Ctrl+X");
    t.add(Copy, "Copy", "Ctrl+C").icon(Icon::Copy).hint("As OZONE text");
    t.add(Paste, "Paste", "Ctrl+V").icon(Icon::ClipboardPaste).hint("At the pointer");
    t.add(PasteInPlace, "Paste in place", "Ctrl+Alt+V");
    t.add(Duplicate, "Duplicate", "Ctrl+D").icon(Icon::CopyPlus);
    t.add(Repeat, "Repeat", "Ctrl+R").icon(Icon::Repeat).hint("The last duplicate, with the moves and turns that followed it");
    t.add(Delete, "Delete", "Delete Backspace").icon(Icon::Trash2);
    let steps = [
        (ScreenDirection::Left, "Left"),
        (ScreenDirection::Right, "Right"),
        (ScreenDirection::Forward, "Up"),
        (ScreenDirection::Back, "Down"),
        (ScreenDirection::Up, "PageUp"),
        (ScreenDirection::Down, "PageDown"),
    ];
    t.section("Edit/Move");
    for (direction, key) in steps {
        t.add(Nudge(direction), &format!("Move {}", word(direction)), key);
    }
    t.section("Edit/Move");
    for (direction, key) in steps {
        t.add(NudgeCopy(direction), &format!("Copy {}", word(direction)), &format!("Ctrl+{key}"));
    }
    t.section("Edit/Turn");
    t.add(Turn { about: ScreenAxis::Up, degrees: 90.0 }, "Turn left 90°", "Alt+Left");
    t.add(Turn { about: ScreenAxis::Up, degrees: -90.0 }, "Turn right 90°", "Alt+Right");
    t.add(TurnStep(1.0), "Turn left a step", "Alt+Shift+Left");
    t.add(TurnStep(-1.0), "Turn right a step", "Alt+Shift+Right");
    t.add(Turn { about: ScreenAxis::Right, degrees: 90.0 }, "Tip away", "Alt+Up");
    t.add(Turn { about: ScreenAxis::Right, degrees: -90.0 }, "Tip toward", "Alt+Down");
    t.add(Turn { about: ScreenAxis::Forward, degrees: 90.0 }, "Roll right", "Alt+PageDown");
    t.add(Turn { about: ScreenAxis::Forward, degrees: -90.0 }, "Roll left", "Alt+PageUp");
    t.section("Edit/Size");
    t.add(Scale(2.0), "Double the size", "CloseBracket");
    t.add(Scale(0.5), "Halve the size", "OpenBracket");
    t.add(Mirror(ScreenAxis::Right), "Mirror left to right", "Ctrl+F");
    t.add(Mirror(ScreenAxis::Forward), "Mirror front to back", "Ctrl+Shift+F");
    t.add(Mirror(ScreenAxis::Up), "Mirror top to bottom", "Ctrl+Alt+F");
    t.section("Edit");
    t.add(SnapToGrid, "Align to the grid", "");
    t.add(DropToFloor, "Drop to the floor", "End").icon(Icon::ArrowDownToLine);
}

#[rustfmt::skip]
fn select(t: &mut Table) {
    t.section("Select");
    t.add(SelectAll, "All", "Ctrl+A");
    t.add(Escape, "None", "Escape").hint("Cancels the drag, then the tool, then the selection, and then closes the open prefab");
    t.add(SelectInverse, "Inverse", "Ctrl+Alt+A");
    t.add(SelectTouching, "Touching", "Ctrl+T").hint("Whatever touches or is inside the selected brushes");
    t.add(SelectSimilar, "Similar", "").hint("Brushes of the same shape, size, operation and texture, and entities of the same type");
    t.add(SelectSameTexture, "Same texture", "Shift+I").icon(Icon::WandSparkles).hint("The faces, or the brushes, that have the selection's texture and are not hidden");
    t.add(SelectLine, "By line number…", "Ctrl+L");
    t.section("Select");
    t.add(Group, "Group", "Ctrl+G").icon(Icon::Group).hint("A click takes the whole group, and a double click one member · Groups nest");
    t.add(Ungroup, "Ungroup", "Ctrl+Shift+G").icon(Icon::Ungroup);
    t.section("Select");
    t.add(Hide, "Hide", "Ctrl+Alt+I H").icon(Icon::EyeOff);
    t.add(Isolate, "Isolate", "Ctrl+I").icon(Icon::Focus).hint("Hides everything else");
    t.add(ShowAll, "Show all", "Ctrl+Shift+I Shift+H").icon(Icon::Eye);
    t.add(Lock, "Lock", "L").icon(Icon::Lock).hint("It stays in view and cannot be selected");
    t.add(UnlockAll, "Unlock all", "Shift+L").icon(Icon::LockOpen);
    t.section("Select");
    t.add(NewLayer, "New layer", "").icon(Icon::Layers).hint("It becomes the current one, which new things go into");
    t.add(MoveToLayer, "Move to the current layer", "Shift+M").icon(Icon::FolderInput);
}

#[rustfmt::skip]
fn build(t: &mut Table) {
    t.section("Build");
    t.add(SelectTool, "Select tool", "M").icon(Icon::MousePointer2).hint("Click selects · drag moves, or draws if nothing is selected · Shift+drag pulls a face · Ctrl+drag copies");
    t.add(DrawTool, "Draw tool", "B").icon(Icon::PencilRuler).hint("Drag on any surface · then hold Alt to set the height · Shift+drag pulls a face");
    t.add(RotateTool, "Rotate tool", "R").icon(Icon::RotateCw).hint("Drag a ring");
    t.add(ScaleTool, "Scale tool", "T").icon(Icon::Scaling).hint("Drag a side or a corner · Shift keeps the proportions");
    t.add(ShearTool, "Shear tool", "Shift+T").icon(Icon::Italic).hint("Drag a side along itself");
    t.add(ClipTool, "Clip tool", "K").icon(Icon::Scissors).hint("Drag a line across the selection · Enter clips · Ctrl+Enter changes the side that is kept");
    t.add(VertexTool, "Vertex tool", "V").icon(Icon::VectorSquare).hint("Drag a corner or the middle of an edge · Alt moves it up and down");
    t.add(PaintTool, "Paint tool", "P").icon(Icon::PaintRoller).hint("Click or drag over faces · Shift paints the whole brush · Alt+click picks up a texture");
    t.section("Build/Draw");
    t.add(Draw(BrushShape::Box), "Box", "").icon(Icon::Box);
    t.add(Draw(BrushShape::Room), "Room", "").icon(Icon::House).hint("Floor, ceiling and four walls around what you drag");
    t.add(Draw(BrushShape::Ramp), "Ramp", "").icon(Icon::TriangleRight).hint("It rises the way you drag");
    t.add(Draw(BrushShape::Stairs), "Stairs", "").icon(Icon::ChartNoAxesColumnIncreasing).hint("They rise the way you drag");
    t.add(Draw(BrushShape::Arch), "Arch", "").icon(Icon::Rainbow).hint("With Subtract, drag on a wall to carve a doorway, or from above to carve a vault");
    t.add(Draw(BrushShape::Cylinder), "Cylinder", "").icon(Icon::Cylinder);
    t.add(Draw(BrushShape::Cone), "Cone", "").icon(Icon::Cone);
    t.add(Draw(BrushShape::Sphere), "Sphere", "").icon(Icon::Globe);
    t.add(Draw(BrushShape::Pyramid), "Pyramid", "").icon(Icon::Pyramid);
    t.add(Draw(BrushShape::Plane), "Plane", "").icon(Icon::Square).hint("A one-sided sheet, always 10 by 10");
    t.section("Build/Draw");
    t.add(Draw(BrushShape::Water), "Water", "").icon(Icon::Waves).hint("Drag across a pit to fill it, or on a floor for a block to swim in");
    t.add(Draw(BrushShape::Lava), "Lava", "").icon(Icon::Flame).hint("Drag across a pit to fill it · It glows and burns");
    t.add(Draw(BrushShape::Ladder), "Ladder", "").icon(Icon::WavesLadder).hint("Drag up a wall, or along its foot in the Top pane");
    t.section("Build");
    t.add(SetOp(Op::Add), "Add", "").icon(Icon::SquaresUnite).hint("A solid brush");
    t.add(SetOp(Op::Sub), "Subtract", "").icon(Icon::SquaresSubtract).hint("A cutter: it carves what comes before it, and can still be moved");
    t.add(SetOp(Op::Intersect), "Intersect", "").icon(Icon::SquaresIntersect).hint("Of all that comes before it, only what is inside is left");
    t.add(CycleOp, "Next operation", "G").hint("Add, subtract, intersect");
    t.section("Build/Order");
    t.add(Reorder(CsgMove::First), "To first", "Ctrl+Shift+OpenBracket").icon(Icon::ArrowUpToLine).hint("A cutter cuts only what comes before it");
    t.add(Reorder(CsgMove::Earlier), "Earlier", "Ctrl+OpenBracket").icon(Icon::ArrowUp).hint("Before the previous brush that it touches");
    t.add(Reorder(CsgMove::Later), "Later", "Ctrl+CloseBracket").icon(Icon::ArrowDown).hint("After the next brush that it touches");
    t.add(Reorder(CsgMove::Last), "To last", "Ctrl+Shift+CloseBracket").icon(Icon::ArrowDownToLine).hint("No cutter cuts the last brush");
    t.section("Build");
    t.add(Hollow, "Hollow", "Ctrl+H").icon(Icon::SquareSquare).hint("Leaves walls one grid step thick");
    t.add(Merge, "Merge", "Ctrl+J").icon(Icon::Merge).hint("The selected brushes become their hull · Selected faces are joined by a new brush");
    t.add(Extrude, "Extrude", "Alt+E").icon(Icon::Layers2).hint("A new brush on each selected face, a grid step thick · Or Ctrl+Shift+drag a face of the selection");
    t.add(Bake, "Bake cutters", "Ctrl+B").icon(Icon::Blocks).hint("What the selected cutters cut becomes plain brushes, and the cutters go");
    t.add(CircleTool, "Repeat round a circle", "Ctrl+Shift+R").icon(Icon::CircleDotDashed).hint("Click the centre · On a wall, or from the side, the circle stands upright");
    t.section("Build");
    t.add(Clip, "Apply the clip", "Enter").icon(Icon::Check);
    t.add(CycleKeep, "Keep the other side", "Ctrl+Enter").icon(Icon::ArrowLeftRight).hint("One side, the other, or both");
    t.section("Build/Grid");
    t.add(Toggle(Flag::Grid), "Show the grid", "0").icon(Icon::Grid3x3);
    t.add(Toggle(Flag::Snap), "Snap to the grid", "Alt+0").icon(Icon::Magnet);
    t.add(GridStep(1), "Coarser", "Plus Equals");
    t.add(GridStep(-1), "Finer", "Minus");
    t.section("Build/Grid");
    for (index, size) in GRIDS.iter().enumerate() {
        t.add(Grid(index), &format!("Grid {size}"), &(index + 1).to_string());
    }
}

#[rustfmt::skip]
fn surface(t: &mut Table) {
    let edit = |edit| Texture(TextureAction::Edit(edit));
    t.section("Surface");
    t.add(ApplyTexture, "Apply the current texture", "Shift+P").icon(Icon::PaintBucket);
    t.add(PickTexture, "Pick up the selection's texture", "I").icon(Icon::Pipette).hint("Alt+click does so for any face");
    t.add(ReplaceTexture, "Replace everywhere", "").icon(Icon::Replace).hint("Swaps the selection's texture for the current one in the whole world");
    t.section("Surface");
    t.add(FitTexture, "Fit", "Shift+F").icon(Icon::Expand).hint("The texture covers each face once");
    t.add(Texture(TextureAction::FitAsOne), "Fit as one", "").icon(Icon::Fullscreen).hint("One copy covers all the selected faces in a plane");
    t.add(edit(TextureEdit::FitAlong(0)), "Fit the width", "").icon(Icon::MoveHorizontal).hint("Once across, in proportion");
    t.add(edit(TextureEdit::FitAlong(1)), "Fit the height", "Alt+F").icon(Icon::MoveVertical).hint("Once from top to bottom, in proportion, as a trim needs");
    t.add(edit(TextureEdit::WholeCopies), "Whole copies", "Alt+T").icon(Icon::LayoutGrid).hint("Stretches it a little, so that no copy is cut off");
    t.section("Surface");
    t.add(edit(TextureEdit::NextEdge), "Align to an edge", "Shift+E").icon(Icon::Ruler).hint("The texture runs along a slope · Again for the next edge");
    t.add(Texture(TextureAction::Wrap), "Wrap", "Shift+U").icon(Icon::Spline).hint("Continues the first selected face's texture over the others, round corners and along an arch · Or Shift+Alt+drag over them");
    t.section("Surface/Justify");
    t.add(edit(TextureEdit::Justify(0, 0.0)), "Justify left", "").icon(Icon::AlignStartVertical);
    t.add(edit(TextureEdit::Justify(0, 1.0)), "Justify right", "").icon(Icon::AlignEndVertical);
    t.add(edit(TextureEdit::Justify(1, 0.0)), "Justify top", "").icon(Icon::AlignStartHorizontal);
    t.add(edit(TextureEdit::Justify(1, 1.0)), "Justify bottom", "").icon(Icon::AlignEndHorizontal);
    t.add(edit(TextureEdit::Centre), "Centre the texture", "").icon(Icon::Crosshair);
    t.section("Surface/Turn and flip");
    t.add(edit(TextureEdit::Turn(90.0)), "Turn the texture left", "").icon(Icon::RotateCcwSquare).hint("On a face, Alt+Left does so, and PageUp turns by the angle step");
    t.add(edit(TextureEdit::Turn(-90.0)), "Turn the texture right", "").icon(Icon::RotateCwSquare).hint("On a face, Alt+Right does so, and PageDown turns by the angle step");
    t.add(edit(TextureEdit::Flip(0)), "Flip left to right", "").icon(Icon::ArrowLeftRight).hint("On a face, Ctrl+F does so");
    t.add(edit(TextureEdit::Flip(1)), "Flip top to bottom", "").icon(Icon::ArrowUpDown).hint("On a face, Ctrl+Shift+F does so");
    t.section("Surface/Stretch");
    t.add(Texture(TextureAction::Grow(0, 1.0)), "Wider texture", "Shift+Right");
    t.add(Texture(TextureAction::Grow(0, -1.0)), "Narrower texture", "Shift+Left");
    t.add(Texture(TextureAction::Grow(1, 1.0)), "Higher texture", "Shift+Up");
    t.add(Texture(TextureAction::Grow(1, -1.0)), "Lower texture", "Shift+Down");
    t.section("Surface");
    t.add(ResetAlignment, "Reset the alignment", "Shift+R").icon(Icon::RotateCcw).hint("Upright, aligned to the world, at the usual size");
    t.add(Toggle(Flag::TextureLock), "Texture lock", "U").icon(Icon::Pin).hint("Each point of a face keeps its texel while the brush is moved or reshaped");
}

#[rustfmt::skip]
fn terrain(t: &mut Table) {
    t.section("Terrain");
    t.add(TerrainTool, "Terrain tool", "Y").icon(Icon::Mountain).hint("Makes, sculpts and paints terrain, cuts holes in it and scatters models");
    t.add(Terrain(TerrainBrush::New), "New terrain", "").icon(Icon::LandPlot).hint("Drag a rectangle, or click for 128 by 128 cells");
    t.section("Terrain");
    t.add(Terrain(TerrainBrush::Raise), "Raise", "").icon(Icon::ArrowUpFromLine).hint("Drag over terrain · Ctrl lowers · Shift smooths · Ctrl+wheel sizes the brush");
    t.add(Terrain(TerrainBrush::Lower), "Lower", "").icon(Icon::ArrowDownFromLine).hint("Drag over terrain · Ctrl raises · Shift smooths · Ctrl+wheel sizes the brush");
    t.add(Terrain(TerrainBrush::Smooth), "Smooth", "").icon(Icon::Spline).hint("Drag over terrain · Ctrl+wheel sizes the brush");
    t.add(Terrain(TerrainBrush::Flatten), "Flatten", "").icon(Icon::Minus).hint("Levels the ground to the height where the drag starts · Shift smooths");
    t.add(Terrain(TerrainBrush::Ramp), "Ramp the ground", "").icon(Icon::TrendingUp).hint("Drag from one end of the slope to the other");
    t.section("Terrain");
    t.add(Terrain(TerrainBrush::Paint), "Paint the ground", "").icon(Icon::Paintbrush).hint("Paints the browser's texture · Shift paints the first texture back · Alt+click picks one up");
    t.add(Terrain(TerrainBrush::Scatter), "Scatter models", "").icon(Icon::Trees).hint("Click models in the browser, then drag over terrain · Shift clears them");
    t.section("Terrain");
    t.add(Terrain(TerrainBrush::Hole), "Cut holes", "").icon(Icon::CircleDashed).hint("Drag over terrain · Shift fills holes");
    t.add(CutTerrain, "Cut for the selection", "").icon(Icon::Shovel).hint("Takes out the terrain inside the selected building or cave");
}

fn place(t: &mut Table) {
    t.section("Place");
    let kinds = || Schema::ALL.iter().map(|schema| schema.kind).filter(|kind| catalogue::is_placeable(*kind));
    let is_rare = |kind: &Kind| matches!(kind, Kind::Skybox | Kind::Heightmap);
    for kind in kinds().filter(|kind| !is_rare(kind)).chain(kinds().filter(is_rare)) {
        let about = catalogue::about(kind);
        t.add(Place(kind), about.title, if kind == Kind::PointLight { "O" } else { "" })
            .icon(about.icon)
            .hint(about.hint);
    }
    t.section("Place");
    t.add(LinkNodes, "Link path nodes", "").icon(Icon::Link).hint("Each selected node leads to the next");
}

#[rustfmt::skip]
fn prefab(t: &mut Table) {
    t.section("Prefab");
    t.add(Prefab(PrefabAction::Make), "Make a prefab", "Ctrl+Alt+G").icon(Icon::PackagePlus).hint("The selection becomes an instance, and its copies stay linked");
    t.add(LinkedDuplicate, "Linked duplicate", "Ctrl+Shift+D").icon(Icon::Link).hint("Makes a prefab of the selection, unless it is all instances, and duplicates that");
    t.section("Prefab");
    t.add(Prefab(PrefabAction::Open), "Edit the prefab", "Shift+G").icon(Icon::PackageOpen).hint("In place, and every instance follows · A double click does so too");
    t.add(Prefab(PrefabAction::Close), "Close the prefab", "").icon(Icon::Check).hint("Esc does so once nothing is selected");
    t.add(Prefab(PrefabAction::SelectInstances), "Select its instances", "").icon(Icon::Component);
    t.section("Prefab");
    t.add(Prefab(PrefabAction::MakeUnique), "Make unique", "").icon(Icon::CopyPlus).hint("The selected instances get a copy of their prefab");
    t.add(Prefab(PrefabAction::Unlink), "Unlink", "Ctrl+Alt+U").icon(Icon::Unlink).hint("Leaves a group of plain brushes and things");
    t.add(SharePrefab, "Share as a file", "").icon(Icon::FileOutput).hint("Moves the prefab to the Prefabs folder, where other worlds can place it");
}

#[rustfmt::skip]
fn wiring(t: &mut Table) {
    t.section("Wiring");
    t.add(ConnectTool, "Connect tool", "J").icon(Icon::Cable).hint("Drag from what fires to what it works, or click what the selection is to work · Shift removes it instead · Ctrl disconnects");
    t.add(Toggle(Flag::Wires), "Show the wires", "Shift+J");
    t.section("Wiring");
    t.add(MakeDoor, "Make a door", "").icon(Icon::DoorOpen).hint("The selection rises by its own height when somebody comes near");
    t.add(MakeLift, "Make a lift", "").icon(Icon::ArrowUpDown).hint("The selection carries its rider down to the floor below it, or else up");
    t.add(MakeMover, "Make a mover", "Ctrl+M").icon(Icon::Combine).hint("The selected brushes, cutters and models move as one door or lift");
    t.add(TakeMoverApart, "Take the mover apart", "Ctrl+Shift+M");
    t.add(PreviewMotion, "Preview motion", "N").icon(Icon::CirclePlay).hint("Plays the selected movers and those that the selection starts, or else all");
    t.section("Wiring");
    t.add(EditScript, "Edit its script", "Ctrl+E").icon(Icon::FileCode).hint("Opens it in your text editor, and first creates it if there is none");
}

#[rustfmt::skip]
fn view(t: &mut Table) {
    t.section("View/Layout");
    t.add(Layout(view::PaneLayout::Single), "One pane", "Ctrl+1").icon(Icon::Square).hint("1x1");
    t.add(Layout(view::PaneLayout::SideBySide), "Two panes, side by side", "Ctrl+2").icon(Icon::Columns2).hint("1x2");
    t.add(Layout(view::PaneLayout::Stacked), "Two panes, stacked", "Ctrl+3").icon(Icon::Rows2).hint("2x1");
    t.add(Layout(view::PaneLayout::Four), "Four panes", "Ctrl+4").icon(Icon::Grid2x2).hint("2x2");
    t.section("View/Layout");
    t.add(Maximise, "Maximise the pane", "Ctrl+Space").icon(Icon::Maximize2);
    t.add(PopOut, "Pop the pane out", "").icon(Icon::ExternalLink).hint("Into a window of its own, and back");
    t.add(LinkPanes, "Link the 2D panes", "").icon(Icon::Link).hint("They pan and zoom together");
    t.section("View/Pane");
    t.add(Face(Facing::Perspective), "Perspective", "Numpad5");
    t.add(Face(Facing::Top), "Top", "Numpad7");
    t.add(Face(Facing::Front), "Front", "Numpad2");
    t.add(Face(Facing::Side), "Side", "Numpad3");
    t.add(Face(Facing::Bottom), "Bottom", "Numpad1");
    t.add(Face(Facing::Back), "Back", "Numpad8");
    t.add(Face(Facing::Left), "Left", "Numpad9");
    t.add(CycleView, "Next view", "Space");
    t.section("View/Pane");
    t.add(Shade(view::Shade::Lit), "Lit", "Alt+1").icon(Icon::Sun).hint("The game's picture");
    t.add(Shade(view::Shade::Unlit), "Unlit", "Alt+2").icon(Icon::Image).hint("Textures at full brightness");
    t.add(Shade(view::Shade::Wire), "Wire", "Alt+3").icon(Icon::Box);
    t.add(Shade(view::Shade::Light), "Light", "Alt+4").icon(Icon::Lightbulb).hint("The light alone, without textures");
    t.section("View/Camera");
    t.add(Frame, "Frame the selection", "Ctrl+U F").icon(Icon::Scan).hint("Or the whole level");
    t.add(ResetCameras, "Reset the cameras", "Home");
    t.section("View/Camera");
    for number in BOOKMARKS {
        t.add(GoToBookmark(number), &format!("Go to bookmark {number}"), &format!("Shift+{number}"));
    }
    for number in BOOKMARKS {
        t.add(SetBookmark(number), &format!("Set bookmark {number}"), &format!("Ctrl+Shift+{number}"));
    }
    t.section("View/Show");
    for class in ObjectClass::value_variants() {
        t.add(Filter(*class), &format!("Show {}", format!("{class:?}").to_lowercase()), "").hint(class.hint());
    }
    t.section("View");
    t.add(Slice, "Height slice", "Z").icon(Icon::Slice).hint("The 2D panes show one storey: that of the selection, or else of the 3D camera");
    t.add(ShiftSlice(1.0), "Slice up", "Shift+PageUp").icon(Icon::ChevronUp);
    t.add(ShiftSlice(-1.0), "Slice down", "Shift+PageDown").icon(Icon::ChevronDown);
    t.section("View");
    t.add(Toggle(Flag::Collision), "Collision", "C").icon(Icon::Shield).hint("Outlines what the player bumps into");
    t.add(Toggle(Flag::Cutters), "Cutters in 3D", "Shift+C").hint("Outlines every cutter and collision proxy, as the 2D panes do");
    t.add(Toggle(Flag::Icons), "Entity icons", "E");
    t.add(Toggle(Flag::Fog), "Fog", "");
    t.add(Toggle(Flag::Ambient), "Ambient light", "");
    t.add(Toggle(Flag::Animate), "Animate", "").hint("Flickering lights, particles and moving textures; it draws all the time");
    t.section("View/Panels");
    t.add(BrowserTab(options::BrowserTab::Outliner), "Outliner", "F3").icon(Icon::ListTree).hint("The hierarchy: every statement in its order");
    t.add(BrowserTab(options::BrowserTab::Layers), "Layers", "Shift+F3").icon(Icon::Layers).hint("With the filters and the height slice");
    t.add(BrowserTab(options::BrowserTab::Prefabs), "Prefabs", "Shift+F4").icon(Icon::Package);
    t.add(BrowserTab(options::BrowserTab::Textures), "Textures", "F7").icon(Icon::Image);
    t.add(BrowserTab(options::BrowserTab::Entities), "Entities", "F4").icon(Icon::Lightbulb);
    t.add(BrowserTab(options::BrowserTab::Models), "Models", "F5").icon(Icon::TreePine);
    t.add(BrowserTab(options::BrowserTab::Pawns), "Pawns", "F8").icon(Icon::Skull).hint("Enemies");
    t.add(BrowserTab(options::BrowserTab::Pickups), "Pickups", "F10").icon(Icon::Gift);
    t.add(BrowserTab(options::BrowserTab::Sounds), "Sounds", "F6").icon(Icon::Volume2);
    t.section("View/Panels");
    t.add(Toggle(Flag::LeftPanel), "Left panel", "").icon(Icon::PanelLeft);
    t.add(Toggle(Flag::Inspector), "Inspector", "F2").icon(Icon::PanelRight);
    t.add(Toggle(Flag::Level), "Level settings", "Shift+F2").icon(Icon::CloudSun).hint("Sky, fog, ambient light and weather");
    t.add(Toggle(Flag::Problems), "Problems", "F12").icon(Icon::TriangleAlert).hint("What worldcheck finds, and the budget");
    t.section("View/Performance");
    t.add(Toggle(Flag::Perf), "Perf overlay", "F9");
    t.add(Toggle(Flag::PerfExpanded), "Expanded perf overlay", "Shift+F9");
    t.add(Toggle(Flag::FastPanes), "Fast panes", "").hint("Only the active pane and the main 3D one draw models");
    t.add(Toggle(Flag::Period), "Period profile", "").hint("The game's profile for slow machines, without shadows or bloom");
    t.section("View");
    t.add(Fullscreen, "Fullscreen", "F11");
}

fn help(t: &mut Table) {
    t.section("Help");
    t.add(Palette, "Command palette…", "Ctrl+K Ctrl+Shift+P")
        .icon(Icon::Search)
        .hint("Finds any command, texture, prefab, enemy, pickup or model by name");
    t.add(Keys, "Keys and gestures…", "F1").icon(Icon::Keyboard);
    t.section("Flying");
    t.add(Fly(ScreenDirection::Forward), "Fly forward", "W");
    t.add(Fly(ScreenDirection::Back), "Fly back", "S");
    t.add(Fly(ScreenDirection::Left), "Fly left", "A");
    t.add(Fly(ScreenDirection::Right), "Fly right", "D");
    t.add(Fly(ScreenDirection::Up), "Fly up", "Q");
    t.add(Fly(ScreenDirection::Down), "Fly down", "X");
}

fn word(direction: ScreenDirection) -> String {
    format!("{direction:?}").to_lowercase()
}
