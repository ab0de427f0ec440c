use std::path::{Path, PathBuf};

use crate::{files, problem::nearest, settings::Settings};

const SECTION: &str = "Budgets";

/// The first five are the original's, which describe the direct path. The others are our renderer's.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Budgets {
    pub draw_calls: usize,
    pub per_face_brushes: usize,
    pub lights: usize,
    pub particles: usize,
    pub meshes: usize,
    pub batches: usize,
    pub triangles: usize,
    pub texture_mib: usize,
    pub overlapping_lights: usize,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            draw_calls: 500,
            per_face_brushes: 100,
            lights: 24,
            particles: 20_000,
            meshes: 100,
            batches: 64,
            triangles: 2_000_000,
            texture_mib: 256,
            overlapping_lights: 128,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BudgetsError {
    #[error("{}: {cause}", .file.display())]
    Refused { file: PathBuf, cause: String },
    #[error("{0}")]
    Malformed(String),
}

impl Budgets {
    /// Reads the `[Budgets]` section of an INI file. What it omits keeps its default.
    pub fn load(file: &Path) -> Result<Self, BudgetsError> {
        let refuse = |cause: String| BudgetsError::Refused { file: file.to_owned(), cause };
        // Settings take a missing file for an empty one.
        files::read(file).map_err(|error| refuse(error.to_string()))?;
        let (settings, complaints) = Settings::load(file);
        if let Some(complaint) = complaints.into_iter().next() {
            return Err(BudgetsError::Malformed(complaint));
        }
        let keys: Vec<_> = settings.keys().filter(|(section, _)| section.eq_ignore_ascii_case(SECTION)).collect();
        if keys.is_empty() {
            return Err(refuse(format!("it sets nothing in a [{SECTION}] section")));
        }
        let mut budgets = Self::default();
        for (_, key) in keys {
            let text: String = settings.get(SECTION, key).unwrap_or_default();
            let number = text.parse().map_err(|_| refuse(format!("`{key}` takes a whole number, not `{text}`")));
            *budgets.named(key).map_err(refuse)? = number?;
        }
        Ok(budgets)
    }

    fn named(&mut self, key: &str) -> Result<&mut usize, String> {
        let all = [
            ("draw_calls", &mut self.draw_calls),
            ("per_face_brushes", &mut self.per_face_brushes),
            ("lights", &mut self.lights),
            ("particles", &mut self.particles),
            ("meshes", &mut self.meshes),
            ("batches", &mut self.batches),
            ("triangles", &mut self.triangles),
            ("texture_mib", &mut self.texture_mib),
            ("overlapping_lights", &mut self.overlapping_lights),
        ];
        let names = all.each_ref().map(|(name, _)| *name);
        all.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, budget)| budget).ok_or_else(|| {
            match nearest(key, names) {
                Some(meant) => format!("there is no budget `{key}`; did you mean `{meant}`?"),
                None => format!("there is no budget `{key}`; the budgets are {}", names.join(", ")),
            }
        })
    }
}
