//! Puts blended faces, the blended parts of props, particles and sprites into one list, from back to front.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec4};

use super::{
    depth_sort::DepthSorter,
    faces::{OrderedFace, emit},
    particles::{ParticleList, emitter_bounds},
    props::PropList,
    sprites::{SpriteQuad, visible_sprites},
    visibility::Visibility,
};
use crate::{
    geometry::Plane,
    gl::CLIP_PLANES,
    profile_scope,
    render::{
        resources::{quads::QuadIndices, runs::BatchRun, vertex::SpriteVertex},
        scene::GpuScene,
        strategy::FrameParams,
        view::{Shading, sort_key, viewpoint},
    },
    stamp::Stamp,
    world::{Emitter, Light},
};

/// Each names a place in the list of its kind.
#[derive(Clone, Copy)]
enum TranslucentItem {
    Face(usize),
    PropPart(usize),
    Emitter(usize),
    Sprite(usize),
}

pub enum TranslucentGeometry {
    /// Of the list's `face_indices`.
    Faces(BatchRun),
    /// Of the prop list's calls.
    Props(Range<usize>),
    Particles {
        blocks: Range<usize>,
        image: Option<Stamp>,
    },
    /// Of the list's `sprites`.
    Sprites {
        quads: Range<usize>,
        are_pictured: bool,
    },
}

pub struct TranslucentDraw {
    pub geometry: TranslucentGeometry,
    /// Of the list's `clips`, if it is clipped.
    pub clip: Option<usize>,
}

/// The frame's other lists, which the translucent things are taken from.
pub struct TranslucentSources<'a> {
    pub faces: &'a [OrderedFace],
    pub props: &'a mut PropList,
    pub emitters: &'a [Emitter],
    pub lights: &'a [Light],
    pub visibility: &'a Visibility,
}

#[derive(Default)]
pub struct TranslucentList {
    pub draws: Vec<TranslucentDraw>,
    /// Sets of planes, relative to the eye.
    pub clips: Vec<[Vec4; CLIP_PLANES]>,
    pub face_indices: Vec<u32>,
    pub particles: ParticleList,
    pub sprites: Vec<[SpriteVertex; 4]>,
    unsorted_sprites: Vec<SpriteQuad>,
    sorter: DepthSorter<TranslucentItem>,
}

impl TranslucentList {
    pub fn list(&mut self, scene: &GpuScene, frame: &FrameParams, mut sources: TranslucentSources) {
        self.particles.list(sources.emitters, &scene.light.moving.emitters, frame, sources.visibility);
        {
            profile_scope!("world.fx");
            visible_sprites(
                sources.lights,
                &scene.light.moving.sprites,
                frame,
                sources.visibility,
                &mut self.unsorted_sprites,
            );
        }
        profile_scope!("world.depthSort");
        let mut sorter = std::mem::take(&mut self.sorter);
        sorter.begin(&frame.view.camera, frame.aspect, frame.size.y);
        add_faces(&mut sorter, scene, frame, sources.faces);
        add_props(&mut sorter, scene, frame, sources.props);
        self.add_effects(&mut sorter, frame, sources.emitters);

        self.draws.clear();
        self.clips.clear();
        self.face_indices.clear();
        self.sprites.clear();
        let mut previous = None;
        for (item, planes) in sorter.sort() {
            let clip = self.clip(planes, frame.view.camera.eye);
            let can_join = self.draws.last().is_some_and(|last| last.clip == clip)
                && previous.is_some_and(|previous| self.can_join(previous, item, scene, frame, &sources));
            if !can_join {
                let geometry = self.empty_geometry(item, scene, &sources);
                self.draws.push(TranslucentDraw { geometry, clip });
            }
            self.extend_last_draw(item, scene, frame, &mut sources);
            previous = Some(item);
        }
        self.sorter = sorter;
    }

    fn add_effects(&self, sorter: &mut DepthSorter<TranslucentItem>, frame: &FrameParams, emitters: &[Emitter]) {
        let view = frame.view;
        for (at, visible) in self.particles.visible.iter().enumerate() {
            let emitter = &emitters[visible.emitter];
            let distance = if view.is_perspective() { visible.distance } else { view.distance_to(emitter.position) };
            sorter.add_volume(
                TranslucentItem::Emitter(at),
                sort_key(distance),
                emitter_bounds(emitter, view).corners(),
            );
        }
        for (at, quad) in self.unsorted_sprites.iter().enumerate() {
            sorter.add_sprite(TranslucentItem::Sprite(at), sort_key(view.distance_to(quad.centre)), quad.outline());
        }
    }

    fn clip(&mut self, planes: &[Plane], eye: DVec3) -> Option<usize> {
        if planes.is_empty() {
            return None;
        }
        let mut from_eye = [Vec4::W; CLIP_PLANES];
        for (slot, plane) in from_eye.iter_mut().zip(planes) {
            *slot = plane.normal.extend(plane.distance(eye)).as_vec4();
        }
        if self.clips.last() != Some(&from_eye) {
            self.clips.push(from_eye);
        }
        Some(self.clips.len() - 1)
    }

