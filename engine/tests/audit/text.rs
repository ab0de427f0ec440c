use super::*;

#[test]
fn a_misspelt_word_gets_a_suggestion_and_a_fix() {
    for (wrong, finding, right) in [
        ("add bxo 0 0 1", "error unknown-statement 3", "add box 0 0 1"),
        ("ad box 0 0 1", "error unknown-statement 3", "add box 0 0 1"),
        ("light piont 0 0 4 9 9 9 1", "error unknown-statement 3", "light point 0 0 4 9 9 9 1"),
        ("box 0 0 1 uvScalU=2 # kept", "warning unknown-key 3", "box 0 0 1 uvScaleU=2 # kept"),
        ("box 0 0 1 facepy_flgas=2048", "warning unknown-key 3", "box 0 0 1 facepy_flags=2048"),
        ("box 0 0 1 uv=wrold", "warning unknown-choice 3", "box 0 0 1 uv=world"),
        ("box 0 0 1,5", "error bad-value 3", "box 0 0 1.5"),
        ("trigger t 0 0 0 1 1 1 ocne", "warning extra-value 3", "trigger t 0 0 0 1 1 1 once"),
    ] {
        assert_trips(wrong, &[finding]);
        assert_eq!(fixed(staged(wrong)), right);
    }
}

#[test]
fn a_short_statement_is_an_error() {
    assert_trips("portal Here 0 0 0 1 1", &["error missing-value 3"]);
    assert_trips("Mesh.Static a.glb 0 0 0", &["error missing-value 3"]);
    assert_clean("trigger t 0 0 0 1 1 1");
}

#[test]
fn faults_of_reading_keep_their_rule_names() {
    for (wrong, finding, near) in [
        ("trigger \"a b 0 0 0 1 1 1", "error unclosed-quote 3", "trigger \"a b\" 0 0 0 1 1 1"),
        ("box 0 0 65537", "error limit 3", "box 0 0 65536"),
        ("sph 0 0 5 0", "error degenerate-brush 3", "sph 0 0 5 0.1"),
        ("box 0 0 1 material=rust", "warning unsupported 3", "box 0 0 1 material="),
    ] {
        assert_trips(wrong, &[finding]);
        assert_clean(near);
    }
}

#[test]
fn a_flag_needs_its_value() {
    for (flags, value) in [(64, "cutoff=0.5"), (128, "alpha=0.5"), (16384, "glow=(1,0,0)"), (262144, "pan=1")] {
        assert_trips(&format!("box 0 0 1 flags={flags}"), &["warning flag-without-value 3"]);
        assert_clean(&format!("box 0 0 1 flags={flags} {value}"));
    }
    assert_eq!(fixed(staged("box 0 0 1 facepy_flags=18432")), "box 0 0 1 facepy_flags=2048");
}

#[test]
fn a_value_needs_its_flag() {
    for value in ["cutoff=0.5", "surfAlpha=0.5", "glow=(1,0,0)", "panU=1", "pan=0,1", "facenx_panV=1"] {
        assert_trips(&format!("box 0 0 1 {value}"), &["warning value-without-flag 3"]);
    }
    assert_clean("box 0 0 1 cutoff=0 alpha=1 glow=(0,0,0) pan=0,0");
    assert_eq!(fixed(staged("box 0 0 1 flags=2048 panV=1")), "box 0 0 1 flags=526336 panV=1");
}

#[test]
fn a_face_may_complete_what_the_brush_begins() {
    assert_clean("box 0 0 1 glow=(1,0,0) facepy_flags=16384");
    assert_clean("box 0 0 1 flags=16384 facepy_glow=(1,0,0)");
    assert_clean("box 0 0 1 flags=16384 glow=(1,0,0) facepy_flags=0");
}

#[test]
fn a_spare_pan_flag_on_a_moving_surface_is_only_information() {
    assert_trips("box 0 0 1 flags=786432 panU=1", &["info flag-without-value 3"]);
}

#[test]
fn blending_needs_no_alpha_if_the_image_has_its_own() {
    let data = Data::new().image("glass.png", 2, 200).image("stone.png", 2, 255);
    assert_eq!(told(&data.staged("box 0 0 1 tex=glass.png flags=128")), [""; 0]);
    assert_eq!(told(&data.staged("box 0 0 1 tex=stone.png flags=128")), ["warning flag-without-value 3"]);
    assert_eq!(told(&data.staged("box 0 0 1 tex=gone.png flags=128")), ["warning missing-asset 3"]);
}

#[test]
fn a_repeat_is_found_however_it_is_spelt() {
    let text = "box 0 0 1 uvScaleU=2 uvScaleV=3\n# again\nADD  box -0 0.0 1 2 2 2 texScaleV=3 uvScaleU=2.0 # copy";
    assert_trips(text, &["warning duplicate 5"]);
    assert_eq!(fixed(staged(text)), "box 0 0 1 uvScaleU=2 uvScaleV=3\n# again");
    assert_trips(&"pickup Coin 1 1 1\n".repeat(3), &["warning duplicate 4", "warning duplicate 5"]);
    assert_clean("pickup Coin 1 1 1\npickup Coin 1 1 1.01\npickup Key 1 1 1");
}

#[test]
fn a_repeat_that_redoes_csg_is_no_duplicate() {
    let (block, hole) = ("box 0 0 4 8 8 8\n", "sub box 0 0 4 4 4 20\n");
    assert!(!told(&staged(&[block, hole, block].concat())).iter().any(|told| told.contains("duplicate")));
    assert_clean(&[block, hole, "box 0 0 4 5 5 30\n", hole].concat());
    assert_trips(&[block, hole, hole].concat(), &["warning duplicate 5"]);
}

#[test]
fn a_world_needs_one_start() {
    assert_eq!(told(&World::from_text("# nothing\n").unwrap()), ["error empty-world 1"]);
    assert_eq!(told(&World::from_text("box 0 0 0").unwrap()), ["error no-start 1"]);
    assert_trips("playerstart 5 5 0", &["warning extra-start 3"]);
    assert_clean("");
}

#[test]
fn a_directional_light_must_stand_off_the_origin() {
    assert_trips("light directional 0 0 -0.9 255 255 255 1", &["warning sun-at-origin 3"]);
    assert_clean("light directional 0 0 1 255 255 255 1");
}

#[test]
fn an_unnamed_zone_is_offered_the_name_that_scripts_know() {
    assert_trips("zone water 0 0 0 4 4 4", &["warning unnamed-zone 3"]);
    assert_eq!(fixed(staged("zone water 0 0 0 4 4 4")), "zone water 0 0 0 4 4 4 name=zone_water_0");
}
