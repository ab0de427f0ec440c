//! The menus: a stack of pages, each a list of rows that keys, the mouse and a gamepad work alike.

mod content;
mod inventory;
mod layout;
mod page;
mod rows;

use std::time::{Duration, Instant};

use raylib::prelude::{GamepadButton::*, KeyboardKey::*};

pub use page::{MenuCommand, MenuPage};

use crate::{
    config::{
        Config, Setting, SettingKind,
        bindings::{Device, MOUSE, key, pad},
        table,
    },
    game::Game,
    input::InputState,
    screen::Painter2d,
    ui::UiCanvas,
};
use layout::MenuLayout;
use rows::{MenuContent, RowAction};

struct OpenPage {
    page: MenuPage,
    chosen: usize,
    /// The first row that shows.
    scroll: usize,
}

#[derive(Default)]
pub struct Menu {
    stack: Vec<OpenPage>,
    /// The binding that the next press goes to.
    listening: Option<(Device, Setting)>,
    /// The row whose slider the mouse holds.
    dragged: Option<usize>,
    has_left_settings: bool,
    /// When it broke into play, if it did.
    interruption: Option<Instant>,
    /// The name of a sound that it asks for.
    pub sound: Option<&'static str>,
}

impl Menu {
    pub fn open(&mut self, page: MenuPage) {
        let chosen = if let MenuPage::NewGame(difficulty) = page { difficulty as usize } else { 0 };
        self.stack.push(OpenPage { chosen, page, scroll: 0 });
    }

    /// Opens a page in mid-play. It ignores fire and jump for a moment, since the player may still be pressing them.
    pub fn interrupt(&mut self, page: MenuPage) {
        self.close();
        self.open(page);
        self.interruption = Some(Instant::now());
    }

    pub fn close(&mut self) {
        *self = Self { sound: self.sound, ..Self::default() };
    }

    pub fn back(&mut self) {
        self.has_left_settings |=
            matches!(self.stack.pop(), Some(OpenPage { page: MenuPage::Group(_) | MenuPage::Bindings(_), .. }));
        self.sound = Some("menu_back");
    }

    pub fn take_has_left_settings(&mut self) -> bool {
        std::mem::take(&mut self.has_left_settings)
    }

    pub fn is_open(&self) -> bool {
        !self.stack.is_empty()
    }

    pub fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    /// The page that the others were opened from.
    pub fn root(&self) -> Option<&MenuPage> {
        self.stack.first().map(|open| &open.page)
    }

    pub fn stops_play(&self) -> bool {
        self.root().is_some_and(|page| !matches!(page, MenuPage::Inventory))
    }

    pub fn handle(
        &mut self,
        controls: &InputState,
        ui: UiCanvas,
        config: &mut Config,
        game: &Game,
    ) -> Option<MenuCommand> {
        if let Some((device, binding)) = self.listening {
            self.listen(controls, device, binding, config);
            return None;
        }
        let open = self.stack.last_mut()?;
        let content = open.page.content(config, game);
        if [key(KEY_ESCAPE), MOUSE + 1, pad(GAMEPAD_BUTTON_RIGHT_FACE_RIGHT)]
            .iter()
            .any(|code| controls.has_code(*code))
        {
            return self.perform(content.escape?, 1, config);
        }
        let layout = MenuLayout::new(ui, &content);
        let before = open.chosen;
        let pointed = open.steer(controls, &content, &layout);
        if open.chosen != before {
            self.sound = Some("menu_move");
        }
        let chosen = open.chosen;
        let action = content.rows.get(open.chosen)?.action.clone()?;
        let is_clicked = controls.has_code(MOUSE) && pointed == Some(chosen);
        if let RowAction::Adjust(setting @ Setting { kind: SettingKind::Number { least, most, .. }, .. }) = action {
            let slider = layout.slider(chosen - open.scroll.min(chosen));
            // The interface's own size would move the slider from under the pointer.
            let is_held = self.dragged == Some(chosen) && controls.holds_code(MOUSE) && setting != table::UI_SCALE;
            let is_grabbed = is_clicked && controls.pointer.x >= slider.x - ui.font;
            self.dragged = (is_held || is_grabbed).then_some(chosen);
            if self.dragged.is_some() {
                let share = f64::from(controls.pointer.x - slider.x) / f64::from(slider.width);
                config.set(setting, setting.snapped(least + (most - least) * share));
            }
            if is_clicked {
                return None;
            }
        }
        let sideways = controls.strokes(KEY_RIGHT) - controls.strokes(KEY_LEFT);
        let accepts = [key(KEY_SPACE), pad(GAMEPAD_BUTTON_RIGHT_FACE_DOWN)].iter().any(|code| controls.has_code(*code));
        let is_meant = self.interruption.is_none_or(|began| began.elapsed() > Duration::from_secs(1));
        match action {
            RowAction::Adjust(_) | RowAction::Resize if sideways != 0 => self.perform(action, sideways, config),
            _ if is_meant && (is_clicked || accepts) || controls.has_enter() => self.perform(action, 1, config),
            _ => None,
        }
    }

