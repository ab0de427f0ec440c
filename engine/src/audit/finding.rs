use crate::{
    document::{Edit, LineId, LineWriter, WriteError},
    geometry::Aabb,
    problem::{Fault, Problem},
    world::World,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// `None` for the world as a whole, and for a line of another file.
    pub line: Option<LineId>,
    pub problem: Problem,
    pub fix: Option<Fix>,
}

/// An edit that takes nothing away that play needs, alone or with the other fixes of its report. It holds for the
/// document that was audited: after another edit, audit again.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub label: String,
    pub edit: Edit,
    pub(super) is_removal: bool,
    /// It is right only while the brushes within this box stay as they are.
    pub(super) relies_on: Option<Aabb>,
}

impl Finding {
    pub(super) fn on_line(world: &World, line: LineId, fault: Fault) -> Self {
        Self { line: Some(line), problem: world.problem_at(line, fault), fix: None }
    }

    pub(super) fn on_world(world: &World, fault: Fault) -> Self {
        fault.at(world.file(), 1, "").into()
    }

    /// If it is on an expanded line, puts it on the prefab's. No fix can change an expanded line.
    pub(super) fn move_to_prefab(&mut self, world: &World) {
        if let Some(origin) = self.line.and_then(|line| world.prefabs().origin(line)) {
            let line = origin.prefab.block().map(|_| origin.part);
            *self = Self { line, problem: origin.blame_prefab(self.problem.clone(), world.document()), fix: None };
        }
    }

    /// As [`Self::move_to_prefab`], to the line of the instance.
    pub(super) fn move_to_instance(&mut self, world: &World) {
        if let Some(origin) = self.line.and_then(|line| world.prefabs().origin(line)) {
            let problem = origin.blame_instance(self.problem.clone(), world.document());
            *self = Self { line: Some(origin.root), problem, fix: None };
        }
    }

    pub(super) fn fixed_by(self, label: impl Into<String>, write: impl FnOnce(&mut Edit)) -> Self {
        let mut edit = Edit::default();
        write(&mut edit);
        Self { fix: Some(Fix { label: label.into(), edit, is_removal: false, relies_on: None }), ..self }
    }

    pub(super) fn fixed_by_removal(self) -> Self {
        let Some(line) = self.line else { return self };
        let finding = self.fixed_by("Remove the line", |edit| _ = edit.remove(line));
        Self { fix: finding.fix.map(|fix| Fix { is_removal: true, ..fix }), ..finding }
    }

    /// Has the fix withheld while a brush within `bounds` has a fault of its own, or a line cannot be read.
    pub(super) fn relying_on(self, bounds: Aabb) -> Self {
        Self { fix: self.fix.map(|fix| Fix { relies_on: Some(bounds), ..fix }), ..self }
    }

    /// Puts the word that the hint suggests, if it suggests one, in the place of the underlined word.
    pub(super) fn fixed_by_respelling(self) -> Self {
        let Problem { fault, source, .. } = &self.problem;
        let (Some(line), Some(meant)) = (self.line, fault.suggestion()) else { return self };
        let Some(token) = source.get(fault.span.clone()) else { return self };
        // A face's prefix stays, and so does the key of a value.
        let kept = match fault.rule {
            "unknown-key" if token.to_ascii_lowercase().starts_with("face") => token.find('_'),
            _ => token.find('='),
        };
        let label = format!("Write `{meant}`");
        let mut text = source.clone();
        text.replace_range(fault.span.start + kept.map_or(0, |at| at + 1)..fault.span.end, meant);
        self.fixed_by(label, |edit| _ = edit.replace(line, &text))
    }

    /// There is no fix if the writer refuses the change.
    pub(super) fn fixed_by_writing(
        self,
        label: impl Into<String>,
        change: impl FnOnce(&mut LineWriter) -> Result<&mut LineWriter, WriteError>,
    ) -> Self {
        let changed = LineWriter::edit(&self.problem.source).and_then(|mut writer| change(&mut writer).cloned());
        match (self.line, changed) {
            (Some(line), Ok(writer)) => self.fixed_by(label, |edit| _ = edit.replace(line, writer.text())),
            _ => self,
        }
    }
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Self {
        Self { line: None, problem, fix: None }
    }
}
