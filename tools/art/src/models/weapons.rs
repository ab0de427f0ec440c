//! Weapons, as they lie in the world and as they are held. The origin is in the fist, and barrels are 0.1 above it.

use glam::Vec3;

use super::{
    design::{ModelDesign, design},
    mesh::{Mesh, Smoothing},
    paints::*,
    surface::{
        Paint::{self, Baked, BakedUnlit},
        PaintPoint,
    },
};
use crate::{
    field::smoothstep,
    paint::{Texel, palette::*},
};

pub const ALL: &[ModelDesign] = &[
    design("pistol_01", 256, pistol),
    design("automag", 256, automag),
    design("rifle_01", 256, rifle),
    design("shotgun_01", 256, shotgun),
    design("smg_01", 256, smg),
    design("flux_carbine", 256, flux_carbine),
    design("etheral_waver", 128, |mesh| blade(mesh, BakedUnlit(|spot| edged(spot, VIOLET)), 0.022)),
    design("selenite_blade", 128, |mesh| blade(mesh, BakedUnlit(|spot| edged(spot, CYAN)), 0.0)),
];

const SIGHT: Paint = BakedUnlit(|_| Texel::lit(LIME, 0.7));
pub const CHEQUERED: Paint = Baked(|spot| {
    let [rising, falling] = [1.0, -1.0].map(|lean| stripes(spot.position.y + lean * spot.position.z, 0.012));
    cut(
        Texel::new(WOOD, 0.42 + 0.06 * spot.at.noise(6), 0.0),
        0.4 * rising.max(falling) * smoothstep(2.0, 4.0, spot.edge),
    )
});

pub fn grip(mesh: &mut Mesh, paint: Paint) -> &mut Mesh {
    mesh.paint(paint)
        .slab(0.0, 0.05, &[[-0.075, -0.11], [0.005, -0.115], [0.045, 0.06], [-0.035, 0.06]])
        .paint(BLACKED);
    mesh.sweep(
        &[[0.0, -0.004, 0.03, 0.016, 0.007], [0.0, -0.002, 0.1, 0.016, 0.007], [0.0, 0.06, 0.125, 0.016, 0.007]],
        4,
        Smoothing::Flat,
    )
}

pub fn sights(mesh: &mut Mesh, height: f32, front: f32) -> &mut Mesh {
    mesh.paint(BLACKED).slab(
        0.0,
        0.008,
        &[
            [front - 0.012, height - 0.03],
            [front + 0.024, height - 0.03],
            [front, height + 0.01],
            [front - 0.012, height + 0.01],
        ],
    );
    mesh.paint(SIGHT).block([0.0, height + 0.004, front - 0.013], [0.005, 0.006, 0.002]);
    mesh.both_sides(|mesh| {
        mesh.paint(BLACKED).block([0.014, height - 0.004, -0.025], [0.014, 0.022, 0.014]);
        mesh.paint(SIGHT).block([0.013, height + 0.001, -0.033], [0.004, 0.004, 0.002])
    })
}

/// A tube along the bore, whose mouth is hollow. Each pair is a Z and the diameter there.
fn barrel<'a>(mesh: &'a mut Mesh, x: f32, profile: &[[f32; 2]]) -> &'a mut Mesh {
    let [end, width] = profile[profile.len() - 1];
    mesh.lathe([x, 0.1, 0.0], Vec3::Z, 10, &[profile, &[[end, 0.65 * width], [end - 0.03, 0.6 * width]]].concat())
}

fn stock(mesh: &mut Mesh, paint: Paint) -> &mut Mesh {
    mesh.paint(paint).detail(0.6).slab(0.0, 0.05, &[[-0.05, 0.105], [-0.05, 0.04], [-0.32, -0.07], [-0.33, 0.065]]);
    mesh.paint(RUBBER).slab(0.0, 0.056, &[[-0.32, -0.075], [-0.34, -0.075], [-0.35, 0.07], [-0.33, 0.07]]).detail(1.0)
}

