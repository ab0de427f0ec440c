//! The enemies. Each has a colour and an outline of its own, so that it is known at a glance.

use glam::Vec3;

use super::{
    clips::{CreatureGait, CreatureRig},
    joint::Joint::*,
    mesh::{Mesh, Point, Smoothing},
    paints::*,
    surface::{
        Paint::{self, Baked, BakedUnlit},
        PaintPoint,
    },
};
use crate::{
    field::smoothstep,
    paint::{Texel, palette::*, shapes::*},
};

#[derive(Clone, Copy)]
pub struct CreatureDesign {
    pub name: &'static str,
    pub build: fn(&mut Mesh) -> CreatureRig,
}

pub const ALL: [CreatureDesign; 5] = [
    CreatureDesign { name: "Walker", build: walker },
    CreatureDesign { name: "Skaarj", build: skaarj },
    CreatureDesign { name: "Brute", build: brute },
    CreatureDesign { name: "Floater", build: floater },
    CreatureDesign { name: "Gunner", build: gunner },
];

/// A limb that swells a third of the way along. `widths` are at its start, there, and at its end.
fn muscle(mesh: &mut Mesh, from: Point, to: Point, widths: [f32; 3]) -> &mut Mesh {
    let station = |share: f32, width: f32| {
        let place = Vec3::from(from).lerp(to.into(), share);
        [place.x, place.y, place.z, width, width * 1.08]
    };
    mesh.limb(&[station(0.0, widths[0]), station(0.36, widths[1]), station(1.0, widths[2])])
}

fn rotten(spot: PaintPoint) -> Texel {
    let sore = spot.at.patches(6, 0.16);
    flesh(spot, ROT, 0.55).stained(CRIMSON, 0.3, 0.75 * sore).raised(-0.6 * sore)
}

