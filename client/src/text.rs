//! Short texts that need no allocation, since the HUD makes its own anew in every frame.

pub type Text = smallstr::SmallString<[u8; 128]>;

/// As `format!`.
macro_rules! text {
    ($($argument:tt)+) => {{
        let mut text = $crate::text::Text::new();
        _ = std::fmt::Write::write_fmt(&mut text, format_args!($($argument)+));
        text
    }};
}
pub(crate) use text;

/// `Sektor_01_SilentPines` as `Sektor 01 Silent Pines`, and `flux_carbine` as `Flux Carbine`.
pub fn display_name(name: &str) -> Text {
    let mut words = Text::new();
    let mut last = '_';
    for letter in name.chars() {
        match letter {
            '_' => words.push(' '),
            _ if last == '_' => words.extend(letter.to_uppercase()),
            _ if letter.is_uppercase() && last.is_lowercase() => words.extend([' ', letter]),
            _ => words.push(letter),
        }
        last = letter;
    }
    words
}
