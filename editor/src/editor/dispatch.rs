//! Hands each action and command to the part of the editor that does it.

use anyhow::{Context, Result, ensure};
use ozone_engine::{
    document::{ArgId, Kind, LineId, Op},
    world::WireKind,
};

use super::Editor;
use crate::{
    actions::EditorAction,
    commands::{brushes, placing, prefabs, scripts, selection, textures, transforms, wiring},
    edit::{catalogue::EntityPreset, face_texture::TextureEdit, transform::Transform},
    input::Pointer,
    options::{Flag, GRIDS},
    request::Request,
    storage::{CloseIntent, PathPurpose, Storage, StorageQuestion},
    terrain::{self, TerrainBrush},
    tools::{ToolMode, ToolResponse, paint_at, place::place_at},
    view::{HeightSlice, ScreenAxis},
};

/// What a panel can ask for. Unlike an [`EditorAction`], it may name things, and so has no key.
#[derive(Clone, Debug, PartialEq)]
pub enum EditorCommand {
    Run(EditorAction),
    RequestClose(CloseIntent),
    SetMode(ToolMode),
    /// Selects a line and frames it.
    Reveal(LineId),
    /// With no pointer, it lands where it was copied from.
    Paste {
        text: String,
        at: Option<Pointer>,
    },
    Place {
        preset: EntityPreset,
        at: Pointer,
    },
    Paint {
        texture: String,
        at: Pointer,
    },
    UseTexture(String),
    ReplaceTexture {
        old: String,
        new: String,
    },
    SetSelectionOp(Op),
    SetSlice(Option<HeightSlice>),
    /// Of the prefab with this name.
    SelectInstances(String),
    RemovePrefab(String),
    Transform(Transform),
    /// Sets the `name` or the `id` of these lines.
    Rename {
        lines: Vec<LineId>,
        arg: ArgId,
        name: String,
    },
    SetWire {
        lines: Vec<LineId>,
        kind: WireKind,
        name: String,
        is_on: bool,
    },
}

pub fn command(editor: &mut Editor, command: EditorCommand) -> Result<()> {
    match command {
        EditorCommand::Run(action) => editor.run(action),
        EditorCommand::RequestClose(intent) => editor.request_close(intent),
        EditorCommand::SetMode(ToolMode::Place(EntityPreset { kind: Kind::StaticMesh, name: Some(model) }))
            if *editor.tools.mode() == ToolMode::Terrain && editor.options.terrain.brush == TerrainBrush::Scatter =>
        {
            editor.options.terrain.toggle_model(&model);
        }
        EditorCommand::SetMode(mode) => editor.controller().set_mode(mode),
        EditorCommand::Reveal(line) => {
            editor.controller().finish_drag();
            selection::reveal(&mut editor.session, &mut editor.panes, line);
        }
        EditorCommand::Paste { text, at } => {
            editor.controller().finish_drag();
            let pane = at.map_or(editor.panes.active, |pointer| pointer.pane);
            placing::paste(&mut editor.controller().context(pane), &text, at.map(|pointer| pointer.at))?;
        }
        EditorCommand::Place {
            preset: EntityPreset { kind: kind @ (Kind::LevelInfo | Kind::Weather), .. }, ..
        } => {
            placing::show_level_line(&mut editor.session, &mut editor.options, kind)?;
        }
        EditorCommand::Place { preset, at } => {
            let response = place_at(&mut editor.controller().context(at.pane), &preset, at)?;
            if response == ToolResponse::Leave && matches!(editor.tools.mode(), ToolMode::Place(_)) {
                editor.controller().set_mode(ToolMode::Select);
            }
        }
        EditorCommand::Paint { texture, at } => {
            editor.tools.draw_settings.texture = texture;
            paint_at(&mut editor.controller().context(at.pane), at)?;
        }
        EditorCommand::UseTexture(texture) => {
            editor.controller().finish_drag();
            brushes::use_texture(&mut editor.session, &mut editor.tools, &texture)?;
        }
        EditorCommand::ReplaceTexture { old, new } => {
            brushes::replace_texture(&mut editor.session, &mut editor.status, &old, &new)?
        }
        EditorCommand::SetSelectionOp(op) => brushes::set_selection_op(&mut editor.session, &mut editor.status, op)?,
        EditorCommand::SetSlice(slice) => set_slice(editor, slice),
        EditorCommand::SelectInstances(prefab) => prefabs::select_instances(&mut editor.session, &prefab),
        EditorCommand::RemovePrefab(prefab) => editor.session.remove_prefab(&prefab)?,
        EditorCommand::Transform(transform) => {
            editor.in_active_pane(|context| transforms::transform(context, transform))?
        }
        EditorCommand::Rename { lines, arg, name } => {
            wiring::rename(&mut editor.session, &mut editor.status, &lines, arg, &name)?
        }
        EditorCommand::SetWire { lines, kind, name, is_on: true } => {
            wiring::add_wires(&mut editor.session, &mut editor.status, &lines, kind, &name)?
        }
        EditorCommand::SetWire { lines, kind, name, is_on: false } => {
            editor.session.remove_wire(&lines, kind, &name)?
        }
    }
    Ok(())
}

