//! Stand-ins for missing art, chosen by the words in its name so that a world without its files is still readable.

use std::{f32::consts::TAU, sync::Arc};

use glam::{Vec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};

use super::{Image, Model, ModelPart, ModelVertex};

#[derive(Clone, Copy)]
enum Pattern {
    Clear,
    Grain,
    Blocks,
    Planks,
}

const LOOKS: &[(&[&str], [u8; 3], Pattern)] = &[
    (&["evening", "night", "dusk"], [112, 88, 116], Pattern::Clear),
    (&["sky", "cloud"], [138, 176, 220], Pattern::Clear),
    (&["water", "river"], [62, 112, 160], Pattern::Grain),
    (&["lava", "fire"], [226, 98, 34], Pattern::Grain),
    (&["acid", "slime"], [126, 196, 52], Pattern::Grain),
    (&["pine", "tree", "leaf", "needle", "palm", "bush"], [58, 104, 62], Pattern::Grain),
    (&["grass", "moss", "jungle"], [92, 132, 70], Pattern::Grain),
    (&["snow", "frost"], [222, 230, 238], Pattern::Grain),
    (&["sand", "desert"], [204, 178, 128], Pattern::Grain),
    (&["dirt", "mud", "ground"], [124, 100, 74], Pattern::Grain),
    (&["rock", "cliff"], [134, 130, 124], Pattern::Grain),
    (&["wood", "plank", "crate"], [146, 108, 70], Pattern::Planks),
    (&["metal", "tech", "industrial"], [126, 136, 146], Pattern::Planks),
    (&["stone", "brick"], [170, 158, 138], Pattern::Blocks),
];

fn has_word(path: &str, words: &[&str]) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
    words.iter().any(|word| name.contains(word))
}

fn random_for(path: &str) -> fastrand::Rng {
    fastrand::Rng::with_seed(path.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into())))
}

pub fn image(path: &str) -> Image {
    let mut random = random_for(path);
    let grey = random.u8(130..180);
    let other = ([0; 3].map(|_| grey + random.u8(0..24)), Pattern::Blocks);
    let (colour, pattern) = LOOKS.iter().find(|look| has_word(path, look.0)).map_or(other, |look| (look.1, look.2));
    Image::new(RgbaImage::from_fn(32, 32, |x, y| {
        let grain = 0.9 + 0.16 * random.f32();
        let shade = match pattern {
            Pattern::Clear => 1.0,
            Pattern::Blocks if y % 16 == 0 || (x + y / 16 * 16) % 32 == 0 => 0.7,
            Pattern::Planks if x % 16 == 0 => 0.7,
            _ => grain,
        };
        let [r, g, b] = colour.map(|channel| (f32::from(channel) * shade) as u8);
        Rgba([r, g, b, 255])
    }))
}

pub fn model(path: &str) -> Model {
    // Radius and height, from the ground up.
    const TREE: &[[f32; 2]] = &[[0.25, 0.0], [0.2, 1.6], [1.8, 1.4], [0.7, 3.6], [1.3, 3.4], [0.0, 7.0]];
    const BOULDER: &[[f32; 2]] = &[[0.0, 0.0], [0.8, 0.0], [1.0, 0.6], [0.6, 1.3], [0.0, 1.5]];
    const SLICES: u32 = 7;
    let (outline, look) = if has_word(path, &["pine", "tree", "palm"]) { (TREE, "tree") } else { (BOULDER, "rock") };
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for (ring, [radius, height]) in (0..).zip(outline) {
        for slice in 0..=SLICES {
            let turn = slice as f32 / SLICES as f32;
            let around = Vec2::from_angle(turn * TAU) * radius;
            let position = Vec3::new(around.x, *height, around.y);
            vertices.push(ModelVertex::new(position, Vec3::ZERO, Vec2::new(turn * 3.0, height / 2.0)));
            if ring > 0 && slice > 0 {
                let (above, below) = (ring * (SLICES + 1) + slice, (ring - 1) * (SLICES + 1) + slice);
                indices.extend([below - 1, above - 1, below, below, above - 1, above]);
            }
        }
    }
    let part = ModelPart {
        vertices,
        indices,
        image: Some(Arc::new(image(look))),
        tint: Vec4::ONE,
        is_two_sided: false,
        is_unlit: false,
    };
    Model::from_y_up(vec![part]).expect("the outlines above give finite triangles")
}
