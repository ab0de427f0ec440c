use super::{names::script, *};

#[test]
fn each_fault_in_a_script_has_its_rule() {
    let hook = |body: &str| script("bell", body);
    let nested = |depth| hook(&format!("{}{}", "if (1 == 1) {\n".repeat(depth), "}\n".repeat(depth)));
    let entity = |kind, item| format!("entity \"bell\" : {kind} {{\n {item}\n}}\n");
    for (wrong, expected, right) in [
        (hook("say \"ding"), "error script-syntax", hook("say \"ding\"")),
        (hook("damage 1,5"), "error script-bad-value", hook("damage 1.5")),
        (hook("goto ned\n end_:"), "error script-unknown-label", hook("goto end_\n end_:")),
        (nested(70), "error script-limit", nested(50)),
        (entity("skyzoen", ""), "error script-unknown-type", entity("skyzone", "")),
        (entity("skyzone", "fog_densty = 1"), "warning script-unknown-key", entity("skyzone", "fog_density = 1")),
    ] {
        let told_of = |text: &str| told(&Data::new().file("Worlds/Here/bell.ozls", text).staged(""));
        let found = told_of(&wrong);
        assert!(matches!(&found[..], [one] if one.starts_with(&format!("{expected} bell.ozls:"))), "{wrong}{found:?}");
        assert_eq!(told_of(&right), [""; 0], "{right}");
    }
}
