//! One stroke of a brush on one terrain. It changes copies of the terrain's patches, and writes them as lines, so
//! its cost follows the ground that it covers and not the size of the terrain.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result, ensure};
use glam::{DVec2, DVec3, IVec2, UVec2};
use ozone_engine::{
    document::{ArgId, Edit, Kind, LineId},
    geometry::Aabb,
    world::{Brush, LAYER_KEYS, PatchSample, TERRAIN_LAYERS, TILE_SIDE, Terrain, TerrainPatch, grid, shares_of},
};
use rustc_hash::FxHashMap;

use crate::{
    edit::{put, rounded},
    session::Session,
};

/// What stands this near the ground rises and sinks with it.
const STANDING_GAP: f64 = 0.6;

/// One touch of a round brush.
#[derive(Clone, Copy, Debug)]
pub struct Dab {
    pub centre: DVec2,
    pub radius: f64,
    /// From 0 to 1.
    pub strength: f64,
}

pub struct TerrainStroke {
    line: LineId,
    /// As it was when the stroke began.
    before: Arc<Terrain>,
    patches: FxHashMap<UVec2, TerrainPatch>,
    /// The places of those that differ from their lines, as row and column.
    unwritten: BTreeSet<[u32; 2]>,
}

/// 1 up to 0, and easing to 0 at 1.
fn falloff(distance: f64) -> f64 {
    let near = (1.0 - distance).clamp(0.0, 1.0);
    near * near * (3.0 - 2.0 * near)
}

fn vertices_under(terrain: &Terrain, area: Aabb) -> impl Iterator<Item = UVec2> + use<> {
    let [first, last] = [area.min, area.max].map(|corner| terrain.grid_place(corner.truncate()));
    grid(first.as_uvec2(), (last + 2.0).as_uvec2().min(terrain.size()))
}

pub(super) fn cells_under(terrain: &Terrain, area: Aabb) -> impl Iterator<Item = UVec2> + use<> {
    let cells = terrain.size() - 1;
    vertices_under(terrain, area).filter(move |cell| cell.cmplt(cells).all())
}

impl Dab {
    fn area(&self) -> Aabb {
        Aabb::around(self.centre.extend(0.0), DVec3::splat(self.radius))
    }
}

impl TerrainStroke {
    /// A gesture must be open. A terrain that has never been edited gets a name for its patches.
    pub fn begin(session: &mut Session, line: LineId) -> Result<Self> {
        let terrain = |session: &Session| session.world().terrain(line).cloned().context("that is no terrain");
        ensure!(!terrain(session)?.lacks_image(), "this terrain's image cannot be read, so it is left as it is");
        if terrain(session)?.edits().is_empty() {
            let name = session.unused_edits_name();
            session.change("Sculpt", &[line], |_, line| Ok(line.set_text(ArgId::Edits, &name).map(drop)?))?;
        }
        Ok(Self { line, before: terrain(session)?, patches: FxHashMap::default(), unwritten: BTreeSet::new() })
    }

    pub fn line(&self) -> LineId {
        self.line
    }

    /// The terrain as it was when the stroke began.
    pub fn before(&self) -> &Terrain {
        &self.before
    }

    fn sample(&self, at: UVec2) -> PatchSample {
        let place = at / TILE_SIDE;
        let patch = self.patches.get(&place).or_else(|| self.before.patch(place).map(|(_, patch)| patch));
        patch.map(|patch| patch.sample(at)).unwrap_or_default()
    }

    fn change(&mut self, at: UVec2, change: impl FnOnce(&mut PatchSample)) {
        let (place, old) = (at / TILE_SIDE, self.sample(at));
        let mut new = old;
        change(&mut new);
        if new != old {
            *self.patches.entry(place).or_insert_with(|| original_patch(&self.before, place)).sample_mut(at) = new;
            self.unwritten.insert([place.y, place.x]);
        }
    }

    fn height(&self, at: UVec2) -> f64 {
        self.before.height_with(at, self.sample(at).offset)
    }

    /// Each vertex under the brush, with how strongly it is touched.
    fn weights(&self, dab: Dab) -> Vec<(UVec2, f64)> {
        // A brush that is smaller than a cell must still reach a vertex.
        let dab = Dab { radius: dab.radius.max(self.before.cell_size().max_element()), ..dab };
        let weight = |at: UVec2| dab.strength * falloff(self.before.position(at).distance(dab.centre) / dab.radius);
        let weighted = vertices_under(&self.before, dab.area()).map(|at| (at, weight(at)));
        weighted.filter(|(_, weight)| *weight > 0.0).collect()
    }

