//! A world as one binary glTF file, with its images inside.

mod chunk;
mod file;
mod lights;
mod materials;
mod meshes;
mod nodes;

use glam::{DVec3, Vec3Swizzles};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{
    ExportError, ExportNote, ExportSummary,
    outline::{self, OutlineItem},
};
use crate::{
    geometry::{Aabb, Welder},
    stamp::Stamp,
    world::{Brush, ChunkKey, Entity, Face, GeometryCache, MoverKeys, Pass, Prop, Shape, World},
};
pub use chunk::BinaryChunk;
use file::GlbFile;
use materials::GlbMaterials;
use meshes::MeshPrimitive;

/// Above a start's feet.
const EYE_HEIGHT: f64 = 2.0;
/// In radians, from top to bottom.
const FIELD_OF_VIEW: f64 = 1.2;

/// Brushes that stand still and share a mesh.
#[derive(PartialEq, Eq, Hash)]
enum BrushBatch {
    Group(String),
    Chunk(ChunkKey),
}

struct SceneWriter<'a> {
    world: &'a World,
    cache: &'a GeometryCache<'a>,
    summary: &'a mut ExportSummary,
    file: GlbFile,
    materials: GlbMaterials,
    /// The mesh of each model, and of each image that replaces a model's own.
    models: FxHashMap<(Stamp, Option<Stamp>), usize>,
    /// The scene's top nodes by name, each with its children.
    branches: IndexMap<&'static str, Vec<usize>>,
    name_counts: FxHashMap<String, usize>,
    triangles: usize,
}

pub fn export(world: &World, summary: &mut ExportSummary) -> Result<Vec<u8>, ExportError> {
    let mut scene = SceneWriter {
        world,
        cache: &GeometryCache::new(world),
        summary,
        file: GlbFile::default(),
        materials: GlbMaterials::default(),
        models: FxHashMap::default(),
        branches: IndexMap::new(),
        name_counts: FxHashMap::default(),
        triangles: 0,
    };
    scene.add_brushes()?;
    for item in outline::items(world) {
        if let Some(entity) = world.entity(item.line.id()) {
            scene.add_entity(&item, entity)?;
        }
    }
    scene.finish()
}

impl<'a> SceneWriter<'a> {
    fn add_brushes(&mut self) -> Result<(), ExportError> {
        let world = self.world;
        let mut batches: IndexMap<BrushBatch, Vec<&Face>> = IndexMap::new();
        let mut movers: IndexMap<usize, (String, Vec<&Face>)> = IndexMap::new();
        for item in outline::items(world) {
            let Some(brush) = world.brush(item.line.id()) else { continue };
            let faces = self.faces_of(brush, item.group.is_none() && brush.is_fixed());
            if let Some(mover) = world.wiring().mover_of(brush.id()) {
                movers.entry(mover).or_insert_with(|| (item.name(), Vec::new())).1.extend(faces);
            } else if !faces.is_empty() {
                let batch = item.group.map_or(BrushBatch::Chunk(ChunkKey::of(brush.bounds())), BrushBatch::Group);
                batches.entry(batch).or_default().extend(faces);
            }
        }
        for (place, (name, faces)) in &movers {
            let keys = &world.wiring().movers()[*place].keys;
            let name = if keys.name.is_empty() { name } else { &keys.name };
            let node = self.node_of_faces(faces, &welder_of(faces), name)?;
            self.add_node("Movers", name, node.map(|node| with_movement(node, keys)));
        }
        let welder = welder_of(batches.values().flatten());
        for (batch, faces) in &batches {
            let name = if let BrushBatch::Group(name) = batch { name } else { "Area" };
            let node = self.node_of_faces(faces, &welder, name)?;
            self.add_node("Brushes", name, node);
        }
        Ok(())
    }

