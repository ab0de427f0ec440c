//! Pickups, about their centres, and the stock door.

use glam::{Vec3, dvec2};

use super::{
    design::{ModelDesign, design},
    mesh::{Mesh, Smoothing},
    paints::*,
    surface::{
        Paint::{self, Baked, BakedUnlit, Tiled},
        PaintPoint,
    },
};
use crate::{
    field::smoothstep,
    paint::{Texel, palette::*, shapes::*},
};

pub const ALL: &[ModelDesign] = &[
    design("HealthVial", 64, |mesh| flask(mesh, BakedUnlit(|spot| potion(spot, BLOOD)), 0.36)),
    design("ManaVial", 64, |mesh| flask(mesh, BakedUnlit(|spot| potion(spot, SAPPHIRE)), 0.28)),
    design("ManaTonic", 64, |mesh| flask(mesh, BakedUnlit(|spot| potion(spot, SAPPHIRE)), 0.52)),
    design("EnergyCrystal", 64, crystal),
    design("Medkit", 128, medkit),
    design("Coin", 128, coin),
    design("Key", 64, |mesh| key(mesh, Baked(|spot| metal(spot, GOLD, 0.68)), RUBY)),
    design("RedKey", 64, |mesh| key(mesh, BakedUnlit(|spot| metal(spot, BLOOD, 0.62)), RUBY)),
    design("BlueKey", 64, |mesh| key(mesh, BakedUnlit(|spot| metal(spot, SAPPHIRE, 0.55)), ICE)),
    design("GreenKey", 64, |mesh| {
        key(mesh, BakedUnlit(|spot| metal(spot, LIME, 0.42)), BakedUnlit(|spot| gem(spot, LIME)))
    }),
    design("GoldKey", 64, |mesh| {
        key(mesh, BakedUnlit(|spot| metal(spot, GOLD, 0.62)), BakedUnlit(|spot| gem(spot, GOLD)))
    }),
    design("SilverKey", 64, |mesh| {
        key(mesh, BakedUnlit(|spot| metal(spot, STEEL, 0.78)), BakedUnlit(|spot| gem(spot, HULL)))
    }),
    design("Ammo", 128, ammo),
    design("Powerup", 64, powerup),
    design("PistonPart", 64, piston),
    design("Armor", 128, armour),
    design("Helmet", 128, helmet),
];

fn potion(spot: PaintPoint, ramp: Ramp) -> Texel {
    let glint = smoothstep(0.9, 0.96, spot.normal.abs().dot(glam::dvec3(0.55, 0.45, 0.7)))
        * smoothstep(0.0, 0.1, spot.normal.y);
    Texel::lit(ramp, 0.48 + 0.9 * spot.position.y + 0.1 * spot.at.noise(16))
        .glowing(HULL, 0.62, smoothstep(0.05, 0.07, spot.position.y))
        .glowing(HULL, 1.0, glint)
}

fn flask(mesh: &mut Mesh, liquid: Paint, width: f32) -> &mut Mesh {
    let profile =
        [(-0.3, 0.55 * width), (-0.2, 0.95 * width), (-0.08, width), (0.04, 0.75 * width), (0.13, 0.12), (0.27, 0.1)];
    mesh.paint(liquid).sweep(&profile.map(|(y, width)| [0.0, y, 0.0, width, width]), 10, Smoothing::Smooth);
    mesh.paint(BRASS).hoop([0.0, 0.24, 0.0], Vec3::Y, 8, 0.16, [0.05, 0.04]).rod(
        [0.0, -0.33, 0.0],
        [0.0, -0.28, 0.0],
        0.7 * width,
    );
    mesh.paint(WALNUT).lathe([0.0, 0.26, 0.0], Vec3::Y, 7, &[[0.0, 0.09], [0.1, 0.12]])
}

