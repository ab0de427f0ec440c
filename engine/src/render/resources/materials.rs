//! Each distinct material once, in a table that shaders index, and its image as a layer among others. So a change of
//! material needs no new draw call.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use indexmap::{Equivalent, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{
    features::{Features, TextureUnit},
    image_arrays::ImageArrays,
    image_buffer::ImageBuffer,
    layer_set::{LayerSet, fit_of},
    sampling::Sampling,
    shader_constants::MATERIAL_TEXELS,
};
use crate::{
    assets::{Image, ModelPart, VertexColours, Wrap},
    gl::{Blend, Depth, DrawState, Filter, GlError, Gpu, StreamBuffer, TableFormat},
    render::error::RenderError,
    stamp::Stamp,
    world::{Flags, Material, Pass, TERRAIN_LAYERS, Terrain, main_layer_of},
};

pub const SHADER_FLAGS: Flags = Flags::UNLIT.union(Flags::FAKE_LIT).union(Flags::FAKEBACKDROP).union(Flags::NO_FOG);

/// The layer of a material's emission image is packed above its flags.
pub const EMISSION_LAYER_SHIFT: usize = SHADER_FLAGS.bits().count_ones() as usize;

/// The shares of a heightmap's textures at a vertex add up to this, so that each takes four bits.
pub const WHOLE_SHARE: u8 = 15;

/// The flags that shaders read, in few enough bits to pass through a float.
pub fn packed_flags(flags: Flags) -> u32 {
    SHADER_FLAGS.iter().enumerate().map(|(bit, flag)| u32::from(flags.contains(flag)) << bit).sum()
}

/// Materials with equal keys are drawn together. It needs no GL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchKey {
    pub pass: Pass,
    pub layer_size: [u32; 2],
    pub is_two_sided: bool,
    pub(in crate::render) features: Features,
}

impl BatchKey {
    /// `None` for a material that is not drawn.
    pub fn of(material: &Material) -> Option<Self> {
        Self::wrapped(material, [Wrap::Repeat; 2])
    }

    fn wrapped(material: &Material, wrap: [Wrap; 2]) -> Option<Self> {
        let (pass, is_two_sided) = (material.pass()?, material.flags.contains(Flags::TWO_SIDED));
        let is_plain = pass == Pass::Opaque
            && !is_two_sided
            && !material.flags.intersects(SHADER_FLAGS)
            && material.glow.max_element() == 0.0
            && material.pan.abs().max_element() == 0.0
            && material.fullbright.is_none()
            && material.frames.is_none()
            && material.warp == 0.0
            && material.min_light == 0.0;
        let fit = fit_of(material, wrap);
        let mut features = Features::empty();
        features.set(Features::FLAGGED, !is_plain);
        features.set(Features::TWO_SIDED, is_two_sided);
        features.set(Features::MASKED, material.cutoff > 0.0);
        features.set(Features::BLENDED, pass == Pass::Blended);
        features.set(Features::PADDED, fit.is_padded());
        features.set(Features::RIPPLED, material.warp > 0.0);
        features.set(Features::FULLBRIGHT, material.fullbright.is_some());
        Some(Self { pass, layer_size: fit.layer.into(), is_two_sided, features })
    }

    pub(in crate::render) fn state(&self) -> DrawState {
        let (depth, blend) = match self.pass {
            Pass::Opaque | Pass::Masked | Pass::Portal => (Depth::Solid, Blend::Replace),
            Pass::Backdrop => (Depth::Behind, Blend::Replace),
            Pass::Blended => (Depth::Test, Blend::Premultiplied),
        };
        let is_decal = !matches!(self.pass, Pass::Opaque | Pass::Backdrop);
        let is_clipped = self.pass == Pass::Blended;
        DrawState { depth, blend, is_two_sided: self.is_two_sided, is_decal, is_wire: false, is_clipped }
    }
}

/// What an image takes on the GPU, mipmaps included.
pub fn texture_bytes(image: &Image) -> usize {
    image.pixels().len() * 4 / 3
}

/// A key and the arrays that hold its images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Batch {
    pub key: BatchKey,
    /// `None` if they are in the image buffer.
    array: Option<usize>,
    emission_array: Option<usize>,
}

/// Where a material's image is, as `surface.vert` reads it.
struct ImagePlace {
    array: Option<usize>,
    first_layer: f32,
    /// In the image buffer it is in texels, and in an array it is a share of the layer.
    size: Vec2,
}

