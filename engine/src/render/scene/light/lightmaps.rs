//! Brings each region's light to where shaders read it: the atlas for charts, and the instances for props.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::sunlit::SunlitVertices;
use crate::{
    gl::{GlError, Gpu},
    lighting::{
        Chart, ChartPacking, LightChanges, LightTexel, LightWait, Lighting, Lightmap, Receivers, RegionId, ShownLight,
    },
    profile_scope,
    render::{
        resources::{
            light_atlas::{AtlasSpace, LightAtlas},
            sampling::Sampling,
            store::GpuStore,
        },
        scene::{lit_mesh::LitMesh, props::Props},
    },
    stamp::Stamp,
};

/// Final light takes this long to replace what was there, in so many steps.
const FADE_TIME: Duration = Duration::from_millis(400);
const FADE_STEPS: u16 = 8;
/// What is out of sight is stored at this many texels a frame, so that turning round finds it ready.
const TEXELS_A_FRAME: usize = 30_000;

struct Fade {
    from: Vec<LightTexel>,
    start: Instant,
}

/// All that a region's texels were made from, besides its lightmap.
#[derive(Clone, Copy, PartialEq)]
struct UploadKey {
    gains: u64,
    is_sun_apart: bool,
    fade_step: u16,
    atlas: u32,
}

struct StoredLightmap {
    lightmap: Arc<Lightmap>,
    receivers: Arc<Receivers>,
    /// `None` for props, and for charts that found no room.
    space: Option<AtlasSpace>,
    fade: Option<Fade>,
    uploaded: Option<UploadKey>,
    /// Of the frame in which `uploaded` was last checked.
    all_gains: Option<Stamp>,
    /// Since the last upload that more than the gains called for.
    changes: LightChanges,
}

/// What storing light reads and writes.
pub struct LightTargets<'a> {
    pub lighting: &'a mut Lighting,
    pub shown: &'a mut ShownLight,
    pub store: &'a mut GpuStore,
    pub props: &'a mut Props,
    pub is_sun_apart: bool,
    pub wait: LightWait,
}

pub struct Lightmaps {
    pub atlas: LightAtlas,
    /// Those that it last followed, in their order.
    meshes: Vec<Stamp>,
    /// By mesh.
    regions: FxHashMap<Stamp, Vec<RegionId>>,
    /// By region, where its mesh starts in the arena.
    first_vertices: Vec<usize>,
    stored: FxHashMap<RegionId, StoredLightmap>,
    texels: Vec<LightTexel>,
    /// Whether the last frame left a fade unfinished.
    pub is_fading: bool,
    pub sunlit: SunlitVertices,
}

impl Lightmaps {
    pub fn new(gpu: &Gpu, sampling: Sampling) -> Result<Self, GlError> {
        Ok(Self {
            atlas: LightAtlas::new(gpu, sampling)?,
            meshes: Vec::new(),
            regions: FxHashMap::default(),
            first_vertices: Vec::new(),
            stored: FxHashMap::default(),
            texels: Vec::new(),
            is_fading: false,
            sunlit: SunlitVertices::new(),
        })
    }

    /// Removes the regions of meshes that are gone, and adds those of new ones.
    pub fn follow(&mut self, lighting: &mut Lighting, meshes: Vec<&mut LitMesh>) {
        let old = std::mem::replace(&mut self.meshes, meshes.iter().map(|mesh| mesh.stamp).collect());
        // An edit leaves most meshes in their places, and those need no hashing.
        let moved: FxHashSet<Stamp> = out_of_place(&self.meshes, &old).collect();
        let gone = out_of_place(&old, &self.meshes).filter(|mesh| !moved.contains(mesh));
        let mut gone: Vec<RegionId> = gone.filter_map(|mesh| self.regions.remove(&mesh)).flatten().collect();
        gone.sort_unstable();
        for id in gone {
            lighting.remove(id);
            self.stored
                .remove(&id)
                .and_then(|stored| stored.space)
                .into_iter()
                .for_each(|space| self.atlas.free(space));
        }
        for mesh in meshes.into_iter().filter(|mesh| !mesh.regions.is_empty()) {
            let ids: Vec<RegionId> =
                std::mem::take(&mut mesh.regions).into_iter().map(|region| lighting.add(region)).collect();
            for id in &ids {
                self.first_vertices.resize(self.first_vertices.len().max(id + 1), 0);
                self.first_vertices[*id] = mesh.first_vertex;
            }
            self.regions.insert(mesh.stamp, ids);
        }
    }

