//! Props and movers: one call for each part of a model, for all that show it.

use std::ops::Range;

use glam::{DMat3, Vec4};
use rustc_hash::FxHashSet;

use super::{
    RenderError, View,
    detail::Tolerance,
    lights::Lights,
    models::Models,
    painter::{Painter, Run, Source},
    programs::{Features, Unit},
    store::{Store, TRIANGLES_A_BOX},
    vertex::{Instance, SkinnedVertex, SmallVertex},
    visibility::Visibility,
};
use crate::{
    camera::Frustum,
    diagnostics::System,
    document::LineId,
    geometry::{Aabb, SpatialIndex},
    gl::{Command, GlError, Gpu, Purpose, Span, Stream, TableFormat, VertexArray},
    profile_count,
    world::Prop,
};

/// One part of one prop.
struct Part {
    placed: usize,
    run: Run,
    casts_shadow: bool,
    instance: Instance,
}

struct Placed {
    prop: Prop,
    line: Option<LineId>,
    parts: Range<usize>,
    /// An earlier prop is just the same, so this one adds no pixel.
    is_repeat: bool,
    /// Its first row of joints, and the frame that it is for.
    pose: (f32, u64),
}

struct Pick {
    part: usize,
    order: u32,
    /// At its level of detail.
    indices: Range<usize>,
}

pub struct Call {
    run: Run,
    instances: Range<usize>,
    is_skinned: bool,
    is_held: bool,
}

/// Which shadow casters a list is of.
#[derive(Clone, Copy, PartialEq)]
pub enum Casters {
    Still,
    Moving,
    All,
}

pub struct Props {
    models: Models,
    /// The world's props, then this frame's movers, then what the viewer holds.
    placed: Vec<Placed>,
    parts: Vec<Part>,
    movers: Range<usize>,
    /// Of the world's props, those that play a clip.
    animated: Vec<usize>,
    index: SpatialIndex,
    frame: u64,
    /// The parts in the list being made.
    picked: Vec<Pick>,
    /// Whether calls that differ only in their model are made as one.
    joins_calls: bool,
    calls: Vec<Call>,
    instances: Vec<Instance>,
    poses: Vec<Vec4>,
    instance_stream: Stream,
    pose_stream: Stream,
    /// For whole vertices, skinned ones, and positions alone.
    arrays: [VertexArray; 3],
}

