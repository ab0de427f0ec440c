//! Gives the lighting a chunk's faces as charts.

use glam::{DVec3, Vec3};
use smallvec::smallvec;

use super::{ChunkMesh, FaceRole, Fan, PieceKind};
use crate::{
    geometry::{Aabb, Plane},
    lighting::{Chart, FaceChart, Receivers, VertexRun, group_charts},
    world::World,
};

impl ChunkMesh {
    /// Buried faces get no light of their own.
    pub fn charts(&self, world: &World) -> Vec<Receivers> {
        let is_lit = Vec::from_iter(self.materials.iter().map(|material| material.is_lit()));
        let (mut charts, mut unions, mut merged) = (Vec::new(), Vec::new(), Vec::new());
        // The fans of a section are also its brush's.
        for piece in self.pieces.iter().filter(|piece| piece.kind != PieceKind::Section) {
            let full_brush =
                piece.brush.filter(|_| piece.kind == PieceKind::Coarse).and_then(|brush| world.brush(brush));
            for fan in self.fans[piece.fans()].iter().filter(|fan| is_lit[usize::from(fan.material)]) {
                let chart = || FaceChart {
                    plane: Plane { normal: fan.plane.truncate().as_dvec3(), offset: -f64::from(fan.plane.w) },
                    runs: smallvec![self.run_of(fan)],
                    normals: self.curved_normals.get(&fan.first).cloned().unwrap_or_default(),
                    stands_for: full_brush.map(|brush| brush.id()),
                };
                match fan.role {
                    FaceRole::Plain => charts.push(chart()),
                    FaceRole::Union => unions.push((piece.bounds.grown(0.01), chart())),
                    FaceRole::Merged => merged.push(fan),
                    FaceRole::Buried => {}
                }
            }
        }
        // A merged face reads its union's texels, so that the two look the same.
        for fan in merged {
            let run = self.run_of(fan);
            let centre = (run.points.iter().sum::<Vec3>() / run.points.len() as f32).as_dvec3();
            let holds =
                |(bounds, union): &&mut (Aabb, FaceChart)| bounds.contains(centre) && covers(union, fan, centre);
            if let Some((_, union)) = unions.iter_mut().find(holds) {
                union.runs.push(run);
            }
        }
        charts.extend(unions.into_iter().map(|(_, union)| union));
        group_charts(charts.into_iter().filter(|chart| chart.outline().len() >= 3).map(Chart::Face).collect())
    }

    fn run_of(&self, fan: &Fan) -> VertexRun {
        let vertices = &self.vertices[fan.first as usize..][..fan.count as usize];
        VertexRun { first: fan.first, points: vertices.iter().map(|vertex| vertex.position).collect() }
    }
}

fn covers(union: &FaceChart, fan: &Fan, centre: DVec3) -> bool {
    let normal = union.plane.normal.as_vec3();
    let is_inside = |(from, to): (Vec3, Vec3)| (to - from).cross(centre.as_vec3() - from).dot(normal) >= -1e-4;
    normal.dot(fan.plane.truncate()) > 0.999
        && union.plane.distance(centre).abs() < 0.01
        && union.edges().all(is_inside)
}
