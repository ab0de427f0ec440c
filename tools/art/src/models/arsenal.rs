//! The seven weapons of the shooter. As with the others, the origin is in the fist and barrels are 0.1 above it.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3, vec3};

use super::{
    mesh::{Mesh, Smoothing},
    paints::*,
    skeleton::{Bone, KeyedClip, Keyframe, Skeleton},
    surface::{
        Paint::{self, Baked, BakedUnlit},
        PaintPoint,
    },
    weapons::{CHEQUERED, grip, sights},
};
use crate::{
    field::smoothstep,
    paint::{Texel, palette::*},
};

pub struct WeaponDesign {
    pub name: &'static str,
    pub build: fn(&mut Mesh) -> Option<Skeleton>,
}

pub const ALL: [WeaponDesign; 7] = [
    WeaponDesign { name: "machete", build: machete },
    WeaponDesign { name: "revolver", build: revolver },
    WeaponDesign { name: "scattergun", build: scattergun },
    WeaponDesign { name: "chaingun", build: chaingun },
    WeaponDesign { name: "grenade_launcher", build: grenade_launcher },
    WeaponDesign { name: "rocket_launcher", build: rocket_launcher },
    WeaponDesign { name: "railgun", build: railgun },
];

/// The bones.
const FRAME: usize = 0;
const ACTION: usize = 1;

const BORE: f32 = 0.1;

/// The clip `Fire`, in which the action turns about `pivot` by what `turn` gives for each share of the clip.
fn firing(pivot: Vec3, turn: impl Fn(f32) -> Quat) -> Skeleton {
    let key = |share| Keyframe { root_offset: Vec3::ZERO, rotations: vec![Quat::IDENTITY, turn(share)] };
    Skeleton {
        bones: vec![
            Bone { name: "Frame".into(), parent: None, position: Vec3::ZERO },
            Bone { name: "Action".into(), parent: Some(FRAME), position: pivot },
        ],
        clips: vec![KeyedClip::sampled("Fire", 1.0, key)],
    }
}

/// How far `share` is from `from` to `to`.
fn progress(share: f32, from: f32, to: f32) -> f32 {
    ((share - from) / (to - from)).clamp(0.0, 1.0)
}

/// Six chambers about an axis at `height`, which turn by one between these shares of the clip.
fn revolving(height: f32, from: f32, to: f32) -> Skeleton {
    firing(Vec3::Y * height, |share| Quat::from_rotation_z(TAU / 6.0 * progress(share, from, to)))
}

/// Six copies about an axis at `height`, with the first on top. It is built as if the axis were at the origin.
fn chambers(mesh: &mut Mesh, height: f32, build: impl FnOnce(&mut Mesh) -> &mut Mesh) -> &mut Mesh {
    let place = |copy: u8| {
        Affine3A::from_translation(Vec3::Y * height) * Affine3A::from_rotation_z(TAU / 6.0 * f32::from(copy))
    };
    mesh.copies((0..6).map(place), build)
}

/// Turned about a line along Z at `height`. Each pair is a Z and the diameter there.
fn turned<'a>(mesh: &'a mut Mesh, height: f32, sides: usize, profile: &[[f32; 2]]) -> &'a mut Mesh {
    mesh.lathe([0.0, height, 0.0], Vec3::Z, sides, profile)
}

/// The same along the bore, with a hollow mouth.
fn bored<'a>(mesh: &'a mut Mesh, sides: usize, profile: &[[f32; 2]]) -> &'a mut Mesh {
    let [end, width] = profile[profile.len() - 1];
    turned(mesh, BORE, sides, &[profile, &[[end, 0.72 * width], [end - 0.5 * width, 0.66 * width]]].concat())
}

fn between(value: f64, from: f64, to: f64) -> f64 {
    f64::from((from..to).contains(&value))
}

/// A plate with a groove and a row of rivets inside its edges.
fn riveted(spot: PaintPoint, texel: Texel) -> Texel {
    let rivet = smoothstep(1.5, 0.6, (spot.edge - 3.0).abs()) * smoothstep(0.8, 1.0, stripes(spot.position.z, 0.04));
    texel.stained(STEEL, 0.75, 0.7 * rivet).raised(rivet)
}

/// With soot in blotches and in its corners.
fn grimy(spot: PaintPoint, texel: Texel) -> Texel {
    texel.stained(SOOT, 0.25, 0.18 + 0.35 * spot.at.patches(7, 0.3))
}

