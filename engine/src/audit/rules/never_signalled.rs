//! Something that does nothing until it is signalled, and that no wire or script leads to.

use rustc_hash::FxHashSet;

use super::{AuditContext, Finding};
use crate::{
    problem::{Fault, Severity},
    world::{Entity, Motion, MoverKeys, WireKind, WiredObject},
};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let (wiring, scripts) = (context.world.wiring(), &context.scripts);
    let names_of = |kind| wiring.wires().filter(move |wire| wire.kind == kind).map(|wire| wire.to.as_str());
    let signalled: FxHashSet<&str> = names_of(WireKind::Target).chain(scripts.signalled.iter().copied()).collect();
    let started: FxHashSet<&str> = names_of(WireKind::Def).chain(scripts.moved.iter().copied()).collect();
    let is_among = |names: &FxHashSet<&str>, object: &WiredObject| object.names.iter().any(|it| names.contains(&**it));
    let is_idle = |keys: &MoverKeys, object: &WiredObject| {
        needs_a_signal(keys) && !is_among(&signalled, object) && !is_among(&started, object)
    };

    let movers = wiring.movers().iter().filter_map(|mover| Some((&mover.keys, wiring.object(mover.id)?)));
    let live = movers.clone().filter(|(keys, object)| !is_idle(keys, object)).map(|(keys, _)| keys);
    let live_links: FxHashSet<&str> = live.clone().filter_map(|keys| keys.link.as_deref()).collect();
    // A key frees every mover of its lock's name.
    let unlocked: FxHashSet<&str> = live.filter(|keys| keys.key.is_some()).map(|keys| keys.name.as_str()).collect();
    let idle_movers = movers.filter(|(keys, object)| {
        is_idle(keys, object)
            && !is_among(&unlocked, object)
            && keys.link.as_deref().is_none_or(|link| !live_links.contains(link))
    });
    let others = wiring.objects().iter().filter(|object| !is_among(&signalled, object) && waits(context, object));
    idle_movers.map(|(_, object)| object).chain(others.map(|it| &**it)).map(|it| finding(context, it)).collect()
}

fn needs_a_signal(keys: &MoverKeys) -> bool {
    let is_signal_only = keys.activation.is_empty() || keys.is_held || keys.is_locked && keys.key.is_none();
    match keys.motion {
        Motion::Still => false,
        Motion::Spin { .. } | Motion::Follow { .. } => is_signal_only && !keys.starts_running,
        // One that has no name is meant to stay shut.
        Motion::Slide { .. } | Motion::Swing { .. } => is_signal_only && !(keys.is_locked && keys.name.is_empty()),
    }
}

/// Of anything but a mover.
fn waits(context: &AuditContext, object: &WiredObject) -> bool {
    match context.world.entity(object.id) {
        None | Some(Entity::Mover(_) | Entity::Door(_) | Entity::Prop(_)) => false,
        Some(Entity::Relay(relay)) => !relay.fires_at_start,
        Some(Entity::Objective(_)) => true,
        Some(Entity::Shooter(shooter)) => shooter.repeat.is_none() || !object.starts_on,
        Some(Entity::Light(light)) => {
            !light.is_on && light.switch.is_some_and(|name| !context.scripts.switched.contains(&name))
        }
        Some(_) => object.waits || !object.starts_on,
    }
}

fn finding(context: &AuditContext, object: &WiredObject) -> Finding {
    let message = format!("this `{}` waits for a signal, and nothing sends one", object.kind.schema().keyword);
    let hint = match object.name() {
        Some(name) => format!("give what should fire it `target={name}`"),
        None => "give it a `name`, and make that the `target` of what should fire it".into(),
    };
    // An import leaves out what is only for deathmatch, and that may be what sends it.
    let severity = if context.world.document().is_imported() { Severity::Info } else { Severity::Warning };
    context.finding(object.line, |span| Fault::new(severity, "never-signalled", span, message).hint(hint))
}
