//! A directional light shines from its point toward the origin, so one that stands there has no direction.

use super::{AuditContext, Finding};
use crate::{document::Kind, problem::Fault};

const LEAST_DISTANCE: f64 = 1.0;

pub fn check(context: &AuditContext) -> Vec<Finding> {
    let suns = context.all(&[Kind::DirectionalLight]).filter(|sun| sun.statement.position().length() < LEAST_DISTANCE);
    suns.map(|sun| {
        let message = format!("this directional light is less than {LEAST_DISTANCE} from the origin");
        let hint = "the numbers are a point that it shines from, toward the origin, as in 40 30 80";
        sun.finding(Fault::warning("sun-at-origin", sun.position_span(), message).hint(hint))
    })
    .collect()
}