/// A corpse in rags, with a slack jaw and a shard of the signal in its chest.
fn walker(mesh: &mut Mesh) -> CreatureRig {
    const RAGS: Paint = Baked(|spot| cloth(spot, SLATE, 0.38).stained(EARTH, 0.35, spot.at.patches(5, 0.4)));
    const RIBS: Paint = Baked(|spot| {
        let bare = spot.mark([0.0, 1.36], [0.19, 0.19]);
        let gap = stripes(spot.position.y + 0.3 * spot.position.x.abs(), 0.055)
            * smoothstep(0.02, 0.035, spot.position.x.abs());
        let belly = spot.mark([0.0, 1.1], [0.08, 0.09]);
        cut(
            rotten(spot).stained(BONE, 0.7, bare).stained(CRIMSON, 0.25, bare * gap + 0.6 * belly),
            gap * (0.2 + 0.6 * bare) * smoothstep(1.15, 1.22, spot.position.y),
        )
    });
    const SKULL: Paint = Baked(|spot| {
        let hollows = spot.mark([0.052, 1.765], [0.042, 0.036]).max(spot.mark([0.0, 1.71], [0.018, 0.028]));
        let teeth = spot.mark([0.0, 1.645], [0.075, 0.028]);
        let cheek = spot.mark([0.09, 1.68], [0.03, 0.04]);
        let face =
            flesh(spot, ROT, 0.64).stained(BONE, 0.9, teeth).raised(2.0 * spot.mark([0.05, 1.81], [0.06, 0.015]));
        cut(face, 1.3 * hollows + 0.45 * cheek + teeth * stripes(spot.position.x + 0.011, 0.022) * 0.8)
    });
    let hip = [0.11, 0.95, 0.0];
    let knee = [0.15, 0.52, 0.07];
    let shoulder = [0.26, 1.5, 0.06];
    let elbow = [0.33, 1.15, 0.03];
    mesh.on(Hips).paint(RAGS).limb(&[[0.0, 0.86, 0.0, 0.37, 0.26], [0.0, 1.02, 0.0, 0.3, 0.22]]);
    mesh.paint(LEATHER).sweep(&[[0.0, 0.98, 0.0, 0.34, 0.26], [0.0, 1.04, 0.0, 0.32, 0.24]], 8, Smoothing::Lathed);
    mesh.on(Chest).paint(RIBS).detail(1.3);
    mesh.limb(&[
        [0.0, 1.04, 0.0, 0.25, 0.18],
        [0.0, 1.16, 0.0, 0.24, 0.17],
        [0.0, 1.32, 0.03, 0.38, 0.29],
        [0.0, 1.49, 0.05, 0.46, 0.27],
    ]);
    mesh.detail(1.0).paint(Baked(rotten)).limb(&[[0.0, 1.54, 0.06, 0.13, 0.13], [0.0, 1.68, 0.14, 0.1, 0.1]]);
    mesh.paint(AMETHYST).bar([0.05, 1.38, 0.12], [0.1, 1.46, 0.34], [0.08; 2], [0.0; 2]);
    mesh.bar([0.02, 1.4, -0.05], [-0.1, 1.72, -0.3], [0.11; 2], [0.0; 2]).bar(
        [0.08, 1.36, -0.05],
        [0.18, 1.52, -0.27],
        [0.08; 2],
        [0.0; 2],
    );
    mesh.on(Head).paint(SKULL).detail(2.4);
    mesh.limb(&[
        [0.0, 1.66, 0.19, 0.14, 0.16],
        [0.0, 1.73, 0.17, 0.205, 0.23],
        [0.0, 1.81, 0.165, 0.22, 0.25],
        [0.0, 1.86, 0.16, 0.18, 0.21],
    ]);
    mesh.detail(1.0).on(Jaw).paint(Baked(rotten)).limb(&[[0.0, 1.65, 0.14, 0.13, 0.07], [0.0, 1.57, 0.24, 0.1, 0.05]]);
    mesh.paint(IVORY).block([0.0, 1.6, 0.25], [0.08, 0.025, 0.018]);
    mesh.both_sides(|mesh| {
        mesh.on(Head).paint(AETHER).ball([0.05, 1.765, 0.285], [0.04, 0.034, 0.03]);
        muscle(mesh.on(Arm).paint(Baked(rotten)), shoulder, elbow, [0.14, 0.115, 0.08]);
        muscle(mesh.on(Forearm), elbow, [0.33, 0.8, 0.08], [0.08, 0.1, 0.055]);
        mesh.limb(&[[0.33, 0.8, 0.08, 0.07, 0.04], [0.33, 0.72, 0.085, 0.11, 0.04]]).paint(OLD_IRON).rod(
            [0.33, 0.83, 0.075],
            [0.33, 0.9, 0.066],
            0.1,
        );
        mesh.paint(IVORY).row([0.04, 0.0, 0.0], 3, |mesh| {
            mesh.horn(&[[0.29, 0.72, 0.085], [0.29, 0.62, 0.08], [0.29, 0.54, 0.02]], 0.03)
        });
        muscle(mesh.on(Thigh).paint(RAGS), hip, knee, [0.19, 0.2, 0.16]);
        mesh.horn(&[[0.2, 0.58, 0.1], [0.22, 0.38, 0.11]], 0.09).horn(&[[0.11, 0.58, 0.03], [0.1, 0.34, 0.0]], 0.1);
        muscle(mesh.on(Shin).paint(Baked(rotten)), knee, [0.15, 0.07, -0.02], [0.11, 0.125, 0.065]);
        mesh.limb(&[[0.15, 0.05, -0.04, 0.085, 0.09], [0.17, 0.03, 0.15, 0.12, 0.05]])
    });
    CreatureRig {
        hip,
        knee,
        shoulder,
        elbow,
        neck: [0.0, 1.62, 0.1],
        jaw: [0.0, 1.67, 0.14],
        tail: hip,
        gait: CreatureGait::Shambling,
        windup: 0.4,
    }
}

fn scaly(spot: PaintPoint) -> Texel {
    let scale = spot.at.cells(26, 26);
    let band = smoothstep(0.1, 0.4, spot.at.perlin(3, 9)) * smoothstep(0.4, -0.3, spot.normal.z - spot.normal.y);
    Texel {
        gloss: 0.5,
        ..flesh(spot, SCALES, 0.56 + 0.06 * scale.at.random(0) - 0.26 * band)
            .raised(0.6 * smoothstep(0.0, 2.0, scale.inset))
    }
}

