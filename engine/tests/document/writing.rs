use fastrand::Rng;
use glam::{DVec3, dvec3};
use ozone_engine::document::{Arg, ArgId, FaceRef, Kind, LineWriter, Op, Schema, Side, Tag, Type, Value, WriteError};

use crate::{
    inputs::{EVERY_STATEMENT, mutated, pick, seeds},
    read,
};

fn edited(line: &str, change: impl FnOnce(&mut LineWriter) -> Result<&mut LineWriter, WriteError>) -> String {
    change(&mut LineWriter::edit(line).unwrap()).unwrap().text().to_owned()
}

fn any_float(random: &mut Rng, limit: f64) -> f64 {
    let bits = std::iter::repeat_with(|| f64::from_bits(random.u64(..))).find(|number| number.abs() <= limit).unwrap();
    if random.bool() { bits } else { (random.f64() - 0.5) * 200.0 }
}

fn any_value(random: &mut Rng, arg: &Arg) -> Value<'static> {
    const TEXTS: [&str; 12] =
        ["", "12", "-1e9", "nan", "a b.png", "#1", "a#b", "k=v", "(a", "once", "é\u{a0}", "C:\\a"];
    let mut float = || any_float(random, f32::MAX.into());
    match arg.kind {
        Type::Number => Value::Number(float()),
        Type::Pair => Value::Vector(dvec3(float(), float(), 0.0)),
        Type::Vector => Value::Vector(dvec3(float(), float(), float())),
        Type::Length => Value::Number(any_float(random, 65_536.0)),
        Type::Integer | Type::Segments => Value::Number(random.u8(..).into()),
        Type::Flags => Value::Number(random.u32(..).into()),
        Type::Switch => Value::Number(random.u8(..2).into()),
        Type::Choice(choices) | Type::Choices(choices) => Value::Text(pick(random, choices)),
        Type::Name | Type::Names | Type::Text | Type::Image | Type::Model | Type::Sound => {
            Value::Text(pick(random, &TEXTS))
        }
    }
}

#[test]
fn a_value_reads_back_exactly_and_changes_no_other_nor_the_comment() {
    const COMMENT: &str = "\t# \"keep\" 1 2 w=3 (this)";
    for (mut random, schema) in seeds(20).flat_map(|random| Schema::ALL.iter().map(move |s| (random.clone(), s))) {
        let mut line = LineWriter::edit(&format!("{}{COMMENT}", LineWriter::new(schema.kind).text())).unwrap();
        let args: Vec<&Arg> = schema.args().collect();
        for _ in (0..10).filter(|_| !args.is_empty()) {
            let (arg, before) = (pick(&mut random, &args), line.clone());
            let value = any_value(&mut random, arg);
            line.set(None, arg.id, value).unwrap();
            let (before, after) = (before.statement(), read(line.text()));
            for other in &args {
                let expected = if other.id == arg.id { Some(value) } else { before.value(other.id) };
                assert_eq!(after.value(other.id), expected, "{} in {}", other.id, line.text());
            }
            assert!(line.text().ends_with(COMMENT));
        }
    }
}

#[test]
fn spacing_aliases_and_spellings_stay() {
    let line = "  Box  1.0 2.00\t3 TexScaleU=4";
    assert_eq!(
        edited(line, |line| line.set_triple([ArgId::X, ArgId::Y, ArgId::Z], dvec3(1.0, 2.0, -0.0))),
        "  Box  1.0 2.00\t0 TexScaleU=4"
    );
    assert_eq!(edited(line, |line| line.set_number(ArgId::UvScaleU, 0.5)), "  Box  1.0 2.00\t3 TexScaleU=0.5");
    assert_eq!(edited(line, |line| Ok(line.set_op(Op::Sub))), "  sub Box  1.0 2.00\t3 TexScaleU=4");
    assert_eq!(edited("deresc box 0 0 0", |line| Ok(line.set_op(Op::Sub))), "deresc box 0 0 0");
}

