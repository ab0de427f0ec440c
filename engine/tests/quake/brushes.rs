//! Solids, texture placement and contents.

use fastrand::Rng;
use glam::{DVec2, DVec3, Vec2, dvec2, dvec3};
use ozone_engine::{
    document::Edit,
    geometry::TraceRay,
    quake::{BrushCounts, Remark},
    sim::{Buttons, Input},
    world::{Face, Flags, TraceFilter, World},
};

use crate::{
    OpenedMap,
    inputs::{pick, seeds},
    maps::*,
    ours, real_maps, to_quake,
};

struct WrittenFace {
    points: [DVec3; 3],
    texture: String,
    /// `None` in the Standard format.
    axes: Option<[DVec3; 2]>,
    offset: DVec2,
    degrees: f64,
    scale: DVec2,
}

fn whole_point(random: &mut Rng, reach: i32) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| f64::from(random.i32(-reach..=reach))))
}

impl WrittenFace {
    fn random(random: &mut Rng, points: [DVec3; 3]) -> Self {
        let axes = [(); 2].map(|()| whole_point(random, 1000) / 1000.0);
        Self {
            points,
            texture: pick(random, &["stone", "WIDE"]).into(),
            axes: random.bool().then_some(axes),
            offset: whole_point(random, 200).truncate(),
            degrees: pick(random, &[0.0, 0.0, 90.0, 180.0, -90.0, 30.0, 12.345, 333.0]),
            scale: DVec2::from_array([(); 2].map(|()| pick(random, &[1.0, 1.0, 0.0, -1.0, 0.5, 2.7]))),
        }
    }

    fn normal(&self) -> DVec3 {
        (self.points[0] - self.points[1]).cross(self.points[2] - self.points[1])
    }

    fn distance(&self, point: DVec3) -> f64 {
        self.normal().normalize().dot(point - self.points[0])
    }

    fn text(&self) -> String {
        let Self { offset, degrees, scale, .. } = self;
        let axis = |axis: DVec3, offset: f64| format!("[ {} {} {} {offset} ]", axis.x, axis.y, axis.z);
        let placing = match self.axes {
            Some([u, v]) => format!("{} {}", axis(u, offset.x), axis(v, offset.y)),
            None => format!("{} {}", offset.x, offset.y),
        };
        face(self.points.map(Into::into), &format!("{} {placing} {degrees} {} {}", self.texture, scale.x, scale.y))
    }

    /// From a line of a real map.
    fn read(line: &str) -> Self {
        let words = Vec::from_iter(line.split_whitespace());
        let number = |at: usize| words[at].parse::<f64>().unwrap();
        let vector = |at: usize| dvec3(number(at), number(at + 1), number(at + 2));
        let is_valve = words[16] == "[";
        let (offsets, rest) = if is_valve { ([20, 26], 28) } else { ([16, 17], 18) };
        Self {
            points: [1, 6, 11].map(vector),
            texture: words[15].to_lowercase(),
            axes: is_valve.then(|| [17, 23].map(vector)),
            offset: offsets.map(number).into(),
            degrees: number(rest),
            scale: dvec2(number(rest + 1), number(rest + 2)),
        }
    }

    /// How many texels a face of the world is off, if it lies in this one's plane.
    fn slip(&self, world: &World, side: &Face, size: DVec2) -> Option<f64> {
        let corners = || side.polygon.points.iter().map(|corner| to_quake(*corner));
        let slip = |point: DVec3| world.mapping(side).uv(ours(point)) - self.texel_at(point) / size;
        let whole_copies = slip(corners().next()?).round();
        let worst = corners().map(|point| ((slip(point) - whole_copies) * size).length()).fold(0.0, f64::max);
        corners().all(|point| self.distance(point).abs() < 0.01).then_some(worst)
    }

