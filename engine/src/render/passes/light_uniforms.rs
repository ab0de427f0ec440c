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

pub fn set_light_uniforms(light: &SceneLight, view: &View, visibility: &Visibility, uniforms: &mut Uniforms) {
    uniforms.lightmap_scale = light.atlas().scale();
    if let Some(sun) = light.shown.main_sun() {
        uniforms.toward_sun = sun.toward.as_vec3();
        uniforms.sun_colour = sun.colour;
    }
    let in_view =
        view.flashes.iter().take(FLASHES).filter(|flash| flash.reach().is_none_or(|reach| visibility.may_see(&reach)));
    for (at, flash) in in_view.enumerate() {
        profile_count!("light.submitted");
        uniforms.flash_count += 1;
        let place = (flash.position - view.camera.eye).extend(flash.radius.map_or(0.0, f64::recip));
        uniforms.flash_places[at] = place.as_vec4();
        uniforms.flash_colours[at] = flash.colour.extend(0.0);
    }
}
