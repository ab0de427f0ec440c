#if SUN_SHADOWS
#if LIGHT_BUFFER
uniform samplerBuffer sun_shadows;

// A software rasteriser reads four bytes in line, and calls a function for any other format.
float depth_at(int texel) {
    return dot(texelFetch(sun_shadows, texel).gba, vec3(1.0, 256.0, 65536.0) / 65793.0);
}

// Compares a depth with the four nearest texels of a layer, and blends the results.
float lit_share(vec2 at, float layer, float depth) {
    const int SIDE = int(CASCADE_TEXELS);
    vec2 texels = at * CASCADE_TEXELS - 0.5;
    vec2 first = floor(texels);
    ivec2 columns = (int(first.x) + ivec2(0, 1)) & (SIDE - 1);
    ivec2 rows = (((int(first.y) + ivec2(0, 1)) & (SIDE - 1)) + int(layer) * SIDE) * (SIDE + ROW_PADDING);
    vec2 lower = step(depth, vec2(depth_at(rows.x + columns.x), depth_at(rows.x + columns.y)));
    vec2 upper = step(depth, vec2(depth_at(rows.y + columns.x), depth_at(rows.y + columns.y)));
    vec2 sides = mix(lower, upper, texels.y - first.y);
    return mix(sides.x, sides.y, texels.x - first.x);
}
#else
uniform sampler2DArrayShadow sun_shadows;

float lit_share(vec2 at, float layer, float depth) {
#if MASKED
    // `texture` takes derivatives, which are undefined once a neighbouring pixel is discarded.
    return textureGrad(sun_shadows, vec4(at, layer, depth), vec2(0.0), vec2(0.0));
#else
    return texture(sun_shadows, vec4(at, layer, depth));
#endif
}
#endif

// How many texels a point is moved off its surface, so that the surface does not shadow itself.
const float LIFT = 1.5;
// The least for each unit of distance. A far level of detail may lie a pixel inside what was drawn into a fine map.
const float FAR_LIFT = 0.002;

// The cascades are squares about the eye as the sun sees it. Their maps wrap, so a point's texel never moves.
// `stored` is the share of the sun that the lightmap sees. It stops what a map would leak, and serves beyond them.
float sunlight(vec3 position, vec3 normal, float stored) {
    vec2 offset = abs(position.xy);
    float reach = max(offset.x, offset.y) * (1.0 / CASCADE_REACH);
    float layer = 0.0;
    float growth = 1.0;
    float map_scale = 1.0 / CASCADE_SIZE;
    for (float level = 1.0, size = 1.0; level < 4.0; level++, size *= CASCADE_RATIO) {
        layer = reach > size ? level : layer;
        growth = reach > size ? size * CASCADE_RATIO : growth;
        map_scale = reach > size ? 1.0 / (size * CASCADE_RATIO * CASCADE_SIZE) : map_scale;
    }

    float lift = max(growth * (LIFT * CASCADE_SIZE / CASCADE_TEXELS), abs(position.z) * FAR_LIFT);
    vec3 seen = sun_origin_and_depth_scale.xyz + position + normal * lift;
    float lit = lit_share(seen.xy * map_scale, layer, seen.z * sun_origin_and_depth_scale.w);
    float faded = clamp(reach * (5.0 / (CASCADE_RATIO * CASCADE_RATIO * CASCADE_RATIO)) - 4.0, 0.0, 1.0);
    return mix(min(lit, stored * 4.0), stored, faded);
}
#endif