/// A lizard with a tail, a crest and two blades on each wrist.
fn skaarj(mesh: &mut Mesh) -> CreatureRig {
    const BELLY: Paint = Baked(|spot| {
        let plates = spot.mark([0.0, 1.25], [0.16, 0.36]);
        cut(
            scaly(spot).stained(SAND, 0.66, plates),
            plates * 0.5 * smoothstep(0.6, 1.0, stripes(spot.position.y, 0.07)),
        )
    });
    const BRONZE: Paint = Baked(|spot| panelled(spot, metal(spot, GOLD, 0.4)));
    let hip = [0.16, 1.0, -0.06];
    let knee = [0.25, 0.64, 0.22];
    let shoulder = [0.34, 1.54, 0.14];
    let elbow = [0.5, 1.22, 0.0];
    let tail = [0.0, 0.68, -0.72];
    mesh.on(Hips).paint(BRONZE).sweep(
        &[[0.0, 0.94, -0.05, 0.42, 0.33], [0.0, 1.07, -0.04, 0.34, 0.29]],
        8,
        Smoothing::Flat,
    );
    mesh.paint(Baked(|spot| cloth(spot, CRIMSON, 0.42))).bar(
        [0.0, 0.98, 0.12],
        [0.0, 0.58, 0.15],
        [0.2, 0.02],
        [0.09, 0.02],
    );
    mesh.on(Tail).paint(Baked(scaly)).limb(&[
        [0.0, 0.98, -0.12, 0.26, 0.26],
        [0.0, 0.8, -0.42, 0.19, 0.2],
        [0.0, 0.68, -0.72, 0.13, 0.14],
    ]);
    mesh.on(TailTip).limb(&[
        [0.0, 0.68, -0.72, 0.125, 0.13],
        [0.0, 0.68, -1.0, 0.08, 0.09],
        [0.0, 0.82, -1.24, 0.04, 0.04],
    ]);
    mesh.paint(IVORY).horn(&[[0.0, 0.8, -1.22], [0.0, 1.02, -1.36]], 0.06);
    mesh.on(Chest).paint(BELLY).limb(&[
        [0.0, 1.04, -0.04, 0.29, 0.25],
        [0.0, 1.2, 0.0, 0.31, 0.26],
        [0.0, 1.4, 0.09, 0.54, 0.4],
        [0.0, 1.54, 0.14, 0.58, 0.36],
    ]);
    mesh.paint(Baked(scaly)).limb(&[[0.0, 1.58, 0.14, 0.24, 0.22], [0.0, 1.74, 0.29, 0.17, 0.18]]);
    mesh.paint(IVORY).row([0.0, 0.14, 0.035], 4, |mesh| mesh.horn(&[[0.0, 1.18, -0.12], [0.0, 1.29, -0.3]], 0.07));
    mesh.on(Head).paint(Baked(|spot| cut(scaly(spot), spot.mark([0.025, 1.775], [0.012, 0.012])))).detail(1.7);
    mesh.limb(&[
        [0.0, 1.8, 0.24, 0.2, 0.19],
        [0.0, 1.8, 0.37, 0.235, 0.2],
        [0.0, 1.775, 0.48, 0.15, 0.11],
        [0.0, 1.76, 0.61, 0.11, 0.07],
    ])
    .detail(1.0);
    mesh.on(Jaw).paint(Baked(|spot| scaly(spot).stained(CRIMSON, 0.5, 2.0 * spot.normal.y)));
    mesh.limb(&[[0.0, 1.7, 0.32, 0.18, 0.1], [0.0, 1.68, 0.58, 0.085, 0.04]]);
    mesh.on(Head).paint(RED).horn(&[[0.0, 1.86, 0.38], [0.0, 2.0, 0.26], [0.0, 2.08, 0.04]], 0.08);
    mesh.both_sides(|mesh| {
        mesh.on(Head)
            .horn(&[[0.06, 1.85, 0.32], [0.14, 1.94, 0.18], [0.2, 1.97, -0.02]], 0.07)
            .horn(&[[0.09, 1.78, 0.28], [0.19, 1.8, 0.16], [0.26, 1.78, 0.0]], 0.06);
        mesh.paint(EMBER).ball([0.08, 1.835, 0.445], [0.055, 0.036, 0.07]);
        mesh.paint(IVORY)
            .row([0.008, 0.0, -0.05], 3, |mesh| mesh.horn(&[[0.042, 1.74, 0.61], [0.044, 1.67, 0.615]], 0.024));
        mesh.on(Arm).paint(BRONZE).sweep(
            &[[0.44, 1.48, 0.13, 0.2, 0.28], [0.38, 1.6, 0.14, 0.25, 0.3], [0.33, 1.68, 0.14, 0.12, 0.17]],
            6,
            Smoothing::Flat,
        );
        muscle(mesh.paint(Baked(scaly)), shoulder, elbow, [0.17, 0.19, 0.12]);
        muscle(mesh.on(Forearm), elbow, [0.5, 0.97, 0.34], [0.12, 0.14, 0.11]);
        mesh.paint(BRONZE).sweep(&[[0.5, 1.16, 0.08, 0.16, 0.17], [0.5, 1.02, 0.27, 0.17, 0.17]], 6, Smoothing::Flat);
        mesh.paint(Baked(|spot| metal(spot, STEEL, 0.8))).row([0.09, 0.0, 0.0], 2, |mesh| {
            mesh.sweep(
                &[[0.455, 1.1, 0.27, 0.02, 0.06], [0.455, 0.96, 0.56, 0.02, 0.085], [0.455, 0.72, 0.78, 0.0, 0.0]],
                4,
                Smoothing::Flat,
            )
        });
        muscle(mesh.on(Thigh).paint(Baked(scaly)), hip, knee, [0.22, 0.26, 0.14]);
        muscle(mesh.on(Shin), knee, [0.25, 0.3, -0.14], [0.14, 0.15, 0.08])
            .limb(&[[0.25, 0.3, -0.14, 0.085, 0.09], [0.25, 0.05, 0.02, 0.125, 0.09]]);
        mesh.paint(IVORY)
            .horn(&[[0.21, 0.06, 0.03], [0.18, 0.06, 0.17], [0.17, 0.0, 0.28]], 0.07)
            .horn(&[[0.29, 0.06, 0.03], [0.33, 0.06, 0.16], [0.35, 0.0, 0.26]], 0.07)
    });
    CreatureRig {
        hip,
        knee,
        shoulder,
        elbow,
        neck: [0.0, 1.7, 0.25],
        jaw: [0.0, 1.73, 0.32],
        tail,
        gait: CreatureGait::Prowling,
        windup: 0.4,
    }
}

