//! One world, as people and their tools save it.

pub const CLEAN: &str = "add box 0 0 -0.5 40 1 40 uv=world tex=GameData/Tex/Base/stone.png
add box 3 0.5 2 4 4 4 0.000001 flags=16384 glow=(1,0.5,0)
sub cyl 3 0.5 5 1 1 6 12
add pyr -6 0 3 2 2 3 facepx_tex=GameData/Tex/Base/brick.png
light point 0 0 5 255 220 170 1.5 14 effect=2
zone water -9 -9 0 -7 -7 2
npc Walker 9 9 0
playerstart 0 4 0 90
";

/// The ways in which an editor stores any text, each with its name.
pub fn as_saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let endings = ["\r\n", "\n", "\r"].into_iter().cycle();
    let mut forms = Vec::from(
        [
            ("byte order mark", format!("\u{feff}{text}")),
            ("CRLF", text.replace('\n', "\r\n")),
            ("CR", text.replace('\n', "\r")),
            ("CR CR LF", text.replace('\n', "\r\r\n")),
            ("mixed endings", text.lines().zip(endings).flat_map(|(line, ending)| [line, ending]).collect()),
            ("Notepad", format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"))),
            ("no last newline", text.trim_end().to_owned()),
            ("blank lines", format!("\n \n{}", text.replace('\n', "\n\t\n\n"))),
            ("spaces at the ends", text.replace('\n', "  \n\t ")),
        ]
        .map(|(name, text)| (name, text.into_bytes())),
    );
    forms.push(("Latin-1", text.chars().map(|letter| u8::try_from(letter).unwrap()).collect()));
    forms
}

/// Each means the same as [`CLEAN`].
pub fn worlds() -> Vec<(&'static str, Vec<u8>)> {
    let typed = [
        ("tabs", CLEAN.replace(' ', "\t")),
        ("columns", CLEAN.replace(' ', "    ")),
        ("no-break spaces", CLEAN.replace(' ', "\u{a0}")),
        ("upper case", CLEAN.to_uppercase().replace("WALKER", "Walker")),
        ("indented comments", CLEAN.replace('\n', "\n   # box 1 2 3 \"\n")),
        ("trailing comments", CLEAN.replace('\n', " # 2 high, tex=a \"\n")),
        ("bare header", format!("OZONE\n{CLEAN}")),
        ("full header", format!("OZONE 1.0\nbrushes 4\n{CLEAN}")),
        ("no add", CLEAN.replace("add ", "")),
        ("exponents", CLEAN.replace("0.000001", "1E-6").replace("40", "4e+1")),
        ("plus signs", CLEAN.replace(" 3 ", " +3 ")),
        ("bare points", CLEAN.replace("0.5", ".5").replace(" 4 ", " 4. ")),
        ("padded numbers", CLEAN.replace("0.5", "00.500").replace(" 12", " 12.0")),
        ("spaces in a vector", CLEAN.replace("(1,0.5,0)", "( 1, 0.5, 0 )")),
        ("quoted paths", CLEAN.replace("tex=", "tex=\"").replace(".png", ".png\"")),
        ("backslashes", CLEAN.replace('/', "\\")),
        ("the author's own drive", CLEAN.replace('/', "\\").replace("=GameData", "=C:\\Games\\GameData")),
    ];
    let typed = typed.map(|(name, text)| (name, text.into_bytes()));
    as_saved(&format!("# Zoë's café\n{CLEAN}")).into_iter().chain(typed).collect()
}
