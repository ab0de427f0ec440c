#if INSTANCED && COMPUTED_LIGHT
// For each side along an axis, two numbers of three bytes: the colour of a `LightTexel`, and the rest of it.
layout(location = 13) in vec4 cube_x;
layout(location = 14) in vec4 cube_y;
layout(location = 15) in vec4 cube_z;

centroid out vec4 front_light;
out vec3 model_haze;
#if TWO_SIDED
centroid out vec4 back_light;
#endif

vec3 three_bytes(float number) {
    return vec3(ivec3(int(number)) >> ivec3(0, 8, 16) & 255) / 255.0;
}

void add_side(vec4 sides, float facing, inout vec3 light, inout vec3 rest) {
    vec2 side = facing > 0.0 ? sides.xy : sides.zw;
    vec3 root = three_bytes(side.x);
    light += root * root * (facing * facing * BRIGHTEST_LIGHT);
    rest += three_bytes(side.y) * (facing * facing);
}

// Blends the three sides that a normal faces, which is given in the model's space and in the world's.
vec4 cube_light(vec3 own_normal, vec3 normal, out vec3 haze) {
    vec3 light = vec3(0.0);
    // The shares of ambient light, of the sun, and of the light that makes haze.
    vec3 rest = vec3(0.0);
    add_side(cube_x, own_normal.x, light, rest);
    add_side(cube_y, own_normal.y, light, rest);
    add_side(cube_z, own_normal.z, light, rest);
    haze = light * (rest.z * HAZE_SHARE);
    light += AMBIENT_SHARE * rest.x * ambient;
#if !SUN_SHADOWS
    light += sun_colour * (rest.y * max(dot(normal, toward_sun), 0.0));
#endif
    return vec4(light, rest.y);
}

void light_vertex(vec3 own_normal, vec3 normal) {
    front_light = cube_light(own_normal, normal, model_haze);
#if TWO_SIDED
    vec3 unused;
    back_light = cube_light(-own_normal, -normal, unused);
#endif
}
#endif