pub fn hazard(spot: PaintPoint) -> Texel {
    let slant = spot.position.z + spot.position.y + spot.position.x;
    enamel(spot, GOLD, 0.66).stained(SOOT, 0.2, stripes(slant, 0.06))
}

pub const OLIVE: Paint = Baked(|spot| riveted(spot, grimy(spot, enamel(spot, MOSS, 0.46))));
pub const BLUED: Paint = Baked(|spot| metal(spot, SLATE, 0.42));
const NICKEL: Paint = Baked(|spot| metal(spot, STEEL, 0.68));
const LAMP: Paint = BakedUnlit(|spot| glow(spot, LIME));

/// It points up and forward from the fist, with its edge toward the middle of the view.
fn machete(mesh: &mut Mesh) -> Option<Skeleton> {
    /// A height, then where the spine and the edge are.
    const OUTLINE: [[f32; 3]; 7] = [
        [0.09, -0.028, 0.03],
        [0.2, -0.03, 0.04],
        [0.38, -0.036, 0.06],
        [0.53, -0.046, 0.076],
        [0.62, -0.054, 0.062],
        [0.69, -0.064, 0.012],
        [0.73, -0.074, -0.066],
    ];
    fn bloodied(spot: PaintPoint, texel: Texel) -> Texel {
        let stain = smoothstep(0.1, 0.3, spot.at.streaks(9, 4) + 0.9 * (spot.uv.y - 0.8));
        texel.stained(CRIMSON, 0.36, 0.7 * stain)
    }
    let stance = Affine3A::from_rotation_x(0.36) * Affine3A::from_rotation_y(0.75);
    mesh.copies([stance], |mesh| {
        let sections = |corners: fn(f32, f32, f32) -> Vec<[f32; 2]>| {
            OUTLINE.map(|[y, spine, edge]| {
                let shoulder = edge - (0.4 * (edge - spine)).min(0.028);
                corners(spine, shoulder, edge).into_iter().map(|[x, z]| vec3(x, y, z)).collect()
            })
        };
        mesh.detail(1.4).paint(Baked(|spot| {
            let forged = metal(spot, STEEL, 0.42 + 0.07 * spot.at.facets(9, 9));
            bloodied(spot, forged.stained(RUST, 0.5, 0.45 * spot.at.patches(8, 0.22)))
        }));
        let flat =
            sections(|spine, shoulder, _| vec![[0.005, shoulder], [0.007, spine], [-0.007, spine], [-0.005, shoulder]]);
        mesh.loft(&flat, Smoothing::Lathed, true);
        mesh.paint(Baked(|spot| bloodied(spot, metal(spot, STEEL, 0.92 + 0.08 * spot.at.perlin(2, 60)))));
        let edge = sections(|_, shoulder, edge| vec![[0.005, shoulder], [-0.005, shoulder], [0.0, edge]]);
        mesh.loft(&edge, Smoothing::Flat, true).detail(1.0);
        mesh.paint(NICKEL).row([0.0, 0.034, -0.0012], 7, |mesh| {
            mesh.slab(0.0, 0.009, &[[-0.026, 0.2], [-0.048, 0.2], [-0.026, 0.234]])
        });
        mesh.paint(BRASS)
            .block([0.0, 0.088, 0.004], [0.04, 0.022, 0.115])
            .block([0.0, -0.12, 0.01], [0.05, 0.04, 0.08]);
        mesh.paint(Baked(|spot| cut(cloth(spot, CRIMSON, 0.4), 0.6 * stripes(spot.position.y, 0.024))))
            .block([0.0, -0.012, 0.0], [0.04, 0.185, 0.054])
    });
    None
}

