//! Rewrites OBJ and MTL files in the plain form that the library reads rightly, and refuses what it would not.

use std::fmt::Write;

use super::model::check_triangle_count;

/// In the order in which a face's corner names them.
const LISTS: [&str; 3] = ["v", "vt", "vn"];

/// Each statement with the number of its line, its keyword and the rest.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    let mut line = 1;
    let (mut before, mut is_comment) = ('\n', false);
    let ends_statement = move |letter| {
        // A backslash joins a line to the next.
        let is_joined = std::mem::replace(&mut before, letter) == '\\' && !is_comment;
        is_comment = letter == '#' || is_comment && letter != '\n';
        letter == '\n' && !is_joined
    };
    text.split(ends_statement).map(move |statement| {
        let number = line;
        line += 1 + statement.matches('\n').count();
        let (keyword, rest) = statement.trim().split_once(char::is_whitespace).unwrap_or((statement.trim(), ""));
        (number, keyword, rest.trim_start())
    })
}

/// Up to any comment.
fn words(rest: &str) -> impl Iterator<Item = &str> + Clone {
    rest.split('#').next().unwrap_or_default().split_whitespace().filter(|word| *word != "\\")
}

/// It may have spaces, and a `#` that does not stand alone.
fn name(rest: &str) -> &str {
    rest.split(" # ").next().unwrap_or_default().trim().trim_matches('"')
}

fn numbers(rest: &str, most: usize) -> Result<Vec<f32>, String> {
    words(rest).take(most).map(|word| word.parse().map_err(|_| format!("`{word:.40}` is not a number"))).collect()
}

/// The faces, their vertices and their materials' names.
pub fn geometry(text: &str) -> Result<String, String> {
    let (mut plain, mut counts, mut triangles, mut last_form) = (String::new(), [0; 3], 0, None);
    for (line, keyword, rest) in statements(text) {
        let at_line = |cause: String| format!("line {line}: {cause}");
        if let Some(list) = LISTS.iter().position(|known| *known == keyword) {
            counts[list] += 1;
            check_triangle_count(counts[list] / 3)?;
            let [x, y, z] = match (keyword, &numbers(rest, 5).map_err(at_line)?[..]) {
                ("v", &[x, y, z, weight]) => [x, y, z].map(|number| number / weight),
                ("vt", &[u]) => [u, 0.0, 0.0],
                ("vt", &[u, v]) => [u, v, 0.0],
                (_, &[x, y, z, ..]) => [x, y, z],
                _ => return Err(at_line(format!("`{keyword}` has too few numbers"))),
            };
            _ = writeln!(plain, "{keyword} {x:e} {y:e} {z:e}");
        } else if keyword == "f" && words(rest).count() >= 3 {
            triangles += words(rest).count() - 2;
            check_triangle_count(triangles)?;
            let form = words(rest).try_fold([true; 3], |form, corner| {
                given(corner, counts).map(|has| [0, 1, 2].map(|list| form[list] && has[list])).map_err(at_line)
            })?;
            // Within one group, the library shifts the UVs and normals that follow a corner without them.
            plain += if last_form.replace(form) == Some(form) { "f" } else { "g\nf" };
            for corner in words(rest) {
                let kept = corner.split('/').zip(form).map(|(index, is_kept)| if is_kept { index } else { "" });
                _ = write!(plain, " {}", Vec::from_iter(kept).join("/"));
            }
            plain.push('\n');
        } else if ["usemtl", "mtllib"].contains(&keyword) && !name(rest).is_empty() {
            _ = writeln!(plain, "{keyword} {}", name(rest));
        }
    }
    Ok(plain)
}

/// Which of the [`LISTS`] a corner takes from. An index into an empty list of UVs or normals is left out.
fn given(corner: &str, counts: [usize; 3]) -> Result<[bool; 3], String> {
    let mut has = [false; 3];
    for (list, index) in corner.split('/').enumerate().take(3) {
        if list == 0 || counts[list] > 0 && !["", "0"].contains(&index) {
            has[list] = index.parse().is_ok_and(|index: isize| (1..=counts[list]).contains(&index.unsigned_abs()));
            if !has[list] {
                return Err(format!("`{corner:.40}` names a `{}` that no line above it gives", LISTS[list]));
            }
        }
    }
    Ok(has)
}

/// The materials' names, colours and images.
pub fn materials(text: &str) -> String {
    let plain = |(_, keyword, rest): (usize, &str, &str)| match &*keyword.to_ascii_lowercase() {
        "newmtl" => Some(format!("newmtl {}\n", Some(name(rest)).filter(|name| !name.is_empty())?)),
        "map_kd" => Some(format!("map_Kd {}\n", Some(name(after_options(rest))).filter(|name| !name.is_empty())?)),
        "kd" => match numbers(rest, 3).ok()?[..] {
            [grey] => Some(format!("Kd {grey} {grey} {grey}\n")),
            [r, g, b] => Some(format!("Kd {r} {g} {b}\n")),
            _ => None,
        },
        _ => None,
    };
    statements(text).filter_map(plain).collect()
}

/// As in `-s 1 1 1 -clamp on wall.png`.
fn after_options(mut rest: &str) -> &str {
    if rest.starts_with('-') {
        let is_option =
            |word: &str| word.starts_with('-') || ["on", "off"].contains(&word) || word.parse::<f32>().is_ok();
        while let Some((_, after)) = rest.split_once(char::is_whitespace).filter(|(word, _)| is_option(word)) {
            rest = after.trim_start();
        }
    }
    rest
}
