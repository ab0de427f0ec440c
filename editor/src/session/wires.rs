//! Connecting things, and giving both ends the keys without which the wire would do nothing.

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;
use ozone_engine::{
    document::{ArgId, Kind, LineId, Op},
    prefab::SELF,
    world::{Brush, Motion, Wire, WireKind, WiredObject},
};

use super::Session;
use crate::edit::{catalogue, motion::put_vector, names};

/// A larger brush is more likely a wall that was hit by mistake.
const LARGEST_BUTTON: f64 = 8.0;
/// The share of its thickness by which a new button sinks into its wall.
const BUTTON_TRAVEL: f64 = 0.75;
/// A wall this near behind a button counts.
const WALL_GAP: f64 = 0.05;

/// What is wanted of two things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConnectMode {
    /// Or, to a path node or a destination, the wire that leads there.
    Signal,
    Remove,
    Disconnect,
}

impl Session {
    /// What to call a thing in a sentence.
    pub fn label(&self, line: LineId) -> String {
        self.writer(line).map(|writer| catalogue::label(&writer.statement())).unwrap_or_default()
    }

    fn has_arg(&self, line: LineId, arg: ArgId) -> bool {
        self.kind(line).is_some_and(|kind| kind.schema().arg(arg).is_some())
    }

    /// A brush or a mesh that is built into the world.
    pub fn is_fixed_scenery(&self, line: LineId) -> bool {
        self.has_arg(line, ArgId::PartOf) && self.wired(line).is_none_or(WiredObject::is_fixed_scenery)
    }

    /// Whether a wire can start or end at it as it is. Any part of a closed instance, such as a door's frame, stands
    /// for the whole.
    pub fn takes_wires(&self, line: LineId) -> bool {
        match self.prefab_of(self.main_line(line)) {
            Some(prefab) => prefab.has_name(SELF) || prefab.has_output(),
            None => !self.is_fixed_scenery(line),
        }
    }

    /// Whether it has anything that makes it fire, as it is.
    pub fn fires(&self, line: LineId) -> bool {
        if self.world.prefabs().is_instance(line) {
            return self.prefab_of(line).is_some_and(|prefab| prefab.has_output());
        }
        if !self.has_arg(line, ArgId::PartOf) {
            return self.has_arg(line, ArgId::Target);
        }
        let keys = self.wired(line).and_then(WiredObject::own_mover);
        keys.is_some_and(|keys| keys.motion != Motion::Still || keys.health.is_some() || !keys.activation.is_empty())
    }

    fn check_can_fire(&self, line: LineId) -> Result<()> {
        match self.world.brush(line).filter(|_| self.has_arg(line, ArgId::Target)) {
            _ if self.fires(line) => {}
            Some(brush) if brush.op() != Op::Add => bail!("a cutter cannot fire"),
            Some(brush) => ensure!(
                brush.bounds().size().max_element() <= LARGEST_BUTTON,
                "this brush is too large for a button; make it a mover first"
            ),
            None if self.has_arg(line, ArgId::Health) => bail!("a model fires when it breaks; give it health first"),
            None if self.world.prefabs().is_instance(line) => bail!("nothing in this prefab signals `out`"),
            None => bail!("{} never fires", self.label(line)),
        }
        Ok(())
    }

    /// The wire that would join two things, or why none can.
    pub fn choose_wire(&self, from: LineId, to: LineId, removes: bool) -> Result<WireKind> {
        ensure!(from != to || removes, "choose another thing");
        let [source, end] = [from, to].map(|line| self.kind(line).context("the line cannot be read"));
        let is_added = |line| self.world.brush(line).is_none_or(|brush| brush.op() == Op::Add);
        let kind = match (source?, end?) {
            _ if removes => WireKind::Remove,
            (Kind::Teleporter, Kind::Destination) => return Ok(WireKind::Destination),
            (_, Kind::Destination) => bail!("only a teleporter leads to a destination"),
            (Kind::PathNode, Kind::PathNode) => return Ok(WireKind::Next),
            (Kind::Npc, Kind::PathNode) => return Ok(WireKind::Patrol),
            (_, Kind::PathNode) if self.has_arg(from, ArgId::Follow) && is_added(from) => return Ok(WireKind::Follow),
            (_, Kind::PathNode) => bail!("only a mover, an enemy or another node leads to a path node"),
            _ => WireKind::Target,
        };
        self.check_can_fire(from)?;
        if let Some(prefab) = self.prefab_of(to) {
            ensure!(prefab.has_name(SELF), "nothing in the prefab `{}` has the name `{SELF}`", prefab.name);
        }
        ensure!(!removes || !self.world.prefabs().is_instance(from), "an instance only signals");
        let can_be_named = self.world.prefabs().is_instance(to) || self.has_arg(to, ArgId::Difficulty) && is_added(to);
        ensure!(can_be_named, "{} can be neither signalled nor removed", self.label(to));
        ensure!(removes || !self.is_fixed_scenery(to), "this is fixed in place; make it a mover first");
        Ok(kind)
    }

    /// Does it as one step, and returns what to tell the user.
    pub fn connect(&mut self, sources: &[LineId], to: LineId, mode: ConnectMode) -> Result<String> {
        if mode == ConnectMode::Disconnect {
            return self.disconnect(sources, to);
        }
        let kind_from = |from: &LineId| Ok((*from, self.choose_wire(*from, to, mode == ConnectMode::Remove)?));
        let wires = sources.iter().map(kind_from).collect::<Result<Vec<_>>>()?;
        self.step("Connect", |session| {
            let name = session.ensure_name(to)?;
            let mut message = String::new();
            for (from, kind) in wires {
                let changes = session.add_wire(from, kind, &name)?;
                message = if message.is_empty() { changes } else { message };
            }
            Ok(message)
        })
    }

