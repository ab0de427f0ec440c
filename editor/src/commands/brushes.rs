//! The operation, texture and shape of the selected brushes.

use anyhow::{Context, Result, ensure};
use ozone_engine::document::Op;

use crate::{
    edit::solid,
    options::EditorOptions,
    session::{BakeSummary, Session},
    status::{StatusLine, counted},
    tools::{ToolMode, Toolbox},
};

/// With the Draw tool, or with no brush selected, an operation is for the next brush.
fn is_for_selection(session: &Session, tools: &Toolbox) -> bool {
    *tools.mode() != ToolMode::Draw && session.has_selected_brush()
}

/// `None` if the selected brushes differ.
pub fn current_op(session: &Session, tools: &Toolbox) -> Option<Op> {
    if is_for_selection(session, tools) { session.selected_op() } else { Some(tools.draw_settings.op) }
}

pub fn set_op(session: &mut Session, tools: &mut Toolbox, status: &mut StatusLine, op: Op) -> Result<()> {
    if is_for_selection(session, tools) {
        return set_selection_op(session, status, op);
    }
    tools.draw_settings.op = op;
    status.say(format!("New brushes are `{}`", op.keyword()));
    Ok(())
}

/// It is for the selected brushes whatever the tool, so that it can follow straight on from drawing one.
pub fn cycle_op(session: &mut Session, tools: &mut Toolbox, status: &mut StatusLine) -> Result<()> {
    let next = |op| match op {
        Op::Add => Op::Sub,
        Op::Sub => Op::Intersect,
        Op::Intersect => Op::Add,
    };
    let selected = session.selected_brushes().next().map(|brush| brush.op());
    match selected {
        Some(op) => set_selection_op(session, status, next(op)),
        None => set_op(session, tools, status, next(tools.draw_settings.op)),
    }
}

pub fn set_selection_op(session: &mut Session, status: &mut StatusLine, op: Op) -> Result<()> {
    let lines = session.selected_brush_lines()?;
    status.say(match op {
        Op::Add => "Add: the brush is solid",
        Op::Sub => "Subtract: the brush cuts what comes before it",
        Op::Intersect => "Intersect: of what comes before it, only what is inside the brush is left",
    });
    session.change("Set operation", &lines, |_, line| {
        line.set_op(op);
        Ok(())
    })
}

pub fn hollow(session: &mut Session, options: &EditorOptions) -> Result<()> {
    let assets = session.world().assets().clone();
    let textures = options.texture_keeper(&assets);
    session.split_selected_brushes("Hollow", |brush| {
        let mut walls = solid::walls(brush, options.grid)?;
        walls.iter_mut().try_for_each(|wall| textures.carry(brush, wall, glam::DAffine3::IDENTITY))?;
        Ok(walls)
    })
}

pub fn bake(session: &mut Session, status: &mut StatusLine) -> Result<()> {
    let BakeSummary { brushes, pieces, kept_cutters } = session.bake()?;
    let mut text = format!("Baked {} into {pieces}", counted(brushes, "brush"));
    if kept_cutters > 0 {
        text += ". A cutter stays while it cuts a plane, an instance, or what is locked or hidden";
    }
    status.say(text);
    Ok(())
}

pub fn apply_texture(session: &mut Session, texture: &str) -> Result<()> {
    session.set_texture("Apply texture", &session.selected_surfaces(), texture)
}

/// Makes it the current texture and, unless the user is painting or drawing, the selection's.
pub fn use_texture(session: &mut Session, tools: &mut Toolbox, texture: &str) -> Result<()> {
    texture.clone_into(&mut tools.draw_settings.texture);
    if tools.mode().uses_current_texture() { Ok(()) } else { apply_texture(session, texture) }
}

pub fn selected_texture(session: &Session) -> Result<String> {
    let attributes = session.selected_surfaces().first().and_then(|target| session.attributes(*target));
    attributes
        .map(|attributes| attributes.texture)
        .filter(|texture| !texture.is_empty())
        .context("the selection has no texture")
}

pub fn replace_texture(session: &mut Session, status: &mut StatusLine, old: &str, new: &str) -> Result<()> {
    ensure!(old != new, "choose the new texture first: Ctrl+click one in the browser");
    let count = session.replace_texture(old, new)?;
    status.say(format!("Replaced {old} with {new} on {count} lines"));
    Ok(())
}

pub fn reset_alignment(session: &mut Session) -> Result<()> {
    session.change_attributes("Reset alignment", &session.selected_surfaces(), |attributes| {
        attributes.align(true);
        attributes.scale = glam::DVec2::ONE;
        attributes.offset = glam::DVec2::ZERO;
    })
}
