uniform samplerBuffer lights;
uniform isamplerBuffer light_lists;

struct Shade {
    vec3 normal;
    vec3 to_eye;
    vec3 diffuse;
    vec3 specular;
    // Light that the fog scatters toward the eye.
    vec3 haze;
};

void add_light(inout Shade shade, vec3 to_light, vec3 colour, float strength) {
    float facing = dot(shade.normal, to_light);
    // The half vector is never formed: its length follows from the angle between the other two.
    float twice_cosine_squared = max(1.0 + dot(shade.to_eye, to_light), 1e-4);
    float inverse_length = inversesqrt(2.0 * twice_cosine_squared);
    float mirror = clamp((facing + dot(shade.normal, shade.to_eye)) * inverse_length, 0.0, 1.0);
    float mirror4 = (mirror * mirror) * (mirror * mirror);
    float grazing = 1.0 - twice_cosine_squared * inverse_length;
    float fresnel = 0.0075 + 0.2425 * (grazing * grazing) * (grazing * grazing) * grazing;
    strength = facing > 0.0 ? strength : 0.0;
    shade.diffuse += colour * (strength * facing);
    shade.specular += colour * (strength * mirror4 * mirror4 * mirror4 * fresnel);
}

void add_suns(inout Shade shade, vec3 position) {
    float first_strength = 1.0;
#if SUN_SHADOWS
    first_strength = sunlight(position, shade.normal);
#endif
#if SUNS > 0
    for (int sun = 0; sun < SUNS; sun++) {
        add_light(shade, sun_directions[sun].xyz, sun_colours[sun].rgb, sun == 0 ? first_strength : 1.0);
    }
#endif
#if MORE_SUNS
    for (int sun = 0; sun < more_suns; sun++) {
        int row = (first_more_sun + sun) * LIGHT_TEXELS;
        add_light(shade, texelFetch(lights, row).xyz, texelFetch(lights, row + 1).rgb, 1.0);
    }
#endif
}

// Each cell of a grid over the world starts a linked list of the lights that reach it.
void add_lamps(inout Shade shade, vec3 position) {
    int link = int(dot(floor(clamp(position * cell_scale + cell_offset, vec3(0.0), last_cell)), cell_strides));
    // Every list goes on with the flashes.
    int tail = first_flash;
    vec3 world_position = position + eye;
    // The test comes last because a software rasteriser runs the whole body once more to find that a loop has ended.
    do {
        ivec2 row_and_next = texelFetch(light_lists, link).xy;
        link = row_and_next.y != 0 ? row_and_next.y : tail;
        tail = row_and_next.y != 0 ? tail : 0;
        vec4 place = texelFetch(lights, row_and_next.x);
        vec4 colour = texelFetch(lights, row_and_next.x + 1);
        vec3 to_light = place.xyz - world_position;
        float range_squared = max(dot(to_light, to_light), 1e-8);
        float inverse_range = inversesqrt(range_squared);
        float range = range_squared * inverse_range;
        to_light *= inverse_range;
        // `place.w` is one over the radius.
        float inside = clamp((1.0 - range * place.w) * (1.0 / 0.35), 0.0, 1.0);
        float falloff = 1.0 + 0.07 * range + 0.017 * range_squared;
        float haze_falloff = 1.0 + 0.1 * range;
        float both = 1.0 / (falloff * haze_falloff);
        float strength = inside * inside * (3.0 - 2.0 * inside) * both * haze_falloff;
#if SPOTS
        // The axis is scaled so that this runs from 0 at the outer cone to 1 at the inner.
        vec4 cone = texelFetch(lights, row_and_next.x + 2);
        float in_cone = clamp(cone.w - dot(cone.xyz, to_light), 0.0, 1.0);
        strength *= in_cone * in_cone * (3.0 - 2.0 * in_cone);
#endif
#if LAMP_SHADOWS
        strength *= lamplight(to_light * -range, range, shade.normal, colour.w);
#endif
        add_light(shade, to_light, colour.rgb, strength);
        shade.haze += colour.rgb * (inside > 0.0 ? 0.3 * both * falloff : 0.0);
    } while (link != 0);
}

// The power 1 / 2.2, to within a level of 255, in far fewer steps than `pow`.
vec3 gamma(vec3 light) {
    vec3 root = sqrt(light);
    return root * (0.931 - 0.031 * min(root, 2.0)) + sqrt(root) * 0.1;
}
