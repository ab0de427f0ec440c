//! Opening a Quake map, and free texture axes.

use std::fs;

use glam::DVec3;
use ozone_editor::{
    actions::EditorAction::*,
    edit::{
        surface::{change_attributes, transform_with_textures},
        transform::Transform,
    },
    storage::{Answer, StorageQuestion},
};
use ozone_engine::{
    document::LineWriter,
    world::{Brush, WorldSource},
};

use crate::{maps, rig::*};

#[test]
fn an_import_is_saved_elsewhere_with_its_images_and_never_over_the_map() {
    let mut rig = TestEditor::new(FLOOR);
    let text = maps::level("");
    let map = maps::write_map(&rig.folder.path().join("quake"), &text);
    rig.editor.open(WorldSource::File(map.clone())).unwrap();
    rig.run(&[SelectAll, Nudge(ScreenDirection::Up)]);
    for target in [map.clone(), map.with_file_name("new.MAP")] {
        rig.run(&[Save]);
        rig.editor.storage.answer(&mut rig.editor.session, Answer::Chosen(target));
        assert!(matches!(rig.editor.storage.question.take(), Some(StorageQuestion::Failure(_))));
    }
    assert_eq!(fs::read_to_string(&map).unwrap(), text);

    fs::remove_dir_all(map.parent().unwrap()).unwrap();
    let folder = rig.folder.path().join("GameData/Worlds/E1");
    rig.run(&[Save]);
    rig.editor.storage.answer(&mut rig.editor.session, Answer::Typed(folder.clone()));
    let saved = WorldSource::find(&folder, None).unwrap().open().unwrap();
    assert_eq!(saved.document().to_bytes(), rig.text().as_bytes());
    for world in [&saved, rig.world()] {
        let image = world.brushes().next().unwrap().surface().material.image.clone().unwrap();
        assert_eq!(image.pixels()[(0, 0)].0, [10, 245, 7, 255]);
    }
}

#[test]
fn free_axes_turn_with_their_brush() {
    let rig = TestEditor::new(FLOOR);
    let assets = rig.world().assets();
    let mut line = LineWriter::edit("add box 1 2 3 4 4 4 facepx_uAxis=(0,1,0.5) facepx_vAxis=(0,0,-1)").unwrap();
    let before = Brush::detached(line.text(), assets).unwrap();
    let turn = Transform::Turn { pivot: DVec3::new(7.0, 0.5, 0.0), axis: 2, degrees: 90.0 };
    transform_with_textures(&mut line, turn, assets).unwrap();
    let after = Brush::detached(line.text(), assets).unwrap();
    for point in [DVec3::new(3.0, 0.5, 2.0), DVec3::new(3.0, 3.0, 4.5)] {
        let slip = before.mapping(DVec3::X).uv(point) - after.mapping(turn.linear() * DVec3::X).uv(turn.point(point));
        assert!(slip.abs_diff_eq(slip.round(), 1e-4), "{}", line.text());
    }
}

#[test]
fn a_new_texture_drops_the_frames_and_fullbright_texels_of_the_old_one() {
    let mut line = LineWriter::edit("add box 0 0 0 tex=a.png frames=f.png fullbright=b.png").unwrap();
    change_attributes(&mut line, None, &[], &|attributes| attributes.warp = 0.5).unwrap();
    assert!(line.text().contains("frames=f.png fullbright=b.png"), "{}", line.text());
    change_attributes(&mut line, None, &[], &|attributes| attributes.texture = "c.png".into()).unwrap();
    assert_eq!(line.text(), "add box 0 0 0 tex=c.png warp=0.5");
}