    fn listen(&mut self, controls: &InputState, device: Device, binding: Setting, config: &mut Config) {
        match controls.pressed.first().copied() {
            None => return,
            Some(code) if code == key(KEY_DELETE) => config.bind(device, binding, 0),
            Some(code) if code != key(KEY_ESCAPE) && Device::of(code) == device => config.bind(device, binding, code),
            Some(_) => {}
        }
        self.listening = None;
        self.sound = Some("menu_select");
    }

    fn perform(&mut self, action: RowAction, steps: i32, config: &mut Config) -> Option<MenuCommand> {
        self.sound = Some("menu_select");
        match action {
            RowAction::Command(command) => return Some(command),
            RowAction::Open(page) => self.open(page),
            RowAction::Back => self.back(),
            RowAction::Adjust(setting) => config.set(setting, setting.stepped(config.get(setting), steps)),
            RowAction::Resize => config.set_window_size(rows::next_size(config.window_size(), steps)),
            RowAction::Bind(device, binding) => self.listening = Some((device, binding)),
            RowAction::Reset(settings) => settings.into_iter().for_each(|setting| config.set(setting, setting.default)),
        }
        None
    }

    pub fn paint(&self, painter: &mut Painter2d, ui: UiCanvas, config: &Config, game: &Game, device: Device) {
        let Some(open) = self.stack.last() else { return };
        let mut content = open.page.content(config, game);
        if let Some((row, (device, _))) = content.rows.get_mut(open.chosen).zip(self.listening) {
            row.value = ["Press a key", "Press a button"][device as usize].into();
            content.hint = "Esc keeps it      Delete clears it".into();
        } else if device == Device::Gamepad {
            content.hint = content.hint.replace("Enter", "A").replace("Esc", "B");
        }
        let layout = MenuLayout::new(ui, &content);
        layout.paint(
            painter,
            game.world.assets(),
            &content,
            open.chosen,
            layout.scroll_showing(open.chosen, open.scroll),
        );
    }
}

impl OpenPage {
    /// Moves the choice and the view, and returns the row under the pointer.
    fn steer(&mut self, controls: &InputState, content: &MenuContent, layout: &MenuLayout) -> Option<usize> {
        let live: Vec<usize> = (0..content.rows.len()).filter(|row| content.rows[*row].action.is_some()).collect();
        let last = live.len().checked_sub(1)? as i32;
        let at = (live.partition_point(|row| *row < self.chosen) as i32).min(last);
        let leap = 8 * (controls.strokes(KEY_PAGE_DOWN) - controls.strokes(KEY_PAGE_UP)) - controls.wheel;
        let at = (at + leap).clamp(0, last) + controls.strokes(KEY_DOWN) - controls.strokes(KEY_UP);
        self.chosen = live[at.rem_euclid(last + 1) as usize];
        self.scroll = layout.scroll_showing(self.chosen, self.scroll);

        let pointed = layout.row_at(controls.pointer).map(|row| row + self.scroll).filter(|row| live.contains(row));
        let is_pointing = controls.has_code(MOUSE) || controls.is_pointing && !controls.holds_code(MOUSE);
        self.chosen = pointed.filter(|_| is_pointing).unwrap_or(self.chosen);
        pointed
    }
}