    pub fn update(&mut self, targets: &mut LightTargets) -> Result<(), GlError> {
        profile_scope!("light.upload");
        let visible = 0..targets.lighting.visible().len();
        for at in visible.clone() {
            let id = targets.lighting.visible()[at];
            if !self.replace(id, targets, true)? {
                self.make_room(targets);
                self.stored.remove(&id);
                self.replace(id, targets, false)?;
            }
        }
        let mut texels = 0;
        while texels < TEXELS_A_FRAME
            && let Some(id) = targets.lighting.next_changed()
        {
            self.replace(id, targets, false)?;
            texels += self.upload(id, targets);
        }
        // Last, since the atlas may have grown meanwhile.
        self.is_fading = false;
        for at in visible {
            self.upload(targets.lighting.visible()[at], targets);
        }
        Ok(())
    }

    /// Takes all that is out of sight out of the atlas. It comes back when it is seen.
    fn make_room(&mut self, targets: &LightTargets) {
        let visible: FxHashSet<RegionId> = targets.lighting.visible().iter().copied().collect();
        let unseen: Vec<RegionId> = self.stored.keys().copied().filter(|id| !visible.contains(id)).collect();
        unseen.into_iter().for_each(|id| self.remove(id, targets.store));
    }

    fn remove(&mut self, id: RegionId, store: &GpuStore) {
        if let Some(StoredLightmap { space: Some(space), receivers, .. }) = self.stored.remove(&id)
            && let Receivers::Charts(charts) = &*receivers
        {
            self.atlas.free(space);
            let mut places = Vec::new();
            charts.iter().for_each(|chart| chart.for_each_vertex(|vertex, _| places.push((vertex, [0; 2]))));
            store.vertices.write_light_places(self.first_vertices[id], &mut places);
        }
    }

    /// Stores a region's lightmap if it has a new one. Returns false if the atlas had no room for that.
    fn replace(&mut self, id: RegionId, targets: &mut LightTargets, is_seen: bool) -> Result<bool, GlError> {
        let Some((region, light)) = targets.lighting.region(id).zip(targets.lighting.light(id)) else {
            self.remove(id, targets.store);
            return Ok(true);
        };
        let old = self.stored.get(&id);
        if old.is_some_and(|old| Arc::ptr_eq(&old.lightmap, &light.lightmap)) {
            return Ok(true);
        }
        let (lightmap, receivers) = (light.lightmap.clone(), region.receivers());
        let fades = is_seen && targets.wait == LightWait::Draft && !light.is_draft();
        let mut from = old.filter(|_| fades).map(|old| {
            compose(old, old.fade_step(), targets.shown, targets.is_sun_apart, &mut self.texels);
            self.texels.clone()
        });
        let mut space = None;
        if let Receivers::Charts(charts) = &*receivers {
            let packing = ChartPacking::new(charts, lightmap.texel);
            if let Some((old, from)) = old.zip(from.as_mut()).filter(|(old, _)| old.lightmap.texel != lightmap.texel) {
                *from = packing.resample(&ChartPacking::new(charts, old.lightmap.texel), from);
            }
            self.stored.remove(&id).and_then(|old| old.space).into_iter().for_each(|old| self.atlas.free(old));
            space = self.atlas.allocate(packing.size)?;
            self.point_vertices(id, charts, &packing, space.as_ref(), targets.store);
            let first = self.first_vertices[id] as u32;
            for (chart, is_sunlit) in charts.iter().zip(packing.sunlit_charts(&lightmap)) {
                chart.for_each_vertex(|vertex, _| self.sunlit.set(first + vertex, is_sunlit));
            }
        }
        let has_room = space.is_some() || matches!(*receivers, Receivers::Props(_));
        let fade = from.map(|from| Fade { from, start: Instant::now() });
        self.stored.insert(
            id,
            StoredLightmap {
                lightmap,
                receivers,
                space,
                fade,
                uploaded: None,
                all_gains: None,
                changes: LightChanges::default(),
            },
        );
        Ok(has_room)
    }