/// With grooves for the fingers and a port for the cases.
fn slide(spot: PaintPoint, ramp: Ramp, tone: f64) -> Texel {
    let side = smoothstep(0.5, 0.9, spot.normal.x.abs());
    let grooves = spot.within([-0.04, 0.025], [0.085, 0.128]) * stripes(spot.position.z, 0.011) * side;
    let port = spot.within([0.06, 0.115], [0.112, 0.2]);
    let flute = spot.within([0.14, 0.6], [0.098, 0.106]) * side;
    let rib = smoothstep(0.9, 1.0, spot.normal.y)
        * f64::from(spot.position.x.abs() < 0.008)
        * stripes(spot.position.z, 0.008);
    let pin = spot.within([-1.0, -0.04], [0.095, 0.125]) * f64::from(spot.position.x.abs() < 0.011);
    cut(metal(spot, ramp, tone), 0.7 * grooves + 0.5 * port + 0.5 * flute + 0.3 * rib + 0.8 * pin)
}

fn handgun(mesh: &mut Mesh, paint: Paint, length: f32) -> &mut Mesh {
    mesh.paint(paint).detail(1.3).slab(
        0.0,
        0.052,
        &[[-0.058, 0.076], [length, 0.076], [length, 0.122], [length - 0.012, 0.134], [-0.044, 0.134]],
    );
    mesh.detail(1.0).paint(GUNMETAL).slab(
        0.0,
        0.046,
        &[[-0.075, 0.058], [-0.04, 0.044], [length - 0.05, 0.048], [length - 0.02, 0.078], [-0.06, 0.078]],
    );
    mesh.paint(BLACKED)
        .slab(0.0, 0.014, &[[-0.052, 0.08], [-0.05, 0.105], [-0.074, 0.124], [-0.08, 0.114]])
        .block([0.026, 0.068, 0.03], [0.008, 0.011, 0.045]);
    sights(mesh, 0.144, length - 0.03)
}

fn pistol(mesh: &mut Mesh) -> &mut Mesh {
    handgun(grip(mesh, CHEQUERED), Baked(|spot| slide(spot, STEEL, 0.5)), 0.26);
    barrel(mesh.paint(BRASS), 0.0, &[[0.25, 0.03], [0.285, 0.03]])
}

fn automag(mesh: &mut Mesh) -> &mut Mesh {
    handgun(grip(mesh, RUBBER), Baked(|spot| slide(spot, GOLD, 0.52)), 0.33);
    barrel(mesh.paint(BLACKED), 0.0, &[[0.32, 0.034], [0.34, 0.034], [0.34, 0.052], [0.4, 0.052]]);
    mesh.rod([0.0, 0.035, 0.17], [0.0, 0.035, 0.3], 0.03).paint(RUBY).rod([0.0, 0.035, 0.3], [0.0, 0.035, 0.305], 0.02)
}

/// A casing with a seam, pins and a row of slots.
fn receiver(spot: PaintPoint, ramp: Ramp, tone: f64) -> Texel {
    let side = smoothstep(0.5, 0.9, spot.normal.x.abs());
    let slots = spot.within([0.13, 0.23], [0.1, 0.12]) * stripes(spot.position.z, 0.02);
    let pins = spot.within([-0.04, 0.1], [0.062, 0.07]) * smoothstep(0.8, 1.0, stripes(spot.position.z, 0.045));
    cut(metal(spot, ramp, tone), side * (slots + 0.7 * pins + 0.5 * spot.within([-1.0, 1.0], [0.083, 0.087])))
}

fn rail(mesh: &mut Mesh, height: f32, from: f32, to: f32) -> &mut Mesh {
    mesh.paint(Baked(|spot| cut(metal(spot, STEEL, 0.36), 0.6 * stripes(spot.position.z, 0.016))));
    mesh.block([0.0, height, from.midpoint(to)], [0.026, 0.012, to - from])
}

