//! The names on one line: those that it answers to, and those that its wires lead to.

use anyhow::{Result, ensure};

use crate::{
    document::{ArgId, LineWriter, Statement, Type},
    world::{NO_NAME, names_in},
};

/// Those that one argument gives.
pub fn listed(statement: &Statement, arg: ArgId) -> Vec<String> {
    names_in(statement).into_iter().filter(|(id, ..)| *id == arg).map(|(.., name)| name.to_owned()).collect()
}

pub fn check(name: &str) -> Result<()> {
    ensure!(!name.contains(','), "a name cannot hold a comma, since commas separate the names in a list");
    ensure!(name != NO_NAME, "`{NO_NAME}` stands for no name");
    Ok(())
}

pub fn write(line: &mut LineWriter, arg: ArgId, names: &[String]) -> Result<()> {
    let is_required = line.statement().schema.arg(arg).is_some_and(|arg| arg.required);
    match names {
        [] if is_required => line.set_text(arg, NO_NAME)?,
        [] => line.unset(None, arg),
        names => line.set_text(arg, &names.join(","))?,
    };
    Ok(())
}

/// At the end of a list, or in place of the name of an argument that holds only one.
pub fn add(line: &mut LineWriter, arg: ArgId, name: &str) -> Result<()> {
    let statement = line.statement();
    let is_list = statement.schema.arg(arg).is_some_and(|arg| arg.kind == Type::Names);
    let mut names = if is_list { listed(&statement, arg) } else { Vec::new() };
    if !names.iter().any(|own| own == name) {
        names.push(name.to_owned());
    }
    write(line, arg, &names)
}

/// `new` keeps the place of `old` in a list. With `None`, the place goes.
pub fn replace(line: &mut LineWriter, arg: ArgId, old: &str, new: Option<&str>) -> Result<()> {
    let mut names = listed(&line.statement(), arg);
    let Some(place) = names.iter().position(|name| name == old) else { return Ok(()) };
    names.retain(|name| name != old);
    if let Some(new) = new.filter(|new| !names.iter().any(|name| name == new)) {
        names.insert(place, new.to_owned());
    }
    write(line, arg, &names)
}
