//! Follows which texels of a lightmap change from frame to frame. A torch lights only a small part of its region.

use glam::Vec3;

use super::{
    layers::{Dimmer, Gains},
    lightmap::Lightmap,
};

#[derive(Default)]
pub struct LightChanges {
    /// By layer, as they were last seen.
    gains: Vec<Vec3>,
    /// By layer, whether its gain has ever changed.
    has_changed: Vec<bool>,
    /// The places of the texels that those layers light, in order, and a lightmap of these alone.
    part: Option<(Vec<u32>, Lightmap)>,
}

impl LightChanges {
    /// Gives a part that has every texel which differs from the last call's. `None` if any may, or the sun's share may.
    pub(super) fn update(&mut self, lightmap: &Lightmap, gains: &Gains) -> Option<&(Vec<u32>, Lightmap)> {
        if self.gains.is_empty() {
            self.gains.extend(lightmap.layers().map(|layer| gains.of(layer)));
            self.has_changed.resize(self.gains.len(), false);
            return None;
        }
        let mut has_sun_changed = false;
        for ((layer, gain), has_changed) in lightmap.layers().zip(&mut self.gains).zip(&mut self.has_changed) {
            if std::mem::replace(gain, gains.of(layer)) == *gain {
                continue;
            }
            if layer.dimmer == Dimmer::SUN {
                has_sun_changed = true;
            } else if !std::mem::replace(has_changed, true) {
                self.part = None;
            }
        }
        (!has_sun_changed).then(|| &*self.part.get_or_insert_with(|| lightmap.part_lit_by(&self.has_changed)))
    }
}