fn scarred(spot: PaintPoint) -> Texel {
    flesh(spot, HIDE, 0.5).stained(SOOT, 0.4, 0.3 * spot.at.patches(4, 0.3)).stained(
        CRIMSON,
        0.35,
        0.8 * spot.at.cracks(4),
    )
}

/// All shoulders and fists, with horns, and a furnace for a belly.
fn brute(mesh: &mut Mesh) -> CreatureRig {
    const CHEST: Paint = Baked(|spot| {
        let breast = spot.mark([0.21, 1.46], [0.21, 0.17]);
        let strap = smoothstep(0.055, 0.045, (spot.position.x.abs() - 0.1 - 0.36 * (spot.position.y - 1.0)).abs());
        let stud = strap
            * smoothstep(
                0.025,
                0.012,
                glam::dvec2(
                    spot.position.x.abs() - 0.1 - 0.36 * (spot.position.y - 1.0),
                    repeated(spot.position.y, 0.11),
                )
                .length(),
            );
        scarred(spot)
            .shaded(0.88 + 0.2 * breast)
            .raised(3.5 * breast + strap + stud)
            .stained(SOOT, 0.35, strap)
            .stained(STEEL, 0.8, stud)
    });
    const FACE: Paint = Baked(|spot| {
        let scowl = spot.mark([0.075, 1.74 + 0.3 * (spot.position.x.abs() - 0.075)], [0.06, 0.032]);
        cut(
            scarred(spot),
            1.2 * scowl + spot.mark([0.025, 1.675], [0.016, 0.016]) + spot.mark([0.0, 1.61], [0.13, 0.03]),
        )
    });
    let hip = [0.22, 0.74, 0.0];
    let knee = [0.31, 0.42, 0.1];
    let shoulder = [0.56, 1.54, 0.03];
    let elbow = [0.76, 1.12, -0.04];
    mesh.on(Hips).paint(LEATHER).limb(&[[0.0, 0.68, 0.0, 0.6, 0.46], [0.0, 0.84, 0.0, 0.68, 0.56]]);
    mesh.paint(OLD_IRON).bar([0.0, 0.82, 0.29], [0.0, 0.42, 0.3], [0.34, 0.04], [0.22, 0.03]);
    mesh.on(Chest).paint(CHEST).detail(1.15);
    mesh.limb(&[
        [0.0, 0.9, 0.02, 0.62, 0.54],
        [0.0, 1.1, 0.04, 0.72, 0.64],
        [0.0, 1.42, 0.02, 1.02, 0.7],
        [0.0, 1.64, -0.02, 0.92, 0.6],
    ])
    .detail(1.0);
    mesh.paint(OLD_IRON).hoop([0.0, 1.08, 0.35], Vec3::Z, 8, 0.36, [0.12, 0.05]);
    mesh.paint(BakedUnlit(|spot| {
        Texel::lit(FIRE, 0.7 + 0.2 * spot.at.noise(14)).glowing(SOOT, 0.2, stripes(spot.position.x, 0.075))
    }));
    mesh.rod([0.0, 1.08, 0.36], [0.0, 1.08, 0.385], 0.28);
    mesh.on(Head)
        .paint(FACE)
        .detail(2.0)
        .limb(&[[0.0, 1.62, 0.33, 0.32, 0.3], [0.0, 1.74, 0.32, 0.31, 0.33], [0.0, 1.82, 0.29, 0.24, 0.27]])
        .detail(1.0);
    mesh.on(Jaw).paint(OLD_IRON).sweep(
        &[[0.0, 1.47, 0.38, 0.24, 0.24], [0.0, 1.59, 0.38, 0.37, 0.32]],
        6,
        Smoothing::Flat,
    );
    mesh.both_sides(|mesh| {
        mesh.on(Jaw).paint(IVORY).horn(&[[0.11, 1.57, 0.49], [0.14, 1.65, 0.54], [0.14, 1.73, 0.53]], 0.055);
        mesh.on(Head).horn(&[[0.1, 1.8, 0.3], [0.27, 1.82, 0.3], [0.38, 1.93, 0.38], [0.35, 2.1, 0.48]], 0.12);
        mesh.paint(EMBER).ball([0.075, 1.74, 0.475], [0.065, 0.036, 0.035]);
        mesh.on(Chest).paint(OLD_IRON).lathe(
            [0.2, 1.4, -0.33],
            Vec3::new(0.1, 0.98, -0.17),
            7,
            &[[0.0, 0.15], [0.5, 0.15], [0.5, 0.2], [0.6, 0.2]],
        );
        mesh.on(Arm).sweep(
            &[[0.7, 1.5, 0.02, 0.38, 0.5], [0.63, 1.68, 0.02, 0.46, 0.52], [0.57, 1.8, 0.02, 0.24, 0.3]],
            7,
            Smoothing::Flat,
        );
        mesh.paint(STEEL_PLATE)
            .horn(&[[0.66, 1.74, 0.02], [0.8, 2.0, 0.0]], 0.12)
            .horn(&[[0.8, 1.64, 0.02], [1.02, 1.76, 0.0]], 0.1);
        muscle(mesh.paint(Baked(scarred)), shoulder, elbow, [0.32, 0.37, 0.25]);
        muscle(mesh.on(Forearm), elbow, [0.75, 0.7, 0.16], [0.25, 0.33, 0.24]);
        mesh.paint(OLD_IRON)
            .sweep(&[[0.755, 0.86, 0.085, 0.34, 0.35], [0.75, 0.72, 0.15, 0.29, 0.3]], 8, Smoothing::Lathed)
            .block([0.75, 0.56, 0.21], [0.32, 0.3, 0.34]);
        mesh.paint(STEEL_PLATE)
            .row([0.1, 0.0, 0.0], 3, |mesh| mesh.horn(&[[0.65, 0.5, 0.34], [0.65, 0.42, 0.49]], 0.08));
        muscle(mesh.on(Thigh).paint(Baked(scarred)), hip, knee, [0.33, 0.36, 0.27]);
        muscle(mesh.on(Shin), knee, [0.31, 0.14, 0.0], [0.26, 0.28, 0.22]);
        mesh.paint(OLD_IRON).slab(0.31, 0.32, &[[-0.16, 0.0], [0.32, 0.0], [0.3, 0.1], [0.1, 0.22], [-0.14, 0.22]])
    });
    CreatureRig {
        hip,
        knee,
        shoulder,
        elbow,
        neck: [0.0, 1.62, 0.25],
        jaw: [0.0, 1.6, 0.26],
        tail: hip,
        gait: CreatureGait::Prowling,
        windup: 0.6,
    }
}

