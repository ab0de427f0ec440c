//! Lists the calls that draw props: one for each part of a model, for all that show it.

use std::ops::Range;

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::{
    casters::{CasterDetail, CasterQuery, Casters},
    fog::fog_mode,
    lod::LodTolerance,
    sky_portals::SkyPortals,
    visibility::{Visibility, props_within},
};
use crate::{
    camera::Frustum,
    diagnostics::System,
    gl::DrawCommand,
    limits, profile_count,
    render::{
        error::RenderError,
        resources::{
            features::Features,
            runs::{BatchRun, RunLighting},
            store::TRIANGLES_A_BOX,
            vertex::{Instance, ModelVertexFormat},
        },
        scene::{GpuScene, light::sees_sun, props::Props},
        strategy::FrameParams,
        view::{View, viewpoint},
    },
    stamp::Stamp,
    world::Pass,
};

/// Without multi-draws each level of detail takes a call, so a model with no more than this in view is drawn in full.
const TRIANGLES_WORTH_A_CALL: usize = 8000;

const ROWS_A_JOINT: usize = 3;

/// A part that is to be drawn.
#[derive(Clone)]
pub struct PartPick {
    pub part: usize,
    /// As a sort key.
    depth: u32,
    /// At its level of detail.
    indices: Range<usize>,
    lighting: RunLighting,
}

impl PartPick {
    fn of_caster(part: usize, indices: Range<usize>) -> Self {
        Self { part, depth: 0, indices, lighting: RunLighting::default() }
    }
}

pub struct PropCall {
    pub run: BatchRun,
    pub instances: Range<usize>,
    pub format: ModelVertexFormat,
    pub is_skinned: bool,
    pub is_held: bool,
}

/// What a list of calls is for.
#[derive(Clone, Copy, PartialEq)]
enum CallOutput {
    Colour,
    Depth,
}

/// The calls of one frame, for the view and for its depth maps.
#[derive(Default)]
pub struct PropList {
    pub calls: Vec<PropCall>,
    pub instances: Vec<Instance>,
    /// The joints' matrices of each skinned prop that is drawn.
    pub poses: Vec<Vec4>,
    /// The visible parts that are left to the depth sort.
    pub blended: Vec<PartPick>,
    /// The parts of the list being made.
    picked: Vec<PartPick>,
    /// How many of each model are in view. They are counted only without multi-draws.
    copies: FxHashMap<Stamp, usize>,
    /// By prop, where its pose starts.
    first_pose_rows: FxHashMap<usize, usize>,
    most_pose_rows: usize,
}

