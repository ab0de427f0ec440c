//! Holds `docs/ozone-format.md` and `docs/wiring.md` to what the engine reads.

use ozone_engine::{
    document::{Schema, Type},
    world::Flags,
};

const PAGE: &str = concat!(include_str!("../../../docs/ozone-format.md"), include_str!("../../../docs/wiring.md"));

#[test]
fn it_names_every_statement_value_key_and_choice() {
    let code = PAGE.split('`').skip(1).step_by(2).chain(PAGE.lines().filter(|line| line.starts_with("    ")));
    let words: Vec<&str> = code.flat_map(|code| code.split([' ', '=', '[', ']'])).collect();
    for schema in Schema::ALL {
        assert!(PAGE.contains(&format!("`{}`", schema.keyword)), "{}", schema.keyword);
        for arg in schema.args() {
            let choices = if let Type::Choice(choices) | Type::Choices(choices) = arg.kind { choices } else { &[] };
            for name in [&[arg.name], arg.aliases, choices].concat() {
                assert!(words.contains(&name), "{} {name}", schema.keyword);
            }
        }
    }
}

#[test]
fn it_lists_each_statements_values_in_order_with_their_defaults() {
    let page = PAGE.replace("BOX", "x1 y1 z1 x2 y2 z2");
    for schema in Schema::ALL.iter().filter(|schema| !["hull", "zone", "end"].contains(&schema.keyword)) {
        let places = schema.args().filter(|arg| arg.positional);
        let usage =
            places.map(|arg| if arg.required { arg.name.into() } else { format!("{}={}", arg.name, arg.default) });
        let wanted = [schema.keyword, &Vec::from_iter(usage).join(" ")].map(|code| format!("`{code}`"));
        assert!(page.lines().any(|line| wanted.iter().all(|code| line.contains(code))), "{wanted:?}");
    }
}

#[test]
fn it_gives_every_flags_value_or_bit() {
    for (name, flag) in Flags::all().iter_names() {
        let bit = flag.bits().trailing_zeros();
        let mentions =
            [format!("| {} | `{name}` |", flag.bits()), format!("`{name}` ({bit})"), format!("`{name}` (bit {bit}")];
        assert!(mentions.iter().any(|mention| PAGE.contains(mention)), "{name}");
    }
}