fn crystal(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(AMETHYST).lathe([0.0; 3], Vec3::Y, 6, &[[-0.38, 0.0], [-0.12, 0.24], [0.2, 0.28], [0.48, 0.0]]);
    mesh.paint(BRASS).hoop([0.0, -0.1, 0.0], Vec3::Y, 6, 0.31, [0.07, 0.04]);
    mesh.around(Vec3::Y, 3, |mesh| mesh.paint(ICE).bar([0.0, -0.1, 0.14], [0.0, 0.2, 0.32], [0.08; 2], [0.0; 2]))
}

fn medkit(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Baked(|spot| cut(enamel(spot, BONE, 0.85), 0.6 * spot.within([-0.008, 0.008], [-1.0, 1.0]))))
        .block([0.0; 3], [0.7, 0.48, 0.26]);
    mesh.paint(BakedUnlit(|_| Texel::lit(LIME, 0.48)))
        .block([0.0; 3], [0.32, 0.1, 0.28])
        .block([0.0; 3], [0.1, 0.32, 0.282]);
    mesh.paint(RUBBER).rod([-0.13, 0.31, 0.0], [0.13, 0.31, 0.0], 0.05);
    mesh.both_sides(|mesh| {
        mesh.paint(GUNMETAL).block([0.28, 0.0, 0.0], [0.07, 0.5, 0.285]).block([0.13, 0.27, 0.0], [0.035, 0.1, 0.05])
    })
}

fn coin(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Baked(|spot| {
        let stamp = smoothstep(-1.5, 1.5, tower(dvec2(spot.position.x, -spot.position.y) * 230.0));
        metal(spot, GOLD, 0.55 + 0.25 * stamp).raised(1.5 * stamp)
    }));
    mesh.lathe(
        [0.0; 3],
        Vec3::Z,
        14,
        &[[-0.02, 0.41], [-0.035, 0.43], [-0.035, 0.48], [0.035, 0.48], [0.035, 0.43], [0.02, 0.41]],
    )
}

/// The coloured ones are unlit, so that no lamp can make one look like another.
fn key(mesh: &mut Mesh, body: Paint, stone: Paint) -> &mut Mesh {
    mesh.paint(body).hoop([0.0, 0.27, 0.0], Vec3::Z, 8, 0.36, [0.07, 0.06]);
    mesh.lathe([0.0; 3], Vec3::Y, 8, &[[-0.44, 0.07], [0.0, 0.07], [0.03, 0.13], [0.06, 0.07], [0.11, 0.09]]);
    mesh.block([0.11, -0.37, 0.0], [0.18, 0.07, 0.05]).block([0.09, -0.24, 0.0], [0.14, 0.07, 0.05]);
    mesh.paint(stone).lathe([0.0, 0.27, 0.0], Vec3::Z, 6, &[[-0.07, 0.08], [0.0, 0.22], [0.07, 0.08]])
}

fn ammo(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Baked(|spot| {
        let band = spot.within([-1.0, 1.0], [-0.17, -0.08]);
        panelled(spot, enamel(spot, MOSS, 0.42)).stained(SOOT, 0.2, band).stained(
            GOLD,
            0.7,
            band * stripes(spot.position.x + spot.position.y, 0.1),
        )
    }));
    mesh.block([0.0, -0.12, 0.0], [0.62, 0.32, 0.3]).paint(GUNMETAL).block([0.0, 0.03, 0.0], [0.65, 0.04, 0.33]);
    mesh.paint(Baked(|spot| if spot.position.y > 0.22 { metal(spot, RUST, 0.75) } else { metal(spot, GOLD, 0.62) }));
    mesh.row([0.135, 0.0, 0.0], 4, |mesh| {
        mesh.lathe([-0.2, 0.04, 0.0], Vec3::Y, 7, &[[0.0, 0.1], [0.15, 0.1], [0.18, 0.075], [0.24, 0.065], [0.31, 0.0]])
    })
}

fn powerup(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(EMBER).ball([0.0; 3], [0.34; 3]).paint(BRASS).hoop([0.0; 3], Vec3::Z, 12, 0.6, [0.07, 0.05]);
    mesh.around(Vec3::Z, 8, |mesh| mesh.paint(RUBY).bar([0.0, 0.29, 0.0], [0.0, 0.48, 0.0], [0.1, 0.05], [0.0; 2]))
}

