//! A player that sees what the game shows and answers with input. It follows its route, or else finds its own way.

use ozone_engine::sim::{Buttons, Event, Input, InventoryCommand, Life, Magazine};

use crate::{
    guide::Guide,
    planner::Planner,
    senses::{Senses, heals},
    skirmish::Skirmish,
};

/// For one level.
#[derive(Default)]
pub struct Bot {
    pub guide: Option<Guide>,
    /// It runs past every fight.
    pub only_runs: bool,
    planner: Planner,
    skirmish: Skirmish,
    /// The route as it stood at the last checkpoint.
    checkpoint: Option<Guide>,
}

impl Bot {
    pub fn with(guide: Option<Guide>) -> Self {
        Self { checkpoint: guide.clone(), guide, ..Self::default() }
    }

    pub fn with_seed(mut self, seed: u64) -> Self {
        self.skirmish.fighter.random.seed(seed);
        self
    }

    pub fn note(&mut self, event: &Event) {
        match event {
            Event::Checkpoint => self.checkpoint = self.guide.clone(),
            Event::Rewound => {
                self.guide = self.checkpoint.clone();
                self.skirmish = self.skirmish.afresh();
            }
            _ => {}
        }
    }

    /// An error says why it cannot go on.
    pub fn input(&mut self, senses: Senses) -> Result<Input, String> {
        if senses.game.life() != Life::Alive {
            return Ok(senses.tapping(Buttons::FIRE, senses.stand()));
        }
        // A route from `reach` holds only from the very spot where it was left.
        let may_stray = self.guide.as_ref().is_some_and(Guide::may_stray);
        let fight = if self.only_runs { None } else { self.skirmish.input(senses, may_stray) };
        let mut input = match (fight, &mut self.guide) {
            (Some(input), _) => input,
            (None, Some(guide)) => guide.input(senses)?,
            (None, None) => self.planner.explore(senses)?,
        };
        let is_half_empty = |magazine: Magazine| magazine.rounds * 2 < magazine.size;
        if !input.buttons.contains(Buttons::FIRE)
            && senses.game.held().and_then(|held| held.magazine).is_some_and(is_half_empty)
        {
            input = senses.tapping(Buttons::RELOAD, input);
        }
        let medicine = senses.hotbar().find(|(_, item)| heals(item) && senses.is_hurt());
        Ok(Input { command: medicine.map(|(slot, _)| InventoryCommand::Use(slot)).or(input.command), ..input })
    }
}
