//! Reads a frame table, ours or the original's, by column name.

use csv::StringRecord;
use percent_encoding::percent_decode_str;

use super::{
    Column, FrameTable, HISTORY,
    frame_table::{COUNTER_PREFIX, PROGRAM, SCOPE_PREFIX},
};

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("the file is empty")]
    Empty,
    #[error("the file has no frames; it may be cut off")]
    NoFrames,
    #[error("line {line}: this is not a frame table: expected a header with `frame` and `ms` columns, found {found}")]
    Foreign { line: u64, found: String },
    #[error("line {line}: the columns are separated by {separator}; save the file with commas and decimal points")]
    Separator { line: u64, separator: &'static str },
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
}

enum Role {
    Frame,
    Ms,
    Scope(usize),
    Counter(usize),
    Ignored,
}

impl FrameTable {
    /// The table that comes back has at least one frame.
    pub fn from_csv(bytes: &[u8]) -> Result<Self, TableError> {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(bytes);
        let mut table = Self::default();
        let mut columns: Option<Vec<(String, Role)>> = None;
        let mut blank = true;
        for record in reader.records() {
            let record = record?;
            if record.iter().all(|cell| cell.trim().is_empty()) {
                continue;
            }
            blank = false;
            let line = record.position().map_or(0, |position| line_at(bytes, position));
            match &columns {
                _ if record[0].trim_start().starts_with('#') => table.read_metadata(&record),
                None => columns = Some(table.read_header(&record, line)?),
                Some(columns) => table.read_row(columns, &record, line)?,
            }
        }
        if table.ms.is_empty() {
            return Err(if blank { TableError::Empty } else { TableError::NoFrames });
        }
        table.check_length()?;
        Ok(table)
    }

    fn read_metadata(&mut self, record: &StringRecord) {
        let decode = |text: &str| percent_decode_str(text.trim()).decode_utf8_lossy().into_owned();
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

    fn read_header(&mut self, record: &StringRecord, line: u64) -> Result<Vec<(String, Role)>, TableError> {
        let mut columns: Vec<(String, Role)> = Vec::new();
        let mut seen = std::collections::HashSet::new();
        for name in record.iter().map(str::trim) {
            let add = |columns: &mut Vec<Column>, prefix: &str| {
                columns.push(Column { name: name[prefix.len()..].to_owned(), values: Vec::new() });
                columns.len() - 1
            };
            let lower_case = name.to_ascii_lowercase();
            let role = match lower_case.as_str() {
                "frame" => Role::Frame,
                "ms" => Role::Ms,
                name if name.starts_with(SCOPE_PREFIX) => Role::Scope(add(&mut self.scopes, SCOPE_PREFIX)),
                name if name.starts_with(COUNTER_PREFIX) => Role::Counter(add(&mut self.counters, COUNTER_PREFIX)),
                _ => Role::Ignored,
            };
            if !matches!(role, Role::Ignored) && !seen.insert(lower_case) {
                return Err(TableError::RepeatedColumn { line, name: name.to_owned() });
            }
            columns.push((name.to_owned(), role));
        }
        if seen.contains("frame") && seen.contains("ms") {
            return Ok(columns);
        }
        let found = record.iter().collect::<Vec<_>>().join(",");
        Err(
            match [("frame;", "semicolons"), ("frame\t", "tabs")].into_iter().find(|(start, _)| found.contains(start)) {
                Some((_, separator)) => TableError::Separator { line, separator },
                None => TableError::Foreign { line, found: excerpt(&found) },
            },
        )
    }

    fn read_row(&mut self, columns: &[(String, Role)], record: &StringRecord, line: u64) -> Result<(), TableError> {
        let (found, expected) = (record.len(), columns.len());
        if record[0].trim() == columns[0].0 {
            return Err(TableError::SecondRun { line });
        }
        if columns.iter().skip(found).any(|(name, _)| !name.is_empty()) {
            return Err(TableError::ShortRow { line, found, expected });
        }
        if record.iter().skip(expected).any(|cell| !cell.trim().is_empty()) {
            return Err(TableError::LongRow { line, found, expected });
        }
        for ((name, role), cell) in columns.iter().zip(record) {
            let number = || {
                let number = cell.trim().parse().ok().filter(|number| (0.0..=u64::MAX as f64).contains(number));
                number.ok_or_else(|| TableError::NotANumber { line, column: name.clone(), found: excerpt(cell) })
            };
            match role {
                Role::Frame => self.frames.push(number()? as u64),
                Role::Ms => self.ms.push(number()?),
                Role::Scope(index) => self.scopes[*index].values.push(number()?),
                Role::Counter(index) => self.counters[*index].values.push(number()?),
                Role::Ignored => {}
            }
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

/// A record's position is where the last one ended, which is before any blank lines and the LF of a CRLF.
fn line_at(bytes: &[u8], position: &csv::Position) -> u64 {
    let line_ends = bytes.iter().skip(position.byte() as usize).take_while(|byte| matches!(byte, b'\r' | b'\n'));
    position.line() + line_ends.filter(|byte| **byte == b'\n').count() as u64
}

/// Enough of a value to recognise it, safe to print.
fn excerpt(text: &str) -> String {
    let start: String = text.trim().chars().take(60).collect();
    if start.is_empty() { "empty".to_owned() } else { format!("`{}`", start.replace(char::is_control, "?")) }
}
