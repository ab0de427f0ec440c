//! Matches a file's path against tables of words.

/// A word of up to this many letters must stand alone, or `office` would be ice.
const SHORT_WORD: usize = 3;

/// The first row with a word that is in the file's name, or else in its folder's.
pub fn choose<'a, T>(rows: &'a [(&str, T)], path: &str) -> Option<&'a T> {
    path.to_lowercase().rsplit(['/', '\\']).take(2).find_map(|name| {
        let is_in = |word: &str| {
            let mut parts = name.split(|letter: char| !letter.is_alphanumeric());
            parts.any(|part| if word.len() > SHORT_WORD { part.contains(word) } else { part == word })
        };
        rows.iter().find(|(words, _)| words.split(' ').any(is_in)).map(|(_, choice)| choice)
    })
}