    fn point_vertices(
        &self,
        id: RegionId,
        charts: &[Chart],
        packing: &ChartPacking,
        space: Option<&AtlasSpace>,
        store: &GpuStore,
    ) {
        let mut places = Vec::new();
        packing.for_each_vertex(charts, |vertex, at| {
            places.push((vertex, space.map_or([0; 2], |space| space.coordinate(at))))
        });
        store.vertices.write_light_places(self.first_vertices[id], &mut places);
    }

    /// Writes a region's texels if they have changed, and returns how many that were.
    fn upload(&mut self, id: RegionId, targets: &mut LightTargets) -> usize {
        let Some(stored) = self.stored.get_mut(&id) else { return 0 };
        let fade_step = if targets.wait == LightWait::Final { FADE_STEPS } else { stored.fade_step() };
        stored.fade.take_if(|_| fade_step == FADE_STEPS);
        self.is_fading |= stored.fade.is_some();
        let all_gains = targets.shown.gains_stamp();
        let are_gains_kept = stored.all_gains.replace(all_gains) == Some(all_gains);
        let kept = stored.uploaded.filter(|_| are_gains_kept);
        let gains = kept.map_or_else(|| targets.shown.digest(&stored.lightmap), |key| key.gains);
        let key = UploadKey { gains, is_sun_apart: targets.is_sun_apart, fade_step, atlas: self.atlas.generation };
        let old = stored.uploaded.replace(key);
        if old == Some(key) {
            return 0;
        }
        let only_gains_differ = stored.fade.is_none() && old.is_some_and(|old| UploadKey { gains, ..old } == key);
        if !only_gains_differ {
            stored.changes = LightChanges::default();
        } else if let Some(space) = &mut stored.space
            && let Some(places) =
                targets.shown.compose_changes(&stored.lightmap, &mut stored.changes, key.is_sun_apart, &mut self.texels)
        {
            self.atlas.patch(space, places, &self.texels);
            return places.len();
        }
        compose(stored, fade_step, targets.shown, targets.is_sun_apart, &mut self.texels);
        match (&*stored.receivers, &mut stored.space) {
            (Receivers::Charts(_), Some(space)) => self.atlas.write(space, &self.texels, only_gains_differ),
            (Receivers::Charts(_), None) => {}
            (Receivers::Props(props), _) => {
                for (prop, cube) in props.iter().zip(self.texels.as_chunks().0) {
                    prop.object.into_iter().for_each(|object| targets.props.set_light(object, *cube));
                }
            }
        }
        self.texels.len()
    }
}

impl StoredLightmap {
    fn fade_step(&self) -> u16 {
        let share = self.fade.as_ref().map_or(1.0, |fade| fade.start.elapsed().div_duration_f32(FADE_TIME).min(1.0));
        (share * f32::from(FADE_STEPS)) as u16
    }
}

/// The meshes that the other list does not have in the same place.
fn out_of_place(meshes: &[Stamp], others: &[Stamp]) -> impl Iterator<Item = Stamp> {
    meshes.iter().enumerate().filter(|(at, mesh)| others.get(*at) != Some(mesh)).map(|(_, mesh)| *mesh)
}

fn compose(
    stored: &StoredLightmap,
    fade_step: u16,
    shown: &mut ShownLight,
    is_sun_apart: bool,
    texels: &mut Vec<LightTexel>,
) {
    // A model's own normals decide how much sun it gets.
    let is_sun_apart = is_sun_apart || matches!(*stored.receivers, Receivers::Props(_));
    shown.compose(&stored.lightmap, is_sun_apart, texels);
    for (texel, from) in texels.iter_mut().zip(stored.fade.iter().flat_map(|fade| &fade.from)) {
        *texel = from.toward(*texel, 256 / FADE_STEPS * fade_step);
    }
}
