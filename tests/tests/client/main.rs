mod faults;
mod headless;
mod interface;
mod monitor;
mod rig;
mod scaling;
mod sounds;
mod window;

use std::process::Output;

/// A lit floor with a wall ahead of the start, in clear air.
const YARD: &str = "add box 0 0 -0.5 80 1 80 uv=world tex=GameData/Tex/Base/cobbles.png
add box 30 0 4 2 8 20 uv=world tex=GameData/Tex/Base/brick.png
add box 12 6 0.5 4 1 4 uv=world tex=GameData/Tex/Base/planks.png
light directional -40 20 60 255 255 255 1
zone sky -99 -99 -99 99 99 99 1 200 200 200 0 10 100 255 255 255 0.5 name=air
playerstart 0 0 0 90
";

fn stdout(output: &Output) -> String {
    assert!(output.status.success(), "{}", stderr(output));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// The camera in a line such as `step 60 at 1,2,3,90,0`.
fn camera_in(line: &str) -> [f64; 5] {
    let numbers = line.trim().rsplit(' ').next().unwrap().split(',').map(|number| number.parse().unwrap());
    numbers.collect::<Vec<f64>>().try_into().unwrap()
}