/// An image, or plain white, and how it wraps along U and V.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct ImageKey {
    stamp: Option<Stamp>,
    wrap: [Wrap; 2],
}

/// The textures that are painted on a heightmap, and how much shows of each at a vertex.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LayerMix {
    images: [Option<Stamp>; TERRAIN_LAYERS],
    shares: [u8; TERRAIN_LAYERS],
}

impl LayerMix {
    /// Four bits for each share, and above those the place of the largest.
    fn packed(self) -> f32 {
        let above = main_layer_of(self.shares) as u32;
        self.shares.into_iter().rev().fold(above, |bits, share| bits << 4 | u32::from(share)) as f32
    }
}

/// What a part of a model, or terrain, can have that a brush's face cannot.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct ModelOptions {
    wrap: [Wrap; 2],
    has_vertex_colours: bool,
    /// The colour of the emission is the material's glow.
    emission: Option<ImageKey>,
    mix: Option<LayerMix>,
}

#[derive(PartialEq, Eq, Hash)]
struct MaterialKey(Material, ModelOptions);

/// Finds a [`MaterialKey`] without cloning its material.
#[derive(Hash)]
struct BorrowedMaterialKey<'a>(&'a Material, ModelOptions);

impl Equivalent<MaterialKey> for BorrowedMaterialKey<'_> {
    fn equivalent(&self, key: &MaterialKey) -> bool {
        *self.0 == key.0 && self.1 == key.1
    }
}

pub struct Materials {
    gpu: Gpu,
    materials: IndexSet<MaterialKey, FxBuildHasher>,
    /// By material.
    batch_ids: Vec<usize>,
    batches: IndexSet<Batch, FxBuildHasher>,
    rows: Vec<Vec4>,
    /// How many of the rows the GPU has.
    uploaded: usize,
    table: StreamBuffer,
    images: ImageArrays,
    image_buffer: Option<ImageBuffer>,
}

impl Materials {
    pub fn new(gpu: &Gpu, sampling: Sampling) -> Result<Self, GlError> {
        Ok(Self {
            gpu: gpu.clone(),
            materials: IndexSet::default(),
            batch_ids: Vec::new(),
            batches: IndexSet::default(),
            rows: Vec::new(),
            uploaded: 0,
            table: StreamBuffer::new(gpu, Some(TableFormat::FourFloats))?,
            images: ImageArrays::new(gpu, sampling.filter),
            image_buffer: sampling.buffers_images().then(|| ImageBuffer::new(gpu)).transpose()?,
        })
    }

    /// The material's place in the table. It must be one that is drawn.
    pub fn id(&mut self, material: &Material) -> Result<u16, RenderError> {
        self.find_or_add(material, ModelOptions::default(), None, None)
    }

    /// The same for a vertex of painted terrain. An ordinary shader draws the texture that has the largest share.
    pub fn id_of_mix(&mut self, terrain: &Terrain, shares: [u8; TERRAIN_LAYERS]) -> Result<u16, RenderError> {
        let images = std::array::from_fn(|layer| Some(terrain.layer(layer)?.image.as_ref()?.stamp()));
        let options = ModelOptions { mix: Some(LayerMix { images, shares }), ..ModelOptions::default() };
        self.find_or_add(terrain.material(), options, None, Some(LayerSet::of_terrain(terrain)))
    }

    /// The batch that draws the same terrain with all its textures mixed.
    pub fn mixing_batch(&mut self, batch: usize) -> usize {
        let mut mixing = self.batches[batch];
        mixing.key.features |= Features::MIXED;
        self.batches.insert_full(mixing).0
    }

    /// The same for the material that a prop gives one of its model's parts.
    pub fn id_of_part(&mut self, material: &Material, part: &ModelPart) -> Result<u16, RenderError> {
        let emission_image = part.emission.as_ref().and_then(|emission| emission.image.as_ref());
        let stamp = emission_image.map(|image| image.stamp());
        let options = ModelOptions {
            wrap: part.wrap,
            has_vertex_colours: part.vertex_colours != VertexColours::None,
            emission: part.emission.as_ref().map(|emission| ImageKey { stamp, wrap: emission.wrap }),
            mix: None,
        };
        self.find_or_add(material, options, emission_image, None)
    }

