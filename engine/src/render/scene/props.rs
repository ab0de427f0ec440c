//! Props and movers, each placed with its parts ready to be instanced.

use std::{
    cmp::Reverse,
    hash::{Hash, Hasher},
    ops::Range,
    sync::Arc,
};

use bytemuck::Zeroable;
use glam::{DMat3, DVec3};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};

use super::{
    groups::{CullGroup, grouped},
    impostor::Impostor,
    lit_mesh::LitMesh,
    models::{ImpostorKey, Models, StoredImpostor, StoredModel, StoredPart},
};
use crate::{
    document::LineId,
    geometry::Aabb,
    lighting::{LightCube, LightRegion, LightTexel, PropBox, group_props},
    render::{
        error::RenderError,
        resources::{
            runs::BatchRun,
            store::GpuStore,
            vertex::{Instance, ModelVertexFormat},
        },
        view::View,
    },
    world::{ObjectId, Pass, Prop, World},
};

/// How fast the phase of foliage's wave changes across a model, in radians a unit.
const SWAY_PHASE_RATE: f64 = 0.15;

/// One part of one prop.
pub struct PlacedPart {
    /// Its prop's place.
    pub prop: usize,
    pub run: BatchRun,
    pub material: u16,
    pub format: ModelVertexFormat,
    pub instance: Instance,
}

pub struct PlacedProp {
    pub prop: Prop,
    pub line: Option<LineId>,
    pub parts: Range<usize>,
    /// It is placed as one more part, just before the others.
    impostor: Option<Arc<StoredImpostor>>,
    /// An earlier prop is just the same, so this one adds no pixel.
    pub is_repeat: bool,
    pub light: LightCube,
}

impl PlacedProp {
    /// The part and the indices of its impostor, if that may stand for it. Both arguments are in the world's space.
    pub fn impostor_within(&self, error: f32, toward_eye: DVec3) -> Option<(usize, Range<usize>)> {
        let impostor = self.impostor.as_ref()?;
        let toward_eye = self.prop.placement().direction_to_local(toward_eye);
        Some((self.parts.start - 1, impostor.side_within(error / self.prop.scale() as f32, toward_eye)?.clone()))
    }
}

/// Equal for props that look the same while they stand still.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Appearance {
    first_index: usize,
    is_animated: bool,
    instance_bits: [u32; size_of::<Instance>() / size_of::<u32>()],
}

#[derive(Default)]
pub struct Props {
    models: Models,
    /// The world's props, then this frame's movers, then what the viewer holds.
    pub placed: Vec<PlacedProp>,
    pub parts: Vec<PlacedPart>,
    movers: Range<usize>,
    /// Of the world's props, those that play a clip.
    pub animated: Vec<usize>,
    /// The places of the world's props, as `groups` orders them.
    pub members: Vec<usize>,
    pub groups: Vec<CullGroup>,
    /// Of the largest model among the world's props.
    pub most_triangles: usize,
    pub lit: LitMesh,
    /// By the object that is lit, its place and those of its repeats.
    lit_places: FxHashMap<ObjectId, Vec<usize>>,
}

impl Props {
    /// Adds to `damage` where props have come or gone.
    pub(super) fn sync(
        &mut self,
        world: &World,
        store: &mut GpuStore,
        damage: &mut Vec<Aabb>,
    ) -> Result<(), RenderError> {
        let props = &world.entity_lists().props;
        self.lit = LitMesh::default();
        let before: Vec<_> = (0..self.movers.start).map(|at| (self.appearance(at), self.bounds(at))).collect();
        self.placed.clear();
        self.parts.clear();
        self.movers = 0..0;
        if let Err(error) = self.place_all(props, store) {
            damage.extend(before.iter().map(|(_, bounds)| bounds));
            return Err(error);
        }

        let old = FxHashSet::from_iter(before.iter().map(|(appearance, _)| *appearance));
        let mut new = FxHashMap::default();
        let mut boxes = Vec::new();
        self.lit_places.clear();
        for (at, (line, prop)) in props.iter().enumerate() {
            let (appearance, object) = (self.appearance(at), world.object_on(*line));
            let first = *new.entry(appearance).or_insert(object);
            let is_first = first == object;
            boxes.extend(is_first.then(|| PropBox::new(prop, object)));
            first.into_iter().for_each(|first| self.lit_places.entry(first).or_default().push(at));
            self.placed[at].is_repeat = !is_first && !self.is_skinned(at) && !self.is_blended(at, store);
            if !old.contains(&appearance) {
                damage.push(self.bounds(at));
            }
        }
        damage.extend(before.iter().filter(|(appearance, _)| !new.contains_key(appearance)).map(|(_, bounds)| bounds));
        self.lit.regions = group_props(boxes.into_iter()).into_iter().map(LightRegion::new).collect();
        self.movers = props.len()..props.len();
        self.animated = (0..props.len()).filter(|at| self.placed[*at].prop.is_animated()).collect();
        self.most_triangles = props.iter().map(|(_, prop)| prop.model().triangle_count()).max().unwrap_or(0);
        self.members = (0..props.len()).collect();
        self.groups = grouped(&mut self.members, |at| self.placed[*at].prop.bounds());
        Ok(())
    }

    /// Replaces the last frame's movers and held props with the view's.
    pub fn set_movers(&mut self, view: &View, store: &mut GpuStore) -> Result<(), RenderError> {
        self.placed.truncate(self.movers.start);
        self.parts.truncate(self.placed.last().map_or(0, |prop| prop.parts.end));
        self.movers.end = self.movers.start + view.movers.len();
        view.movers.iter().chain(view.held).try_for_each(|mover| self.place(None, mover, None, store))
    }

