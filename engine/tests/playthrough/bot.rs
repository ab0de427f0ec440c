//! A player that sees what the game shows and answers with input. It follows its route, or else finds its own way,
//! breaks off to fight or to heal, and then goes back to where it broke off.

use glam::DVec3;
use ozone_engine::sim::{Buttons, Input, InventoryCommand, Life, Magazine};

use crate::{
    fighter::Fighter,
    guide::{Guide, head_for},
    planner::Planner,
    senses::{Senses, heals},
};

const FURTHEST_HEALTH: f64 = 14.0;
const CRUMB_SPACING: f64 = 0.6;
/// The steps that it gives to getting back to one crumb.
const PATIENCE: u32 = 120;
/// Health that is at hand from one spot but not from the next would otherwise keep it going back and forth.
const LONGEST_FETCH: u32 = 240;

/// For one level.
#[derive(Default)]
pub struct Bot {
    pub guide: Option<Guide>,
    planner: Planner,
    fighter: Fighter,
    /// Where it has stood since it left its route.
    trail: Vec<DVec3>,
    steps_on_crumb: u32,
    /// Its health, and the steps spent on fetching more since that changed.
    fetching: (f32, u32),
}

impl Bot {
    pub fn with(guide: Option<Guide>) -> Self {
        Self { guide, ..Self::default() }
    }

    /// An error says why it cannot go on.
    pub fn input(&mut self, senses: Senses) -> Result<Input, String> {
        if senses.game.life() != Life::Alive {
            return Ok(senses.stand());
        }
        let mut input = match self.break_off(senses).or_else(|| self.retrace(senses)) {
            Some(input) => input,
            None => match &mut self.guide {
                Some(guide) => guide.input(senses)?,
                None => self.planner.explore(senses)?,
            },
        };
        let is_half_empty = |magazine: Magazine| magazine.rounds * 2 < magazine.size;
        if !input.buttons.contains(Buttons::FIRE)
            && senses.game.held().and_then(|held| held.magazine).is_some_and(is_half_empty)
        {
            input.buttons.set(Buttons::RELOAD, senses.game.steps().is_multiple_of(2));
        }
        let medicine = senses.hotbar().find(|(_, item)| heals(item) && senses.is_hurt());
        Ok(Input { command: medicine.map(|(slot, _)| InventoryCommand::Use(slot)).or(input.command), ..input })
    }

    fn break_off(&mut self, senses: Senses) -> Option<Input> {
        senses.player().ground?;
        // A route from `reach` holds only from the very spot where it was left.
        if !self.guide.as_ref().is_some_and(Guide::may_stray) {
            return self.fighter.input(senses, None);
        }
        let feet = senses.player().feet();
        let anchor = self.trail.first().copied().unwrap_or(feet);
        let input = self.fighter.input(senses, Some(anchor)).or_else(|| self.fetch_health(senses))?;
        match self.trail.iter().position(|crumb| crumb.distance(feet) < CRUMB_SPACING) {
            Some(crossing) => self.trail.truncate(crossing + 1),
            None if senses.lift().is_none() => self.trail.push(feet),
            None => {}
        }
        Some(input)
    }

    fn fetch_health(&mut self, senses: Senses) -> Option<Input> {
        let (input, health) = (head_for_health(senses)?, senses.game.player_stats().health.value);
        self.fetching = (health, if self.fetching.0 == health { self.fetching.1 + 1 } else { 0 });
        (self.fetching.1 < LONGEST_FETCH).then_some(input)
    }

    fn retrace(&mut self, senses: Senses) -> Option<Input> {
        let offset = *self.trail.last()? - senses.player().feet();
        self.steps_on_crumb += 1;
        if senses.level(offset).length() > 0.2 && self.steps_on_crumb < PATIENCE {
            return Some(head_for(senses, offset));
        }
        self.trail.pop();
        self.steps_on_crumb = 0;
        self.retrace(senses)
    }
}

fn head_for_health(senses: Senses) -> Option<Input> {
    let near = senses.game.pickups().filter(|pickup| senses.is_hurt() && heals(pickup.item));
    let mut offsets = near.map(|pickup| pickup.centre - senses.player().body.centre);
    let is_at_hand = |offset: &DVec3| {
        offset.length() < FURTHEST_HEALTH
            && offset.distance(senses.level(*offset)) < 1.5
            && senses.can_run(*offset - senses.level(*offset).clamp_length_max(0.8))
    };
    offsets.find(is_at_hand).map(|offset| head_for(senses, offset))
}