fn revolver(mesh: &mut Mesh) -> Option<Skeleton> {
    const AXIS: f32 = 0.07;
    const ENGRAVED: Paint = Baked(|spot| {
        let scroll = smoothstep(0.14, 0.04, spot.at.perlin(15, 15).abs()) * smoothstep(3.0, 4.5, spot.edge);
        metal(spot, STEEL, 0.6).stained(GOLD, 0.6, 0.8 * scroll).raised(-0.4 * scroll)
    });
    grip(mesh, CHEQUERED).paint(ENGRAVED).detail(1.3).slab(
        0.0,
        0.05,
        &[[-0.062, 0.035], [0.03, 0.012], [0.03, 0.138], [-0.008, 0.138], [-0.05, 0.09]],
    );
    mesh.detail(1.0).paint(NICKEL).block([0.0, 0.136, 0.09], [0.03, 0.014, 0.15]);
    mesh.block([0.0, 0.012, 0.09], [0.036, 0.016, 0.15]).block([0.0, 0.074, 0.168], [0.048, 0.138, 0.036]);
    mesh.paint(Baked(|spot| {
        let side = smoothstep(0.5, 0.9, spot.normal.x.abs());
        let fuller = spot.within([0.21, 0.41], [0.062, 0.076]);
        let ports = spot.within([0.33, 0.42], [0.104, 0.124]) * stripes(spot.position.z, 0.024);
        cut(metal(spot, STEEL, 0.68), side * (0.6 * fuller + 1.2 * ports))
    }));
    mesh.detail(1.3).slab(0.0, 0.046, &[[0.18, 0.04], [0.42, 0.046], [0.45, 0.076], [0.45, 0.132], [0.18, 0.132]]);
    mesh.detail(1.0).paint(BLACKED).block([0.0, 0.136, 0.31], [0.018, 0.01, 0.27]);
    bored(mesh, 8, &[[0.44, 0.04], [0.465, 0.04]]);
    mesh.paint(BRASS).block([0.027, 0.075, 0.0], [0.01, 0.016, 0.034]);
    mesh.paint(BLUED).slab(0.0, 0.016, &[[-0.03, 0.085], [-0.016, 0.115], [-0.066, 0.134], [-0.074, 0.122]]);
    mesh.copies([Affine3A::from_translation(Vec3::Z * 0.035)], |mesh| sights(mesh, 0.15, 0.385));
    turned(mesh.on(ACTION).paint(BLACKED), AXIS, 12, &[[0.036, 0.086], [0.148, 0.086]]);
    chambers(mesh, AXIS, |mesh| {
        mesh.paint(BLUED).lathe([0.0, 0.036, 0.0], Vec3::Z, 8, &[[0.04, 0.046], [0.138, 0.046], [0.148, 0.036]]);
        mesh.paint(BRASS).rod([0.0, 0.036, 0.032], [0.0, 0.036, 0.041], 0.03)
    });
    Some(revolving(AXIS, 0.35, 0.7))
}

fn scattergun(mesh: &mut Mesh) -> Option<Skeleton> {
    /// The pump swings about a point so far below that it slides.
    const PIVOT_DEPTH: f32 = 3.0;
    const PUMP_TRAVEL: f32 = 0.12;
    grip(mesh, CHEQUERED).paint(WALNUT).detail(0.6).slab(
        0.0,
        0.06,
        &[[-0.05, 0.1], [-0.05, 0.03], [-0.27, -0.08], [-0.29, 0.03]],
    );
    mesh.paint(Baked(|spot| riveted(spot, metal(spot, SLATE, 0.42)))).detail(1.3).slab(
        0.0,
        0.1,
        &[[-0.07, 0.03], [0.22, 0.0], [0.22, 0.142], [0.02, 0.142], [-0.07, 0.1]],
    );
    mesh.detail(1.0).paint(BRASS).block([0.0, 0.07, 0.225], [0.112, 0.155, 0.024]);
    mesh.block([0.0, 0.144, 0.12], [0.02, 0.008, 0.16]).ball([0.0, 0.158, 0.76], [0.016; 3]);
    mesh.paint(Baked(|spot| {
        let holes =
            smoothstep(0.45, 0.8, stripes(spot.position.z, 0.046) * stripes(spot.uv.x + 0.5 / 12.0, 1.0 / 12.0));
        cut(grimy(spot, metal(spot, STEEL, 0.55)), 1.3 * holes)
    }));
    turned(mesh.detail(1.2), BORE, 12, &[[0.235, 0.096], [0.62, 0.096], [0.635, 0.07]]).detail(1.0);
    bored(mesh.paint(BLUED), 8, &[[0.63, 0.066], [0.7, 0.066], [0.71, 0.1], [0.8, 0.1]]);
    turned(mesh.paint(GUNMETAL), 0.018, 8, &[[0.22, 0.05], [0.69, 0.05], [0.7, 0.03]]);
    mesh.paint(BRASS).block([0.0, 0.055, 0.665], [0.076, 0.135, 0.024]);
    mesh.paint(Baked(|spot| if spot.position.y > 0.095 { metal(spot, GOLD, 0.64) } else { metal(spot, BLOOD, 0.38) }));
    mesh.row([0.0, 0.0, 0.036], 4, |mesh| {
        mesh.lathe([0.064, 0.025, 0.06], Vec3::Y, 8, &[[0.0, 0.03], [0.09, 0.03], [0.092, 0.034], [0.097, 0.034]])
    });
    mesh.paint(LEATHER).block([0.066, 0.06, 0.114], [0.036, 0.028, 0.156]);
    mesh.on(ACTION).paint(Baked(|spot| {
        let wood = Texel { gloss: 0.5, ..Texel::new(WOOD, 0.6 + 0.1 * spot.at.streaks(14, 2), 0.0) };
        cut(wood, 0.7 * stripes(spot.position.z, 0.03) * between(spot.position.z, 0.42, 0.6))
    }));
    turned(mesh, 0.026, 8, &[[0.38, 0.1], [0.4, 0.135], [0.62, 0.135], [0.64, 0.1]]);
    let pumped = |share| (PI * progress(share, 0.3, 0.8)).sin().max(0.0);
    Some(firing(Vec3::NEG_Y * PIVOT_DEPTH, |share| Quat::from_rotation_x(-pumped(share) * PUMP_TRAVEL / PIVOT_DEPTH)))
}