    /// In texels.
    fn texel_at(&self, point: DVec3) -> DVec2 {
        let size = self.normal().abs();
        let (mut axes, [a, b]) = match () {
            () if size.z >= size.x && size.z >= size.y => ([DVec3::X, -DVec3::Y], [0, 1]),
            () if size.x >= size.y => ([DVec3::Y, -DVec3::Z], [1, 2]),
            () => ([DVec3::X, -DVec3::Z], [0, 2]),
        };
        let (sin, cos) = self.degrees.to_radians().sin_cos();
        for axis in &mut axes {
            (axis[a], axis[b]) = (axis[a] * cos - axis[b] * sin, axis[a] * sin + axis[b] * cos);
        }
        let [u, v] = self.axes.unwrap_or(axes);
        dvec2(point.dot(u), point.dot(v)) / self.scale.map(|s| if s == 0.0 { 1.0 } else { s }) + self.offset
    }
}

/// A box around `centre`, less some corners.
fn random_brush(random: &mut Rng, centre: DVec3) -> Vec<WrittenFace> {
    let half = whole_point(random, 40).abs() + 40.0;
    let mut planes = box_planes((centre - half).into(), (centre + half).into()).map(|p| p.map(DVec3::from)).to_vec();
    for _ in 0..random.usize(..5) {
        let reach = pick(random, &[1, 30]);
        let through = centre + whole_point(random, 50);
        let (a, b) = (whole_point(random, reach), whole_point(random, reach));
        let height = a.cross(b).normalize_or_zero().dot(through - centre);
        if height.abs() > 10.0 {
            let (a, b) = if height > 0.0 { (a, b) } else { (b, a) };
            planes.push([through + a, through, through + b]);
        }
    }
    planes.into_iter().map(|points| WrittenFace::random(random, points)).collect()
}

#[test]
fn every_point_and_every_texel_is_where_the_map_puts_it() {
    for mut random in seeds(60) {
        let centre = whole_point(&mut random, 4000);
        let faces = random_brush(&mut random, centre);
        let brush = format!("{{\n{}}}\n", String::from_iter(faces.iter().map(WrittenFace::text)));
        let map = OpenedMap::new(entity("worldspawn", &[("wad", "art.wad")], &brush));
        map.assert_well_formed();
        for point in (0..200).map(|_| centre + whole_point(&mut random, 9000) / 100.0) {
            let height = faces.iter().map(|face| face.distance(point)).fold(f64::MIN, f64::max);
            assert!(height.abs() < 0.01 || map.world.solid_at(ours(point)).is_some() == (height < 0.0), "{brush}");
        }
        for side in map.world.brushes().next().unwrap().whole().faces() {
            let size = |face: &WrittenFace| if face.texture == "WIDE" { dvec2(96.0, 32.0) } else { dvec2(64.0, 64.0) };
            let (face, slip) = faces.iter().find_map(|f| Some((f, f.slip(&map.world, side, size(f))?))).unwrap();
            let image = map.world.material(side).image.as_ref().unwrap();
            assert_eq!(f64::from(image.pixels().width()), size(face).x, "{brush}");
            assert!(slip < 0.01, "{slip} texels off on {}in {}", face.text(), map.text);
        }
    }
}

#[test]
fn real_maps_have_every_brush_accounted_for_and_every_texel_in_place() {
    for file in real_maps() {
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        let lines = Vec::from_iter(text.lines().map(str::trim));
        let brushes = lines.windows(2).filter(|pair| pair[0] == "{" && pair[1].starts_with('(')).count();
        let map = OpenedMap::at(&file);
        let world = &map.world;
        map.assert_well_formed();
        assert_eq!((map.summary.brushes.total(), map.summary.brushes.broken), (brushes, 0), "{}", file.display());
        if !map.remarks(Remark::BadAxes).is_empty() {
            continue;
        }
        let missing = map.remarks(Remark::MissingTexture);
        let mut misplaced = Vec::new();
        for brush in world.brushes().filter(|brush| brush.is_drawn()) {
            let line = world.document().line_number(brush.line());
            let written = lines[line..].iter().take_while(|line| line.starts_with('('));
            let faces = Vec::from_iter(written.map(|line| WrittenFace::read(line)));
            for side in brush.whole().faces() {
                let material = world.material(side);
                let Some(image) = &material.image else { continue };
                let size = |face: &WrittenFace| match missing.iter().any(|(name, _)| *name == face.texture) {
                    true => DVec2::splat(64.0),
                    false => glam::UVec2::from(image.pixels().dimensions()).as_dvec2(),
                };
                let slip = faces.iter().filter_map(|face| face.slip(world, side, size(face))).fold(f64::MAX, f64::min);
                if slip >= 0.01 && !material.flags.intersects(Flags::INVISIBLE | Flags::PORTAL) {
                    misplaced.push((line, slip as f32, side.polygon.area() as f32));
                }
            }
        }
        assert_eq!(misplaced, [], "{}", file.display());
    }
}

