//! Making names up, and changing them without breaking a wire.

use anyhow::{Context, Result, ensure};
use ozone_engine::{
    document::{ArgId, Kind, LineId, LineWriter, parse_line},
    script::DefinitionKind,
    world::{NameUse, Wire, WireKind, WiredObject, names_in},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Session;
use crate::edit::{names, naming, unused_name};

/// The new name of each thing and each link in a copy.
pub(super) type NewNames = FxHashMap<String, String>;

impl Session {
    /// What a line says of its wiring, if anything.
    pub fn wired(&self, line: LineId) -> Option<&WiredObject> {
        self.world.wiring().object(self.world.object_on(line)?)
    }

    /// Those that a new thing must not have, since it would be wired to something at once.
    fn taken_names(&self) -> FxHashSet<&str> {
        let wiring = self.world.wiring();
        let wires = wiring.wires().map(|wire| wire.to.as_str());
        let scripts = self.world.assets().scripts().all().map(|script| script.name.as_str());
        wiring.names().chain(wires).chain(self.links()).chain(self.instance_names()).chain(scripts).collect()
    }

    /// The names of an instance's lines start with its own, as in `east.bars`.
    fn instance_names(&self) -> impl Iterator<Item = &str> {
        let names = self.world.wiring().names().chain(self.links());
        names.flat_map(|name| name.match_indices('.').map(|(dot, _)| &name[..dot]))
    }

    fn links(&self) -> impl Iterator<Item = &str> {
        self.world.wiring().movers().iter().filter_map(|mover| mover.keys.link.as_deref())
    }

    /// `wanted`, or that with another number.
    pub fn fresh_name(&self, wanted: &str) -> String {
        let taken = self.taken_names();
        unused_name(wanted, |name| taken.contains(name))
    }

    /// The name of a thing, which is given one if it has none that a wire can lead to.
    pub fn ensure_name(&mut self, line: LineId) -> Result<String> {
        let mut own = self.wired(line).into_iter().flat_map(|object| &object.names);
        if let Some(name) = own.find(|name| names::check(name).is_ok()) {
            return Ok(name.clone());
        }
        let writer = self.writer(line).context("the line cannot be read")?;
        if writer.statement().kind() != Kind::Instance || !writer.statement().has(ArgId::Name) {
            self.rename(&[line], ArgId::Name, &self.fresh_name(&naming::suggested_name(&writer.statement())))?;
        }
        // An open instance puts its own name in front.
        Ok(self.writer(line).context("the line cannot be read")?.statement().text(ArgId::Name).to_owned())
    }

    /// Whether a wire of this kind to this name would run a script.
    pub fn reaches_script(&self, kind: WireKind, name: &str) -> bool {
        self.world.assets().scripts().get(name).is_some_and(|script| match kind {
            WireKind::Def => true,
            WireKind::Target => {
                script.kind == DefinitionKind::Objective
                    || script.hooks.iter().any(|hook| hook.name.ends_with("signal"))
            }
            _ => false,
        })
    }

    /// Sets the `name` or the `id` of these lines. Each wire that led to one of them still does.
    pub fn rename(&mut self, lines: &[LineId], arg: ArgId, new: &str) -> Result<()> {
        let new = Some(new.trim()).filter(|new| !new.is_empty());
        new.map(names::check).transpose()?;
        let old_name = |line: &LineId| Some((*line, names::listed(&self.writer(*line)?.statement(), arg).pop()?));
        let old_names: FxHashMap<LineId, String> = lines.iter().filter_map(old_name).collect();
        let wiring = self.world.wiring().clone();
        let instances = Vec::from_iter(lines.iter().filter_map(|line| Some((*line, self.instance(*line)?.name))));
        self.step("Rename", |session| {
            session.change("Rename", lines, |_, line| {
                let is_required = line.statement().schema.arg(arg).is_some_and(|arg| arg.required);
                ensure!(new.is_some() || !is_required, "this must have a name");
                names::write(line, arg, &Vec::from_iter(new.map(str::to_owned)))
            })?;
            let is_affected: FxHashSet<&String> = old_names.values().collect();
            for wire in wiring.wires().filter(|wire| is_affected.contains(&wire.to) && new != Some(&wire.to)) {
                let is_renamed = |end: &WiredObject| old_names.get(&end.line) == Some(&wire.to);
                if !wiring.ends(wire).any(is_renamed) {
                    continue;
                }
                let keeps_old = !wiring.ends(wire).all(is_renamed) || session.reaches_script(wire.kind, &wire.to);
                let source = session.world.line_of(wire.from);
                source.map(|source| session.redirect_wire(source, wire, new, keeps_old)).transpose()?;
            }
            for (instance, old) in instances {
                let new = session.instance(instance).map_or(old.clone(), |instance| instance.name);
                let own = FxHashSet::from_iter(session.with_placed(instance));
                let is_own = |end: &WiredObject| own.contains(&end.line);
                for source in wiring.objects().iter().filter(|source| !is_own(source)) {
                    for wire in source.wires.iter().filter(|wire| wiring.ends(wire).any(is_own)) {
                        let Some(rest) = wire.to.strip_prefix(&old) else { continue };
                        let keeps_old = !wiring.ends(wire).all(is_own);
                        session.redirect_wire(source.line, wire, Some(&format!("{new}{rest}")), keeps_old)?;
                    }
                }
            }
            Ok(())
        })
    }

    /// The name may be written on the source's line, in its prefab, or in the `target` of an instance above it.
    pub(super) fn redirect_wire(
        &mut self,
        source: LineId,
        wire: &Wire,
        new: Option<&str>,
        keeps_old: bool,
    ) -> Result<()> {
        let editable = |line: LineId| if self.is_editable(line) { Some(line) } else { self.written(line) };
        let lines = Vec::from_iter(self.with_instances_above(source).filter_map(editable));
        self.change("Rename", &lines, |_, line| {
            let has_it = names::listed(&line.statement(), wire.kind.arg()).contains(&wire.to);
            if has_it { redirect(line, wire.kind, &wire.to, new, keeps_old) } else { Ok(()) }
        })
    }

    /// For the names in these lines that the world has already.
    pub(super) fn names_for_copy<'a>(&self, lines: impl Iterator<Item = &'a str>) -> NewNames {
        let mut given = Vec::new();
        let mut taken = FxHashSet::default();
        for statement in lines.filter_map(|line| parse_line(line).statement) {
            for (_, usage, name) in names_in(&statement) {
                taken.insert(name.to_owned());
                // A zone's name is what gives it its script.
                let is_scripted = statement.kind() == Kind::Zone && self.world.assets().scripts().get(name).is_some();
                given.extend((!matches!(usage, NameUse::Wire(_)) && !is_scripted).then_some(name));
            }
        }
        let mut new_names = NewNames::default();
        if given.is_empty() {
            return new_names;
        }
        taken.extend(self.taken_names().into_iter().map(str::to_owned));
        let held: FxHashSet<&str> =
            self.world.wiring().names().chain(self.links()).chain(self.instance_names()).collect();
        for old in given.into_iter().filter(|old| held.contains(old)) {
            let new = new_names.entry(old.to_owned()).or_insert_with(|| unused_name(old, |name| taken.contains(name)));
            taken.insert(new.clone());
        }
        new_names
    }

    /// `None` for a line that has none of the names.
    pub(super) fn with_new_names(&self, text: &str, new_names: &NewNames) -> Option<String> {
        let renamed = |old: &str| {
            let (instance, rest) = old.split_at(old.find('.').unwrap_or(old.len()));
            new_names.get(old).cloned().or_else(|| Some(format!("{}{rest}", new_names.get(instance)?)))
        };
        let mut found = names_in(&parse_line(text).statement?);
        found.retain(|(.., name)| renamed(name).is_some());
        if found.is_empty() {
            return None;
        }
        let mut line = LineWriter::edit(text).ok()?;
        for (arg, usage, old) in found {
            let new = renamed(old);
            let new = new.as_deref();
            match usage {
                NameUse::Wire(kind) => redirect(&mut line, kind, old, new, self.reaches_script(kind, old)).ok()?,
                NameUse::Own | NameUse::Link => names::replace(&mut line, arg, old, new).ok()?,
            }
        }
        Some(line.text().to_owned())
    }
}

/// Makes a wire lead to `new`, in place of `old` or as well. One that has room for only one name then stays.
fn redirect(line: &mut LineWriter, kind: WireKind, old: &str, new: Option<&str>, keeps_old: bool) -> Result<()> {
    match (kind, new) {
        _ if !keeps_old => names::replace(line, kind.arg(), old, new),
        (WireKind::Target | WireKind::Def, Some(new)) => names::add(line, ArgId::Target, new),
        (WireKind::Remove | WireKind::Next, Some(new)) => names::add(line, kind.arg(), new),
        _ => Ok(()),
    }
}
