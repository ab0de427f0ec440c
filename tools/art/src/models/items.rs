//! Pickups, about their centres, and the other things that the game draws.

use super::mesh::{Mesh, Paint, Paint::*, Recipe};

pub const ALL: &[Recipe] = &[
    ("HealthVial", |mesh| bottle(mesh, Red, 0.3)),
    ("ManaVial", |mesh| bottle(mesh, Blue, 0.3)),
    ("ManaTonic", |mesh| bottle(mesh, Blue, 0.52)),
    ("EnergyCrystal", crystal),
    ("Medkit", medkit),
    ("Coin", coin),
    ("Key", key),
    ("Ammo", ammo),
    ("Powerup", powerup),
    ("PistonPart", piston),
    ("Armor", armour),
    ("Helmet", helmet),
];

pub const FITTINGS: &[Recipe] = &[("door", door), ("hand", hand)];

fn bottle(mesh: &mut Mesh, liquid: Paint, width: f32) {
    mesh.paint(liquid).ball([0.0, -0.08, 0.0], [width, 0.46, width]);
    mesh.paint(White).rod([0.0, 0.13, 0.0], [0.0, 0.28, 0.0], 0.13, 0.11);
    mesh.rod([0.0, -0.12, 0.0], [0.0, -0.04, 0.0], width + 0.01, width + 0.01);
    mesh.paint(Wood).rod([0.0, 0.27, 0.0], [0.0, 0.36, 0.0], 0.13, 0.16);
}

fn crystal(mesh: &mut Mesh) {
    mesh.paint(Violet).spike([0.0; 3], [0.0, 0.48, 0.0], 0.26).spike([0.0; 3], [0.0, -0.36, 0.0], 0.26);
    mesh.paint(Cyan).both_sides(|mesh| _ = mesh.spike([0.1, -0.08, 0.0], [0.32, 0.24, 0.0], 0.12));
}

fn medkit(mesh: &mut Mesh) {
    mesh.paint(White).block([0.0; 3], [0.7, 0.48, 0.26]).paint(Iron).block([0.0, 0.29, 0.0], [0.28, 0.05, 0.06]);
    mesh.both_sides(|mesh| {
        _ = mesh.block([0.33, 0.0, 0.0], [0.07, 0.5, 0.28]).block([0.12, 0.25, 0.0], [0.04, 0.06, 0.06])
    });
    mesh.paint(Scales).block([0.0; 3], [0.34, 0.11, 0.28]).block([0.0; 3], [0.11, 0.34, 0.285]);
}

fn coin(mesh: &mut Mesh) {
    mesh.paint(Brass).rod([0.0, 0.0, -0.03], [0.0, 0.0, 0.03], 0.46, 0.46);
    mesh.paint(Ember).block([0.0; 3], [0.09, 0.26, 0.09]);
}

fn key(mesh: &mut Mesh) {
    mesh.paint(Brass).rod([0.0, -0.4, 0.0], [0.0, 0.15, 0.0], 0.07, 0.07);
    mesh.rod([0.0, 0.26, -0.03], [0.0, 0.26, 0.03], 0.32, 0.32);
    mesh.block([0.1, -0.35, 0.0], [0.17, 0.07, 0.05]).block([0.08, -0.22, 0.0], [0.13, 0.07, 0.05]);
    mesh.paint(Red).ball([0.0, 0.26, 0.0], [0.15, 0.15, 0.12]);
}

fn ammo(mesh: &mut Mesh) {
    mesh.paint(Rot).block([0.0, -0.12, 0.0], [0.6, 0.3, 0.3]).paint(Ember).block([0.0, -0.12, 0.0], [0.61, 0.07, 0.31]);
    for x in [-0.2, -0.067, 0.067, 0.2] {
        mesh.paint(Brass).rod([x, 0.0, 0.0], [x, 0.18, 0.0], 0.1, 0.1);
        mesh.paint(Hide).rod([x, 0.18, 0.0], [x, 0.3, 0.0], 0.09, 0.02);
    }
}

fn powerup(mesh: &mut Mesh) {
    mesh.paint(Ember).ball([0.0; 3], [0.32; 3]).paint(Red);
    for tip in
        [[0.0, 0.45, 0.0], [0.0, -0.45, 0.0], [0.42, 0.0, 0.0], [-0.42, 0.0, 0.0], [0.0, 0.0, 0.42], [0.0, 0.0, -0.42]]
    {
        mesh.spike([0.0; 3], tip, 0.2);
    }
}

fn piston(mesh: &mut Mesh) {
    mesh.paint(Steel).rod([0.0, 0.1, 0.0], [0.0, 0.38, 0.0], 0.36, 0.36);
    mesh.paint(Brass).rod([0.0, 0.26, 0.0], [0.0, 0.3, 0.0], 0.39, 0.39);
    mesh.paint(Iron).block([0.0, -0.08, 0.0], [0.1, 0.4, 0.07]).rod([0.0, -0.3, -0.05], [0.0, -0.3, 0.05], 0.24, 0.24);
}

fn armour(mesh: &mut Mesh) {
    mesh.paint(Steel).bar([0.0, -0.32, 0.0], [0.0, 0.26, 0.0], [0.42, 0.26], [0.6, 0.36]);
    mesh.paint(Brass)
        .block([0.0, 0.06, 0.0], [0.16, 0.2, 0.38])
        .paint(Black)
        .block([0.0, 0.26, 0.0], [0.24, 0.04, 0.22]);
    mesh.paint(Blue).both_sides(|mesh| _ = mesh.ball([0.33, 0.22, 0.0], [0.26, 0.2, 0.34]));
}

fn helmet(mesh: &mut Mesh) {
    mesh.paint(Steel).ball([0.0; 3], [0.46, 0.48, 0.5]).paint(Black).block([0.0, 0.02, 0.23], [0.3, 0.06, 0.06]);
    mesh.paint(Blue).block([0.0, 0.26, -0.03], [0.06, 0.16, 0.4]);
}

/// It stands on its origin.
fn door(mesh: &mut Mesh) {
    for x in [-1.6, -0.8, 0.0, 0.8, 1.6] {
        mesh.paint(Wood).block([x, 2.5, 0.0], [0.8, 5.0, 0.3]);
        for y in [0.6, 2.5, 4.4] {
            mesh.paint(Iron).block([x, y, 0.0], [0.8, 0.36, 0.38]).paint(Steel).block([x, y, 0.0], [0.12, 0.12, 0.46]);
        }
    }
    mesh.paint(Brass).rod([0.0, 1.8, -0.22], [0.0, 1.8, 0.22], 0.6, 0.6);
    mesh.paint(Black).block([0.0, 1.8, 0.0], [0.1, 0.28, 0.46]);
}

/// A gloved right fist about the origin, and its sleeve.
fn hand(mesh: &mut Mesh) {
    mesh.paint(Wood).ball([-0.012, -0.02, -0.025], [0.1, 0.13, 0.125]);
    mesh.bar([0.03, 0.02, -0.05], [0.04, 0.04, 0.05], [0.034; 2], [0.028; 2]);
    for y in [-0.07, -0.04, -0.01] {
        mesh.block([0.004, y, 0.03], [0.084, 0.027, 0.05]);
    }
    mesh.paint(Steel).rod([-0.018, -0.04, -0.07], [-0.03, -0.065, -0.13], 0.1, 0.115);
    mesh.paint(Iron).rod([-0.03, -0.065, -0.13], [-0.14, -0.3, -0.55], 0.11, 0.17);
}
