use glam::{DVec3, UVec2};
use ozone_engine::{
    audit::{Budgets, CostlyLine, LightCost, Perf},
    camera::Camera,
    diagnostics::{Switches, System, profiler},
    render::{Headless, RenderTarget, Renderer, View},
    sim::start_of,
};

use super::*;

fn with(budgets: Budgets) -> AuditOptions {
    AuditOptions { perf: true, budgets, ..AuditOptions::default() }
}

fn perf(world: &World) -> Perf {
    audit::run(world, &with(Budgets::default())).perf.unwrap()
}

fn light(at: DVec3, radius: f64) -> String {
    format!("light point {} {} {} 255 255 255 1 {radius}\n", at.x, at.y, at.z)
}

#[test]
fn the_budget_lines_are_the_originals() {
    let world = staged(
        "sub cyl 0 0 1 1 1 4 8 0 2\n\
         box 9 0 1 flags=16\n\
         box 19 0 1 texSlot=1 flags=128 facepy_flags=16384 faceny_flags=16416\n\
         sph 29 0 1 tex=a.png material=m flags=32776\n\
         light point 0 0 9\n\
         ParticleEmitter fire 0 0 0 10 2.5 life=3\n\
         ParticleEmitter fire 0 0 0 10\n\
         portal Short 0 0\n",
    );
    let expected = "  brushes: 4 (fast 2, per-face 2, textured 2, flagged 2, material 1)
  faces: 24 (blended 4, glow 1, portal 6, backdrop 6)
  estimated draw calls: ~14 (budget 500)
  lights: 1 (budget 24; 32 slots - 8 transient)
  meshes: 0, emitters: 2, portals: 1, triggers: 0, wind: 0, path: 0
  particle demand: 30 steady (budget 20000)
";
    assert!(perf(&world).to_string().contains(expected), "{}", perf(&world));
}

#[test]
fn the_originals_warnings_begin_past_the_budget_and_are_no_findings() {
    let lights = |count| staged(&String::from_iter((0..count).map(|x| light(DVec3::new(f64::from(x), 0.0, 5.0), 1.0))));
    assert_eq!(perf(&lights(24)).original.warnings(&Budgets::default()), [""; 0]);
    assert!(perf(&lights(25)).to_string().contains("\n  WARNING perf: 25 lights, over the budget of 24\n"));
    assert_eq!(told_with(&lights(25), &with(Budgets::default())), [""; 0]);
}

#[test]
fn each_of_our_budgets_warns_at_the_line_that_costs_most() {
    let data = Data::new().image("big.png", 512, 255);
    let lights = light(DVec3::new(0.0, 0.0, 9.0), 4.0) + &light(DVec3::new(5.0, 0.0, 9.0), 6.0);
    let world = data.staged(&format!("sph 0 0 3 1 8\nbox 9 0 3 tex=big.png\npln 0 9 9 flags=128 alpha=0.5\n{lights}"));
    let cost = perf(&world).cost;
    // The floor is so large that it is cut on a grid.
    let triangles = perf(&staged("")).cost.triangles + 112 + 12 + 2;
    assert_eq!((cost.triangles, cost.hotspot.lights), (triangles, 2));
    let exact =
        Budgets { batches: cost.batches, triangles, texture_mib: 2, overlapping_lights: 2, ..Budgets::default() };
    assert_eq!(told_with(&world, &with(exact.clone())), [""; 0]);
    let tight =
        Budgets { batches: cost.batches - 1, triangles: triangles - 1, texture_mib: 1, overlapping_lights: 1, ..exact };
    let expected = ["triangle-budget 3", "texture-budget 4", "batch-budget 5", "light-budget 7"];
    assert_eq!(told_with(&world, &with(tight)), expected.map(|told| format!("warning {told}")));
}

#[test]
fn the_emitters_that_demand_most_are_named() {
    let cost = perf(&staged("ParticleEmitter fire 0 0 1 10 2\nParticleEmitter snow 0 0 9 60 300")).cost;
    let named: Vec<_> = cost.lines_by_particles.iter().map(|line| (line.line, line.cost.as_str())).collect();
    assert_eq!(named, [(4, "18000 particles"), (3, "20 particles")]);
}

