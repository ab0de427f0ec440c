//! Sound effects and music.

mod effects;
mod music;
mod synth;

use anyhow::Result;

/// Each file's path below the data root, and its bytes.
pub fn all() -> Result<Vec<(String, Vec<u8>)>> {
    let effects = effects::ALL.iter().map(|(name, tones)| Ok((format!("Sounds/{name}.wav"), synth::wav(tones, None)?)));
    let theme = synth::wav(&music::theme(), Some(music::SECONDS)).map(|bytes| ("Music/theme.wav".into(), bytes));
    effects.chain([theme]).collect()
}
