//! Movers of several parts: finding their lines, and making and unmaking them.

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use ozone_engine::{
    document::{ArgId, Edit, Kind, LineId, LineWriter, Op},
    geometry::{Aabb, TraceRay},
    world::{Brush, MoverSpec, Prop, TraceFilter},
};

use super::Session;
use crate::edit::{POSITION, motion, names, put_triple, rounded};

/// Of a new lift that stands on a floor.
const LIFT_RISE: f64 = 8.0;
/// A new lift goes down to a floor that is between these distances below it.
const LIFT_DROPS: [f64; 2] = [2.0, 256.0];

impl Session {
    /// The mover that a line is, or is a part of.
    pub fn mover_at(&self, line: LineId) -> Option<&MoverSpec> {
        let wiring = self.world.wiring();
        Some(&wiring.movers()[wiring.mover_of(self.world.object_on(line)?)?])
    }

    /// Each once, in the order of the world's list.
    pub fn movers_among(&self, lines: impl IntoIterator<Item = LineId>) -> Vec<&MoverSpec> {
        let wiring = self.world.wiring();
        let mut places = Vec::from_iter(lines.into_iter().filter_map(|l| wiring.mover_of(self.world.object_on(l)?)));
        places.sort_unstable();
        places.dedup();
        places.into_iter().map(|place| &wiring.movers()[place]).collect()
    }

    /// Its own line, and then those of its parts.
    pub fn lines_of_mover(&self, mover: &MoverSpec) -> Vec<LineId> {
        let brushes = mover.brushes.iter().chain(&mover.cutters).copied();
        let parts = brushes.chain(mover.props.iter().filter_map(Prop::mover_id)).filter(|id| *id != mover.id);
        [mover.id].into_iter().chain(parts).filter_map(|id| self.world.line_of(id)).collect()
    }

    /// The line that holds a thing's wiring: for a part, that of its mover or its closed instance.
    pub fn main_line(&self, line: LineId) -> LineId {
        let line = self.mover_at(line).and_then(|mover| self.world.line_of(mover.id)).unwrap_or(line);
        self.owner(line).unwrap_or(line)
    }

    /// The selection in file order, with each mover once in place of its parts.
    pub fn selected_things(&self) -> Vec<LineId> {
        self.in_file_order(self.selection.selected.iter().map(|line| self.main_line(*line)))
    }

    /// Makes the selected brushes and meshes the parts of one mover: of the selected one, or else of a new one.
    /// Returns its id.
    pub fn make_mover(&mut self) -> Result<String> {
        let things = self.selected_things();
        let is_part = |line: &LineId| self.kind(*line).is_some_and(|kind| kind.schema().arg(ArgId::PartOf).is_some());
        let parts = Vec::from_iter(things.iter().copied().filter(is_part));
        let roots = Vec::from_iter(things.iter().copied().filter(|line| self.kind(*line) == Some(Kind::Mover)));
        ensure!(roots.len() <= 1, "select at most one mover, and what is to join it");
        ensure!(!parts.is_empty(), "select the brushes and models that are to move together");
        self.step("Make a mover", |session| {
            let root = match roots.first() {
                Some(root) => *root,
                None => session.add_mover_line(&parts)?,
            };
            for part in &parts {
                session.hand_keys_over(*part, root)?;
            }
            let id = session.writer(root).context("the mover cannot be read")?.statement().text(ArgId::Id).to_owned();
            session.change("Make a mover", &parts, |_, line| names::add(line, ArgId::PartOf, &id))?;
            session.select(session.with_groups(&[root]));
            Ok(id)
        })
    }

    /// The selection rises by its own height when somebody comes near.
    pub fn make_door(&mut self) -> Result<()> {
        let height = self.selection_bounds().context("select the door's brushes first")?.size().z;
        self.make_slide("Make a door", height, None)
    }

    /// The selection carries its rider down to the floor below it or, if it stands on one, up. Returns its travel.
    pub fn make_lift(&mut self) -> Result<f64> {
        let bounds = self.selection_bounds().context("select the lift's brushes first")?;
        let is_floor = |brush: &Brush| brush.is_solid() && !self.is_selected(brush.line());
        let ray = TraceRay { origin: bounds.centre(), direction: DVec3::NEG_Z, reach: LIFT_DROPS[1] };
        let floor = self.world.trace(ray, &TraceFilter { brush: &is_floor, ..TraceFilter::SOLID });
        let drop = floor.map(|floor| bounds.min.z - floor.point.z).filter(|drop| *drop >= LIFT_DROPS[0]);
        let travel = drop.map_or(LIFT_RISE, |drop| -rounded::<3>(drop));
        self.make_slide("Make a lift", travel, Some("ride")).map(|()| travel)
    }