    /// Moves each vertex by its weight toward a goal. All goals are found first, so that their order does not show.
    fn pull(&mut self, weights: Vec<(UVec2, f64)>, goal: impl Fn(&Self, UVec2) -> f64) -> Result<()> {
        ensure!(self.before.can_be_sculpted(), "give this terrain a height other than 0 first");
        let moved = |(at, weight): (UVec2, f64)| {
            let height = self.height(at);
            (at, self.before.offset_for(at, height + (goal(self, at) - height) * weight))
        };
        for (at, offset) in Vec::from_iter(weights.into_iter().map(moved)) {
            self.change(at, |sample| sample.offset = offset);
        }
        Ok(())
    }

    /// `rise` is that of the brush's middle at full strength.
    pub fn raise(&mut self, dab: Dab, rise: f64) -> Result<()> {
        self.pull(self.weights(dab), |stroke, at| stroke.height(at) + rise)
    }

    pub fn flatten(&mut self, dab: Dab, height: f64) -> Result<()> {
        /// The middle of the brush gets there at once.
        const GAIN: f64 = 3.0;
        let weights = self.weights(dab).into_iter().map(|(at, weight)| (at, (GAIN * weight).min(1.0)));
        self.pull(weights.collect(), |_, _| height)
    }

    pub fn smooth(&mut self, dab: Dab) -> Result<()> {
        // A large brush smooths larger bumps.
        let reach = (dab.radius / self.before.cell_size().max_element() / 4.0).max(1.0) as i32;
        let last = self.before.size() - 1;
        let mean = |stroke: &Self, at: UVec2| {
            let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
            let steps = sides.into_iter().flat_map(|side| [side, (side + side.perp()) * reach]).chain([IVec2::ZERO]);
            steps.map(|step| stroke.height(at.saturating_add_signed(step).min(last))).sum::<f64>() / 9.0
        };
        self.pull(self.weights(dab), mean)
    }

    /// Lays an even slope between two points, `radius` to each side of them, in place of all that the stroke has done.
    pub fn ramp(&mut self, [from, to]: [DVec3; 2], radius: f64) -> Result<()> {
        /// The width of the banks beside it, as a share of the radius.
        const BANK: f64 = 1.0;
        for (place, patch) in &mut self.patches {
            *patch = original_patch(&self.before, *place);
            self.unwritten.insert([place.y, place.x]);
        }
        let terrain = self.before.clone();
        let run = (to - from).truncate();
        let nearest = |at: UVec2| {
            let share = (terrain.position(at) - from.truncate()).dot(run) / run.length_squared().max(1e-9);
            from.lerp(to, share.clamp(0.0, 1.0))
        };
        let weight = |at: UVec2| falloff((nearest(at).truncate().distance(terrain.position(at)) / radius - 1.0) / BANK);
        let vertices = vertices_under(&terrain, Aabb::of([from, to]).grown(radius * (1.0 + BANK)));
        let weights = vertices.map(|at| (at, weight(at))).filter(|(_, weight)| *weight > 0.0);
        self.pull(weights.collect(), |_, at| nearest(at).z)
    }

    /// The layer that has this texture. If none has, it takes the first that is empty or painted nowhere.
    pub fn layer_for(&self, session: &mut Session, texture: &str) -> Result<usize> {
        let writer = session.writer(self.line).context("the terrain's line cannot be read")?;
        let textures = LAYER_KEYS.map(|key| writer.statement().text(key));
        let assets = session.world().assets();
        let file = |path: &str| assets.find(path).map(|found| found.location);
        let is_same = |other: &&str| *other == texture || file(other).is_some() && file(other) == file(texture);
        if let Some(layer) = textures.iter().position(is_same) {
            return Ok(layer);
        }
        let mut free = (1..TERRAIN_LAYERS).filter(|layer| !self.before.has_paint(*layer));
        let empty = free.clone().find(|layer| textures[*layer].is_empty());
        let layer = empty.or_else(|| free.next()).with_context(|| {
            format!(
                "a terrain has at most {TERRAIN_LAYERS} textures. Replace one in the inspector, or paint it all out"
            )
        })?;
        session.change("Paint terrain", &[self.line], |_, line| {
            Ok(line.set_text(LAYER_KEYS[layer], texture).map(drop)?)
        })?;
        Ok(layer)
    }