fn veined(spot: PaintPoint) -> Texel {
    let vein = smoothstep(1.2, 0.0, spot.at.warped(3.0, 8).cells(8, 8).inset);
    Texel {
        gloss: 0.7,
        ..flesh(spot, BRUISE, 0.5 - 0.12 * spot.normal.y).stained(CRIMSON, 0.3, 0.5 * vein).raised(0.6 * vein)
    }
}

/// One eye over a mouth, under a shell, trailing tentacles.
fn floater(mesh: &mut Mesh) -> CreatureRig {
    const FEELER: Paint = Baked(|spot| ribbed(spot, flesh(spot, BRUISE, 0.45 + 0.3 * spot.uv.y)));
    const EYE: Paint = BakedUnlit(|spot| {
        let from = glam::dvec2(spot.position.x, spot.position.y - 1.4);
        let iris = 0.95 - 4.6 * from.length() + 0.08 * (from.to_angle() * 13.0).sin();
        Texel::lit(BONE, 0.9 - 2.2 * from.length())
            .glowing(BLOOD, 0.4, spot.at.cracks(9))
            .glowing(CYAN, iris, spot.mark([0.0, 1.4], [0.13, 0.13]))
            .glowing(INDIGO, 0.05, spot.mark([0.0, 1.4], [0.03, 0.105]))
    });
    let hip = [0.16, 1.0, 0.02];
    let knee = [0.24, 0.56, -0.04];
    let shoulder = [0.38, 1.16, 0.08];
    let elbow = [0.66, 0.92, 0.14];
    mesh.on(Chest)
        .paint(Baked(|spot| cut(veined(spot), 1.3 * spot.mark([0.0, 1.08], [0.25, 0.09]))))
        .ball([0.0, 1.32, 0.0], [0.88, 0.84, 0.86]);
    mesh.paint(Baked(|spot| panelled(spot, metal(spot, INDIGO, 0.55))));
    mesh.lathe(
        [0.0, 1.5, -0.04],
        Vec3::new(0.0, 0.97, -0.24),
        6,
        &[[0.0, 0.8], [0.03, 1.04], [0.2, 0.76], [0.33, 0.3]],
    );
    mesh.on(Head)
        .paint(EYE)
        .detail(1.5)
        .lathe([0.0, 1.4, 0.33], Vec3::Z, 12, &[[0.0, 0.44], [0.09, 0.38], [0.15, 0.26], [0.18, 0.0]])
        .detail(1.0);
    mesh.paint(Baked(veined)).hoop([0.0, 1.4, 0.34], Vec3::Z, 10, 0.5, [0.13, 0.05]);
    mesh.on(Jaw).limb(&[[0.0, 1.02, 0.1, 0.42, 0.16], [0.0, 0.95, 0.36, 0.32, 0.08]]);
    mesh.on(Tail).paint(FEELER).limb(&[[0.0, 1.05, -0.2, 0.22, 0.22], [0.0, 0.66, -0.42, 0.14, 0.14]]);
    mesh.on(TailTip).horn(&[[0.0, 0.68, -0.41], [0.0, 0.42, -0.6], [0.0, 0.36, -0.9]], 0.13);
    mesh.both_sides(|mesh| {
        mesh.on(Chest).paint(ICE).bar([0.22, 1.68, 0.04], [0.42, 2.04, 0.06], [0.12; 2], [0.0; 2]).bar(
            [0.12, 1.66, -0.28],
            [0.22, 1.92, -0.56],
            [0.1; 2],
            [0.0; 2],
        );
        mesh.paint(IVORY)
            .row([0.075, 0.0, -0.022], 3, |mesh| mesh.horn(&[[0.035, 1.16, 0.39], [0.035, 1.03, 0.42]], 0.05));
        mesh.on(Jaw).row([0.07, 0.0, -0.03], 2, |mesh| mesh.horn(&[[0.06, 0.97, 0.38], [0.07, 1.08, 0.42]], 0.04));
        muscle(mesh.on(Arm).paint(FEELER), shoulder, elbow, [0.18, 0.15, 0.11]);
        mesh.on(Forearm).limb(&[[0.66, 0.92, 0.14, 0.11, 0.11], [0.68, 0.68, 0.24, 0.09, 0.09]]);
        mesh.paint(PLASMA).horn(&[[0.68, 0.7, 0.23], [0.64, 0.52, 0.36], [0.54, 0.42, 0.52]], 0.1);
        muscle(mesh.on(Thigh).paint(FEELER), hip, knee, [0.19, 0.16, 0.11]);
        mesh.on(Shin).horn(&[[0.24, 0.58, -0.04], [0.2, 0.3, 0.04], [0.26, 0.06, -0.06]], 0.11)
    });
    CreatureRig {
        hip,
        knee,
        shoulder,
        elbow,
        neck: [0.0, 1.4, 0.1],
        jaw: [0.0, 1.04, 0.1],
        tail: [0.0, 0.66, -0.42],
        gait: CreatureGait::Floating,
        windup: 0.4,
    }
}

