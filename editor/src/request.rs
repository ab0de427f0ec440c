//! What the editor asks of its window.

use crate::input::Pointer;

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Copy(String),
    Paste {
        in_place: bool,
    },
    ContextMenu(Pointer),
    Palette(&'static str),
    Keys,
    /// The browser is to list the collection that has this texture.
    ShowTexture(String),
    Fullscreen,
    /// Another world is open, whose cameras are not known: reset them once the panes have their sizes.
    ResetCameras,
    Quit,
}
