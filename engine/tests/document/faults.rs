use ozone_engine::{
    document::{Document, DocumentError, parse_line},
    limits,
    text::NotText,
    world::World,
};

use crate::{
    inputs::{EVERY_STATEMENT, mutated, seeds},
    read,
};

pub fn problems(text: &str) -> Vec<String> {
    World::from_text(text).unwrap().problems().iter().map(ToString::to_string).collect()
}

#[test]
fn a_problem_names_its_file_line_column_and_cause() {
    for (line, problem) in [
        ("  bxo 0 0 0", "3: error: `bxo` is not a statement (did you mean `box`?)"),
        ("sub", "1: error: a brush must follow this prefix"),
        ("light dir 0 0 1", "1: error: `light dir` is not a statement (a light is `point`, `spot` or `directional`)"),
        ("box 0 1,5 0", "7: error: `y` takes a number, not `1,5` (did you mean `1.5`?)"),
        ("box 0 0 0 4x", "11: error: `w` takes a number, not `4x`"),
        ("box 0 0 0 wide 4", "11: error: `w` takes a number, not `wide`"),
        ("box 0 0", "1: error: `box` lacks its `z` (write box x y z)"),
        ("box 0 0 0 tex=\"a b", "15: error: this quote is never closed"),
        ("box 0 0 0 tex=\"a\"b", "18: error: a space must follow a closing quote"),
        ("box 0 0 0 flgas=1", "11: warning: `box` has no key `flgas` (did you mean `flags`?)"),
        ("box 0 0 0 alpha=x", "11: warning: `alpha` takes a number, not `x`, so the key is ignored"),
        ("box 0 0 0 facepy_texPath=a", "11: warning: a face has no key `texPath` (did you mean `tex`?)"),
        ("npc Zoë 0 0 0 0 é", "17: warning: `npc` has no use for `é` (a comment starts with #)"),
        ("relay r 0 0 0 target=a, b", "25: warning: `relay` has no use for `b` (put no space after a comma)"),
        (
            "relay r 0 0 0 message=Run away",
            "27: warning: `relay` has no use for `away` (put quotes around text that has spaces)",
        ),
        (
            "zone skie 0 0 0 1 1 1",
            "6: warning: `skie` is not a known `type`, so it counts as `water` (did you mean `sky`?)",
        ),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            let text = ["\u{feff}# A world", "", line, "box 0 0 0"].join(ending);
            assert_eq!(problems(&text), [format!("World.ozone:3:{problem}")]);
        }
    }
}

#[test]
fn an_error_skips_its_line_and_a_warning_only_its_token() {
    let world = World::from_text("box 0 0 0\nbox 0 0 oops\nbox 5 0 0 oops=1\n").unwrap();
    assert_eq!((world.brushes().count(), world.problems().len()), (2, 2));
}

#[test]
fn a_value_at_its_limit_is_read_and_one_just_past_it_is_refused() {
    let repeated = |start: &str, token: &str, count: usize| format!("{start}{}", token.repeat(count));
    let pair = |at: &str, past: &str, limit| (at.to_owned(), past.to_owned(), limit);
    let long_name = |bytes: usize| repeated("box 0 0 0 tex=", "a", bytes - 14);
    for (at, past, limit) in [
        pair("box -65536 0 0", "box -65536.01 0 0", "65536"),
        pair("box 0 0 0 65536", "box 0 0 0 65537", "65536"),
        pair("Mesh.Static a 0 0 0 0 scale=65536", "Mesh.Static a 0 0 0 0 scale=65537", "65536"),
        pair("cyl 0 0 0 1 1 1 256", "cyl 0 0 0 1 1 1 257", "256"),
        pair("sph 0 0 0 1 256", "sph 0 0 0 1 257", "256"),
        pair("box 0 0 0 alpha=3e38", "box 0 0 0 alpha=4e38", "finite"),
        pair("box 0 0 0", "box 0 0 nan", "finite"),
        pair("box 0 0 0 glow=1,1,1", "box 0 0 0 glow=1,inf,1", "finite"),
        pair(&repeated("hull", " 0 0 65536", 4), &repeated("hull", " 0 0 65537", 4), "65536"),
        pair(&repeated("hull", " 1 2 3", 1024), &repeated("hull", " 1 2 3", 1025), "1024"),
        pair(&repeated("box 0 0 0", " rot=1", 8188), &repeated("box 0 0 0", " rot=1", 8189), "8192"),
        pair(&long_name(256 << 10), &long_name((256 << 10) + 1), "256 KiB"),
    ] {
        read(&at);
        let parsed = parse_line(&past);
        assert!(parsed.statement.is_none(), "{limit}");
        assert!(parsed.faults[0].rule == "limit" && parsed.faults[0].message.contains(limit), "{:?}", parsed.faults);
    }
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let lines = |line: &[u8], count| Document::from_bytes(&line.repeat(count)).map(|document| document.lines().len());
    assert_eq!(lines(b"x\n", limits::STATEMENTS), Ok(2_000_000));
    assert_eq!(lines(b"x\n", limits::STATEMENTS + 1), Err(DocumentError::TooManyStatements));
    assert_eq!(lines(b"\n", limits::LINES + 1), Err(DocumentError::TooManyLines));
    assert_eq!(lines(b"b\0o\0x\0", 1), Err(DocumentError::NotText(NotText::Utf16)));

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES + 1).unwrap();
    assert!(ozone_engine::files::read(file.path()).unwrap_err().to_string().contains("256 MiB"));
}

#[test]
fn a_mutated_line_gives_a_statement_or_a_fault_within_it() {
    for mut random in seeds(400) {
        for line in EVERY_STATEMENT.map(|line| mutated(&mut random, line)) {
            let parsed = parse_line(&line);
            let is_blank = line.trim().is_empty() || line.trim().starts_with('#');
            assert!(parsed.statement.is_some() || !parsed.faults.is_empty() || is_blank, "{line}");
            let fields = parsed.statement.iter().flat_map(|statement| &statement.fields).map(|field| &field.span);
            for span in fields.chain(parsed.faults.iter().map(|fault| &fault.span)) {
                assert!(line.get(span.clone()).is_some_and(|token| !token.is_empty()), "{line}");
            }
        }
    }
}