/// The top view then draws on the slice's floor.
fn set_slice(editor: &mut Editor, slice: Option<HeightSlice>) {
    editor.panes.slice = slice;
    editor.tools.draw_settings.base = slice.map_or(editor.tools.draw_settings.base, |slice| slice.low);
}

pub fn action(editor: &mut Editor, action: EditorAction) -> Result<()> {
    use EditorAction::*;
    let Editor { session, storage, panes, tools, options, status, requests, game, text_editor, .. } = editor;
    match action {
        New => editor.request_close(CloseIntent::New),
        Open => storage.question = Some(StorageQuestion::Path(PathPurpose::Open)),
        Save => editor.with_storage(Storage::save),
        SaveAs => storage.question = Some(StorageQuestion::Path(PathPurpose::Save(None))),
        Export(format) => storage.question = Some(StorageQuestion::Path(PathPurpose::Export(format))),
        EarlierVersions => storage.offer_versions(),
        ReloadArt => storage.file.reload_art(session),
        Play | PlayFromStart => {
            let camera = (action == Play).then(|| panes.all[panes.main_3d()].pose);
            status.say(game.play(session.world().document(), &storage.file, options.client.as_deref(), camera)?);
        }
        Quit => editor.request_close(CloseIntent::Quit),

        Undo => {
            if let Some(name) = session.undo() {
                status.say(format!("Undone: {name}"));
            }
        }
        Redo => {
            if let Some(name) = session.redo() {
                status.say(format!("Redone: {name}"));
            }
        }
        Copy => requests.push(Request::Copy(session.copy())),
        Cut => {
            requests.push(Request::Copy(session.copy()));
            session.remove("Delete", &session.selected());
        }
        Paste | PasteInPlace => requests.push(Request::Paste { in_place: action == PasteInPlace }),
        Duplicate => editor.in_active_pane(transforms::duplicate)?,
        Repeat => tools.repeat.repeat(session, options)?,
        Delete => session.remove("Delete", &session.selected()),
        Nudge(direction) => editor.in_active_pane(|context| transforms::nudge(context, direction))?,
        NudgeCopy(direction) => editor.in_active_pane(|context| transforms::nudge_copy(context, direction))?,
        Turn { about, degrees } => editor.in_active_pane(|context| transforms::turn(context, about, degrees))?,
        TurnStep(sign) => {
            let degrees = sign * options.angle_step;
            editor.in_active_pane(|context| transforms::turn(context, ScreenAxis::Up, degrees))?;
        }
        Mirror(along) => editor.in_active_pane(|context| transforms::mirror(context, along))?,
        Scale(factor) => editor.in_active_pane(|context| transforms::scale(context, factor))?,
        SnapToGrid => editor.in_active_pane(transforms::snap_to_grid)?,
        DropToFloor => editor.in_active_pane(transforms::drop_to_floor)?,

        Escape if tools.has_pending() => tools.dismiss_pending(),
        Escape if *tools.mode() != ToolMode::Select => editor.controller().set_mode(ToolMode::Select),
        Escape if session.has_selection() || !session.selection().faces.is_empty() => session.select([]),
        Escape => session.close(),
        SelectAll => session.select_where(|_, _| true),
        SelectInverse => session.select_where(|session, line| !session.is_selected(line)),
        SelectTouching => selection::select_touching(session)?,
        SelectSimilar => selection::select_similar(session),
        SelectSameTexture => selection::select_same_texture(session),
        SelectLine => requests.push(Request::Palette(":")),
        Group => session.group(),
        Ungroup => session.ungroup(),
        Hide => session.set_hidden(&session.selected(), true),
        Isolate => session.isolate(),
        ShowAll => session.show_all(),
        Lock => session.set_locked(&session.selected(), true),
        UnlockAll => session.set_locked(&session.objects().collect::<Vec<_>>(), false),
        NewLayer => {
            status.say(format!("New things go into {}", session.add_layer()));
            options.set(Flag::LeftPanel, true);
            options.browser_tab = crate::options::BrowserTab::Layers;
        }
        MoveToLayer => {
            let layer = session.current_layer();
            session.move_to_layer(&layer)?;
            status.say(format!("The selection is in {layer}"));
        }
        Filter(class) => session.toggle_filter(class),
        Slice => {
            let slice =
                panes.slice.is_none().then(|| HeightSlice::fitted(session, panes.all[panes.main_3d()].pose.eye));
            set_slice(editor, slice);
        }
        ShiftSlice(steps) => set_slice(editor, editor.panes.slice.map(|slice| slice.shifted(steps))),
        Prefab(action) => prefabs::run(session, options, status, action)?,
        LinkedDuplicate => {
            if session.selected_instances() != session.selected() {
                session.make_prefab(|point| options.snapped(point))?;
            }
            editor.in_active_pane(transforms::duplicate)?;
        }
        SharePrefab => {
            let name = session.selected_prefab()?.name.clone();
            editor.with_storage(|storage, session| storage.share_prefab(session, &name, false))?;
        }

        Place(kind @ (Kind::LevelInfo | Kind::Weather)) => placing::show_level_line(session, options, kind)?,
        SelectTool | DrawTool | RotateTool | ScaleTool | ShearTool | ClipTool | VertexTool | PaintTool
        | TerrainTool | CircleTool | ConnectTool | Place(_) => {
            // A tool's own key puts it down again.
            let mode = action.tool_mode().filter(|mode| mode != tools.mode()).unwrap_or_default();
            editor.controller().set_mode(mode);
        }
        Draw(shape) => {
            tools.draw_settings.shape = shape;
            editor.controller().set_mode(ToolMode::Draw);
        }
        Terrain(brush) => {
            options.terrain.brush = brush;
            editor.controller().set_mode(ToolMode::Terrain);
        }
        CutTerrain => {
            status.say(format!("Cut {} cells out of the terrain", terrain::cut_holes_for_selection(session)?))
        }
        CycleOp => brushes::cycle_op(session, tools, status)?,
        SetOp(op) => brushes::set_op(session, tools, status, op)?,
        Reorder(order) => ensure!(session.reorder(order), "there is no brush to pass that way"),
        Hollow => brushes::hollow(session, options)?,
        Merge => session.merge()?,
        Extrude => session.extrude(&session.selection().faces.clone(), options.grid)?,
        Bake => brushes::bake(session, status)?,
        Clip => editor.controller().confirm()?,
        CycleKeep => options.kept_side = options.kept_side.next(),
        LinkNodes => placing::link_nodes(session)?,
        MakeDoor => {
            session.make_door()?;
            status.say("It rises when somebody comes near. Drag the green dot to change where it goes");
        }
        MakeLift => {
            let travel = session.make_lift()?;
            let way = if travel < 0.0 { "down" } else { "up" };
            status.say(format!("It carries its rider {way} by {}. Drag the green dot to change that", travel.abs()));
        }
        MakeMover => status.say(format!("They are the parts of {}", session.make_mover()?)),
        TakeMoverApart => session.take_movers_apart()?,
        PreviewMotion => options.previews_motion ^= true,
        EditScript => {
            let file = scripts::find_or_create(session, &storage.file)?;
            text_editor.open(&file, options.text_editor.as_deref())?;
            status.say(format!("Opening {}. It is reloaded whenever you save it", file.display()));
        }
        Grid(index) => options.grid = GRIDS[index],
        GridStep(step) => options.step_grid(step),

        ApplyTexture => brushes::apply_texture(session, &tools.draw_settings.texture)?,
        PickTexture => tools.draw_settings.texture = brushes::selected_texture(session)?,
        ReplaceTexture => brushes::replace_texture(
            session,
            status,
            &brushes::selected_texture(session)?,
            &tools.draw_settings.texture,
        )?,
        AddTextures => {
            editor.texture_folder()?;
            editor.storage.question = Some(StorageQuestion::Path(PathPurpose::Textures));
        }
        FitTexture => session.edit_textures(TextureEdit::Fit, false)?,
        Texture(action) => editor.in_active_pane(|context| textures::run(context, action))?,
        ResetAlignment => brushes::reset_alignment(session)?,

        SetBookmark(number) => {
            session.set_bookmark(number, panes.all[panes.main_3d()].pose);
            status.say(format!("Bookmark {number} is set, and is saved with the world"));
        }
        GoToBookmark(number) => {
            let pose = session.bookmark(number).with_context(|| format!("bookmark {number} is not set"))?;
            panes.all[panes.main_3d()].pose = pose;
        }
        Layout(layout) => panes.set_layout(layout),
        Face(facing) => panes.all[panes.active].face(facing),
        Shade(shade) => panes.all[panes.active].shade = shade,
        CycleView => {
            let pane = &mut panes.all[panes.active];
            pane.face(pane.facing.next());
        }
        Maximise => panes.is_maximised ^= true,
        PopOut => panes.all[panes.active].is_popped_out ^= true,
        LinkPanes => panes.is_linked ^= true,
        Frame if session.selection_bounds().is_none() => panes.frame(session.level_bounds()),
        Frame => selection::frame_selection(session, panes),
        ResetCameras => panes.reset(session),
        Toggle(flag) => options.toggle(flag),
        BrowserTab(browser_tab) => {
            options.set(Flag::LeftPanel, !options.shows_tab(browser_tab));
            options.browser_tab = browser_tab;
        }
        Fullscreen => requests.push(Request::Fullscreen),
        Palette => requests.push(Request::Palette("")),
        Keys => requests.push(Request::Keys),
        Fly(_) => {}
    }
    Ok(())
}
