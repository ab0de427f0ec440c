// Mirrors `Uniforms`. Positions are relative to the eye unless named otherwise.
layout(std140) uniform Frame {
    mat4 clip_from_eye;
    vec3 eye;
    float seconds;
    vec3 ambient;
    float glow_gain;
    vec3 fog_colour;
    float fog_start;
    vec3 toward_sun;
    float fog_density;
    vec3 sun_colour;
    float fog_slope;
    vec3 screen_right;
    float guard_band;
    vec3 screen_up;
    float underwater;
    vec3 forward;
    float crt;
    vec2 snap_grid;
    float gust;
    float bloom;
    float exposure;
    float saturation;
    float contrast;
    float vignette;
    vec2 canvas_size;
    vec2 lightmap_scale;
    mat3 sun_axes;
    vec4 flash_places[FLASHES];
    vec4 flash_colours[FLASHES];
    vec4 clip_planes[CLIP_PLANES];
    vec4 rain_map_top;
    vec4 cascade_origin_and_depth_scale;
    vec4 sky_spans[SKY_COLUMNS / 2];
};

float fog_share(float range, vec3 start_density_and_slope) {
    float depth = max(range - start_density_and_slope.x, 0.0);
    return min(1.0 - exp2(depth * start_density_and_slope.y), depth * start_density_and_slope.z);
}

float fog_at(float range) {
    return fog_share(range, vec3(fog_start, fog_density, fog_slope));
}

float peak_of(vec3 colour) {
    // Positive floats are in the order of their bits, and integers need no check for NaN.
    ivec3 bits = floatBitsToInt(colour);
    return intBitsToFloat(max(max(bits.r, bits.g), bits.b));
}
