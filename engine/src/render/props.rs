//! Models, each stored once and drawn in one call for all the props that show it.

use std::{collections::hash_map::Entry, ops::Range};

use glam::{DMat3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    RenderError, View,
    brushes::sort_key,
    lights::Lights,
    painter::{Painter, Run, Source},
    store::Store,
    vertex::{Instance, SmallVertex, to_octahedron},
};
use crate::{
    assets::Model,
    camera::Frustum,
    diagnostics::System,
    document::LineId,
    geometry::{Aabb, SpatialIndex},
    gl::{Buffer, GlError, Gpu, VertexArray},
    profile_count, profile_scope,
    stamp::Stamp,
    world::Prop,
};

/// The points that a model's vertices are rounded to.
#[derive(Clone, Copy)]
struct Lattice {
    centre: DVec3,
    step: f64,
}

impl Lattice {
    fn of(model: &Model) -> Self {
        let bounds = model.bounds();
        Self { centre: bounds.centre(), step: (bounds.size().max_element() / 2.0 / f64::from(i16::MAX)).max(1e-12) }
    }
}

/// One part of one prop.
#[derive(Clone)]
struct Part {
    run: Run,
    instance: Instance,
}

struct Placed {
    line: Option<LineId>,
    bounds: Aabb,
    parts: Range<usize>,
    /// An earlier prop is just the same, so this one adds no pixel.
    is_repeat: bool,
}

pub struct Props {
    /// The indices of each part. Models stay as long as the assets that hold them.
    models: FxHashMap<Stamp, Vec<Range<usize>>>,
    /// The world's props, and after them this frame's movers.
    placed: Vec<Placed>,
    parts: Vec<Part>,
    fixed_count: usize,
    index: SpatialIndex,
    /// The distance and the place of each part in view.
    visible: Vec<(u32, usize)>,
    instances: Vec<Instance>,
    instance_buffer: Buffer,
    vertices: VertexArray,
}

