//! Plain text for a terminal or a pipe.

use std::{
    io::{self, Write},
    time::Duration,
};

use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use ozone_engine::cli::{ignoring_closed_pipe, printable};

/// Prints the sections that have content, with a blank line between them.
pub fn print(sections: &[String]) -> io::Result<()> {
    let filled: Vec<_> = sections.iter().map(String::as_str).filter(|section| !section.is_empty()).collect();
    ignoring_closed_pipe(writeln!(io::stdout(), "{}", filled.join("\n\n")))
}

/// Aligned columns, or nothing if there are no rows. A heading that starts with `>` marks a column of numbers.
pub fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(headings.map(|heading| printable(heading.trim_start_matches('>'))));
    table.add_rows(rows.into_iter().map(|row| row.map(|cell| printable(&cell))));
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((0, 3));
        column.set_cell_alignment(if heading.starts_with('>') { CellAlignment::Right } else { CellAlignment::Left });
    }
    if table.is_empty() { String::new() } else { table.trim_fmt() }
}

pub fn failed_row<const N: usize>(name: &str) -> [String; N] {
    std::array::from_fn(|column| [name, "failed"].get(column).copied().unwrap_or_default().to_owned())
}

pub fn progress_bar(runs: usize) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}")?;
    let bar = ProgressBar::new(runs as u64).with_style(style);
    bar.enable_steady_tick(Duration::from_secs(1));
    Ok(bar)
}

/// Whole numbers lose their `.0`.
pub fn count(value: f64) -> String {
    format!("{value:.1}").trim_end_matches(".0").to_owned()
}

/// How far `after` is from `before`, in percent.
pub fn change(before: f64, after: f64) -> String {
    if before == after {
        "0%".to_owned()
    } else if before == 0.0 {
        "new".to_owned()
    } else {
        format!("{:+.1}%", (after / before - 1.0) * 100.0)
    }
}