    pub fn wires_between(&self, from: LineId, to: LineId) -> Vec<Wire> {
        let wires = self.with_placed(from).filter_map(|line| self.wired(line)).flat_map(|source| &source.wires);
        wires
            .filter(|wire| {
                self.world.wiring().ends(wire).any(|end| self.with_instances_above(end.line).any(|line| line == to))
            })
            .cloned()
            .collect()
    }

    fn disconnect(&mut self, sources: &[LineId], to: LineId) -> Result<String> {
        let wires = Vec::from_iter(sources.iter().flat_map(|from| self.wires_between(*from, to)));
        ensure!(!wires.is_empty(), "no wire leads there");
        self.step("Disconnect", |session| {
            for wire in &wires {
                let from = session.world.line_of(wire.from).map(|line| session.owner(line).unwrap_or(line));
                session.remove_wire(from.as_slice(), wire.kind, &wire.to)?;
            }
            Ok(format!("Disconnected {}", wires[0].to))
        })
    }

    pub fn remove_wire(&mut self, sources: &[LineId], kind: WireKind, name: &str) -> Result<()> {
        self.change("Disconnect", sources, |_, line| names::replace(line, kind.arg(), name, None))
    }

    /// Returns what to tell the user.
    pub fn add_wire(&mut self, from: LineId, kind: WireKind, name: &str) -> Result<String> {
        self.step("Connect", |session| {
            let mut message = vec![format!("{} {} {name}", session.label(from), verb(kind))];
            if matches!(kind, WireKind::Target | WireKind::Remove) {
                message.extend(session.prepare_ends(kind, name)?.map(str::to_owned));
                if !session.fires(from) {
                    session.make_button(from)?;
                    message.push("The brush is now a button".to_owned());
                }
            }
            session.change("Connect", &[from], |_, line| names::add(line, kind.arg(), name))?;
            Ok(message.join(". "))
        })
    }

    fn make_button(&mut self, line: LineId) -> Result<()> {
        self.check_can_fire(line)?;
        let travel = self.world.brush(line).and_then(|brush| self.way_into_wall(brush));
        self.change("Connect", &[line], |_, line| {
            put_vector(line, ArgId::Move, travel.unwrap_or_default())?;
            line.set_text(ArgId::MoveOn, "use,touch")?;
            Ok(())
        })
    }

    fn way_into_wall(&self, button: &Brush) -> Option<DVec3> {
        let bounds = button.bounds();
        let thickness = |way: &DVec3| way.abs().dot(bounds.size());
        let has_wall = |way: &DVec3| {
            self.world.solid_at(bounds.centre() + *way * (thickness(way) / 2.0 + WALL_GAP)).is_some_and(Brush::is_fixed)
        };
        let ways = DVec3::AXES.into_iter().flat_map(|axis| [-axis, axis]).filter(has_wall);
        ways.min_by(|a, b| thickness(a).total_cmp(&thickness(b))).map(|way| way * thickness(&way) * BUTTON_TRAVEL)
    }

    /// What already has a signal is left as it has been set up.
    fn prepare_ends(&mut self, kind: WireKind, name: &str) -> Result<Option<&'static str>> {
        let wiring = self.world.wiring().clone();
        let is_signal = |wire: &Wire| matches!(wire.kind, WireKind::Target | WireKind::Def) && wire.to == name;
        if kind == WireKind::Target && wiring.wires().any(is_signal) {
            return Ok(None);
        }
        let mut message = None;
        for end in Vec::from_iter(wiring.named(name).filter(|end| self.is_editable(end.line))) {
            let opens = wiring
                .mover_of(end.id)
                .map(|at| &wiring.movers()[at])
                .is_some_and(|mover| mover.id == end.id && mover.keys.motion.opens());
            self.change("Connect", &[end.line], |_, line| {
                let is_given = |id| line.statement().field_of(None, id).is_some();
                let (changed, effect) = match end.kind {
                    _ if kind == WireKind::Remove && !end.is_fixed_scenery() => return Ok(()),
                    _ if kind == WireKind::Remove => (line.set_number(ArgId::Removable, 1.0), "It is now removable"),
                    Kind::Npc | Kind::Pickup if !is_given(ArgId::Waits) => {
                        (line.set_number(ArgId::Waits, 1.0), "It now waits unseen for the signal")
                    }
                    Kind::Portal if !is_given(ArgId::On) => {
                        (line.set_number(ArgId::On, 0.0), "It is now shut until the signal")
                    }
                    _ if opens && !is_given(ArgId::MoveOn) => {
                        (line.set_text(ArgId::MoveOn, "trigger"), "It now moves only on a signal")
                    }
                    _ => return Ok(()),
                };
                changed?;
                message = Some(effect);
                Ok(())
            })?;
        }
        Ok(message)
    }
}

/// What the source of a wire does to its end.
pub fn verb(kind: WireKind) -> &'static str {
    match kind {
        WireKind::Target => "signals",
        WireKind::Remove => "removes",
        WireKind::Def => "starts",
        WireKind::Destination => "sends to",
        WireKind::Follow => "follows",
        WireKind::Patrol => "patrols from",
        WireKind::Next => "leads to",
        WireKind::PartOf => "is part of",
    }
}
