//! A world needs exactly one `playerstart`.

use super::{AuditContext, Finding};
use crate::{document::Kind, problem::Fault};

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let mut starts = context.all(&[Kind::PlayerStart]);
    let Some(first) = starts.next() else {
        let fault = if context.world.is_empty() {
            Fault::error("empty-world", 0..0, "the file has no statement that can be read")
        } else {
            Fault::error("no-start", 0..0, "the world has no `playerstart`")
                .hint("write playerstart x y z yaw, with the point at the player's feet")
        };
        return vec![Finding::on_world(context.world, fault)];
    };
    let hint = format!("the player starts at line {}", context.line_number(first.line));
    let fault = |span| Fault::warning("extra-start", span, "only the first `playerstart` is used").hint(&hint);
    starts.map(|start| start.finding(fault(start.statement.span.clone())).fixed_by_removal()).collect()
}