    /// What may be moved in another program keeps the faces that other brushes bury.
    fn faces_of(&mut self, brush: &'a Brush, drops_buried: bool) -> Vec<&'a Face> {
        let (world, cache) = (self.world, self.cache);
        let is_skybox = matches!(brush.shape(), Shape::Skybox { .. });
        if is_skybox || !brush.is_drawn() {
            if is_skybox || brush.is_solid() {
                self.summary.note(ExportNote::NoEquivalent, if is_skybox { "skybox" } else { "undrawn solid" });
            }
            return Vec::new();
        }
        let others = world.brushes_touching(brush.bounds().grown(Welder::REACH));
        let neighbours: Vec<&Brush> = others.filter(|other| other.id() != brush.id()).collect();
        let is_kept = |face: &&Face| match world.material(face).pass() {
            None => false,
            Some(Pass::Portal | Pass::Backdrop) => {
                self.summary.note(ExportNote::NoEquivalent, "face of sky or backdrop");
                false
            }
            Some(_) => !(drops_buried && cache.is_buried(face, &neighbours)),
        };
        cache.trimmed(brush).iter().filter(is_kept).collect()
    }

    fn node_of_faces(&mut self, faces: &[&Face], welder: &Welder, name: &str) -> Result<Option<Value>, ExportError> {
        // On whole units, so that corners which two meshes share round alike.
        let origin = Aabb::enclosing(faces.iter().map(|face| face.polygon.bounds())).centre().round();
        let primitives = meshes::of_faces(self.world, faces, welder, origin);
        if primitives.is_empty() {
            return Ok(None);
        }
        let mut node = nodes::at(origin);
        node["mesh"] = self.add_mesh(name, &primitives)?.into();
        Ok(Some(node))
    }

    fn add_entity(&mut self, item: &OutlineItem, entity: &Entity) -> Result<(), ExportError> {
        let name = item.name();
        let (branch, mut node) = match entity {
            Entity::Prop(prop) => ("Props", self.node_of_prop(prop, &name)?),
            Entity::Door(door) => {
                ("Movers", with_movement(self.node_of_prop(&door.prop(self.world.assets()), &name)?, &door.mover))
            }
            Entity::TerrainPatch(_) => return Ok(()),
            Entity::Terrain(terrain) => {
                let origin = terrain.bounds().centre().round();
                let primitives = meshes::of_terrain(terrain, origin);
                if primitives.is_empty() {
                    return Ok(());
                }
                let mut node = nodes::at(origin);
                node["mesh"] = self.add_mesh(&name, &primitives)?.into();
                ("Terrain", node)
            }
            Entity::Light(light) => {
                let Some(punctual) = lights::punctual(light, &name) else {
                    self.summary.note(ExportNote::NoEquivalent, "light that darkens or fills");
                    return Ok(());
                };
                let aimed = lights::direction(light).map(|direction| nodes::looking(light.position, direction));
                let mut node = aimed.unwrap_or_else(|| nodes::at(light.position));
                self.file.attach_light(&mut node, punctual);
                ("Lights", node)
            }
            Entity::Start(start) => {
                let mut node = nodes::facing(start.feet, start.yaw);
                node["children"] = json!([self.add_camera()]);
                ("Markers", node)
            }
            Entity::Npc(npc) => ("Markers", nodes::facing(npc.feet, npc.yaw)),
            _ => match entity.bounds() {
                Some(bounds) => ("Markers", marker(bounds)),
                None => {
                    self.summary.note(ExportNote::NoEquivalent, item.keyword());
                    return Ok(());
                }
            },
        };
        node["extras"]["ozone"] = item.line.text().trim().into();
        self.add_node(branch, &name, Some(node));
        Ok(())
    }

    fn add_camera(&mut self) -> usize {
        let lens = json!({ "type": "perspective", "perspective": { "yfov": FIELD_OF_VIEW, "znear": 0.1 } });
        let mut node = nodes::at(DVec3::Z * EYE_HEIGHT);
        node["name"] = self.unique("Camera").into();
        node["camera"] = self.file.add("cameras", lens).into();
        self.file.add("nodes", node)
    }

    fn node_of_prop(&mut self, prop: &Prop, name: &str) -> Result<Value, ExportError> {
        if prop.is_animated() {
            self.summary.note(ExportNote::Simplified, format!("{name} (at rest)"));
        }
        let key = (prop.model().stamp(), prop.image().map(|image| image.stamp()));
        if !self.models.contains_key(&key) {
            let mesh = self.add_mesh(name, &meshes::of_prop(prop))?;
            self.models.insert(key, mesh);
        }
        let mut node = nodes::placed(prop.placement(), prop.scale());
        node["mesh"] = self.models[&key].into();
        Ok(node)
    }

    fn add_mesh(&mut self, name: &str, primitives: &[MeshPrimitive]) -> Result<usize, ExportError> {
        let mut entries = Vec::new();
        for MeshPrimitive { material, vertices, indices, has_colours } in primitives {
            let file = &mut self.file;
            let mut attributes = json!({
                "POSITION": file.attribute(vertices.iter().map(|vertex| vertex.position.xzy().to_array())),
                "NORMAL": file.attribute(vertices.iter().map(|vertex| vertex.normal.xzy().to_array())),
            });
            if material.material.image.is_some() || material.emission.is_some() {
                attributes["TEXCOORD_0"] = file.attribute(vertices.iter().map(|vertex| vertex.uv.to_array())).into();
            }
            if material.emission.is_some() {
                attributes["TEXCOORD_1"] = file.attribute(vertices.iter().map(|v| v.emission_uv.to_array())).into();
            }
            if *has_colours {
                let colours = vertices.iter().map(|v| v.colour.map(|part| f32::from(part) / f32::from(u16::MAX)));
                attributes["COLOR_0"] = file.attribute(colours).into();
            }
            // Swapping two axes turns each triangle over.
            let indices: Vec<u32> = indices.as_chunks().0.iter().flat_map(|[a, b, c]| [*a, *c, *b]).collect();
            self.triangles += indices.len() / 3;
            let material = self.materials.index(file, material, name)?;
            entries.push(json!({ "attributes": attributes, "indices": file.indices(&indices), "material": material }));
            file.check_size()?;
        }
        Ok(self.file.add("meshes", json!({ "name": name, "primitives": entries })))
    }

    fn add_node(&mut self, branch: &'static str, name: &str, node: Option<Value>) {
        if let Some(mut node) = node {
            node["name"] = self.unique(name).into();
            self.branches.entry(branch).or_default().push(self.file.add("nodes", node));
        }
    }

    /// Godot finds a node by its name.
    fn unique(&mut self, name: &str) -> String {
        let count = self.name_counts.entry(name.to_owned()).or_default();
        *count += 1;
        match *count {
            1 => name.to_owned(),
            count => self.unique(&format!("{name} {count}")),
        }
    }

    fn finish(mut self) -> Result<Vec<u8>, ExportError> {
        let branch = |(name, children)| self.file.add("nodes", json!({ "name": name, "children": children }));
        let top: Vec<usize> = self.branches.into_iter().map(branch).collect();
        let mut scene = json!({ "name": self.world.name() });
        if !top.is_empty() {
            scene["nodes"] = top.into();
        }
        self.file.add("scenes", scene);
        self.summary.totals = vec![
            ("Nodes", self.file.count("nodes")),
            ("triangles", self.triangles),
            ("materials", self.file.count("materials")),
            ("lights", self.file.light_count()),
        ];
        self.file.finish()
    }
}

fn welder_of<'a>(faces: impl IntoIterator<Item = &'a &'a Face>) -> Welder {
    Welder::new(faces.into_iter().flat_map(|face| &face.polygon.points).copied().collect())
}

fn with_movement(mut node: Value, mover: &MoverKeys) -> Value {
    node["extras"] = json!({ "move": nodes::vector(mover.travel()), "speed": mover.speed });
    node
}

/// An empty node. For a volume it is scaled to half its size, which is how Blender draws an empty cube.
fn marker(bounds: Aabb) -> Value {
    let mut node = nodes::at(bounds.centre());
    if bounds.size().min_element() > 0.0 {
        node["scale"] = nodes::vector(bounds.size() / 2.0);
    }
    node
}
