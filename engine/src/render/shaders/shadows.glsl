#if SUN_SHADOWS
uniform sampler2DArrayShadow sun_shadows;

// How many texels a point is moved off its surface, so that the surface does not shadow itself.
const float LIFT = 1.5;
// The least for each unit of distance. A far level of detail may lie a pixel inside what was drawn into a fine map.
const float FAR_LIFT = 0.002;

// The cascades are squares about the eye as the sun sees it. Their maps wrap, so a point's texel never moves.
// `stored` is the share of the sun that the lightmap sees. It stops what a map would leak, and serves beyond them.
float sunlight(vec3 position, vec3 normal, float stored) {
    vec2 offset = abs(position.xy);
    float reach = max(offset.x, offset.y) / CASCADE_REACH;
    bvec3 is_beyond = greaterThan(vec3(reach), vec3(1.0, CASCADE_RATIO, CASCADE_RATIO * CASCADE_RATIO));
    float growth = is_beyond.y ? CASCADE_RATIO * CASCADE_RATIO : 1.0;
    growth *= is_beyond.z || (is_beyond.x && !is_beyond.y) ? CASCADE_RATIO : 1.0;
    vec2 pair = is_beyond.y ? sun_layers.zw : sun_layers.xy;
    float layer = (is_beyond.y ? is_beyond.z : is_beyond.x) ? pair.y : pair.x;

    float lift = max(growth * (LIFT * CASCADE_SIZE / CASCADE_TEXELS), abs(position.z) * FAR_LIFT);
    vec3 seen = sun_origin_and_depth_scale.xyz + position + normal * lift;
    vec4 at = vec4(seen.xy / (growth * CASCADE_SIZE), layer, seen.z * sun_origin_and_depth_scale.w);
#if MASKED
    // `texture` takes derivatives, which are undefined once a neighbouring pixel is discarded.
    float lit = textureGrad(sun_shadows, at, vec2(0.0), vec2(0.0));
#else
    float lit = texture(sun_shadows, at);
#endif
    float faded = clamp(reach * (5.0 / (CASCADE_RATIO * CASCADE_RATIO * CASCADE_RATIO)) - 4.0, 0.0, 1.0);
    return mix(min(lit, stored * 4.0), stored, faded);
}
#endif
