use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use image::{Rgb, RgbImage};
use tempfile::TempDir;

/// Polls until `probe` gives something. The limit only keeps a broken test from hanging.
pub fn wait_until<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(45), "gave up waiting for {what}");
        sleep(Duration::from_millis(40));
    }
}

/// A process that ends with the test.
pub struct Running(pub(crate) Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?} did not start: {error}")))
    }

    pub fn wait(&mut self) -> ExitStatus {
        wait_until("the program to end", || self.0.try_wait().expect("it is our child"))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Asked to, Xvfb removes its socket.
        if self.0.try_wait().is_ok_and(|ended| ended.is_none()) {
            _ = Command::new("kill").arg(self.0.id().to_string()).stderr(Stdio::null()).status();
        }
        _ = self.0.wait();
    }
}

/// An X display of its own, with a window manager, a home folder and a sound device that plays nothing.
pub struct Desktop {
    _manager: Option<Running>,
    _server: Running,
    display: String,
    home: TempDir,
}

impl Desktop {
    pub fn new(width: u32, height: u32) -> Self {
        let home = TempDir::new().unwrap();
        fs::write(home.path().join("alsa.conf"), "pcm.!default { type null }").unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            &format!("{width}x{height}x24"),
            "-fbdir",
        ]);
        let mut server = Running::start(xvfb.arg(home.path()).stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let mut desktop = Self { _manager: None, _server: server, display: format!(":{}", number.trim()), home };
        let manager = Running::start(desktop.command("openbox").stdout(Stdio::null()).stderr(Stdio::null()));
        desktop._manager = Some(manager);
        wait_until("the window manager", || desktop.try_xdotool(&["get_num_desktops"]));
        desktop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .env("DISPLAY", &self.display)
            .env("HOME", self.home.path())
            .env("ALSA_CONFIG_PATH", self.path("alsa.conf"));
        for inherited in ["WAYLAND_DISPLAY", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
            command.env_remove(inherited);
        }
        command.current_dir(self.home.path());
        command
    }

    /// Returns what it prints.
    pub fn xdotool(&self, words: &[&str]) -> String {
        self.try_xdotool(words).unwrap_or_else(|| panic!("xdotool {words:?} failed"))
    }

    fn try_xdotool(&self, words: &[&str]) -> Option<String> {
        let output = self.command("xdotool").args(words).output().expect("xdotool is installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Waits for a window whose title matches, gives it the focus and returns its id.
    pub fn focus(&self, title: &str) -> String {
        let id = wait_until(title, || self.try_xdotool(&["search", "--onlyvisible", "--limit", "1", "--name", title]));
        self.xdotool(&["windowactivate", "--sync", &id]);
        id
    }

    /// The whole screen, from the X Window Dump file that Xvfb draws into.
    pub fn screenshot(&self) -> RgbImage {
        let dump = fs::read(self.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap());
        let (header, width, height, row, colours) = (field(0), field(4), field(5), field(12), field(19));
        RgbImage::from_fn(width, height, |x, y| {
            let at = (header + 12 * colours + y * row + 4 * x) as usize;
            Rgb([dump[at + 2], dump[at + 1], dump[at]])
        })
    }
}
