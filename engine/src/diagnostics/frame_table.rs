//! A run's frames as columns, and the CSV that holds them.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Frame, Percentiles, Profiler, mean, statistics::frames_per_second};
use crate::camera::Pose;

pub(super) const PROGRAM: &str = "Ozone";
pub(super) const SCOPE_PREFIX: &str = "scope.";
pub(super) const COUNTER_PREFIX: &str = "counter.";
/// A camera has a column for each number, because a spreadsheet takes `-5,3,2` for a formula.
pub(super) const VIEW_COLUMNS: [&str; 7] =
    ["view.step", "view.world", "view.x", "view.y", "view.z", "view.yaw", "view.pitch"];
/// These keys share the line of `frames=`.
const RUN_KEYS: [&str; 2] = ["warmup", "phase"];

/// A scope's inclusive milliseconds or a counter's value, for each frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub values: Vec<f64>,
}

impl Column {
    pub fn mean(&self) -> f64 {
        mean(self.values.iter().copied())
    }

    pub fn percentiles(&self) -> Percentiles {
        Percentiles::of(self.values.iter().copied())
    }
}

/// Where a frame of a recording was seen from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameView {
    /// How many of the recording's steps had been played.
    pub step: u64,
    pub world: String,
    pub camera: Pose,
}

impl FrameView {
    /// In the order of [`VIEW_COLUMNS`].
    fn cells(&self) -> Vec<String> {
        let Pose { eye, yaw, pitch } = self.camera;
        let camera = [eye.x, eye.y, eye.z, yaw, pitch].map(|number| format!("{number:.3}"));
        [self.step.to_string(), as_text(&self.world)].into_iter().chain(camera).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameTable {
    /// What wrote the table, as its first line gives it: `Ozone build=0.1.0`.
    pub program: String,
    pub metadata: Vec<(String, String)>,
    /// Each row's frame number. Every column is as long as this.
    pub frames: Vec<u64>,
    pub ms: Vec<f64>,
    pub scopes: Vec<Column>,
    pub counters: Vec<Column>,
    /// One for each row of a timed recording, and otherwise none.
    pub views: Vec<FrameView>,
}

impl Profiler {
    pub fn frame_table(&self, metadata: &[(&str, String)]) -> FrameTable {
        let columns = |names: &[&str], value: fn(&Frame, usize) -> f64| {
            let values = |slot| self.frames().map(|frame| value(frame, slot)).collect();
            names
                .iter()
                .enumerate()
                .map(|(slot, name)| Column { name: name.to_string(), values: values(slot) })
                .collect()
        };
        FrameTable {
            program: format!("{PROGRAM} build={}", env!("CARGO_PKG_VERSION")),
            metadata: metadata.iter().map(|(key, value)| (key.to_string(), value.clone())).collect(),
            frames: (1..=self.frames().len() as u64).collect(),
            ms: self.frames().map(Frame::ms).collect(),
            scopes: columns(self.scope_names(), Frame::inclusive_ms),
            counters: columns(self.counter_names(), |frame, slot| frame.counter(slot) as f64),
            views: Vec::new(),
        }
    }
}

impl FrameTable {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.metadata.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    pub fn scope(&self, name: &str) -> Option<&Column> {
        self.scopes.iter().find(|column| column.name == name)
    }

    pub fn counter(&self, name: &str) -> Option<&Column> {
        self.counters.iter().find(|column| column.name == name)
    }

    pub fn percentiles(&self) -> Percentiles {
        Percentiles::of(self.ms.iter().copied())
    }

    pub fn to_csv(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(self.metadata_lines().into_bytes());
        self.write_rows(&mut writer).expect("rows of equal length go into memory");
        writer.into_inner().expect("memory takes every byte")
    }

    fn metadata_lines(&self) -> String {
        let mut text = format!("# {}", as_text(&self.program));
        let mut on_run_line = false;
        for (key, value) in &self.metadata {
            let shares_line = on_run_line && RUN_KEYS.contains(&key.as_str());
            on_run_line = shares_line || key == "frames";
            text += if shares_line { " " } else { "\n# " };
            text += &as_text(&format!("{key}={value}"));
        }
        text + "\n"
    }

    fn write_rows(&self, writer: &mut csv::Writer<Vec<u8>>) -> csv::Result<()> {
        let scopes = self.scopes.iter().map(|column| format!("{SCOPE_PREFIX}{}", column.name));
        let counters = self.counters.iter().map(|column| format!("{COUNTER_PREFIX}{}", column.name));
        let first = ["frame", "ms", "fps"].map(String::from);
        let view = VIEW_COLUMNS.into_iter().filter(|_| !self.views.is_empty()).map(String::from);
        writer.write_record(first.into_iter().chain(view).chain(scopes).chain(counters))?;
        for (row, (frame, ms)) in self.frames.iter().zip(&self.ms).enumerate() {
            let first = [frame.to_string(), format!("{ms:.4}"), format!("{:.2}", frames_per_second(*ms))];
            let scopes = self.scopes.iter().map(|column| format!("{:.4}", column.values[row]));
            let counters = self.counters.iter().map(|column| format!("{:.0}", column.values[row]));
            let view = self.views.get(row).map(FrameView::cells).unwrap_or_default();
            writer.write_record(first.into_iter().chain(view).chain(scopes).chain(counters))?;
        }
        Ok(())
    }
}

/// Percent-encodes whatever would end a metadata line, open a quoted cell, or start a spreadsheet formula.
fn as_text(line: &str) -> String {
    const BREAKS_THE_LINE: &AsciiSet = &CONTROLS.add(b'%').add(b'"');
    const SEPARATORS: [char; 2] = [',', ';'];
    let mut text = String::new();
    for cell in line.split_inclusive(SEPARATORS) {
        let content = cell.trim_end_matches(SEPARATORS).trim();
        let is_formula = content.starts_with(['=', '+', '-', '@']) && !content.parse().is_ok_and(f64::is_finite);
        for (index, character) in cell.chars().enumerate() {
            let unsafe_set = if is_formula && index == 0 { NON_ALPHANUMERIC } else { BREAKS_THE_LINE };
            if character.is_ascii() || character.is_control() {
                text.extend(utf8_percent_encode(character.encode_utf8(&mut [0; 4]), unsafe_set));
            } else {
                text.push(character);
            }
        }
    }
    // The reader takes a final comma for a spreadsheet's padding.
    text.strip_suffix(',').map_or(text.clone(), |start| format!("{start}%2C"))
}
