//! A player that sees what the game shows and answers with input. It arms itself, fetches the keys, heals when it
//! is hurt, shoots what it sees and makes for the exit.

use std::collections::{BTreeMap, VecDeque};

use glam::{DVec3, Vec2};
use ozone_engine::{
    camera::Camera,
    geometry::Aabb,
    reach::{self, FULL_EFFORT, RouteStep},
    sim::{
        Attack, Body, Buttons, Effect, Input, ItemKind, ItemType, Life, NpcView, Order, Pool, Simulation, Slot,
        Surroundings,
    },
    world::World,
};

const FIGHTING_RANGE: f64 = 20.0;
/// The steps that it gives to one enemy before it goes on.
const PATIENCE: u32 = 400;
const LOW_HEALTH: f32 = 50.0;
const LONGEST_DETOUR_FOR_HEALTH: f64 = 30.0;
/// After something has put it off its route it waits this many steps, as for a door to open.
const PAUSE: u32 = 10;

/// For one level.
#[derive(Default)]
pub struct Bot {
    goal: Option<Aabb>,
    route: VecDeque<RouteStep>,
    /// Where its last step along the route should have left it.
    expected: Option<DVec3>,
    pause: u32,
    /// Pickups that it has found no route to.
    given_up: Vec<Aabb>,
    steps_by_enemy: BTreeMap<u32, u32>,
}

fn is_gun(item: &ItemType) -> bool {
    item.weapon().is_some_and(|weapon| matches!(weapon.attack, Attack::Gun(_)))
}

fn heals(item: &ItemType) -> bool {
    let (ItemKind::Instant(effect) | ItemKind::Consumable(Some(effect))) = item.kind else { return false };
    matches!(effect, Effect { pool: Pool::Health, .. })
}

fn hotbar_slot(game: &Simulation, test: fn(&ItemType) -> bool) -> Option<Slot> {
    let item_in = |slot| game.stock().item(&game.inventory().get(slot)?.name);
    Slot::hotbar().find(|slot| item_in(*slot).is_some_and(test))
}

fn is_hurt(game: &Simulation) -> bool {
    game.hero().health.value < LOW_HEALTH
}

fn has_gun_in_hand(game: &Simulation) -> bool {
    game.held().is_some_and(|held| is_gun(held.item))
}

fn can_see(world: &World, eye: DVec3, point: DVec3) -> bool {
    let probe = Body { centre: eye, ..Body::upright(eye, DVec3::splat(0.3)) };
    Surroundings::new(world, Aabb::of([eye, point]).grown(0.3)).sweep(&probe, point - eye).is_none()
}

impl Bot {
    pub fn input(&mut self, world: &World, game: &Simulation) -> Input {
        let idle = Input { look: game.look(), ..Input::default() };
        if game.life() != Life::Alive {
            return idle;
        }
        let medicine = hotbar_slot(game, heals).filter(|_| is_hurt(game));
        let gun = hotbar_slot(game, is_gun).filter(|_| !has_gun_in_hand(game));
        let input = self.fight(world, game).or_else(|| self.travel(world, game)).unwrap_or(idle);
        Input { order: medicine.or(gun).map(Order::Use), ..input }
    }

    /// It stands still to shoot, so that its route still holds afterwards.
    fn fight(&mut self, world: &World, game: &Simulation) -> Option<Input> {
        let (player, eye) = (game.player(), game.player().eye());
        player.ground.filter(|_| has_gun_in_hand(game))?;
        let distance = |npc: &NpcView| eye.distance(npc.bounds.centre());
        let is_target = |npc: &NpcView| {
            npc.health > 0.0
                && distance(npc) < FIGHTING_RANGE
                && self.steps_by_enemy.get(&npc.id).is_none_or(|steps| *steps < PATIENCE)
                && can_see(world, eye, npc.bounds.centre())
        };
        let target = game.npcs().filter(is_target).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        *self.steps_by_enemy.entry(target.id).or_default() += 1;

        let forward = player.orientation.frame.inverse() * (target.bounds.centre() - eye).normalize();
        let mut camera: Camera = game.camera(1.0, game.look(), 60.0);
        camera.axes.z_axis = forward;
        let pose = camera.pose();
        let look = Vec2::new(pose.yaw as f32, pose.pitch as f32 - game.held()?.kick);
        Some(Input { look, buttons: Buttons::FIRE | Buttons::AIM, ..Input::default() })
    }

    fn travel(&mut self, world: &World, game: &Simulation) -> Option<Input> {
        let player = game.player();
        if self.expected.take().is_some_and(|expected| expected.distance(player.body.centre) > 0.02) {
            self.route.clear();
            self.pause = if player.ground.is_some() { PAUSE } else { 0 };
        }
        if self.pause > 0 {
            self.pause -= 1;
            return None;
        }
        let errand = self.errand(game);
        let goal = errand.or(game.portals().next().map(|exit| exit.bounds))?;
        if self.route.is_empty() || self.goal != Some(goal) {
            let route = reach::route(world, *player, goal, FULL_EFFORT);
            match (&route, errand) {
                (None, Some(errand)) => self.given_up.push(errand),
                (None, None) => assert!(player.ground.is_none(), "no route from {} to the exit", player.feet()),
                _ => {}
            }
            (self.goal, self.route) = (Some(goal), route.unwrap_or_default().into());
        }
        let step = self.route.pop_front()?;
        self.expected = Some(step.player.body.centre);
        Some(step.input)
    }

    /// The pickup that it needs most.
    fn errand(&self, game: &Simulation) -> Option<Aabb> {
        let nearest = |test: fn(&ItemType) -> bool, range: f64| {
            let wanted = game.pickups().filter(|pickup| test(pickup.item));
            let places = wanted.map(|pickup| Aabb::around(pickup.centre, DVec3::splat(0.4)));
            // What it is on its way to comes first, or a winding route would make it change its mind.
            let distance = |place: &Aabb| match self.goal == Some(*place) {
                true => 0.0,
                false => place.centre().distance(game.player().body.centre),
            };
            let places = places.filter(|place| distance(place) < range && !self.given_up.contains(place));
            places.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let health = nearest(heals, LONGEST_DETOUR_FOR_HEALTH).filter(|_| is_hurt(game));
        let gun = nearest(is_gun, f64::INFINITY).filter(|_| hotbar_slot(game, is_gun).is_none());
        health.or(gun).or(nearest(|item| item.kind == ItemKind::Key, f64::INFINITY))
    }
}
