//! The grammar of `.map` files: Standard and Valve 220 faces, with what Quake 2 and 3 add.

use std::borrow::Cow;

use glam::{DVec2, DVec3};

use super::{
    map::{MapAlignment, MapBrush, MapEntity, MapFace},
    scanner::{MapScanner, MapSyntaxError},
};
use crate::limits;

pub fn parse(text: &str) -> Result<Vec<MapEntity<'_>>, MapSyntaxError> {
    let mut scanner = MapScanner::new(text);
    let mut entities = Vec::new();
    while scanner.peek().is_some() {
        if entities.len() == limits::MAP_ENTITIES {
            return Err(scanner.error(format!("the limit for a map is {} entities", limits::MAP_ENTITIES)));
        }
        entities.push(entity(&mut scanner)?);
    }
    if entities.is_empty() {
        return Err(scanner.error("the file has no entity, not even a worldspawn"));
    }
    Ok(entities)
}

fn entity<'a>(scanner: &mut MapScanner<'a>) -> Result<MapEntity<'a>, MapSyntaxError> {
    if !scanner.accept(b'{') {
        return Err(scanner.unexpected("the `{` that opens an entity"));
    }
    let mut entity = MapEntity { line: scanner.line(), ..MapEntity::default() };
    loop {
        if scanner.peek() == Some(b'"') {
            let key = scanner.quoted()?;
            let line = scanner.line();
            if scanner.peek() != Some(b'"') || scanner.line() != line {
                return Err(MapSyntaxError { line, cause: "this key has no quoted value".into() });
            }
            entity.keys.insert(key, scanner.quoted()?);
        } else if scanner.accept(b'{') {
            block(scanner, &mut entity)?;
        } else if scanner.accept(b'}') {
            return Ok(entity);
        } else {
            return Err(scanner.unexpected(&format!("a key, a brush or the `}}` for line {}", entity.line)));
        }
    }
}

/// A brush or a patch, after its opening brace.
fn block<'a>(scanner: &mut MapScanner<'a>, entity: &mut MapEntity<'a>) -> Result<(), MapSyntaxError> {
    let line = scanner.line();
    if !scanner.peek().is_some_and(|byte| byte.is_ascii_alphabetic()) {
        entity.brushes.push(brush(scanner, line)?);
        return Ok(());
    }
    let keyword = scanner.word();
    scanner.expect(b'{')?;
    if keyword == "brushDef" {
        entity.brushes.push(brush(scanner, line)?);
    } else {
        entity.unread_blocks.push((keyword, line));
        while !scanner.accept(b'}') {
            if scanner.word().is_empty() {
                return Err(scanner.unexpected(&format!("the `}}` for line {line}")));
            }
        }
    }
    scanner.expect(b'}')
}

fn brush<'a>(scanner: &mut MapScanner<'a>, line: u32) -> Result<MapBrush<'a>, MapSyntaxError> {
    let mut faces = Vec::new();
    while scanner.peek() == Some(b'(') {
        faces.push(face(scanner)?);
    }
    if !scanner.accept(b'}') {
        return Err(scanner.unexpected(&format!("a face or the `}}` for line {line}")));
    }
    Ok(MapBrush { line, faces })
}

fn face<'a>(scanner: &mut MapScanner<'a>) -> Result<MapFace<'a>, MapSyntaxError> {
    let line = scanner.line();
    // The scanner runs on to the next line in search of what a short face lacks.
    face_values(scanner).map_err(|error| match error.line {
        own if own == line => error,
        _ => MapSyntaxError { line, cause: "this face ends too soon".into() },
    })
}

fn face_values<'a>(scanner: &mut MapScanner<'a>) -> Result<MapFace<'a>, MapSyntaxError> {
    let points = [point(scanner)?, point(scanner)?, point(scanner)?];
    let mut matrix = None;
    if scanner.accept(b'(') {
        matrix = Some(MapAlignment::Matrix([point(scanner)?, point(scanner)?]));
        scanner.expect(b')')?;
    }
    let name = if scanner.peek() == Some(b'"') { scanner.quoted()? } else { scanner.word().into() };
    if name.len() > limits::TEXTURE_NAME_BYTES {
        return Err(scanner.error(format!("the limit for a texture's name is {} bytes", limits::TEXTURE_NAME_BYTES)));
    }
    let texture =
        if name.bytes().any(|byte| byte.is_ascii_uppercase()) { Cow::Owned(name.to_ascii_lowercase()) } else { name };
    let alignment = matrix.map_or_else(|| alignment(scanner), Ok)?;
    let mut extras = Vec::new();
    while scanner.peek().is_some_and(|byte| byte.is_ascii_digit() || byte == b'-') {
        extras.push(scanner.number()? as i64 as u32);
    }
    let [contents, surface] = extras.first_chunk().copied().unwrap_or_default();
    Ok(MapFace { points, texture, alignment, contents, surface })
}

fn alignment(scanner: &mut MapScanner) -> Result<MapAlignment, MapSyntaxError> {
    if scanner.peek() != Some(b'[') {
        return Ok(MapAlignment::Standard {
            offset: pair(scanner)?,
            degrees: scanner.number()?,
            scale: pair(scanner)?,
        });
    }
    let (u, offset_u) = axis(scanner)?;
    let (v, offset_v) = axis(scanner)?;
    let _already_in_the_axes = scanner.number()?;
    Ok(MapAlignment::Valve { axes: [u, v], offset: DVec2::new(offset_u, offset_v), scale: pair(scanner)? })
}

fn axis(scanner: &mut MapScanner) -> Result<(DVec3, f64), MapSyntaxError> {
    scanner.expect(b'[')?;
    let axis = (pair(scanner)?.extend(scanner.number()?), scanner.number()?);
    scanner.expect(b']').map(|()| axis)
}

fn point(scanner: &mut MapScanner) -> Result<DVec3, MapSyntaxError> {
    scanner.expect(b'(')?;
    let point = pair(scanner)?.extend(scanner.number()?);
    scanner.expect(b')').map(|()| point)
}

fn pair(scanner: &mut MapScanner) -> Result<DVec2, MapSyntaxError> {
    Ok(DVec2::new(scanner.number()?, scanner.number()?))
}
