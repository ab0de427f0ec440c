in vec3 position;
in vec3 normal;
#if FLAGGED
flat in vec4 glow_and_flags;
flat in vec2 alpha_and_cutoff;
flat in float min_light;
#endif
#if VERTEX_COLOURS
in vec4 linear_colour;
#endif
#if EMISSIVE
uniform sampler2DArray emission_images;
in vec2 emission_uv;
#endif

out vec4 result;

// Light adds up in linear space, which the square of a colour is close to.
vec3 add_light(vec3 a, vec3 b) {
    return sqrt(a * a + b * b);
}

void main() {
    vec2 at = rippled_uv();
    vec4 texel = texel_at(at, tint_and_layer.w);
#if FULLBRIGHT
    vec4 fullbright = texel_at(at, tint_and_layer.w + 1.0);
#endif
#if VERTEX_COLOURS
    texel *= vec4(pow(max(linear_colour.rgb, 0.0), vec3(1.0 / 2.2)), linear_colour.a);
#endif
#if EMISSIVE
    int emission_layer = int(glow_and_flags.w) >> EMISSION_LAYER_SHIFT;
    vec3 emitted = texture(emission_images, vec3(emission_uv, emission_layer)).rgb * glow_and_flags.rgb * glow_gain;
#endif
#if MASKED
    if (texel.a < alpha_and_cutoff.y) {
        discard;
    }
#endif
    vec3 colour = texel.rgb * tint_and_layer.rgb;
    float alpha = 1.0;
#if BLENDED
    alpha = texel.a * alpha_and_cutoff.x;
#endif

#if WIRE
    colour = vec3(0.62, 0.66, 0.72);
#elif UNLIT
    // A little shading by direction keeps shapes readable.
    vec3 facing = normalize(FACETED == 1 ? cross(dFdy(position), dFdx(position)) : normal);
    colour *= dot(facing * facing, vec3(0.76, 0.88, 1.0));
#if EMISSIVE
    colour = add_light(colour, emitted);
#endif
#if FULLBRIGHT
    colour = colour * (1.0 - fullbright.a) + fullbright.rgb;
#endif
#else
    vec3 facing = normalize(FACETED == 1 ? cross(dFdy(position), dFdx(position)) : normal);
#if FLAGGED
    facing *= gl_FrontFacing ? 1.0 : -1.0;
#endif
    Shade shade = shade_at(position, facing);
    vec3 light = shade.light;
    float fog = fog_at(length(position));
#if LIGHT_ONLY
    colour = vec3(0.7);
    fog = 0.0;
#endif
#if FLAGGED
    int flags = int(glow_and_flags.w);
    light = (flags & FLAG_FAKE_LIT) != 0 ? ambient : max(light, min_light);
    light = (flags & FLAG_UNLIT) != 0 ? vec3(1.0) : light;
    light = (flags & FLAG_FAKEBACKDROP) != 0 ? vec3(0.55) : light;
    fog = (flags & FLAG_NO_FOG) != 0 ? 0.0 : fog;
#if EMISSIVE
    colour = add_light(colour * gamma(light), emitted);
#elif FULLBRIGHT && !LIGHT_ONLY
    colour = colour * gamma(light) * (1.0 - fullbright.a) + fullbright.rgb + glow_and_flags.rgb * glow_gain;
#else
    colour = colour * gamma(light) + glow_and_flags.rgb * glow_gain;
#endif
#else
    colour *= gamma(light);
#endif
    colour = mix(colour, fog_colour + shade.haze, fog);
#endif
    result = vec4(colour, alpha);
}