fn piston(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(STEEL_PLATE).lathe([0.0; 3], Vec3::Y, 10, &[[0.1, 0.36], [0.36, 0.36], [0.39, 0.3]]);
    mesh.paint(BRASS).row([0.0, 0.07, 0.0], 2, |mesh| mesh.hoop([0.0, 0.24, 0.0], Vec3::Y, 10, 0.39, [0.03, 0.03]));
    mesh.paint(GUNMETAL).block([0.0, -0.05, 0.0], [0.1, 0.34, 0.07]).hoop(
        [0.0, -0.3, 0.0],
        Vec3::Z,
        8,
        0.26,
        [0.1, 0.06],
    )
}

fn armour(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Baked(|spot| {
        let badge = smoothstep(-1.5, 1.5, tower(dvec2(spot.position.x, 0.06 - spot.position.y) * 260.0))
            * smoothstep(0.3, 0.5, spot.normal.z.abs());
        metal(spot, STEEL, 0.62).stained(GOLD, 0.6, badge).raised(badge)
    }));
    let rings = [(-0.36, 0.48, 0.32), (-0.22, 0.4, 0.26), (-0.06, 0.54, 0.38), (0.2, 0.58, 0.38), (0.3, 0.32, 0.24)];
    mesh.sweep(&rings.map(|(y, width, depth)| [0.0, y, 0.0, width, depth]), 8, Smoothing::Flat);
    mesh.paint(RUBBER)
        .rod([0.0, 0.3, 0.0], [0.0, 0.34, 0.0], 0.22)
        .paint(Baked(|spot| panelled(spot, enamel(spot, AZURE, 0.6))));
    mesh.both_sides(|mesh| {
        mesh.sweep(
            &[[0.39, 0.1, 0.0, 0.16, 0.3], [0.35, 0.24, 0.0, 0.25, 0.33], [0.3, 0.32, 0.0, 0.12, 0.2]],
            6,
            Smoothing::Flat,
        )
    })
}

fn helmet(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Baked(|spot| {
        let opening = spot.mark([0.09, 0.03], [0.1, 0.028]).max(spot.mark([0.0, -0.12], [0.028, 0.16]));
        cut(metal(spot, STEEL, 0.62).stained(GOLD, 0.55, spot.within([-1.0, 1.0], [0.08, 0.115])), 1.3 * opening)
    }));
    mesh.lathe([0.0; 3], Vec3::Y, 10, &[[-0.25, 0.48], [-0.15, 0.42], [0.08, 0.44], [0.19, 0.34], [0.26, 0.12]]);
    mesh.paint(Baked(|spot| cloth(spot, AZURE, 0.62))).slab(
        0.0,
        0.06,
        &[[0.17, 0.18], [0.16, 0.36], [-0.05, 0.41], [-0.28, 0.28], [-0.22, 0.08]],
    )
}

/// It stands on its origin.
pub fn door(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Tiled("Base/planks", 4.0)).bar([0.0; 3], [0.0, 5.0, 0.0], [4.0, 0.3], [4.0, 0.3]);
    mesh.paint(OLD_IRON).row([0.0, 1.9, 0.0], 3, |mesh| {
        mesh.block([0.0, 0.6, 0.0], [4.0, 0.36, 0.38])
            .row([0.8, 0.0, 0.0], 5, |mesh| mesh.bar([-1.6, 0.6, -0.23], [-1.6, 0.6, 0.23], [0.12; 2], [0.12; 2]))
    });
    mesh.paint(Baked(|spot| {
        cut(
            metal(spot, GOLD, 0.5),
            1.3 * f64::from(spot.position.x.abs() < 0.05 && (spot.position.y - 1.8).abs() < 0.15),
        )
    }));
    mesh.detail(2.0).rod([0.0, 1.8, -0.22], [0.0, 1.8, 0.22], 0.6)
}
