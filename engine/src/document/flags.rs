bitflags::bitflags! {
    /// The `flags` of a surface. Bits without a comment are kept in the file and have no effect.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const OCCLUDER = 1 << 0;
        /// Takes no part in CSG.
        const QUANTUM = 1 << 1;
        /// Scenery behind everything else, drawn while the viewer is in a sky zone.
        const FAKEBACKDROP = 1 << 3;
        /// Solid and never drawn. It counts only for a whole brush.
        const COLLISION_PROXY = 1 << 4;
        /// The face is not drawn.
        const INVISIBLE = 1 << 5;
        /// Texels with less alpha than `cutoff` are holes.
        const MASKED = 1 << 6;
        /// Blended by the texel's alpha times `alpha`.
        const TRANSLUCENT = 1 << 7;
        /// Translucent and unfogged.
        const ALPHABLEND = 1 << 8;
        /// The tint applies twice.
        const MODULATED = 1 << 9;
        /// Seen from behind too.
        const TWO_SIDED = 1 << 10;
        /// Shown at full brightness.
        const UNLIT = 1 << 11;
        /// Lit by the ambient light alone.
        const FAKE_LIT = 1 << 12;
        const SPECIAL_LIT = 1 << 13;
        /// Adds `glow` times `glowScale`.
        const GLOW = 1 << 14;
        /// A window on the sky.
        const PORTAL = 1 << 15;
        const MIRROR = 1 << 16;
        const ENVIRONMENT = 1 << 17;
        /// The texture moves by `panU` each second.
        const PAN_U = 1 << 18;
        /// The texture moves by `panV` each second.
        const PAN_V = 1 << 19;
        const SMALL_WAVY = 1 << 20;
        const BRIGHT_CORNERS = 1 << 21;
        const DIRTY_SHADOWS = 1 << 22;
        const SHADOW_HI = 1 << 23;
        const SHADOW_LO = 1 << 24;
        const NO_SMOOTH = 1 << 25;
        /// Unfogged.
        const NO_FOG = 1 << 26;
        const NO_BOUNDS_REJECT = 1 << 27;
        /// Not solid, and takes no part in CSG. It counts only for a whole brush.
        const NO_BSP_CUTS = 1 << 28;
        const ZONE_HACK = 1 << 29;
        const INVISIBLE_OCCLUDER = 1 << 30;
        const FORCE_VIEW_ZONE = 1 << 31;
    }
}

impl Flags {
    pub const BLENDED: Self = Self::TRANSLUCENT.union(Self::ALPHABLEND);
}
