//! Holds the README and `docs/` to the programs: examples go through the real parsers, and links must lead somewhere.

use std::{fs, path::Path, sync::Arc};

use ozone_engine::{
    audit::Budgets, diagnostics::FrameTable, problem::Problem, script, settings::Settings, sim::Recording, world::World,
};
use tempfile::TempDir;

use crate::{
    PROGRAMS, flags, help,
    pages::{self, Block, Page, project},
    run,
};

/// In the order of [`PROGRAMS`].
const PACKAGES: [&str; 5] = ["ozone-client", "ozone-editor", "ozone-worldcheck", "ozone-perf", "ozone-convert"];
const REFERENCES: [&str; 5] =
    ["docs/playing.md", "docs/editor.md", "docs/worldcheck.md", "docs/ozone-perf.md", "docs/quake.md"];

/// Gathers the faults of every page, so that one run shows them all.
#[track_caller]
fn assert_no_faults(faults_of: impl Fn(&Page) -> Vec<String>) {
    let named = |page: &Page| Vec::from_iter(faults_of(page).iter().map(|fault| format!("{}: {fault}\n", page.name())));
    let faults: String = pages::all().iter().flat_map(named).collect();
    assert!(faults.is_empty(), "\n{faults}");
}

fn error_of<T>(result: Result<T, impl ToString>) -> Vec<String> {
    Vec::from_iter(result.err().map(|error| error.to_string()))
}

fn example_faults(page: &Page, Block { language, text, .. }: &Block) -> Vec<String> {
    let file = Arc::from(Path::new(language));
    let listed = |problems: Vec<Problem>| problems.iter().map(ToString::to_string).collect();
    match language.as_str() {
        "ozone" => listed(World::from_text(text).unwrap().problems()),
        "ozls" => listed(script::parse(&file, text).1),
        "cfg" => listed(script::parse_pawn(&file, text).1),
        "ini" => settings_faults(page, text),
        "recording" => error_of(Recording::from_text(text)),
        "csv" => error_of(FrameTable::from_csv(text.as_bytes())),
        "json" => error_of(serde_json::from_str::<serde_json::Value>(text)),
        "sh" => text.replace("\\\n", " ").lines().flat_map(command_faults).collect(),
        "text" => Vec::new(),
        _ => vec![format!("a block is marked `{language}`, which nothing checks; if it is no input, mark it `text`")],
    }
}

/// The game and the editor keep keys that they do not know, so each must also be one that the page describes.
fn settings_faults(page: &Page, text: &str) -> Vec<String> {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("example.ini");
    fs::write(&file, text).unwrap();
    if text.contains("[Budgets]") {
        return error_of(Budgets::load(&file));
    }
    let (settings, mut faults) = Settings::load(&file);
    let is_described = |name: &str| page.inline_code.iter().any(|code| code.trim_matches(['[', ']']) == name);
    let names = settings.keys().flat_map(<[&str; 2]>::from);
    faults.extend(names.filter(|name| !is_described(name)).map(|name| format!("`{name}` is not described")));

    fs::write(folder.path().join("empty.ozone"), "playerstart 0 0 0").unwrap();
    let (name, world) =
        if page.path.ends_with("editor.md") { ("ozone-editor", None) } else { ("ozone", Some("--world")) };
    let arguments = "empty.ozone --config example.ini --headless --shot shot.png".split(' ');
    let output = run(folder.path(), name, world.into_iter().chain(arguments));
    let stderr = String::from_utf8_lossy(&output.stderr);
    let is_fault = |line: &&str| !output.status.success() || line.contains("example.ini");
    faults.extend(stderr.lines().filter(is_fault).map(str::to_owned));
    faults
}

/// The program of ours that a shell's words start, and its arguments.
fn invocation<'a>(words: &'a [&'a str]) -> Option<(&'a str, &'a [&'a str])> {
    match words {
        [name, arguments @ ..] if PROGRAMS.contains(name) => Some((name, arguments)),
        ["tools/run", arguments @ ..] => Some(("ozone", arguments)),
        ["cargo", "run", ..] if !words.contains(&"--example") => {
            let name = PROGRAMS[PACKAGES.iter().position(|package| words.contains(package))?];
            Some((name, words.splitn(2, |word| *word == "--").nth(1).unwrap_or_default()))
        }
        _ => None,
    }
}