/// A trooper in red and steel, with a visor and a breathing hose.
fn gunner(mesh: &mut Mesh) -> CreatureRig {
    const SUIT: Paint = Baked(|spot| cloth(spot, SLATE, 0.3));
    const CUIRASS: Paint = Baked(|spot| {
        let badge = smoothstep(-1.0, 1.0, tower(glam::dvec2(spot.position.x, 1.42 - spot.position.y) * 340.0))
            * smoothstep(0.3, 0.5, spot.normal.z);
        panelled(spot, enamel(spot, CRIMSON, 0.52)).stained(BONE, 0.8, badge)
    });
    let hip = [0.13, 0.94, 0.0];
    let knee = [0.19, 0.53, 0.07];
    let shoulder = [0.31, 1.5, 0.0];
    let elbow = [0.36, 1.2, 0.1];
    mesh.on(Hips).paint(SUIT).limb(&[[0.0, 0.9, 0.0, 0.36, 0.26], [0.0, 1.02, 0.0, 0.33, 0.25]]);
    mesh.paint(GUNMETAL).sweep(&[[0.0, 0.98, 0.0, 0.39, 0.3], [0.0, 1.06, 0.0, 0.37, 0.29]], 8, Smoothing::Flat);
    mesh.bar([0.0, 1.0, 0.15], [0.0, 0.8, 0.14], [0.16, 0.04], [0.09, 0.03]);
    mesh.on(Chest).paint(RUBBER).limb(&[[0.0, 1.06, 0.0, 0.31, 0.24], [0.0, 1.3, 0.0, 0.36, 0.27]]).rod(
        [0.0, 1.55, 0.0],
        [0.0, 1.68, 0.02],
        0.16,
    );
    mesh.paint(CUIRASS).detail(1.4).sweep(
        &[
            [0.0, 1.2, 0.01, 0.36, 0.29],
            [0.0, 1.32, 0.02, 0.48, 0.38],
            [0.0, 1.53, 0.01, 0.53, 0.37],
            [0.0, 1.61, 0.0, 0.34, 0.26],
        ],
        8,
        Smoothing::Flat,
    );
    mesh.detail(1.0)
        .paint(GUNMETAL)
        .block([0.0, 1.38, -0.26], [0.36, 0.44, 0.18])
        .horn(&[[0.15, 1.58, -0.28], [0.17, 2.1, -0.33]], 0.03);
    mesh.on(Head).paint(Baked(|spot| panelled(spot, metal(spot, STEEL, 0.52)))).detail(1.5);
    mesh.sweep(
        &[
            [0.0, 1.65, 0.01, 0.29, 0.31],
            [0.0, 1.72, 0.02, 0.25, 0.28],
            [0.0, 1.83, 0.02, 0.26, 0.29],
            [0.0, 1.91, 0.01, 0.15, 0.19],
        ],
        8,
        Smoothing::Flat,
    )
    .detail(1.0);
    mesh.paint(RED).slab(0.0, 0.05, &[[0.17, 1.83], [0.1, 1.95], [-0.1, 1.96], [-0.17, 1.8]]);
    mesh.paint(EMBER).block([0.0, 1.78, 0.14], [0.2, 0.04, 0.07]).paint(RUBBER).lathe(
        [0.0, 1.7, 0.12],
        Vec3::new(0.0, -0.4, 0.92),
        8,
        &[[0.0, 0.14], [0.11, 0.09]],
    );
    mesh.on(RightArm)
        .paint(BLACKED)
        .slab(0.0, 0.11, &[[0.2, 1.17], [0.7, 1.19], [0.72, 1.3], [0.3, 1.33], [0.2, 1.29]])
        .rod([-0.07, 1.13, 0.54], [0.07, 1.13, 0.54], 0.17);
    mesh.paint(COPPER).rod([0.0, 1.25, 0.7], [0.0, 1.25, 0.92], 0.085).paint(STEEL_PLATE).hoop(
        [0.0, 1.25, 0.97],
        Vec3::Z,
        8,
        0.14,
        [0.11, 0.025],
    );
    mesh.paint(EMBER).rod([0.0, 1.25, 0.92], [0.0, 1.25, 1.0], 0.09);
    mesh.both_sides(|mesh| {
        mesh.on(Chest).paint(BRASS).rod([0.1, 1.18, -0.37], [0.1, 1.54, -0.37], 0.12);
        mesh.on(Arm).paint(RED).sweep(
            &[[0.39, 1.43, 0.0, 0.17, 0.27], [0.36, 1.56, 0.0, 0.24, 0.29], [0.32, 1.64, 0.0, 0.12, 0.17]],
            6,
            Smoothing::Flat,
        );
        muscle(mesh.paint(SUIT), shoulder, elbow, [0.15, 0.16, 0.125]);
        mesh.paint(STEEL_PLATE).sweep(
            &[[0.37, 1.19, 0.09, 0.13, 0.13], [0.3, 1.18, 0.18, 0.15, 0.15], [0.13, 1.17, 0.37, 0.1, 0.1]],
            6,
            Smoothing::Flat,
        );
        mesh.paint(LEATHER).ball([0.08, 1.18, 0.41], [0.12; 3]);
        muscle(mesh.on(Thigh).paint(SUIT), hip, knee, [0.19, 0.21, 0.15]).paint(RED).bar(
            [0.19, 0.93, 0.08],
            [0.21, 0.66, 0.14],
            [0.17, 0.08],
            [0.13, 0.06],
        );
        mesh.on(Shin).paint(STEEL_PLATE).sweep(
            &[[0.19, 0.59, 0.1, 0.12, 0.13], [0.19, 0.48, 0.07, 0.18, 0.21], [0.19, 0.12, 0.0, 0.14, 0.15]],
            6,
            Smoothing::Flat,
        );
        mesh.paint(BLACKED).slab(0.19, 0.16, &[[-0.1, 0.0], [0.24, 0.0], [0.22, 0.07], [0.06, 0.15], [-0.09, 0.15]])
    });
    CreatureRig {
        hip,
        knee,
        shoulder,
        elbow,
        neck: [0.0, 1.62, 0.0],
        jaw: [0.0, 1.66, 0.0],
        tail: hip,
        gait: CreatureGait::Armed,
        windup: 0.6,
    }
}
