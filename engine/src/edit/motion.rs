//! Makes a line's motion, hinge and directions follow when it is turned, mirrored or scaled.

use anyhow::Result;
use glam::{DMat3, DVec3};

use super::{DIRECTION, VELOCITY, put, put_triple, tidy};
use crate::{
    document::{ArgId, LineWriter, Statement, Value},
    world::Shape,
};

fn is_given(statement: &Statement, id: ArgId) -> bool {
    statement.field_of(None, id).is_some()
}

/// The position on a line, from which its `pivot` is measured.
fn origin(statement: &Statement) -> DVec3 {
    if statement.kind().is_brush() { Shape::placed(statement).1.origin } else { statement.position() }
}

/// Writes a key, unless the line means that already.
pub fn put_vector(line: &mut LineWriter, id: ArgId, vector: DVec3) -> Result<()> {
    if line.statement().vector(id).map(tidy) != vector.map(tidy) {
        line.set(None, id, Value::Vector(vector.map(tidy)))?;
    }
    Ok(())
}

/// In the world, for a line that has a use for one.
pub fn pivot(statement: &Statement) -> Option<DVec3> {
    let has_one = [ArgId::Pivot, ArgId::Turn, ArgId::Spin].into_iter().any(|id| is_given(statement, id));
    has_one.then(|| origin(statement) + statement.vector(ArgId::Pivot))
}

pub fn put_pivot(line: &mut LineWriter, pivot: DVec3) -> Result<()> {
    let offset = pivot - origin(&line.statement());
    put_vector(line, ArgId::Pivot, offset)
}

/// Reshapes a brush, and leaves the hinge that it has been given where it is in the world.
pub fn keeping_pivot(line: &mut LineWriter, reshape: impl FnOnce(&mut LineWriter) -> Result<()>) -> Result<()> {
    let pivot = Some(line.statement()).filter(|statement| is_given(statement, ArgId::Pivot)).as_ref().and_then(pivot);
    reshape(line)?;
    pivot.map_or(Ok(()), |pivot| put_pivot(line, pivot))
}

/// `linear` is what has been done to the line's shape, and `rigid` is that without its stretch.
pub fn follow(line: &mut LineWriter, linear: DMat3, rigid: DMat3) -> Result<()> {
    let old = line.clone();
    let statement = old.statement();
    for id in [ArgId::Move, ArgId::MoveVia].into_iter().filter(|id| is_given(&statement, *id)) {
        put_vector(line, id, linear * statement.vector(id))?;
    }
    for ids in [DIRECTION, VELOCITY].into_iter().filter(|ids| statement.schema.arg(ids[0]).is_some()) {
        put_triple(line, ids, rigid * statement.triple(ids))?;
    }
    if is_given(&statement, ArgId::GravityVector) {
        put_vector(line, ArgId::GravityVector, rigid * statement.vector(ArgId::GravityVector))?;
    }
    let angles = Vec::from_iter([ArgId::Turn, ArgId::Spin].into_iter().filter(|id| is_given(&statement, *id)));
    if angles.is_empty() {
        return Ok(());
    }
    let old_axis = statement.vector(ArgId::Axis);
    let mut axis = rigid * old_axis;
    // What is seen in a mirror turns the other way.
    let mut sense = rigid.determinant().signum();
    if axis.abs_diff_eq(-old_axis, 1e-9) {
        axis = old_axis;
        sense = -sense;
    }
    put_vector(line, ArgId::Axis, axis)?;
    angles.into_iter().try_for_each(|id| put(line, id, statement.number(id) * sense))
}
