use std::fs;

use ozone_engine::document::Document;

use crate::inputs::{pick, real_worlds, seeds};

fn saved(bytes: &[u8]) -> Vec<u8> {
    Document::from_bytes(bytes).unwrap().to_bytes()
}

#[test]
fn any_text_is_saved_byte_for_byte() {
    let pieces: [&[u8]; 9] = [b"\xEF\xBB\xBF", b"\n", b"\r\n", b"\r", b"# caf\xE9", b"box 0 0 0", b" \t", b"?", b""];
    for mut random in seeds(2000) {
        let bytes = (0..random.usize(..8)).map(|_| pick(&mut random, &pieces)).collect::<Vec<_>>().concat();
        assert_eq!(saved(&bytes), bytes);
    }
}

#[test]
fn real_worlds_are_saved_byte_for_byte() {
    for file in real_worlds() {
        let bytes = fs::read(&file).unwrap();
        assert!(saved(&bytes) == bytes, "{}", file.display());
    }
}

#[test]
fn lines_end_in_any_of_three_ways_and_hold_no_byte_order_mark() {
    let document = Document::from_bytes(b"\xEF\xBB\xBFa\r\nb\rc\n\nd").unwrap();
    assert_eq!(document.lines().iter().map(|line| line.text()).collect::<Vec<_>>(), ["a", "b", "c", "", "d"]);
}

#[test]
fn latin_1_letters_are_read_as_such_so_that_an_edit_keeps_them() {
    let document = Document::from_bytes(b"box 0 0 0 # caf\xE9 caf\xC3\xA9").unwrap();
    assert_eq!(document.lines()[0].text(), "box 0 0 0 # café café");
}
