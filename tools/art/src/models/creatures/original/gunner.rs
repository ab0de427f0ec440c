//! A trooper in red and steel, with a visor and a breathing hose.

use glam::Vec3;

use super::clips::{CreatureGait, CreatureRig};
use crate::{
    field::smoothstep,
    models::{
        creatures::{parts::muscle, pose::JointPositions},
        joint::Joint::*,
        mesh::{Mesh, Smoothing},
        paints::*,
        surface::Paint::{self, Baked},
    },
    paint::{palette::*, shapes::*},
};

pub fn build(mesh: &mut Mesh) -> CreatureRig {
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
        joints: JointPositions {
            hip,
            knee,
            shoulder,
            elbow,
            wrist: elbow,
            neck: [0.0, 1.62, 0.0],
            jaw: [0.0, 1.66, 0.0],
            tail: hip,
        },
        gait: CreatureGait::Armed,
        windup: 0.6,
    }
}
