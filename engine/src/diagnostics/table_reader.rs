//! Reads a frame table, ours or the original's, by column name.

use csv::StringRecord;
use percent_encoding::percent_decode_str;

use super::{
    Column, FrameTable, FrameView, HISTORY,
    frame_table::{COUNTER_PREFIX, PROGRAM, SCOPE_PREFIX, VIEW_COLUMNS},
};
use crate::{
    camera::Pose,
    text::{self, NotText},
};

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("the file is empty")]
    Empty,
    #[error("the file has no frames; it may be cut off")]
    NoFrames,
    #[error("line {line}: this is not a frame table: expected a header with `frame` and `ms` columns, found {found}")]
    Foreign { line: u64, found: String },
    #[error(
        "line {line}: `{column}` is {found}, but this table has `{decimal_mark}` before decimals, and no mark between thousands"
    )]
    MixedMarks { line: u64, column: String, found: String, decimal_mark: char },
    #[error("line {line}: the header names `{name}` twice")]
    RepeatedColumn { line: u64, name: String },
    #[error("line {line}: the row is cut off: it has {found} of {expected} values")]
    ShortRow { line: u64, found: usize, expected: usize },
    #[error("line {line}: the row has {found} values, but the header has {expected} columns")]
    LongRow { line: u64, found: usize, expected: usize },
    #[error("line {line}: `{column}` is {found}; expected a number, zero or more, written like 12 or 12.5")]
    NotANumber { line: u64, column: String, found: String },
    #[error("line {line}: a second run starts here; keep one run in a file")]
    SecondRun { line: u64 },
    #[error("the file is cut off: it has {found} of the {expected} frames that its `frames=` line promises")]
    MissingFrames { found: usize, expected: usize },
    #[error("this is not a frame table: {0}")]
    Csv(#[from] csv::Error),
    #[error(transparent)]
    NotText(#[from] NotText),
}

enum ColumnRole {
    Frame,
    Ms,
    Scope(usize),
    Counter(usize),
    Step,
    World,
    /// One of x, y, z, yaw and pitch.
    Camera(usize),
    Ignored,
}

struct Header {
    columns: Vec<(String, ColumnRole)>,
    /// A spreadsheet that separates with semicolons or tabs may write either. The first number with one decides.
    decimal_mark: Option<char>,
}

fn is_header<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let has = |name| cells.clone().any(|cell| cell.trim().trim_matches('"').eq_ignore_ascii_case(name));
    has("frame") && has("ms")
}

