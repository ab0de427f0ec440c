//! Sprites that show a picture from the sheet, within a budget of how often they may cover the view.

use glam::{DVec2, DVec3, Vec2, Vec3};
use ozone_engine::render::{Sprite, SpriteShape};

use super::SceneBuilder;

pub const SHEET: &str = "GameData/Tex/Particles/sprites.png";
const COLUMNS: u8 = 8;
const ROWS: u8 = 4;

/// How many pictures a frame may have of each use, and how many times over they may fill the view.
const MOST_PICTURES: usize = 900;
const MOST_OVERDRAW: f64 = 1.5;
/// No billboard looks wider than this share of its distance.
const WIDEST: f64 = 1.0;

/// A cell of the sheet, counted along its rows.
#[derive(Clone, Copy)]
pub struct SheetCell(u8);

impl SheetCell {
    pub const DROPLET: Self = Self(12);
    pub const CHIP: Self = Self(13);
    pub const GLOW: Self = Self(14);
    pub const SPARK: Self = Self(15);
    pub const STAR: Self = Self(16);
    pub const FLAME: Self = Self(17);
    pub const RING: Self = Self(18);
    pub const ORB: Self = Self(19);
    pub const SLASH: Self = Self(20);
    pub const BEAM: Self = Self(21);
    pub const CASING: Self = Self(22);
    pub const GLINT: Self = Self(23);
    pub const SCORCH: Self = Self(26);
    pub const GASH: Self = Self(30);
    pub const BURN: Self = Self(31);

    /// Each takes a share from 0 to 1, which picks one of its pictures.
    pub fn fireball(age: f64) -> Self {
        Self::one_of(0, 8, age)
    }

    pub fn smoke(pick: f64) -> Self {
        Self::one_of(8, 2, pick)
    }

    pub fn spray(pick: f64) -> Self {
        Self::one_of(10, 2, pick)
    }

    pub fn hole(pick: f64) -> Self {
        Self::one_of(24, 2, pick)
    }

    pub fn splat(pick: f64) -> Self {
        Self::one_of(27, 3, pick)
    }

    fn one_of(first: u8, count: u8, share: f64) -> Self {
        Self(first + ((share * f64::from(count)) as u8).min(count - 1))
    }