    fn find_or_add(
        &mut self,
        material: &Material,
        options: ModelOptions,
        emission_image: Option<&Arc<Image>>,
        own_layers: Option<LayerSet>,
    ) -> Result<u16, RenderError> {
        if let Some(id) = self.materials.get_index_of(&BorrowedMaterialKey(material, options)) {
            return Ok(id as u16);
        }
        let limit = (self.gpu.capacity().table_texels / MATERIAL_TEXELS).min(usize::from(u16::MAX));
        if self.materials.len() == limit {
            return Err(RenderError::TooManyMaterials(limit));
        }
        let mut key = BatchKey::wrapped(material, options.wrap).expect("faces that are not drawn are not meshed");
        key.features.set(Features::VERTEX_COLOURS, options.has_vertex_colours);
        let layers = own_layers.unwrap_or_else(|| LayerSet::of(material, options.wrap));
        let image = self.place_image(&layers, &mut key);
        let emission =
            options.emission.map(|emission| self.images.place(&LayerSet::exact(emission_image, emission.wrap)));
        if emission.is_some() {
            key.features |= Features::EMISSIVE | Features::FLAGGED;
        }
        let emission_bits = emission.map_or(0, |slot| slot.layer << EMISSION_LAYER_SHIFT) as u32;
        let mut flags = material.flags;
        flags.set(Flags::NO_FOG, flags.intersects(Flags::NO_FOG | Flags::ALPHABLEND));
        self.rows.extend::<[_; MATERIAL_TEXELS]>([
            material.tint.extend(image.first_layer),
            material.glow.extend((packed_flags(flags) | emission_bits) as f32),
            Vec4::new(material.alpha, material.cutoff, material.pan.x, material.pan.y),
            Vec4::new(layers.frames() as f32, material.frames_a_second, material.min_light, 0.0),
            image.size.extend(material.warp).extend(options.mix.map_or(0.0, LayerMix::packed)),
        ]);
        let batch = Batch { key, array: image.array, emission_array: emission.map(|slot| slot.array) };
        self.batch_ids.push(self.batches.insert_full(batch).0);
        Ok(self.materials.insert_full(MaterialKey(material.clone(), options)).0 as u16)
    }

    /// Also tells the key what the place asks of a batch.
    fn place_image(&mut self, layers: &LayerSet, key: &mut BatchKey) -> ImagePlace {
        let fit = layers.fit();
        if let Some(first) = self.image_buffer.as_mut().and_then(|buffer| buffer.place(layers)) {
            key.layer_size = [0; 2];
            key.features -= Features::PADDED;
            return ImagePlace { array: None, first_layer: first as f32, size: fit.image.as_vec2() };
        }
        key.layer_size = fit.layer.into();
        key.features.set(Features::PADDED, fit.is_padded());
        let slot = self.images.place(layers);
        ImagePlace { array: Some(slot.array), first_layer: slot.layer as f32, size: fit.scale() }
    }

    pub fn batch_id(&self, material: u16) -> usize {
        self.batch_ids[usize::from(material)]
    }

    pub fn casts_shadow(&self, material: u16) -> bool {
        self.materials[usize::from(material)].0.casts_shadow()
    }

    /// What can be seen stops rain, unless it stands for the sky.
    pub fn stops_rain(&self, material: u16) -> bool {
        !matches!(self.key_of_material(material).pass, Pass::Portal | Pass::Backdrop)
    }

    pub fn batch_count(&self) -> usize {
        self.batches.len()
    }

    pub fn key(&self, batch: usize) -> &BatchKey {
        &self.batches[batch].key
    }

    pub fn key_of_material(&self, material: u16) -> &BatchKey {
        self.key(self.batch_id(material))
    }

    /// Sends what is new to the GPU.
    pub fn upload(&mut self) -> Result<(), GlError> {
        if std::mem::replace(&mut self.uploaded, self.rows.len()) != self.rows.len() {
            self.table.write(&self.rows)?;
        }
        self.image_buffer.iter_mut().try_for_each(ImageBuffer::upload)?;
        self.images.upload()
    }

    /// Returns what a shader needs to read its images.
    pub fn bind(&self, batch: usize) -> Features {
        let Batch { array, emission_array, .. } = self.batches[batch];
        self.table.bind_as_table(TextureUnit::Materials as usize);
        if let Some(array) = emission_array {
            self.images.bind(array, TextureUnit::EmissionImages);
        }
        if let Some(array) = array {
            self.images.bind(array, TextureUnit::Images);
            return Features::empty();
        }
        self.image_buffer.iter().for_each(ImageBuffer::bind);
        Features::IMAGE_BUFFER
    }

    pub fn filter(&self) -> Filter {
        self.images.filter()
    }
}
