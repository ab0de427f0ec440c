//! What holds for the whole level: its sky, weather, fog and ambient light.

use anyhow::Result;
use glam::DVec3;
use ozone_engine::{
    document::{ArgId, Edit, Kind, LineId, LineWriter},
    world::Entity,
};

use super::{LEVEL_ZONE, Session};
use crate::edit::{CORNERS, catalogue, put_triple, rounded};

/// Larger than any zone that a level has, so each of those wins over it.
const REACH: f64 = 32_768.0;

/// The lines that the level's settings are kept in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LevelLines {
    pub info: Option<LineId>,
    pub weather: Option<LineId>,
    pub atmosphere: Option<LineId>,
}

impl Session {
    /// Of two, the last counts.
    pub fn level_lines(&self) -> LevelLines {
        let mut lines = LevelLines::default();
        for (line, entity) in self.world().entities() {
            match entity {
                Entity::Level(_) => lines.info = Some(line),
                Entity::Weather(_) => lines.weather = Some(line),
                Entity::Zone(zone) if zone.name == LEVEL_ZONE => lines.atmosphere = Some(line),
                _ => {}
            }
        }
        lines
    }

    /// Adds a `levelinfo` or `particles` line.
    pub fn add_level_line(&mut self, kind: Kind) -> Result<()> {
        self.append(&catalogue::template(kind)?);
        Ok(())
    }

    /// Gives the level the evening sky, and first a `levelinfo` line if it has none.
    pub fn add_sky(&mut self) -> Result<()> {
        self.step("Add a sky", |session| {
            if session.level_lines().info.is_none() {
                session.add_level_line(Kind::LevelInfo)?;
            }
            session.change("Add a sky", session.level_lines().info.as_slice(), |_, line| {
                line.set_text(ArgId::SkyCap, "GameData/Tex/Sky/evening_cap.png")?;
                line.set_text(ArgId::SkySide, "GameData/Tex/Sky/evening_side.png")?;
                Ok(())
            })
        })
    }

    /// Adds the zone that holds fog and ambient light, as they are at the player's start, so that nothing jumps.
    pub fn add_level_atmosphere(&mut self) -> Result<()> {
        let start = self.world().entity_lists().start.map_or(DVec3::ZERO, |start| start.feet + DVec3::Z);
        let atmosphere = self.world().atmosphere_at(start);
        let strength = atmosphere.ambient.max_element().max(0.01);
        let short = |number: f32| rounded::<4>(number.into());
        let mut line = LineWriter::new(Kind::Zone);
        line.set_text(ArgId::Type, "sky")?;
        put_triple(&mut line, CORNERS[0], DVec3::splat(-REACH))?;
        put_triple(&mut line, CORNERS[1], DVec3::splat(REACH))?;
        line.set_triple([ArgId::FogR, ArgId::FogG, ArgId::FogB], (atmosphere.fog.colour * 255.0).round().as_dvec3())?
            .set_number(ArgId::FogDensity, short(atmosphere.fog.density))?
            .set_number(ArgId::FogStart, short(atmosphere.fog.start))?
            .set_number(ArgId::FogEnd, short(atmosphere.fog.end))?
            .set_triple(
                [ArgId::AmbR, ArgId::AmbG, ArgId::AmbB],
                (atmosphere.ambient / strength * 255.0).round().as_dvec3(),
            )?
            .set_number(ArgId::AmbIntensity, short(strength))?
            .set_text(ArgId::Name, LEVEL_ZONE)?;
        self.append(&line);
        Ok(())
    }

    fn append(&mut self, line: &LineWriter) {
        let mut edit = Edit::default();
        edit.insert(None, line.text());
        self.apply("Level settings", edit);
    }
}
