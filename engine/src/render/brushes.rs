//! Picks the brush faces that a view needs, and lists their triangles in as few runs as the path allows.

use glam::DVec2;

use super::{
    Shading, View,
    materials::Materials,
    mesh::{Fan, Kind, Role},
    painter::Run,
    pools::Pools,
    scene::Scene,
    stored_chunk::is_in_ranges,
    visibility::Visibility,
};
use crate::{
    camera::Lens,
    diagnostics::System,
    document::Side,
    geometry::Aabb,
    profile_scope,
    world::{Pass, World},
};

/// Its vectors keep their room from frame to frame.
#[derive(Default)]
pub struct BrushList {
    pub indices: Pools<u32>,
    /// How many fast brushes, other brushes and faces it holds.
    pub counts: [usize; 3],
    /// Faces that are drawn one after another, with their distance or group, and their piece's place in `pieces`.
    ordered: Vec<(Pass, u32, u32, u32, Fan)>,
}

/// Which of a chunk's faces this view draws.
#[derive(Clone, Copy, PartialEq)]
pub struct Selection {
    is_batched: bool,
    is_wire: bool,
    /// Where it may show buried faces.
    pub buried: Aabb,
    shows_unions: bool,
    shows_portals: bool,
    shows_backdrops: bool,
    /// A face whose plane gives this a negative distance faces away.
    eye: Option<glam::Vec4>,
}

impl Selection {
    pub fn new(world: &World, view: &View, aspect: f64) -> Self {
        let (camera, on) = (&view.camera, |system| view.switches.on(system));
        let (is_batched, is_wire) = (on(System::Batching), view.shading == Shading::Wire);
        let is_whole = is_batched && !is_wire && view.hidden.is_none_or(|hidden| hidden.is_empty());
        let (eye, buried) = match camera.lens {
            Lens::Perspective(_) => {
                let reach = camera.eye.distance(camera.unproject(aspect, DVec2::ONE, camera.near));
                (camera.eye.extend(1.0), world.buried_in_sight(camera.eye, reach))
            }
            Lens::Orthographic(_) => {
                let near_plane = Aabb::of(camera.corners(aspect).into_iter().take(4));
                (
                    (-camera.forward()).extend(0.0),
                    world.brushes_touching(near_plane).next().map_or(Aabb::EMPTY, |_| Aabb::EVERYWHERE),
                )
            }
        };
        Self {
            is_batched,
            is_wire,
            buried: if is_whole && on(System::Buried) { buried } else { Aabb::EVERYWHERE },
            shows_unions: is_whole && on(System::Merge),
            shows_portals: on(System::Portals),
            shows_backdrops: view.atmosphere.is_in_sky_zone || view.shading != Shading::Lit,
            eye: (is_batched && !is_wire && on(System::Cull)).then(|| eye.as_vec4()),
        }
    }

    /// Whether it draws of each chunk what that keeps in its ranges.
    pub fn suits_ranges(&self) -> bool {
        self.buried.is_empty() && self.shows_unions && self.eye.is_some()
    }

    fn has_role(&self, role: Role) -> bool {
        match role {
            Role::Plain => true,
            Role::Buried => !self.buried.is_empty(),
            Role::Merged => !self.shows_unions,
            Role::Union => self.shows_unions,
        }
    }

    fn has_pass(&self, pass: Pass) -> bool {
        (pass != Pass::Portal || self.shows_portals) && (pass != Pass::Backdrop || self.shows_backdrops)
    }

    fn faces_away(&self, fan: &Fan) -> bool {
        // Single precision must not drop a face that is edge on.
        self.eye.is_some_and(|eye| fan.plane.dot(eye) < -0.02)
    }

    fn emit(&self, fan: &Fan, indices: &mut Vec<u32>) {
        if self.is_wire {
            indices.extend(fan.outline().flatten());
        } else {
            fan.triangles().for_each(|triangle| indices.extend_from_slice(&triangle));
        }
    }
}

impl BrushList {
    /// With `has_ranges`, it leaves out the faces that those draw.
    pub fn gather(
        &mut self,
        scene: &Scene,
        visibility: &Visibility,
        view: &View,
        selection: &Selection,
        has_ranges: bool,
    ) {
        profile_scope!("ozone.gather");
        let (Scene { chunks, lights, .. }, materials) = (scene, &scene.store.materials);
        self.ordered.clear();
        let (mut fast, mut per_face, mut faces) = (0, 0, 0);
        for (order, (_, chunk, place)) in visibility.pieces.iter().enumerate() {
            let chunk = &chunks.stored[*chunk as usize];
            let piece = &chunk.pieces[*place as usize];
            if piece.is_brush() {
                *if piece.is_fast { &mut fast } else { &mut per_face } += 1;
            }
            if piece.kind == if selection.is_batched { Kind::SplitBrush } else { Kind::Section } {
                continue;
            }
            let is_all_lit = lights.is_lamp_lit(view, false, &piece.bounds);
            for fan in chunk.fans[piece.fans()].iter().filter(|fan| selection.has_role(fan.role)) {
                let batch = materials.batch_id(fan.material);
                let key = &materials.batches()[batch].key;
                if !key.is_two_sided && selection.faces_away(fan)
                    || !selection.has_pass(key.pass)
                    || has_ranges && is_in_ranges(piece, fan, materials)
                {
                    continue;
                }
                faces += 1;
                let fan = &Fan { is_lamp_lit: fan.is_lamp_lit || is_all_lit, ..*fan };
                if key.pass >= Pass::Backdrop {
                    let farthest_first = !view.by_centre(&piece.bounds);
                    self.ordered.push((key.pass, farthest_first, order as u32, direct_group(piece.is_fast, fan), *fan));
                } else if selection.is_batched {
                    selection.emit(fan, self.indices.of(batch, fan.is_lamp_lit));
                } else {
                    self.ordered.push((key.pass, 0, order as u32, direct_group(piece.is_fast, fan), *fan));
                }
            }
        }
        self.list_runs(materials, selection);
        self.counts = [fast, per_face, faces];
    }

    fn list_runs(&mut self, materials: &Materials, selection: &Selection) {
        self.indices.collect(materials);
        let Pools { items: indices, runs, .. } = &mut self.indices;
        self.ordered
            .sort_unstable_by_key(|(pass, distance, piece, group, fan)| (*pass, *distance, *piece, *group, fan.first));
        let mut previous = None;
        for (_, _, piece, group, fan) in &self.ordered {
            let (batch, start) = (materials.batch_id(fan.material), indices.len());
            selection.emit(fan, indices);
            let is_lamp_lit = fan.is_lamp_lit;
            let call = Some((batch, (!selection.is_batched).then_some((*piece, *group))));
            match runs.last_mut().filter(|_| previous == call) {
                Some(run) => (run.indices.end, run.is_lamp_lit) = (indices.len(), run.is_lamp_lit || is_lamp_lit),
                None => runs.push(Run { batch, is_lamp_lit, indices: start..indices.len() }),
            }
            previous = call;
        }
    }
}

/// The direct path takes one call for a fast brush, and one for each side of any other.
fn direct_group(is_fast: bool, fan: &Fan) -> u32 {
    if is_fast { 0 } else { Side::facing(fan.plane.truncate().as_dvec3()) as u32 }
}