fn rifle(mesh: &mut Mesh) -> &mut Mesh {
    const OLIVE: Paint = Baked(|spot| {
        cut(enamel(spot, MOSS, 0.4), spot.within([0.29, 0.48], [0.088, 0.108]) * stripes(spot.position.z, 0.035))
    });
    stock(grip(mesh, RUBBER), OLIVE).paint(OLIVE).slab(
        0.0,
        0.072,
        &[[0.26, 0.04], [0.48, 0.052], [0.52, 0.075], [0.52, 0.125], [0.26, 0.13]],
    );
    mesh.paint(Baked(|spot| receiver(spot, STEEL, 0.36))).detail(1.3).slab(
        0.0,
        0.062,
        &[[-0.07, 0.045], [0.27, 0.04], [0.27, 0.133], [-0.04, 0.133], [-0.07, 0.11]],
    );
    mesh.detail(1.0).paint(Baked(|spot| {
        cut(metal(spot, STEEL, 0.24), 0.5 * stripes(spot.position.z + 0.3 * spot.position.y, 0.026))
    }));
    mesh.slab(0.0, 0.038, &[[0.15, 0.045], [0.235, 0.045], [0.29, -0.12], [0.21, -0.15]]);
    mesh.paint(BRASS).block([0.032, 0.108, 0.06], [0.004, 0.022, 0.07]).paint(STEEL_PLATE).rod(
        [0.03, 0.108, 0.085],
        [0.062, 0.112, 0.085],
        0.015,
    );
    barrel(mesh, 0.0, &[[0.52, 0.04], [0.56, 0.04], [0.56, 0.026], [0.68, 0.026], [0.68, 0.042], [0.74, 0.038]]);
    sights(rail(mesh, 0.138, 0.0, 0.25), 0.152, 0.5)
}

fn shotgun(mesh: &mut Mesh) -> &mut Mesh {
    const ENGRAVED: Paint = Baked(|spot| {
        let scroll = smoothstep(0.14, 0.04, spot.at.perlin(13, 13).abs()) * smoothstep(5.0, 6.0, spot.edge);
        panelled(spot, metal(spot, STEEL, 0.54)).stained(GOLD, 0.55, 0.7 * scroll).raised(-0.4 * scroll)
    });
    stock(grip(mesh, CHEQUERED), WALNUT).paint(WALNUT).slab(
        0.0,
        0.104,
        &[[0.15, 0.03], [0.42, 0.045], [0.46, 0.07], [0.46, 0.092], [0.15, 0.092]],
    );
    mesh.paint(ENGRAVED)
        .detail(1.3)
        .slab(0.0, 0.098, &[[-0.06, 0.04], [0.14, 0.03], [0.14, 0.128], [0.02, 0.128], [-0.06, 0.095]])
        .detail(1.0);
    mesh.paint(BRASS).block([0.0, 0.132, 0.045], [0.014, 0.01, 0.08]).ball([0.0, 0.134, 0.68], [0.013; 3]).rod(
        [-0.055, 0.052, 0.13],
        [0.055, 0.052, 0.13],
        0.026,
    );
    mesh.paint(BLACKED).block([0.0, 0.118, 0.42], [0.016, 0.016, 0.56]).block([0.0, 0.098, 0.54], [0.112, 0.06, 0.02]);
    mesh.both_sides(|mesh| {
        barrel(mesh.paint(GUNMETAL), 0.027, &[[0.13, 0.06], [0.2, 0.06], [0.21, 0.052], [0.7, 0.048]]);
        mesh.paint(BLACKED).slab(0.028, 0.012, &[[0.012, 0.11], [-0.012, 0.1], [-0.04, 0.146], [-0.022, 0.15]])
    });
    mesh.paint(Baked(|spot| if spot.position.y > 0.085 { metal(spot, GOLD, 0.6) } else { metal(spot, CRIMSON, 0.55) }));
    mesh.row([0.0, 0.0, 0.03], 4, |mesh| {
        mesh.lathe([0.062, 0.03, 0.22], Vec3::Y, 8, &[[0.0, 0.024], [0.07, 0.024], [0.075, 0.028]])
    })
}

