use super::*;

#[test]
fn a_missing_file_is_named_once() {
    let data = Data::new().image("here.png", 2, 255);
    for statement in ["box X 0 1 tex=", "box X 0 1 facepy_tex=", "ParticleEmitter fire X 0 1 tex="] {
        let twice = |path| ["0", "9"].map(|x| format!("{}{path}\n", statement.replace('X', x))).concat();
        assert_eq!(told(&data.staged(&twice("gone.png"))), ["warning missing-asset 3"]);
        assert_eq!(told(&data.staged(&twice("here.png"))), [""; 0]);
    }
}

#[test]
fn a_file_that_is_no_image_is_unreadable() {
    let data = Data::new().file("wall.png", "a wall");
    assert_eq!(told(&data.staged("box 0 0 1 tex=wall.png")), ["warning unreadable-asset 3"]);
    assert_eq!(told(&data.image("wall.png", 2, 255).staged("box 0 0 1 tex=wall.png")), [""; 0]);
}

#[test]
fn what_a_model_lacks_is_named_wherever_the_world_uses_it() {
    let data = Data::new()
        .file("Defs/Orb.ozls", "entity \"Orb\" : pickup {\n mesh = \"GameData/a.obj\"\n}")
        .file("Pawn/PawnDefs/Ghoul.cfg", "name=Ghoul\nmodel_path=GameData/a.obj\n");
    let uses = [
        "Mesh.Static a.obj 6 0 0 0\nMesh.Static a.obj -6 0 0 0",
        "door a.obj 6 0 0 0",
        "pickup Orb 6 0 1",
        "npc Ghoul 6 0 0",
    ];
    let of_assets = |data: &Data, text: &str| {
        Vec::from_iter(told(&data.staged(text)).into_iter().filter(|finding| finding.contains("-asset")))
    };
    let data = data.model("a.obj");
    uses.iter().for_each(|text| assert_eq!(of_assets(&data, text), [""; 0]));
    let data = data.file("a.obj", "v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\nl 1 2\n");
    assert_eq!(of_assets(&data, ""), [""; 0]);
    for text in uses {
        assert_eq!(of_assets(&data, text), ["warning unsupported-asset 3"], "{text}");
    }
}

#[test]
fn a_path_that_works_only_here_is_rewritten() {
    let data = Data::new().image("Tex/wall.png", 2, 255);
    for (path, rule) in [(r"C:\Game\GameData\Tex\wall.png", "absolute-path"), ("GameData/tex/Wall.png", "path-case")] {
        let world = data.staged(&format!("box 0 0 1 texPath={path}"));
        assert_eq!(told(&world), [format!("warning {rule} 3")]);
        assert_eq!(fixed(world), "box 0 0 1 texPath=GameData/Tex/wall.png");
    }
}

#[test]
fn asset_refs_reads_the_other_files_of_the_data_root() {
    let options = AuditOptions { asset_refs: true, ..AuditOptions::default() };
    let data = Data::new()
        .file("Worlds/Other/Other.ozone", "# Rocks\nMesh.Static rock.obj 0 0 0 0\nMesh.Static rock.obj 5 0 0 0")
        .file("Worlds/Other/sky.ozls", "entity \"sky\" : skyzone {\n skybox = \"GameData/dusk.png\"\n}")
        .file("Pawn/PawnDefs/Ghoul.cfg", "; model_path=old.obj\nsprite_path=\nmodel_path = ghoul.obj ; new\n");
    assert_eq!(told(&data.staged("")), [""; 0]);
    let missing = ["Ghoul.cfg:3", "Other.ozone:2", "sky.ozls:2"].map(|place| format!("warning missing-asset {place}"));
    assert_eq!(told_with(&data.staged(""), &options), missing);
    let data = data.model("Worlds/Other/rock.obj").model("Pawn/PawnDefs/ghoul.obj").image("dusk.png", 2, 255);
    assert_eq!(told_with(&data.staged(""), &options), [""; 0]);
}

#[test]
fn asset_refs_needs_a_data_folder() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("loose.ozone");
    fs::write(&file, STAGE).unwrap();
    let options = AuditOptions { asset_refs: true, ..AuditOptions::default() };
    assert_eq!(told_with(&WorldSource::File(file).open().unwrap(), &options), ["warning no-data-root 1"]);
}

#[test]
fn the_model_of_a_door_an_npc_or_a_pickup_is_checked_once() {
    let data = Data::new()
        .file("Pawn/PawnDefs/Ghoul.cfg", "model_path=GameData/a.obj")
        .file("gem.ozls", "entity \"Gem\" : pickup {\n mesh = \"GameData/a.obj\"\n}\n");
    let lines = ["door a.obj 0 0 0 0\ndoor a.obj 9 0 0 0", "npc Ghoul 0 0 0", "pickup Gem 0 0 1"];
    let data = data.file("a.obj", "f 1 2 3\n");
    for line in lines {
        assert_eq!(told(&data.staged(line)), ["warning unreadable-asset 3"], "{line}");
    }
    assert_eq!(told(&data.model("a.obj").staged(&lines.join("\n"))), [""; 0]);
}
