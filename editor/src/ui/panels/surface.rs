//! The texture, alignment and flags of the selected faces or brushes.

use anyhow::Result;
use eframe::egui::{Checkbox, CollapsingHeader, Label, RichText, Sense, Ui, vec2};
use glam::DVec3;
use ozone_engine::world::Flags;

use super::browsers::thumbnail;
use crate::{
    actions::EditorAction,
    edit::{catalogue::stem, surface::FaceAttributes},
    session::{Session, SurfaceTarget},
    ui::{commands::CommandQueue, library::AssetLibrary, pane::BrowserItem, widgets},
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

/// Of a larger selection, the fields show what this many surfaces agree on.
const SAMPLE: usize = 32;

type AttributeField = fn(&mut FaceAttributes) -> &mut f64;

struct SurfacePanel<'a> {
    session: &'a mut Session,
    commands: &'a mut CommandQueue,
    targets: Vec<SurfaceTarget>,
    sampled: Vec<FaceAttributes>,
}

pub fn show(ui: &mut Ui, session: &mut Session, library: &mut AssetLibrary, commands: &mut CommandQueue) -> Result<()> {
    let targets = session.selected_surfaces();
    let sampled: Vec<FaceAttributes> =
        targets.iter().take(SAMPLE).filter_map(|target| session.attributes(*target)).collect();
    if sampled.is_empty() {
        return Ok(());
    }
    let mut surfaces = SurfacePanel { session, commands, targets, sampled };
    surfaces.texture(ui, library)?;
    surfaces.alignment(ui)?;
    CollapsingHeader::new("Flags")
        .id_salt("flags")
        .default_open(true)
        .show_unindented(ui, |ui| surfaces.flags(ui))
        .body_returned
        .unwrap_or(Ok(()))
}

