use glam::UVec2;
use image::{DynamicImage, ImageBuffer, Luma};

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
