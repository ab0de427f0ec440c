//! Reads glTF 2 files, as text or binary.

mod buffers;
mod checks;
mod extensions;
mod material;
mod primitive;
mod rig;
mod track;

use glam::Mat4;
use gltf::{Document, Gltf, Node};
use indexmap::{IndexMap, map::Entry};
use rustc_hash::FxHashSet;

use super::context::ImportContext;
use crate::{
    assets::model::{Model, check_triangle_count},
    text::BYTE_ORDER_MARK,
};
use buffers::Buffers;
use extensions::Extensions;
use material::MaterialReader;
use primitive::MeshInstance;
use rig::{Joints, NodeLink};

pub fn read(context: &mut ImportContext) -> Result<Model, String> {
    let bytes = context.store.root().read(context.file).map_err(|error| error.to_string())?;
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
    let Gltf { document, blob } = checks::parse(bytes)?;
    let extensions = Extensions::parse(bytes)?;
    extensions.report_not_drawn(context);
    let buffers = Buffers::load(&document, blob, context)?;
    let nodes = scene_nodes(&document)?;

    let mut materials = MaterialReader::new(&document, &buffers, &extensions);
    let mut joints = (document.animations().len() + document.skins().len() > 0).then(Joints::default);
    let mut parts = IndexMap::new();
    let mut triangles = 0;
    for SceneNode { node, transform, .. } in &nodes {
        let Some(mesh) = node.mesh() else { continue };
        // A skinned mesh is placed by its joints, and so is one that has no size until a clip gives it one.
        let is_placed_by_joints = node.skin().is_some() || joints.is_some() && !transform.inverse().is_finite();
        let baked = if is_placed_by_joints { Mat4::IDENTITY } else { *transform };
        let instance = MeshInstance {
            transform: baked,
            is_mirrored: transform.determinant() < 0.0,
            joints: joints.as_mut().map_or(Ok(Vec::new()), |joints| joints.add(node, baked, &buffers))?,
            morph_weights: node.weights().or(mesh.weights()).unwrap_or_default(),
        };
        for primitive in mesh.primitives() {
            let material = primitive.material();
            let part = match parts.entry(material.index()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(materials.read(&material, context)),
            };
            triangles += primitive::append(&primitive, &instance, &buffers, part, context)?;
            check_triangle_count(triangles)?;
        }
    }

    let links =
        Vec::from_iter(nodes.iter().map(|placed| NodeLink { node: placed.node.index(), parent: placed.parent }));
    let rig = joints.map(|joints| joints.rig(&document, &links, &buffers, context)).transpose()?;
    let model = Model::from_y_up(parts.into_values().map(|builder| builder.part).collect())?;
    match rig {
        Some(rig) => model.with_y_up_rig(rig),
        None => Ok(model),
    }
}

struct SceneNode<'a> {
    node: Node<'a>,
    parent: Option<usize>,
    /// From the node's space to the model's.
    transform: Mat4,
}

/// The nodes of the scene that is shown, each after its parent.
fn scene_nodes(document: &Document) -> Result<Vec<SceneNode<'_>>, String> {
    let local = |node: &Node| Mat4::from_cols_array_2d(&node.transform().matrix());
    let scene = document.default_scene().or_else(|| document.scenes().next()).ok_or("it has no scene")?;
    let roots = scene.nodes().map(|node| SceneNode { transform: local(&node), node, parent: None });
    let mut pending = Vec::from_iter(roots);
    let mut seen = FxHashSet::default();
    let mut nodes = Vec::new();
    while let Some(next) = pending.pop() {
        if !seen.insert(next.node.index()) {
            return Err("a node has two parents".into());
        }
        for node in next.node.children() {
            pending.push(SceneNode { transform: next.transform * local(&node), node, parent: Some(next.node.index()) });
        }
        nodes.push(next);
    }
    Ok(nodes)
}
