//! A directional light shines from its point toward the origin, so one that stands there has no direction.

use super::{Finding, Subject};
use crate::{document::Kind, problem::Fault};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let suns = subject.all(&[Kind::DirectionalLight]).filter(|sun| sun.statement.position().length() < 1.0);
    suns.map(|sun| {
        let message = "this directional light is less than 1 from the origin";
        let hint = "the numbers are a point that it shines from, toward the origin, as in 40 30 80";
        sun.finding(Fault::warning("sun-at-origin", sun.position_span(), message).hint(hint))
    })
    .collect()
}