fn command_faults(line: &str) -> Vec<String> {
    let words = shlex::split(line).unwrap_or_default();
    let words = words.iter().map(String::as_str).take_while(|word| !["|", ">", "&&"].contains(word));
    let words: Vec<&str> = words.skip_while(|word| word.contains('=')).collect();
    let script = words.first().filter(|word| word.starts_with("tools/") && !project().join(word).exists());
    let Some((name, arguments)) = invocation(&words).filter(|(_, arguments)| !arguments.is_empty()) else {
        return Vec::from_iter(script.map(|script| format!("there is no {script}")));
    };
    if line.contains('[') {
        let help = help(name);
        let unknown = flags(line).into_iter().filter(|flag| !flags(&help).contains(flag));
        return unknown.map(|flag| format!("{name} has no {flag}")).collect();
    }
    let filled = arguments.iter().map(|word| match *word {
        "CAM" => "0,0,2,90",
        "N" => "1",
        "SHELL" => "bash",
        word => word,
    });
    // clap reads flags and values in their order, so it comes to `--help` only if all before it are good.
    let output = run(project(), name, filled.chain(["--help"]));
    Vec::from_iter((!output.status.success()).then(|| format!("{line}\n{}", String::from_utf8_lossy(&output.stderr))))
}

#[test]
fn every_example_is_read_without_a_problem() {
    assert_no_faults(|page| {
        let blocks = page.blocks.iter().flat_map(|block| example_faults(page, block));
        let inline = page.inline_code.iter().filter(|code| code.contains(" -") || code.starts_with("tools/"));
        blocks.chain(inline.flat_map(|code| command_faults(code))).collect()
    });
}

#[test]
fn the_examples_in_help_are_good_command_lines() {
    for name in PROGRAMS {
        let help = help(name);
        let examples = help.split_once("Examples:\n").unwrap().1.lines();
        let commands = examples.filter_map(|line| line.trim().split("  ").next());
        assert_eq!(Vec::from_iter(commands.flat_map(command_faults)), [""; 0]);
    }
}

#[test]
fn a_bad_example_of_each_kind_is_caught() {
    let page = Page::read("docs/playing.md");
    for (language, text) in [
        ("ozone", "bxo 0 0 0"),
        ("ozls", "entity \"a\" : trigger { actions { on_enter { sya hello } } }"),
        ("cfg", "sped=3"),
        ("ini", "[AngelTech.Render]\nfov = wide"),
        ("ini", "[AngelTech.Render]\nfield_of_view = 70"),
        ("ini", "[Budgets]\nlamps = 3"),
        ("recording", "ozone-recording 1"),
        ("csv", "frame\n1"),
        ("json", "{"),
        ("sh", "ozone --shot-res big"),
        ("sh", "ozone-editor [PATH] [--fast]"),
        ("sh", "A=1 cargo run -p ozone-perf -- \\\n  reprot a.csv"),
        ("sh", "tools/walk"),
        ("", "anything"),
    ] {
        let block = Block { language: language.into(), file: None, text: text.into() };
        assert!(!example_faults(&page, &block).is_empty(), "{text}");
    }
}

#[test]
fn every_link_and_picture_is_there() {
    assert_no_faults(|page| {
        let leads_somewhere = |link: &str| {
            let (file, anchor) = link.split_once('#').unzip();
            let file = file.unwrap_or(link);
            let file = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
            file.exists() && anchor.is_none_or(|anchor| Page::read(&file).anchors.iter().any(|own| own == anchor))
        };
        let broken = page.links.iter().filter(|link| !link.starts_with("https://") && !leads_somewhere(link));
        broken.map(|link| format!("{link} leads nowhere")).collect()
    });
}

#[test]
fn the_readme_leads_to_every_page() {
    let links = Page::read("README.md").links;
    assert_no_faults(|page| {
        let is_listed = page.name() == "README.md" || links.contains(&page.name());
        Vec::from_iter((!is_listed).then(|| "the README has no link to it".into()))
    });
}

#[test]
fn each_programs_page_has_all_its_flags() {
    for (name, reference) in PROGRAMS.into_iter().zip(REFERENCES) {
        let (help, text) = (help(name), Page::read(reference).text + " --help --version --completions");
        let missing = Vec::from_iter(flags(&help).into_iter().filter(|flag| !flags(&text).contains(flag)));
        assert_eq!(missing, [""; 0], "{reference}");
    }
}

#[test]
fn the_packages_to_install_by_hand_are_those_that_the_scripts_install() {
    let script = fs::read_to_string(project().join("tools/system-packages")).unwrap();
    let entries = script.lines().filter_map(|line| line.strip_prefix("    \"")?.split_once('|'));
    let page = Page::read("docs/install.md");
    let by_hand = page.blocks.iter().find_map(|block| block.text.strip_prefix("sudo apt-get install")).unwrap();
    assert_eq!(
        Vec::from_iter(by_hand.split_whitespace().filter(|word| *word != "\\")),
        Vec::from_iter(entries.map(|(name, _)| name))
    );
}
