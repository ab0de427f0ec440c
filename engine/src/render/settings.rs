use crate::settings::Settings;

/// The player's choices about the picture. An effect at 0 runs no pass and has no target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderSettings {
    /// The low-end profile. It overrides shadows, bloom, exposure, grading and the number of particles, and leaves
    /// their values as they are.
    pub is_period: bool,
    pub has_shadows: bool,
    /// Bloom, exposure and grading as a whole.
    pub has_post_fx: bool,
    pub bloom: f32,
    pub exposure: f32,
    pub saturation: f32,
    pub contrast: f32,
    pub vignette: f32,
    /// Whether the world is drawn `pixel_size` times smaller, and scaled up sharply.
    pub is_pixelated: bool,
    pub pixel_size: f32,
    pub has_dither: bool,
    pub has_vertex_snap: bool,
    pub has_particles: bool,
    /// Multisample anti-aliasing.
    pub has_msaa: bool,
    /// Whether opaque brushes draw their depth first. `None` leaves that to the renderer.
    pub prefers_prepass: Option<bool>,
    /// Whether chunks are drawn whole, as suits a GPU, where occlusion would not pay. `None` asks the driver.
    pub prefers_whole_chunks: Option<bool>,
}

impl Default for RenderSettings {
    fn default() -> Self {
        Self {
            is_period: false,
            has_shadows: true,
            has_post_fx: true,
            bloom: 0.6,
            exposure: 1.0,
            saturation: 1.0,
            contrast: 1.0,
            vignette: 0.0,
            is_pixelated: false,
            pixel_size: 3.0,
            has_dither: false,
            has_vertex_snap: false,
            has_particles: true,
            has_msaa: false,
            prefers_prepass: None,
            prefers_whole_chunks: None,
        }
    }
}

impl RenderSettings {
    pub const SECTION: &str = "AngelTech.Render";

    pub fn period() -> Self {
        Self { is_period: true, ..Self::default() }
    }

    /// Each with its key in the settings.
    pub fn flags(&mut self) -> [(&'static str, &mut bool); 8] {
        [
            ("period_profile", &mut self.is_period),
            ("shadows", &mut self.has_shadows),
            ("post_fx", &mut self.has_post_fx),
            ("pixel_shader", &mut self.is_pixelated),
            ("dither", &mut self.has_dither),
            ("jitter", &mut self.has_vertex_snap),
            ("particles_enabled", &mut self.has_particles),
            ("msaa", &mut self.has_msaa),
        ]
    }

    /// Each with its key in the settings and its range.
    pub fn numbers(&mut self) -> [(&'static str, &mut f32, std::ops::RangeInclusive<f64>); 6] {
        [
            ("post_bloom", &mut self.bloom, 0.0..=2.0),
            ("post_exposure", &mut self.exposure, 0.25..=4.0),
            ("post_saturation", &mut self.saturation, 0.0..=2.0),
            ("post_contrast", &mut self.contrast, 0.5..=1.5),
            ("post_vignette", &mut self.vignette, 0.0..=1.0),
            ("pixel_size", &mut self.pixel_size, 1.0..=32.0),
        ]
    }

    pub fn read(settings: &Settings) -> Self {
        let mut read = Self::default();
        for (key, flag) in read.flags() {
            *flag = settings.flag(Self::SECTION, key, *flag);
        }
        for (key, number, range) in read.numbers() {
            *number = settings.number(Self::SECTION, key, f64::from(*number), range) as f32;
        }
        let preference = |key| settings.get::<u8>(Self::SECTION, key).map(|choice| choice != 0);
        read.prefers_prepass = preference("depth_first");
        read.prefers_whole_chunks = preference("whole_chunks");
        read
    }

    pub(super) fn most_particles(&self) -> usize {
        match (self.has_particles, self.is_period) {
            (false, _) => 0,
            (true, true) => 800,
            (true, false) => 131_072,
        }
    }
}