#[test]
fn new_tokens_go_where_they_take_effect() {
    let top = Some(FaceRef::Side(Side::Py));
    assert_eq!(edited("box 0 0 0 tex=a", |line| line.set_number(ArgId::Rot, 30.0)), "box 0 0 0 2 2 2 30 tex=a");
    assert_eq!(
        edited("box 0 0 0 facepx_alpha=0", |line| line.set_text(ArgId::Tex, "a")),
        "box 0 0 0 tex=a facepx_alpha=0"
    );
    assert_eq!(
        edited("box 0 0 0 # c", |line| line.set(top, ArgId::Tex, Value::Text("a"))),
        "box 0 0 0 facepy_tex=a # c"
    );
    assert_eq!(edited("trigger a 0 0 0 1 1 1", |line| line.set_number(ArgId::Once, 1.0)), "trigger a 0 0 0 1 1 1 once");
}

#[test]
fn unsetting_removes_every_token_of_a_key() {
    let line = "box 0 0 0 tex=a facepy_tex=b surfTex=\"c d\" # c";
    assert_eq!(edited(line, |line| Ok(line.unset(None, ArgId::Tex))), "box 0 0 0 facepy_tex=b # c");
}

#[test]
fn a_hull_takes_new_points_and_keeps_its_keys() {
    let points = [DVec3::ZERO, DVec3::X, DVec3::Y, dvec3(0.0, 0.0, 0.1)];
    let line = edited("sub hull 0 0 0 tex=a 4 0 0 0 4 0 0 0 4 9 9 9 # c", |line| line.set_points(&points));
    assert_eq!(line, "sub hull 0 0 0 1 0 0 0 1 0 0 0 0.1 tex=a # c");
}

#[test]
fn a_change_that_would_break_the_line_is_refused() {
    let mut line = LineWriter::new(Kind::Box);
    let before = line.clone();
    assert!(line.set_number(ArgId::X, f64::NAN).is_err());
    assert!(line.set_number(ArgId::X, 65_537.0).is_err());
    assert!(line.set_number(ArgId::Flags, 1e12).is_err());
    assert!(line.set_text(ArgId::Alpha, "half").is_err());
    assert!(line.set_text(ArgId::W, "wide").is_err());
    assert!(line.set_points(&[DVec3::ONE; 4]).is_err());
    assert_eq!(line.set_text(ArgId::Tex, "a\"b").unwrap_err(), WriteError::UnwritableText);
    assert_eq!(line.set_text(ArgId::Tex, "a\nb").unwrap_err(), WriteError::UnwritableText);
    assert_eq!(line.set_number(ArgId::Radius, 1.0).unwrap_err().to_string(), "`box` has no argument `radius`");
    assert_eq!(line, before);
    assert!(LineWriter::edit("# a comment").is_err());
}

#[test]
fn a_mutated_line_takes_a_value_or_refuses_it() {
    for mut random in seeds(400) {
        for text in EVERY_STATEMENT.map(|line| mutated(&mut random, line)) {
            let Ok(mut line) = LineWriter::edit(&text) else { continue };
            let kind = line.statement().kind();
            let Some(arg) = random.choice(Vec::from_iter(kind.schema().args())) else { continue };
            let value = any_value(&mut random, arg);
            if line.set(None, arg.id, value).is_ok() {
                assert_eq!(line.statement().value(arg.id), Some(value), "{text} became {}", line.text());
            }
            assert_eq!(line.unset(None, ArgId::Tex).unset(None, arg.id).set_op(Op::Sub).statement().kind(), kind);
        }
    }
}

#[test]
fn mapping_vectors_changes_those_of_every_face_and_nothing_else() {
    let line = "box 0 0 0 UAXIS=(1, 0, 0) move=1,0,0  facepx_vAxis=0,0,1.0 faceny_uAxis=2,3,0 # note";
    let mirrored = edited(line, |line| line.map_vectors(&[ArgId::UAxis, ArgId::VAxis], |v| v.with_x(-v.x)));
    assert_eq!(mirrored, "box 0 0 0 UAXIS=(-1,0,0) move=1,0,0  facepx_vAxis=0,0,1.0 faceny_uAxis=(-2,3,0) # note");
}

#[test]
fn a_groups_name_never_becomes_two_groups() {
    let path = ["a > > b", "c > d", "e>f >"].map(str::to_owned);
    let tag: Tag = Tag::default().with_path(&path).to_string().parse().unwrap();
    assert_eq!(tag.path(), ["a b", "c d", "e>f"]);
}