    /// Whether an item can be drawn by the same draw as the one before it.
    fn can_join(
        &self,
        previous: TranslucentItem,
        item: TranslucentItem,
        scene: &GpuScene,
        frame: &FrameParams,
        sources: &TranslucentSources,
    ) -> bool {
        match (previous, item) {
            (TranslucentItem::Face(a), TranslucentItem::Face(b)) => {
                sources.faces[a].shares_call_with(&sources.faces[b], &scene.store.materials, frame)
            }
            (TranslucentItem::PropPart(_), TranslucentItem::PropPart(_)) => true,
            (TranslucentItem::Emitter(a), TranslucentItem::Emitter(b)) => {
                b == a + 1 && self.image_of(a, sources.emitters) == self.image_of(b, sources.emitters)
            }
            (TranslucentItem::Sprite(a), TranslucentItem::Sprite(b)) => {
                self.unsorted_sprites[a].is_pictured == self.unsorted_sprites[b].is_pictured
                    && !self.sprites.len().is_multiple_of(QuadIndices::MOST_QUADS)
            }
            _ => false,
        }
    }

    fn image_of(&self, visible: usize, emitters: &[Emitter]) -> Option<Stamp> {
        emitters[self.particles.visible[visible].emitter].image.as_ref().map(|image| image.stamp())
    }

    /// What a draw that starts with this item has before the item is added.
    fn empty_geometry(
        &self,
        item: TranslucentItem,
        scene: &GpuScene,
        sources: &TranslucentSources,
    ) -> TranslucentGeometry {
        let empty_at = |start: usize| start..start;
        match item {
            TranslucentItem::Face(at) => TranslucentGeometry::Faces(BatchRun::new(
                scene.store.materials.batch_id(sources.faces[at].fan.material),
                empty_at(self.face_indices.len()),
            )),
            TranslucentItem::PropPart(_) => TranslucentGeometry::Props(empty_at(sources.props.calls.len())),
            TranslucentItem::Emitter(at) => TranslucentGeometry::Particles {
                blocks: empty_at(self.particles.visible[at].blocks.start),
                image: self.image_of(at, sources.emitters),
            },
            TranslucentItem::Sprite(at) => TranslucentGeometry::Sprites {
                quads: empty_at(self.sprites.len()),
                are_pictured: self.unsorted_sprites[at].is_pictured,
            },
        }
    }

    fn extend_last_draw(
        &mut self,
        item: TranslucentItem,
        scene: &GpuScene,
        frame: &FrameParams,
        sources: &mut TranslucentSources,
    ) {
        match (item, self.draws.last_mut().map(|draw| &mut draw.geometry)) {
            (TranslucentItem::Face(at), Some(TranslucentGeometry::Faces(run))) => {
                let fan = &sources.faces[at].fan;
                emit(fan, frame.view, &mut self.face_indices);
                run.range.end = self.face_indices.len();
                run.lighting.flashes = run.lighting.flashes.max(sources.faces[at].flashes);
            }
            (TranslucentItem::PropPart(at), Some(TranslucentGeometry::Props(calls))) => {
                sources.props.list_blended(scene, frame, at, calls.start);
                calls.end = sources.props.calls.len();
            }
            (TranslucentItem::Emitter(at), Some(TranslucentGeometry::Particles { blocks, .. })) => {
                blocks.end = self.particles.visible[at].blocks.end;
            }
            (TranslucentItem::Sprite(at), Some(TranslucentGeometry::Sprites { quads, .. })) => {
                self.sprites.push(self.unsorted_sprites[at].vertices);
                quads.end = self.sprites.len();
            }
            _ => unreachable!("the last draw was made for this kind of item"),
        }
    }
}

fn add_faces(sorter: &mut DepthSorter<TranslucentItem>, scene: &GpuScene, frame: &FrameParams, faces: &[OrderedFace]) {
    let viewpoint = viewpoint(&frame.view.camera);
    for (at, face) in faces.iter().enumerate() {
        let item = TranslucentItem::Face(at);
        let plane = face.fan.plane.as_dvec4();
        let is_facing =
            plane.dot(viewpoint) > 0.0 || scene.store.materials.key_of_material(face.fan.material).is_two_sided;
        if is_facing && frame.view.shading != Shading::Wire {
            let outline = scene.chunks.stored[face.chunk as usize].blended_outline(&face.fan);
            sorter.add_face(item, face.distance, Plane { normal: plane.truncate(), offset: -plane.w }, outline);
        } else {
            sorter.add_unsorted(item, face.distance);
        }
    }
}

/// A flat part is sorted as a face, which makes a moving brush sort as it would standing still.
fn add_props(sorter: &mut DepthSorter<TranslucentItem>, scene: &GpuScene, frame: &FrameParams, list: &PropList) {
    let props = &scene.props;
    for (at, pick) in list.blended.iter().enumerate() {
        let item = TranslucentItem::PropPart(at);
        let place = props.parts[pick.part].prop;
        let prop = &props.placed[place].prop;
        let stored = props.stored_part(pick.part);
        let is_rigid = !props.is_skinned(place) && prop.sway().lean == DVec2::ZERO;
        let centre = if is_rigid { prop.to_world(stored.bounds.centre()) } else { prop.bounds().centre() };
        let distance = sort_key(frame.view.distance_to(centre));
        if frame.view.shading == Shading::Wire {
            sorter.add_unsorted(item, distance);
        } else if !is_rigid {
            sorter.add_volume(item, distance, prop.bounds().corners());
        } else if let Some(outline) = stored.flat_outline {
            let outline = outline.map(|corner| prop.to_world(corner));
            let normal = (outline[1] - outline[0]).cross(outline[3] - outline[0]).normalize_or(DVec3::Z);
            sorter.add_face(item, distance, Plane::through(outline[0], normal), outline);
        } else {
            sorter.add_volume(item, distance, stored.bounds.corners().map(|corner| prop.to_world(corner)));
        }
    }
}
