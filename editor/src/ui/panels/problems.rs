//! What the audit has found, and how the world stands against its budgets.

use eframe::egui::{Align, Atom, Button, Layout, Panel, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use ozone_engine::{
    audit::{Finding, Perf},
    problem::Severity,
};

use crate::{
    EditorCommand, LiveAudit,
    session::Session,
    status::StatusLine,
    ui::{commands::CommandQueue, theme, widgets},
};

pub fn show(
    ui: &mut Ui,
    session: &mut Session,
    live_audit: &LiveAudit,
    status: &mut StatusLine,
    commands: &mut CommandQueue,
) {
    ui.take_available_space();
    let Some(report) = live_audit.report().cloned() else {
        ui.weak("Checking…");
        return;
    };
    if let Some(perf) = &report.perf {
        let panel = Panel::right("budget")
            .resizable(false)
            .exact_size(200.0)
            .frame(eframe::egui::Frame::new().inner_margin(vec2(8.0, 0.0)));
        panel.show(ui, |ui| ScrollArea::vertical().show(ui, |ui| budget(ui, perf)));
    }
    let mut findings: Vec<&Finding> = report.findings.iter().collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.problem.fault.severity));
    widgets::heading(ui, "Problems");
    if findings.is_empty() {
        ui.colored_label(theme::GOOD, "worldcheck finds nothing wrong.");
    }
    ScrollArea::vertical().id_salt("findings").auto_shrink(false).show_rows(
        ui,
        widgets::ROW_HEIGHT,
        findings.len(),
        |ui, rows| {
            for finding in &findings[rows] {
                let size = vec2(ui.available_width() - 8.0, widgets::ROW_HEIGHT);
                ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                    row(ui, session, live_audit, status, commands, finding)
                });
            }
        },
    );
}

fn row(
    ui: &mut Ui,
    session: &mut Session,
    live_audit: &LiveAudit,
    status: &mut StatusLine,
    commands: &mut CommandQueue,
    Finding { line, problem, fix }: &Finding,
) {
    if let Some(fix) = fix {
        let button = Button::new((widgets::glyph(Icon::Wrench, 12.0), "Fix"));
        if ui.add_enabled(live_audit.is_current(session), button).on_hover_text(&fix.label).clicked() {
            session.apply_to_file("Fix", fix.edit.clone());
            status.say(format!("Fixed: {}", fix.label));
        }
    }
    let severity = problem.fault.severity;
    let icon = match severity {
        Severity::Info => Icon::Info,
        Severity::Warning => Icon::TriangleAlert,
        Severity::Error => Icon::CircleX,
    };
    let place = RichText::new(line.map_or(String::new(), |_| problem.line.to_string())).monospace().weak();
    let label = (
        widgets::glyph(icon, 13.0).color(theme::of_severity(severity)),
        place,
        problem.fault.message.as_str(),
        Atom::grow(),
    );
    let button = Button::selectable(line.is_some_and(|line| session.is_selected(line)), label).truncate();
    let response = ui.add_sized([ui.available_width(), widgets::ROW_HEIGHT], button).on_hover_ui(|ui| {
        ui.label(problem.to_string());
        ui.monospace(&problem.source);
    });
    if let Some(line) = line.filter(|line| response.clicked() && session.world().document().line(*line).is_some()) {
        commands.push(EditorCommand::Reveal(line));
    }
}

fn budget(ui: &mut Ui, perf: &Perf) {
    let Perf { cost, budgets, .. } = perf;
    widgets::heading(ui, "Budget");
    ui.spacing_mut().interact_size.y = 14.0;
    for (name, used, budget) in [
        ("Batches", cost.batches, budgets.batches),
        ("Triangles", cost.triangles, budgets.triangles),
        ("Texture MiB", cost.texture_mib().ceil() as usize, budgets.texture_mib),
        ("Lights on a spot", cost.hotspot.lights, budgets.overlapping_lights),
    ] {
        ui.horizontal(|ui| {
            ui.label(RichText::new(name).small().weak());
            let text = RichText::new(format!("{used} / {budget}")).small();
            let colour = if used > budget { theme::WARNING } else { theme::GOOD };
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(text.color(colour)));
        });
    }
    let report = Button::new(RichText::new("Hover for the full report").small()).frame(false);
    ui.add(report).on_hover_ui(|ui| {
        ui.set_max_width(760.0);
        ui.monospace(perf.to_string());
    });
}
