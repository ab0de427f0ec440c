//! How often frames may start.

use std::time::{Duration, Instant};

use ozone_engine::profile_scope;

use crate::config::{Config, table};

const MENU_FPS: f64 = 60.0;
/// A limit this far above the refresh rate never delays a frame that vertical sync paces.
const VSYNC_MARGIN: f64 = 1.05;

/// In frames a second, and infinite for none. A driver may ignore vertical sync, so that also sets a limit.
pub fn frame_limit(config: &Config, refresh_rate: f64, is_in_menu: bool) -> f64 {
    let has_vsync = config.is_on(table::VSYNC);
    let of_screen = if has_vsync { refresh_rate * VSYNC_MARGIN } else { f64::INFINITY };
    let chosen = Some(config.get(table::MAX_FPS)).filter(|limit| *limit >= 1.0).unwrap_or(of_screen);
    if is_in_menu { chosen.min(MENU_FPS) } else { chosen }
}

pub struct FrameLimiter {
    /// When the last frame was due. Counting from there keeps a sleep that overruns from lowering the rate.
    due: Instant,
}

impl FrameLimiter {
    pub fn new() -> Self {
        Self { due: Instant::now() }
    }

    /// Sleeps until the next frame is due.
    pub fn wait(&mut self, limit: f64) {
        let now = Instant::now();
        self.due = now.max(self.due + Duration::from_secs_f64(limit.recip()));
        if limit.is_finite() {
            profile_scope!("frame.limit");
            std::thread::sleep(self.due - now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_follow_the_screen_until_the_player_chooses() {
        let mut config = Config::load(Default::default());
        assert!((144.0..155.0).contains(&frame_limit(&config, 144.0, false)));
        assert_eq!(frame_limit(&config, 144.0, true), 60.0);
        config.set(table::VSYNC, false);
        assert_eq!(frame_limit(&config, 144.0, false), f64::INFINITY);
        config.set(table::MAX_FPS, 30);
        assert_eq!([false, true].map(|is_in_menu| frame_limit(&config, 144.0, is_in_menu)), [30.0; 2]);
    }
}
