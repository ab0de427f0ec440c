#if COMPUTED_LIGHT && INSTANCED
// The light, and the share of the sun that is seen.
centroid in vec4 front_light;
in vec3 model_haze;
#if TWO_SIDED
centroid in vec4 back_light;
#endif
#endif

struct Shade {
    vec3 light;
    // Light that the fog scatters toward the eye.
    vec3 haze;
    // From the eye.
    float range;
};

// Of the side that is seen.
vec3 front_normal(vec3 normal) {
    // It is nearly a unit long, so one step of Newton's method does for `normalize`.
    return normal * (1.5 - 0.5 * dot(normal, normal)) * (TWO_SIDED == 0 || gl_FrontFacing ? 1.0 : -1.0);
}

#if FLASHED
vec3 flash_light(vec3 normal, vec4 place, vec3 colour) {
    vec3 to_light = place.xyz - position;
    float range = sqrt(dot(to_light, to_light) + 1e-8);
    float inside = smoothstep(0.0, 0.35, 1.0 - range * place.w);
    return colour * (inside * max(dot(normal, to_light), 0.0) / (range * (1.0 + range * (0.07 + 0.017 * range))));
}

// The few lights that move, which cast no shadows.
void add_flashes(inout Shade shade, vec3 normal) {
    vec3 light = vec3(0.0);
    for (int flash = 0; flash < PASSED_FLASHES; flash++) {
        light += flash_light(normal, first_flash_places[flash], first_flash_colours[flash]);
    }
    // The spare ones are black. A loop that the compiler cannot unroll would be far slower on a software rasteriser.
    for (int flash = PASSED_FLASHES; flash < 4 * FOUR_FLASHES + FLASHES * ALL_FLASHES; flash++) {
        light += flash_light(normal, flash_places[flash], flash_colours[flash].rgb);
    }
    shade.light += light;
    shade.haze += light * HAZE_SHARE;
}
#endif

Shade shade_pixel() {
    Shade shade = Shade(vec3(0.0), vec3(0.0), length(position));
    float sun_seen = 0.0;
#if COMPUTED_LIGHT && !INSTANCED
    // See `AtlasEncoding`.
    vec4 stored = stored_light();
    shade.light = DISPLAY_SUM == 1 ? stored.rgb * 2.0 : stored.rgb * stored.rgb * BRIGHTEST_LIGHT;
#if SUN_SHADOWS
    sun_seen = stored_sun();
#endif
#if HAZE
    shade.haze = shade.light * (stored.a * HAZE_SHARE);
#endif
#elif COMPUTED_LIGHT
    vec4 light = front_light;
#if TWO_SIDED
    light = gl_FrontFacing ? front_light : back_light;
#endif
    shade.light = light.rgb;
    sun_seen = light.w;
#if HAZE
    shade.haze = model_haze;
#endif
#else
    shade.light = AMBIENT_SHARE * ambient;
#endif
#if SUN_SHADOWS
    vec3 facing = front_normal(sun_normal);
    shade.light += sun_light * (max(-facing.z, 0.0) * sunlight(sun_position, facing, sun_seen));
    // It is the same length, and leaves `position` unread.
    shade.range = length(sun_position);
#endif
#if HEADLIGHT
    shade.light += HEADLIGHT_STRENGTH * max(-dot(front_normal(normal), forward), 0.0);
#endif
#if FLASHED
    add_flashes(shade, front_normal(normal));
#endif
    return shade;
}

#define ONLY_LIGHTMAP (COMPUTED_LIGHT && !(INSTANCED || FLAGGED || SUN_SHADOWS || HEADLIGHT || FLASHED))

vec3 gamma(vec3 light) {
#if DISPLAY_SUM && ONLY_LIGHTMAP
    // It is within the limit already.
    return light;
#elif DISPLAY_SUM
    // It stops at twice an image's colours, and keeps its hue.
    return light * (2.0 / max(peak_of(light), 2.0));
#else
    // The power 1 / 2.2, to within a level of 255, in far fewer steps than `pow`.
#if ONLY_LIGHTMAP
    vec3 root = stored_light().rgb * sqrt(BRIGHTEST_LIGHT);
#else
    vec3 root = sqrt(light);
#endif
    return root * (0.931 - 0.031 * min(root, 2.0)) + sqrt(root) * 0.1;
#endif
}