    /// `place` runs from -1 to 1, rightward and upward. It stops just short of the next cell.
    fn uv(self, place: DVec2) -> Vec2 {
        let within = place.as_vec2() * Vec2::new(0.498, -0.498) + 0.5;
        (Vec2::new((self.0 % COLUMNS).into(), (self.0 / COLUMNS).into()) + within)
            / Vec2::new(COLUMNS.into(), ROWS.into())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum PictureBlend {
    Additive,
    Unlit,
    Lit,
}

/// A picture, and how it is drawn.
#[derive(Clone, Copy)]
pub struct Picture {
    cell: SheetCell,
    colour: Vec3,
    alpha: f64,
    blend: PictureBlend,
}

impl SheetCell {
    /// It adds light.
    pub fn shining(self, colour: Vec3, alpha: f64) -> Picture {
        Picture { cell: self, colour, alpha, blend: PictureBlend::Additive }
    }

    /// It covers what is behind it, and is as bright in the dark.
    pub fn unlit(self, colour: Vec3, alpha: f64) -> Picture {
        Picture { blend: PictureBlend::Unlit, ..self.shining(colour, alpha) }
    }

    pub fn lit(self, colour: Vec3, alpha: f64) -> Picture {
        Picture { blend: PictureBlend::Lit, ..self.shining(colour, alpha) }
    }
}

/// What is left for this frame. What comes first is sure to be drawn.
pub struct PictureBudget {
    count: usize,
    views: f64,
}

impl PictureBudget {
    pub const FULL: Self = Self { count: MOST_PICTURES, views: MOST_OVERDRAW };
}

/// The corners of a whole picture, in the order of a triangle strip.
const CORNERS: [DVec2; 4] = [DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::new(-1.0, 1.0), DVec2::ONE];

impl SceneBuilder<'_> {
    /// It faces the camera, and is turned by `turn` radians.
    pub(super) fn billboard(&mut self, picture: Picture, centre: DVec3, size: f64, turn: f64) {
        let offset = centre - self.camera.eye;
        let distance = offset.length();
        let size = size.min(WIDEST * distance);
        // Brought forward, so that the wall behind it does not cut it in half.
        let nearness = 1.0 - 0.3 * size / distance.max(f64::EPSILON);
        let right = DVec2::from_angle(turn) * size * nearness / 2.0;
        let [across, up] = [right, right.perp()].map(|way| self.camera.axes * way.extend(0.0));
        self.sheet(picture, self.camera.eye + offset * nearness, across, up);
    }

    /// It turns about the line from its foot to its head, to face the camera.
    pub(super) fn streak(&mut self, picture: Picture, foot: DVec3, head: DVec3, width: f64) {
        let side = (head - foot).cross(foot - self.camera.eye).normalize_or(self.camera.axes.x_axis);
        self.sheet(picture, foot.midpoint(head), side * width / 2.0, (head - foot) / 2.0);
    }

    /// In the colour of the picture's middle, and as thick on the screen all along, even where it runs at the eye.
    /// `thickness` is a share of the distance.
    pub(super) fn even_line(&mut self, picture: Picture, from: DVec3, to: DVec3, thickness: f64) {
        let eye = self.camera.eye;
        let (direction, length) = (to - from).normalize_and_length();
        let nearest = from + direction * (eye - from).dot(direction).clamp(0.0, length);
        let side = direction.cross(from - eye).normalize_or(self.camera.axes.x_axis) * thickness / 2.0;
        for end in [from, to] {
            let [[a, b], [c, d]] = [end, nearest].map(|at| [-side, side].map(|side| at + side * at.distance(eye)));
            self.quad(picture, [a, b, c, d], [DVec2::ZERO; 4], nearest);
        }
    }

    /// A band that slopes up and outward, so that it shows from eye height as well as from above.
    pub(super) fn ground_ring(&mut self, centre: DVec3, radius: f64, width: f64, picture: Picture) {
        const PIECES: u8 = 24;
        let way = |piece: u8| DVec2::from_angle(std::f64::consts::TAU * f64::from(piece) / f64::from(PIECES));
        for piece in 0..PIECES {
            let corners = CORNERS.map(|place| {
                let outward = way(piece + u8::from(place.y > 0.0));
                centre + (outward * (radius + place.x * width / 2.0)).extend(width * (place.x + 1.0) / 2.0)
            });
            self.quad(picture, corners, CORNERS, centre);
        }
    }

    pub(super) fn sheet(&mut self, picture: Picture, centre: DVec3, across: DVec3, up: DVec3) {
        self.quad(picture, CORNERS.map(|place| centre + across * place.x + up * place.y), CORNERS, centre);
    }

    /// The corners are in the order of a triangle strip, and `places` says where each lies in the picture.
    pub(super) fn quad(&mut self, picture: Picture, corners: [DVec3; 4], places: [DVec2; 4], lit_at: DVec3) {
        /// Nearer than this, a corner counts as this far.
        const NEAREST: f64 = 0.1;
        const FAINTEST: f64 = 0.01;
        let seen = corners.map(|corner| self.camera.axes.transpose() * (corner - self.camera.eye));
        if picture.alpha < FAINTEST || self.budget.count == 0 || seen.iter().all(|corner| corner.z < NEAREST) {
            return;
        }
        let [a, b, c, d] =
            seen.map(|at| (at.truncate() / at.z.max(NEAREST) / self.half_view).clamp(DVec2::NEG_ONE, DVec2::ONE));
        let cover = (d - a).perp_dot(c - b).abs() / 8.0;
        if cover > self.budget.views {
            return;
        }
        // The last ones fade as the budget runs out, and so do not blink.
        let alpha = picture.alpha.min(1.0) * (self.budget.views / cover - 1.0).min(1.0);
        self.budget.count -= 1;
        self.budget.views -= cover;
        let uvs = places.map(|place| picture.cell.uv(place));
        self.scene.sprites.push(Sprite {
            shape: SpriteShape::Picture {
                corners,
                uvs,
                lit_at: (picture.blend == PictureBlend::Lit).then_some(lit_at),
            },
            colour: picture.colour.extend(alpha as f32),
            is_additive: picture.blend == PictureBlend::Additive,
            falloff: 0.0,
        });
    }
}
