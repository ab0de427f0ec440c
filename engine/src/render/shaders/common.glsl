// Mirrors `Uniforms`. Positions are relative to the eye unless named otherwise.
layout(std140) uniform Frame {
    mat4 clip_from_eye;
    vec3 eye;
    float seconds;
    vec3 ambient;
    float glow_gain;
    vec3 fog_colour;
    float fog_start;
    vec3 cell_offset;
    float cell_scale;
    vec3 last_cell;
    float fog_density;
    vec3 cell_strides;
    float fog_slope;
    vec3 screen_right;
    int first_more_sun;
    vec3 screen_up;
    int more_suns;
    vec3 forward;
    int first_flash;
    vec2 snap_grid;
    float gust;
    float bloom;
    float exposure;
    float saturation;
    float contrast;
    float vignette;
    vec2 canvas_size;
    float underwater;
    float crt;
    mat3x4 sun_from_eye;
    vec4 cascade_layers;
    vec4 sun_directions[NEAR_SUNS];
    vec4 sun_colours[NEAR_SUNS];
    vec4 clip_planes[CLIP_PLANES];
    vec4 rain_map_top;
};

float fog_at(float range) {
    float depth = max(range - fog_start, 0.0);
    return min(1.0 - exp2(depth * fog_density), depth * fog_slope);
}