impl PropList {
    /// `table_texels` is what the driver allows a table.
    pub fn new(table_texels: usize) -> Self {
        // A shader finds its first row in a float.
        Self { most_pose_rows: table_texels.min(1 << f32::MANTISSA_DIGITS), ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.calls.clear();
        self.instances.clear();
        self.poses.clear();
        self.blended.clear();
        self.first_pose_rows.clear();
    }

    /// Lists what is held, and then the movers and the props that may be seen. Returns their calls.
    pub fn list_visible(&mut self, scene: &GpuScene, frame: &FrameParams, visibility: &Visibility) -> Range<usize> {
        let props = &scene.props;
        let view = frame.view;
        let first = self.calls.len();
        for at in props.held() {
            self.pick_visible(scene, frame, visibility, at, 0, 0.0);
        }
        self.make_calls(scene, frame, CallOutput::Colour);

        let tolerance = LodTolerance::new(frame);
        let movers = props.movers().filter(|at| visibility.may_see_mesh(&props.bounds(*at)));
        let visible = movers.chain(visibility.props.iter().copied());
        let model = |at: usize| props.placed[at].prop.model();
        self.copies.clear();
        if !frame.strategy.multi_draws_props {
            visible.clone().for_each(|at| *self.copies.entry(model(at).stamp()).or_default() += 1);
        }
        let mut drawn = 0;
        for at in visible {
            let bounds = props.bounds(at);
            let copies = self.copies.get(&model(at).stamp()).copied().unwrap_or(0);
            let shares_one_call = copies > 1 && copies * model(at).triangle_count() <= TRIANGLES_WORTH_A_CALL;
            let error = if shares_one_call { 0.0 } else { tolerance.for_meshes(&bounds) };
            self.pick_visible(scene, frame, visibility, at, view.near_to_far(&bounds), error);
            drawn += 1;
        }
        let is_coarse = |pick: &&PartPick| pick.indices.len() != props.parts[pick.part].run.range.len();
        profile_count!("lod.parts", self.picked.iter().chain(&self.blended).filter(is_coarse).count());
        self.make_calls(scene, frame, CallOutput::Colour);
        profile_count!("props.drawn", drawn);
        profile_count!("props.culled", props.movers().end - drawn);
        profile_count!("props.total", props.movers().end);
        first..self.calls.len()
    }

    /// `error` is what goes unseen, in the world's units.
    fn pick_visible(
        &mut self,
        scene: &GpuScene,
        frame: &FrameParams,
        visibility: &Visibility,
        at: usize,
        depth: u32,
        error: f32,
    ) {
        let view = frame.view;
        let placed = &scene.props.placed[at];
        let lighting = RunLighting {
            flashes: visibility.flashes.reaching(&scene.props.bounds(at)).shader_count(),
            is_sunless: view.shows_sun_shadows() && !sees_sun(&placed.light),
            fog: fog_mode(view, &scene.props.bounds(at)),
        };
        let key_of = |part: usize| scene.store.materials.key(scene.props.parts[part].run.batch);
        let pick = |part, indices| {
            let lighting = lighting.with_a_shader(key_of(part).features | Features::INSTANCED);
            PartPick { part, depth, indices, lighting }
        };
        let eye = viewpoint(&view.camera);
        let toward_eye = eye.truncate() - placed.prop.bounds().centre() * eye.w;
        if let Some((part, indices)) = placed.impostor_within(error, toward_eye) {
            profile_count!("lod.impostors");
            return self.picked.push(pick(part, indices));
        }
        let error = error / placed.prop.scale() as f32;
        let toward_eye = placed.prop.placement().direction_to_local(toward_eye);
        for (part, stored) in placed.parts.clone().zip(&scene.props.model(at).parts) {
            // Without multi-draws, each order would take a call.
            let sorted = stored.front_to_back(toward_eye).filter(|_| frame.strategy.multi_draws_props);
            let pick = pick(part, sorted.unwrap_or(stored.coarsest_within(error)).clone());
            match key_of(part).pass {
                Pass::Blended => self.blended.push(pick),
                pass if view.shows_pass(pass) => self.picked.push(pick),
                _ => {}
            }
        }
    }

    /// Lists one of `blended` in its turn. It may join the last call, if that is `first_call` or a later one.
    pub fn list_blended(&mut self, scene: &GpuScene, frame: &FrameParams, blended: usize, first_call: usize) {
        self.add_instance(scene, frame, self.blended[blended].clone(), first_call, CallOutput::Colour);
    }

    /// Returns their calls.
    pub fn list_casters(
        &mut self,
        scene: &GpuScene,
        frame: &FrameParams,
        query: &CasterQuery,
        detail: CasterDetail,
        portals: &SkyPortals,
    ) -> Range<usize> {
        /// A smaller model is cheaper to draw whole, along with the others like it.
        const FEW_BOXES: usize = 8;
        /// Of a texel. With more, a card would cut through its tree and draw a line of shadow on it.
        const IMPOSTOR_SHARE: f32 = 0.3;
        let props = &scene.props;
        let volume = &query.volume;
        let first = self.calls.len();
        let listed = if let Casters::Listed(places) = query.casters { places } else { &[] };
        let (groups, movers) = match query.casters {
            Casters::Nothing | Casters::Listed(_) => (&[][..], 0..0),
            Casters::Still | Casters::Moving => (&props.groups[..], props.movers()),
        };
        let groups = groups.iter().filter(|group| volume.may_see(&group.bounds.with_cull_margin()));
        let is_in_volume = |at: &usize| volume.may_see(&props.bounds(*at).with_cull_margin());
        let placed = groups.flat_map(|group| props_within(props, group, frame, Some(volume)));
        let unlisted = placed.chain(movers.filter(is_in_volume));
        let unlisted = unlisted.filter(|at| props.is_moving(*at) == (query.casters == Casters::Moving));
        for at in unlisted.chain(listed.iter().copied().filter(is_in_volume)) {
            let placed = &props.placed[at];
            if portals.may_be_shaded_by(&props.bounds(at)) {
                continue;
            }
            let casts = |part: usize| query.blocked.by_material(&scene.store.materials, props.parts[part].material);
            if let Some((part, indices)) = placed.impostor_within(detail.error * IMPOSTOR_SHARE, detail.toward_light) {
                self.picked.extend(casts(part).then_some(PartPick::of_caster(part, indices)));
                continue;
            }
            for (part, stored) in placed.parts.clone().zip(&props.model(at).parts).filter(|(part, _)| casts(*part)) {
                let indices = stored.coarsest_within(detail.error / placed.prop.scale() as f32).clone();
                let is_large = stored.boxes.len() > FEW_BOXES && !props.is_skinned(at) && indices == stored.indices;
                if is_large && !volume.holds(&placed.prop.bounds().corners()) {
                    self.list_boxes_within(props, part, volume);
                } else if scene.store.materials.key(props.parts[part].run.batch).features.contains(Features::MASKED) {
                    self.picked.push(PartPick::of_caster(part, indices));
                } else {
                    self.picked.push(PartPick::of_caster(part, stored.welded(&indices)));
                }
            }
        }
        self.make_calls(scene, frame, CallOutput::Depth);
        first..self.calls.len()
    }

    /// Makes calls for those runs of a large part's triangles that a volume may hold.
    fn list_boxes_within(&mut self, props: &Props, at: usize, volume: &Frustum) {
        const INDICES_A_BOX: usize = 3 * TRIANGLES_A_BOX;
        let part = &props.parts[at];
        let prop = &props.placed[part.prop].prop;
        let instances = self.instances.len()..self.instances.len() + 1;
        self.instances.push(part.instance);
        for (bounds, start) in props.stored_part(at).boxes.iter().zip(part.run.range.clone().step_by(INDICES_A_BOX)) {
            if !volume.may_see(&prop.bounds_of(*bounds)) {
                continue;
            }
            let end = (start + INDICES_A_BOX).min(part.run.range.end);
            match self.calls.last_mut() {
                Some(call) if call.instances == instances && call.run.range.end == start => call.run.range.end = end,
                _ => self.calls.push(PropCall {
                    run: BatchRun { range: start..end, ..part.run },
                    instances: instances.clone(),
                    format: part.format,
                    is_skinned: false,
                    is_held: false,
                }),
            }
        }
    }

    /// Turns what is picked into calls.
    fn make_calls(&mut self, scene: &GpuScene, frame: &FrameParams, output: CallOutput) {
        let mut picked = std::mem::take(&mut self.picked);
        picked.sort_unstable_by_key(|pick| {
            let part = &scene.props.parts[pick.part];
            // In a multi-draw, near props come first whatever their indices. Four bands to each doubling of the depth
            // keep the commands few.
            let band = if frame.strategy.multi_draws_props { pick.depth >> (f32::MANTISSA_DIGITS - 3) } else { 0 };
            let is_skinned = scene.props.is_skinned(part.prop);
            (part.run.batch, is_skinned, pick.lighting, band, pick.indices.start, pick.depth, pick.part)
        });
        let first_call = self.calls.len();
        for pick in picked.drain(..) {
            self.add_instance(scene, frame, pick, first_call, output);
        }
        self.picked = picked;
    }

    fn add_instance(
        &mut self,
        scene: &GpuScene,
        frame: &FrameParams,
        pick: PartPick,
        first_call: usize,
        output: CallOutput,
    ) {
        let props = &scene.props;
        let part = &props.parts[pick.part];
        let is_skinned = props.is_skinned(part.prop);
        let mut instance = part.instance.lit_by(&props.placed[part.prop].light);
        if is_skinned {
            let Some(first_row) = self.pose(props, frame.view, part.prop) else { return };
            instance.height_and_pose[1] = first_row as f32;
        }
        self.instances.push(instance);
        let end = self.instances.len();

        let is_held = props.held().contains(&part.prop);
        let may_join = frame.strategy.shares_calls || output == CallOutput::Depth;
        let is_like = |call: &PropCall| {
            call.run.range == pick.indices
                && call.run.batch == part.run.batch
                && call.is_held == is_held
                && call.run.lighting == pick.lighting
        };
        match self.calls[first_call..].last_mut() {
            Some(call) if may_join && is_like(call) => call.instances.end = end,
            _ => self.calls.push(PropCall {
                run: BatchRun { batch: part.run.batch, lighting: pick.lighting, range: pick.indices },
                instances: end - 1..end,
                format: part.format,
                is_skinned,
                is_held,
            }),
        }
    }

    /// The first row of a skinned prop's joints, or `None` if the table is full.
    fn pose(&mut self, props: &Props, view: &View, at: usize) -> Option<usize> {
        if let Some(known) = self.first_pose_rows.get(&at) {
            return Some(*known);
        }
        let first_row = self.poses.len();
        // OpenGL promises a table of only 65,536 texels, and a shader would read nonsense past its end.
        if first_row + ROWS_A_JOINT * limits::JOINTS > self.most_pose_rows {
            return None;
        }
        let lattice = props.model(at).lattice;
        self.poses
            .extend(props.placed[at].prop.pose(view.animation_time()).flat_map(|joint| lattice.joint_rows(joint)));
        self.first_pose_rows.insert(at, first_row);
        Some(first_row)
    }

    /// Splits the calls that [`Self::list_visible`] gave into those of what is held, and the others.
    pub fn split_held(&self, calls: Range<usize>) -> [Range<usize>; 2] {
        let end = calls.start + self.calls[calls.clone()].partition_point(|call| call.is_held);
        [calls.start..end, end..calls.end]
    }

    /// One for each call.
    pub fn commands(&self) -> impl Iterator<Item = DrawCommand> {
        self.calls.iter().map(|call| DrawCommand::instanced(&call.run.range, &call.instances))
    }

    pub fn check_triangle_count(&self) -> Result<(), RenderError> {
        let count: usize = self.calls.iter().map(|call| call.run.range.len() / 3 * call.instances.len()).sum();
        if count > limits::FRAME_TRIANGLES { Err(RenderError::TooManyTriangles) } else { Ok(()) }
    }
}

/// The places of the props whose shadows may change from frame to frame.
pub fn moving_props(props: &Props, view: &View) -> impl Iterator<Item = usize> {
    let animated = if view.switches.on(System::Props) { &props.animated[..] } else { &[] };
    animated.iter().copied().filter(|at| !view.hides(props.placed[*at].line)).chain(props.movers())
}
