//! A navigation mesh for each size of NPC. One costs nothing until its first tile is asked for.

use glam::DVec3;

use super::Navigation;
use crate::{
    sim::{
        definitions::{DefinitionRegistry, PawnShape, PawnType},
        level::Mover,
    },
    world::World,
};

/// Most kinds share the mesh for a body of about the player's size.
const MEDIUM_SIZE: DVec3 = DVec3::new(1.6, 1.6, 2.8);

/// The body that a mesh is made for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NavAgent {
    pub size: DVec3,
    pub avoids_hazards: bool,
}

impl NavAgent {
    pub fn of(shape: &PawnShape) -> Self {
        let shared = [PawnType::SIZE, MEDIUM_SIZE].into_iter().find(|size| shape.size.cmple(*size).all());
        Self { size: shared.unwrap_or((shape.size * 2.0).ceil() / 2.0), avoids_hazards: shape.blocks }
    }
}

#[derive(Debug)]
pub struct NavMeshes(Vec<Navigation>);

impl NavMeshes {
    pub fn of(world: &World, movers: &[Mover], definitions: &DefinitionRegistry) -> Self {
        let mut meshes: Vec<Navigation> = Vec::new();
        for agent in definitions.pawns().map(|kind| NavAgent::of(&kind.shape)) {
            if meshes.iter().all(|mesh| mesh.agent != agent) {
                meshes.push(Navigation::of(world, movers, agent));
            }
        }
        Self(meshes)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Navigation> {
        self.0.iter()
    }

    pub fn suited_to(&self, shape: &PawnShape) -> Option<&Navigation> {
        self.iter().find(|mesh| mesh.suits(shape))
    }
}

impl Navigation {
    pub fn suits(&self, shape: &PawnShape) -> bool {
        self.agent == NavAgent::of(shape)
    }
}
