//! What is left of a creature that has burst. Each lies about its origin, and is about half a unit long.

use glam::Vec3;

use crate::{
    field::smoothstep,
    models::{
        design::{ModelDesign, design},
        mesh::{Mesh, Smoothing},
        paints::*,
        surface::Paint::{self, Baked},
    },
    paint::{Texel, palette::*},
};

const MEAT: Paint = Baked(|spot| {
    let fat = smoothstep(0.35, 0.6, spot.at.warped(3.0, 6).streaks(14, 4));
    Texel {
        gloss: 0.8,
        ..flesh(spot, CRIMSON, 0.48).stained(HIDE, 0.8, 0.6 * fat).stained(BLOOD, 0.15, spot.at.patches(9, 0.3))
    }
});
const BLOODIED: Paint = Baked(|spot| Texel::new(BONE, 0.75, 0.0).stained(BLOOD, 0.3, spot.at.patches(9, 0.35)));

pub const ALL: &[ModelDesign] = &[design("meat", 64, meat), design("bone", 64, bone), design("scrap", 64, scrap)];

fn meat(mesh: &mut Mesh) -> &mut Mesh {
    let lump = [
        [0.03, 0.0, -0.24, 0.08, 0.05],
        [-0.02, 0.02, -0.1, 0.3, 0.2],
        [0.03, 0.0, 0.1, 0.24, 0.17],
        [-0.05, -0.02, 0.24, 0.1, 0.06],
    ];
    mesh.paint(MEAT)
        .sweep(&lump, 5, Smoothing::Smooth)
        .paint(BLOODIED)
        .horn(&[[0.0, 0.03, 0.0], [0.16, 0.1, 0.1], [0.2, 0.06, 0.26]], 0.06)
}

fn bone(mesh: &mut Mesh) -> &mut Mesh {
    let shaft = [
        [0.0, 0.0, -0.3, 0.14, 0.09],
        [0.0, 0.0, -0.2, 0.06, 0.06],
        [0.0, 0.0, 0.2, 0.06, 0.06],
        [0.02, 0.0, 0.32, 0.0, 0.0],
    ];
    mesh.paint(BLOODIED).sweep(&shaft, 5, Smoothing::Smooth);
    mesh.paint(MEAT).sweep(
        &[[0.0, 0.0, -0.12, 0.08, 0.08], [0.02, 0.0, 0.0, 0.19, 0.15], [0.0, 0.0, 0.14, 0.09, 0.08]],
        5,
        Smoothing::Smooth,
    )
}

fn scrap(mesh: &mut Mesh) -> &mut Mesh {
    let sheet = [[0.04, -0.04, -0.24, 0.1, 0.03], [0.0, 0.04, -0.04, 0.34, 0.04], [-0.03, -0.04, 0.22, 0.22, 0.03]];
    mesh.paint(Baked(|spot| panelled(spot, metal(spot, STEEL, 0.6)).stained(SOOT, 0.2, spot.at.patches(9, 0.4))))
        .sweep(&sheet, 4, Smoothing::Flat);
    mesh.paint(COPPER).lathe([-0.2, -0.02, 0.0], Vec3::X, 5, &[[0.0, 0.09], [0.44, 0.09]])
}