fn chaingun(mesh: &mut Mesh) -> Option<Skeleton> {
    const AXIS: f32 = 0.06;
    grip(mesh, RUBBER).paint(Baked(|spot| {
        let vents =
            between(spot.position.z, 0.11, 0.2) * stripes(spot.uv.x, 0.04) * smoothstep(0.0, 0.3, spot.normal.y);
        cut(grimy(spot, enamel(spot, GOLD, 0.5)), 1.1 * vents)
    }));
    turned(mesh.detail(1.2), AXIS, 10, &[[0.04, 0.13], [0.08, 0.19], [0.23, 0.19]]).detail(1.0);
    turned(mesh.paint(GUNMETAL), AXIS, 10, &[[0.23, 0.205], [0.27, 0.205], [0.29, 0.15]]);
    mesh.paint(Baked(|spot| riveted(spot, metal(spot, STEEL, 0.36)))).slab(
        0.0,
        0.1,
        &[[-0.08, 0.04], [0.07, 0.02], [0.07, 0.14], [-0.02, 0.13], [-0.08, 0.095]],
    );
    mesh.paint(BLACKED).block([0.0, 0.16, 0.16], [0.03, 0.022, 0.2]).block([0.1, 0.07, 0.155], [0.05, 0.05, 0.13]);
    mesh.paint(RUBY).block([0.0, 0.116, -0.048], [0.03, 0.012, 0.014]);
    let link = |link: u8| {
        let (sin, cos) = (0.25 + 0.26 * f32::from(link)).min(1.75).sin_cos();
        let hang = 0.026 * f32::from(link.saturating_sub(6));
        Affine3A::from_translation(vec3(0.105 + 0.1 * sin, -0.02 + 0.1 * cos - hang, 0.105))
    };
    mesh.copies((0..10).map(link), |mesh| {
        mesh.paint(Baked(|spot| match spot.uv.y {
            along if along > 0.72 => metal(spot, RUST, 0.8),
            along if (0.2..0.36).contains(&along) => metal(spot, STEEL, 0.2),
            _ => metal(spot, GOLD, 0.66),
        }));
        turned(mesh, 0.0, 6, &[[0.0, 0.024], [0.07, 0.024], [0.08, 0.017], [0.11, 0.004]])
    });
    chambers(mesh.on(ACTION), AXIS, |mesh| {
        mesh.paint(Baked(|spot| {
            metal(spot, STEEL, 0.62).stained(INDIGO, 0.5, 0.7 * smoothstep(0.5, 0.8, spot.position.z))
        }));
        turned(mesh, 0.048, 8, &[[0.28, 0.034], [0.8, 0.034], [0.8, 0.022], [0.77, 0.02]])
    });
    mesh.paint(Baked(|spot| {
        cut(metal(spot, STEEL, 0.3), 0.7 * stripes(spot.uv.x, 1.0 / 6.0) * smoothstep(1.0, 2.0, spot.edge))
    }));
    turned(mesh, AXIS, 12, &[[0.46, 0.146], [0.49, 0.146]]);
    turned(mesh, AXIS, 12, &[[0.68, 0.146], [0.75, 0.146]]);
    turned(mesh.paint(BLACKED), AXIS, 6, &[[0.28, 0.05], [0.7, 0.05]]);
    Some(revolving(AXIS, 0.0, 1.0))
}

