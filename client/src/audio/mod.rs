//! Plays effects where they happen, and music.

mod decode;
mod room;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use glam::DVec3;
use ozone_engine::{assets::Assets, camera::Camera, profile_scope, sim::Speaker};
use raylib::{
    core::callbacks::attach_audio_mixed_processor,
    prelude::{RaylibAudio, Sound, Wave},
};

pub use room::Acoustics;

use self::decode::AudioStream;
use crate::config::{Config, table};

pub const TITLE_MUSIC: &str = "GameData/Music/title.ogg";
const THEME: &str = "GameData/Music/theme.wav";
/// The quietest gives way to a louder one beyond this.
const MOST_VOICES: usize = 24;
const MOST_LOOPS: usize = 6;
/// Beyond this, decoded effects are forgotten, and decoded again when they are next played.
const MOST_KEPT_SAMPLES: usize = 64 << 20;

/// A sound to play.
#[derive(Clone, Debug)]
pub struct Cue {
    pub path: String,
    /// `None` is in the listener's head.
    pub place: Option<DVec3>,
}

struct Spatial {
    /// From 0 to 1.
    volume: f32,
    /// From -1 on the left to 1 on the right.
    pan: f32,
}

impl Cue {
    pub fn built_in(name: &str) -> Self {
        Self { path: format!("GameData/Sounds/{name}.wav"), place: None }
    }

    fn heard_by(&self, listener: &Camera) -> Spatial {
        const FULL_WITHIN: f64 = 9.0;
        /// A sniper must be heard from as far as it sees.
        const SILENT_BEYOND: f64 = 140.0;
        let offset = self.place.map_or(DVec3::ZERO, |place| place - listener.eye);
        let distance = offset.length();
        let volume = FULL_WITHIN / distance.max(FULL_WITHIN) * (1.0 - distance / SILENT_BEYOND).max(0.0);
        Spatial { volume: volume as f32, pan: pan(offset, listener) }
    }
}

fn pan(offset: DVec3, listener: &Camera) -> f32 {
    const WIDEST: f64 = 0.85;
    /// A nearer sound moves toward the middle.
    const HEAD_RADIUS: f64 = 1.5;
    (WIDEST * offset.dot(listener.axes.x_axis) / offset.length().max(HEAD_RADIUS)) as f32
}

/// From its own volume at its place to nothing at its radius.
fn loudness(speaker: &Speaker, listener: &Camera) -> f64 {
    speaker.volume * (1.0 - speaker.position.distance(listener.eye) / speaker.radius).max(0.0).powi(2)
}

pub struct Audio {
    device: &'static RaylibAudio,
    /// `None` for a sound that has been warned of.
    waves: HashMap<String, Option<Wave<'static>>>,
    voices: Vec<(Cue, Sound<'static>)>,
    /// The loops in earshot. One whose sound failed to load stays as `None`, so it is warned of once.
    loops: Vec<(Speaker, Option<AudioStream>)>,
    track: Option<AudioStream>,
    /// What `track` was asked for as.
    wanted_track: Option<String>,
    acoustics: Arc<Mutex<Acoustics>>,
}

impl Audio {
    /// The game runs without a device, so a missing one is only a warning.
    pub fn open() -> Option<Self> {
        // ALSA prints dozens of lines of its own while it looks for one.
        let silence = cfg!(target_os = "linux").then(gag::Gag::stderr);
        let device = RaylibAudio::init_audio_device();
        drop(silence);
        let device = device.inspect_err(|_| log::warn!("there is no sound device, so the game is silent")).ok()?;
        // Every sound borrows the device, and both it and its effects last as long as the program.
        let device: &'static RaylibAudio = Box::leak(Box::new(device));
        let acoustics = Arc::<Mutex<Acoustics>>::default();
        let mut room = room::RoomEffects::new();
        let shared = acoustics.clone();
        let effects = Box::leak(Box::new(move |samples: &mut [f32], _| {
            let acoustics = *shared.lock().unwrap_or_else(PoisonError::into_inner);
            room.process(samples, acoustics);
        }));
        std::mem::forget(attach_audio_mixed_processor(device, effects));
        Some(Self {
            device,
            waves: HashMap::new(),
            voices: Vec::new(),
            loops: Vec::new(),
            track: None,
            wanted_track: None,
            acoustics,
        })
    }

    /// The same path can mean another file in another world.
    pub fn leave_world(&mut self) {
        self.waves.clear();
        self.loops.clear();
        self.wanted_track = None;
    }

