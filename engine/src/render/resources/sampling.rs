use crate::gl::Filter;

/// How a scene's shaders read its images and its light.
#[derive(Clone, Copy, PartialEq)]
pub struct Sampling {
    pub filter: Filter,
    /// From texel buffers, and not through the driver's samplers.
    pub is_in_shaders: bool,
}

impl Sampling {
    /// Shaders have only the plainest filter for images.
    pub fn buffers_images(self) -> bool {
        self.is_in_shaders && self.filter == Filter::Nearest
    }
}
