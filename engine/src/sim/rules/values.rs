//! Scripts' arithmetic, variables and conditions.

use super::{Turn, hooks::Script};
use crate::{
    script::{Arithmetic, Comparison, Condition, Expression, Operand, Update},
    sim::{Hero, Pool, state::Number},
};

const LARGEST_POOL: f64 = 1e6;

impl Number {
    pub(super) fn real(self) -> f64 {
        match self {
            Self::Integer(number) => number.into(),
            Self::Float(number) => number.into(),
        }
    }

    /// Two integers give an integer, which truncates. Results stop at the ends of their type.
    fn combined(self, arithmetic: Arithmetic, other: Self) -> Self {
        let (a, b) = (self.real(), other.real());
        let result = match arithmetic {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide if b == 0.0 => 0.0,
            Arithmetic::Divide => a / b,
        };
        match (self, other) {
            (Self::Integer(_), Self::Integer(_)) => Self::Integer(result as i32),
            _ => Self::Float((result as f32).clamp(f32::MIN, f32::MAX)),
        }
    }

    pub(super) fn updated(self, update: Update, by: Self) -> Self {
        match update {
            Update::Set => by,
            Update::By(Arithmetic::Divide) if by.real() == 0.0 => self,
            Update::By(arithmetic) => self.combined(arithmetic, by),
        }
    }
}

/// The pool that a stat belongs to, and whether it is that pool's size.
fn pool_of(stat: &str) -> Option<(Pool, bool)> {
    let pool = match stat.strip_prefix("max_").unwrap_or(stat) {
        "health" => Pool::Health,
        "mana" => Pool::Mana,
        "psychic_energy" => Pool::Energy,
        "stamina" => Pool::Stamina,
        _ => return None,
    };
    Some((pool, stat.starts_with("max_")))
}

impl<'a> Turn<'a> {
    pub(super) fn player_stat(&mut self, name: &str) -> Option<Number> {
        let hero = &mut self.state.hero;
        Some(match (name, pool_of(name)) {
            (_, Some((pool, true))) => Number::Float(hero.gauge(pool).max),
            (_, Some((pool, false))) => Number::Float(hero.gauge(pool).value),
            ("level", _) => Number::Integer(hero.level as i32),
            ("xp", _) => Number::Integer(hero.xp as i32),
            ("coins", _) => Number::Integer(hero.coins as i32),
            _ => return None,
        })
    }

    pub(super) fn set_player_stat(&mut self, name: &str, value: f64) {
        let (hero, pooled) = (&mut self.state.hero, value.clamp(0.0, LARGEST_POOL) as f32);
        match (name, pool_of(name)) {
            ("health", _) => {
                let loss = hero.health.value - pooled;
                self.hurt(loss, None);
            }
            (_, Some((pool, is_size))) => {
                let gauge = hero.gauge(pool);
                if is_size { gauge.resize(pooled - gauge.max) } else { gauge.add(pooled - gauge.value) }
            }
            ("level", _) => hero.level = (value as u32).clamp(1, Hero::TOP_LEVEL),
            ("coins", _) => hero.coins = (value as u32).min(crate::limits::COINS),
            ("xp", _) => {
                let gain = value - f64::from(hero.xp);
                self.give_xp(gain);
            }
            _ => {}
        }
    }

    pub(super) fn flag(&mut self, script: Script, flag: u8) -> i32 {
        self.memory(script).flags.get(&flag).copied().unwrap_or(0)
    }

    /// A variable, a flag, a stat of the player's or of the held item's, or else zero.
    pub(super) fn read(&mut self, script: Script, name: &str) -> Number {
        if let Some(value) = self.memory(script).variables.get(name) {
            return *value;
        }
        if let Some(flag) = name.strip_prefix("flag").and_then(|flag| flag.parse().ok()) {
            return Number::Integer(self.flag(script, flag));
        }
        let stat = self.player_stat(name).or_else(|| {
            let held = self.state.inventory.held()?;
            let own = self.world.assets().scripts().get(&held.name)?.stat_number(name).map(Number::Float);
            if name == "ammo" { Some(Number::Integer(held.rounds as i32)) } else { own }
        });
        stat.unwrap_or(Number::Integer(0))
    }

    pub(super) fn operand(&mut self, script: Script, operand: &Operand) -> Number {
        match operand {
            Operand::Integer(number) => Number::Integer(*number),
            Operand::Float(number) => Number::Float(*number),
            Operand::Variable(name) => self.read(script, name),
        }
    }

    pub(super) fn evaluate(&mut self, script: Script, expression: &Expression) -> Number {
        match expression {
            Expression::Operand(operand) => self.operand(script, operand),
            Expression::Binary(a, arithmetic, b) => {
                self.operand(script, a).combined(*arithmetic, self.operand(script, b))
            }
        }
    }

    pub(super) fn holds(&mut self, script: Script, condition: &Condition) -> bool {
        match condition {
            Condition::Never => false,
            Condition::All(parts) => parts.iter().all(|part| self.holds(script, part)),
            Condition::Any(parts) => parts.iter().any(|part| self.holds(script, part)),
            Condition::Compare(a, comparison, b) => {
                let (a, b) = (self.operand(script, a).real(), self.operand(script, b).real());
                match comparison {
                    Comparison::Equal => a == b,
                    Comparison::NotEqual => a != b,
                    Comparison::Less => a < b,
                    Comparison::Greater => a > b,
                    Comparison::LessOrEqual => a <= b,
                    Comparison::GreaterOrEqual => a >= b,
                }
            }
        }
    }
}
