//! The texture, alignment and flags of the selected faces or brushes.

use anyhow::Result;
use eframe::egui::{Checkbox, CollapsingHeader, Label, RichText, Sense, Ui, vec2};
use glam::DVec3;
use ozone_engine::world::Flags;

use super::{browsers::thumbnail, fields};
use crate::{
    actions::Action,
    edit::{catalogue::stem, surface::Look},
    session::{Patch, Session},
    ui::{commands::CommandQueue, library::Library, pane::Cargo, widgets},
};

/// The flags that do something, with their names and what they do.
const FLAGS: [(Flags, &str, &str); 16] = [
    (Flags::UNLIT, "Unlit", "At full brightness"),
    (Flags::FAKE_LIT, "Ambient only", "Lit by the ambient light alone"),
    (Flags::GLOW, "Glow", "Adds the glow colour"),
    (Flags::NO_FOG, "No fog", "Fog does not dim it"),
    (Flags::TRANSLUCENT, "Translucent", "Blended by its alpha"),
    (Flags::ALPHABLEND, "Alpha blend", "Translucent and unfogged"),
    (Flags::MASKED, "Masked", "Texels with less alpha than the cutoff are holes"),
    (Flags::TWO_SIDED, "Two-sided", "Seen from behind too"),
    (Flags::PAN_U, "Pan U", "The texture moves sideways"),
    (Flags::PAN_V, "Pan V", "The texture moves up or down"),
    (Flags::INVISIBLE, "Invisible", "The face is not drawn"),
    (Flags::PORTAL, "Sky window", "Shows the sky"),
    (Flags::COLLISION_PROXY, "Collision only", "Solid and never drawn; for whole brushes"),
    (Flags::NO_BSP_CUTS, "Not solid", "Walked through, and never cut; for whole brushes"),
    (Flags::FAKEBACKDROP, "Backdrop", "Behind everything, while the viewer is in a sky zone"),
    (Flags::QUANTUM, "Quantum", "Gone while it is looked at"),
];

type Number = fn(&mut Look) -> &mut f64;

struct Surfaces<'a> {
    session: &'a mut Session,
    commands: &'a mut CommandQueue,
    patches: Vec<Patch>,
    looks: Vec<Look>,
}

pub fn show(ui: &mut Ui, session: &mut Session, library: &mut Library, commands: &mut CommandQueue) -> Result<()> {
    let patches = session.selected_patches();
    let looks: Vec<Look> = patches.iter().take(32).filter_map(|patch| session.look(*patch)).collect();
    if looks.is_empty() {
        return Ok(());
    }
    let mut surfaces = Surfaces { session, commands, patches, looks };
    surfaces.texture(ui, library)?;
    surfaces.alignment(ui)?;
    CollapsingHeader::new("Flags")
        .id_salt("flags")
        .default_open(true)
        .show_unindented(ui, |ui| surfaces.flags(ui))
        .body_returned
        .unwrap_or(Ok(()))
}

