//! The level editor. Only [`ui`] knows of windows and widgets; the rest takes plain values, so a test can drag a brush.

pub mod actions;
pub mod commands;
pub mod edit;
mod editor;
pub mod input;
mod live_audit;
pub mod options;
mod play;
mod preferences;
mod programs;
mod request;
pub mod session;
mod sound_preview;
pub mod status;
pub mod storage;
pub mod terrain;
pub mod tools;
pub mod ui;
pub mod view;

pub use editor::{ActionState, Editor, EditorCommand};
pub use live_audit::LiveAudit;
pub use request::Request;
pub use sound_preview::SoundPreview;

/// Called from any thread when [`Editor::tick`] has something to do.
pub type Wake = std::sync::Arc<dyn Fn() + Send + Sync>;