impl Props {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let (models, placed, parts, fixed_count, index, visible, instances) = Default::default();
        let (instance_buffer, vertices) = (Buffer::new(gpu, 0)?, VertexArray::new(gpu)?);
        Ok(Self { models, placed, parts, fixed_count, index, visible, instances, instance_buffer, vertices })
    }

    pub fn sync(&mut self, props: &[(LineId, Prop)], store: &mut Store, lights: &Lights) -> Result<(), RenderError> {
        self.placed.clear();
        self.parts.clear();
        let mut seen = FxHashSet::default();
        for (at, (line, prop)) in props.iter().enumerate() {
            self.place(Some(*line), prop, store, lights)?;
            let first = self.parts[self.placed[at].parts.start].instance;
            let look = (prop.model().stamp(), prop.image().map(|image| image.stamp()));
            self.placed[at].is_repeat = !seen.insert((look, bytemuck::cast::<_, [u32; 13]>(first)));
        }
        self.fixed_count = self.placed.len();
        self.index = SpatialIndex::new(self.placed.iter().map(|prop| prop.bounds.with_cull_margin()).enumerate());
        Ok(())
    }

    pub fn place_movers(&mut self, movers: &[Prop], store: &mut Store, lights: &Lights) -> Result<(), RenderError> {
        self.placed.truncate(self.fixed_count);
        self.parts.truncate(self.placed.last().map_or(0, |prop| prop.parts.end));
        movers.iter().try_for_each(|mover| self.place(None, mover, store, lights))
    }

    fn place(
        &mut self,
        line: Option<LineId>,
        prop: &Prop,
        store: &mut Store,
        lights: &Lights,
    ) -> Result<(), RenderError> {
        let (model, start) = (prop.model(), self.parts.len());
        let ranges = match self.models.entry(model.stamp()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(store_model(model, store)?),
        };
        let lattice = Lattice::of(model);
        let rows: DMat3 = (prop.placement().rotation * (prop.scale() * lattice.step)).transpose();
        let origin = prop.to_world(lattice.centre);
        let [x, y, z] = [0, 1, 2].map(|axis| rows.col(axis).extend(origin[axis]).as_vec4().to_array());
        let is_lamp_lit = lights.any_lamp(prop.bounds(), |_, _| true);
        for (part, indices) in model.parts().iter().zip(ranges.iter().cloned()) {
            let material = store.materials.id(&prop.material(part))?;
            let run = Run { batch: store.materials.batch_id(material), is_lamp_lit, indices };
            self.parts.push(Part { run, instance: Instance { x, y, z, material: material.into() } });
        }
        self.placed.push(Placed { line, bounds: prop.bounds(), parts: start..self.parts.len(), is_repeat: false });
        Ok(())
    }

    pub fn draw(
        &mut self,
        painter: &mut Painter,
        store: &Store,
        lights: &Lights,
        view: &View,
        frustum: Option<&Frustum>,
    ) -> Result<(), GlError> {
        profile_scope!("world.entities");
        let is_batched = view.switches.on(System::Batching);
        let may_see = |bounds: &Aabb| frustum.is_none_or(|frustum| frustum.may_see(bounds));
        let skips_repeats = is_batched && view.hidden.is_none_or(|hidden| hidden.is_empty());
        let fixed = self.index.matching(may_see).map(|at| &self.placed[at]).filter(|_| view.switches.on(System::Props));
        let movers = self.placed[self.fixed_count..].iter().filter(|mover| may_see(&mover.bounds.with_cull_margin()));
        let mut drawn = 0;
        self.visible.clear();
        for prop in fixed.chain(movers).filter(|prop| !(view.hides(prop.line) || skips_repeats && prop.is_repeat)) {
            let distance = sort_key(view.distance_to(&prop.bounds));
            self.visible.extend(prop.parts.clone().map(|part| (distance, part)));
            drawn += 1;
        }
        profile_count!("props.drawn", drawn);
        profile_count!("props.culled", self.placed.len() - drawn);
        profile_count!("props.total", self.placed.len());

        let call = |part: usize| (self.parts[part].run.indices.start, self.parts[part].run.batch);
        self.visible.sort_unstable_by_key(|(distance, part)| (call(*part), *distance, *part));
        self.instances.clear();
        self.instances.extend(self.visible.iter().map(|(_, part)| self.parts[*part].instance));
        self.instance_buffer.replace(&self.instances);
        self.vertices.point(store.vertices.buffer(), &SmallVertex::LAYOUT, 0).index(store.indices.buffer());
        let mut first = 0;
        for group in self.visible.chunk_by(|a, b| is_batched && call(a.1) == call(b.1)) {
            let is_near_lamp = group.iter().any(|(_, part)| self.parts[*part].run.is_lamp_lit);
            let is_lamp_lit = if is_batched { is_near_lamp } else { lights.has_lamps() };
            let run = Run { is_lamp_lit, ..self.parts[group[0].1].run.clone() };
            self.vertices.point(&self.instance_buffer, &Instance::LAYOUT, first);
            painter.draw(&store.materials, &self.vertices, &run, Source::Model(group.len()))?;
            profile_count!("mesh.bind");
            first += group.len();
        }
        Ok(())
    }
}

fn store_model(model: &Model, store: &mut Store) -> Result<Vec<Range<usize>>, GlError> {
    let Lattice { centre, step } = Lattice::of(model);
    let store_part = |part: &crate::assets::ModelPart| {
        let vertices = part.vertices.iter().map(|vertex| SmallVertex {
            position: ((vertex.position.as_dvec3() - centre) / step).round().as_i16vec3().to_array(),
            normal: to_octahedron(vertex.normal),
            uv: vertex.uv,
        });
        let base = store.vertices.store(&Vec::from_iter(vertices))?.first as u32;
        let first = store.indices.store(&Vec::from_iter(part.indices.iter().map(|index| base + index)))?.first;
        Ok(first..first + part.indices.len())
    };
    model.parts().iter().map(store_part).collect()
}
