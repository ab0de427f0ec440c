//! A mover with its parts, whichever way it is written.

use std::sync::Arc;

use glam::DVec3;

use crate::world::{Door, ObjectId, Prop, mover_keys::MoverKeys};

/// A `door`, a `mover` with its parts, or a brush or a mesh that moves, breaks or comes and goes by itself.
#[derive(Clone, Debug)]
pub struct MoverSpec {
    /// The object that has its keys, its names and its outputs.
    pub id: ObjectId,
    pub keys: MoverKeys,
    /// In the world, as it is written.
    pub pivot: DVec3,
    /// The added ones, in file order. Their `carved` faces are what the mover's cutters leave.
    pub brushes: Vec<ObjectId>,
    pub cutters: Vec<ObjectId>,
    /// Its meshes, or the model of a `door`, where they are written.
    pub props: Vec<Prop>,
    /// Its props are as solid as their boxes. So are a `door` and a mesh that breaks.
    pub has_solid_props: bool,
    pub door: Option<Arc<Door>>,
}

impl MoverSpec {
    /// No `door` is thinner than this.
    pub const THINNEST: f64 = 0.1;
}
