//! What shaders add to the computed light: the main sun, and the flashes of the moment.

use crate::{
    profile_count,
    render::{
        culling::visibility::Visibility,
        resources::{shader_constants::FLASHES, uniforms::Uniforms},
        scene::light::SceneLight,
        view::View,
    },
};

/// Returns how many flashes are in view.
pub fn set_light_uniforms(light: &SceneLight, view: &View, visibility: &Visibility, uniforms: &mut Uniforms) -> usize {
    uniforms.lightmap_scale = light.atlas().scale();
    if let Some(sun) = light.shown.main_sun() {
        uniforms.toward_sun = sun.toward.as_vec3();
        uniforms.sun_colour = sun.colour;
    }
    let in_view =
        view.flashes.iter().take(FLASHES).filter(|flash| flash.reach().is_none_or(|reach| visibility.may_see(&reach)));
    let mut count = 0;
    for flash in in_view {
        profile_count!("light.submitted");
        let place = (flash.position - view.camera.eye).extend(flash.radius.map_or(0.0, f64::recip));
        uniforms.flash_places[count] = place.as_vec4();
        uniforms.flash_colours[count] = flash.colour.extend(0.0);
        count += 1;
    }
    count
}
