//! Random worlds of boxes on a grid, and what is solid and visible in them. It reads their text and uses none of the
//! engine. It reads a slip as what was meant, so that a fix is judged against the author's intent.

use std::collections::{BTreeSet, HashMap, HashSet};

use fastrand::Rng;
use glam::IVec3;

use crate::inputs::pick;

const SIDE: i32 = 6;
const GLASS: &str = "flags=128 alpha=0.5";
const NOT_SOLID: &str = "flags=268435456";
const NOT_DRAWN: &str = "flags=16";

pub fn random_world(random: &mut Rng) -> String {
    let mut lines: Vec<String> = Vec::new();
    for number in 0..pick(random, &[3, 5, 8, 16]) {
        if number > 0 && random.u8(..8) == 0 {
            lines.push(lines[random.usize(..lines.len())].clone());
            continue;
        }
        let sizes: &[i32] = if random.bool() { &[1, 2, 2] } else { &[4, 5, 6] };
        let size = IVec3::from_array([(); 3].map(|()| pick(random, sizes)));
        let centre = size.map(|length| random.i32(0..=SIDE - length)).as_dvec3() + size.as_dvec3() / 2.0;
        let op = pick(random, &["add", "add", "sub"]);
        let keys = match random.u8(..16) {
            _ if op == "sub" => "",
            0 => GLASS,
            1 => NOT_SOLID,
            2 => NOT_DRAWN,
            3 => "move=0,9,0",
            4 => pick(random, &["mvoe=0,9,0", "alpha=0.5", "flgas=16"]),
            _ => "",
        };
        let shape = if random.u8(..60) == 0 { "bxo" } else { "box" };
        let numbers = format!("{} {} {} {} {} {}", centre.x, centre.y, centre.z, size.x, size.z, size.y);
        lines.push(format!("{op} {shape} {numbers} uvOffsetU={number} {keys}"));
    }
    lines.join("\n") + "\n"
}

/// One added box's share of a cell.
#[derive(Clone)]
struct Filling {
    /// Its place in the file.
    line: usize,
    /// The value of `uvOffsetU`, which stands for its picture.
    picture: String,
    is_solid: bool,
    is_drawn: bool,
    is_glass: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub struct VisibleFace {
    from: IVec3,
    toward: IVec3,
    picture: String,
}

pub struct Voxels {
    pub solid: HashSet<IVec3>,
    pub visible: HashSet<VisibleFace>,
    pub movers: BTreeSet<String>,
}

impl Voxels {
    pub fn of(text: &str) -> Self {
        let mut cells = HashMap::<IVec3, Vec<Filling>>::new();
        let mut movers = BTreeSet::new();
        for (line, text) in text.replace("mvoe", "move").replace("flgas", "flags").lines().enumerate() {
            let words = Vec::from_iter(text.split_whitespace());
            let picture = words[8].to_owned();
            if text.contains("move=") {
                movers.insert(picture);
                continue;
            }
            let has = |flags| words.contains(&flags);
            let is_glass = has("alpha=0.5");
            let filling = Filling { line, picture, is_solid: !has(NOT_SOLID), is_drawn: !has(NOT_DRAWN), is_glass };
            let [x, y, z, w, h, d] = std::array::from_fn(|at| words[2 + at].parse::<f64>().unwrap());
            let holds = |cell: &IVec3| {
                (cell.as_dvec3() + 0.5 - glam::dvec3(x, y, z)).abs().cmplt(glam::dvec3(w, d, h) / 2.0).all()
            };
            for cell in grid().filter(holds) {
                let fillings = cells.entry(cell).or_default();
                if words[0] == "sub" {
                    fillings.retain(|filling| !filling.is_solid);
                } else {
                    fillings.push(filling.clone());
                }
            }
        }
        let solid = cells.iter().filter(|(_, fillings)| fillings.iter().any(|filling| filling.is_solid));
        Self { solid: solid.map(|(cell, _)| *cell).collect(), visible: visible_faces(&cells), movers }
    }

    pub fn floors(&self) -> HashSet<IVec3> {
        self.solid.iter().copied().filter(|cell| !self.solid.contains(&(cell + IVec3::Z))).collect()
    }
}

/// With a layer of empty cells around it.
fn grid() -> impl Iterator<Item = IVec3> {
    let along = || -1..=SIDE;
    along().flat_map(move |x| along().flat_map(move |y| along().map(move |z| IVec3::new(x, y, z))))
}

/// From each cell that an eye can be in or look through: the last opaque box that begins there, and glass over it.
fn visible_faces(cells: &HashMap<IVec3, Vec<Filling>>) -> HashSet<VisibleFace> {
    let fillings = |cell: IVec3| cells.get(&cell).into_iter().flatten().filter(|filling| filling.is_drawn);
    let mut faces = HashSet::new();
    for from in grid().filter(|cell| fillings(*cell).all(|filling| filling.is_glass || !filling.is_solid)) {
        for toward in IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let begins = |filling: &&Filling| fillings(from).all(|here| here.line != filling.line);
            let beginning = || fillings(from + toward).filter(begins).rev();
            let opaque = beginning().find(|filling| !filling.is_glass);
            for shown in opaque.into_iter().chain(beginning().next()) {
                faces.insert(VisibleFace { from, toward, picture: shown.picture.clone() });
            }
        }
    }
    faces
}
