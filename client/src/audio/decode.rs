//! Opens sound files. raylib believes their headers, and loops for ever on a stream that gives no samples, so both
//! are checked here first.

use std::{borrow::Cow, io::Cursor};

use lewton::inside_ogg::OggStreamReader;
use ozone_engine::{assets::Assets, limits};
use raylib::prelude::{Music, RaylibAudio, Wave};

pub struct AudioStream {
    pub music: Music<'static>,
    /// raylib streams from these, so they are dropped after it.
    bytes: Cow<'static, [u8]>,
    /// As raylib names it.
    kind: &'static str,
}

impl AudioStream {
    /// It loops.
    pub fn start(device: &'static RaylibAudio, assets: &Assets, path: &str) -> Option<Self> {
        let track = Self::open(device, assets, path).and_then(|track| track.check_stream(device).map(|()| track));
        or_warn(path, track).inspect(|track| track.music.play_stream())
    }

    /// Reads only the header.
    fn open(device: &'static RaylibAudio, assets: &Assets, path: &str) -> Result<Self, String> {
        const UNKNOWN: &str = "it is not WAV, Ogg Vorbis or MP3, or is cut off";
        let file = assets.find(path).ok_or("it is not in the data root")?.location;
        let kind = [".wav", ".ogg", ".mp3"].into_iter().find(|kind| file.has_extension(&kind[1..])).ok_or(UNKNOWN)?;
        let bytes = assets.root().read(&file).map_err(|error| error.to_string())?;
        let music = device.new_music_from_memory(kind, &bytes).or(Err(UNKNOWN))?;
        let track = Self { music, bytes, kind };
        let stream = track.music.stream;
        let rates = limits::SAMPLE_RATES;
        if track.music.frameCount == 0 {
            Err(NO_SAMPLES.into())
        } else if !rates.contains(&stream.sampleRate) || stream.channels > limits::CHANNELS {
            Err(format!("the limits are {} channels, and {} to {} Hz", limits::CHANNELS, rates.start(), rates.end()))
        } else if kind == ".wav" && wav_coding(&track.bytes).is_none() {
            Err("its samples are coded in an unknown way; save it as 16-bit PCM".into())
        } else {
            Ok(track)
        }
    }

    fn check_stream(&self, device: &RaylibAudio) -> Result<(), String> {
        let has_samples = match self.kind {
            ".wav" if wav_coding(&self.bytes) == Some(Coding::Plain) => true,
            ".wav" => return Err("a WAV file that loops must have plain samples of 16, 24 or 32 bits".into()),
            ".ogg" => OggStreamReader::new(Cursor::new(&self.bytes)).is_ok_and(|mut reader| {
                std::iter::from_fn(|| reader.read_dec_packet_itl().ok()?).any(|samples| !samples.is_empty())
            }),
            // Tags of any length may come first, and to decode it all would take long.
            _ => (16..=limits::FILE_BYTES.ilog2()).step_by(2).any(|power| {
                let start = &self.bytes[..self.bytes.len().min(1 << power)];
                device.new_wave_from_memory(self.kind, start).is_ok_and(|wave| wave.frameCount > 0)
            }),
        };
        has_samples.then_some(()).ok_or(NO_SAMPLES.into())
    }
}

const NO_SAMPLES: &str = "it has no samples that can be read";

/// Decodes all of it.
pub fn effect(device: &'static RaylibAudio, assets: &Assets, path: &str) -> Option<Wave<'static>> {
    let check_length = |frames: u32, rate: u32| {
        let past = || format!("the limit for an effect is {} seconds; play it as music", limits::EFFECT_SECONDS);
        (frames <= rate * limits::EFFECT_SECONDS).then_some(()).ok_or_else(past)
    };
    let decode = |track: AudioStream| {
        check_length(track.music.frameCount, track.music.stream.sampleRate)?;
        let wave = device.new_wave_from_memory(track.kind, &track.bytes).ok().filter(|wave| wave.frameCount > 0);
        let wave = wave.ok_or(NO_SAMPLES)?;
        check_length(wave.frameCount, wave.sampleRate).map(|()| wave)
    };
    or_warn(path, AudioStream::open(device, assets, path).and_then(decode))
}

fn or_warn<T>(path: &str, loaded: Result<T, String>) -> Option<T> {
    loaded.inspect_err(|cause| log::warn!("the sound `{path}` is not played: {cause}")).ok()
}

#[derive(PartialEq)]
enum Coding {
    Plain,
    /// 8 or 64 bits, ADPCM, A-law or µ-law, which raylib decodes but does not stream.
    Other,
}

fn wav_coding(bytes: &[u8]) -> Option<Coding> {
    const PCM: u32 = 1;
    const MS_ADPCM: u32 = 2;
    const FLOAT: u32 = 3;
    const A_LAW: u32 = 6;
    const MU_LAW: u32 = 7;
    const IMA_ADPCM: u32 = 0x11;
    const EXTENSIBLE: u32 = 0xFFFE;
    let format = bytes.get(bytes.windows(4).position(|name| name == b"fmt ")? + 8..)?;
    let field = |at: usize| Some(u32::from(u16::from_le_bytes(*format.get(at..)?.first_chunk()?)));
    let channels = field(2)?;
    let frame_bytes = field(12)?;
    let bits = field(14)?;
    let tag = field(0).filter(|tag| *tag != EXTENSIBLE).or_else(|| field(24))?;
    match (tag, bits) {
        (MS_ADPCM | IMA_ADPCM, 4) => Some(Coding::Other),
        _ if frame_bytes * 8 != channels * bits => None,
        (PCM, 16 | 24 | 32) | (FLOAT, 32) => Some(Coding::Plain),
        (PCM | A_LAW | MU_LAW, 8) | (FLOAT, 64) => Some(Coding::Other),
        _ => None,
    }
}
