use std::borrow::Cow;

use glam::{IVec2, U8Vec4, U16Vec4, UVec2};
use glow::{HasContext, PixelUnpackData};
use image::{Rgba, RgbaImage, imageops};

use super::{GlError, Gpu, buffer::GpuBuffer};
use crate::profile_count;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Filter {
    /// The nearest texel of the nearest mipmap.
    #[default]
    Nearest,
    Bilinear,
    Trilinear,
    /// Trilinear, with up to this many samples along a slanting surface, as far as the driver has them.
    Anisotropic(u8),
}

#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub enum TableFormat {
    FourFloats = glow::RGBA32F,
    FourBytes = glow::RGBA8,
}

#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub enum WrapMode {
    Repeat = glow::REPEAT,
    ClampToEdge = glow::CLAMP_TO_EDGE,
    MirroredRepeat = glow::MIRRORED_REPEAT,
}

/// How the driver stores a texel, and how it would be handed one.
#[derive(Clone, Copy)]
pub(super) struct PixelFormat {
    stored: u32,
    channels: u32,
    scalar: u32,
}

impl PixelFormat {
    pub const DEPTH: Self =
        Self { stored: glow::DEPTH_COMPONENT24, channels: glow::DEPTH_COMPONENT, scalar: glow::UNSIGNED_INT };

    fn of_bytes<const CHANNELS: usize>() -> Self {
        let (stored, channels) = if CHANNELS == 1 { (glow::R8, glow::RED) } else { (glow::RGBA8, glow::RGBA) };
        Self { stored, channels, scalar: glow::UNSIGNED_BYTE }
    }

    pub fn colour(stored: u32) -> Self {
        Self { stored, channels: glow::RGBA, scalar: glow::UNSIGNED_BYTE }
    }
}

pub struct GpuTexture {
    gpu: Gpu,
    target: u32,
    name: glow::Texture,
}

impl GpuTexture {
    /// Leaves it bound.
    fn new(gpu: &Gpu, target: u32) -> Result<Self, GlError> {
        let name = unsafe { gpu.glow().create_texture() }.map_err(GlError::Refused)?;
        let texture = Self { gpu: gpu.clone(), target, name };
        texture.bind_to_edit();
        Ok(texture)
    }

    /// A buffer that shaders index with `texelFetch`.
    pub fn table(gpu: &Gpu, format: TableFormat, buffer: &GpuBuffer) -> Result<Self, GlError> {
        let texture = Self::new(gpu, glow::TEXTURE_BUFFER)?;
        unsafe { gpu.glow().tex_buffer(glow::TEXTURE_BUFFER, format as u32, Some(buffer.name)) };
        Ok(texture)
    }

    /// Layers of one size, which repeat and have mipmaps if `mipmaps` gives their filter, and otherwise are smooth
    /// and end at their edges.
    pub fn array(gpu: &Gpu, layers: &[&RgbaImage], mipmaps: Option<Filter>) -> Result<Self, GlError> {
        let (texture, gl) = (Self::new(gpu, glow::TEXTURE_2D_ARRAY)?, gpu.glow());
        assert!(layers.iter().all(|layer| layer.dimensions() == layers[0].dimensions()), "GL would read past a layer");
        let size = UVec2::from(layers[0].dimensions());
        let last_level = if mipmaps.is_some() { size.max_element().ilog2() as i32 } else { 0 };
        let target = texture.target;
        let count = layers.len() as i32;
        let PixelFormat { stored, channels, scalar } = PixelFormat::of_bytes::<4>();
        for level in 0..=last_level {
            let IVec2 { x, y } = (size.as_ivec2() >> level).max(IVec2::ONE);
            let nothing = PixelUnpackData::Slice(None);
            unsafe { gl.tex_image_3d(target, level, stored as i32, x, y, count, 0, channels, scalar, nothing) };
        }
        for (z, layer) in (0..).zip(layers) {
            profile_count!("uniform.upload");
            let mut image = Cow::Borrowed(*layer);
            for level in 0..=last_level {
                if level > 0 {
                    image = Cow::Owned(halved(&image));
                }
                let (width, height) = (image.width() as i32, image.height() as i32);
                let pixels = PixelUnpackData::Slice(Some(&image));
                unsafe { gl.tex_sub_image_3d(target, level, 0, 0, z, width, height, 1, channels, scalar, pixels) };
            }
        }
        match mipmaps {
            None => texture.set_sampling(glow::LINEAR, glow::LINEAR, glow::CLAMP_TO_EDGE),
            Some(Filter::Nearest) => texture.set_sampling(glow::NEAREST, glow::NEAREST_MIPMAP_NEAREST, glow::REPEAT),
            Some(Filter::Bilinear) => texture.set_sampling(glow::LINEAR, glow::LINEAR_MIPMAP_NEAREST, glow::REPEAT),
            Some(Filter::Trilinear | Filter::Anisotropic(_)) => {
                texture.set_sampling(glow::LINEAR, glow::LINEAR_MIPMAP_LINEAR, glow::REPEAT)
            }
        }
        if let (Some(Filter::Anisotropic(samples)), most @ 2..) = (mipmaps, gpu.capacity().anisotropy) {
            let samples = usize::from(samples).clamp(1, most) as f32;
            unsafe { gl.tex_parameter_f32(target, glow::TEXTURE_MAX_ANISOTROPY, samples) };
        }
        Ok(texture)
    }

