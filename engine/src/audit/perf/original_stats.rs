//! The original auditor's figures, which come from the text alone.

use std::{fmt, ops::AddAssign};

use crate::{
    audit::Budgets,
    document::{ArgId, FaceRef, Kind, ParsedLine, Side, Statement},
    world::{BrushKeys, Flags},
};

/// The original keeps this many light slots for muzzle flashes and the like.
const TRANSIENT_LIGHTS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct OriginalStats {
    pub fast_brushes: usize,
    pub per_face_brushes: usize,
    pub textured_brushes: usize,
    pub flagged_brushes: usize,
    pub material_brushes: usize,
    pub blended_faces: usize,
    pub glow_faces: usize,
    pub portal_faces: usize,
    pub backdrop_faces: usize,
    pub lights: usize,
    pub meshes: usize,
    pub emitters: usize,
    pub portals: usize,
    pub triggers: usize,
    pub wind_zones: usize,
    pub path_nodes: usize,
    /// Particles alive at once.
    pub particle_demand: f64,
}

impl OriginalStats {
    pub fn brushes(&self) -> usize {
        self.fast_brushes + self.per_face_brushes
    }

    /// On the direct path, as if every brush were a box in view.
    pub fn draw_calls(&self) -> usize {
        self.fast_brushes + Side::ALL.len() * self.per_face_brushes
    }

    /// The original's five. They are not findings, since they say nothing of our renderer.
    pub fn warnings(&self, budgets: &Budgets) -> Vec<String> {
        let over = |figure: usize, unit: &str, budget: usize| {
            (figure > budget).then(|| format!("perf: {figure} {unit}, over the budget of {budget}"))
        };
        let warnings = [
            over(self.draw_calls(), "estimated draw calls", budgets.draw_calls),
            over(self.per_face_brushes, "per-face brushes", budgets.per_face_brushes),
            over(self.lights, "lights", budgets.lights),
            over(self.particle_demand.round() as usize, "steady particles", budgets.particles),
            over(self.meshes, "meshes", budgets.meshes),
        ];
        warnings.into_iter().flatten().collect()
    }

    /// A statement counts whether it can be read or not.
    pub(in crate::audit) fn count(&mut self, line: &ParsedLine) {
        let counter = match line.kind {
            Some(Kind::PointLight | Kind::SpotLight | Kind::DirectionalLight) => &mut self.lights,
            Some(Kind::StaticMesh | Kind::SkeletalMesh) => &mut self.meshes,
            Some(Kind::ParticleEmitter) => &mut self.emitters,
            Some(Kind::Portal) => &mut self.portals,
            Some(Kind::Trigger) => &mut self.triggers,
            Some(Kind::WindZone) => &mut self.wind_zones,
            Some(Kind::PathNode) => &mut self.path_nodes,
            _ => return,
        };
        *counter += 1;
        let emitter = line.statement.as_ref().filter(|statement| statement.kind() == Kind::ParticleEmitter);
        self.particle_demand += emitter.map_or(0.0, particle_demand);
    }

    pub(in crate::audit) fn count_brush(&mut self, keys: &BrushKeys) {
        let whole = &keys.whole;
        if whole.flags.contains(Flags::COLLISION_PROXY) {
            return;
        }
        if keys.is_fast() {
            self.fast_brushes += 1;
        } else {
            self.per_face_brushes += 1;
        }
        self.textured_brushes += usize::from(whole.tex.is_some() || whole.tex_path.is_some() || whole.slot.is_some());
        self.flagged_brushes += usize::from(!whole.flags.is_empty());
        self.material_brushes += usize::from(whole.material.is_some());
        for side in Side::ALL {
            let own = keys.faces.iter().find(|(face, _)| *face == FaceRef::Side(side));
            let flags = own.map_or(whole.flags, |(_, own)| own.flags);
            let shows = |flag| usize::from(flags.contains(flag) && !flags.contains(Flags::INVISIBLE));
            self.blended_faces += usize::from(flags.intersects(Flags::BLENDED | Flags::MODULATED));
            self.portal_faces += usize::from(flags.contains(Flags::PORTAL));
            self.glow_faces += shows(Flags::GLOW);
            self.backdrop_faces += shows(Flags::FAKEBACKDROP);
        }
    }

    /// Scripts made for the original read these lines.
    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, budgets: &Budgets) -> fmt::Result {
        let Self { fast_brushes: fast, per_face_brushes: per_face, textured_brushes: textured, .. } = self;
        let Self { flagged_brushes: flagged, material_brushes: material, blended_faces: blended, .. } = self;
        let Self { glow_faces: glow, portal_faces: portal, backdrop_faces: backdrop, .. } = self;
        let Self { lights, meshes, emitters, portals, triggers, wind_zones: wind, path_nodes: path, .. } = self;
        let brushes = self.brushes();
        let slots = budgets.lights.saturating_add(TRANSIENT_LIGHTS);
        let faces = Side::ALL.len() * brushes;
        write!(f, "  brushes: {brushes} (fast {fast}, per-face {per_face}, ")?;
        writeln!(f, "textured {textured}, flagged {flagged}, material {material})")?;
        writeln!(f, "  faces: {faces} (blended {blended}, glow {glow}, portal {portal}, backdrop {backdrop})")?;
        writeln!(f, "  estimated draw calls: ~{} (budget {})", self.draw_calls(), budgets.draw_calls)?;
        writeln!(f, "  lights: {lights} (budget {}; {slots} slots - {TRANSIENT_LIGHTS} transient)", budgets.lights)?;
        write!(f, "  meshes: {meshes}, emitters: {emitters}, portals: {portals}, ")?;
        writeln!(f, "triggers: {triggers}, wind: {wind}, path: {path}")?;
        writeln!(f, "  particle demand: {:.0} steady (budget {})", self.particle_demand, budgets.particles)?;
        self.warnings(budgets).iter().try_for_each(|warning| writeln!(f, "  WARNING {warning}"))
    }
}

pub(super) fn particle_demand(emitter: &Statement) -> f64 {
    // The original takes what is omitted for zero here, not for its default.
    let given = |name: ArgId| if emitter.has(name) { emitter.number(name).max(0.0) } else { 0.0 };
    given(ArgId::Rate) * given(ArgId::Life)
}

impl AddAssign for OriginalStats {
    fn add_assign(&mut self, more: Self) {
        self.fast_brushes += more.fast_brushes;
        self.per_face_brushes += more.per_face_brushes;
        self.textured_brushes += more.textured_brushes;
        self.flagged_brushes += more.flagged_brushes;
        self.material_brushes += more.material_brushes;
        self.blended_faces += more.blended_faces;
        self.glow_faces += more.glow_faces;
        self.portal_faces += more.portal_faces;
        self.backdrop_faces += more.backdrop_faces;
        self.lights += more.lights;
        self.meshes += more.meshes;
        self.emitters += more.emitters;
        self.portals += more.portals;
        self.triggers += more.triggers;
        self.wind_zones += more.wind_zones;
        self.path_nodes += more.path_nodes;
        self.particle_demand += more.particle_demand;
    }
}
