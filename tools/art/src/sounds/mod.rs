//! Sound effects, ambient loops and music.

mod ambience;
mod buffer;
mod creatures;
mod effects;
mod music;
mod score;
mod shooter;
mod synth;

use crate::recipe::Recipe;

pub fn recipes() -> impl Iterator<Item = Recipe> {
    let music = [
        Recipe::new("Music/title.ogg", || music::title().stereo_ogg()),
        Recipe::new("Music/highwater.ogg", || music::highwater().stereo_ogg()),
        Recipe::new("Music/furnace.ogg", || music::furnace().stereo_ogg()),
        Recipe::new("Music/apogee.ogg", || music::apogee().stereo_ogg()),
        Recipe::new("Music/theme.wav", || music::theme().mono_wav()),
    ];
    let loops = ambience::ALL.iter().map(|ambience| {
        Recipe::new(format!("Sounds/Ambient/{}.ogg", ambience.name), move || ambience.render().mono_ogg())
    });
    let effects =
        [(effects::all(), effects::RATE), (creatures::all(), creatures::RATE), (shooter::all(), shooter::RATE)]
            .into_iter()
            .flat_map(|(designs, rate)| {
                designs.into_iter().map(move |effect| {
                    Recipe::new(format!("Sounds/{}.wav", effect.name), move || effect.render(rate).mono_wav())
                })
            });
    music.into_iter().chain(loops).chain(effects)
}
