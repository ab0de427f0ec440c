//! What shaders add to the computed light: the main sun, and the flashes of the moment.

use crate::{
    profile_count,
    render::{culling::visibility::Visibility, resources::uniforms::Uniforms, scene::light::SceneLight, view::View},
};

pub fn set_light_uniforms(light: &SceneLight, view: &View, visibility: &Visibility, uniforms: &mut Uniforms) {
    uniforms.lightmap_scale = light.atlas().scale();
    if let Some(sun) = light.shown.main_sun() {
        uniforms.toward_sun = sun.toward.as_vec3();
        uniforms.sun_colour = sun.colour;
    }
    for (at, flash) in visibility.flashes.places().map(|place| &view.flashes[place]).enumerate() {
        profile_count!("light.submitted");
        let place = (flash.position - view.camera.eye).extend(flash.radius.map_or(0.0, f64::recip));
        uniforms.flash_places[at] = place.as_vec4();
        uniforms.flash_colours[at] = flash.colour.extend(0.0);
    }
}
