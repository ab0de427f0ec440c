use super::*;

const BLOCK: &str = "box 0 0 4 8 8 8\n";

#[test]
fn a_brush_inside_another_is_buried() {
    assert_trips(&format!("{BLOCK}sph 0 0 4 3"), &["warning buried-brush 4"]);
    assert_eq!(hint(&staged(&format!("{BLOCK}sph 0 0 4 3"))), "it is inside line 3; remove it, or move it out");
    assert_eq!(fixed(staged(&format!("box 0 0 1\n{BLOCK}"))), BLOCK.trim());
    assert_clean(&format!("{BLOCK}box 3.1 0 4"));
}

#[test]
fn burial_follows_the_true_shapes() {
    assert_clean("box 0 0 4 8 8 8 45\nbox 4 4 4 1 1 1");
    assert_trips("box 0 0 4 8 8 8 45\nbox 4.3 0 4 1 1 1", &["warning buried-brush 4"]);
    assert_clean(&format!("{BLOCK}sub box 0 0 4 4 4 20\nbox 0 0 4"));
}

#[test]
fn what_shows_through_or_only_collides_is_not_buried() {
    assert_clean("box 0 0 4 8 8 8 flags=128 alpha=0.5\nbox 0 0 4");
    assert_clean("box 0 0 4 8 8 8 flags=16\nbox 0 0 4");
    assert_clean("box 0 0 4 8 8 8 flags=268435456\nbox 0 0 4");
    assert_clean("box 0 0 4 8 8 8 flags=2\nbox 0 0 4");
}

#[test]
fn what_moves_or_can_be_entered_hides_nothing_for_good() {
    assert_clean(&format!("{BLOCK}box 0 0 4 move=0,9,0"));
    assert_clean("box 0 0 4 8 8 8 move=0,9,0\nbox 0 0 4");
    assert_clean("box 0 0 4 8 8 8 flags=268435456\nbox 0 0 4 flags=268435456");
    assert_clean("pln 0 0 4 0 0 1\npln 0 0 4 0 0 1 flags=268435456");
    let sky = "skybox GameData/Tex/Base/stone.png";
    assert_trips(&format!("{BLOCK}box 0 0 4\n{sky}"), &["warning buried-brush 4"]);

    let light = "light point 0 0 4 255 255 255 1 10";
    assert_clean(&format!("box 0 0 4 3 3 3 move=0,9,0\n{light}"));
    assert_clean(&format!("box 0 0 4 3 3 3 flags=2\n{light}"));
    assert_trips(&format!("box 0 0 4 3 3 3\n{light}"), &["warning buried-light 4"]);
}

#[test]
fn a_brush_that_a_cutter_swallows_is_erased() {
    assert_trips("box 0 0 4\nsub box 0 0 4 3 3 3", &["warning erased-brush 3"]);
    assert_clean("box 0 0 4\nsub box 1 0 4 3 3 3");
}

#[test]
fn a_sub_must_cut_something() {
    assert_trips("sub box 0 0 9", &["warning idle-sub 3"]);
    assert_trips("sub box 0 0 1", &["warning idle-sub 3"]);
    assert_clean("sub box 0 0 0.9");
    assert_trips("box 0 0 4 8 8 8 45\nsub box 4 4 4 1 1 1", &["warning idle-sub 4"]);
    assert_clean(&format!("{BLOCK}sub box 0 0 4"));
}

#[test]
fn a_sub_in_an_earlier_hole_cuts_nothing() {
    assert_trips(&format!("{BLOCK}sub box 0 0 4 4 4 20\nsub box 0 0 4 2 2 20"), &["warning idle-sub 5"]);
}

#[test]
fn a_sub_above_its_brush_is_moved_below() {
    assert_eq!(fixed(staged(&format!("sub box 4 0 4\n{BLOCK}"))), format!("{BLOCK}sub box 4 0 4"));
}

