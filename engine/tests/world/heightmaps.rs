use glam::{DVec3, UVec2};
use image::{DynamicImage, ImageBuffer, Luma};
use ozone_engine::{
    geometry::TraceRay,
    sim::settle,
    world::{TraceFilter, World, grid},
};

use crate::site::Site;

#[test]
fn a_heightmap_keeps_all_the_bits_of_its_image() {
    let slope = DynamicImage::from(ImageBuffer::from_fn(3, 2, |x, _| Luma([[0_u16, 100, 65535][x as usize]])));
    let in_colour = DynamicImage::from(slope.to_rgba16());
    let in_8_bits = DynamicImage::from(slope.to_luma8());
    for (image, middle) in [(slope, 100.0 / 65535.0), (in_colour, 100.0 / 65535.0), (in_8_bits, 0.0)] {
        let site = Site::new();
        image.save(site.image("a.png", 1).path("slope.png")).unwrap();
        let world = site.open("heightmap slope.png a.png 0 0 0 1 8 512 8");
        let (_, terrain) = &world.entity_lists().terrains[0];
        for (x, fraction) in (0..).zip([0.0, middle, 1.0]) {
            assert!((terrain.vertex(UVec2::new(x, 1)).z - 512.0 * fraction).abs() < 1e-5, "{:?} at {x}", image.color());
        }
    }
}

const FLAT: &str = "heightmap \"\" GameData/Tex/Base/grass.png 32 20 5 1 64 10 40 cells=64,40 edits=a";

#[test]
fn a_patch_changes_the_vertices_that_the_format_says() {
    let text = format!(
        "terrainPatch a 1 1 heights=9\nterrainPatch a 1 1 heights=0*33,65535,-13107 paint2=0,200 paint3=0,9 holes=0*64,1
        {FLAT} texture2=GameData/Tex/Base/rock.png\nterrainPatch a 2 0 heights=131070\nterrainPatch b 0 0 heights=99"
    );
    let world = World::from_text(&text).unwrap();
    let (_, terrain) = &world.entity_lists().terrains[0];
    let uneven = grid(UVec2::ZERO, terrain.size()).filter(|at| terrain.height(*at) != 5.0);
    let uneven = Vec::from_iter(uneven.map(|at| terrain.vertex(at).to_array()));
    assert_eq!(uneven, [[64.0, 0.0, 25.0], [33.0, 33.0, 15.0], [34.0, 33.0, 3.0]]);
    assert_eq!((terrain.bounds().min.z, terrain.bounds().max.z), (3.0, 25.0));
    assert_eq!(terrain.shares(UVec2::new(33, 32)), [55, 200, 0, 0]);
    let holes = Vec::from_iter(grid(UVec2::ZERO, terrain.size() - 1).filter(|cell| terrain.is_hole(*cell)));
    assert_eq!((holes, world.problems()), (vec![UVec2::new(32, 34)], vec![]));
}

#[test]
fn a_damaged_patch_is_an_error_that_names_the_cause() {
    for (line, cause) in [
        ("terrainPatch a 0 0 heights=1,x", "`x` is not a whole number"),
        ("terrainPatch a 0 0 paint2=256", "from 0 to 255"),
        ("terrainPatch a 0 0 holes=0*1024,1", "more than 1024"),
        ("terrainPatch a 0 0 holes=1*99999999999", "more than 1024"),
        ("terrainPatch a -1 0", "`column` must be from 0 to 64"),
        ("heightmap \"\" \"\" 0 0 0 1 9 9 9 cells=4000,1", "limit"),
        ("heightmap \"\" \"\" 0 0 0 1 9 9 9 cells=1e30", "limit"),
    ] {
        let problems = World::from_text(&format!("{FLAT}\n{line}")).unwrap().problems();
        assert!(problems.len() == 1 && problems[0].to_string().contains(cause), "{line}: {problems:?}");
    }
}

#[test]
fn a_solid_prop_stops_bodies_and_rays_and_another_does_not() {
    let site = Site::new();
    let slab = "v -1 1 -1\nv 1 1 -1\nv 1 1 1\nv -1 1 1\nv 0 0 0\nf 1 4 3 2\nf 1 2 5\n";
    site.write("Worlds/Home/table.obj", slab);
    for (key, top) in [("solid=1", 3.0), ("", 0.0)] {
        let world = site.open(&format!("add box 0 0 -0.5 40 1 40\nMesh.Static table.obj 5 0 0 30 3 {key}"));
        let above = DVec3::new(6.0, 1.0, 8.0);
        let hit = world.trace(TraceRay::between(above, above.with_z(-1.0)), &TraceFilter::SOLID).unwrap();
        assert!((hit.point.z - top).abs() < 1e-6 && (settle(&world, above).feet.z - top).abs() < 0.01, "{key}");
    }
}