fn smg(mesh: &mut Mesh) -> &mut Mesh {
    const SHROUD: Paint = Baked(|spot| {
        cut(metal(spot, STEEL, 0.5), smoothstep(0.5, 0.9, stripes(spot.position.z, 0.03) * stripes(spot.uv.x, 0.125)))
    });
    grip(mesh, RUBBER)
        .paint(Baked(|spot| receiver(spot, STEEL, 0.27).stained(FIRE, 0.42, spot.within([0.02, 0.045], [0.09, 0.2]))));
    mesh.detail(1.2)
        .slab(
            0.0,
            0.068,
            &[
                [-0.085, 0.06],
                [-0.05, 0.045],
                [0.25, 0.045],
                [0.25, 0.12],
                [0.23, 0.134],
                [-0.06, 0.134],
                [-0.085, 0.115],
            ],
        )
        .detail(1.0);
    barrel(mesh.paint(SHROUD), 0.0, &[[0.25, 0.06], [0.42, 0.06], [0.43, 0.03], [0.47, 0.034]]);
    mesh.paint(GUNMETAL).lathe(
        [0.0, -0.02, 0.15],
        Vec3::Z,
        12,
        &[[0.0, 0.04], [0.008, 0.05], [0.008, 0.13], [0.0, 0.14], [0.01, 0.155], [0.06, 0.155], [0.07, 0.13]],
    );
    mesh.paint(BRASS).rod([0.03, 0.11, 0.1], [0.058, 0.11, 0.1], 0.018).paint(WALNUT).slab(
        0.0,
        0.036,
        &[[0.3, 0.075], [0.35, 0.075], [0.33, -0.05], [0.29, -0.05]],
    );
    sights(rail(mesh, 0.138, 0.06, 0.2), 0.148, 0.39)
}

fn flux_carbine(mesh: &mut Mesh) -> &mut Mesh {
    stock(grip(mesh, RUBBER), DARK_SHELL).paint(DARK_SHELL).slab(
        0.0,
        0.06,
        &[[0.12, 0.05], [0.16, 0.01], [0.44, 0.035], [0.5, 0.058], [0.12, 0.07]],
    );
    mesh.paint(SHELL)
        .detail(1.3)
        .slab(
            0.0,
            0.088,
            &[[-0.085, 0.07], [-0.04, 0.04], [0.22, 0.045], [0.27, 0.09], [0.23, 0.14], [0.0, 0.136], [-0.085, 0.105]],
        )
        .detail(1.0);
    barrel(mesh.paint(PLASMA), 0.0, &[[0.25, 0.044], [0.54, 0.044]])
        .row([0.0, 0.0, 0.03], 4, |mesh| mesh.block([0.0, 0.095, 0.06], [0.091, 0.028, 0.014]));
    mesh.slab(0.0, 0.036, &[[-0.07, 0.105], [-0.07, 0.113], [-0.02, 0.132], [-0.02, 0.12]]);
    mesh.paint(COPPER).row([0.0, 0.0, 0.06], 4, |mesh| mesh.hoop([0.0, 0.1, 0.3], Vec3::Z, 10, 0.088, [0.026, 0.022]));
    mesh.both_sides(|mesh| {
        mesh.paint(SHELL).sweep(
            &[
                [0.045, 0.1, 0.2, 0.012, 0.04],
                [0.066, 0.1, 0.3, 0.014, 0.03],
                [0.062, 0.1, 0.54, 0.016, 0.04],
                [0.03, 0.1, 0.68, 0.004, 0.008],
            ],
            4,
            Smoothing::Flat,
        )
    });
    sights(mesh, 0.15, 0.2)
}

/// A crystal that is bright along its edges and has signs down its middle.
fn edged(spot: PaintPoint, ramp: Ramp) -> Texel {
    let runes = f64::from(spot.position.x.abs() < 0.01) * smoothstep(0.0, 0.2, spot.at.perlin(40, 30));
    Texel::lit(
        ramp,
        0.3 + 13.0 * spot.position.x.abs() + 0.1 * spot.normal.x.signum() + 0.1 * spot.at.streaks(12, 3) + 0.4 * runes,
    )
}

