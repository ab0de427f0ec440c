//! A corpse in rags, with a slack jaw and a shard of the signal in its chest.

use super::clips::{CreatureGait, CreatureRig};
use crate::{
    field::smoothstep,
    models::{
        creatures::{parts::muscle, pose::JointPositions},
        joint::Joint::*,
        mesh::{Mesh, Smoothing},
        paints::*,
        surface::{
            Paint::{self, Baked},
            PaintPoint,
        },
    },
    paint::{Texel, palette::*},
};

fn rotten(spot: PaintPoint) -> Texel {
    let sore = spot.at.patches(6, 0.16);
    flesh(spot, ROT, 0.55).stained(CRIMSON, 0.3, 0.75 * sore).raised(-0.6 * sore)
}

pub fn build(mesh: &mut Mesh) -> CreatureRig {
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
        joints: JointPositions {
            hip,
            knee,
            shoulder,
            elbow,
            wrist: elbow,
            neck: [0.0, 1.62, 0.1],
            jaw: [0.0, 1.67, 0.14],
            tail: hip,
        },
        gait: CreatureGait::Shambling,
        windup: 0.4,
    }
}
