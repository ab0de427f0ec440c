uniform sampler2DArrayShadow sun_shadows;
uniform sampler2DArrayShadow lamp_shadows;

// What a shadow leaves of a light. Many worlds were lit without shadows, by a sun through the roof.
const float SUN_LEFT = 0.22;
const float LAMP_LEFT = 0.2;
// How many texels a point is moved off its surface, so that the surface does not shadow itself.
const float LIFT = 1.5;

// The cascades are squares about the eye as the sun sees it. Their maps wrap, so a point's texel never moves.
float sunlight(vec3 position, vec3 normal) {
    vec2 offset = abs(vec4(position, 0.0) * sun_from_eye).xy;
    float reach = max(offset.x, offset.y) / CASCADE_REACH;
    bvec3 is_beyond = greaterThan(vec3(reach), vec3(1.0, CASCADE_RATIO, CASCADE_RATIO * CASCADE_RATIO));
    float growth = is_beyond.y ? CASCADE_RATIO * CASCADE_RATIO : 1.0;
    growth *= is_beyond.z || (is_beyond.x && !is_beyond.y) ? CASCADE_RATIO : 1.0;
    vec2 pair = is_beyond.y ? cascade_layers.zw : cascade_layers.xy;
    float layer = (is_beyond.y ? is_beyond.z : is_beyond.x) ? pair.y : pair.x;

    vec3 seen = vec4(position + normal * (growth * LIFT * CASCADE_SIZE / CASCADE_TEXELS), 1.0) * sun_from_eye;
    float lit = texture(sun_shadows, vec4(seen.xy / (growth * CASCADE_SIZE), layer, seen.z));
    float faded = clamp(reach * (5.0 / (CASCADE_RATIO * CASCADE_RATIO * CASCADE_RATIO)) - 4.0, 0.0, 1.0);
    return mix(SUN_LEFT, 1.0, max(lit, faded));
}

// A lamp's six views lie in a row of the atlas. The fraction of `slot` is how dark its shadows are.
float lamplight(vec3 from_lamp, float range, vec3 normal, float slot) {
    from_lamp += normal * (range * LIFT * 2.0 / LAMP_TEXELS);
    vec3 size = abs(from_lamp);
    float depth = max(size.x, max(size.y, size.z));
    vec3 seen = size.x == depth ? from_lamp.yzx : size.y == depth ? from_lamp.zxy : from_lamp;
    float side = (size.x == depth ? 0.0 : size.y == depth ? 2.0 : 4.0) + (seen.z < 0.0 ? 1.0 : 0.0);
    float inverse_depth = 1.0 / depth;
    vec2 tile = vec2(side, floor(slot)) + 0.5 + seen.xy * (inverse_depth * 0.5 / LAMP_SPREAD);
    float near_to_far = (1.0 - LAMP_NEAR * inverse_depth) / (1.0 - LAMP_NEAR / LAMP_FAR);
    float lit = texture(lamp_shadows, vec4(tile / vec2(6.0, LAMP_SLOTS), 0.0, near_to_far));
    return 1.0 - (1.0 - lit) * fract(slot) * (1.0 - LAMP_LEFT);
}
