/// How many rays each sample may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quality {
    /// Toward each lamp, at the edge of a shadow. Elsewhere one is enough.
    pub shadow_rays: usize,
    pub occlusion_rays: usize,
    /// For indirect light. As many again follow for as long as it is noisy.
    pub gather_rays: usize,
    pub most_gather_rays: usize,
}

impl Quality {
    /// Direct light alone, for the first frame and for what an edit has just changed.
    pub const DRAFT: Self = Self { shadow_rays: 1, occlusion_rays: 0, gather_rays: 0, most_gather_rays: 0 };
    /// For each side of a prop.
    pub const PROP: Self = Self { shadow_rays: 4, occlusion_rays: 8, gather_rays: 32, most_gather_rays: 64 };
    /// For each side of the probes that light what moves. They are computed during play, so their sides share
    /// one sphere of gathering rays.
    pub const PROBE: Self = Self { shadow_rays: 2, occlusion_rays: 0, gather_rays: 24, most_gather_rays: 24 };

    /// For texels that are 2 to the power of `level` times as wide as the finest.
    pub fn of_level(level: u8) -> Self {
        match level {
            0 => Self { shadow_rays: 12, occlusion_rays: 12, gather_rays: 32, most_gather_rays: 128 },
            1 => Self { shadow_rays: 8, occlusion_rays: 8, gather_rays: 24, most_gather_rays: 72 },
            2 => Self { shadow_rays: 4, occlusion_rays: 0, gather_rays: 24, most_gather_rays: 24 },
            _ => Self { shadow_rays: 4, occlusion_rays: 0, gather_rays: 16, most_gather_rays: 16 },
        }
    }
}
