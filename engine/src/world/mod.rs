//! What a document describes: brushes after CSG, lights, zones, props and terrain. The only way to change a world
//! is to apply an edit to its document.

mod atmosphere;
mod automap;
mod brush;
mod brush_prop;
mod cell_space;
mod cells;
mod chunk;
pub(crate) mod convex;
mod csg;
mod decal;
mod devices;
mod difficulty;
mod division;
mod emitter;
mod entity;
mod face;
mod face_mapping;
mod gameplay;
mod geometry_cache;
mod image_strip;
mod index;
#[allow(clippy::disallowed_methods, reason = "flicker only shows, and no rule reads it")]
mod light;
mod light_settings;
mod light_style;
mod material;
mod mover_keys;
mod object;
mod prop;
mod read;
mod rebuild;
mod resubdivide;
mod rule_set;
mod shape;
mod source;
mod subdivision;
mod surface;
mod terrain;
mod terrain_patches;
mod trace;
mod usage;
mod uv;
mod wind;
mod wiring;
mod zone;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use rustc_hash::{FxHashMap, FxHashSet};

pub use atmosphere::{Atmosphere, AtmosphereState};
pub use automap::{Explored, MapCell, MapTile};
pub use brush::{Brush, Contents};
pub use cell_space::CellId;
pub use chunk::{Chunk, ChunkKey};
pub use decal::DecalProjector;
pub use devices::{Destination, HurtVolume, MoverRoot, PushVolume, Relay, Shooter, Teleporter, Who, WiredObjective};
pub use difficulty::{Difficulties, Difficulty};
pub use emitter::Emitter;
pub use entity::{Entity, EntityLists, LevelInfo, PlayerStart};
pub use face::{Face, FaceSet, Subdivision};
pub use face_mapping::FaceMapping;
pub use gameplay::{Door, NodeWait, NpcSpawn, PathNode, PatrolStart, PickupSpawn, Portal, SoundEmitter, Trigger};
pub use geometry_cache::GeometryCache;
pub use image_strip::{frame_of, frames_in};
pub use light::{Falloff, Light, LightShape};
pub use light_settings::LightSettings;
pub use light_style::{Effect, LightStyle, SwitchName};
pub use material::{Material, Pass};
pub use mover_keys::{Activation, Blast, Dynamic, Motion, MoverKeys};
pub use object::{CsgOrder, FaceId, ObjectId, ObjectRef};
pub use prop::{Prop, PropTint};
pub use rebuild::Rebuilt;
pub use rule_set::OWN_RULES;
pub use shape::Shape;
pub use source::{OpenError, WORLD_FILE, WorldSource};
pub use surface::{BrushKeys, Surface, SurfaceKeys};
pub use terrain::{
    LAYER_KEYS, PatchSample, TERRAIN_LAYERS, TILE_SIDE, Terrain, TerrainPatch, grid, main_layer_of, shares_of,
};
pub use trace::{TraceFilter, TraceHit, TracedFaces};
pub use uv::{UvMapping, UvProjection};
pub use wind::{Sway, WindZone};
pub use wiring::{MoverSpec, NAME_ARGS, NO_NAME, NameUse, Outputs, Wire, WireKind, WiredObject, Wiring, names_in};
pub use zone::{Fog, Physics, Reverb, Zone, ZoneKind};

pub use crate::document::{Flags, WORLD_UV_SIZE};
use crate::{
    assets::{Assets, DataRoot, Image},
    document::{Applied, Document, DocumentError, Edit, Line, LineId},
    geometry::{Aabb, SpatialIndex, WorkBudget},
    paged_vec::PagedVec,
    prefab::Prefabs,
    problem::{Fault, Problem},
    stamp::Stamp,
};

