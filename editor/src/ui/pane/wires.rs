//! Paints the wires over a pane, as arrows of one size whatever the zoom.

use std::sync::Arc;

use eframe::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use glam::DVec2;
use ozone_engine::{
    document::LineId,
    profile_scope,
    world::{WireKind, Wiring},
};
use rustc_hash::FxHashMap;

use crate::{
    edit::rounded,
    session::{ArrowEnd, ArrowTip, Session, WireArrow},
    ui::{theme, widgets},
    view::{Ray, Viewport, cast, icons::ICON_RADIUS},
};

/// In points.
const HEAD: f32 = 9.0;
const CLEARANCE: f32 = ICON_RADIUS as f32 + 1.0;
/// An arrow longer than this has a second head halfway, for when its end is out of view.
const LONG_ARROW: f32 = 160.0;
/// The arrow of a wire that leads to no place. Each further one of the same thing lies a step lower.
const STUB: Vec2 = vec2(38.0, 26.0);
const STUB_STEP: Vec2 = vec2(0.0, 16.0);
/// In 3D, an end counts as hidden from this many units away, and when a wall is this far in front of it.
const FARTHEST_SEEN: f64 = 120.0;
const WALL_DEPTH: f64 = 0.75;
/// Of a wire that is not selected, one whose ends are both hidden, and a part's wire to its mover.
const PLAIN_OPACITY: f32 = 0.75;
const HIDDEN_OPACITY: f32 = 0.16;
const PART_OPACITY: f32 = 0.45;
/// With more, the names would cover each other.
const MOST_LABELS: usize = 24;

#[derive(Default)]
pub struct ArrowCache {
    made_from: Option<Arc<Wiring>>,
    arrows: Vec<WireArrow>,
}

fn colour_of(kind: WireKind) -> Color32 {
    match kind {
        WireKind::Target | WireKind::Def => theme::SIGNAL,
        WireKind::Remove => theme::ERROR,
        WireKind::Destination => Color32::from_rgb(200, 150, 255),
        WireKind::Follow | WireKind::Patrol | WireKind::Next => Color32::from_rgb(255, 150, 200),
        WireKind::PartOf => Color32::from_rgb(214, 170, 120),
    }
}

impl ArrowCache {
    pub fn paint(&mut self, painter: &Painter, session: &Session, viewport: &Viewport) {
        profile_scope!("ed.wires");
        let wiring = session.world().wiring();
        if !self.made_from.as_ref().is_some_and(|known| Arc::ptr_eq(known, wiring)) {
            *self = Self { made_from: Some(wiring.clone()), arrows: session.wire_arrows() };
        }
        let mut pane = WirePainter { painter, session, viewport, stubs: FxHashMap::default(), labels: Vec::new() };
        self.arrows.iter().for_each(|arrow| pane.wire(arrow));
        for (at, anchor, text, colour) in pane.labels.into_iter().take(MOST_LABELS) {
            widgets::tag(painter, at, anchor, &text, 10.5, colour);
        }
    }
}

struct WirePainter<'a> {
    painter: &'a Painter,
    session: &'a Session,
    viewport: &'a Viewport,
    /// How many each thing has so far.
    stubs: FxHashMap<Option<LineId>, f32>,
    labels: Vec<(Pos2, Align2, String, Color32)>,
}

