//! Water, lava and ladders. Each is a brush that is seen, and the zones that make it act as it looks.

use anyhow::Result;
use glam::DVec3;
use ozone_engine::{
    document::{ArgId, LineWriter},
    geometry::Aabb,
    world::Flags,
};

use super::{CORNERS, POSITION, put, put_triple};

/// The numbers after a zone's corners are its intensity, its fog and its ambient light.
const WATER_ZONE: &str = "zone water 0 0 0 1 1 1 1 30 84 104 0.15 0 24 120 190 220 0.7";
const LAVA_ZONE: &str = "zone water 0 0 0 1 1 1 1 255 80 10 1.2 0 3 255 120 40 1 water_drag=0.85";
const BURN: &str = "hurt 0 0 0 1 1 1 10 interval=0.2";
const LADDER_THICKNESS: f64 = 0.1;
/// How far from the wall a player takes hold, and how far past the top they climb, to get on to the ledge.
const LADDER_REACH: f64 = 0.8;
const LADDER_OVERRUN: f64 = 0.3;
/// Of one copy of the image, which has four rungs.
const LADDER_SECTION: f64 = 2.0;
/// A box's own mapping has this many copies each way.
const BOX_COPIES: f64 = 16.0;

fn block(bounds: Aabb, keys: &str) -> Result<LineWriter> {
    let mut line = LineWriter::edit(&format!("add box 0 0 0 1 1 1 {keys}"))?;
    put_triple(&mut line, POSITION, bounds.centre())?;
    put_triple(&mut line, [ArgId::W, ArgId::D, ArgId::H], bounds.size())?;
    Ok(line)
}

fn volume(template: &str, bounds: Aabb) -> Result<LineWriter> {
    let mut line = LineWriter::edit(template)?;
    put_triple(&mut line, CORNERS[0], bounds.min)?;
    put_triple(&mut line, CORNERS[1], bounds.max)?;
    Ok(line)
}

/// Only the top is seen from inside, since the other faces may lie on the walls of a pit.
fn liquid(bounds: Aabb, keys: &str, flags: Flags) -> Result<LineWriter> {
    let [all, top] = [flags, flags | Flags::TWO_SIDED].map(|flags| flags.bits());
    block(bounds, &format!("contents=liquid uv=world {keys} flags={all} facepy_flags={top}"))
}

pub fn water(bounds: Aabb) -> Result<Vec<LineWriter>> {
    let keys = "tex=GameData/Tex/Base/water.png warp=0.04 alpha=0.7 shadow=0";
    Ok(vec![liquid(bounds, keys, Flags::TRANSLUCENT)?, volume(WATER_ZONE, bounds)?])
}

pub fn lava(bounds: Aabb) -> Result<Vec<LineWriter>> {
    let keys = "tex=GameData/Tex/Foundry/lava.png warp=0.07";
    Ok(vec![liquid(bounds, keys, Flags::UNLIT)?, volume(LAVA_ZONE, bounds)?, volume(BURN, bounds)?])
}

/// It lies on the side of the box that its `normal`, which must be level, points away from.
pub fn ladder(bounds: Aabb, normal: DVec3) -> Result<Vec<LineWriter>> {
    let on_wall = bounds.corners().map(|corner| {
        corner - normal * (corner - bounds.centre()).dot(normal) - normal * bounds.size().dot(normal.abs()) / 2.0
    });
    let out_to = |depth: f64| Aabb::of(on_wall.into_iter().flat_map(|corner| [corner, corner + normal * depth]));
    let keys = format!("tex=GameData/Tex/Highland/ladder.png flags={}", Flags::NO_BSP_CUTS.bits());
    let mut rungs = block(out_to(LADDER_THICKNESS), &keys)?;
    put(&mut rungs, ArgId::UvScaleU, 1.0 / BOX_COPIES)?;
    put(&mut rungs, ArgId::UvScaleV, bounds.size().z / LADDER_SECTION / BOX_COPIES)?;
    let mut zone = out_to(LADDER_REACH);
    zone.max += DVec3::Z * LADDER_OVERRUN;
    Ok(vec![rungs, volume("zone ladder 0 0 0 1 1 1", zone)?])
}