    pub fn set_light(&mut self, object: ObjectId, light: LightCube) {
        for at in self.lit_places.get(&object).into_iter().flatten() {
            self.placed[*at].light = light;
        }
    }

    pub fn movers(&self) -> Range<usize> {
        self.movers.clone()
    }

    pub fn held(&self) -> Range<usize> {
        self.movers.end..self.placed.len()
    }

    pub fn bounds(&self, at: usize) -> Aabb {
        self.placed[at].prop.bounds()
    }

    pub fn is_skinned(&self, at: usize) -> bool {
        self.placed[at].prop.model().rig().is_some()
    }

    /// Whether it may differ from frame to frame.
    pub fn is_moving(&self, at: usize) -> bool {
        at >= self.movers.start || self.placed[at].prop.is_animated()
    }

    /// It changes with the prop's model, place and pose.
    pub fn digest(&self, at: usize, view: &View) -> u64 {
        let mut hasher = FxHasher::default();
        self.appearance(at).hash(&mut hasher);
        for joint in self.placed[at].prop.pose(view.animation_time()) {
            joint.to_cols_array().map(f32::to_bits).hash(&mut hasher);
        }
        hasher.finish()
    }

    pub fn model(&self, at: usize) -> &StoredModel {
        self.models.get(self.placed[at].prop.model())
    }

    pub fn stored_part(&self, part: usize) -> &StoredPart {
        let prop = self.parts[part].prop;
        &self.model(prop).parts[part - self.placed[prop].parts.start]
    }

    fn is_blended(&self, at: usize, store: &GpuStore) -> bool {
        let parts = &self.parts[self.placed[at].parts.clone()];
        parts.iter().any(|part| store.materials.key(part.run.batch).pass == Pass::Blended)
    }

    fn appearance(&self, at: usize) -> Appearance {
        let part = &self.parts[self.placed[at].parts.start];
        Appearance {
            first_index: part.run.range.start,
            is_animated: self.placed[at].prop.is_animated(),
            instance_bits: bytemuck::cast(part.instance),
        }
    }

    fn place_all(&mut self, props: &[(LineId, Prop)], store: &mut GpuStore) -> Result<(), RenderError> {
        let mut impostors = FxHashMap::default();
        for prop in worth_impostors(props) {
            impostors.extend(self.models.impostor(prop, store)?.map(|impostor| (ImpostorKey::of(prop), impostor)));
        }
        let impostor_of = |prop| impostors.get(&ImpostorKey::of(prop)).cloned();
        props.iter().try_for_each(|(line, prop)| self.place(Some(*line), prop, impostor_of(prop), store))
    }

    fn place(
        &mut self,
        line: Option<LineId>,
        prop: &Prop,
        impostor: Option<Arc<StoredImpostor>>,
        store: &mut GpuStore,
    ) -> Result<(), RenderError> {
        let stored = self.models.store(prop.model(), store)?;
        let lattice = stored.lattice;
        let rows: DMat3 = (prop.placement().rotation * (prop.scale() * lattice.step)).transpose();
        let origin = prop.to_world(lattice.centre);
        let [x, y, z] = [0, 1, 2].map(|axis| rows.col(axis).extend(origin[axis]).as_vec4().to_array());
        let lean = prop.sway().lean * prop.scale();
        let sway = [lean.x, lean.y, prop.sway().frequency, SWAY_PHASE_RATE * lattice.step].map(|number| number as f32);
        let height = (lattice.step / prop.model().bounds().size().z.max(1e-6)) as f32;
        let instance = Instance { x, y, z, sway, height_and_pose: [height, 0.0], ..Instance::zeroed() };

        let start = self.parts.len() + usize::from(impostor.is_some());
        let mut add = |part, material, range, format| {
            let material = store.materials.id_of_part(&material, part)?;
            self.parts.push(PlacedPart {
                prop: self.placed.len(),
                run: BatchRun::new(store.materials.batch_id(material), range),
                material,
                format,
                instance: Instance { material: material.into(), ..instance },
            });
            Ok::<_, RenderError>(())
        };
        if let Some(impostor) = &impostor {
            add(&impostor.part, impostor.material(prop), 0..0, ModelVertexFormat::Small)?;
        }
        for ((part, material), stored) in prop.parts().zip(&stored.parts) {
            add(part, material, stored.indices.clone(), stored.format)?;
        }
        self.placed.push(PlacedProp {
            prop: prop.clone(),
            line,
            parts: start..self.parts.len(),
            impostor,
            is_repeat: false,
            light: [LightTexel::UNLIT; 6],
        });
        Ok(())
    }
}

/// One prop for each model that is worth the time and the memory of an impostor.
fn worth_impostors(props: &[(LineId, Prop)]) -> impl Iterator<Item = &Prop> {
    const FEWEST_TRIANGLES: usize = 1000;
    const MOST_MODELS: usize = 16;
    let mut models = IndexMap::<_, _, FxBuildHasher>::default();
    for (_, prop) in props {
        models.entry(ImpostorKey::of(prop)).or_insert((prop, 0)).1 += prop.model().triangle_count();
    }
    let mut models = Vec::from_iter(models.into_values());
    models.retain(|(prop, triangles)| *triangles >= FEWEST_TRIANGLES && Impostor::suits(prop));
    models.sort_by_key(|(_, triangles)| Reverse(*triangles));
    models.into_iter().take(MOST_MODELS).map(|(prop, _)| prop)
}
