//! The list of earlier versions, with the lines in which the chosen one differs from the open world.

use std::time::SystemTime;

use eframe::egui::{Atom, Button, Color32, Key, Label, RichText, ScrollArea, Ui, vec2};
use ozone_engine::{document::Document, world::WorldSource};
use rustc_hash::FxHashMap;

use super::{theme, widgets};
use crate::{session::Session, storage::KeptVersion};

const LIST_HEIGHT: f32 = 190.0;
const PREVIEW_HEIGHT: f32 = 150.0;
/// Of the lines that come, and of those that go.
const PREVIEW_LINES: usize = 4;

#[derive(Default)]
pub struct VersionList {
    chosen: usize,
    /// Of the chosen version, once it has been read.
    preview: Option<Vec<RichText>>,
}

impl VersionList {
    /// Returns the chosen version.
    pub fn show<'a>(
        &mut self,
        ui: &mut Ui,
        versions: &'a [KeptVersion],
        open: Option<&WorldSource>,
        session: &Session,
    ) -> Option<&'a KeptVersion> {
        ui.heading("Earlier versions");
        if versions.is_empty() {
            ui.label("There are none yet. What you save, save over, reload or discard is kept here.");
            return None;
        }
        ui.weak("Restoring is a step that can be undone. No file changes until you save.");
        let before = self.chosen;
        self.list(ui, versions, open);
        if self.chosen != before {
            self.preview = None;
        }
        let version = &versions[self.chosen];
        let preview = self.preview.get_or_insert_with(|| preview(version, open, session));
        ui.separator();
        ui.vertical(|ui| {
            ui.set_height(PREVIEW_HEIGHT);
            ui.spacing_mut().item_spacing.y = 2.0;
            for line in preview.iter() {
                ui.add(Label::new(line.clone()).truncate());
            }
        });
        Some(version)
    }

    fn list(&mut self, ui: &mut Ui, versions: &[KeptVersion], open: Option<&WorldSource>) {
        let is_pressed = |key| isize::from(ui.input(|input| input.key_pressed(key)));
        let step = is_pressed(Key::ArrowDown) - is_pressed(Key::ArrowUp);
        self.chosen = self.chosen.saturating_add_signed(step).min(versions.len() - 1);
        ScrollArea::vertical().max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for (index, version) in versions.iter().enumerate() {
                    let name = version.source.as_ref().map_or("Untitled".into(), WorldSource::name);
                    let colour = if version.source.as_ref() == open { theme::ACCENT } else { theme::DIM };
                    let label =
                        (RichText::new(name).color(colour), version.reason.label(), Atom::grow(), age(version.kept_at));
                    let row = Button::selectable(index == self.chosen, label)
                        .min_size(vec2(ui.available_width(), widgets::ROW_HEIGHT));
                    let response = ui.add(row).on_hover_text(version.file.display().to_string());
                    if response.clicked() {
                        self.chosen = index;
                    }
                    if step != 0 && index == self.chosen {
                        response.scroll_to_me(None);
                    }
                }
            },
        );
    }
}

/// How long ago, in words.
pub fn age(time: SystemTime) -> String {
    const MINUTE: u64 = 60;
    const HOUR: u64 = 60 * MINUTE;
    const DAY: u64 = 24 * HOUR;
    match time.elapsed().unwrap_or_default().as_secs() {
        seconds if seconds < 2 * MINUTE => format!("{seconds} s ago"),
        seconds if seconds < 2 * HOUR => format!("{} min ago", seconds / MINUTE),
        seconds if seconds < 2 * DAY => format!("{} hours ago", seconds / HOUR),
        seconds => format!("{} days ago", seconds / DAY),
    }
}

fn preview(version: &KeptVersion, open: Option<&WorldSource>, session: &Session) -> Vec<RichText> {
    let kept = match WorldSource::File(version.file.clone()).read() {
        Ok(kept) => kept,
        Err(error) => return vec![RichText::new(error.to_string()).color(theme::ERROR)],
    };
    if version.source.as_ref() != open {
        let world = version.source.as_ref().map_or("an untitled world".into(), |source| source.display_path());
        return vec![
            format!("Restoring it opens {}, with these {} lines.", world.display(), kept.lines().len()).into(),
        ];
    }
    let current = session.world().document();
    let added = lines_only_in(&kept, current);
    let removed = lines_only_in(current, &kept);
    let summary = match (added.len(), removed.len()) {
        (0, 0) => "It has the same lines as the open world.".to_owned(),
        (added, removed) => format!("Lines that restoring it brings back: {added}. Lines that it removes: {removed}."),
    };
    let mut preview = vec![RichText::new(summary)];
    let mut list = |lines: &[String], sign: char, colour: Color32| {
        let shown = lines.iter().take(PREVIEW_LINES);
        preview.extend(shown.map(|line| RichText::new(format!("{sign} {line}")).monospace().color(colour)));
    };
    list(&added, '+', theme::GOOD);
    list(&removed, '-', theme::ERROR);
    preview
}

/// A line that `document` has twice and `other` once is listed once.
fn lines_only_in(document: &Document, other: &Document) -> Vec<String> {
    let mut unmatched = FxHashMap::<_, usize>::default();
    for line in other.written_lines() {
        *unmatched.entry(line.text()).or_default() += 1;
    }
    let mut lines = Vec::new();
    for line in document.written_lines() {
        match unmatched.get_mut(&line.text()) {
            Some(count) if *count > 0 => *count -= 1,
            _ => lines.push(line.text().into_owned()),
        }
    }
    lines
}