impl Props {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let (models, placed, parts, movers, animated, index, frame, picked, calls, instances, poses) =
            Default::default();
        let (instance_stream, pose_stream) =
            (Stream::new(gpu, None)?, Stream::new(gpu, Some(TableFormat::FourFloats))?);
        let arrays = [VertexArray::new(gpu)?, VertexArray::new(gpu)?, VertexArray::new(gpu)?];
        Ok(Self {
            models,
            placed,
            parts,
            movers,
            animated,
            index,
            frame,
            picked,
            joins_calls: false,
            calls,
            instances,
            poses,
            instance_stream,
            pose_stream,
            arrays,
        })
    }

    /// Adds to `damage` where props have come or gone.
    pub fn sync(
        &mut self,
        props: &[(LineId, Prop)],
        store: &mut Store,
        lights: &Lights,
        damage: &mut Vec<Aabb>,
    ) -> Result<(), RenderError> {
        let before: Vec<_> =
            (0..self.movers.start).map(|at| (self.identity(at), self.placed[at].prop.bounds())).collect();
        self.placed.clear();
        self.parts.clear();
        let (old, mut new) = (FxHashSet::from_iter(before.iter().map(|(identity, _)| *identity)), FxHashSet::default());
        for (at, (line, prop)) in props.iter().enumerate() {
            self.place(Some(*line), prop, store, lights)?;
            self.placed[at].is_repeat = !new.insert(self.identity(at)) && prop.model().rig().is_none();
            damage.extend((!old.contains(&self.identity(at))).then(|| prop.bounds()));
        }
        damage.extend(before.iter().filter(|(identity, _)| !new.contains(identity)).map(|(_, bounds)| bounds));
        self.movers = props.len()..props.len();
        self.animated = (0..props.len()).filter(|at| props[*at].1.is_animated()).collect();
        self.index = SpatialIndex::new(props.iter().map(|(_, prop)| prop.bounds().with_cull_margin()).enumerate());
        Ok(())
    }

    /// Equal for props that look the same while they stand still.
    fn identity(&self, at: usize) -> (usize, bool, [u32; size_of::<Instance>() / 4]) {
        let part = &self.parts[self.placed[at].parts.start];
        (part.run.indices.start, self.placed[at].prop.is_animated(), bytemuck::cast(part.instance))
    }

    pub fn begin_frame(
        &mut self,
        gpu: &Gpu,
        view: &View,
        store: &mut Store,
        lights: &Lights,
    ) -> Result<(), RenderError> {
        self.placed.truncate(self.movers.start);
        self.parts.truncate(self.placed.last().map_or(0, |prop| prop.parts.end));
        self.movers.end = self.movers.start + view.movers.len();
        self.frame += 1;
        self.joins_calls =
            gpu.has_indirect_draws() && view.switches.on(System::Multidraw) && view.switches.on(System::Batching);
        self.calls.clear();
        self.instances.clear();
        self.poses.clear();
        view.movers.iter().chain(view.held).try_for_each(|mover| self.place(None, mover, store, lights))
    }

    fn place(
        &mut self,
        line: Option<LineId>,
        prop: &Prop,
        store: &mut Store,
        lights: &Lights,
    ) -> Result<(), RenderError> {
        let (stored, start) = (self.models.store(prop.model(), store)?, self.parts.len());
        let (lattice, sway) = (stored.lattice, prop.sway());
        let rows: DMat3 = (prop.placement().rotation * (prop.scale() * lattice.step)).transpose();
        let origin = prop.to_world(lattice.centre);
        let [x, y, z] = [0, 1, 2].map(|axis| rows.col(axis).extend(origin[axis]).as_vec4().to_array());
        let sway = (sway.lean * prop.scale()).extend(sway.frequency).extend(0.15 * lattice.step).as_vec4().to_array();
        let height = (lattice.step / prop.model().bounds().size().z.max(1e-6)) as f32;
        let is_lamp_lit = lights.any_lamp(prop.bounds(), |_, _| true);
        for (part, stored) in prop.model().parts().iter().zip(&stored.parts) {
            let material = store.materials.id(&prop.material(part))?;
            self.parts.push(Part {
                placed: self.placed.len(),
                run: Run { batch: store.materials.batch_id(material), is_lamp_lit, indices: stored.indices.clone() },
                casts_shadow: store.materials.casts_shadow(material),
                instance: Instance { x, y, z, sway, height_and_pose: [height, 0.0], material: material.into() },
            });
        }
        self.placed.push(Placed {
            prop: prop.clone(),
            line,
            parts: start..self.parts.len(),
            is_repeat: false,
            pose: (0.0, 0),
        });
        Ok(())
    }

    /// The props whose shadows change from frame to frame.
    pub fn moving(&self, view: &View) -> impl Iterator<Item = &Prop> {
        let animated = if view.switches.on(System::Props) { &self.animated[..] } else { &[] };
        animated.iter().copied().chain(self.movers.clone()).map(|at| &self.placed[at].prop)
    }

    pub fn bounds(&self, at: usize) -> Aabb {
        self.placed[at].prop.bounds()
    }

    /// The places of the world's own props that a volume may hold.
    pub fn fixed_within(&self, view: &View, volume: Option<&Frustum>) -> impl Iterator<Item = usize> {
        let may_see = move |bounds: &Aabb| view.switches.on(System::Props) && volume.is_none_or(|v| v.may_see(bounds));
        let skips_repeats = view.switches.on(System::Batching) && view.hidden.is_none_or(|hidden| hidden.is_empty());
        let is_shown = move |placed: &Placed| !(view.hides(placed.line) || skips_repeats && placed.is_repeat);
        self.index.matching(may_see).filter(move |at| is_shown(&self.placed[*at]))
    }

    /// Lists what is held, and then the movers and the props that may be seen.
    pub fn list_visible(
        &mut self,
        view: &View,
        visibility: &Visibility,
        tolerance: Tolerance,
        lights: &Lights,
    ) -> Range<usize> {
        let first = self.calls.len();
        (self.movers.end..self.placed.len()).for_each(|at| self.pick(at, 0, 0.0));
        self.make_calls(view, Some(lights));
        let mut drawn = 0;
        for at in self.movers.clone().chain(visibility.props.iter().copied()) {
            let bounds = self.bounds(at);
            if at < self.movers.start || visibility.may_see(&bounds.grown(0.1)) {
                self.pick(at, view.near_to_far(&bounds), tolerance.within(view, &bounds));
                drawn += 1;
            }
        }
        let is_coarse = |pick: &&Pick| pick.indices != self.parts[pick.part].run.indices;
        profile_count!("lod.parts", self.picked.iter().filter(is_coarse).count());
        self.make_calls(view, Some(lights));
        profile_count!("props.drawn", drawn);
        profile_count!("props.culled", self.movers.end - drawn);
        profile_count!("props.total", self.movers.end);
        first..self.calls.len()
    }

    fn pick(&mut self, at: usize, order: u32, error: f32) {
        let Placed { prop, parts, .. } = &self.placed[at];
        let levels =
            self.models.get(prop.model()).parts.iter().map(|part| part.coarsest_within(error / prop.scale() as f32));
        self.picked.extend(parts.clone().zip(levels).map(|(part, indices)| Pick {
            part,
            order,
            indices: indices.clone(),
        }));
    }

    pub fn list_casters(&mut self, view: &View, volume: &Frustum, casters: Casters) -> Range<usize> {
        /// A smaller model is cheaper to draw whole, along with the others like it.
        const FEW_BOXES: usize = 8;
        let (first, mut picked) = (self.calls.len(), std::mem::take(&mut self.picked));
        let is_moving = |at: usize| at >= self.movers.start || self.placed[at].prop.is_animated();
        let movers = self.movers.clone().filter(|at| volume.may_see(&self.bounds(*at).with_cull_margin()));
        let wanted = self.fixed_within(view, Some(volume)).chain(movers).filter(|at| match casters {
            Casters::All => !is_moving(*at) || is_worth_a_lamps_redraw(&self.placed[*at].prop, view),
            _ => (casters == Casters::Moving) == is_moving(*at),
        });
        let whole = |part: usize| Pick { part, order: 0, indices: self.parts[part].run.indices.clone() };
        picked.extend(wanted.flat_map(|at| self.placed[at].parts.clone().map(whole)));
        picked.retain(|Pick { part: at, .. }| {
            let (part, placed) = (&self.parts[*at], &self.placed[self.parts[*at].placed]);
            let (prop, boxes) =
                (&placed.prop, &self.models.get(placed.prop.model()).parts[at - placed.parts.start].boxes);
            if !part.casts_shadow
                || boxes.len() <= FEW_BOXES
                || prop.model().rig().is_some()
                || volume.holds(&prop.bounds().corners())
            {
                return part.casts_shadow;
            }
            let instances = self.instances.len()..self.instances.len() + 1;
            self.instances.push(part.instance);
            for (bounds, start) in boxes.iter().zip(part.run.indices.clone().step_by(3 * TRIANGLES_A_BOX)) {
                let indices = start..(start + 3 * TRIANGLES_A_BOX).min(part.run.indices.end);
                match self.calls.last_mut().filter(|call| call.instances == instances && call.run.indices.end == start)
                {
                    _ if !volume.may_see(&prop.bounds_of(*bounds)) => {}
                    Some(call) => call.run.indices.end = indices.end,
                    None => self.calls.push(Call {
                        run: Run { indices, ..part.run.clone() },
                        instances: instances.clone(),
                        is_skinned: false,
                        is_held: false,
                    }),
                }
            }
            false
        });
        self.picked = picked;
        self.make_calls(view, None);
        first..self.calls.len()
    }

    /// Turns what is picked into calls. They are lit if `lights` are given.
    fn make_calls(&mut self, view: &View, lights: Option<&Lights>) {
        let is_batched = view.switches.on(System::Batching) || lights.is_none();
        self.picked.sort_unstable_by_key(|Pick { part, order, indices }| {
            let Part { run, placed, .. } = &self.parts[*part];
            (run.batch, self.placed[*placed].prop.model().rig().is_some(), indices.start, *order, *part)
        });
        let first = self.calls.len();
        for Pick { part, indices, .. } in self.picked.drain(..) {
            let (Part { run, instance, .. }, at) = (&self.parts[part], self.parts[part].placed);
            let Placed { prop, pose, .. } = &mut self.placed[at];
            if pose.1 != self.frame && prop.model().rig().is_some() {
                *pose = (self.poses.len() as f32, self.frame);
                let lattice = self.models.get(prop.model()).lattice;
                let seconds = view.switches.on(System::Skinning).then_some(view.seconds);
                self.poses.extend(prop.pose(seconds).flat_map(|joint| lattice.joint_rows(joint)));
            }
            self.instances.push(Instance { height_and_pose: [instance.height_and_pose[0], pose.0], ..*instance });
            let is_lamp_lit = lights.is_some_and(|l| l.is_lamp_lit(view, run.is_lamp_lit, &prop.bounds()));
            let is_like = |call: &&mut Call| is_batched && call.run.indices == indices && call.run.batch == run.batch;
            let end = self.instances.len();
            match self.calls[first..].last_mut().filter(is_like) {
                Some(call) => (call.instances.end, call.run.is_lamp_lit) = (end, call.run.is_lamp_lit || is_lamp_lit),
                None => self.calls.push(Call {
                    run: Run { is_lamp_lit, indices, batch: run.batch },
                    instances: end - 1..end,
                    is_skinned: prop.model().rig().is_some(),
                    is_held: at >= self.movers.end,
                }),
            }
        }
    }

    /// One for each call of this frame. They must come first in the store's list.
    pub fn commands(&self) -> impl Iterator<Item = Command> {
        let joined = self.calls.iter().filter(|_| self.joins_calls);
        joined.map(|call| Command::instanced(&call.run.indices, &call.instances))
    }

    /// Sends this frame's lists to the GPU, all at once.
    pub fn upload(&mut self) -> Result<(), GlError> {
        self.instance_stream.write(&self.instances)?;
        self.pose_stream.write(&self.poses)?;
        Ok(())
    }

    pub fn draw(
        &mut self,
        painter: &mut Painter,
        store: &Store,
        calls: Range<usize>,
        purpose: Purpose,
    ) -> Result<(), GlError> {
        self.pose_stream.bind_as_table(Unit::Poses as usize);
        let state = |call: &Call| (call.run.batch, call.run.is_lamp_lit, call.is_skinned, call.is_held);
        let mut end = calls.start;
        for group in self.calls[calls].chunk_by(|a, b| self.joins_calls && state(a) == state(b)) {
            let Call { run, instances, is_skinned, is_held } = &group[0];
            end += group.len();
            let (list, run, first_instance) = if self.joins_calls {
                (Some(&store.list), Run { indices: end - group.len()..end, ..run.clone() }, 0)
            } else {
                (None, run.clone(), instances.start)
            };
            let is_masked = store.materials.batches()[run.batch].key.features.contains(Features::MASKED);
            let [whole, skinned, positions] = &mut self.arrays;
            let vertices = match purpose {
                _ if *is_skinned => store.vertices.point::<SkinnedVertex>(skinned),
                Purpose::Shadow if !is_masked => store.vertices.point_at_positions::<SmallVertex>(positions),
                _ => store.vertices.point::<SmallVertex>(whole),
            };
            vertices
                .point(self.instance_stream.buffer(), &Instance::LAYOUT, first_instance)
                .index(store.indices.buffer());
            let source = Source::Model { instances: instances.len(), is_skinned: *is_skinned, is_held: *is_held };
            if purpose == Purpose::Shadow {
                let masked = is_masked.then_some((&store.materials, run.batch));
                painter.draw_depth(masked, vertices, Span::of(list, &run.indices), source, purpose)?;
            } else {
                painter.draw(&store.materials, vertices, &run, list, source)?;
                profile_count!("mesh.bind");
            }
        }
        Ok(())
    }
}

/// A moving thing redraws a lamp's view in every frame, which a pickup's shadow or a far one does not repay.
pub fn is_worth_a_lamps_redraw(prop: &Prop, view: &View) -> bool {
    const SMALLEST: f64 = 1.5;
    const FARTHEST: f64 = 24.0;
    prop.model().bounds().size().max_element() * prop.scale() >= SMALLEST
        && prop.bounds().distance_squared(view.camera.eye) <= FARTHEST * FARTHEST
}
