use super::{names::script, *};

const PLATE: &str = "trigger - 0 0 0 1 1 1";
const GATE: &str = "add box 9 0 2 1 4 4 move=0,0,4 moveOn=trigger";

fn message(text: &str) -> String {
    findings(&staged(text)).remove(0).problem.fault.message
}

#[test]
fn a_wire_must_lead_to_something() {
    assert_clean(&format!("{PLATE} target=gate\n{GATE} name=gate"));
    for line in [
        "trigger - 0 0 0 1 1 1 target=gate",
        "trigger - 0 0 0 1 1 1 remove=gate",
        "teleporter roof 0 0 0 1 1 3",
        "add box 0 0 5 1 1 1 follow=track",
        "add box 0 0 5 1 1 1 partOf=lift",
        "npc Walker 0 0 0 patrol=round",
    ] {
        assert_trips(line, &["warning loose-wire 3"]);
    }
    assert_eq!(
        message(&format!("{PLATE} target=wall\nadd box 9 0 2 1 4 4 name=wall")),
        "nothing named `wall` heeds a signal"
    );
}

#[test]
fn a_miscased_name_is_respelt_within_its_list() {
    let rest = format!("\n{GATE} name=gate\nrelay Gate2 0 0 1 message=Hello");
    assert_eq!(fixed(staged(&format!("{PLATE} target=Gate2,Gate{rest}"))), format!("{PLATE} target=Gate2,gate{rest}"));
}

#[test]
fn a_script_listens_and_fires() {
    let told_of = |command| {
        let data = Data::new().file("Worlds/Here/bell.ozls", script("bell", command));
        told(&data.staged(&format!("{PLATE} target=bell\n{GATE} name=gate")))
    };
    assert_eq!(told_of("msg \"Dong\""), ["warning never-signalled 4"]);
    assert_eq!(told_of("open_door \"gate\""), [""; 0]);
}

#[test]
fn what_is_built_in_is_made_removable() {
    let text = format!("{PLATE} remove=wall\nadd box 9 0 2 1 4 4 name=wall");
    assert_trips(&text, &["warning not-removable 4"]);
    assert!(fixed(staged(&text)).contains("removable"));
}

#[test]
fn what_waits_for_a_signal_must_get_one() {
    for listener in [
        GATE,
        "relay it 0 0 1 message=Hello",
        "npc Walker 5 5 0 waits",
        "pickup Coin 5 5 1 waits",
        "light point 0 0 5 255 255 255 1 10 on=0",
        "hurt 5 5 0 6 6 1 on=0",
        "shooter 5 5 1 1 0 0",
    ] {
        let listener = if listener.starts_with("relay") { listener.to_owned() } else { format!("{listener} name=it") };
        assert_trips(&listener, &["warning never-signalled 3"]);
        assert_clean(&format!("{listener}\n{PLATE} target=it"));
    }
    assert_clean(&format!("{GATE} link=pair\nadd box 9 4 2 1 4 4 move=0,0,4 link=pair"));
}

#[test]
fn a_loop_with_no_delay_is_named() {
    let relays = "relay a 0 0 1 start target=b\nrelay b 0 0 2 target=c\nrelay c 0 0 3 target=a";
    assert_trips(relays, &["warning signal-loop 3"]);
    assert_eq!(message(relays), "signals go round with no delay: a -> b -> c -> a");
    assert_eq!(message("relay a 0 0 1 target=a"), "signals go round with no delay: a -> a");
    for ending in ["delay=1", "once", "count=2"] {
        assert_clean(&format!("{relays} {ending}"));
    }
    assert_clean("relay a 0 0 1 start target=b,c\nrelay b 0 0 2 target=c\nrelay c 0 0 3 message=Hello");
}

#[test]
fn the_player_must_be_able_to_stand_where_it_is_sent() {
    let sent_to = |place: &str| format!("destination there {place}\nteleporter there 0 0 0 1 1 3");
    assert_clean(&sent_to("9 9 4"));
    assert_trips(&sent_to("90 0 0"), &["warning arrival-over-void 3"]);
    assert_trips(&format!("{}\nadd box 9 9 2 6 4 6", sent_to("9 9 0")), &["warning arrival-in-solid 3"]);
    assert_clean(&format!("{} who=npc", sent_to("90 0 0")));

    let data = Data::new().file("Worlds/Here/pad.ozls", script("pad", "teleport 90 2 0"));
    let told = told(&data.staged("trigger pad 0 0 0 1 1 3"));
    assert!(matches!(&told[..], [one] if one.starts_with("warning arrival-over-void pad.ozls:")), "{told:?}");
}

#[test]
fn a_portal_must_land_where_the_other_world_has_ground_and_room() {
    let other = "add box 0 0 -0.5 20 1 20\nadd box 5 5 2 4 4 4\nadd box 30 0 -0.5 4 1 4 move=0,0,5\nplayerstart 0 0 0";
    let data = Data::new().file("Worlds/There/World.ozone", other);
    let options = AuditOptions { thorough: true, ..AuditOptions::default() };
    let landing = |place: &str| told_with(&data.staged(&format!("portal There 3 3 0 4 4 3 {place}")), &options);
    for fine in ["0 0 0", "0 0 9", "30 0 0", "90 0 0 atStart"] {
        assert_eq!(landing(fine), [""; 0], "{fine}");
    }
    assert_eq!(landing("90 0 0"), ["warning arrival-over-void 3"]);
    assert_eq!(landing("5 5 0"), ["warning arrival-in-solid 3"]);
}
