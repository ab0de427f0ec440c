//! Props and movers, each placed with its parts ready to be instanced.

mod calls;

use std::ops::Range;

use glam::{DMat3, Vec4};
use rustc_hash::FxHashSet;

use super::{
    RenderError, View,
    groups::{Group, grouped},
    lights::Lights,
    models::Models,
    painter::Run,
    store::Store,
    vertex::{Instance, ModelVertexFormat},
};
use crate::{
    camera::Frustum,
    diagnostics::System,
    document::LineId,
    geometry::Aabb,
    gl::{GlError, Gpu, Stream, TableFormat, VertexArray},
    world::Prop,
};
use calls::{Call, Pick};

/// One part of one prop.
struct Part {
    placed: usize,
    run: Run,
    format: ModelVertexFormat,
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
    /// The places of the world's props, as `groups` orders them.
    members: Vec<usize>,
    pub groups: Vec<Group>,
    frame: u64,
    /// The parts in the list being made.
    picked: Vec<Pick>,
    /// Whether calls that differ only in their model are made as one.
    joins_calls: bool,
    calls: Vec<Call>,
    instances: Vec<Instance>,
    poses: Vec<Vec4>,
    most_poses: usize,
    instance_stream: Stream,
    pose_stream: Stream,
    /// For whole vertices, skinned ones, full ones, and positions alone.
    arrays: [VertexArray; 4],
}

impl Props {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let (models, placed, parts, movers, animated, members, groups, frame, picked, calls, instances, poses) =
            Default::default();
        let (instance_stream, pose_stream) =
            (Stream::new(gpu, None)?, Stream::new(gpu, Some(TableFormat::FourFloats))?);
        let arrays = [VertexArray::new(gpu)?, VertexArray::new(gpu)?, VertexArray::new(gpu)?, VertexArray::new(gpu)?];
        Ok(Self {
            models,
            placed,
            parts,
            movers,
            animated,
            members,
            groups,
            frame,
            picked,
            joins_calls: false,
            calls,
            instances,
            poses,
            most_poses: gpu.capacity().table_texels.min(1 << 24),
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
        self.members = (0..props.len()).collect();
        self.groups = grouped(&mut self.members, |at| props[*at].1.bounds());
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
            let material = store.materials.id_of_part(&prop.material(part), part)?;
            self.parts.push(Part {
                placed: self.placed.len(),
                run: Run { batch: store.materials.batch_id(material), is_lamp_lit, indices: stored.indices.clone() },
                format: stored.format,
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

    /// The places of a group's props that a volume may hold.
    pub fn within(&self, (_, members): &Group, view: &View, volume: Option<&Frustum>) -> impl Iterator<Item = usize> {
        let may_see = move |at: usize| volume.is_none_or(|volume| volume.may_see(&self.bounds(at).with_cull_margin()));
        let members = if view.switches.on(System::Props) {
            &self.members[members.start as usize..members.end as usize]
        } else {
            &[]
        };
        let skips_repeats = view.switches.on(System::Batching) && view.hidden.is_none_or(|hidden| hidden.is_empty());
        let is_shown = move |placed: &Placed| !(view.hides(placed.line) || skips_repeats && placed.is_repeat);
        members.iter().copied().filter(move |at| may_see(*at) && is_shown(&self.placed[*at]))
    }
}

/// A moving thing redraws a lamp's view in every frame, which a pickup's shadow or a far one does not repay.
pub fn is_worth_a_lamps_redraw(prop: &Prop, view: &View) -> bool {
    const SMALLEST: f64 = 1.5;
    const FARTHEST: f64 = 24.0;
    prop.model().bounds().size().max_element() * prop.scale() >= SMALLEST
        && prop.bounds().distance_squared(view.camera.eye) <= FARTHEST * FARTHEST
}