#[test]
fn a_light_in_a_solid_is_buried_unless_that_is_a_lamp() {
    let light = "light point 3.5 3.5 4 255 255 255 1 10";
    assert_trips(&format!("{BLOCK}{light}"), &["warning buried-light 4"]);
    assert_clean(&format!("box 0 0 4 8 8 8 45\n{light}"));
    assert_clean(&format!("{BLOCK}sub box 3.5 3.5 4\n{light}"));
    assert_clean(&format!("box 0 0 4 8 8 8 flags=2048\n{light}"));
    assert_clean(&format!("{BLOCK}light point 3.99 0 4 255 255 255 1 10"));
}

#[test]
fn a_light_is_buried_only_if_it_is_dark() {
    let light = "light point 0 0 4 255 255 255 1 10";
    for shining in
        ["2 2 2", "8 8 8 shadow=0", "8 8 8 flags=128 alpha=0.5", "8 8 8 flags=16", "8 8 8 flags=16384 glow=1,0,0"]
    {
        assert_clean(&format!("box 0 0 4 {shining}\n{light}"));
    }
    assert_clean(&format!("{BLOCK}{light} shadow=0"));
    for dark in ["2.5 2 2", "8 8 8 flags=268435456"] {
        assert_trips(&format!("box 0 0 4 {dark}\n{light}"), &["warning buried-light 4"]);
    }
    assert_trips(&format!("{BLOCK}light point 3.97 0 4 255 255 255 1 10"), &["warning buried-light 4"]);
    // A block that a glowing cutter has marked is no lantern.
    assert_trips(&format!("{BLOCK}sub box 4 0 4 flags=2048\n{light}"), &["warning buried-light 5"]);
}

#[test]
fn headroom_is_reported_only_on_request() {
    let options = AuditOptions { headroom_all: true, ..AuditOptions::default() };
    let under = |gap: f64, more: &str| told_with(&staged(&format!("box 1 1 {} 3 1 3\n{more}", gap + 0.5)), &options);
    assert_clean("box 1 1 4.5 3 1 3");
    assert_eq!(under(4.0, ""), ["info low-headroom 3"]);
    assert_eq!(under(2.8, ""), ["info low-headroom 3"]);
    assert_eq!(under(5.05, ""), [""; 0]);
    assert_eq!(under(2.5, ""), [""; 0]);
    assert_eq!(under(4.0, "sub box 1 1 4.5 2 2 9"), [""; 0]);
    assert_eq!(under(4.0, "box 1 1 1 3 2 3"), [""; 0]);
    let porch = staged("box 0 0 -0.4 2000 1 2000\nbox 304 304 4.5 2 1 2");
    assert!(told_with(&porch, &options).contains(&"info low-headroom 4".into()));
}

#[test]
fn a_mesh_is_measured_by_its_model() {
    let data = Data::new().model("rock.obj");
    let scaled = |scale| told(&data.staged(&format!("Mesh.Static rock.obj 0 0 0 0 scale={scale}")));
    assert_eq!(scaled(0.0), ["error mesh-scale 3"]);
    assert_eq!(scaled(0.1), ["warning small-mesh 3"]);
    assert_eq!(scaled(0.125), [""; 0]);
    assert_eq!(told(&data.staged("Mesh.Static gone.obj 0 0 0 0 scale=0.01")), ["warning missing-asset 3"]);
}

#[test]
fn no_bundled_prop_is_too_small_at_its_own_size() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../game_data/Models/Props");
    let names = folder.read_dir().unwrap().map(|file| file.unwrap().file_name());
    let lines =
        Vec::from_iter(names.map(|name| format!("Mesh.Static GameData/Models/Props/{} 0 0 0 0\n", name.display())));
    assert!(lines.len() > 10);
    assert_clean(&lines.concat());
}

#[test]
fn a_mesh_belongs_within_the_sky_zone() {
    let data = Data::new().model("rock.obj");
    let placed =
        |zone, at| told(&data.staged(&format!("zone {zone} -9 -9 0 9 9 9 name=z\nMesh.Static rock.obj {at} 0")));
    assert_eq!(placed("sky", "0 10.5 0"), ["warning stray-mesh 4"]);
    assert_eq!(placed("sky", "0 9.5 0"), [""; 0]);
    assert_eq!(placed("water", "0 40 0"), [""; 0]);
    assert_eq!(placed("water", "0 400 0"), ["warning stray-mesh 4"]);
}