    /// Several things first become one mover.
    fn make_slide(&mut self, name: &'static str, rise: f64, started_by: Option<&str>) -> Result<()> {
        self.step(name, |session| {
            if session.selected_things().len() > 1 {
                session.make_mover()?;
            }
            session.change(name, &session.selected_things(), |_, line| {
                let statement = line.statement();
                ensure!(statement.schema.arg(ArgId::Move).is_some() && statement.op == Op::Add, "select a solid brush");
                drop(statement);
                for key in [ArgId::Turn, ArgId::Spin, ArgId::Follow, ArgId::MoveOn] {
                    line.unset(None, key);
                }
                motion::put_vector(line, ArgId::Move, DVec3::Z * rise)?;
                started_by.map(|word| line.set_text(ArgId::MoveOn, word)).transpose()?;
                Ok(())
            })
        })
    }

    /// Unless a part is a mover already, it rises by its own height, as a `door` does.
    fn add_mover_line(&mut self, parts: &[LineId]) -> Result<LineId> {
        let is_added = |line: &&LineId| self.world.brush(**line).is_none_or(|brush| brush.op() == Op::Add);
        let bounds = Aabb::enclosing(parts.iter().filter(is_added).filter_map(|line| self.bounds(*line)));
        ensure!(!bounds.is_empty(), "a mover needs a part that is not a cutter");
        let pivot = parts.iter().find_map(|part| motion::pivot(&self.writer(*part)?.statement()));
        let mut line = LineWriter::new(Kind::Mover);
        line.set_text(ArgId::Id, &self.fresh_name("mover1"))?;
        put_triple(&mut line, POSITION, pivot.unwrap_or(bounds.centre()))?;
        if parts.iter().all(|part| self.is_fixed_scenery(*part)) {
            motion::put_vector(&mut line, ArgId::Move, DVec3::Z * bounds.size().z)?;
        }
        let mut edit = Edit::default();
        edit.insert(self.with_tag(parts[0]).next(), line.text());
        self.apply("Make a mover", edit).pop().context("the mover could not be added")
    }

    /// A part takes its name, motion and wires from its mover, so those that it had go there.
    fn hand_keys_over(&mut self, part: LineId, root: LineId) -> Result<()> {
        let [Some(old), Some(mover)] = [part, root].map(|line| self.writer(line)) else { return Ok(()) };
        if let (Some(name), Some(_)) = (mover.statement().given_text(ArgId::Name), old.statement().field(ArgId::Name)) {
            self.rename(&[part], ArgId::Name, name)?;
        }
        let old = self.writer(part).unwrap_or(old);
        let mut keys = old.statement().fields;
        keys.retain(|field| Kind::Mover.schema().arg(field.arg.id).is_some_and(|arg| !arg.positional));
        self.change("Make a mover", &[part, root], |id, line| {
            for key in &keys {
                match key.arg.id {
                    arg if id == part => _ = line.unset(None, arg),
                    ArgId::Pivot => {}
                    arg @ (ArgId::Target | ArgId::Remove) => {
                        names::listed(&old.statement(), arg).iter().try_for_each(|name| names::add(line, arg, name))?;
                    }
                    arg if !line.statement().has(arg) => _ = line.set(None, arg, key.value)?,
                    _ => {}
                }
            }
            Ok(())
        })
    }

    /// The parts of the selected movers become fixed again.
    pub fn take_movers_apart(&mut self) -> Result<()> {
        let mut roots = self.selected_things();
        roots.retain(|line| self.kind(*line) == Some(Kind::Mover));
        ensure!(!roots.is_empty(), "select a mover of several parts");
        let movers = self.movers_among(roots.iter().copied());
        let parts = Vec::from_iter(movers.into_iter().flat_map(|mover| self.lines_of_mover(mover).split_off(1)));
        self.step("Take the mover apart", |session| {
            session.change("Take the mover apart", &parts, |_, line| names::write(line, ArgId::PartOf, &[]))?;
            session.remove("Take the mover apart", &roots);
            Ok(())
        })
    }
}
