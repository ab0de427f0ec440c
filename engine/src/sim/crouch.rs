//! How the player's body and eye follow the crouch button.

use glam::DVec3;

use super::{collision::Body, slide::SlideMove};

pub const CROUCHED_EYE_HEIGHT: f64 = 1.2;
/// The body shrinks only once the eye is this low, and the eye stays so, so that it never shows above a ceiling.
pub const HIGHEST_CROUCHED_EYE: f64 = Body::CROUCHED_HEIGHT - 0.15;

pub fn is_crouched(body: &Body) -> bool {
    body.half_size.z < Body::PLAYER_SIZE.z / 2.0
}

/// The feet stay where they are.
fn with_height(body: &Body, height: f64, up: DVec3) -> Body {
    let axis = body.rotation * DVec3::Z;
    let rise = axis * axis.dot(up).signum() * (height / 2.0 - body.half_size.z);
    Body { half_size: body.half_size.with_z(height / 2.0), ..body.moved(rise) }
}

/// Shrinks the body, or lets it stand up again where there is room.
pub fn fit_body(slide: &mut SlideMove, wants_to_crouch: bool, eye_height: f64) {
    if wants_to_crouch && !is_crouched(&slide.body) && eye_height <= HIGHEST_CROUCHED_EYE {
        slide.body = with_height(&slide.body, Body::CROUCHED_HEIGHT, slide.up);
    } else if !wants_to_crouch && is_crouched(&slide.body) {
        let headroom = slide.up * (Body::PLAYER_SIZE.z - Body::CROUCHED_HEIGHT);
        let standing = with_height(&slide.body, Body::PLAYER_SIZE.z, slide.up);
        if slide.colliders.sweep(&slide.body, headroom).is_none() && slide.colliders.is_free(&standing) {
            slide.body = standing;
        }
    }
}
