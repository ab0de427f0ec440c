#if FLAGGED
flat in vec2 alpha_and_cutoff;
#endif
#if VERTEX_COLOURS
in vec4 linear_colour;
#endif
#if EMISSIVE
uniform sampler2DArray emission_images;
in vec2 emission_uv;
#endif

#if FLAGGED
#define GLOWING (peak_of(glow) > 0.0)
#else
#define GLOWING false
#endif

out vec4 result;

// Light adds up in linear space, which the square of a colour is close to.
vec3 add_light(vec3 a, vec3 b) {
    return sqrt(a * a + b * b);
}

#if MIXED
// Reads only the two textures of terrain that show most. Both give up the share of the third, so that nothing jumps
// where it overtakes one of them.
vec4 mixed_texel_at(vec2 at) {
    vec2 high = max(layer_shares.xz, layer_shares.yw);
    vec2 low = min(layer_shares.xz, layer_shares.yw);
    vec2 high_layer = vec2(greaterThan(layer_shares.yw, layer_shares.xz)) + vec2(0.0, 2.0);
    vec2 low_layer = vec2(1.0, 5.0) - high_layer;
    // Each of the two is the better of one pair's high and the other pair's low.
    vec2 shares = max(high, low.yx);
    ivec2 layers = ivec2(mix(high_layer, low_layer.yx, greaterThan(low.yx, high)));
    vec2 others = min(high, low.yx);
    shares -= max(others.x, others.y) - 0.001;
    vec4 first = texel_at(at, layers.x);
    vec4 second = texel_at(at, layers.y);
    // The lighter texels of each reach further into the other, which breaks up the border.
    float share = shares.y / (shares.x + shares.y);
    share += 5.0 * share * (1.0 - share) * dot(second.rgb - first.rgb, vec3(1.0 / 3.0));
    return mix(first, second, smoothstep(0.1, 0.9, share));
}
#endif

void main() {
    // The light has the longest chain of steps, so a software rasteriser does best to start on it first.
    Shade shade = shade_pixel();
    vec2 at = rippled_uv();
#if MIXED
    vec4 texel = mixed_texel_at(at);
#else
    vec4 texel = texel_at(at, 0);
#endif
#if FULLBRIGHT
    vec4 fullbright = texel_at(at, 1);
#endif
#if VERTEX_COLOURS
    texel *= vec4(pow(max(linear_colour.rgb, 0.0), vec3(1.0 / 2.2)), linear_colour.a);
#endif
#if EMISSIVE
    vec3 emitted = texture(emission_images, vec3(emission_uv, emission_layer)).rgb * glow;
#endif
#if MASKED
    if (texel.a < alpha_and_cutoff.y) {
        discard;
    }
#endif
    vec3 colour = texel.rgb * tint_and_layer.rgb;

#if WIRE
    colour = vec3(0.62, 0.66, 0.72);
#elif UNLIT
    // A little shading by direction keeps shapes readable.
    vec3 facing = normalize(normal);
    colour *= dot(facing * facing, vec3(0.76, 0.88, 1.0));
#if EMISSIVE
    colour = add_light(colour, emitted);
#endif
#if FULLBRIGHT
    colour = colour * (1.0 - fullbright.a) + fullbright.rgb;
#endif
#else
    vec3 light = shade.light;
#if VERTEX_FOG
    float fog = vertex_fog;
#else
    float fog = fog_share(shade.range, fog_start_density_and_slope);
#endif
#if LIGHT_ONLY
    colour = vec3(0.7);
    fog = 0.0;
#endif
#if FLAGGED
    light = max(light * least_light_and_gain.a, least_light_and_gain.rgb);
#if EMISSIVE
    colour = add_light(colour * gamma(light), emitted);
#elif FULLBRIGHT && !LIGHT_ONLY
    colour = colour * gamma(light) * (1.0 - fullbright.a) + fullbright.rgb + glow;
#else
    colour = colour * gamma(light) + glow;
#endif
#else
    colour *= gamma(light);
#endif
#if !FOGLESS
    colour = mix(colour, air_colour + shade.haze, fog);
#endif
#endif
#if BLENDED
    result = vec4(colour, 1.0) * (texel.a * alpha_and_cutoff.x);
#elif BLOOM
    // A canvas stops at white, so alpha tells the bloom how far beyond that the colour goes.
    float peak = max(peak_of(colour), 1.0);
    // What glows may go so far beyond that it would lose its hue. Its bloom brings back the rest of its brightness.
    result = vec4(GLOWING ? colour / peak : colour, 1.0 - (peak - 1.0) / BLOOM_RANGE);
#else
    result = vec4(colour, 1.0);
#endif
}
