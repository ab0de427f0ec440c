//! Rain and snow stay out from under roofs.

use glam::DVec3;
use ozone_engine::{
    diagnostics::{Switches, System},
    document::Edit,
    geometry::Placement,
    render::{RenderSettings, View},
    world::{Prop, World},
};

use crate::{CLEAR_AIR, Studio, camera, counter, site::Site};

const SNOW: &str = "particles snow 900 1 255 0 0 0.5 0.2";
const RAIN: &str = "particles rain 5000 1 255 0 0 4 0";
/// Its underside is at a height of 6, and it reaches past the weather on all sides.
const ROOF: &str = "add box 0 0 6.25 90 0.5 90";

/// With only this light, nothing but the weather has any red in it.
const DARK: &str = "light point 0 0 999 0 0 0 1 1\n";

fn world(weather: &str, text: &str) -> World {
    World::from_text(&format!("{DARK}{CLEAR_AIR}{weather}\n{text}")).unwrap()
}

impl Studio {
    /// The pixels with weather in them, in the left and the right third of a view that looks down.
    fn weather_seen(&mut self, world: &World, movers: &[Prop], settings: RenderSettings) -> [usize; 2] {
        let camera = camera("0,0,5,0,-40");
        let observer = Some(camera.observed());
        // Lit weather would be as black as all else.
        let switches = Switches::all_but(&[System::Lighting]);
        let picture = self.shoot_with(world, camera, |view, _| View {
            settings,
            switches,
            movers,
            observer,
            seconds: 3.0,
            ..view
        });
        let third = picture.width() / 3;
        [0..third, 2 * third..picture.width()].map(|columns| {
            picture.enumerate_pixels().filter(|(x, _, pixel)| columns.contains(x) && pixel[0] > 0).count()
        })
    }

    fn is_dry(&mut self, world: &World, movers: &[Prop]) -> bool {
        self.weather_seen(world, movers, RenderSettings::default()) == [0, 0]
    }
}

#[test]
fn nothing_falls_under_a_roof_and_as_much_as_ever_beside_it_in_both_profiles() {
    let mut studio = Studio::new(192, 108);
    for weather in [SNOW, RAIN] {
        for settings in [RenderSettings::default(), RenderSettings::period()] {
            let [left, right] = studio.weather_seen(&world(weather, ""), &[], settings);
            assert!(left > 0 && right > 0, "{weather}");
            assert_eq!(studio.weather_seen(&world(weather, ROOF), &[], settings), [0, 0], "{weather}");
            let over_the_right = world(weather, "add box 20 0 6.25 40 0.5 90");
            assert_eq!(studio.weather_seen(&over_the_right, &[], settings), [left, 0], "{weather}");
        }
    }
}

#[test]
fn every_kind_of_roof_shelters_and_no_kind_of_sky_does() {
    let mut studio = Studio::new(192, 108);
    let roofs = [
        format!("{ROOF} flags=128 alpha=0.3"),
        format!("{ROOF} flags=2048"),
        "add box 0 0 -20 90 60 90\nsub box 0 0 -20 80 52 80".to_owned(),
    ];
    for roof in roofs {
        assert!(studio.is_dry(&world(SNOW, &roof), &[]), "{roof}");
    }
    let site = Site::new();
    site.write("awning.obj", "v -45 0 -45\nv 45 0 -45\nv 45 0 45\nv -45 0 45\nf 4 3 2 1\n");
    let awning = site.open(&format!("{DARK}{CLEAR_AIR}{SNOW}\nMesh.Static GameData/awning.obj 0 0 6 0 1"));
    assert!(studio.is_dry(&awning, &[]), "a prop");

    let skies = [
        format!("{ROOF} flags=32768"),
        format!("{ROOF} flags=8"),
        format!("{ROOF} flags=16"),
        "add box 0 0 300 900 1 900".to_owned(),
        "add box 0 0 -20 90 60 90\nsub box 0 0 -20 80 52 80 flags=32768".to_owned(),
    ];
    for sky in skies {
        assert!(!studio.is_dry(&world(SNOW, &sky), &[]), "{sky}");
    }
    assert!(!studio.is_dry(&world("particles void 900 1 255 0 0", ROOF), &[]), "motes that rise");
}

#[test]
fn the_shelter_follows_edits_and_moving_roofs_and_is_otherwise_kept() {
    let mut studio = Studio::new(192, 108);
    let mut edited = world(SNOW, ROOF);
    assert!(studio.is_dry(&edited, &[]) && counter("draw.shadow") > 0);
    assert!(studio.is_dry(&edited, &[]) && counter("draw.shadow") == 0);
    edited.apply(Edit::default().remove(edited.document().lines().last().unwrap().id()).clone());
    assert!(!studio.is_dry(&edited, &[]));

    let sliding = world(SNOW, &format!("{ROOF} move=200,0,0"));
    let closed = sliding.brush_as_prop(sliding.brushes().next().unwrap()).unwrap();
    let open = closed.moved_to(Placement::new(DVec3::new(200.0, 0.0, 6.25), 0.0, 0.0, 0.0));
    assert!(studio.is_dry(&sliding, &[closed]));
    assert!(!studio.is_dry(&sliding, &[open]));
}
