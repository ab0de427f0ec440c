//! Times the way from a move of the mouse to the picture that shows it, under Xvfb and at a limit of 60 frames a second.
//!
//!     cargo run -p ozone-tests --example input_lag -- target/release/ozone

use std::{
    env,
    error::Error,
    fs::{self, File},
    io::Write,
    os::unix::fs::FileExt,
    process::Stdio,
    thread::sleep,
    time::{Duration, Instant},
};

use ozone_tests::{Desktop, Running};

const SAMPLES: usize = 300;
const SCREEN: [u32; 2] = [640, 400];
/// Nothing in it moves, and it is quick to draw, so most of a frame is the wait.
const WORLD: &str = "playerstart 0 0 0 90\nadd box 0 0 -0.5 40 1 40\nadd box 8 0 3 2 6 2\n";
const SETTINGS: &str = "[Settings]\nwindow_width=320\nwindow_height=200\nmax_fps=60\nvsync=0\nperiod_profile=1\n";

fn main() -> Result<(), Box<dyn Error>> {
    let program = fs::canonicalize(env::args().nth(1).ok_or("name the game's program")?)?;
    let desktop = Desktop::new(SCREEN[0], SCREEN[1]);
    for (name, text) in [("lag.ozone", WORLD), ("ozone.ini", SETTINGS), ("alsa.conf", "")] {
        fs::write(desktop.path(name), text)?;
    }
    let arguments = ["--config", "ozone.ini", "--world", "lag.ozone"];
    let _game = Running::start(desktop.command(program).args(arguments).stderr(Stdio::null()));
    desktop.focus("Ozone - lag");
    sleep(Duration::from_secs(3));

    // The pixels end the file that Xvfb draws into. This row passes above the crosshair.
    let screen = File::open(desktop.path("Xvfb_screen0"))?;
    let row_bytes = 4 * u64::from(SCREEN[0]);
    let row_start = screen.metadata()?.len() - row_bytes * u64::from(SCREEN[1] / 2 + 25);
    let row = || {
        let mut row = vec![0; row_bytes as usize];
        screen.read_exact_at(&mut row, row_start).map(|()| row)
    };
    let mut mouse = desktop.command("xdotool").arg("-").stdin(Stdio::piped()).spawn()?;
    let mut orders = mouse.stdin.take().ok_or("xdotool has no input")?;
    let mut lags_ms = Vec::new();
    for step in [60, -60].into_iter().cycle().take(SAMPLES) {
        // A move may come at any point of a frame.
        sleep(Duration::from_micros(fastrand::u64(50_000..100_000)));
        let before = row()?;
        let moved = Instant::now();
        orders.write_all(format!("mousemove_relative -- {step} 0\n").as_bytes())?;
        while row()? == before {
            if moved.elapsed() > Duration::from_secs(5) {
                return Err("the picture does not follow the mouse".into());
            }
            sleep(Duration::from_micros(250));
        }
        lags_ms.push(moved.elapsed().as_secs_f64() * 1e3);
    }
    drop(orders);
    mouse.wait()?;
    lags_ms.sort_by(f64::total_cmp);
    let [low, median, high] = [10, 50, 90].map(|percent| lags_ms[SAMPLES * percent / 100]);
    println!("{SAMPLES} moves: median {median:.1} ms, a tenth under {low:.1} ms and a tenth over {high:.1} ms");
    Ok(())
}