#[test]
fn a_box_is_written_as_a_box_with_what_its_faces_share() {
    let brush = cuboid([0, 20, 40], [40, 100, 160], "stone");
    let unused = face([[900.0, 0.0, 0.0], [900.0, 0.0, 1.0], [900.0, 1.0, 0.0]], "wide 0 0 0 1 1");
    let degenerate = face([[1.0; 3]; 3], "wide 0 0 0 1 1");
    let repeated = brush.lines().nth(1).unwrap();
    let map = OpenedMap::new(level(&brush.replace("}", &format!("{unused}{degenerate}{repeated}\n}}"))));
    let line = map.statements().into_iter().find(|line| line.starts_with("add box 1 -3 5  2 6 4 uv=world")).unwrap();
    assert_eq!(line.matches("tex=Tex/e1/stone.png").count(), 1);
    assert!(!line.contains("Axis") && !line.contains("wide"), "{line}");
}

#[test]
fn a_brush_def_maps_by_its_matrix() {
    let faces = cuboid_with([0, 0, 0], [64, 64, 64], "( ( 0.015625 0 0.25 ) ( 0 0.03125 0 ) ) stone 0 0 0");
    let map = OpenedMap::new(level(&format!("{{\nbrushDef\n{faces}}}\n")));
    let east = map.world.brushes().nth(1).unwrap().mapping(DVec3::X);
    let uv = east.uv(ours([64.0, 16.0, 8.0])).rem_euclid(DVec2::ONE);
    assert!(uv.abs_diff_eq(dvec2(0.5, 0.75), 1e-6), "{uv}");
}

#[test]
fn every_brush_is_accounted_for() {
    let cube = |texture| cuboid([100, 0, 0], [140, 40, 40], texture);
    let open = cube("stone").replacen(cube("stone").lines().nth(1).unwrap(), "", 1);
    let inside_out = cuboid([100, 0, 0], [90, 40, 40], "stone").replace("( 90 0 0 )", "( 140 0 0 )");
    let bad_axes = cuboid_with([0, 80, 0], [9, 89, 9], "stone [ 0 0 0 0 ] [ 0 1 0 0 ] 0 1 1");
    let map = OpenedMap::new(
        level(&[open, inside_out, bad_axes, cube("hint"), cube("ORIGIN")].concat())
            + &entity("trigger_once", &[], &cube("trigger"))
            + &entity("func_wall", &[("spawnflags", "1792")], &cube("stone")),
    );
    map.assert_well_formed();
    assert_eq!(map.summary.brushes, BrushCounts { kept: 2, triggers: 1, hints: 2, omitted: 1, broken: 2 });
    let broken = [("line 12 (open on one side, or too far out)", 1), ("line 20 (no volume)", 1)];
    assert_eq!(map.remarks(Remark::BrokenBrush), broken);
    assert_eq!(map.remarks(Remark::BadAxes), [("line 28", 6)]);
    assert!(map.text.contains("\n# add box 6 -1 1  2 2 2"));
}