#[test]
fn the_hotspot_may_lie_between_lights() {
    let ring = [(9.0, 0.0), (-9.0, 0.0), (0.0, 9.0), (0.0, -9.0), (200.0, 0.0), (201.0, 0.0)];
    let lights: String = ring.map(|(x, y)| light(DVec3::new(x, y, 5.0), 10.0)).concat();
    let hotspot = perf(&staged(&format!("{lights}light directional 1 1 9 9 9 9 1"))).cost.hotspot;
    assert_eq!(hotspot.lights, 5);
    assert!(DVec3::from(hotspot.at.unwrap()).distance(DVec3::Z * 5.0) < 2.0, "{hotspot:?}");
}

#[test]
fn no_lights_own_place_beats_the_hotspot() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut number = |most: f64| (random.f64() * most).round() + 4.0;
    let lights: Vec<_> = (0..300).map(|_| (DVec3::new(number(99.0), number(99.0), number(9.0)), number(9.0))).collect();
    let reaching = |point: DVec3| lights.iter().filter(|(at, radius)| at.distance(point) < *radius).count();
    let hotspot = perf(&staged(&String::from_iter(lights.iter().map(|(at, radius)| light(*at, *radius))))).cost.hotspot;
    assert_eq!(hotspot.lights, reaching(hotspot.at.unwrap().into()));
    assert!(lights.iter().all(|(at, _)| reaching(*at) <= hotspot.lights));
}

/// A floor of 40 by 40 that is lit on top alone, on line 1.
fn light_cost(text: &str) -> LightCost {
    perf(&World::from_text(&format!("add box 0 0 -0.5 40 1 40 flags=32 facepy_flags=0\n{text}")).unwrap()).cost.light
}

fn numbers(lines: &[CostlyLine]) -> Vec<usize> {
    lines.iter().map(|line| line.line).collect()
}

#[test]
fn light_texels_are_those_of_lit_fixed_faces_at_the_levels_width() {
    assert_eq!(light_cost("").texels, 81 * 81);
    assert_eq!(light_cost("levelinfo texel=2").texels, 21 * 21);
    assert_eq!(light_cost("box 0 0 9 flags=2048\nbox 9 0 9 move=0,0,1").texels, 81 * 81);
    let cost = light_cost("box 0 0 9 2 2 2\nheightmap none.png none.png 200 0 0 1 100 1 100");
    assert_eq!(cost.texels, 81 * 81 + 6 * 5 * 5 + 201 * 201);
    assert_eq!(numbers(&cost.lines_by_texels), [3, 1, 2]);
}

#[test]
fn lamps_and_layers_to_a_texel_follow_the_area_that_lights_reach() {
    // From 6 up, a radius of 10 covers a disc of radius 8.
    let disc = std::f64::consts::PI * 64.0 / 1600.0;
    let cost = light_cost(
        "light directional 1 1 9 255 255 255 1\n\
         light point 10 10 -6 255 255 255 1 10 effect=3\n\
         light point 10 10 6 255 255 255 1 10\n\
         light point -10 10 6 255 255 255 1 10 name=alarm\n\
         light point 10 -10 6 255 255 255 1 10 effect=2\n\
         light point -10 -10 6 255 255 255 1 10 effect=2",
    );
    assert!((cost.lamps_per_texel - (1.0 + 4.0 * disc)).abs() < 0.02, "{cost:?}");
    assert!((cost.flicker_layers_per_texel - 3.0 * disc).abs() < 0.02, "{cost:?}");
    assert_eq!((cost.door_layers_per_texel, numbers(&cost.lines_by_layers)), (0.0, vec![6, 5]));
}

#[test]
fn a_door_is_charged_with_the_texels_in_its_shadow() {
    let cost = light_cost(
        "levelinfo skyLight=0,0,0 bounce=0\nlight directional 0 0 9 255 255 255 1\nbox 0 0 2 20 1 20 move=30,0,0",
    );
    assert!((cost.door_layers_per_texel - 0.25).abs() < 0.02, "{cost:?}");
    assert_eq!((cost.flicker_layers_per_texel, numbers(&cost.lines_by_layers)), (0.0, vec![4]));
}