    /// For one without mipmaps.
    pub fn repeating(self, filter: Filter) -> Self {
        let filter = if filter == Filter::Nearest { glow::NEAREST } else { glow::LINEAR };
        self.bind_to_edit();
        self.set_sampling(filter, filter, glow::REPEAT);
        self
    }

    /// Sets what it shows beyond its edges, along U and V.
    pub fn wrapped(self, modes: [WrapMode; 2]) -> Self {
        self.bind_to_edit();
        for (axis, mode) in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T].into_iter().zip(modes) {
            unsafe { self.gpu.glow().tex_parameter_i32(self.target, axis, mode as i32) };
        }
        self
    }

    /// Smooth, with one or four bytes to a texel, which are undefined until they are written.
    pub fn bytes<const CHANNELS: usize>(gpu: &Gpu, size: UVec2) -> Result<Self, GlError> {
        Self::blank(gpu, size, PixelFormat::of_bytes::<CHANNELS>())
    }

    /// Into a texture from [`Self::bytes`], row by row.
    pub fn write<const CHANNELS: usize>(&self, origin: UVec2, size: UVec2, texels: &[[u8; CHANNELS]]) {
        assert_eq!(texels.len(), size.element_product() as usize, "GL would read past the texels");
        let (gl, origin, size) = (self.gpu.glow(), origin.as_ivec2(), size.as_ivec2());
        let PixelFormat { channels, scalar, .. } = PixelFormat::of_bytes::<CHANNELS>();
        let pixels = PixelUnpackData::Slice(Some(texels.as_flattened()));
        self.bind_to_edit();
        unsafe {
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            gl.tex_sub_image_2d(self.target, 0, origin.x, origin.y, size.x, size.y, channels, scalar, pixels);
        }
    }

    /// To be drawn into.
    pub(super) fn blank(gpu: &Gpu, size: UVec2, format: PixelFormat) -> Result<Self, GlError> {
        let texture = Self::new(gpu, glow::TEXTURE_2D)?;
        let PixelFormat { stored, channels, scalar } = format;
        let (size, nothing) = (size.as_ivec2(), PixelUnpackData::Slice(None));
        unsafe {
            gpu.glow().tex_image_2d(texture.target, 0, stored as i32, size.x, size.y, 0, channels, scalar, nothing)
        };
        texture.set_sampling(glow::LINEAR, glow::LINEAR, glow::CLAMP_TO_EDGE);
        Ok(texture)
    }

    pub(super) fn depth_array(gpu: &Gpu, size: IVec2, layers: usize) -> Result<Self, GlError> {
        let (texture, gl, nothing) =
            (Self::new(gpu, glow::TEXTURE_2D_ARRAY)?, gpu.glow(), PixelUnpackData::Slice(None));
        let (stored, channels) = (glow::DEPTH_COMPONENT24 as i32, glow::DEPTH_COMPONENT);
        unsafe {
            gl.tex_image_3d(
                texture.target,
                0,
                stored,
                size.x,
                size.y,
                layers as i32,
                0,
                channels,
                glow::FLOAT,
                nothing,
            );
            gl.tex_parameter_i32(texture.target, glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE as i32);
        }
        texture.set_sampling(glow::LINEAR, glow::LINEAR, glow::REPEAT);
        Ok(texture)
    }

    pub fn name(&self) -> glow::Texture {
        self.name
    }

    pub fn bind(&self, unit: usize) {
        self.gpu.bind_texture(unit, self.target, self.name);
    }

    /// Edits go to the active unit, which a skipped bind would not select.
    fn bind_to_edit(&self) {
        self.gpu.forget_bindings();
        self.bind(0);
    }

    fn set_sampling(&self, magnify: u32, minify: u32, wrap: u32) {
        let filters = [(glow::TEXTURE_MAG_FILTER, magnify), (glow::TEXTURE_MIN_FILTER, minify)];
        for (name, value) in filters.into_iter().chain([(glow::TEXTURE_WRAP_S, wrap), (glow::TEXTURE_WRAP_T, wrap)]) {
            unsafe { self.gpu.glow().tex_parameter_i32(self.target, name, value as i32) };
        }
    }
}

/// The next mipmap. After `glGenerateMipmap`, llvmpipe may finish all its work each time that the texture is bound.
pub fn halved(image: &RgbaImage) -> RgbaImage {
    let (width, height) = ((image.width() / 2).max(1), (image.height() / 2).max(1));
    if image.dimensions() != (2 * width, 2 * height) {
        return imageops::resize(image, width, height, imageops::FilterType::Triangle);
    }
    let texel = |x, y| U8Vec4::from_array(image[(x, y)].0).as_u16vec4();
    RgbaImage::from_fn(width, height, |x, y| {
        let sum: U16Vec4 = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| texel(2 * x + dx, 2 * y + dy)).iter().sum();
        Rgba(((sum + 2) / 4).as_u8vec4().to_array())
    })
}

impl Drop for GpuTexture {
    fn drop(&mut self) {
        self.gpu.forget_bindings();
        unsafe { self.gpu.glow().delete_texture(self.name) }
    }
}
