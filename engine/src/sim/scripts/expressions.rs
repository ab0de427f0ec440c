//! The values of variables, expressions and conditions.

use super::{ScriptInstance, ScriptSystem};
use crate::{
    script::{Comparison, Condition, Expression, Operand},
    sim::{definitions::Pool, signal::PlayerStat, variables::ScriptNumber},
};

/// By the name that scripts give it.
pub fn player_stat_named(name: &str) -> Option<PlayerStat> {
    let pool_named = |name| match name {
        "health" => Some(Pool::Health),
        "mana" => Some(Pool::Mana),
        "psychic_energy" => Some(Pool::Energy),
        "stamina" => Some(Pool::Stamina),
        _ => None,
    };
    match name {
        "level" => Some(PlayerStat::Level),
        "xp" => Some(PlayerStat::Xp),
        "coins" => Some(PlayerStat::Coins),
        _ => match name.strip_prefix("max_") {
            Some(pool) => pool_named(pool).map(PlayerStat::PoolSize),
            None => pool_named(name).map(PlayerStat::Pool),
        },
    }
}

impl ScriptSystem<'_, '_> {
    /// A variable, a flag, a stat of the player's or of the held item's, a supply, or else zero.
    pub(super) fn read(&mut self, instance: ScriptInstance, name: &str) -> ScriptNumber {
        let locals = self.locals(instance);
        if let Some(value) = locals.variables.get(name) {
            return *value;
        }
        if let Some(flag) = name.strip_prefix("flag").and_then(|flag| flag.parse().ok()) {
            return ScriptNumber::Integer(locals.flag(flag));
        }
        match player_stat_named(name) {
            Some(stat) => self.host.player_stat(stat),
            None => self.held_item_stat(name).or(self.host.supply(name)).unwrap_or(ScriptNumber::Integer(0)),
        }
    }

    fn held_item_stat(&self, name: &str) -> Option<ScriptNumber> {
        let held = self.host.held_item()?;
        let definition = self.scripts.get(&held.name)?;
        if name == "ammo" {
            return Some(ScriptNumber::Integer(held.rounds as i32));
        }
        definition.stat_number(name).map(ScriptNumber::Float)
    }

    pub(super) fn operand(&mut self, instance: ScriptInstance, operand: &Operand) -> ScriptNumber {
        match operand {
            Operand::Integer(number) => ScriptNumber::Integer(*number),
            Operand::Float(number) => ScriptNumber::Float(*number),
            Operand::Variable(name) => self.read(instance, name),
        }
    }

    pub(super) fn evaluate(&mut self, instance: ScriptInstance, expression: &Expression) -> ScriptNumber {
        match expression {
            Expression::Operand(operand) => self.operand(instance, operand),
            Expression::Binary(left, arithmetic, right) => {
                self.operand(instance, left).combined(*arithmetic, self.operand(instance, right))
            }
        }
    }

    pub(super) fn holds(&mut self, instance: ScriptInstance, condition: &Condition) -> bool {
        match condition {
            Condition::Never => false,
            Condition::All(parts) => parts.iter().all(|part| self.holds(instance, part)),
            Condition::Any(parts) => parts.iter().any(|part| self.holds(instance, part)),
            Condition::Compare(left, comparison, right) => {
                let left = self.operand(instance, left).as_f64();
                let right = self.operand(instance, right).as_f64();
                match comparison {
                    Comparison::Equal => left == right,
                    Comparison::NotEqual => left != right,
                    Comparison::Less => left < right,
                    Comparison::Greater => left > right,
                    Comparison::LessOrEqual => left <= right,
                    Comparison::GreaterOrEqual => left >= right,
                }
            }
        }
    }
}