    /// Loops the music at this path, or else the theme.
    pub fn keep_playing(&mut self, assets: &Assets, path: Option<&str>) {
        let path = path.unwrap_or(THEME);
        if self.wanted_track.as_deref() != Some(path) {
            self.track = [path, THEME].into_iter().find_map(|path| AudioStream::start(self.device, assets, path));
            self.wanted_track = Some(path.to_owned());
        }
    }

    /// Loops the loudest of these.
    pub fn keep_looping<'a>(
        &mut self,
        assets: &Assets,
        speakers: impl Iterator<Item = &'a Speaker>,
        listener: &Camera,
        config: &Config,
    ) {
        let mut heard: smallvec::SmallVec<[&Speaker; 16]> =
            speakers.filter(|speaker| loudness(speaker, listener) > 0.0).collect();
        heard.sort_by(|a, b| loudness(b, listener).total_cmp(&loudness(a, listener)));
        heard.truncate(MOST_LOOPS);
        self.loops.retain(|(speaker, track)| track.is_none() || heard.contains(&speaker));
        for speaker in heard {
            if self.loops.iter().all(|(own, _)| own != speaker) {
                self.loops.push((speaker.clone(), AudioStream::start(self.device, assets, &speaker.path)));
            }
        }
        for (speaker, track) in &self.loops {
            let Some(AudioStream { music, .. }) = track else { continue };
            music.set_volume((loudness(speaker, listener) * config.get(table::EFFECTS_VOLUME) / 100.0) as f32);
            music.set_pan(pan(speaker.position - listener.eye, listener));
            music.update_stream();
        }
    }

    pub fn play(&mut self, assets: &Assets, cue: Cue, listener: &Camera, config: &Config) {
        let volume = |cue: &Cue| cue.heard_by(listener).volume;
        self.voices.sort_by(|(a, _), (b, _)| volume(b).total_cmp(&volume(a)));
        if volume(&cue) <= self.voices.get(MOST_VOICES - 1).map_or(0.0, |(quietest, _)| volume(quietest) * 0.99) {
            return;
        }
        self.voices.truncate(MOST_VOICES - 1);
        if !self.waves.contains_key(&cue.path) {
            let samples = self.waves.values().flatten().map(|wave| wave.frameCount as usize * wave.channels as usize);
            if samples.sum::<usize>() > MOST_KEPT_SAMPLES {
                self.waves.retain(|_, wave| wave.is_none());
            }
        }
        let wave = self.waves.entry(cue.path.clone()).or_insert_with(|| decode::effect(self.device, assets, &cue.path));
        if let Some(sound) = wave.as_ref().and_then(|wave| self.device.new_sound_from_wave(wave).ok()) {
            // No two shots or steps are quite alike.
            sound.set_pitch(0.96 + 0.08 * fastrand::f32());
            place(&cue, &sound, listener, config);
            sound.play();
            self.voices.push((cue, sound));
        }
    }

    pub fn update(&mut self, listener: &Camera, acoustics: Acoustics, config: &Config) {
        profile_scope!("audio.update");
        *self.acoustics.lock().unwrap_or_else(PoisonError::into_inner) = acoustics;
        self.device.set_master_volume(if config.is_on(table::MUTE) {
            0.0
        } else {
            config.get(table::VOLUME) as f32 / 100.0
        });
        self.voices.retain(|(_, sound)| sound.is_playing());
        self.voices.iter().for_each(|(cue, sound)| place(cue, sound, listener, config));
        if let Some(AudioStream { music, .. }) = &self.track {
            music.set_volume(config.get(table::MUSIC_VOLUME) as f32 / 100.0);
            music.update_stream();
        }
    }
}

fn place(cue: &Cue, sound: &Sound, listener: &Camera, config: &Config) {
    let Spatial { volume, pan } = cue.heard_by(listener);
    sound.set_volume(volume * config.get(table::EFFECTS_VOLUME) as f32 / 100.0);
    sound.set_pan(pan);
}

#[cfg(test)]
mod tests {
    use ozone_engine::camera::Pose;

    use super::*;

    #[test]
    fn a_sound_comes_from_its_side_and_fades_with_distance() {
        let listener = Camera::perspective(Pose::default(), 60.0);
        let heard = |x| Cue { place: Some(DVec3::X * x), ..Cue::built_in("") }.heard_by(&listener);
        let [right, left, far, gone] = [5.0, -5.0, 30.0, 200.0].map(heard);
        assert!(right.pan > 0.8 && left.pan == -right.pan && left.volume == right.volume);
        assert!(far.volume > 0.0 && far.volume < right.volume / 4.0 && gone.volume == 0.0);
    }
}
