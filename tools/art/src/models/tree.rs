//! A pine about 11 units tall, as Wavefront OBJ with Y up.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, dvec3, ivec2};

use crate::field::cell_random;

pub const MATERIALS: &str =
    "newmtl bark\nmap_Kd ../Tex/Base/bark.png\n\nnewmtl needles\nmap_Kd ../Tex/Base/needles.png\n";

const SLICES: i32 = 10;

/// A circle about the trunk. Every other point of it is drawn in and up by `notch`.
#[derive(Clone, Copy)]
struct Ring {
    radius: f64,
    height: f64,
    notch: f64,
}

#[derive(Default)]
struct ObjWriter {
    text: String,
    vertices: i32,
}

pub fn pine() -> String {
    let round = |radius, height| Ring { radius, height, notch: 0.0 };
    let mut obj = ObjWriter::default();
    obj.text += "mtllib pine.mtl\no trunk\nusemtl bark\n";
    // It starts below the ground, so that it can stand on a slope.
    obj.band(round(0.55, -1.0), round(0.3, 4.5), 1.0);
    obj.text += "o boughs\nusemtl needles\n";
    for (radius, height) in [(3.0, 3.0), (2.5, 4.7), (1.95, 6.3), (1.4, 7.8), (0.85, 9.2)] {
        let skirt = Ring { radius, height, notch: 0.24 };
        obj.band(round(0.0, height + 0.8), skirt, 3.0);
        obj.band(skirt, round(0.0, height + 1.5 + 0.7 * radius), 3.0);
    }
    obj.text
}

impl Ring {
    fn point(self, slice: i32) -> DVec3 {
        let seed = (self.height * 10.0) as u32;
        let notch = self.notch * (f64::from(slice % 2) + 0.35 * cell_random(ivec2(slice % SLICES, 0), seed));
        let out = outward(slice) * self.radius * (1.0 - notch);
        dvec3(out.x, self.height + notch * self.radius * 0.6, out.y)
    }
}

fn outward(slice: i32) -> DVec2 {
    DVec2::from_angle(f64::from(slice % SLICES) / f64::from(SLICES) * TAU)
}

impl ObjWriter {
    /// Joins two rings, with `repeats` copies of the texture around them.
    fn band(&mut self, from: Ring, to: Ring, repeats: f64) {
        let slant = DVec2::new(to.height - from.height, from.radius - to.radius);
        for slice in 0..=SLICES {
            let out = outward(slice) * slant.x;
            let normal = dvec3(out.x, slant.y, out.y).normalize();
            let u = f64::from(slice) / f64::from(SLICES) * repeats;
            for (point, v) in [(from.point(slice), 0.0), (to.point(slice), slant.length() / 4.0)] {
                self.text += &format!("v {}\nvt {u:.3} {v:.3}\nvn {}\n", spaced(point), spaced(normal));
            }
            self.vertices += 2;
            let [a, b, c, d] = [3, 2, 1, 0].map(|back| format!("{0}/{0}/{0}", self.vertices - back));
            if slice > 0 && from.radius > 0.0 {
                self.text += &format!("f {a} {b} {c}\n");
            }
            if slice > 0 && to.radius > 0.0 {
                self.text += &format!("f {c} {b} {d}\n");
            }
        }
    }
}

fn spaced(vector: DVec3) -> String {
    // Adding zero turns -0 into 0.
    vector.to_array().map(|number| ((number * 1e3).round() / 1e3 + 0.0).to_string()).join(" ")
}
