//! What the editor keeps in a world file for itself. It is all comments, which every reader of the format skips.

use ozone_engine::{
    camera::Pose,
    document::{Edit, Line, LineId, Tag},
};

use super::Session;

impl Session {
    pub(super) fn tag_line(&self, line: LineId) -> Option<(LineId, Tag)> {
        let document = self.world.document();
        let above = &document.lines()[document.position(self.written(line)?)?.checked_sub(1)?];
        Some((above.id(), above.text().parse().ok()?))
    }

    pub fn tag(&self, line: LineId) -> Tag {
        self.tag_line(line).map(|(_, tag)| tag).unwrap_or_default()
    }

    pub fn set_locked(&mut self, lines: &[LineId], is_locked: bool) {
        _ = self.step(if is_locked { "Lock" } else { "Unlock" }, |session| {
            let owners = session.in_file_order(lines.iter().filter_map(|line| session.owner(*line)));
            session.retag("Lock", &owners, |tag| tag.is_locked = is_locked);
            session.select(
                session.selected().into_iter().filter(|line| !session.tag(*line).is_locked).collect::<Vec<_>>(),
            );
            Ok(())
        });
    }

    pub(super) fn retag(&mut self, name: &'static str, lines: &[LineId], change: impl Fn(&mut Tag)) {
        let mut edit = Edit::default();
        for line in lines {
            let (comment, mut tag) = self.tag_line(*line).map_or((None, Tag::default()), |(id, tag)| (Some(id), tag));
            change(&mut tag);
            match (comment, tag == Tag::default()) {
                (Some(comment), true) => edit.remove(comment),
                (Some(comment), false) => edit.replace(comment, &tag.to_string()),
                (None, false) => edit.insert(Some(*line), &tag.to_string()),
                (None, true) => continue,
            };
        }
        self.apply(name, edit);
    }

    fn bookmark_line(&self, number: u8) -> (String, Option<&Line>) {
        let prefix = format!("# editor camera {number}: ");
        let line = self.world.document().lines().iter().find(|line| line.text().starts_with(&prefix));
        (prefix, line)
    }

    pub fn bookmark(&self, number: u8) -> Option<Pose> {
        let (prefix, line) = self.bookmark_line(number);
        line?.text()[prefix.len()..].parse().ok()
    }

    pub fn set_bookmark(&mut self, number: u8, pose: Pose) {
        let (prefix, line) = self.bookmark_line(number);
        let mut edit = Edit::default();
        let text = format!("{prefix}{pose}");
        match line {
            Some(line) => edit.replace(line.id(), &text),
            None => edit.insert(None, &text),
        };
        self.apply_to_file("Bookmark", edit);
    }
}
