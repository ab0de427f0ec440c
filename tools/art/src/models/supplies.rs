//! The shooter's ammunition, health, armour and power-ups, about their centres, and what its guns throw.

use glam::{Affine3A, Vec3};

use super::{
    arsenal::{BLUED, OLIVE, hazard},
    design::{ModelDesign, design},
    mesh::{Mesh, Smoothing},
    paints::*,
    surface::{
        Paint::{self, Baked, BakedUnlit},
        PaintPoint,
    },
};
use crate::paint::{Texel, palette::*};

pub const ITEMS: &[ModelDesign] = &[
    design("Bullets", 128, bullets),
    design("Shells", 128, shells),
    design("Rockets", 128, rockets),
    design("Cells", 128, cells),
    design("HealthSmall", 64, health_small),
    design("HealthPack", 128, health_pack),
    design("MegaHealth", 128, mega_health),
    design("ArmorShard", 64, shard),
    design("LightArmor", 128, |mesh| cuirass(mesh, Baked(|spot| plate(spot, LIME, 0.36)), 0)),
    design("MediumArmor", 128, |mesh| cuirass(mesh, Baked(|spot| plate(spot, GOLD, 0.62)), 1)),
    design("HeavyArmor", 128, |mesh| cuirass(mesh, Baked(|spot| plate(spot, BLOOD, 0.4)), 3)),
    design("Overdrive", 128, overdrive),
    design("Aegis", 128, aegis),
    design("Rebreather", 128, rebreather),
];

/// They fly along +Z.
pub const PROJECTILES: &[ModelDesign] =
    &[design("grenade", 64, grenade), design("rocket", 64, rocket), design("bolt", 64, bolt), design("hook", 64, hook)];

const CROSS: Paint = BakedUnlit(|_| Texel::lit(LIME, 0.52));
const WHITE_ENAMEL: Paint = Baked(|spot| panelled(spot, enamel(spot, BONE, 0.9)));

fn plate(spot: PaintPoint, ramp: Ramp, tone: f64) -> Texel {
    panelled(spot, metal(spot, ramp, tone))
}

/// An open box whose rim is at the origin's height.
fn tray(mesh: &mut Mesh, paint: Paint, [width, height, depth]: [f32; 3]) -> &mut Mesh {
    mesh.paint(paint).block([0.0, -height / 2.0, 0.0], [width, height, depth]);
    mesh.paint(GUNMETAL).block([0.0, -0.01, 0.0], [width + 0.04, 0.06, depth + 0.04])
}

fn bullets(mesh: &mut Mesh) -> &mut Mesh {
    tray(mesh, OLIVE, [0.84, 0.42, 0.36]).paint(Baked(hazard)).block([0.0, -0.22, 0.0], [0.5, 0.12, 0.372]);
    mesh.paint(Baked(|spot| if spot.position.y > 0.27 { metal(spot, RUST, 0.8) } else { metal(spot, GOLD, 0.68) }));
    mesh.row([0.155, 0.0, 0.0], 5, |mesh| {
        mesh.lathe([-0.31, 0.0, 0.0], Vec3::Y, 7, &[[0.0, 0.125], [0.22, 0.125], [0.27, 0.085], [0.42, 0.0]])
    })
}

fn shells(mesh: &mut Mesh) -> &mut Mesh {
    let carton = Baked(|spot| {
        panelled(spot, enamel(spot, CRIMSON, 0.58)).stained(BONE, 0.85, spot.within([-1.0, 1.0], [-0.24, -0.14]))
    });
    tray(mesh, carton, [0.78, 0.36, 0.44]);
    mesh.paint(Baked(|spot| if spot.position.y > 0.2 { metal(spot, GOLD, 0.7) } else { metal(spot, BLOOD, 0.48) }));
    mesh.row([0.0, 0.0, 0.19], 2, |mesh| {
        mesh.row([0.18, 0.0, 0.0], 4, |mesh| {
            mesh.lathe([-0.27, 0.0, -0.095], Vec3::Y, 7, &[[0.0, 0.14], [0.28, 0.14], [0.3, 0.165]])
        })
    })
}

fn rockets(mesh: &mut Mesh) -> &mut Mesh {
    let upright = |x: f32| {
        Affine3A::from_translation(Vec3::new(x, 0.04, 0.0)) * Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2)
    };
    mesh.copies([-0.27, 0.0, 0.27].map(upright), missile);
    mesh.paint(Baked(hazard)).block([0.0, -0.05, 0.0], [0.84, 0.14, 0.28]);
    mesh.paint(GUNMETAL).block([0.0, -0.42, 0.0], [0.9, 0.12, 0.4])
}

