use super::*;

const BLOCK: &str = "box 0 0 4 8 8 8\n";

/// The start is on line 1.
fn started_at(place: &str, more: &str) -> World {
    World::from_text(&format!("playerstart {place}\nbox 0 0 -0.5 100 1 100\n{more}")).unwrap()
}

#[test]
fn a_start_over_a_void_is_an_error() {
    assert_eq!(told(&started_at("52 0 0", "")), ["error start-over-void 1"]);
    assert_eq!(told(&started_at("0 0 0", "sub box 0 0 0 4 4 4")), ["error start-over-void 1"]);
    assert_eq!(told(&started_at("49 0 30", "")), [""; 0]);
    assert_eq!(told(&started_at("0 0 -9", "zone gravity -5 -5 -20 5 5 0 name=up gravity=-18")), [""; 0]);
}

/// What is told of a start, an NPC and a pickup at `200 0 0`, which is off the floor. `more` begins on line 5.
fn off_the_floor(more: &str) -> Vec<String> {
    let data = Data::new().file("Worlds/Here/back.ozls", names::script("back", "teleport 0 0 3"));
    let mut world = data.staged(&format!("npc Brute 200 0 0\npickup Coin 200 0 1\n{more}"));
    let mut edit = ozone_engine::document::Edit::default();
    edit.replace(world.document().lines()[1].id(), "playerstart 200 0 0");
    world.apply(edit);
    told(&world)
}

#[test]
fn all_that_can_hold_a_body_up_counts_as_ground() {
    let [start, npc, pickup] = ["error start-over-void 2", "warning npc-over-void 3", "warning pickup-over-void 4"];
    for (holder, still_told) in [
        ("box X 0 -0.5 8 1 8 move=0,0,4 moveOn=ride", vec![]),
        ("door GameData/Models/door.glb X 0 -20 0", vec![]),
        ("box X 0 -900 8 1 8", vec![]),
        ("box X 0 -0.5 2 1 2 flags=2", vec![npc]),
        ("zone water X -5 -30 300 5 -9 name=z", vec![npc]),
        ("zone ladder X -5 -30 300 5 9 name=z", vec![npc]),
        ("zone gravity X -5 -30 300 5 -9 name=z gravity=-18", vec![npc]),
        ("portal Here X -5 -30 300 5 -29", vec![npc, pickup]),
        ("trigger back X -5 -30 300 5 -20", vec![npc, pickup]),
    ] {
        assert_eq!(off_the_floor(&holder.replace('X', "200")), still_told, "{holder}");
        assert_eq!(off_the_floor(&holder.replace('X', "220")), [start, npc, pickup], "{holder}, aside");
    }
    for idle in [
        "box 200 0 -0.5 8 1 8 move=0,0,4 flags=268435456",
        "box 200 0 9 8 1 8 move=0,0,4",
        "zone reverb 190 -5 -30 300 5 9 name=z",
        "trigger other 190 -5 -30 300 5 -20",
    ] {
        assert_eq!(off_the_floor(idle), [start, npc, pickup], "{idle}");
    }
    assert_eq!(off_the_floor("box 220 0 -0.5 8 1 8 move=-20,0,0"), ["warning start-over-void 2", npc]);
}

#[test]
fn a_start_on_a_lift_is_not_judged_from_the_pit_below() {
    let exit = "box 0 20 60 8 1 8\nportal Courtyard -1 19 61 1 21 63";
    assert_eq!(told(&started_at("0 0 60.5", &format!("{exit}\nbox 0 0 60 8 1 8 move=0,12,0"))), [""; 0]);
    assert_eq!(told(&started_at("0 0 0", exit)), ["warning unreachable 4"]);
}

#[test]
fn a_start_that_is_lifted_free_is_no_error() {
    assert_eq!(told(&started_at("0 0 0", BLOCK)), ["warning start-in-solid 1"]);
    assert_eq!(hint(&started_at("0 0 0", BLOCK)), "the brush on line 3 holds it; there is room at 0 0 8");
    assert_eq!(told(&started_at("0 0 -0.3", "")), ["info start-in-solid 1"]);
    assert_eq!(told(&started_at("0 0 -0.05", "")), [""; 0]);
    assert_eq!(told(&started_at("0 0 8", BLOCK)), [""; 0]);
}

#[test]
fn a_start_meets_the_turned_and_carved_solid() {
    assert_eq!(told(&started_at("0 0 0", &format!("{BLOCK}sub box 0 0 2 4 4 4"))), [""; 0]);
    assert_eq!(told(&started_at("3.8 3.8 0", "box 0 0 4 8 8 8 45")), [""; 0]);
    assert_eq!(told(&started_at("5 0 0", "box 0 0 4 8 8 8 45")), ["warning start-in-solid 1"]);
}

#[test]
fn a_start_says_what_is_over_it() {
    let ceiling = |more| audit::run(&started_at("0 0 0", more), &AuditOptions::default()).starts[0].ceiling;
    assert_eq!((ceiling("box 0 0 6"), ceiling("box 0 0 8")), (Some(5.0), None));
}

#[test]
fn an_npc_needs_room_and_ground() {
    assert_trips(&format!("{BLOCK}npc Brute 0 0 0"), &["warning npc-in-solid 4"]);
    assert_eq!(fixed(staged(&format!("{BLOCK}npc Brute 0 0 0"))), format!("{BLOCK}npc Brute 0 0 8"));
    assert_trips("npc Brute 51 0 0", &["warning npc-over-void 3"]);
    assert_clean(&format!("{BLOCK}npc Brute 4.6 0 0\nnpc Brute 49 0 9"));
}

#[test]
fn an_npc_that_hovers_needs_no_ground() {
    assert_clean("npc floater 80 0 5");
    let bat = |hover| told(&Data::new().file("Pawn/PawnDefs/Bat.cfg", hover).staged("npc Bat 80 0 5"));
    assert_eq!(bat("hover=1 ; flies"), [""; 0]);
    assert_eq!(bat("hover=0"), ["warning npc-over-void 3"]);
}

#[test]
fn a_pickup_may_be_half_sunk_but_not_hidden() {
    assert_trips(&format!("{BLOCK}pickup Coin 0 0 6"), &["warning pickup-in-solid 4"]);
    assert_eq!(fixed(staged(&format!("{BLOCK}pickup Coin 0 0 6"))), format!("{BLOCK}pickup Coin 0 0 8.5"));
    assert_trips("pickup Coin 51 0 1", &["warning pickup-over-void 3"]);
    assert_clean(&format!("{BLOCK}pickup Coin 0 0 8\npickup Coin 4.1 0 3\npickup Coin 49 0 9"));
}

#[test]
fn a_pickup_under_a_heightmap_is_sunk_unless_it_is_in_a_cave() {
    let data = Data::new().image("flat.png", 2, 255);
    let under = |more| told(&data.staged(&format!("heightmap flat.png flat.png 200 0 5 1 20 0 20\n{more}")));
    assert_eq!(under("pickup Coin 200 0 2"), ["warning pickup-in-solid 4"]);
    assert_eq!(under("pickup Coin 200 0 4.7"), [""; 0]);
    assert_eq!(under("pickup Coin 200 0 2\nbox 200 0 0"), [""; 0]);
}
