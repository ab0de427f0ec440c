//! Weapons, as they lie in the world and as they are held. The origin is in the fist, and barrels are 0.1 above it.

use super::mesh::{Mesh, Paint, Paint::*, Recipe};

pub const ALL: &[Recipe] = &[
    ("pistol_01", |mesh| handgun(mesh, Steel, Wood, 0.3)),
    ("automag", |mesh| handgun(mesh, Brass, Black, 0.4)),
    ("rifle_01", rifle),
    ("shotgun_01", shotgun),
    ("smg_01", smg),
    ("flux_carbine", flux_carbine),
    ("etheral_waver", |mesh| blade(mesh, Violet, 0.05)),
    ("selenite_blade", |mesh| blade(mesh, Cyan, 0.0)),
];

fn grip(mesh: &mut Mesh, paint: Paint) {
    mesh.paint(paint).bar([0.0, -0.1, -0.03], [0.0, 0.06, 0.01], [0.052, 0.085], [0.048, 0.075]);
    mesh.paint(Black).block([0.0, 0.0, 0.08], [0.016, 0.012, 0.09]).block([0.0, 0.03, 0.12], [0.016, 0.06, 0.012]);
}

fn sights(mesh: &mut Mesh, height: f32, front: f32) {
    mesh.paint(Black).both_sides(|mesh| _ = mesh.block([0.016, height, -0.02], [0.012, 0.022, 0.016]));
    mesh.paint(Ember).block([0.0, height, front], [0.008, 0.024, 0.014]);
}

fn barrel(mesh: &mut Mesh, x: f32, from: f32, to: f32, width: f32) {
    mesh.rod([x, 0.1, from], [x, 0.1, to], width, width);
}

fn stock(mesh: &mut Mesh, paint: Paint) {
    mesh.paint(paint).bar([0.0, 0.07, -0.06], [0.0, 0.01, -0.34], [0.048, 0.07], [0.056, 0.14]);
}

fn handgun(mesh: &mut Mesh, slide: Paint, handle: Paint, length: f32) {
    grip(mesh, handle);
    mesh.paint(slide).bar([0.0, 0.105, -0.05], [0.0, 0.105, length - 0.03], [0.056, 0.06], [0.05, 0.056]);
    mesh.paint(Iron).block([0.0, 0.062, length / 2.0 - 0.05], [0.048, 0.03, length - 0.03]);
    for z in [-0.03, -0.005, 0.02] {
        mesh.block([0.0, 0.102, z], [0.06, 0.042, 0.01]);
    }
    barrel(mesh.paint(Black), 0.0, 0.1, length, 0.032);
    mesh.block([0.0, 0.11, -0.06], [0.016, 0.03, 0.025]).block([0.0, 0.125, 0.09], [0.058, 0.016, 0.06]);
    sights(mesh, 0.145, length - 0.05);
}

fn rifle(mesh: &mut Mesh) {
    grip(mesh, Black);
    stock(mesh, Wood);
    mesh.block([0.0, 0.085, 0.38], [0.072, 0.075, 0.24]).paint(Iron).block([0.0, 0.09, 0.1], [0.066, 0.09, 0.34]);
    mesh.paint(Steel).block([0.0, 0.138, 0.12], [0.03, 0.012, 0.26]).block([0.04, 0.1, 0.12], [0.03, 0.016, 0.03]);
    barrel(mesh, 0.0, 0.5, 0.68, 0.028);
    mesh.paint(Black).bar([0.0, 0.05, 0.19], [0.0, -0.14, 0.25], [0.042, 0.085], [0.042, 0.08]);
    barrel(mesh, 0.0, 0.66, 0.73, 0.044);
    mesh.block([0.0, 0.125, 0.6], [0.014, 0.04, 0.03]);
    sights(mesh, 0.155, 0.6);
}

fn shotgun(mesh: &mut Mesh) {
    grip(mesh, Wood);
    stock(mesh, Wood);
    mesh.block([0.0, 0.055, 0.34], [0.1, 0.055, 0.26]).paint(Steel).block([0.0, 0.085, 0.04], [0.098, 0.085, 0.2]);
    mesh.paint(Brass).block([0.0, 0.088, 0.14], [0.108, 0.092, 0.02]).block([0.0, 0.13, 0.66], [0.012, 0.02, 0.014]);
    mesh.both_sides(|mesh| {
        barrel(mesh.paint(Iron), 0.026, 0.14, 0.7, 0.052);
        mesh.paint(Black).bar([0.026, 0.12, 0.0], [0.026, 0.155, -0.04], [0.014, 0.024], [0.014, 0.014]);
        for z in [0.02, 0.055, 0.09] {
            mesh.paint(Red).rod([0.058, 0.05, z], [0.058, 0.115, z], 0.026, 0.026);
        }
    });
}

fn smg(mesh: &mut Mesh) {
    grip(mesh, Black);
    mesh.paint(Iron).block([0.0, 0.095, 0.08], [0.07, 0.085, 0.32]);
    barrel(mesh.paint(Steel), 0.0, 0.24, 0.44, 0.046);
    mesh.block([0.0, -0.04, 0.19], [0.034, 0.22, 0.05]).paint(Black);
    for z in [0.28, 0.33, 0.38] {
        barrel(mesh, 0.0, z, z + 0.02, 0.058);
    }
    mesh.paint(Red).block([0.0, 0.1, 0.1], [0.074, 0.016, 0.18]);
    sights(mesh, 0.148, 0.22);
}

fn flux_carbine(mesh: &mut Mesh) {
    grip(mesh, Iron);
    stock(mesh, Iron);
    mesh.paint(White).bar([0.0, 0.095, -0.08], [0.0, 0.095, 0.26], [0.075, 0.09], [0.1, 0.11]);
    barrel(mesh.paint(Cyan), 0.0, 0.26, 0.56, 0.05);
    mesh.block([0.0, 0.1, 0.12], [0.104, 0.024, 0.16]).paint(Brass);
    for z in [0.3, 0.37, 0.44] {
        barrel(mesh, 0.0, z, z + 0.025, 0.09);
    }
    mesh.paint(White).both_sides(|mesh| _ = mesh.spike([0.05, 0.1, 0.44], [0.035, 0.1, 0.66], 0.04));
    sights(mesh, 0.155, 0.22);
}

/// It points up and forward from the fist, and swings from side to side by `wave`.
fn blade(mesh: &mut Mesh, paint: Paint, wave: f32) {
    let along = |y: f32, bend: f32| [0.0, y, y * 0.45 + bend];
    mesh.paint(Black).rod(along(-0.11, 0.0), along(0.08, 0.0), 0.045, 0.045);
    mesh.paint(Brass).ball(along(-0.12, 0.0), [0.07; 3]).bar(
        along(0.07, 0.0),
        along(0.1, 0.0),
        [0.24, 0.06],
        [0.2, 0.05],
    );
    let bends = [0.0, wave, -wave, wave, 0.0];
    for (index, pair) in (0u8..).zip(bends.windows(2)) {
        let (y, tip) = (0.1 + 0.16 * f32::from(index), if index == 3 { 0.004 } else { 0.08 });
        mesh.paint(paint).bar(along(y, pair[0] / 2.0), along(y + 0.165, pair[1] / 2.0), [0.08, 0.02], [tip, tip / 4.0]);
    }
}
