// What a surface's vertex passes on for its light and fog. Values of the whole frame come this way too, since a
// software rasteriser reads a flat input several times faster than a uniform.
VARYING vec3 position;
VARYING vec3 normal;
flat VARYING vec3 air_colour;
flat VARYING vec3 fog_start_density_and_slope;
#if VERTEX_FOG
VARYING float vertex_fog;
#endif
#if FLAGGED
// The light that counts is at least `rgb`, and is the computed light times `a`.
flat VARYING vec4 least_light_and_gain;
flat VARYING vec3 glow;
#endif
#if MIXED
VARYING vec4 layer_shares;
#endif
#if EMISSIVE
flat VARYING float emission_layer;
#endif
#if SUN_SHADOWS
// In the sun's axes: across its light in two ways, and along it.
VARYING vec3 sun_position;
VARYING vec3 sun_normal;
flat VARYING vec4 sun_origin_and_depth_scale;
flat VARYING vec3 sun_light;
#endif
#if FLASHED
// There is room for no more.
#define PASSED_FLASHES (TWO_FLASHES + FOUR_FLASHES + ALL_FLASHES + 1)
flat VARYING vec4 first_flash_places[PASSED_FLASHES];
flat VARYING vec3 first_flash_colours[PASSED_FLASHES];
#endif
