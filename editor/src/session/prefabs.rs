//! Making a prefab of the selection, and parting instances from their prefab.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use ozone_engine::{
    document::{ArgId, Edit, Kind, LineId, LineWriter, Op},
    geometry::Aabb,
    prefab::{Prefab, PrefabInstance, can_be_part},
    world::{Wire, WiredObject},
};
use rustc_hash::FxHashSet;

use super::{Session, groups::tag_for};
use crate::edit::{POSITION, put_triple, unused_name};

const MAKE: &str = "Make a prefab";

impl Session {
    /// Puts an instance of a new prefab in the selection's place, and returns the prefab's name. Its origin is under
    /// the middle of the selection, where `snap` puts that.
    pub fn make_prefab(&mut self, snap: impl Fn(DVec3) -> DVec3) -> Result<String> {
        let mut lines = self.selected();
        lines.retain(|line| self.kind(*line).is_some_and(can_be_part) && self.bounds(*line).is_some());
        let last = *lines.last().context("select the brushes and things that the prefab is to hold")?;
        let name = self.unused_prefab_name("prefab1");
        let bounds = self.bounds_of_solids(&lines);
        let mut instance = LineWriter::new(Kind::Instance);
        instance.set_text(ArgId::Prefab, &name)?;
        put_triple(&mut instance, POSITION, snap(bounds.centre()).with_z(bounds.min.z))?;

        let (body, group) = self.body_for(&lines, &instance)?;
        let incoming = self.wires_into(&lines)?;
        let instance_name = self.fresh_name(&name);
        if !incoming.is_empty() {
            instance.set_text(ArgId::Name, &instance_name)?;
        }
        self.step(MAKE, |session| {
            for (source, wire, keeps_old) in incoming {
                session.redirect_wire(source, &wire, Some(&format!("{instance_name}.{}", wire.to)), keeps_old)?;
            }
            session.add_block(&name, &body);
            // Where the last one was, its cutters still cut all that they did.
            let mut edit = Edit::default();
            for text in tag_for(&group).into_iter().chain([instance.text().to_owned()]) {
                edit.insert(Some(last), &text);
            }
            lines.iter().for_each(|line| session.remove_with_tag(&mut edit, *line));
            session.apply_and_select(MAKE, edit);
            Ok(name)
        })
    }

    /// Or, if there are none among the lines, of all.
    fn bounds_of_solids(&self, lines: &[LineId]) -> Aabb {
        let brushes = lines.iter().flat_map(|line| self.with_placed(*line)).filter_map(|line| self.world.brush(line));
        let solids = Aabb::enclosing(brushes.filter(|brush| brush.op() == Op::Add).map(|brush| brush.bounds()));
        if solids.is_empty() { Aabb::enclosing(lines.iter().filter_map(|line| self.bounds(*line))) } else { solids }
    }

    /// The lines as the instance's prefab has them, and the group that the instance is in.
    fn body_for(&self, lines: &[LineId], instance: &LineWriter) -> Result<(Vec<String>, Vec<String>)> {
        let mut instance = instance.clone();
        // The names of an open instance's lines start with its own, which must come off.
        if let Some(open) = self.open_instance().and_then(|open| self.instance(open)) {
            instance.set_text(ArgId::Name, &open.name)?;
        }
        let instance = PrefabInstance::of(&instance.statement());
        let shared_levels = self.common_group(lines.iter().copied()).len();
        let mut body = Vec::new();
        for line in lines {
            body.extend(tag_for(&self.group_path(*line)[shared_levels..]));
            body.push(instance.unplace(&self.text(*line), None, self.world.assets())?.text().to_owned());
        }
        Ok((body, self.entered_group()))
    }

    /// Each with its source, and whether it also leads to something else.
    fn wires_into(&self, lines: &[LineId]) -> Result<Vec<(LineId, Wire, bool)>> {
        let inside = FxHashSet::from_iter(lines.iter().flat_map(|line| self.with_placed(*line)));
        let wiring = self.world.wiring();
        // A zone keeps its name in an instance.
        let is_inside = |end: &WiredObject| inside.contains(&end.line) && end.kind != Kind::Zone;
        let is_left_behind = |end: &WiredObject| !inside.contains(&end.line) && self.owner(end.line).is_some();
        let mut incoming = Vec::new();
        for source in wiring.objects() {
            for wire in &source.wires {
                let comes_in = !inside.contains(&source.line) && wiring.ends(wire).any(is_inside);
                let goes_out = inside.contains(&source.line) && wiring.ends(wire).any(is_left_behind);
                ensure!(
                    self.open_instance().is_none() || !(comes_in || goes_out),
                    "a wire joins the selection to the rest of the open prefab. Select both its ends, or take it out"
                );
                incoming.extend(comes_in.then(|| (source.line, wire.clone(), !wiring.ends(wire).all(is_inside))));
            }
        }
        Ok(incoming)
    }

    /// Replaces each selected instance with its lines, as a group. Instances among those stay instances.
    pub fn unlink(&mut self) -> Result<()> {
        let instances = self.selected_instances();
        ensure!(!instances.is_empty(), "select an instance of a prefab first");
        let mut taken = self.group_names();
        let mut edit = Edit::default();
        for line in instances {
            let prefab = self.prefab_of(line).context("an instance has no prefab, so nothing would be left of it")?;
            let parts = Vec::from_iter(self.parts_of(line));
            let mut outer = self.group_path(line);
            if parts.len() > 1 {
                outer.push(unused_name(&format!("{} 1", prefab.name), |name| taken.contains(name)));
                taken.extend(outer.last().cloned());
            }
            for part in parts {
                let group = tag_for(&[outer.clone(), self.group_path(part)].concat());
                for text in group.into_iter().chain([self.text(part).into_owned()]) {
                    edit.insert(Some(line), &text);
                }
            }
            self.remove_with_tag(&mut edit, line);
        }
        self.step("Unlink", |session| {
            let mut lines = session.apply("Unlink", edit);
            lines.retain(|line| session.kind(*line).is_some());
            session.select([session.selected(), lines].concat());
            Ok(())
        })
    }

    /// Gives the selected instances a copy of their prefab, and returns its name.
    pub fn make_unique(&mut self) -> Result<String> {
        let prefab = self.selected_prefab()?;
        let name = self.unused_prefab_name(&prefab.name);
        let lines = self.selected_instances();
        self.step("Make unique", |session| {
            session.add_block(&name, &prefab.body(session.world.document()));
            session.change("Make unique", &lines, |_, line| Ok(line.set_text(ArgId::Prefab, &name).map(drop)?))?;
            Ok(name)
        })
    }

    /// That of the selected instances or, with none, of the open one.
    pub fn selected_prefab(&self) -> Result<Arc<Prefab>> {
        let mut instances = self.selected_instances();
        instances.extend(self.open_instance().filter(|_| !self.has_selected_instance()));
        let mut names = instances.into_iter().filter_map(|line| self.instance(line)).map(|instance| instance.prefab);
        let name = names.next().context("select an instance of a prefab first")?;
        ensure!(names.all(|other| other.eq_ignore_ascii_case(&name)), "select instances of one prefab");
        self.prefab(&name).with_context(|| format!("there is no prefab `{name}`"))
    }
}