impl FrameTable {
    /// The table that comes back has at least one frame.
    pub fn from_csv(bytes: &[u8]) -> Result<Self, TableError> {
        let text = text::decode(bytes)?;
        let separates =
            |line: &str| [b',', b';', b'\t'].into_iter().find(|mark| is_header(line.split(char::from(*mark))));
        let separator = text.lines().find_map(separates);
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator.unwrap_or(b','));
        let mut table = Self::default();
        let mut header = None;
        let mut blank = true;
        for record in builder.from_reader(text.as_bytes()).records() {
            let record = record?;
            if record.iter().all(|cell| cell.trim().is_empty()) {
                continue;
            }
            blank = false;
            let line = record.position().map_or(0, |position| line_at(text.as_bytes(), position));
            let first = record[0].trim_start();
            match &mut header {
                _ if first.starts_with('#') => table.read_metadata(&record),
                Some(header) => table.read_row(header, &record, line)?,
                None if is_header(Vec::from_iter(&record).into_iter()) => {
                    let decimal_mark = (separator == Some(b',')).then_some('.');
                    header = Some(Header { columns: table.read_header(&record, line)?, decimal_mark });
                }
                // A title above the header.
                None if separator.is_some() && first.trim_end().parse::<f64>().is_err() => {}
                None => return Err(TableError::Foreign { line, found: excerpt(&Vec::from_iter(&record).join(",")) }),
            }
        }
        if table.ms.is_empty() {
            return Err(if blank { TableError::Empty } else { TableError::NoFrames });
        }
        table.check_length()?;
        Ok(table)
    }

    fn read_metadata(&mut self, record: &StringRecord) {
        let whole = record.iter().collect::<Vec<_>>().join(",");
        // A spreadsheet pads every line to the width of the table.
        let text = whole.trim().trim_start_matches('#').trim_end_matches(',').trim();
        let pairs = if text.starts_with("frames=") { text.split_whitespace().collect() } else { vec![text] };
        for pair in pairs {
            match pair.split_once('=') {
                Some((key, value)) if !key.trim().contains(' ') => self.metadata.push((decode(key), decode(value))),
                _ if self.program.is_empty() => self.program = decode(pair),
                _ => {}
            }
        }
    }

    fn read_header(&mut self, record: &StringRecord, line: u64) -> Result<Vec<(String, ColumnRole)>, TableError> {
        let mut columns: Vec<(String, ColumnRole)> = Vec::new();
        let mut seen = std::collections::HashSet::new();
        for name in record.iter().map(str::trim) {
            let add = |columns: &mut Vec<Column>, prefix: &str| {
                columns.push(Column { name: name[prefix.len()..].to_owned(), values: Vec::new() });
                columns.len() - 1
            };
            let lower_case = name.to_ascii_lowercase();
            let role = match lower_case.as_str() {
                "frame" => ColumnRole::Frame,
                "ms" => ColumnRole::Ms,
                name if name.starts_with(SCOPE_PREFIX) => ColumnRole::Scope(add(&mut self.scopes, SCOPE_PREFIX)),
                name if name.starts_with(COUNTER_PREFIX) => {
                    ColumnRole::Counter(add(&mut self.counters, COUNTER_PREFIX))
                }
                name => match VIEW_COLUMNS.iter().position(|known| *known == name) {
                    Some(0) => ColumnRole::Step,
                    Some(1) => ColumnRole::World,
                    Some(place) => ColumnRole::Camera(place - 2),
                    None => ColumnRole::Ignored,
                },
            };
            if !matches!(role, ColumnRole::Ignored) && !seen.insert(lower_case) {
                return Err(TableError::RepeatedColumn { line, name: name.to_owned() });
            }
            columns.push((name.to_owned(), role));
        }
        Ok(columns)
    }

    fn read_row(&mut self, header: &mut Header, record: &StringRecord, line: u64) -> Result<(), TableError> {
        let Header { columns, decimal_mark } = header;
        let found = record.len();
        let expected = columns.len();
        if record[0].trim() == columns[0].0 {
            return Err(TableError::SecondRun { line });
        }
        if columns.iter().skip(found).any(|(name, _)| !name.is_empty()) {
            return Err(TableError::ShortRow { line, found, expected });
        }
        if record.iter().skip(expected).any(|cell| !cell.trim().is_empty()) {
            return Err(TableError::LongRow { line, found, expected });
        }
        let (mut step, mut world, mut camera) = (None, None, [None; 5]);
        for ((name, role), cell) in columns.iter().zip(record) {
            let least = if matches!(role, ColumnRole::Camera(_)) { f64::MIN } else { 0.0 };
            let mut number = || {
                let mark = cell.chars().find(|letter| matches!(letter, '.' | ','));
                if let Some(decimal_mark) =
                    mark.map(|mark| *decimal_mark.get_or_insert(mark)).filter(|own| Some(*own) != mark)
                {
                    return Err(TableError::MixedMarks {
                        line,
                        column: name.clone(),
                        found: excerpt(cell),
                        decimal_mark,
                    });
                }
                let number = cell
                    .trim()
                    .replace(',', ".")
                    .parse()
                    .ok()
                    .filter(|number| (least..=u64::MAX as f64).contains(number));
                number.ok_or_else(|| TableError::NotANumber { line, column: name.clone(), found: excerpt(cell) })
            };
            match role {
                ColumnRole::Frame => self.frames.push(number()? as u64),
                ColumnRole::Ms => self.ms.push(number()?),
                ColumnRole::Scope(index) => self.scopes[*index].values.push(number()?),
                ColumnRole::Counter(index) => self.counters[*index].values.push(number()?),
                ColumnRole::Step => step = Some(number()? as u64),
                ColumnRole::World => world = Some(decode(cell)),
                ColumnRole::Camera(index) => camera[*index] = Some(number()?),
                ColumnRole::Ignored => {}
            }
        }
        if let (Some(step), Some(world), [Some(x), Some(y), Some(z), Some(yaw), Some(pitch)]) = (step, world, camera) {
            self.views.push(FrameView { step, world, camera: Pose { eye: [x, y, z].into(), yaw, pitch } });
        }
        Ok(())
    }

    fn check_length(&self) -> Result<(), TableError> {
        let Some(mut expected) = self.get("frames").and_then(|frames| frames.parse::<usize>().ok()) else {
            return Ok(());
        };
        // The original writes only what its ring holds, however many frames it ran.
        if !self.program.starts_with(PROGRAM) {
            expected = expected.min(HISTORY);
        }
        let found = self.ms.len();
        if found < expected { Err(TableError::MissingFrames { found, expected }) } else { Ok(()) }
    }
}

fn decode(text: &str) -> String {
    percent_decode_str(text.trim()).decode_utf8_lossy().into_owned()
}

/// A record's position is where the last one ended, which is before any blank lines.
fn line_at(bytes: &[u8], position: &csv::Position) -> u64 {
    position.line() + bytes.iter().skip(position.byte() as usize).take_while(|byte| **byte == b'\n').count() as u64
}

/// Enough of a value to recognise it, safe to print.
fn excerpt(text: &str) -> String {
    let start: String = text.trim().chars().take(60).collect();
    if start.is_empty() { "empty".to_owned() } else { format!("`{}`", start.replace(char::is_control, "?")) }
}