#[test]
fn tool_textures_and_classes_decide_what_is_seen_and_what_stops() {
    let walking = Input { walk: Vec2::Y, look: Vec2::new(90.0, 0.0), ..Input::default() };
    for (class, rest, [is_seen, stops_shots, stops_bodies]) in [
        ("func_detail", "stone 0 0 0 1 1", [true, true, true]),
        ("func_rotating", "stone 0 0 0 1 1", [true, true, true]),
        ("func_detail", "clip 0 0 0 1 1", [false, false, true]),
        ("func_detail", "e1u1/any 0 0 0 1 1 65536 128 0", [false, false, true]),
        ("func_detail", "skip 0 0 0 1 1", [false, true, true]),
        ("func_detail", "common/caulk 0 0 0 1 1 0 4 0", [false, true, true]),
        ("func_detail", "sky1 0 0 0 1 1", [true, true, true]),
        ("func_detail", "*water 0 0 0 1 1", [true, false, false]),
        ("func_detail", "e1u1/any 0 0 0 1 1 32 8 0", [true, false, false]),
        ("func_illusionary", "stone 0 0 0 1 1", [true, false, false]),
        ("trigger_multiple", "stone 0 0 0 1 1", [false, false, false]),
    ] {
        let map = OpenedMap::new(level("") + &entity(class, &[], &cuboid_with([60, -99, 0], [80, 99, 99], rest)));
        map.assert_well_formed();
        let ray = TraceRay::between(DVec3::Z, dvec3(9.0, 0.0, 1.0));
        let shows = &|face: &_, _| map.world.material(face).pass().is_some();
        let found = [
            map.world.trace(ray, &TraceFilter { face: shows, ..TraceFilter::DRAWN }).is_some(),
            map.world.trace(ray, &TraceFilter::SOLID).is_some(),
            map.play(walking, 90).player().feet().x < 3.0,
        ];
        assert_eq!(found, [is_seen, stops_shots, stops_bodies], "{class} {rest}");
    }
}

#[test]
fn sky_lets_light_in() {
    let map = OpenedMap::new(level(&cuboid([-99, -99, 200], [99, 99, 220], "sky1")));
    let material = &map.world.brushes().nth(1).unwrap().surface().material;
    assert!(material.flags.contains(Flags::PORTAL) && !material.casts_shadow());
}

#[test]
fn water_can_be_swum_in_and_lava_hurts() {
    let pool = |texture| OpenedMap::new(level(&cuboid([-99, -99, 0], [99, 99, 400], texture)));
    let swimmer = pool("*water").play(Input { buttons: Buttons::JUMP, ..Input::default() }, 150);
    assert!(swimmer.player().feet().z > 8.0);
    let health = |texture| pool(texture).play(Input::default(), 60).player_stats().health.value;
    assert_eq!([health("*water"), health("*slime"), health("*lava1")], [100.0, 92.0, 50.0]);
}

#[test]
fn a_puddle_does_not_spoil_a_jump() {
    let jump = Input { buttons: Buttons::JUMP, ..Input::default() };
    let height = |brush: &str| OpenedMap::new(level(brush)).play(jump, 30).player().feet().z;
    assert!(height(&cuboid([-99, -99, 0], [99, 99, 8], "*water")) >= height(""));
}

fn drawn_liquid_area(world: &World) -> f64 {
    let liquids = world.brushes().filter(|brush| !brush.is_solid());
    liquids.flat_map(|brush| world.trimmed(brush).faces()).map(|face| face.polygon.area()).sum()
}

#[test]
fn a_pool_of_many_brushes_has_only_its_outer_faces_and_follows_edits() {
    let lower = cuboid([0, 0, 0], [40, 40, 20], "*water");
    let upper = cuboid([0, 0, 20], [20, 40, 40], "*water");
    let bank = cuboid([40, -20, 0], [60, 60, 60], "stone");
    let mut world = OpenedMap::new(level(&[lower, upper, bank].concat())).world;
    // Two tops of 2, two L-shaped sides of 3, a tall end of 4, and the step's 2.
    assert_eq!(drawn_liquid_area(&world).round(), 16.0);
    let mut edit = Edit::default();
    edit.remove(world.solid_at(ours([50.0, 0.0, 30.0])).unwrap().line());
    world.apply(edit);
    assert_eq!(drawn_liquid_area(&world).round(), 18.0);
}
