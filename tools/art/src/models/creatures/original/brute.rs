//! All shoulders and fists, with horns, and a furnace for a belly.

use glam::Vec3;

use super::clips::{CreatureGait, CreatureRig};
use crate::{
    field::smoothstep,
    models::{
        creatures::{parts::muscle, pose::JointPositions},
        joint::Joint::*,
        mesh::{Mesh, Smoothing},
        paints::*,
        surface::{
            Paint::{self, Baked, BakedUnlit},
            PaintPoint,
        },
    },
    paint::{Texel, palette::*, shapes::*},
};

fn scarred(spot: PaintPoint) -> Texel {
    flesh(spot, HIDE, 0.5).stained(SOOT, 0.4, 0.3 * spot.at.patches(4, 0.3)).stained(
        CRIMSON,
        0.35,
        0.8 * spot.at.cracks(4),
    )
}

pub fn build(mesh: &mut Mesh) -> CreatureRig {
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
        joints: JointPositions {
            hip,
            knee,
            shoulder,
            elbow,
            wrist: elbow,
            neck: [0.0, 1.62, 0.25],
            jaw: [0.0, 1.6, 0.26],
            tail: hip,
        },
        gait: CreatureGait::Prowling,
        windup: 0.6,
    }
}