impl WirePainter<'_> {
    fn place(&self, at: DVec2) -> Pos2 {
        self.painter.clip_rect().min + vec2(at.x as f32, at.y as f32)
    }

    fn is_selected(&self, end: ArrowEnd) -> bool {
        end.line.is_some_and(|line| self.session.is_selected(line))
    }

    fn is_hidden(&self, end: ArrowEnd) -> bool {
        end.line.is_some_and(|line| self.session.is_hidden(line) || self.viewport.slices_away(self.session, line))
    }

    /// Whether it is near and in front of the walls. A mover's own parts do not hide it.
    fn is_seen(&self, end: ArrowEnd) -> bool {
        let eye = self.viewport.camera.eye;
        let distance = eye.distance(end.at);
        let ray = Ray { origin: eye, direction: (end.at - eye).normalize_or_zero() };
        let is_wall = |line| Some(self.session.main_line(line)) != end.line;
        let is_clear = || cast::nearest_face(self.session, ray, distance - end.radius - WALL_DEPTH, &is_wall).is_none();
        self.viewport.flat_axis().is_some()
            || distance < FARTHEST_SEEN && self.viewport.depth(end.at) > 0.0 && is_clear()
    }

    fn wire(&mut self, wire: &WireArrow) {
        match wire.to {
            _ if self.is_hidden(wire.from) => {}
            ArrowTip::Thing(to) if self.is_hidden(to) => {}
            ArrowTip::Thing(to) => self.between(wire, to),
            ArrowTip::Script => self.stub(wire, "script", theme::SIGNAL),
            ArrowTip::Missing => self.stub(wire, "nothing is called", theme::WARNING),
        }
    }

    fn between(&mut self, wire: &WireArrow, to: ArrowEnd) {
        let Some(ends) = self.viewport.project_segment(wire.from.at, to.at) else { return };
        let [tail, tip] = ends.map(|end| self.place(end));
        let shown = Rect::from_two_pos(tail, tip).intersect(self.painter.clip_rect());
        if shown.is_negative() || tail.distance(tip) < 1.0 {
            return;
        }
        let is_selected = self.is_selected(wire.from) || self.is_selected(to);
        let opacity = match () {
            () if is_selected => 1.0,
            () if self.is_seen(wire.from) || self.is_seen(to) => PLAIN_OPACITY,
            () => HIDDEN_OPACITY,
        };
        let colour = colour_of(wire.kind).gamma_multiply(opacity);
        if wire.kind == WireKind::PartOf {
            self.painter.line_segment([tail, tip], Stroke::new(1.0, colour.gamma_multiply(PART_OPACITY)));
            return;
        }
        let stroke = Stroke::new(if is_selected { 2.2 } else { 1.3 }, colour);
        arrow(self.painter, [tail, tip], stroke);
        let has_own_label = to.line.is_some_and(|line| self.session.markers().get(line).is_some());
        let text = match () {
            () if !is_selected || tail.distance(tip) < LONG_ARROW / 2.0 => return,
            () if wire.delay > 0.0 => format!("after {} s", rounded::<2>(wire.delay)),
            () if wire.kind == WireKind::Remove => "removes".to_owned(),
            () if has_own_label => return,
            () => wire.name.clone(),
        };
        self.labels.push((tail.lerp(tip, 0.68), Align2::CENTER_CENTER, text, colour));
    }

    fn stub(&mut self, wire: &WireArrow, what: &str, colour: Color32) {
        let tail = self.viewport.project(wire.from.at).map(|at| self.place(at));
        let Some(tail) = tail.filter(|tail| self.painter.clip_rect().contains(*tail)) else { return };
        let is_selected = self.is_selected(wire.from);
        if !is_selected && !self.is_seen(wire.from) {
            return;
        }
        let earlier = self.stubs.entry(wire.from.line).or_default();
        let tip = tail + STUB + STUB_STEP * *earlier;
        *earlier += 1.0;
        arrow(self.painter, [tail, tip], Stroke::new(1.3, colour));
        let text = match wire.to {
            _ if is_selected => format!("{what} {}", wire.name),
            ArrowTip::Missing => format!("{}?", wire.name),
            _ => what.to_owned(),
        };
        self.labels.push((tip - vec2(4.0, 4.0), Align2::LEFT_CENTER, text, colour));
    }
}

/// It stops short of the icon at its tip.
pub fn arrow(painter: &Painter, [tail, tip]: [Pos2; 2], stroke: Stroke) {
    let way = (tip - tail).normalized();
    let quarter = tail.distance(tip) / 4.0;
    let tip = tip - way * CLEARANCE.min(quarter);
    let back = -way * (HEAD + stroke.width).min(quarter);
    let head = |tip: Pos2| vec![tip, tip + back + back.rot90() * 0.4, tip + back - back.rot90() * 0.4];
    // The dark edge keeps it legible over a bright wall.
    let edge = Color32::from_black_alpha(stroke.color.a() / 2);
    painter.line_segment([tail, tip + back], Stroke::new(stroke.width + 2.0, edge));
    painter.line_segment([tail, tip + back], stroke);
    let halfway = (tail.distance(tip) > LONG_ARROW).then(|| tail.lerp(tip, 0.5));
    for tip in halfway.into_iter().chain([tip]) {
        painter.add(Shape::convex_polygon(head(tip), stroke.color, Stroke::NONE));
    }
}