#[derive(Clone)]
pub struct World {
    file: Arc<Path>,
    document: Document,
    prefabs: Prefabs,
    assets: Arc<Assets>,
    stamp: Stamp,
    ids: object::ObjectIds,
    /// By object id. Copies of the world share those that neither has changed.
    brushes: PagedVec<Option<Arc<Brush>>>,
    index: index::BrushIndex,
    subs: SpatialIndex,
    intersects: BTreeSet<ObjectId>,
    chunks: FxHashMap<ChunkKey, Chunk>,
    entities: FxHashMap<ObjectId, EntityEntry>,
    entity_lists: Arc<EntityLists>,
    wired: FxHashMap<ObjectId, Arc<WiredObject>>,
    wiring: OnceLock<Arc<Wiring>>,
    folder_sky: Option<Arc<Image>>,
    faults: FxHashMap<LineId, Vec<Fault>>,
    usage: usage::Usage,
    /// For trimming, which is done as brushes are drawn. Each edit renews it.
    trimming: Arc<WorkBudget>,
}

#[derive(Clone)]
struct EntityEntry {
    line: LineId,
    entity: Entity,
}

impl World {
    /// `file` is only the name that problems give.
    pub fn new(file: PathBuf, document: Document, assets: Arc<Assets>) -> Self {
        Self::build(file, document, assets, Prefabs::default())
    }

    /// The same text with its art, scripts and prefab files read from elsewhere, or afresh. Every line keeps its id.
    pub fn with_assets(&self, file: PathBuf, assets: Arc<Assets>) -> Self {
        Self::build(file, self.document.clone(), assets, self.prefabs.with_same_ids())
    }

    /// A copy that is only asked about its shapes. While one that shares the text lives, an edit copies every line.
    pub(crate) fn without_text(&self) -> Self {
        Self { document: self.document.without_lines(), ..self.clone() }
    }

    fn build(file: PathBuf, mut document: Document, assets: Arc<Assets>, mut prefabs: Prefabs) -> Self {
        document.remove_expanded();
        let mut lines: Vec<LineId> = document.lines().iter().map(Line::id).collect();
        prefabs.update(&mut document, &assets, &mut lines);
        let folder_sky = assets.image(&format!("GameData/{}/Models/Skybox.png", assets.root().world_folder()));
        let mut world = Self {
            file: file.into(),
            document,
            prefabs,
            assets,
            stamp: Stamp::new(),
            ids: object::ObjectIds::default(),
            brushes: PagedVec::default(),
            index: index::BrushIndex::default(),
            subs: SpatialIndex::default(),
            intersects: BTreeSet::new(),
            chunks: FxHashMap::default(),
            entities: FxHashMap::default(),
            entity_lists: Arc::new(EntityLists::empty()),
            wired: FxHashMap::default(),
            wiring: OnceLock::new(),
            folder_sky: (!folder_sky.is_placeholder()).then_some(folder_sky.asset),
            faults: FxHashMap::default(),
            usage: usage::Usage::default(),
            trimming: Arc::default(),
        };
        world.rebuild(&lines);
        world
    }

    /// A world that has no file, and so only the bundled art.
    pub fn from_text(text: &str) -> Result<Self, DocumentError> {
        let assets = Arc::new(Assets::new(DataRoot::bundled("Untitled")));
        Ok(Self::new(WORLD_FILE.into(), Document::from_bytes(text.as_bytes())?, assets))
    }

    pub fn apply(&mut self, edit: Edit) -> (Applied, Rebuilt) {
        let mut applied = self.document.apply(edit);
        self.prefabs.update(&mut self.document, &self.assets, &mut applied.touched);
        let rebuilt = if applied.touched.is_empty() { Rebuilt::default() } else { self.rebuild(&applied.touched) };
        (applied, rebuilt)
    }

    pub fn file(&self) -> &Arc<Path> {
        &self.file
    }

    /// As a portal or a mission names it.
    pub fn name(&self) -> String {
        WorldSource::File(self.file.to_path_buf()).name()
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn prefabs(&self) -> &Prefabs {
        &self.prefabs
    }

    pub fn assets(&self) -> &Arc<Assets> {
        &self.assets
    }

    /// Changes with every edit.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Whether no line gave a brush or an entity.
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty() && self.brushes().next().is_none()
    }

    /// The brush or entity that a line makes, if it makes one.
    pub fn object_on(&self, line: LineId) -> Option<ObjectId> {
        self.ids.find(line).filter(|id| self.line_of(*id).is_some())
    }

    /// The line that makes an object, unless the object is gone.
    pub fn line_of(&self, id: ObjectId) -> Option<LineId> {
        self.brush(id).map(Brush::line).or_else(|| self.entities.get(&id).map(|entry| entry.line))
    }