fn grenade_launcher(mesh: &mut Mesh) -> Option<Skeleton> {
    const AXIS: f32 = 0.035;
    grip(mesh, RUBBER).paint(OLIVE).detail(1.2).slab(
        0.0,
        0.084,
        &[[-0.08, 0.04], [0.1, -0.01], [0.1, 0.15], [0.03, 0.15], [-0.08, 0.1]],
    );
    mesh.block([0.0, 0.154, 0.21], [0.05, 0.018, 0.26]).block([0.0, 0.04, 0.325], [0.1, 0.23, 0.04]);
    mesh.paint(Baked(|spot| {
        if (0.54..0.6).contains(&spot.position.z) { hazard(spot) } else { grimy(spot, enamel(spot, MOSS, 0.46)) }
    }));
    turned(mesh, BORE, 12, &[[0.34, 0.118], [0.62, 0.118]]).detail(1.0);
    bored(mesh.paint(GUNMETAL), 12, &[[0.61, 0.124], [0.63, 0.15], [0.69, 0.15]]);
    mesh.hoop([0.0, BORE, 0.42], Vec3::Z, 12, 0.134, [0.026, 0.012]);
    mesh.paint(WALNUT).slab(0.0, 0.05, &[[0.43, 0.05], [0.5, 0.05], [0.48, -0.11], [0.42, -0.11]]);
    mesh.paint(BLACKED).both_sides(|mesh| mesh.block([0.019, 0.19, 0.33], [0.006, 0.07, 0.008]));
    mesh.paint(BRASS).row([0.0, 0.02, 0.0], 3, |mesh| mesh.block([0.0, 0.182, 0.33], [0.036, 0.004, 0.006]));
    turned(mesh.on(ACTION).paint(BLACKED), AXIS, 12, &[[0.11, 0.15], [0.3, 0.15]]);
    chambers(mesh, AXIS, |mesh| {
        mesh.paint(Baked(|spot| cut(metal(spot, STEEL, 0.46), 0.6 * between(spot.position.z, 0.15, 0.16))));
        turned(mesh, 0.072, 8, &[[0.12, 0.08], [0.29, 0.08], [0.3, 0.066]]);
        turned(
            mesh.paint(Baked(|spot| metal(spot, FIRE, 0.42))),
            0.072,
            8,
            &[[0.104, 0.054], [0.108, 0.064], [0.12, 0.064]],
        );
        turned(mesh.paint(BRASS), 0.072, 6, &[[0.1, 0.02], [0.105, 0.022]])
    });
    Some(revolving(AXIS, 0.3, 0.7))
}

