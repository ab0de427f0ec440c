//! The game in a real window, and ways to see what it is doing.

use std::{
    cell::Cell,
    fs,
    process::{Command, Stdio},
};

use ozone_tests::{Desktop, Running, program, wait_until};

use crate::{YARD, camera_in};

const ACCENT: [u8; 3] = [255, 200, 90];
const GOOD: [u8; 3] = [120, 230, 130];
const DANGER: [u8; 3] = [255, 100, 90];

pub struct Game {
    pub running: Running,
    pub desktop: Desktop,
    answers: Cell<usize>,
}

pub fn launcher(desktop: &Desktop) -> Command {
    let mut command = desktop.command(program("ozone"));
    command.env("PULSE_SERVER", "unix:/nonexistent").env("OZONE_LOG", "info,ozone::play=debug");
    // Or glibc keeps what the software renderer frees, which would hide a leak behind tens of megabytes of noise.
    command.env("MALLOC_MMAP_THRESHOLD_", "131072");
    command.args(["--config", "settings.ini"]).stderr(Stdio::null());
    command
}

impl Game {
    /// In the yard.
    pub fn start(arguments: &[&str]) -> Self {
        let game = Self::open(&[], &[&["--world", "yard.ozone"], arguments].concat());
        game.desktop.focus("Ozone - yard");
        wait_until("the overlay", || (game.overlay_ink(0..200) > 100).then_some(()));
        game
    }

    /// Each file is a path and its text.
    pub fn open(files: &[(&str, &str)], arguments: &[&str]) -> Self {
        let desktop = Desktop::new(640, 400);
        let settings = "[Settings]\nwindow_width=480\nwindow_height=300\nmax_fps=30\nshadows=0\npost_fx=0\nperf_overlay=1\n[Mine]\nkept=yes\n";
        // It has no sound device, because one that plays nothing takes a whole core to do it.
        for (name, text) in [("yard.ozone", YARD), ("settings.ini", settings), ("alsa.conf", "")].iter().chain(files) {
            fs::create_dir_all(desktop.path(name).parent().unwrap()).unwrap();
            fs::write(desktop.path(name), text).unwrap();
        }
        Self { running: Running::start(launcher(&desktop).args(arguments)), desktop, answers: Cell::new(0) }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.desktop.path(name)).unwrap_or_default()
    }

    pub fn await_log(&self, text: &str, times: usize) {
        wait_until(text, || (self.log().matches(text).count() >= times).then_some(()));
    }

    /// The row and the length of each level line in this colour that is wider than any letter.
    fn rules(&self, colour: [u8; 3]) -> Vec<(usize, usize)> {
        let screen = self.desktop.screenshot();
        let lengths = screen.rows().map(|row| row.filter(|pixel| pixel.0 == colour).count());
        lengths.enumerate().filter(|(_, length)| matches!(length, 190 | 340 | 480)).collect()
    }

    /// Where a menu's top is, how wide it is, and where its chosen row begins.
    pub fn menu(&self) -> Option<[usize; 3]> {
        let (top, width) = [ACCENT, GOOD, DANGER].into_iter().flat_map(|colour| self.rules(colour)).next()?;
        let screen = self.desktop.screenshot();
        let left = (0..screen.width()).find(|x| [ACCENT, GOOD, DANGER].contains(&screen[(*x, top as u32)].0))?;
        let chosen = (top as u32 + 1..screen.height()).find(|y| screen[(left + 6, *y)].0 == ACCENT)?;
        // The bar of the loading screen can be as long as a menu is wide.
        (chosen as usize > top + 1).then_some([top, width, chosen as usize])
    }

    /// The pixels of the text in a menu's chosen row. The rest of the screen changes by itself, with the overlay.
    pub fn chosen_row(&self) -> Vec<(u32, u32)> {
        let top = self.menu().expect("a menu is open")[2] as u32;
        let screen = self.desktop.screenshot();
        let row = screen.enumerate_pixels().filter(|(_, y, _)| (top..top + 10).contains(y));
        row.filter(|(_, _, pixel)| pixel.0 == ACCENT).map(|(x, y, _)| (x, y)).collect()
    }

    /// The pointer starts in the middle, where it would hide a part of the title menu's top.
    pub fn await_title(&self) {
        wait_until("the title", || {
            self.desktop.xdotool(&["mousemove", "0", "0"]);
            self.menu().filter(|[_, width, _]| *width == 190)
        });
    }

    /// Presses each key once the one before has opened, closed or moved a menu.
    pub fn navigate(&self, keys: &str) {
        for key in keys.split(' ') {
            let before = self.menu();
            self.desktop.xdotool(&["key", key]);
            wait_until(key, || (self.menu() != before).then_some(()));
        }
    }

    /// How many pixels in these columns, above the HUD, have the colour of the overlay's labels.
    pub fn overlay_ink(&self, columns: std::ops::Range<u32>) -> usize {
        let screen = self.desktop.screenshot();
        screen
            .enumerate_pixels()
            .filter(|(x, y, pixel)| columns.contains(x) && *y < 260 && pixel.0 == [160, 168, 176])
            .count()
    }

    pub fn is_console_open(&self) -> bool {
        self.rules(ACCENT).iter().any(|(_, length)| *length == 480)
    }

    pub fn toggle_console(&self, open: bool) {
        self.desktop.xdotool(&["key", "grave"]);
        wait_until("the console", || (self.is_console_open() == open).then_some(()));
    }

    pub fn log(&self) -> String {
        self.read("ozone.log")
    }

    pub fn command(&self, line: &str) {
        let entered = self.log().matches(&format!("> {line}")).count();
        self.toggle_console(true);
        self.desktop.xdotool(&["type", "--delay", "30", line]);
        self.desktop.xdotool(&["key", "Return"]);
        wait_until(line, || (self.log().matches(&format!("> {line}")).count() > entered).then_some(()));
        if line != "/quit" {
            self.toggle_console(false);
        }
    }

    pub fn camera(&self) -> [f64; 5] {
        self.command("/where");
        let asked = self.answers.replace(self.answers.get() + 1);
        camera_in(self.log().lines().filter(|line| line.contains("step ")).nth(asked).unwrap())
    }

    /// Repeats an action until the camera has changed as `has_changed` wants.
    pub fn act(&self, action: &[&str], has_changed: impl Fn([f64; 5]) -> bool) -> [f64; 5] {
        wait_until("the action to take effect", || {
            self.desktop.xdotool(action);
            Some(self.camera()).filter(|camera| has_changed(*camera))
        })
    }

    pub fn quit(&mut self) {
        self.command("/quit");
        assert!(self.running.wait().success());
    }
}
