//! All that the scripts in play may do. Whether their conditions can be met is not asked.

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    script::{Definition, DefinitionKind, ScriptAction, ScriptStatement},
    sim::EYE_HEIGHT,
    world::{SwitchName, World},
};

pub struct ScriptedTeleport<'a> {
    pub script: &'a Definition,
    pub line: usize,
    pub feet: DVec3,
}

#[derive(Default)]
pub struct ScriptEffects<'a> {
    pub signalled: FxHashSet<&'a str>,
    /// The names of the movers that are opened or closed.
    pub moved: FxHashSet<&'a str>,
    pub switched: FxHashSet<SwitchName>,
    /// In lower case.
    pub given_items: FxHashSet<String>,
    pub teleports: Vec<ScriptedTeleport<'a>>,
    pub has_speed_bonus: bool,
}

impl<'a> ScriptEffects<'a> {
    /// Of the scripts that are `named`, missions and objectives, and whatever these bring in.
    pub fn of<'n>(world: &'a World, named: impl Iterator<Item = &'n str>) -> Self {
        let all = || world.assets().scripts().all();
        let mut dormant: FxHashMap<String, &Definition> = all().map(|it| (it.name.to_lowercase(), it)).collect();
        let quests = all().filter(|script| matches!(script.kind, DefinitionKind::Mission | DefinitionKind::Objective));
        let mut pending: Vec<String> = named.chain(["Player"]).map(str::to_lowercase).collect();
        pending.extend(quests.map(|script| script.name.to_lowercase()));
        let mut effects = Self::default();
        while let Some(name) = pending.pop() {
            let Some(script) = dormant.remove(&name) else { continue };
            pending.extend(script.references().iter().map(|reference| reference.target.to_lowercase()));
            effects.has_speed_bonus |= script.stat_number("move_speed_bonus") > Some(0.0);
            for hook in &script.hooks {
                ScriptStatement::walk(&hook.body, &mut |statement| effects.add(script, statement, &mut pending));
            }
        }
        effects
    }

    fn add(&mut self, script: &'a Definition, statement: &'a ScriptStatement, pending: &mut Vec<String>) {
        match &statement.action {
            ScriptAction::Fire { name, .. } => {
                self.signalled.insert(name);
                pending.push(name.to_lowercase());
            }
            ScriptAction::OpenDoor(name) | ScriptAction::CloseDoor(name) => _ = self.moved.insert(name),
            ScriptAction::SwitchLights(name, _) => _ = self.switched.insert(SwitchName::new(name)),
            ScriptAction::GrantItem { name, .. } | ScriptAction::SpawnPickup { name, .. } => {
                self.given_items.insert(name.to_lowercase());
            }
            ScriptAction::Teleport(eye) => {
                let feet = eye.as_dvec3() - DVec3::Z * EYE_HEIGHT;
                self.teleports.push(ScriptedTeleport { script, line: statement.line, feet });
            }
            _ => {}
        }
    }
}
