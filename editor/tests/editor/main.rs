//! The editor's tests. `rig` drives the UI-free editor, `screen` the whole interface with no display, and `designer`
//! the program itself under Xvfb.

mod aligning;
mod building;
mod command;
mod composing;
mod crypt;
mod designer;
mod entities;
mod exports;
mod faults;
mod files;
#[path = "../../../engine/tests/inputs/forms.rs"]
mod forms;
mod history;
mod imports;
#[path = "../../../engine/tests/inputs/mod.rs"]
#[expect(dead_code, reason = "it is shared with the engine's tests")]
mod inputs;
mod interface;
mod keys;
#[path = "../../../engine/tests/quake/maps.rs"]
mod maps;
mod movers;
mod panes;
mod pictures;
mod prefabs;
mod reshaping;
mod rig;
mod screen;
mod scripts;
mod seeing;
mod selecting;
mod surfaces;
mod terrain;
mod texture_lock;
mod versions;
mod window;
mod wiring;
