//! Finding or creating the script of a thing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ozone_engine::{
    document::{ArgId, Kind, LineId},
    files,
    script::{ScriptAction, ScriptStatement},
    world::{WireKind, WiredObject},
};

use crate::{edit::names, session::Session, storage::WorldFile};

/// The file of the selected thing's script. If it has none, one is written beside the world and wired to it.
pub fn find_or_create(session: &mut Session, file: &WorldFile) -> Result<PathBuf> {
    let [line] = session.selected_things()[..] else { bail!("select one thing") };
    let folder = file.path().and_then(Path::parent).context("save the world first, since its scripts go beside it")?;
    if let Some(path) = existing(session, line, folder)? {
        return Ok(path);
    }
    let kind = session.kind(line).context("the line cannot be read")?;
    session.step("Add a script", |session| {
        let name = attach(session, line, kind)?;
        let path = file_for(&name, folder);
        ensure!(!path.exists(), "{} is there already, and is not this script", path.display());
        write(&path, template(kind, &name).as_bytes())?;
        Ok(path)
    })
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    files::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn file_for(name: &str, folder: &Path) -> PathBuf {
    folder.join(name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_") + ".ozls")
}

/// A bundled script is first copied beside the world, where it takes the original's place.
fn existing(session: &Session, line: LineId, folder: &Path) -> Result<Option<PathBuf>> {
    // An instance runs the scripts of what it places.
    let things = session.with_placed(line).filter_map(|line| session.wired(line));
    things.map(|thing| existing_for(session, thing, folder)).find_map(Result::transpose).transpose()
}

fn existing_for(session: &Session, thing: &WiredObject, folder: &Path) -> Result<Option<PathBuf>> {
    let assets = session.world().assets();
    let wires = thing.wires.iter().filter(|wire| matches!(wire.kind, WireKind::Def | WireKind::Target));
    let own_kind = if thing.kind == Kind::Zone { WireKind::Def } else { WireKind::Target };
    let own_names = thing.names.iter().map(|name| (own_kind, name));
    for (kind, name) in wires.map(|wire| (wire.kind, &wire.to)).chain(own_names) {
        let beside = file_for(name, folder);
        match assets.scripts().file_of(name).filter(|_| session.reaches_script(kind, name)) {
            Some(script) if !script.is_bundled => return Ok(Some(assets.root().display_path(script))),
            // One that cannot be read defines no name.
            _ if beside.is_file() => return Ok(Some(beside)),
            Some(bundled) => return write(&beside, &assets.root().read(bundled)?).map(|()| Some(beside)),
            None => {}
        }
    }
    Ok(None)
}

/// Returns the name under which the thing will run its script.
fn attach(session: &mut Session, line: LineId, kind: Kind) -> Result<String> {
    let writer = session.writer(line).context("the line cannot be read")?;
    let statement = writer.statement();
    let can = |arg| statement.schema.arg(arg).is_some();
    let name = match kind {
        Kind::Trigger => {
            let given = names::listed(&statement, ArgId::Def).pop();
            let name = given.unwrap_or_else(|| session.fresh_name("trigger1"));
            session.add_wire(line, WireKind::Def, &name)?;
            name
        }
        _ if can(ArgId::Target) => {
            let own = session.wired(line).and_then(|thing| thing.name()).filter(|name| names::check(name).is_ok());
            let stem = own.map_or_else(|| crate::edit::naming::suggested_name(&statement), str::to_owned);
            let name = session.fresh_name(&format!("{stem}_script"));
            session.add_wire(line, WireKind::Target, &name)?;
            name
        }
        _ if can(ArgId::Name) && kind != Kind::Destination => session.ensure_name(line)?,
        _ => bail!("{} can have no script", session.label(line)),
    };
    let is_taken = session.world().assets().scripts().get(&name).is_some();
    ensure!(!is_taken, "another script is called {name}; give this another name first");
    Ok(name)
}

fn template(kind: Kind, name: &str) -> String {
    const ENTERED: &str = "on_enter {\n            msg \"Entered\"\n        }\n        on_exit {\n        }";
    const SIGNALLED: &str = "on_signal {\n            msg \"Signalled\"\n        }";
    let (kind, hooks) = match kind {
        Kind::Zone => ("skyzone", ENTERED),
        Kind::Trigger => ("trigger", ENTERED),
        _ => ("trigger", SIGNALLED),
    };
    format!("entity \"{name}\" : {kind} {{\n    actions {{\n        {hooks}\n    }}\n}}\n")
}

/// The files of the scripts whose commands give this name. Renaming changes only the world.
pub fn that_mention(session: &Session, name: &str) -> Vec<String> {
    let mut found = Vec::new();
    for script in session.world().assets().scripts().all() {
        for hook in &script.hooks {
            ScriptStatement::walk(&hook.body, &mut |statement| {
                use ScriptAction::{CloseDoor, Fire, OpenDoor, SwitchLights};
                if let OpenDoor(own) | CloseDoor(own) | SwitchLights(own, _) | Fire { name: own, .. } =
                    &statement.action
                    && own == name
                {
                    let file = script.file.file_name().unwrap_or_default();
                    found.push(format!("{}:{}", file.display(), statement.line));
                }
            });
        }
    }
    found
}