fn cells(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(DARK_SHELL).row([0.0, 0.56, 0.0], 2, |mesh| mesh.block([0.0, -0.28, 0.0], [0.78, 0.16, 0.34]));
    mesh.row([0.24, 0.0, 0.0], 3, |mesh| {
        mesh.paint(PLASMA).rod([-0.24, -0.2, 0.0], [-0.24, 0.2, 0.0], 0.17);
        mesh.paint(COPPER).rod([-0.24, 0.36, 0.0], [-0.24, 0.44, 0.0], 0.11);
        mesh.paint(SHELL).hoop([-0.24, 0.0, 0.0], Vec3::Y, 8, 0.21, [0.06, 0.03])
    })
}

/// It shows on the front and the back of something `depth` thick.
fn cross(mesh: &mut Mesh, size: f32, depth: f32) -> &mut Mesh {
    mesh.block([0.0; 3], [size, size / 3.0, depth]).block([0.0; 3], [size / 3.0, size, depth + 0.004])
}

fn health_small(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(WHITE_ENAMEL).lathe([0.0; 3], Vec3::Y, 8, &[[-0.24, 0.38], [0.2, 0.38], [0.28, 0.2]]);
    mesh.paint(GUNMETAL).rod([0.0, 0.28, 0.0], [0.0, 0.38, 0.0], 0.22).rod([0.0, -0.3, 0.0], [0.0, -0.22, 0.0], 0.42);
    mesh.paint(CROSS).around(Vec3::Y, 4, |mesh| {
        mesh.copies([Affine3A::from_translation(Vec3::Z * 0.16)], |mesh| cross(mesh, 0.22, 0.08))
    })
}

fn health_pack(mesh: &mut Mesh) -> &mut Mesh {
    cross(mesh.paint(WHITE_ENAMEL).block([0.0; 3], [0.92, 0.66, 0.42]).paint(CROSS), 0.46, 0.44);
    mesh.paint(RUBBER).rod([-0.17, 0.43, 0.0], [0.17, 0.43, 0.0], 0.07);
    mesh.both_sides(|mesh| {
        mesh.paint(OLIVE).block([0.4, 0.0, 0.0], [0.16, 0.7, 0.46]).block([0.17, 0.37, 0.0], [0.05, 0.14, 0.07])
    })
}

fn mega_health(mesh: &mut Mesh) -> &mut Mesh {
    cross(mesh.paint(BakedUnlit(|spot| gem(spot, LIME))), 0.8, 0.28);
    mesh.paint(WHITE_ENAMEL).hoop([0.0; 3], Vec3::Z, 8, 1.12, [0.2, 0.11]);
    mesh.paint(BRASS).around(Vec3::Z, 4, |mesh| mesh.block([0.0, 0.5, 0.0], [0.3, 0.22, 0.3]))
}

/// A heater shield that faces Z.
fn shield(mesh: &mut Mesh, size: f32, thickness: f32) -> &mut Mesh {
    let outline = [[-0.42, 0.4], [-0.38, -0.1], [0.0, -0.55], [0.38, -0.1], [0.42, 0.4], [0.0, 0.52]];
    mesh.copies([Affine3A::from_rotation_y(std::f32::consts::FRAC_PI_2)], |mesh| {
        mesh.slab(0.0, thickness, &outline.map(|point| point.map(|along| along * size)))
    })
}

fn shard(mesh: &mut Mesh) -> &mut Mesh {
    shield(mesh.paint(Baked(|spot| plate(spot, STEEL, 0.7))), 0.56, 0.1);
    shield(mesh.paint(BakedUnlit(|spot| gem(spot, SAPPHIRE))), 0.3, 0.14)
}

/// Heavier ones have more `spikes` on each shoulder.
fn cuirass(mesh: &mut Mesh, paint: Paint, spikes: u8) -> &mut Mesh {
    let chest = [(-0.12, 0.58, 0.42), (0.08, 0.76, 0.54), (0.34, 0.78, 0.48), (0.46, 0.44, 0.32)];
    mesh.paint(paint).sweep(&chest.map(|(y, width, depth)| [0.0, y, 0.0, width, depth]), 8, Smoothing::Flat);
    mesh.paint(STEEL_PLATE).row([0.0, -0.13, 0.0], 3, |mesh| {
        mesh.sweep(&[[0.0, -0.25, 0.0, 0.6, 0.44], [0.0, -0.11, 0.0, 0.52, 0.36]], 8, Smoothing::Flat)
    });
    mesh.paint(BLACKED).hoop([0.0, 0.49, 0.0], Vec3::Y, 8, 0.36, [0.1, 0.05]);
    mesh.paint(ICE).block([0.0, 0.18, 0.0], [0.12, 0.16, 0.56]);
    mesh.both_sides(|mesh| {
        let pauldron = [[0.55, 0.16, 0.0, 0.2, 0.4], [0.5, 0.36, 0.0, 0.36, 0.46], [0.42, 0.5, 0.0, 0.18, 0.28]];
        mesh.paint(paint).sweep(&pauldron, 6, Smoothing::Flat).paint(STEEL_PLATE);
        for spike in (0..spikes).map(f32::from) {
            let (x, y) = (0.44 + 0.09 * spike, 0.48 - 0.09 * spike);
            mesh.bar([x, y, 0.0], [x + 0.08 + 0.06 * spike, y + 0.24 - 0.06 * spike, 0.0], [0.1; 2], [0.0; 2]);
        }
        mesh
    })
}

