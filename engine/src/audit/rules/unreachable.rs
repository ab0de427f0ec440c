//! An exit or a key that the player cannot get to, and a lock that cannot be opened.

use rayon::prelude::*;

use super::{AuditContext, Finding};
use crate::{
    audit::solver::{Verdict, solve},
    document::Kind,
    problem::{Fault, Severity},
    sim::{ItemKind, settle},
    world::{Difficulties, Difficulty, Entity, WiredObject},
};

const ABILITIES: &str =
    "the player is 1.5 wide, crouches to 1.6 and steps up 1; rocket jumps and strafe-jumps are not counted";

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let wiring = context.world.wiring();
    let mut settings: Vec<Difficulties> = Vec::new();
    let mut parts_so_far: Vec<Vec<bool>> = Vec::new();
    // Difficulties that differ only in their monsters and their ammunition are solved as one.
    for difficulty in Difficulty::ALL {
        let shaping = wiring.objects().iter().filter(|object| shapes_the_way(context, object));
        let parts = Vec::from_iter(shaping.map(|object| object.difficulties.contains(difficulty)));
        match parts_so_far.iter().position(|earlier| *earlier == parts) {
            Some(same) => settings[same] = settings[same].iter().chain([difficulty]).collect(),
            None => {
                settings.push(Difficulties::from_iter([difficulty]));
                parts_so_far.push(parts);
            }
        }
    }
    let solve_one = |setting: &Difficulties| setting.iter().next().map(|one| solve(context, one)).unwrap_or_default();
    let outcomes: Vec<Vec<Verdict>> = settings.par_iter().map(solve_one).collect();

    let findings = outcomes.iter().flatten().map(|verdict| {
        let sharing = settings.iter().zip(&outcomes).filter(|(_, verdicts)| verdicts.contains(verdict));
        finding(context, verdict, sharing.flat_map(|(setting, _)| setting.iter()).collect())
    });
    findings.collect()
}

fn shapes_the_way(context: &AuditContext, object: &WiredObject) -> bool {
    let fires = !object.outputs.targets.is_empty() || !object.outputs.removes.is_empty();
    let is_asked_for = |item: &str| {
        let mut keys = context.world.wiring().movers().iter().filter_map(|mover| mover.keys.key.as_deref());
        keys.any(|key| key.eq_ignore_ascii_case(item))
    };
    object.difficulties != Difficulties::ALL
        && match context.world.entity(object.id) {
            Some(Entity::Pickup(pickup)) => {
                let is_key = context.level.definitions.item(&pickup.item).is_some_and(|it| it.kind == ItemKind::Key);
                fires || is_key || is_asked_for(&pickup.item)
            }
            Some(Entity::Npc(_)) => fires,
            Some(Entity::Light(_) | Entity::Emitter(_) | Entity::Sound(_) | Entity::Hurt(_) | Entity::Shooter(_)) => {
                false
            }
            _ => true,
        }
}

fn finding(context: &AuditContext, verdict: &Verdict, difficulties: Difficulties) -> Finding {
    let (place, rule, mut message, hint) = match verdict {
        Verdict::Unreachable { place, noun } => {
            (*place, "unreachable", format!("the player cannot get to this {noun} from the start"), ABILITIES)
        }
        Verdict::Locked { place, message, cause } => (*place, "locked", message.clone(), cause.as_str()),
    };
    let object = &context.world.wiring().objects()[place];
    if difficulties != object.difficulties {
        message += &format!(" on {}", Vec::from_iter(difficulties.iter().map(Difficulty::name)).join(" and "));
    }
    // A deathmatch map names the next one with an exit out in the void.
    let is_signpost = context.world.document().is_imported()
        && object.kind == Kind::Portal
        && !settle(context.world, object.bounds.centre()).has_ground;
    let severity = if is_signpost { Severity::Info } else { Severity::Warning };
    context.finding(object.line, |span| Fault::new(severity, rule, span, message).hint(hint))
}