/// It points up and forward from the fist, and swings from side to side by `wave`.
fn blade(mesh: &mut Mesh, paint: Paint, wave: f32) -> &mut Mesh {
    mesh.copies([glam::Affine3A::from_rotation_x(0.42)], |mesh| {
        mesh.paint(RUBBER).rod([0.0, -0.11, 0.0], [0.0, 0.09, 0.0], 0.042);
        mesh.paint(BRASS)
            .lathe([0.0, -0.17, 0.0], Vec3::Y, 6, &[[0.0, 0.02], [0.03, 0.07], [0.065, 0.04]])
            .block([0.0, 0.11, 0.0], [0.085, 0.06, 0.045]);
        mesh.both_sides(|mesh| mesh.horn(&[[0.03, 0.1, 0.0], [0.1, 0.11, 0.0], [0.15, 0.17, 0.0]], 0.04));
        mesh.paint(RUBY).ball([0.0, 0.11, 0.0], [0.034, 0.04, 0.065]);
        let rings = [0.035, 0.03, 0.034, 0.038, 0.042, 0.036, 0.0].into_iter().zip(0u8..).map(|(half, step)| {
            let middle = Vec3::new(wave * f32::from(step % 2) - wave / 2.0, 0.13 + 0.115 * f32::from(step), 0.0);
            [Vec3::X, Vec3::Z * -0.3, Vec3::NEG_X, Vec3::Z * 0.3].map(|out| middle + out * half).into()
        });
        mesh.paint(paint).loft(&rings.collect::<Vec<_>>(), Smoothing::Flat, false)
    })
}

const GLOVE: Paint = Baked(|spot| Texel { gloss: 0.4, ..cloth(spot, EARTH, 0.36) });

/// A gloved right fist about the origin.
pub fn hand(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(GLOVE).limb(&[
        [-0.024, -0.05, -0.1, 0.07, 0.075],
        [-0.022, -0.025, -0.05, 0.082, 0.105],
        [-0.036, -0.02, 0.01, 0.04, 0.11],
    ]);
    mesh.limb(&[
        [0.0, -0.01, -0.07, 0.05, 0.05],
        [0.034, 0.018, -0.035, 0.034, 0.036],
        [0.038, 0.028, 0.01, 0.028, 0.028],
        [0.034, 0.022, 0.045, 0.023, 0.023],
    ]);
    mesh.row([0.0, -0.028, -0.006], 3, |mesh| {
        mesh.limb(&[
            [-0.038, -0.018, 0.012, 0.028, 0.028],
            [-0.016, -0.02, 0.042, 0.028, 0.028],
            [0.024, -0.022, 0.036, 0.026, 0.026],
            [0.034, -0.024, 0.005, 0.022, 0.022],
        ])
    });
    mesh.limb(&[
        [-0.038, 0.018, 0.012, 0.028, 0.028],
        [-0.032, 0.024, 0.065, 0.025, 0.025],
        [0.004, 0.022, 0.08, 0.021, 0.021],
    ])
}

/// It runs back from the wrist, at the origin, to well past the elbow, so that its end is never in view.
pub fn forearm(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(GLOVE).ball([0.0; 3], [0.082; 3]);
    mesh.paint(Baked(|spot| panelled(spot, metal(spot, STEEL, 0.42))));
    mesh.lathe([0.0; 3], Vec3::NEG_Z, 8, &[[0.0, 0.08], [0.01, 0.096], [0.13, 0.118], [0.14, 0.1]]);
    mesh.paint(PLASMA).hoop([0.0, 0.0, -0.03], Vec3::Z, 8, 0.103, [0.006, 0.01]);
    mesh.paint(Baked(|spot| cloth(spot, AZURE, 0.36).stained(SLATE, 0.3, 0.5))).detail(0.6);
    mesh.lathe([0.0; 3], Vec3::NEG_Z, 8, &[[0.13, 0.1], [0.2, 0.135], [0.5, 0.16], [1.1, 0.16]])
}