impl Surfaces<'_> {
    fn shared<T: PartialEq>(&self, read: impl Fn(&Look) -> T) -> Option<T> {
        Some(read(&self.looks[0])).filter(|first| self.looks.iter().all(|look| read(look) == *first))
    }

    fn write(&mut self, change: impl Fn(&mut Look)) -> Result<()> {
        self.session.begin("Edit surface");
        self.session.restyle("Edit surface", &self.patches, change)
    }

    fn numbers(&mut self, ui: &mut Ui, label: &str, numbers: &[Number]) -> Result<()> {
        let values: Vec<_> = numbers.iter().map(|number| self.shared(|look| *number(&mut look.clone()))).collect();
        let changed = widgets::row(ui, label, |ui| widgets::numbers(ui, &values, 0.01));
        changed.map_or(Ok(()), |(index, value)| self.write(|look| *numbers[index](look) = value))
    }

    fn texture(&mut self, ui: &mut Ui, library: &mut Library) -> Result<()> {
        let texture = self.shared(|look| look.texture.clone());
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(48.0, 48.0), Sense::hover());
            let cargo = texture.clone().filter(|path| !path.is_empty()).map(Cargo::Texture);
            thumbnail(ui, self.session, library, cargo.as_ref(), rect);
            ui.vertical(|ui| {
                let name =
                    texture.as_deref().map_or("mixed", |path| if path.is_empty() { "no texture" } else { stem(path) });
                ui.add(Label::new(RichText::new(name).strong()).truncate());
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    use Action::*;
                    let lock = Toggle(crate::options::Flag::TextureLock);
                    let actions = [ApplyTexture, PickTexture, ReplaceTexture, FitTexture, ResetAlignment, lock];
                    self.commands.icon_buttons(ui, actions);
                });
            });
        });
        let typed =
            widgets::row(ui, "Texture", |ui| fields::name_field(ui, texture.as_deref(), &library.names.textures));
        typed.map_or(Ok(()), |path| self.write(|look| look.texture.clone_from(&path)))
    }

    fn alignment(&mut self, ui: &mut Ui) -> Result<()> {
        let current = self.shared(|look| look.is_world_aligned);
        let chosen = widgets::row(ui, "Aligned to", |ui| {
            let modes =
                [(true, "World", "Upright, and one size on every face"), (false, "Brush", "Stretched with the brush")];
            let clicks = modes.map(|(mode, name, hint)| {
                ui.selectable_label(current == Some(mode), name).on_hover_text(hint).clicked().then_some(mode)
            });
            clicks[0].or(clicks[1])
        });
        chosen.map_or(Ok(()), |mode| self.write(|look| look.is_world_aligned = mode))?;
        self.numbers(ui, "Repeat", &[|look| &mut look.scale.x, |look| &mut look.scale.y])?;
        self.numbers(ui, "Offset", &[|look| &mut look.offset.x, |look| &mut look.offset.y])
    }

    fn flags(&mut self, ui: &mut Ui) -> Result<()> {
        let has = |flags: Flags| self.looks.iter().any(|look| look.flags.intersects(flags));
        let rows: [(Flags, &str, &[Number]); 5] = [
            (Flags::BLENDED, "Alpha", &[|look| &mut look.alpha]),
            (Flags::MASKED, "Cutoff", &[|look| &mut look.cutoff]),
            (Flags::PAN_U | Flags::PAN_V, "Pan", &[|look| &mut look.pan.x, |look| &mut look.pan.y]),
            (Flags::GLOW, "Glow", &[|look| &mut look.glow.x, |look| &mut look.glow.y, |look| &mut look.glow.z]),
            (Flags::GLOW, "Glow scale", &[|look| &mut look.glow_scale]),
        ];
        let rows: Vec<_> = rows.into_iter().filter(|(flags, ..)| has(*flags)).collect();
        self.checkboxes(ui, FLAGS.iter().map(|(flag, name, hint)| (*flag, (*name).to_owned(), *hint)).collect())?;
        rows.into_iter().try_for_each(|(_, label, numbers)| self.numbers(ui, label, numbers))?;
        let rest = Flags::all().iter_names().filter(|(_, flag)| FLAGS.iter().all(|(named, ..)| named != flag));
        let rest = rest.map(|(name, flag)| (flag, name.replace('_', " ").to_lowercase(), "Kept in the file"));
        let fold = CollapsingHeader::new("Other flags").show_unindented(ui, |ui| self.checkboxes(ui, rest.collect()));
        fold.body_returned.unwrap_or(Ok(()))
    }

    fn checkboxes(&mut self, ui: &mut Ui, flags: Vec<(Flags, String, &str)>) -> Result<()> {
        let mut changed = None;
        ui.columns(2, |columns| {
            for (index, (flag, name, hint)) in flags.into_iter().enumerate() {
                let (ui, current) = (&mut columns[index % 2], self.shared(|look| look.flags.contains(flag)));
                (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, 18.0);
                let mut is_on = current == Some(true);
                if ui
                    .add(Checkbox::new(&mut is_on, name).indeterminate(current.is_none()))
                    .on_hover_text(hint)
                    .changed()
                {
                    changed = Some((flag, is_on));
                }
            }
        });
        changed.map_or(Ok(()), |(flag, is_on)| self.write(|look| switch(look, flag, is_on)))
    }
}

/// A flag that needs a value to show brings one, and takes it away again.
fn switch(look: &mut Look, flag: Flags, is_on: bool) {
    look.flags.set(flag, is_on);
    let choose = |value: &mut f64, unset: f64, visible: f64| {
        *value = if !is_on {
            unset
        } else if *value == unset {
            visible
        } else {
            *value
        };
    };
    match flag {
        Flags::TRANSLUCENT | Flags::ALPHABLEND if is_on || !look.flags.intersects(Flags::BLENDED) => {
            choose(&mut look.alpha, 1.0, 0.6)
        }
        Flags::MASKED => choose(&mut look.cutoff, 0.0, 0.5),
        Flags::PAN_U => choose(&mut look.pan.x, 0.0, 0.1),
        Flags::PAN_V => choose(&mut look.pan.y, 0.0, 0.1),
        Flags::GLOW if !is_on || look.glow == DVec3::ZERO => look.glow = DVec3::splat(0.3) * f64::from(is_on),
        _ => {}
    }
}
