//! Plays a sound file for the Sounds panel.

use std::{
    io::Cursor,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, Result};
use ozone_engine::assets::Assets;
use rodio::{
    Decoder, DeviceSinkBuilder, MixerDeviceSink, Player, Source,
    source::{EmptyCallback, Zero},
};

use crate::Wake;

/// Silence that pushes the end of a sound through the device's buffer before that is closed.
const TAIL: Duration = Duration::from_millis(300);

/// The device is open only while a sound plays, so an idle editor does no work for it.
pub struct SoundPreview {
    playing: Option<PlayingSound>,
    wake: Wake,
}

struct PlayingSound {
    path: String,
    has_ended: Arc<AtomicBool>,
    _device: MixerDeviceSink,
}

impl SoundPreview {
    pub fn new(wake: Wake) -> Self {
        Self { playing: None, wake }
    }

    pub fn playing(&self) -> Option<&str> {
        self.playing.as_ref().filter(|sound| !sound.has_ended.load(Ordering::Relaxed)).map(|sound| &*sound.path)
    }

    /// Plays the file in place of any other, or stops it if it is playing.
    pub fn toggle(&mut self, path: &str, assets: &Assets) -> Result<()> {
        let was_playing = self.playing() == Some(path);
        self.playing = None;
        if !was_playing {
            self.playing = Some(self.start(path, assets).with_context(|| format!("cannot play {path}"))?);
        }
        Ok(())
    }

    /// Closes the device once the sound has ended.
    pub fn poll(&mut self) {
        self.playing.take_if(|sound| sound.has_ended.load(Ordering::Relaxed));
    }

    fn start(&self, path: &str, assets: &Assets) -> Result<PlayingSound> {
        let file = assets.find(path).context("it is not in the data root")?.location;
        let sound = Decoder::new(Cursor::new(assets.root().read(&file)?))
            .context("it is not WAV, Ogg Vorbis or MP3, or is cut off")?;
        let mut device = DeviceSinkBuilder::open_default_sink().context("no sound device can be opened")?;
        device.log_on_drop(false);

        let has_ended = Arc::new(AtomicBool::new(false));
        let flag = has_ended.clone();
        let wake = self.wake.clone();
        let tail = Zero::new(sound.channels(), sound.sample_rate()).take_duration(TAIL);
        let player = Player::connect_new(device.mixer());
        player.append(sound);
        player.append(tail);
        player.append(EmptyCallback::new(Box::new(move || {
            flag.store(true, Ordering::Relaxed);
            wake();
        })));
        player.detach();
        Ok(PlayingSound { path: path.to_owned(), has_ended, _device: device })
    }
}
