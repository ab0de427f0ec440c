//! Sound files that are cut off, damaged or untruthful. `tone.ogg` and `tone.mp3` hold 0.3 s of a sine wave.

use std::fs;

use tempfile::TempDir;

use crate::{YARD, rig::Game};

fn wav(tag: u16, channels: u16, rate: u32, bits: u16, frames: u32) -> Vec<u8> {
    let frame = channels * bits / 8;
    let size = frames * u32::from(frame);
    let pair = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
    let format = [16, pair(tag, channels), rate, rate * u32::from(frame), pair(frame, bits)].map(u32::to_le_bytes);
    let header = [*b"RIFF", (36 + size).to_le_bytes(), *b"WAVE", *b"fmt "];
    [header.concat(), format.concat(), [*b"data", size.to_le_bytes()].concat(), vec![0; size as usize]].concat()
}

/// Plays each file as an effect and as a loop, and returns the log.
fn hear(files: &[(String, Vec<u8>)]) -> String {
    let root = TempDir::new().unwrap();
    let (mut world, mut ticks) = (YARD.to_owned(), String::new());
    for (number, (name, bytes)) in (1..).zip(files) {
        fs::write(root.path().join(name), bytes).unwrap();
        let (x, y) = (number % 20 * 2 - 30, number / 20 * 2 - 30);
        world += &format!("emitter sound {x} {y} 2 path={name} radius=1\n");
        // No frame runs more than four steps.
        ticks += &format!("if ($n == {}) {{\nteleport {x} 2 {y}\nplay_sound {name}\n}}\n", 4 * number);
    }
    let last = format!("if ($n == {}) {{\nplay_sound last.wav\n}}", 4 * files.len() + 8);
    let script = format!("entity air : skyzone {{\nactions {{\non_tick {{\n$n += 1\n{ticks}{last}\n}}\n}}\n}}");
    let file = root.path().join("yard.ozone");
    fs::write(root.path().join("air.ozls"), script).and_then(|()| fs::write(&file, world)).unwrap();
    let game = Game::open(&[("alsa.conf", "pcm.!default { type null }")], &["--world", file.to_str().unwrap()]);
    game.await_log("last.wav` is not played", 1);
    game.log()
}

#[test]
fn a_bad_sound_is_named_with_its_cause_and_the_game_goes_on() {
    let (plain, ogg, mp3) = (wav(1, 1, 22050, 16, 2000), include_bytes!("tone.ogg"), include_bytes!("tone.mp3"));
    let mut scrambled = ogg.to_vec();
    let last_page = ogg.windows(4).rposition(|mark| mark == b"OggS").unwrap();
    scrambled[last_page + 60..].fill(0xFF);
    let cases = [
        ("good.wav", plain.clone(), None),
        ("good.ogg", ogg.to_vec(), None),
        ("good.mp3", mp3.to_vec(), None),
        ("minute.wav", wav(1, 1, 4000, 16, 240_000), None),
        ("long.wav", wav(1, 1, 4000, 16, 240_001), Some("the limit for an effect is 60 seconds")),
        ("empty.wav", Vec::new(), Some("it is not WAV")),
        ("silent.wav", wav(1, 1, 22050, 16, 0), Some("it has no samples")),
        ("header.wav", plain[..44].to_vec(), Some("it has no samples")),
        ("slow.wav", wav(1, 1, 1, 16, 500_000), Some("the limits are 8 channels, and 4000 to 192000 Hz")),
        ("choir.wav", wav(1, 9, 22050, 16, 99), Some("the limits are 8 channels")),
        ("foreign.wav", wav(0x55, 1, 22050, 16, 99), Some("its samples are coded in an unknown way")),
        ("bytes.wav", wav(1, 1, 22050, 8, 99), Some("a WAV file that loops must have")),
        ("header.ogg", ogg[..last_page].to_vec(), Some("it has no samples")),
        ("scrambled.ogg", scrambled, Some("it has no samples")),
        ("header.mp3", mp3[..200].to_vec(), Some("it ")),
    ];
    let mut files = Vec::from_iter(cases.iter().map(|(name, bytes, _)| (name.to_string(), bytes.clone())));
    let count = if std::env::var("OZONE_LONG").is_ok_and(|value| value == "1") { 300 } else { 15 };
    for (number, (name, bytes, _)) in (0..count).zip(cases[..3].iter().cycle()) {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(number), bytes.clone());
        for reach in [48, bytes.len()] {
            bytes[random.usize(..reach)] = random.u8(..);
        }
        bytes.truncate(random.usize(..2 * bytes.len()));
        files.push((format!("damaged{number}.{}", &name[5..]), bytes));
    }
    let log = hear(&files);
    for (name, _, cause) in cases {
        let warning = format!("{name}` is not played: {}", cause.unwrap_or_default());
        assert_eq!(log.contains(&warning), cause.is_some(), "{name} in:\n{log}");
    }
}
