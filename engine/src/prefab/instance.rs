//! Places one statement of a prefab. Expanding, unlinking and editing in place all come here.

use anyhow::{Result, ensure};
use glam::DVec3;

use super::definition::{OUT, Prefab, SELF};
use crate::{
    assets::Assets,
    document::{ArgId, Kind, LineWriter, Statement, Value},
    edit::{names, rotation::INSTANCE_MIRROR, surface::transform_with_textures, transform::Transform},
    limits,
    world::{NAME_ARGS, names_in},
};

/// What an `instance` line says.
pub struct PrefabInstance {
    pub prefab: String,
    /// Its own, or else one made of its prefab and its place.
    pub name: String,
    targets: Vec<String>,
    /// From the prefab to the world.
    steps: Vec<Transform>,
    /// And back.
    steps_back: Vec<Transform>,
}

impl PrefabInstance {
    pub fn of(statement: &Statement) -> Self {
        let prefab = statement.text(ArgId::Prefab).to_owned();
        let position = statement.position();
        let [roll, pitch, yaw] = [ArgId::Roll, ArgId::Pitch, ArgId::Yaw].map(|id| statement.number(id));
        let is_mirrored = statement.is_on(ArgId::Mirror);
        let steps = |sign: f64| {
            let mirror = is_mirrored.then_some(Transform::Scale { pivot: DVec3::ZERO, factors: INSTANCE_MIRROR });
            let turns = [(1, roll), (0, pitch), (2, yaw)].into_iter().filter(|(_, degrees)| *degrees != 0.0);
            let turns = turns.map(|(axis, angle)| Transform::Turn { pivot: DVec3::ZERO, axis, degrees: angle * sign });
            let shift = (position != DVec3::ZERO).then_some(Transform::Move(position * sign));
            Vec::from_iter(mirror.into_iter().chain(turns).chain(shift))
        };
        let automatic_name = || {
            let mut numbers = vec![position.x, position.y, position.z, yaw, pitch, roll];
            while numbers.len() > 3 && numbers.last() == Some(&0.0) {
                numbers.pop();
            }
            let numbers = Vec::from_iter(numbers.into_iter().map(|number| Value::Number(number).to_string()));
            format!("{}@{}{}", prefab.replace(',', "_"), numbers.join("_"), if is_mirrored { "m" } else { "" })
        };
        Self {
            name: statement.given_text(ArgId::Name).map_or_else(automatic_name, str::to_owned),
            targets: statement.list(ArgId::Target).map(str::to_owned).collect(),
            steps: steps(1.0),
            steps_back: steps(-1.0).into_iter().rev().collect(),
            prefab,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let limit = limits::INSTANCE_NAME_BYTES;
        let longest = self.name.len().max(self.targets.join(",").len());
        ensure!(longest <= limit, "the limit for an instance's name, and for its targets, is {limit} bytes");
        names::check(&self.name)
    }

    /// A statement of the prefab, as this instance has it.
    pub fn place(&self, text: &str, prefab: &Prefab, assets: &Assets) -> Result<LineWriter> {
        let mut line = LineWriter::edit(text)?;
        self.steps.iter().try_for_each(|step| transform_with_textures(&mut line, *step, assets))?;
        rename(&mut line, |arg, name| match name {
            SELF => vec![self.name.clone()],
            name if is_own(prefab, name) => vec![format!("{}.{name}", self.name)],
            OUT if arg == ArgId::Target => self.targets.clone(),
            name => vec![name.to_owned()],
        })?;
        Ok(line)
    }

    /// What the prefab must say for this instance to have a statement. `old` is what it said before.
    pub fn unplace(&self, text: &str, old: Option<&str>, assets: &Assets) -> Result<LineWriter> {
        let mut line = LineWriter::edit(text)?;
        self.steps_back.iter().try_for_each(|step| transform_with_textures(&mut line, *step, assets))?;
        let old = old.and_then(|old| LineWriter::edit(old).ok());
        let had_out = old.is_some_and(|old| names::listed(&old.statement(), ArgId::Target).iter().any(|to| to == OUT));
        rename(&mut line, |arg, name| {
            let own = name.strip_prefix(&self.name).and_then(|rest| rest.strip_prefix('.'));
            let is_out = had_out && arg == ArgId::Target && self.targets.iter().any(|target| target == name);
            let name = match own {
                _ if is_out => OUT,
                Some(own) => own,
                None if name == self.name => SELF,
                None => name,
            };
            vec![name.to_owned()]
        })?;
        Ok(line)
    }
}

/// Whether it names a thing of the prefab, or one within an instance that the prefab has.
fn is_own(prefab: &Prefab, name: &str) -> bool {
    let dots = name.match_indices('.').map(|(at, _)| at);
    let mut instance_names = dots.take_while(|at| *at <= limits::INSTANCE_NAME_BYTES).map(|at| &name[..at]);
    prefab.has_name(name) || instance_names.any(|instance| prefab.has_name(instance))
}

fn rename(line: &mut LineWriter, new_names: impl Fn(ArgId, &str) -> Vec<String>) -> Result<()> {
    let old = line.clone();
    let statement = old.statement();
    // A zone's name is that of its script.
    let given = if statement.kind() == Kind::Zone { Vec::new() } else { names_in(&statement) };
    for (arg, _) in NAME_ARGS {
        let before = Vec::from_iter(given.iter().filter(|(id, ..)| *id == arg).map(|(.., name)| *name));
        let mut after = Vec::from_iter(before.iter().flat_map(|name| new_names(arg, name)));
        after.dedup_by(|a, b| a == OUT && b == OUT);
        if after != before {
            names::write(line, arg, &after)?;
        }
    }
    Ok(())
}
