//! The enemies. Each has a colour and an outline of its own, so that it is known at a glance.

use super::{
    clips::{Joint::*, Manner, Rig},
    mesh::{Mesh, Paint::*},
};

type Creature = (Mesh, Rig);
type Breed = (&'static str, fn() -> Creature);

pub const ALL: [Breed; 5] =
    [("Walker", walker), ("Skaarj", skaarj), ("Brute", brute), ("Floater", floater), ("Gunner", gunner)];

/// A corpse in rags, with a slack jaw.
fn walker() -> Creature {
    let (hip, knee, shoulder, neck) = ([0.13, 0.9, 0.0], [0.15, 0.48, 0.04], [0.3, 1.42, 0.06], [0.0, 1.5, 0.1]);
    let mut mesh = Mesh::default();
    mesh.on(Hips).paint(Wood).bar([0.0, 0.7, 0.0], [0.0, 1.0, 0.0], [0.48, 0.3], [0.36, 0.24]);
    mesh.on(Chest).paint(Cloth).bar([0.0, 0.98, 0.0], [0.0, 1.52, 0.07], [0.34, 0.22], [0.54, 0.32]);
    mesh.paint(Red).block([0.06, 1.24, 0.16], [0.2, 0.26, 0.06]).paint(Bone);
    for height in [1.16, 1.24, 1.32] {
        mesh.block([0.06, height, 0.19], [0.24, 0.035, 0.04]);
    }
    mesh.on(Head).paint(Rot).ball([0.0, 1.7, 0.15], [0.32, 0.3, 0.34]).block([0.0, 1.48, 0.25], [0.18, 0.05, 0.18]);
    mesh.paint(Black).block([0.0, 1.55, 0.23], [0.16, 0.11, 0.14]);
    mesh.paint(Bone).block([0.0, 1.59, 0.3], [0.14, 0.035, 0.03]);
    mesh.both_sides(|mesh| {
        mesh.on(Head).paint(Black).block([0.075, 1.71, 0.3], [0.11, 0.1, 0.05]);
        mesh.paint(Ember).block([0.075, 1.71, 0.32], [0.055, 0.05, 0.03]);
        mesh.on(Arm).paint(Cloth).bar(shoulder, [0.34, 1.12, 0.04], [0.18; 2], [0.16; 2]);
        mesh.paint(Rot).bar([0.34, 1.14, 0.04], [0.32, 0.74, 0.08], [0.11; 2], [0.12, 0.07]).paint(Bone);
        for x in [0.27, 0.32, 0.37] {
            mesh.spike([x, 0.75, 0.08], [x, 0.57, 0.02], 0.04);
        }
        mesh.on(Thigh).paint(Wood).bar(hip, knee, [0.2; 2], [0.17; 2]);
        mesh.on(Shin).paint(Rot).bar(knee, [0.15, 0.05, 0.0], [0.13; 2], [0.09; 2]);
        mesh.block([0.15, 0.04, 0.06], [0.14, 0.08, 0.28]);
    });
    (mesh, Rig { hip, knee, shoulder, neck, manner: Manner::Shambling, windup: 0.4 })
}

/// A lizard with a tail, a crest and a blade on each wrist.
fn skaarj() -> Creature {
    let (hip, knee, shoulder, neck) = ([0.17, 0.95, -0.05], [0.24, 0.58, 0.2], [0.38, 1.45, 0.14], [0.0, 1.52, 0.2]);
    let mut mesh = Mesh::default();
    mesh.on(Hips).paint(Iron).block([0.0, 0.95, -0.04], [0.42, 0.2, 0.32]);
    mesh.on(Tail).paint(Scales).rod([0.0, 0.95, -0.15], [0.0, 0.66, -0.7], 0.26, 0.15);
    mesh.rod([0.0, 0.66, -0.68], [0.0, 0.78, -1.25], 0.15, 0.02);
    mesh.on(Chest).bar([0.0, 1.0, -0.03], [0.0, 1.55, 0.16], [0.32, 0.26], [0.66, 0.4]);
    mesh.paint(Bone).bar([0.0, 1.02, 0.1], [0.0, 1.44, 0.32], [0.16, 0.05], [0.34, 0.06]);
    mesh.on(Head).paint(Scales).ball([0.0, 1.68, 0.28], [0.3, 0.28, 0.34]);
    mesh.bar([0.0, 1.68, 0.38], [0.0, 1.64, 0.66], [0.22, 0.13], [0.13, 0.07]);
    mesh.paint(Red).bar([0.0, 1.58, 0.34], [0.0, 1.5, 0.6], [0.18, 0.07], [0.1, 0.04]);
    for (y, z) in [(1.8, 0.3), (1.77, 0.18), (1.66, 0.1)] {
        mesh.spike([0.0, y, z], [0.0, y + 0.2, z - 0.2], 0.1);
    }
    mesh.both_sides(|mesh| {
        mesh.on(Head).paint(Ember).block([0.1, 1.745, 0.42], [0.075, 0.045, 0.08]);
        mesh.paint(White).spike([0.05, 1.62, 0.62], [0.05, 1.52, 0.63], 0.035);
        mesh.on(Arm).paint(Iron).ball([0.4, 1.5, 0.13], [0.28, 0.22, 0.3]);
        mesh.paint(Scales).bar(shoulder, [0.5, 1.12, 0.04], [0.17; 2], [0.13; 2]);
        mesh.paint(Iron).bar([0.5, 1.14, 0.03], [0.5, 0.92, 0.3], [0.13; 2], [0.17; 2]).paint(White);
        for x in [0.45, 0.55] {
            mesh.bar([x, 0.94, 0.28], [x, 0.62, 0.72], [0.025, 0.11], [0.004; 2]);
        }
        mesh.on(Thigh).paint(Scales).bar(hip, knee, [0.22, 0.3], [0.15; 2]);
        mesh.on(Shin).bar(knee, [0.24, 0.26, -0.14], [0.14; 2], [0.1; 2]);
        mesh.bar([0.24, 0.28, -0.14], [0.24, 0.03, 0.04], [0.1; 2], [0.18, 0.1]).paint(Bone);
        mesh.spike([0.19, 0.05, 0.04], [0.17, 0.0, 0.3], 0.08).spike([0.29, 0.05, 0.04], [0.32, 0.0, 0.3], 0.08);
    });
    (mesh, Rig { hip, knee, shoulder, neck, manner: Manner::Prowling, windup: 0.4 })
}

/// All shoulders and fists, with horns.
fn brute() -> Creature {
    let (hip, knee, shoulder, neck) = ([0.24, 0.7, 0.0], [0.3, 0.38, 0.08], [0.58, 1.5, 0.05], [0.0, 1.55, 0.25]);
    let mut mesh = Mesh::default();
    mesh.on(Hips).paint(Black).block([0.0, 0.74, 0.0], [0.74, 0.2, 0.58]);
    mesh.paint(Brass)
        .block([0.0, 0.74, 0.3], [0.2, 0.16, 0.05])
        .paint(Cloth)
        .block([0.0, 0.52, 0.26], [0.3, 0.3, 0.04]);
    mesh.on(Chest).paint(Hide).ball([0.0, 1.02, 0.05], [0.78, 0.6, 0.66]).ball([0.0, 1.42, 0.0], [1.08, 0.66, 0.72]);
    mesh.paint(Iron).bar([-0.3, 0.95, 0.37], [0.36, 1.56, 0.36], [0.12, 0.06], [0.12, 0.06]);
    mesh.on(Head).paint(Hide).ball([0.0, 1.68, 0.3], [0.36, 0.32, 0.36]).block([0.0, 1.54, 0.4], [0.36, 0.13, 0.26]);
    mesh.paint(Black).block([0.0, 1.76, 0.46], [0.32, 0.05, 0.08]).block([0.0, 1.615, 0.48], [0.24, 0.03, 0.04]);
    mesh.both_sides(|mesh| {
        mesh.on(Head).paint(Ember).block([0.08, 1.71, 0.475], [0.07, 0.045, 0.03]);
        mesh.paint(Bone).spike([0.13, 1.58, 0.51], [0.16, 1.72, 0.56], 0.06);
        mesh.bar([0.14, 1.76, 0.3], [0.34, 1.84, 0.32], [0.11; 2], [0.09; 2]).spike(
            [0.33, 1.82, 0.32],
            [0.36, 2.06, 0.44],
            0.09,
        );
        mesh.on(Arm).paint(Iron).ball([0.6, 1.58, 0.03], [0.46, 0.34, 0.5]);
        mesh.paint(Steel).spike([0.68, 1.7, 0.03], [0.84, 1.94, 0.0], 0.12);
        mesh.paint(Hide).rod(shoulder, [0.72, 1.05, 0.0], 0.32, 0.26).rod(
            [0.72, 1.08, 0.0],
            [0.72, 0.66, 0.16],
            0.26,
            0.32,
        );
        mesh.paint(Iron).block([0.72, 0.55, 0.19], [0.36, 0.32, 0.36]);
        mesh.on(Thigh).paint(Hide).rod(hip, knee, 0.36, 0.3);
        mesh.on(Shin).rod(knee, [0.3, 0.1, 0.0], 0.28, 0.28).paint(Black).block([0.3, 0.08, 0.06], [0.34, 0.16, 0.44]);
    });
    (mesh, Rig { hip, knee, shoulder, neck, manner: Manner::Prowling, windup: 0.6 })
}

/// One eye over a mouth, trailing tentacles.
fn floater() -> Creature {
    let (hip, knee, shoulder, neck) = ([0.18, 0.95, 0.0], [0.24, 0.55, -0.06], [0.44, 1.2, 0.1], [0.0, 1.38, 0.2]);
    let mut mesh = Mesh::default();
    mesh.on(Chest).paint(Violet).ball([0.0, 1.3, 0.0], [0.94, 0.86, 0.9]);
    mesh.paint(Black).block([0.0, 1.06, 0.38], [0.46, 0.14, 0.12]);
    mesh.on(Head).paint(White).ball([0.0, 1.4, 0.36], [0.44, 0.38, 0.34]);
    mesh.paint(Red)
        .rod([0.0, 1.4, 0.5], [0.0, 1.4, 0.55], 0.22, 0.2)
        .paint(Black)
        .block([0.0, 1.4, 0.555], [0.05, 0.16, 0.02]);
    mesh.on(Tail).paint(Violet).rod([0.0, 1.0, -0.2], [0.0, 0.3, -0.5], 0.2, 0.02);
    mesh.both_sides(|mesh| {
        mesh.on(Chest).paint(Bone).spike([0.24, 1.62, 0.08], [0.42, 1.98, 0.14], 0.14);
        mesh.spike([0.14, 1.6, -0.24], [0.24, 1.86, -0.5], 0.12).paint(White);
        for x in [0.05, 0.16] {
            mesh.spike([x, 1.14, 0.45], [x, 1.0, 0.46], 0.07);
        }
        mesh.on(Arm).paint(Violet).rod(shoulder, [0.64, 0.82, 0.16], 0.18, 0.11);
        mesh.paint(Cyan).spike([0.64, 0.84, 0.16], [0.56, 0.42, 0.34], 0.12);
        mesh.on(Thigh).paint(Violet).rod(hip, knee, 0.2, 0.12).on(Shin).rod(knee, [0.16, 0.1, 0.04], 0.12, 0.02);
    });
    (mesh, Rig { hip, knee, shoulder, neck, manner: Manner::Floating, windup: 0.4 })
}

/// A trooper in red and steel, with a visor.
fn gunner() -> Creature {
    let (hip, knee, shoulder, neck) = ([0.14, 0.9, 0.0], [0.17, 0.5, 0.05], [0.33, 1.42, 0.0], [0.0, 1.52, 0.0]);
    let mut mesh = Mesh::default();
    mesh.on(Hips).paint(Black).block([0.0, 0.94, 0.0], [0.42, 0.2, 0.28]);
    mesh.on(Chest).paint(Steel).bar([0.0, 1.02, 0.0], [0.0, 1.52, 0.0], [0.36, 0.26], [0.56, 0.38]);
    mesh.paint(Red).block([0.0, 1.38, 0.18], [0.3, 0.16, 0.05]).paint(Iron).block([0.0, 1.3, -0.26], [0.4, 0.46, 0.2]);
    mesh.rod([0.15, 1.5, -0.28], [0.17, 2.0, -0.32], 0.03, 0.015);
    mesh.on(Head).paint(Red).ball([0.0, 1.68, 0.02], [0.34, 0.32, 0.36]);
    mesh.paint(Cyan)
        .block([0.0, 1.7, 0.18], [0.26, 0.06, 0.07])
        .paint(Black)
        .block([0.0, 1.59, 0.16], [0.15, 0.11, 0.1]);
    mesh.on(RightArm).bar([0.0, 1.22, 0.22], [0.0, 1.22, 0.72], [0.13, 0.2], [0.12, 0.15]);
    mesh.paint(Steel).rod([0.0, 1.24, 0.7], [0.0, 1.24, 0.98], 0.09, 0.09);
    mesh.paint(Ember).rod([0.0, 1.24, 0.96], [0.0, 1.24, 1.02], 0.13, 0.11);
    mesh.both_sides(|mesh| {
        mesh.on(Arm).paint(Red).ball([0.35, 1.47, 0.0], [0.26, 0.22, 0.3]);
        mesh.paint(Iron).bar(shoulder, [0.36, 1.13, 0.12], [0.15; 2], [0.13; 2]);
        mesh.paint(Steel).bar([0.37, 1.13, 0.1], [0.07, 1.16, 0.44], [0.14; 2], [0.11; 2]);
        mesh.on(Thigh).paint(Iron).bar(hip, knee, [0.2, 0.22], [0.16; 2]);
        mesh.on(Shin).paint(Red).block([0.17, 0.5, 0.13], [0.16, 0.16, 0.08]);
        mesh.paint(Steel).bar(knee, [0.17, 0.1, 0.0], [0.16; 2], [0.19; 2]);
        mesh.paint(Black).block([0.17, 0.06, 0.05], [0.19, 0.12, 0.34]);
    });
    (mesh, Rig { hip, knee, shoulder, neck, manner: Manner::Armed, windup: 0.6 })
}