    pub fn paint(&mut self, dab: Dab, layer: usize) {
        /// At the usual strength, one pass covers the middle of its path.
        const GAIN: f64 = 1.6;
        for (at, weight) in self.weights(dab) {
            self.change(at, |sample| {
                let mut shares = shares_of(sample.paint).map(|share| (f64::from(share) * (1.0 - GAIN * weight)) as u8);
                shares[layer] = 0;
                shares[layer] = shares.into_iter().fold(u8::MAX, u8::saturating_sub);
                [_, sample.paint[0], sample.paint[1], sample.paint[2]] = shares;
            });
        }
    }

    /// Cuts or fills the cells whose middles are under the brush, and at least the one under its own middle.
    pub fn cut(&mut self, dab: Dab, is_hole: bool) {
        let terrain = self.before.clone();
        let own_cell = terrain.grid_place(dab.centre).floor();
        for cell in cells_under(&terrain, dab.area()) {
            let middle = terrain.position(cell) + terrain.cell_size() / 2.0;
            if middle.distance(dab.centre) <= dab.radius || cell.as_dvec2() == own_cell {
                self.set_hole(cell, is_hole);
            }
        }
    }

    pub fn set_hole(&mut self, cell: UVec2, is_hole: bool) {
        self.change(cell, |sample| sample.is_hole = is_hole);
    }

    /// Puts what it has done so far into the world. New patches go after their terrain's line.
    pub fn write(&mut self, session: &mut Session) -> Result<()> {
        let terrain = session.world().terrain(self.line).cloned().context("the terrain is gone")?;
        let document = session.world().document();
        let next = document.position(self.line).and_then(|at| document.lines().get(at + 1)).map(|line| line.id());
        let (mut rewritten, mut added) = (Vec::new(), Edit::default());
        for [row, column] in std::mem::take(&mut self.unwritten) {
            let patch = &self.patches[&UVec2::new(column, row)];
            match terrain.patch(patch.place) {
                Some((line, _)) => rewritten.push((line, patch.to_string())),
                None => _ = added.insert(next, &patch.to_string()),
            }
        }
        session.rewrite(rewritten);
        session.apply("Sculpt", added);
        Ok(())
    }

    /// Also removes the patches that it has left empty, and moves what stood on the ground with it.
    pub fn finish(mut self, session: &mut Session) -> Result<()> {
        self.write(session)?;
        let terrain = session.world().terrain(self.line).cloned().context("the terrain is gone")?;
        let mut emptied = Edit::default();
        for (line, patch) in &session.world().entity_lists().terrain_patches {
            if patch.name == terrain.edits() && self.patches.get(&patch.place).is_some_and(TerrainPatch::is_blank) {
                emptied.remove(*line);
            }
        }
        session.apply("Sculpt", emptied);
        self.carry_along(session, &terrain)
    }

    fn carry_along(&self, session: &mut Session, after: &Terrain) -> Result<()> {
        let corners = self.patches.keys().flat_map(|place| [place * TILE_SIDE, (place + 1) * TILE_SIDE]);
        let area = Aabb::of(corners.map(|at| after.position(at).extend(0.0))).grown(after.cell_size().max_element());
        let column = Aabb { min: area.min.with_z(f64::MIN), max: area.max.with_z(f64::MAX) };
        let stands = |kind| {
            use Kind::*;
            matches!(kind, StaticMesh | SkeletalMesh | Npc | Pickup | PlayerStart | PathNode | Destination)
        };
        let rise_of = |line: LineId| {
            let point = session.writer(line)?.statement().position();
            let [old, new] = [&*self.before, after].map(|terrain| terrain.height_at(point.truncate()));
            let (gap, rise) = (point.z - old?, new? - old?);
            let mut near = session.world().brushes_touching(Aabb::of([point]).grown(STANDING_GAP));
            (rise != 0.0 && gap.abs() <= STANDING_GAP && !near.any(Brush::is_solid)).then_some((line, rise))
        };
        let markers = session.markers().matching(|bounds| bounds.touches(&column)).filter(|marker| stands(marker.kind));
        let rises = FxHashMap::from_iter(markers.filter_map(|marker| rise_of(marker.line)));
        session.change("Sculpt", &session.in_file_order(rises.keys().copied()), |id, line| {
            put(line, ArgId::Z, rounded::<3>(line.statement().number(ArgId::Z) + rises[&id]))
        })
    }
}

fn original_patch(terrain: &Terrain, place: UVec2) -> TerrainPatch {
    terrain.patch(place).map_or_else(|| TerrainPatch::blank(terrain.edits(), place), |(_, patch)| patch.clone())
}