/// A bolt of lightning in a spiked ring.
fn overdrive(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(AMETHYST).around(Vec3::Z, 2, |mesh| {
        mesh.copies([Affine3A::from_rotation_y(std::f32::consts::FRAC_PI_2)], |mesh| {
            mesh.slab(0.0, 0.2, &[[-0.28, -0.1], [0.06, -0.1], [0.2, 0.72]])
        })
    });
    mesh.paint(BLUED).hoop([0.0; 3], Vec3::Z, 12, 1.0, [0.12, 0.09]);
    mesh.paint(AETHER).around(Vec3::Z, 6, |mesh| mesh.bar([0.48, 0.0, 0.0], [0.7, 0.0, 0.0], [0.12; 2], [0.0; 2]))
}

fn aegis(mesh: &mut Mesh) -> &mut Mesh {
    shield(mesh.paint(BakedUnlit(|spot| gem(spot, GOLD))), 1.2, 0.14);
    shield(mesh.paint(Baked(|spot| plate(spot, HULL, 0.85))), 0.9, 0.2);
    mesh.paint(EMBER).lathe([0.0; 3], Vec3::Z, 6, &[[-0.2, 0.1], [0.0, 0.42], [0.2, 0.1]]);
    mesh.paint(BRASS).both_sides(|mesh| {
        mesh.row([-0.03, -0.19, 0.0], 3, |mesh| mesh.bar([0.46, 0.3, 0.0], [0.86, 0.58, 0.0], [0.2, 0.08], [0.0; 2]))
    })
}

/// Two bottles, with a mask before them.
fn rebreather(mesh: &mut Mesh) -> &mut Mesh {
    mesh.both_sides(|mesh| {
        let bottle = [[-0.5, 0.2], [-0.44, 0.34], [0.28, 0.34], [0.42, 0.14]];
        mesh.paint(Baked(|spot| enamel(spot, WATER, 0.62))).lathe([0.19, 0.0, -0.1], Vec3::Y, 8, &bottle);
        mesh.paint(BRASS).rod([0.19, 0.42, -0.1], [0.19, 0.56, -0.1], 0.11);
        mesh.paint(BakedUnlit(|spot| glow(spot, LIME))).rod([0.12, 0.16, 0.28], [0.13, 0.16, 0.35], 0.16);
        mesh.paint(GUNMETAL).rod([0.1, -0.1, 0.26], [0.24, -0.2, 0.38], 0.17)
    });
    mesh.paint(Baked(hazard)).block([0.0, -0.25, -0.1], [0.76, 0.12, 0.38]);
    mesh.paint(RUBBER).ball([0.0, 0.08, 0.18], [0.5, 0.58, 0.34])
}

fn grenade(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(OLIVE).lathe([0.0; 3], Vec3::Z, 8, &[[-0.22, 0.2], [-0.16, 0.3], [0.12, 0.3], [0.24, 0.14]]);
    mesh.paint(EMBER).hoop([0.0; 3], Vec3::Z, 8, 0.33, [0.1, 0.03])
}

fn missile(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Baked(|spot| if spot.uv.y > 0.66 { metal(spot, BLOOD, 0.45) } else { metal(spot, BONE, 0.75) }));
    mesh.lathe([0.0; 3], Vec3::Z, 8, &[[-0.4, 0.14], [-0.3, 0.2], [0.2, 0.2], [0.34, 0.15], [0.48, 0.0]]);
    mesh.paint(GUNMETAL).around(Vec3::Z, 4, |mesh| mesh.slab(0.0, 0.02, &[[-0.42, 0.07], [-0.12, 0.09], [-0.42, 0.19]]))
}

fn rocket(mesh: &mut Mesh) -> &mut Mesh {
    missile(mesh).paint(EMBER).lathe([0.0; 3], Vec3::Z, 6, &[[-0.62, 0.0], [-0.46, 0.16], [-0.4, 0.12]])
}

fn bolt(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(EMBER).lathe([0.0; 3], Vec3::Z, 4, &[[-0.5, 0.0], [0.12, 0.16], [0.32, 0.0]])
}

/// It tumbles about X.
fn hook(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(LEATHER).rod([0.0, -0.1, -0.5], [0.0, -0.1, -0.15], 0.09);
    let blade = [
        [0.0, -0.1, -0.15, 0.07, 0.07],
        [0.0, -0.18, 0.2, 0.1, 0.1],
        [0.0, -0.04, 0.42, 0.11, 0.13],
        [0.0, 0.2, 0.4, 0.1, 0.12],
        [0.0, 0.32, 0.22, 0.07, 0.08],
        [0.0, 0.28, 0.0, 0.0, 0.0],
    ];
    mesh.paint(Baked(|spot| metal(spot, STEEL, 0.85))).sweep(&blade, 4, Smoothing::Flat)
}
