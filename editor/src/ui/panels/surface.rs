//! The texture, alignment and flags of the selected faces or brushes.

use anyhow::Result;
use eframe::egui::{Checkbox, Label, RichText, Sense, Ui, vec2};
use glam::DVec3;
use ozone_engine::{
    document::Side,
    world::{Flags, Shape},
};

use super::browsers::thumbnail;
use crate::{
    actions::{EditorAction, TextureAction},
    edit::{catalogue::stem, face_texture::TextureEdit, rounded, surface::FaceAttributes},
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
    // A brush whose faces have keys of their own shows what those agree on.
    let parts = |target: &SurfaceTarget| {
        let is_varied = session.world().brush(target.line).is_some_and(|brush| brush.surfaces().count() > 1);
        let faces = if is_varied { session.faces_of(*target) } else { Vec::new() };
        if faces.is_empty() { vec![*target] } else { faces.into_iter().map(SurfaceTarget::from).collect() }
    };
    let sampled: Vec<FaceAttributes> =
        targets.iter().flat_map(parts).take(SAMPLE).filter_map(|target| session.attributes(target)).collect();
    if sampled.is_empty() {
        return Ok(());
    }
    let mut surfaces = SurfacePanel { session, commands, targets, sampled };
    surfaces.sides(ui);
    surfaces.texture(ui, library)?;
    surfaces.alignment(ui)?;
    widgets::fold(ui, "Flags", true, |ui| surfaces.flags(ui)).unwrap_or(Ok(()))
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

    /// It reaches faces that cannot be clicked, such as an underside.
    fn sides(&mut self, ui: &mut Ui) {
        let sides = [
            (Side::Py, "Top"),
            (Side::Ny, "Bottom"),
            (Side::Px, "+X"),
            (Side::Nx, "-X"),
            (Side::Pz, "+Y"),
            (Side::Nz, "-Y"),
        ];
        widgets::row(ui, "Faces", |ui| {
            ui.spacing_mut().button_padding.x = 2.5;
            ui.spacing_mut().item_spacing.x = 1.0;
            for (side, name) in sides {
                if ui.button(name).on_hover_text("Selects the faces on that side of each brush").clicked() {
                    self.session.select_side(side);
                }
            }
        });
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
                    let actions = [ApplyTexture, PickTexture, ReplaceTexture, SelectSameTexture, ResetAlignment];
                    self.commands.icon_buttons(ui, actions);
                });
            });
        });
        let typed =
            widgets::row(ui, "Texture", |ui| widgets::name_field(ui, texture.as_deref(), &library.names.textures));
        typed.map_or(Ok(()), |path| self.session.set_texture("Apply texture", &self.targets, &path))
    }

    fn alignment(&mut self, ui: &mut Ui) -> Result<()> {
        use {EditorAction::*, TextureEdit::*};
        let edit = |edit| Texture(TextureAction::Edit(edit));
        let [wrap, fit_as_one] = [TextureAction::Wrap, TextureAction::FitAsOne].map(Texture);
        let rows = [
            ("Fit", [FitTexture, edit(FitAlong(0)), edit(FitAlong(1)), edit(WholeCopies), fit_as_one]),
            ("Justify", [Justify(0, 0.0), Justify(0, 1.0), Justify(1, 0.0), Justify(1, 1.0), Centre].map(edit)),
            ("Turn", [TextureEdit::Turn(90.0), TextureEdit::Turn(-90.0), Flip(0), Flip(1), NextEdge].map(edit)),
        ];
        for (label, actions) in rows {
            widgets::row(ui, label, |ui| self.commands.icon_buttons(ui, actions));
        }
        if self.session.selection().faces.len() > 1 {
            widgets::row(ui, "", |ui| self.commands.labelled_button(ui, wrap, "Wrap from the first"));
        }
        self.projection(ui)?;
        self.copies(ui)?;
        self.numbers(ui, "Rotation", &[|attributes| &mut attributes.degrees])?;
        self.numbers(ui, "Repeat", &[|attributes| &mut attributes.scale.x, |attributes| &mut attributes.scale.y])?;
        self.numbers(ui, "Offset", &[|attributes| &mut attributes.offset.x, |attributes| &mut attributes.offset.y])
    }

    fn projection(&mut self, ui: &mut Ui) -> Result<()> {
        let current = self.shared(|attributes| (!attributes.has_axes()).then_some(attributes.is_world_aligned));
        let is_primitive = |target: &SurfaceTarget| {
            self.session.world().brush(target.line).is_some_and(|brush| !matches!(brush.shape(), Shape::Hull { .. }))
        };
        // A hull has no mapping of its own to offer.
        let count = if self.targets.iter().take(SAMPLE).all(is_primitive) { 3 } else { 2 };
        let modes = [
            (Some(true), "World", "Upright, and one size on every face"),
            (None, "Face", "Along axes of its own, which begin at an edge of the face"),
            (Some(false), "Brush", "Stretched with the brush"),
        ];
        let chosen = widgets::row(ui, "Aligned to", |ui| {
            let button = |(mode, name, hint): &(Option<bool>, &str, &str)| {
                ui.selectable_label(current == Some(*mode), *name).on_hover_text(*hint).clicked().then_some(*mode)
            };
            modes[..count].iter().map(button).fold(None, Option::or)
        });
        match chosen {
            Some(Some(to_world)) => self.write(|attributes| attributes.align(to_world)),
            Some(None) => self.session.align_to_faces(),
            None => Ok(()),
        }
    }

    fn copies(&mut self, ui: &mut Ui) -> Result<()> {
        let faces = self.targets.iter().flat_map(|target| self.session.faces_of(*target)).take(SAMPLE);
        let counts =
            Vec::from_iter(faces.filter_map(|face| Some(self.session.face_texture(face)?.copies().map(rounded::<3>))));
        let Some(first) = counts.first() else { return Ok(()) };
        let values = [0, 1].map(|axis| Some(first[axis]).filter(|count| counts.iter().all(|own| own[axis] == *count)));
        let changed = widgets::row(ui, "Copies", |ui| widgets::numbers(ui, &values, 0.02));
        let Some((axis, count)) = changed.filter(|(_, count)| *count > 0.0) else { return Ok(()) };
        self.session.begin("Align texture");
        self.session.edit_textures(TextureEdit::Copies(axis, count), false)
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
        widgets::fold(ui, "Other flags", false, |ui| self.checkboxes(ui, rest.collect())).unwrap_or(Ok(()))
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