    #[inline]
    pub fn brush(&self, object: impl Into<ObjectRef>) -> Option<&Brush> {
        self.brushes.get(self.ids.find(object)?.index())?.as_deref()
    }

    /// All of them, cutters included, in the order of their ids.
    pub fn brushes(&self) -> impl Iterator<Item = &Brush> + Clone {
        self.brushes.iter().filter_map(Option::as_deref)
    }

    /// The brushes whose bounds pass `test`, which every box around a passing one must pass too.
    pub fn brushes_matching(&self, test: impl Fn(&Aabb) -> bool + Copy) -> impl Iterator<Item = &Brush> {
        self.index.matching(test).filter_map(|id| self.brush(id))
    }

    pub fn brushes_touching(&self, bounds: Aabb) -> impl Iterator<Item = &Brush> {
        self.brushes_matching(move |other| other.touches(&bounds))
    }

    pub fn mapping(&self, face: &Face) -> FaceMapping<'_> {
        self.brush(face.source).expect("a face is rebuilt when its source goes").mapping(face.polygon.plane.normal)
    }

    pub fn material(&self, face: &Face) -> &Material {
        &self.mapping(face).surface.material
    }

    /// The one that a drawn brush is in, unless it is divided.
    pub fn chunk_of(&self, brush: &Brush) -> Option<&Chunk> {
        self.chunks.get(&ChunkKey::of(brush.bounds()))
    }

    pub fn chunks(&self) -> &FxHashMap<ChunkKey, Chunk> {
        &self.chunks
    }

    pub fn entity(&self, object: impl Into<ObjectRef>) -> Option<&Entity> {
        self.entities.get(&self.ids.find(object)?).map(|entry| &entry.entity)
    }

    /// In file order.
    pub fn entities(&self) -> Vec<(LineId, &Entity)> {
        let mut entities: Vec<_> = self.entities.values().map(|entry| (entry.line, &entry.entity)).collect();
        entities.sort_unstable_by_key(|(line, _)| self.document.position(*line));
        entities
    }

    pub fn entity_lists(&self) -> &Arc<EntityLists> {
        &self.entity_lists
    }

    /// What was wrong with a line when it was read.
    pub fn faults(&self, line: LineId) -> &[Fault] {
        self.faults.get(&line).map_or(&[], Vec::as_slice)
    }

    /// Places a fault on a line of the document.
    pub fn problem_at(&self, line: LineId, fault: Fault) -> Problem {
        let text = self.document.line(line).map(Line::text).unwrap_or_default();
        fault.at(&self.file, self.document.line_number(line), &text)
    }

    /// What was wrong with the file, in its order, and then with its prefabs' files and the scripts. Missing art is
    /// named only once, and so is a prefab's fault.
    pub fn problems(&self) -> Vec<Problem> {
        let read = self.faults.iter().flat_map(|(line, faults)| faults.iter().map(|fault| (*line, fault)));
        let mut faults = Vec::from_iter(read.chain(self.prefabs.faults().map(|(line, fault)| (*line, fault))));
        faults.sort_by_key(|(line, _)| (self.document.is_expanded(*line), self.document.position(*line)));
        let mut named = FxHashSet::default();
        faults.retain(|(_, fault)| !fault.rule.ends_with("-asset") || named.insert(&fault.message));

        let mut problems = self.prefabs.problems_of_files(&self.assets, &self.document);
        let place = |problem: &Problem| (problem.file.clone(), problem.line, problem.fault.message.clone());
        let mut told = FxHashSet::from_iter(problems.iter().map(place));
        for (line, fault) in faults {
            let problem = self.problem_at(line, fault.clone());
            let problem = match self.prefabs.origin(line) {
                Some(origin) if fault.rule == "limit" => origin.blame_instance(problem, &self.document),
                Some(origin) => origin.blame_prefab(problem, &self.document),
                None => problem,
            };
            if told.insert(place(&problem)) || self.prefabs.origin(line).is_none() {
                problems.push(problem);
            }
        }
        problems
            .sort_by_cached_key(|problem| ((problem.file != self.file).then(|| problem.file.clone()), problem.line));
        problems.extend(self.assets.scripts().problems().iter().cloned());
        problems
    }
}