/// The draw calls of one frame with culling off, and with `also_off`.
fn measured_draw_calls(world: &World, also_off: &[System]) -> usize {
    let headless = Headless::new().unwrap();
    let target = RenderTarget::new(headless.gpu(), UVec2::splat(32)).unwrap();
    let mut renderer = Renderer::new(headless.gpu()).unwrap();
    let atmosphere = world.atmosphere_at(start_of(world).eye);
    let switches = Switches::all_but(also_off).without(System::Cull);
    let view = View { switches, ..View::new(Camera::perspective(start_of(world), 60.0), &atmosphere) };
    profiler::set_enabled(true);
    profiler::begin_frame();
    renderer.draw(world, &view, target.canvas()).unwrap();
    profiler::end_frame();
    profiler::with(|profiler| profiler.last_counter("draw.calls")) as usize
}

/// Three boxes with each kind of key, every one apart from the others.
fn boxes() -> World {
    let fast = ["", "tex=small.png", "texPath=large.png uvScaleU=2 uvOffsetV=0.5", "rot=30"];
    let per_face = ["flags=2048", "flags=128 alpha=0.5", "flags=16384 glow=(1,0,0)", "facepy_uvScaleU=1", "panU=1"];
    let keys = fast.iter().chain(&per_face).chain(&["flags=16"]).cycle().take(30);
    let text: String = keys.enumerate().map(|(at, keys)| format!("box {} 0 3 {keys}\n", 4 * at)).collect();
    Data::new().image("small.png", 2, 255).image("large.png", 4, 255).staged(&text)
}

#[test]
fn the_estimate_is_what_the_direct_path_draws() {
    let world = boxes();
    assert_eq!(perf(&world).original.draw_calls(), 1 + 3 * (4 + 5 * 6));
    assert_eq!(perf(&world).original.draw_calls(), measured_draw_calls(&world, &[System::Batching]));
}

#[test]
fn the_batches_are_what_the_batched_path_draws_as_on_a_gpu() {
    let world = boxes();
    assert_eq!(perf(&world).cost.batches, measured_draw_calls(&world, &[System::Fetch]));
}

#[test]
fn all_that_is_drawn_counts_its_triangles() {
    let data = Data::new()
        .model("one.obj")
        .image("sprite.png", 2, 255)
        .file("Pawn/PawnDefs/Ghoul.cfg", "model_path=GameData/one.obj")
        .file("Pawn/PawnDefs/Shade.cfg", "sprite_path=GameData/sprite.png")
        .file("gem.ozls", "entity \"Gem\" : pickup {\n mesh = \"GameData/one.obj\"\n}\n");
    let floor = perf(&data.staged("")).cost.triangles;
    for (line, triangles) in [
        ("npc Ghoul 0 0 0", 1),
        ("npc Shade 0 0 0", 2),
        ("pickup Gem 0 0 1", 1 + 2),
        ("door one.obj 0 0 0 0", 1),
        ("box 0 0 4 move=0,0,4", 12),
        ("ParticleEmitter fire 0 0 1 10 2", 2 * 20),
        ("particles rain 99\nparticles snow 2", 2 * 21),
        ("light point 0 0 4 9 9 9 1 9 flare=1", 2),
        ("npc Nobody 0 0 0\ntrigger t 0 0 0 1 1 1\nlight point 0 0 4 9 9 9 1 9", 0),
    ] {
        assert_eq!(perf(&data.staged(line)).cost.triangles - floor, triangles, "{line}");
    }
}

#[test]
fn a_crowd_can_pass_the_triangle_budget() {
    let crowd = |count| staged(&String::from_iter((0..count).map(|x| format!("npc Walker {x} 0 0\n"))));
    let options = with(Budgets { triangles: perf(&crowd(9)).cost.triangles, ..Budgets::default() });
    assert_eq!(told_with(&crowd(9), &options), [""; 0]);
    assert_eq!(told_with(&crowd(10), &options), ["warning triangle-budget 3"]);
}
