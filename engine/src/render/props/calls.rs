//! The calls that draw props: one for each part of a model, for all that show it.

use std::ops::Range;

use super::{Casters, Part, Placed, Props, is_worth_a_lamps_redraw};
use crate::{
    camera::Frustum,
    diagnostics::System,
    gl::{Command, GlError, Purpose, Span},
    limits, profile_count,
    render::{
        RenderError, View,
        detail::Tolerance,
        lights::Lights,
        painter::{Painter, Run, Source},
        programs::{Features, Unit},
        store::{Store, TRIANGLES_A_BOX},
        vertex::{FullVertex, Instance, ModelVertexFormat, SkinnedVertex, SmallVertex},
        visibility::Visibility,
    },
};

pub struct Pick {
    part: usize,
    order: u32,
    /// At its level of detail.
    indices: Range<usize>,
}

pub struct Call {
    run: Run,
    instances: Range<usize>,
    format: ModelVertexFormat,
    is_skinned: bool,
    is_held: bool,
}

impl Props {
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
        let groups = self.groups.iter().filter(|(bounds, _)| volume.may_see(&bounds.with_cull_margin()));
        let wanted =
            groups.flat_map(|group| self.within(group, view, Some(volume))).chain(movers).filter(|at| match casters {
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
                        format: part.format,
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
            let (Part { run, instance, format, .. }, at) = (&self.parts[part], self.parts[part].placed);
            let Placed { prop, pose, .. } = &mut self.placed[at];
            if pose.1 != self.frame && prop.model().rig().is_some() {
                // OpenGL promises a table of only 65,536 texels, and a shader would read nonsense past its end.
                if self.poses.len() + 3 * limits::JOINTS > self.most_poses {
                    continue;
                }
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
                    format: *format,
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
    pub fn upload(&mut self) -> Result<(), RenderError> {
        if self.calls.iter().map(|call| call.run.indices.len() / 3 * call.instances.len()).sum::<usize>()
            > limits::FRAME_TRIANGLES
        {
            return Err(RenderError::TooManyTriangles);
        }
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
            let Call { run, instances, format, is_skinned, is_held } = &group[0];
            end += group.len();
            let (list, run, first_instance) = if self.joins_calls {
                (Some(&store.list), Run { indices: end - group.len()..end, ..run.clone() }, 0)
            } else {
                (None, run.clone(), instances.start)
            };
            let is_masked = store.materials.batches()[run.batch].key.features.contains(Features::MASKED);
            let [whole, skinned, full, positions] = &mut self.arrays;
            let vertices = match purpose {
                _ if *format == ModelVertexFormat::Full => store.vertices.point::<FullVertex>(full),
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
