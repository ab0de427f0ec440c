// Reads the light atlas: see `LightStorage`.
#if COMPUTED_LIGHT && !INSTANCED
// With anti-aliasing a pixel's centre may lie outside the face, where there is no light: `centroid` stays inside.
centroid in vec2 light_uv;

#if LIGHT_BUFFER
uniform samplerBuffer lightmap;
uniform samplerBuffer sun_mask;

// The first of the four texels that are blended.
int light_texel() {
    return int(light_uv.y) * LIGHT_STRIDE + int(light_uv.x);
}

vec2 light_weights() {
    return light_uv - vec2(ivec2(light_uv));
}

vec4 stored_light() {
    int at = light_texel();
    vec2 weights = light_weights();
    vec4 lower = mix(texelFetch(lightmap, at), texelFetch(lightmap, at + 1), weights.x);
    vec4 upper = mix(texelFetch(lightmap, at + LIGHT_STRIDE), texelFetch(lightmap, at + LIGHT_STRIDE + 1), weights.x);
    return mix(lower, upper, weights.y);
}

float stored_sun() {
    vec4 corners = texelFetch(sun_mask, light_texel());
    vec2 columns = mix(corners.xy, corners.zw, light_weights().y);
    return mix(columns.x, columns.y, light_weights().x);
}
#else
uniform sampler2D lightmap;
uniform sampler2D sun_mask;

vec4 stored_light() {
    return textureLod(lightmap, light_uv, 0.0);
}

float stored_sun() {
    return textureLod(sun_mask, light_uv, 0.0).r;
}
#endif
#endif
