//! The passes of a frame. Each uploads what culling has listed for it, and draws that through the encoder.
//! `render::frame` runs them in order.

mod bloom;
pub mod brushes;
pub mod depth_maps;
pub mod encoder;
pub mod light_uniforms;
pub mod overlays;
pub mod post;
pub mod props;
pub mod rain_map;
pub mod shadows;
pub mod translucent;
pub mod view_uniforms;
pub mod warm_up;
