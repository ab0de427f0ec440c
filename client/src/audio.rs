use raylib::prelude::RaylibAudio;

/// The game runs without a device, so a missing one is only a warning.
pub fn open(volume: f32) -> Option<RaylibAudio> {
    // ALSA prints dozens of lines of its own while it looks for one.
    let silence = gag::Gag::stderr();
    let device = RaylibAudio::init_audio_device();
    drop(silence);
    device
        .inspect(|device| device.set_master_volume(volume))
        .inspect_err(|_| log::warn!("there is no sound device, so the game is silent"))
        .ok()
}
