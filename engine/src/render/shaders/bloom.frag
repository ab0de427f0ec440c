// Kawase's blur: each level takes four smooth taps, a little apart, of the one before.
uniform sampler2D picture;

in vec2 uv;

out vec4 result;

vec3 tap(vec2 at) {
    vec4 texel = textureLod(picture, at, 0.0);
#if BRIGHT
    // Only what is brighter than white glows, with a soft knee just below it.
    float shown = max(peak_of(texel.rgb), 1e-4);
    float peak = shown + (1.0 - texel.a) * BLOOM_RANGE;
    float knee = clamp(peak - 0.85, 0.0, 0.3);
    return texel.rgb / shown * (max(peak - 1.0, knee * knee / 0.6) * bloom);
#else
    return texel.rgb;
#endif
}

void main() {
    vec2 step = 1.0 / vec2(textureSize(picture, 0));
    vec3 sum = tap(uv + step) + tap(uv - step) + tap(uv + vec2(step.x, -step.y)) + tap(uv + vec2(-step.x, step.y));
    result = vec4(sum / 4.0, 0.0);
#if BRIGHT
    if (peak_of(result.rgb) < 0.5 / 255.0) {
        discard;
    }
#endif
}
