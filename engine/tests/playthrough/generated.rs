//! Generated levels of locks and keys, played by the scout.

#[path = "../audit/lock_levels.rs"]
mod lock_levels;

use ozone_engine::world::World;

use self::lock_levels::LockLevel;
use crate::{inputs::seeds, quake::play_through};

#[test]
fn levels_that_the_generator_calls_finishable_are_played_to_their_exits() {
    let levels = seeds(30).map(|mut random| LockLevel::new(&mut random));
    // The scout takes no jump pad.
    let levels = Vec::from_iter(levels.filter(|level| level.can_be_finished() && !level.text.contains("push")));
    assert!(levels.len() >= 3, "{}", levels.len());
    for level in levels {
        assert_eq!(play_through(&World::from_text(&level.text).unwrap()), Ok(()), "{}", level.text);
    }
}
