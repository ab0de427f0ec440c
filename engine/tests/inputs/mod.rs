//! Inputs that the document's and the world's tests share.

use std::{
    env,
    path::{Path, PathBuf},
};

use fastrand::Rng;
use ozone_engine::{
    document::{Document, Edit, Line},
    world::WORLD_FILE,
};

pub fn is_long() -> bool {
    env::var("OZONE_LONG").is_ok_and(|value| value == "1")
}

/// A generator for each of `count` seeds, or for 25 times as many under `OZONE_LONG=1`.
pub fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    (0..if is_long() { 25 * count } else { count }).map(Rng::with_seed)
}

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// The world files by other authors, where they lie beside the repository.
pub fn real_worlds() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/upstream/GameData/Worlds");
    let Ok(worlds) = folder.read_dir() else {
        println!("skipped: there are no real worlds at {}", folder.display());
        return Vec::new();
    };
    worlds.map(|world| world.unwrap().path().join(WORLD_FILE)).collect()
}

/// The real Quake levels, where they lie beside the repository.
pub fn quake_levels() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/quake");
    let Ok(episodes) = folder.join("librequake/lq1/maps/src").read_dir() else {
        println!("skipped: there are no Quake levels at {}", folder.display());
        return Vec::new();
    };
    let folders = episodes.map(|episode| episode.unwrap().path()).chain([folder.join("id")]);
    let files = folders.flat_map(|folder| folder.read_dir().unwrap()).map(|file| file.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "map")).collect()
}

/// One line for each statement, in the order of `Kind`, with every positional value given.
pub const EVERY_STATEMENT: [&str; 38] = [
    "add box 1 2 3 4 5 6 7 8",
    "sub cyl 1 2 3 4 5 6 7 8 9",
    "intersect sph 1 2 3 4 5",
    "deresc pyr 1 2 3 4 5 6 7",
    "pln 1 2 3 4 5 6 7",
    "hull 0 0 0 4 0 0 0 4 0 0 0 4",
    "skybox sky.png 1 2 3 4 5",
    "heightmap hills.png grass.png 1 2 3 4 5 6 7",
    "terrainPatch hills 1 2",
    "playerstart 1 2 3 4",
    "pickup health 1 2 3 4",
    "npc Walker 1 2 3 4",
    "light point 1 2 3 4 5 6 7 8 9 1 1",
    "light spot 1 2 3 4 5 6 7 8 9 10 11 12 13 14 1 1",
    "light directional 1 2 3 4 5 6 7 1 1",
    "zone sky 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19",
    "portal Elsewhere 1 2 3 4 5 6 7 8 9 1",
    "trigger alarm 1 2 3 4 5 6",
    "Mesh.Static tree.glb 1 2 3 4 5",
    "Mesh.Skeletal wolf.glb 1 2 3 4 5",
    "ParticleEmitter fire 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21",
    "PathNode gate 1 2 3 4",
    "WindZone 1 2 3 4 5 6 7 8 9 10 11",
    "emitter music 1 2 3",
    "door door.glb 1 2 3 4",
    "mover gate 1 2 3",
    "relay count 1 2 3",
    "objective goal 1 2 3",
    "teleporter roof 1 2 3 4 5 6",
    "destination roof 1 2 3 4",
    "push 1 2 3 4 5 6 7 8 9",
    "hurt 1 2 3 4 5 6 7",
    "shooter 1 2 3 4 5 6",
    "prefab gate",
    "end",
    "instance gate 1 2 3 4",
    "levelinfo 1 2 3 1 5 6 1 cap.png side.png",
    "particles snow 1 2 3 4 5 6 7",
];

/// The line with a few of the slips and oddities that an author or an exporter can put in.
pub fn mutated(random: &mut Rng, line: &str) -> String {
    const NUMBERS: &str = "0 -0 -1 3 0.5 1e-4 0.001 1e-30 65536 -65536 65537 3e38 -3e38 1e99 nan inf 1,5 4x";
    const WORDS: &str = "\" \"\" # = ( ) é \u{a0} sub once tex= tex=\"a\" glow=(1, pan=1,2 flags=-1 flags=16640 \
                         facepy_alpha=0 face(1,1,0)_tex=a face_ uv=world pitch=1e30 roll=0.001 scale=0 name=a";
    let mut tokens: Vec<String> = line.split(' ').map(str::to_owned).collect();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..tokens.len());
        let [number, word] = [NUMBERS, WORDS].map(|all| pick(random, &Vec::from_iter(all.split(' '))).to_owned());
        match random.u8(..10) {
            0 => tokens[at].clear(),
            1 => tokens[at] += &word,
            2 => tokens[at].insert_str(0, &word),
            3 => tokens.insert(at, word),
            4 | 5 => tokens.push(word),
            _ => tokens[at] = number,
        }
    }
    tokens.join(" ")
}

/// Up to three replacements, insertions, removals and moves, which may name the same lines.
pub fn random_edit(random: &mut Rng, document: &Document, new_text: impl Fn(&mut Rng) -> String) -> Edit {
    let mut edit = Edit::default();
    for _ in 0..pick(random, &[1, 1, 2, 3]) {
        let [line, anchor] = [(); 2].map(|()| document.lines().get(random.usize(..=document.lines().len())));
        let anchor = anchor.map(Line::id);
        match (line.map(Line::id), random.u8(..4)) {
            (Some(line), 0) => edit.replace(line, &new_text(random)),
            (Some(line), 1) => edit.remove(line),
            (Some(line), 2) => edit.relocate(line, anchor),
            _ => edit.insert(anchor, &new_text(random)),
        };
    }
    edit
}