fn rocket_launcher(mesh: &mut Mesh) -> Option<Skeleton> {
    grip(mesh, RUBBER).paint(Baked(|spot| {
        let seams = between(spot.position.z, 0.33, 0.337) + between(spot.position.z, 0.5, 0.507);
        let paint = enamel(spot, CRIMSON, 0.55).stained(BONE, 0.8, between(spot.position.z, 0.4, 0.44));
        cut(grimy(spot, paint), 0.7 * seams)
    }));
    turned(mesh.detail(1.1), BORE, 12, &[[0.2, 0.15], [0.68, 0.15]]);
    mesh.paint(Baked(|spot| riveted(spot, metal(spot, IRON, 0.45))));
    turned(mesh, BORE, 8, &[[0.03, 0.11], [0.08, 0.17], [0.22, 0.17], [0.24, 0.15]]).detail(1.0);
    mesh.paint(GUNMETAL).slab(0.0, 0.07, &[[-0.08, 0.04], [0.1, 0.02], [0.1, 0.125], [-0.01, 0.12], [-0.08, 0.085]]);
    mesh.paint(Baked(|spot| if spot.position.z < 0.77 { hazard(spot) } else { metal(spot, IRON, 0.3) }));
    bored(mesh, 8, &[[0.66, 0.155], [0.7, 0.205], [0.77, 0.205], [0.77, 0.22], [0.86, 0.22]]);
    mesh.paint(BLACKED)
        .row([0.0, 0.0, 0.3], 2, |mesh| mesh.hoop([0.0, BORE, 0.29], Vec3::Z, 12, 0.168, [0.026, 0.012]));
    mesh.paint(STEEL_PLATE).block([0.0, 0.18, 0.44], [0.024, 0.016, 0.42]);
    mesh.both_sides(|mesh| {
        mesh.paint(COPPER).rod([0.088, 0.07, 0.2], [0.088, 0.07, 0.68], 0.028);
        mesh.paint(EMBER).row([0.0, 0.0, 0.032], 3, |mesh| mesh.block([0.086, 0.1, 0.115], [0.004, 0.042, 0.012]))
    });
    mesh.paint(GUNMETAL).block([0.105, 0.165, 0.3], [0.07, 0.054, 0.11]).block([0.075, 0.14, 0.3], [0.04, 0.03, 0.05]);
    mesh.paint(BakedUnlit(|spot| {
        let off_middle = (spot.uv - 0.5).abs();
        Texel::lit(LIME, 0.2 + 0.55 * f64::from(off_middle.min_element() < 0.05))
    }));
    mesh.detail(2.0).block([0.105, 0.165, 0.245], [0.05, 0.036, 0.003]).detail(1.0);
    turned(mesh.paint(Baked(|spot| metal(spot, BONE, 0.7))), BORE, 8, &[[0.74, 0.12], [0.8, 0.1], [0.855, 0.0]]);
    None
}

fn railgun(mesh: &mut Mesh) -> Option<Skeleton> {
    grip(mesh, RUBBER).paint(DARK_SHELL).slab(0.0, 0.07, &[[0.1, 0.05], [0.14, -0.02], [0.4, 0.0], [0.5, 0.05]]);
    mesh.paint(Baked(|spot| {
        let stripe = between(spot.position.z + 0.6 * spot.position.y, 0.24, 0.27);
        panelled(spot, metal(spot, HULL, 0.74).stained(AZURE, 0.55, stripe))
    }));
    mesh.detail(1.3).slab(
        0.0,
        0.11,
        &[[-0.09, 0.06], [-0.03, 0.03], [0.27, 0.03], [0.3, 0.1], [0.26, 0.158], [0.05, 0.15], [-0.09, 0.1]],
    );
    mesh.detail(1.0)
        .paint(PLASMA)
        .row([0.0, 0.0, 0.026], 4, |mesh| mesh.block([0.0, 0.153, 0.09], [0.05, 0.008, 0.012]));
    turned(mesh, BORE, 8, &[[0.29, 0.05], [0.72, 0.05], [0.9, 0.012]]);
    mesh.paint(LAMP).block([0.0, 0.125, -0.022], [0.034, 0.008, 0.012]);
    mesh.both_sides(|mesh| {
        mesh.paint(PLASMA).rod([0.062, 0.085, 0.04], [0.062, 0.085, 0.17], 0.036);
        mesh.paint(GUNMETAL).row([0.0, 0.0, 0.14], 2, |mesh| mesh.rod([0.062, 0.085, 0.02], [0.062, 0.085, 0.05], 0.05))
    });
    let rail = |turn: f32| Affine3A::from_translation(Vec3::Y * BORE) * Affine3A::from_rotation_z(turn);
    mesh.copies([0.0, PI].map(rail), |mesh| {
        mesh.paint(DARK_SHELL).slab(0.0, 0.044, &[[0.27, 0.034], [0.98, 0.026], [0.93, 0.054], [0.27, 0.06]]);
        mesh.paint(SHELL).slab(0.0, 0.062, &[[0.74, 0.032], [0.9, 0.028], [0.86, 0.066], [0.76, 0.07]])
    });
    mesh.on(ACTION).paint(COPPER);
    mesh.row([0.0, 0.0, 0.09], 4, |mesh| mesh.hoop([0.0, BORE, 0.38], Vec3::Z, 6, 0.15, [0.028, 0.016]));
    let spun = |share: f32| 1.0 - (1.0 - share).powi(2);
    Some(firing(Vec3::Y * BORE, |share| Quat::from_rotation_z(TAU * spun(share))))
}
