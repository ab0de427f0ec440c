//! An instance is selected as one thing until it is opened. Then its own lines are, and their edits go to its prefab.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use ozone_engine::{
    document::{ArgId, Edit, Kind, LineId, LineWriter},
    edit::names,
    prefab::{OUT, Prefab, PrefabInstance},
};

use super::{OpenInstance, SelectionState, Session};

impl Session {
    /// The innermost.
    pub fn open_instance(&self) -> Option<LineId> {
        self.selection.open.last().map(|open| open.line)
    }

    /// An instance with no targets drops `out` from the lines that it places. While it is open, they show it all the
    /// same, so that it can be edited and is not lost.
    pub(super) fn with_unwired_out(&self, line: LineId, text: &str) -> Option<String> {
        let open = self.open_instance()?;
        let part = self.world.prefabs().origin(line).filter(|origin| origin.instance == open)?.part;
        let targets_of = |line| Some(names::listed(&self.writer(line)?.statement(), ArgId::Target));
        if !targets_of(part)?.iter().any(|name| name == OUT) || !targets_of(open)?.is_empty() {
            return None;
        }
        let mut line = LineWriter::edit(text).ok()?;
        names::add(&mut line, ArgId::Target, OUT).ok()?;
        Some(line.text().to_owned())
    }

    /// What is selected in a line's stead: the closed instance that places it, or else itself. While an instance is
    /// open, what lies outside has none.
    pub fn owner(&self, line: LineId) -> Option<LineId> {
        let prefabs = self.world.prefabs();
        let open = self.open_instance();
        self.with_instances_above(line).find(|own| prefabs.origin(*own).map(|origin| origin.instance) == open)
    }

    pub(super) fn with_instances_above(&self, line: LineId) -> impl Iterator<Item = LineId> {
        [line].into_iter().chain(self.world.prefabs().instances_above(line))
    }

    /// A line and, if it is an instance, all that it places.
    pub fn with_placed(&self, line: LineId) -> impl Iterator<Item = LineId> {
        [line].into_iter().chain(self.world.prefabs().lines_of(line).iter().copied())
    }

    /// The lines that an instance makes of its own prefab, without those of the instances among them.
    pub fn parts_of(&self, instance: LineId) -> impl Iterator<Item = LineId> {
        let prefabs = self.world.prefabs();
        let is_own = move |line: &LineId| prefabs.origin(*line).is_some_and(|origin| origin.instance == instance);
        prefabs.lines_of(instance).iter().copied().filter(is_own)
    }

    /// Whether an edit can change it, as it cannot a line of a closed instance.
    pub fn is_editable(&self, line: LineId) -> bool {
        self.world.prefabs().origin(line).is_none_or(|origin| Some(origin.instance) == self.open_instance())
    }

    /// The line of the world's file that a line is or comes from. One from a prefab's file has none.
    pub fn written(&self, line: LineId) -> Option<LineId> {
        self.world.prefabs().origin(line).map_or(Some(line), |origin| origin.prefab.block().map(|_| origin.part))
    }

    pub fn instance(&self, line: LineId) -> Option<PrefabInstance> {
        let writer = self.writer(line)?;
        let statement = writer.statement();
        (statement.kind() == Kind::Instance).then(|| PrefabInstance::of(&statement))
    }

    pub fn prefab(&self, name: &str) -> Option<Arc<Prefab>> {
        self.world.prefabs().find(name, self.world.assets())
    }

    pub fn prefab_of(&self, instance: LineId) -> Option<Arc<Prefab>> {
        self.prefab(&self.instance(instance)?.prefab)
    }

    /// In file order.
    pub fn selected_instances(&self) -> Vec<LineId> {
        let selected = self.selection.selected.iter().copied();
        self.in_file_order(selected.filter(|line| self.world.prefabs().is_instance(*line)))
    }

    pub fn has_selected_instance(&self) -> bool {
        self.selection.selected.iter().any(|line| self.world.prefabs().is_instance(*line))
    }

    /// Such a selection cannot be scaled.
    pub fn is_lone_instance(&self) -> bool {
        self.selection.selected.len() == 1 && self.has_selected_instance()
    }

    /// Those within other instances too, in no order.
    pub fn instances_of(&self, prefab: &str) -> Vec<LineId> {
        let instances = self.world.prefabs().all_instances();
        instances.filter(|(_, name)| name.eq_ignore_ascii_case(prefab)).map(|(line, _)| line).collect()
    }

    /// A prefab from a file is first copied into the world, so that its edits are undone and saved like any others.
    pub fn open(&mut self, line: LineId) -> Result<()> {
        let instance = self.instance(line).context("select an instance of a prefab first")?;
        let prefab =
            self.prefab(&instance.prefab).with_context(|| format!("there is no prefab `{}`", instance.prefab))?;
        self.step("Open the prefab", |session| {
            let is_copied = prefab.block().is_none();
            if is_copied {
                session.add_block(&prefab.name, &prefab.body(session.world.document()));
            }
            let open = [&session.selection.open[..], &[OpenInstance { line, is_copied }]].concat();
            session.selection = SelectionState { open, hidden: session.selection.hidden.clone(), ..Default::default() };
            Ok(())
        })
    }

    /// Closes the innermost and selects it. A copy that was made to open it goes again if it has not been changed.
    pub fn close(&mut self) {
        _ = self.step("Close the prefab", |session| {
            let OpenInstance { line, is_copied } = session.selection.open.pop().context("none is open")?;
            if let Some(prefab) = session.prefab_of(line).filter(|prefab| is_copied && session.matches_its_file(prefab))
            {
                session.remove_block(&prefab);
            }
            session.select([line]);
            Ok(())
        });
    }

    pub fn close_all(&mut self) {
        for _ in 0..self.selection.open.len() {
            self.close();
        }
    }

    /// Closes instances until the line can be selected.
    pub fn close_to_reach(&mut self, line: LineId) {
        while self.open_instance().is_some() && self.owner(line).is_none() {
            self.close();
        }
    }

    /// What an edit of the lines that show does to the file. It is empty if it is refused.
    pub(super) fn as_written(&mut self, edit: Edit) -> Edit {
        let Some(open) = self.open_instance() else { return edit };
        let through = self.world.prefabs().edit_through(open, &edit, self.world.document(), self.world.assets());
        through.map_err(|error| self.refusal = Some(error)).unwrap_or_default()
    }

    pub(super) fn refuse_closed(&mut self, line: LineId) {
        let prefab = self.world.prefabs().origin(line).map_or("", |origin| &origin.prefab.name);
        self.refusal = Some(anyhow!("this is a part of the prefab `{prefab}`. Double-click it to edit that"));
    }

    /// Why the last edit was not made, if it was not.
    pub fn take_refusal(&mut self) -> Result<()> {
        self.refusal.take().map_or(Ok(()), Err)
    }
}