impl SurfacePanel<'_> {
    fn shared<T: PartialEq>(&self, read: impl Fn(&FaceAttributes) -> T) -> Option<T> {
        Some(read(&self.sampled[0])).filter(|first| self.sampled.iter().all(|attributes| read(attributes) == *first))
    }

    fn write(&mut self, change: impl Fn(&mut FaceAttributes)) -> Result<()> {
        self.session.begin("Edit surface");
        self.session.change_attributes("Edit surface", &self.targets, change)
    }

    fn numbers(&mut self, ui: &mut Ui, label: &str, numbers: &[AttributeField]) -> Result<()> {
        let values: Vec<_> =
            numbers.iter().map(|number| self.shared(|attributes| *number(&mut attributes.clone()))).collect();
        let changed = widgets::row(ui, label, |ui| widgets::numbers(ui, &values, 0.01));
        changed.map_or(Ok(()), |(index, value)| self.write(|attributes| *numbers[index](attributes) = value))
    }

    fn texture(&mut self, ui: &mut Ui, library: &mut AssetLibrary) -> Result<()> {
        let texture = self.shared(|attributes| attributes.texture.clone());
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(48.0, 48.0), Sense::hover());
            let item = texture.clone().filter(|path| !path.is_empty()).map(BrowserItem::Texture);
            thumbnail(ui, self.session, library, item.as_ref(), rect);
            ui.vertical(|ui| {
                let name =
                    texture.as_deref().map_or("mixed", |path| if path.is_empty() { "no texture" } else { stem(path) });
                ui.add(Label::new(RichText::new(name).strong()).truncate());
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    use EditorAction::*;
                    let lock = Toggle(crate::options::Flag::TextureLock);
                    let actions = [ApplyTexture, PickTexture, ReplaceTexture, FitTexture, ResetAlignment, lock];
                    self.commands.icon_buttons(ui, actions);
                });
            });
        });
        let typed =
            widgets::row(ui, "Texture", |ui| widgets::name_field(ui, texture.as_deref(), &library.names.textures));
        typed.map_or(Ok(()), |path| self.write(|attributes| attributes.texture.clone_from(&path)))
    }

    fn alignment(&mut self, ui: &mut Ui) -> Result<()> {
        let current =
            self.shared(|attributes| (!attributes.has_axes()).then_some(attributes.is_world_aligned)).flatten();
        let chosen = widgets::row(ui, "Aligned to", |ui| {
            let modes =
                [(true, "World", "Upright, and one size on every face"), (false, "Brush", "Stretched with the brush")];
            let clicks = modes.map(|(mode, name, hint)| {
                ui.selectable_label(current == Some(mode), name).on_hover_text(hint).clicked().then_some(mode)
            });
            clicks[0].or(clicks[1])
        });
        chosen.map_or(Ok(()), |mode| self.write(|attributes| attributes.align(mode)))?;
        self.numbers(ui, "Rotation", &[|attributes| &mut attributes.degrees])?;
        self.numbers(ui, "Repeat", &[|attributes| &mut attributes.scale.x, |attributes| &mut attributes.scale.y])?;
        self.numbers(ui, "Offset", &[|attributes| &mut attributes.offset.x, |attributes| &mut attributes.offset.y])
    }

    fn flags(&mut self, ui: &mut Ui) -> Result<()> {
        let has = |flags: Flags| self.sampled.iter().any(|attributes| attributes.flags.intersects(flags));
        let rows: [(Flags, &str, &[AttributeField]); 5] = [
            (Flags::BLENDED, "Alpha", &[|attributes| &mut attributes.alpha]),
            (Flags::MASKED, "Cutoff", &[|attributes| &mut attributes.cutoff]),
            (
                Flags::PAN_U | Flags::PAN_V,
                "Pan",
                &[|attributes| &mut attributes.pan.x, |attributes| &mut attributes.pan.y],
            ),
            (
                Flags::GLOW,
                "Glow",
                &[
                    |attributes| &mut attributes.glow.x,
                    |attributes| &mut attributes.glow.y,
                    |attributes| &mut attributes.glow.z,
                ],
            ),
            (Flags::GLOW, "Glow scale", &[|attributes| &mut attributes.glow_scale]),
        ];
        let rows: Vec<_> = rows.into_iter().filter(|(flags, ..)| has(*flags)).collect();
        self.checkboxes(ui, FLAGS.iter().map(|(flag, name, hint)| (*flag, (*name).to_owned(), *hint)).collect())?;
        rows.into_iter().try_for_each(|(_, label, numbers)| self.numbers(ui, label, numbers))?;
        self.numbers(ui, "Warp", &[|attributes| &mut attributes.warp])?;
        self.numbers(ui, "Min light", &[|attributes| &mut attributes.min_light])?;
        let rest = Flags::all().iter_names().filter(|(_, flag)| FLAGS.iter().all(|(named, ..)| named != flag));
        let rest = rest.map(|(name, flag)| (flag, name.replace('_', " ").to_lowercase(), "Kept in the file"));
        let fold = CollapsingHeader::new("Other flags").show_unindented(ui, |ui| self.checkboxes(ui, rest.collect()));
        fold.body_returned.unwrap_or(Ok(()))
    }

    fn checkboxes(&mut self, ui: &mut Ui, flags: Vec<(Flags, String, &str)>) -> Result<()> {
        let mut changed = None;
        ui.columns(2, |columns| {
            for (index, (flag, name, hint)) in flags.into_iter().enumerate() {
                let ui = &mut columns[index % 2];
                let current = self.shared(|attributes| attributes.flags.contains(flag));
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.spacing_mut().interact_size.y = 18.0;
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
        changed.map_or(Ok(()), |(flag, is_on)| self.write(|attributes| switch(attributes, flag, is_on)))
    }
}

/// A flag that needs a value to show brings one, and takes it away again.
fn switch(attributes: &mut FaceAttributes, flag: Flags, is_on: bool) {
    attributes.flags.set(flag, is_on);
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
        Flags::TRANSLUCENT | Flags::ALPHABLEND if is_on || !attributes.flags.intersects(Flags::BLENDED) => {
            choose(&mut attributes.alpha, 1.0, 0.6)
        }
        Flags::MASKED => choose(&mut attributes.cutoff, 0.0, 0.5),
        Flags::PAN_U => choose(&mut attributes.pan.x, 0.0, 0.1),
        Flags::PAN_V => choose(&mut attributes.pan.y, 0.0, 0.1),
        Flags::GLOW if !is_on || attributes.glow == DVec3::ZERO => {
            attributes.glow = DVec3::splat(0.3) * f64::from(is_on)
        }
        _ => {}
    }
}
