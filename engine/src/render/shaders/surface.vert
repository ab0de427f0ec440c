layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec2 vertex_uv;
// In `zw`, which keeps the attribute aligned.
layout(location = 2) in vec4 vertex_normal;
layout(location = 3) in float material;
#if INSTANCED
layout(location = 4) in mat3x4 placement;
// The lean of its top, its frequency, and its phase for each step of the lattice.
layout(location = 7) in vec4 sway;
// One over its height on the lattice, and its first row of joints.
layout(location = 8) in vec2 height_and_pose;
#endif
#if COMPUTED_LIGHT && !INSTANCED
layout(location = 4) in vec2 light_place;
centroid out vec2 light_uv;
#endif
#if SKINNED
layout(location = 9) in vec4 joints;
layout(location = 10) in vec4 weights;
uniform samplerBuffer poses;
#endif
#if VERTEX_COLOURS
layout(location = 11) in vec4 vertex_colour;
out vec4 linear_colour;
#endif
#if EMISSIVE
layout(location = 12) in vec2 vertex_emission_uv;
out vec2 emission_uv;
#endif

uniform samplerBuffer materials;

// Neighbouring faces may be drawn by different programs, and must still meet exactly.
invariant gl_Position;
#if !DEPTH_ONLY
out vec2 uv;
flat out vec4 tint_and_layer;
#endif
#if FLAGGED
flat out vec2 alpha_and_cutoff;
#endif
#if PADDED || RIPPLED
flat out vec3 scale_and_warp;
#endif

#if IMAGE_BUFFER
flat out ivec2 size_and_end;
#endif

vec3 from_octahedron(vec2 folded) {
    vec3 unfolded = vec3(folded, 127.0 - abs(folded.x) - abs(folded.y));
    unfolded.xy -= sign(folded) * max(-unfolded.z, 0.0);
    return unfolded;
}

void main() {
    vec3 point = vertex_position;
    vec3 direction = from_octahedron(vertex_normal.zw);
#if SKINNED
    mat3x4 skin = mat3x4(0.0);
    vec4 joints_left = joints;
    vec4 weights_left = weights;
    // Most vertices follow only one or two joints.
    do {
        int row = int(height_and_pose.y + 3.0 * joints_left.x);
        mat3x4 joint = mat3x4(texelFetch(poses, row), texelFetch(poses, row + 1), texelFetch(poses, row + 2));
        skin += joint * (weights_left.x / dot(weights, vec4(1.0)));
        joints_left = joints_left.yzwx;
        weights_left = vec4(weights_left.yzw, 0.0);
    } while (weights_left != vec4(0.0));
    point = vec4(point, 1.0) * skin;
    direction = vec4(direction, 0.0) * skin;
#endif
#if INSTANCED
    float height = clamp(0.5 + point.z * height_and_pose.x, 0.0, 1.0);
    float wave = 0.7 + gust * sin(seconds * sway.z + (point.x + point.y) * sway.w);
    point = vec4(point, 1.0) * placement;
    point.xy += sway.xy * (height * height * wave);
    vec3 own_direction = direction;
    direction = vec4(direction, 0.0) * placement;
#endif
    point -= eye;
    gl_Position = clip_from_eye * vec4(point, 1.0);
#if BLENDED
    clip(point);
#endif
    if (snap_grid.x > 0.0 && gl_Position.w > 0.5) {
        gl_Position.xy = round(gl_Position.xy / gl_Position.w * snap_grid) / snap_grid * gl_Position.w;
    }

#if !DEPTH_ONLY
    int row = int(material) * MATERIAL_TEXELS;
    position = point;
    normal = normalize(direction);
    uv = vertex_uv;
    tint_and_layer = texelFetch(materials, row);
    vec4 size_warp_and_mix = texelFetch(materials, row + 4);
    int packed_mix = int(size_warp_and_mix.w);
    // Of painted terrain, an ordinary shader draws the texture that has the largest share.
    int layer = MIXED == 1 ? 0 : packed_mix >> 16;
    air_colour = fog_colour;
    fog_start_density_and_slope = vec3(fog_start, fog_density, fog_slope);
#endif
#if VERTEX_FOG
    vertex_fog = fog_at(length(point));
#endif
#if FLASHED
    for (int flash = 0; flash < PASSED_FLASHES; flash++) {
        first_flash_places[flash] = flash_places[flash];
        first_flash_colours[flash] = flash_colours[flash].rgb;
    }
#endif
#if SUN_SHADOWS
    sun_position = point * sun_axes;
    sun_normal = normal * sun_axes;
    sun_origin_and_depth_scale = cascade_origin_and_depth_scale;
    sun_light = sun_colour;
#endif
#if COMPUTED_LIGHT && INSTANCED
    light_vertex(normalize(own_direction), normal);
#elif COMPUTED_LIGHT
    light_uv = light_place * lightmap_scale;
#if LIGHT_BUFFER
    light_uv = max(light_uv - 0.5, 0.0);
#endif
#endif
#if FLAGGED
    vec4 glow_and_flags = texelFetch(materials, row + 1);
    glow = glow_and_flags.rgb * glow_gain;
    vec4 rest = texelFetch(materials, row + 2);
    alpha_and_cutoff = rest.xy;
    uv += fract(rest.zw * seconds);
    vec3 frames_rate_and_light = texelFetch(materials, row + 3).xyz;
    int frame = int(seconds * frames_rate_and_light.y) % int(frames_rate_and_light.x);
    layer += frame * (1 + FULLBRIGHT);
    int flags = int(glow_and_flags.w);
    vec4 light = (flags & FLAG_FAKE_LIT) != 0 ? vec4(ambient, 0.0) : vec4(frames_rate_and_light.zzz, 1.0);
    light = (flags & FLAG_UNLIT) != 0 ? vec4(1.0, 1.0, 1.0, 0.0) : light;
    least_light_and_gain = (flags & FLAG_FAKEBACKDROP) != 0 ? vec4(0.55, 0.55, 0.55, 0.0) : light;
    fog_start_density_and_slope.z = (flags & FLAG_NO_FOG) != 0 ? 0.0 : fog_slope;
#endif
#if IMAGE_BUFFER
    ivec2 size = ivec2(size_warp_and_mix.xy);
    int span = 2 * size.x * size.y;
    size_and_end = ivec2(size.x | size.y << 16, int(tint_and_layer.w) * IMAGE_ALIGNMENT + layer * (span + 1) + span);
#elif !DEPTH_ONLY
    tint_and_layer.w += float(layer);
#if !PADDED && !RIPPLED
    uv *= size_warp_and_mix.xy;
#endif
#endif
#if PADDED || RIPPLED
    scale_and_warp = size_warp_and_mix.xyz;
#endif
#if MIXED
    layer_shares = vec4(ivec4(packed_mix) >> ivec4(0, 4, 8, 12) & 15);
#endif
#if VERTEX_COLOURS
    linear_colour = vertex_colour / 65535.0;
#endif
#if EMISSIVE
    emission_uv = vertex_emission_uv;
    emission_layer = float(flags >> EMISSION_LAYER_SHIFT);
#endif
}
