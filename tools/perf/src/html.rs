//! The HTML report: one page, with no script and nothing to fetch. maud escapes every name.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    plot,
    run::{BenchRun, SlowFrame},
    terminal::count,
};

pub fn page(run: &BenchRun, title: &str, top_stutters: usize) -> String {
    let stutters = run.stutters();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) ": frame times" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (title) }
                dl.settings { @for (key, value) in run.settings() { div { dt { (key) } dd { (value) } } } }
                (headline(run, stutters.len()))
                section { h2 { "Frame time" } div.scroll { (plot::frame_times(run, &stutters)) } }
                @if !stutters.is_empty() { (stutter_table(&stutters, top_stutters)) }
                (scope_table(run))
                (counter_table(run))
            }
        }
    };
    page.into_string()
}

fn headline(run: &BenchRun, stutters: usize) -> Markup {
    let ms = run.frame_ms;
    html! {
        dl.headline {
            div { dt { "FPS at p50" } dd { (format!("{:.1}", ms.fps())) } }
            @for (name, value) in [("p50", ms.p50), ("p95", ms.p95), ("p99", ms.p99), ("max", ms.max)] {
                div { dt { (name) } dd { (format!("{value:.2}")) small { " ms" } } }
            }
            div { dt { "stutters" } dd.bad[stutters > 0] { (stutters) small { " in " (run.table.ms.len()) } } }
        }
    }
}

fn section(title: &str, note: &str, headings: Markup, rows: Markup) -> Markup {
    html! {
        section {
            h2 { (title) }
            p.note { (note) }
            @if !rows.0.is_empty() { div.scroll { table { thead { tr { (headings) } } tbody { (rows) } } } }
        }
    }
}

fn stutter_table(stutters: &[SlowFrame], top: usize) -> Markup {
    let mut note = "Frames over 33 ms and over twice the median, worst first.".to_owned();
    if stutters.len() > top {
        note += &format!(" These are {top} of {}.", stutters.len());
    }
    let rows = html! {
        @for slow in stutters.iter().take(top) {
            tr {
                td.number { (slow.frame) }
                td.number { (format!("{:.2}", slow.ms)) }
                td.number { (format!("{:.1}×", slow.times_median)) }
                td.wide { (slow.blame()) }
            }
        }
    };
    let headings = html! { th.number { "Frame" } th.number { "ms" } th.number { "Of median" } th.wide { "Rose most" } };
    section("Stutters", &note, headings, rows)
}

fn scope_table(run: &BenchRun) -> Markup {
    let scopes = run.scopes();
    let rows = html! {
        @for scope in &scopes {
            @let share = run.share(scope);
            tr {
                td.name { (scope.column.name) }
                td.wide { div.track { div.bar style=(format!("width:{:.1}%", share.min(100.0))) {} } }
                td.number { (format!("{share:.1}%")) }
                @for ms in [scope.mean, scope.spread.p95, scope.spread.max] { td.number { (format!("{ms:.3}")) } }
                td { (plot::sparkline(&scope.column.values, scope.spread.max)) }
            }
        }
    };
    let headings = html! {
        th { "Scope" } th colspan="2" { "Share of the mean frame" }
        @for name in ["Mean ms", "p95 ms", "Max ms"] { th.number { (name) } }
        th { "Over the run" }
    };
    let note = if scopes.is_empty() {
        "This run recorded no scopes."
    } else {
        "A scope includes the scopes inside it, so the shares can add up to more than 100%."
    };
    section("Split by scope", note, headings, rows)
}

fn counter_table(run: &BenchRun) -> Markup {
    let rows = html! {
        @for counter in run.counters() {
            tr {
                td.name { (counter.column.name) }
                td.number { (count(counter.mean)) }
                td.number { (count(counter.spread.max)) }
                td.wide { (plot::sparkline(&counter.column.values, counter.spread.max)) }
            }
        }
    };
    let headings = html! { th { "Counter" } th.number { "Mean" } th.number { "Max" } th { "Over the run" } };
    section("Counters", "Per frame. Those that stayed at zero are left out.", headings, rows)
}
