// An instance is a block of one emitter's particles. Each is born again when it dies, with new random numbers.
layout(location = 0) in vec4 origin_and_life;
layout(location = 1) in vec4 spread_and_cone;
layout(location = 2) in vec4 velocity_and_gravity;
layout(location = 3) in vec4 first_colour_and_size;
layout(location = 4) in vec4 last_colour_and_size;
layout(location = 5) in vec4 first_end_seed_and_wrap;

uniform sampler2DArrayShadow rain_map;

centroid out vec2 corner;
out vec4 colour;
flat out float falloff;

const float TAU = 6.2831853;

vec4 random(uint a, uint b, uint c) {
    uvec4 v = uvec4(a, b, c, a ^ b) * 1664525u + 1013904223u;
    v += v.yzwx * v.wxyz;
    v ^= v >> 16u;
    v += v.yzwx * v.wxyz;
    v ^= v >> 16u;
    return vec4(v & 0xFFFFu) / 65536.0;
}

// Whether nothing lies above a point. The map's first layer has what stands still, and its second what moves.
bool is_under_open_sky(vec3 position) {
    vec3 from_top = position - rain_map_top.xyz;
    vec2 texel = from_top.xy / RAIN_MAP_SIZE + 0.5;
    float depth = clamp(-from_top.z * rain_map_top.w, 0.0, 1.0);
    float still = textureGrad(rain_map, vec4(texel, 0.0, depth), vec2(0.0), vec2(0.0));
    float moving = textureGrad(rain_map, vec4(texel, 1.0, depth), vec2(0.0), vec2(0.0));
    // The filter blends four texels, and all of them must be open.
    return still * moving > 0.99;
}

void main() {
    uint index = uint(first_end_seed_and_wrap.x) + uint(gl_VertexID >> 2);
    uint seed = uint(first_end_seed_and_wrap.z);
    float life = origin_and_life.w * (0.8 + 0.4 * random(index, seed, 0u).x);
    // Steps of the golden ratio, so that any first few of them are spread evenly and thinning leaves no gaps.
    float lives = seconds / life + float((index * 2654435769u) >> 8u) / 16777216.0;
    float age = fract(lives);
    vec4 place = random(index, seed, uint(lives) * 2u + 1u);
    vec4 throw_ = random(index, seed, uint(lives) * 2u + 2u);

    vec3 velocity = velocity_and_gravity.xyz;
    vec3 across = normalize(abs(velocity.z) < abs(velocity.x) ? vec3(-velocity.y, velocity.x, 0.0) : vec3(1e-9, -velocity.z, velocity.y));
    vec3 aside = across * (length(velocity) * cos(throw_.x * TAU)) + cross(velocity, across) * sin(throw_.x * TAU);
    float angle = spread_and_cone.w * sqrt(throw_.y);
    velocity = (velocity * cos(angle) + aside * sin(angle)) * (0.7 + 0.6 * throw_.z);

    float time = age * life;
    vec3 spread = spread_and_cone.xyz;
    vec3 position = (place.xyz * 2.0 - 1.0) * spread + velocity * time + vec3(0.0, 0.0, velocity_and_gravity.w * time * time / 2.0);
    float alpha = 1.0 - age;
    if (first_end_seed_and_wrap.w > 0.0) {
        position = mod(position - eye - origin_and_life.xyz + spread, 2.0 * spread) - spread;
        vec3 room = spread - abs(position);
        alpha = clamp(min(min(room.x, room.y), room.z) / 3.0, 0.0, 1.0) * min(min(age, alpha) * 8.0, 1.0);
        position += origin_and_life.xyz;
        if (rain_map_top.w > 0.0 && !is_under_open_sky(position)) {
            alpha = 0.0;
        }
    } else {
        position += origin_and_life.xyz - eye;
    }

    vec4 now = mix(first_colour_and_size, last_colour_and_size, age);
    float range = length(position);
    // One that passes through the eye would fill the screen for a frame.
    alpha *= clamp(range / max(now.w, 0.5) - 0.5, 0.0, 1.0);
    colour = vec4(mix(now.rgb, fog_colour, fog_at(range)) * alpha, alpha);
    corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) * 2.0 - 1.0;
    falloff = 2.0;
    float half_size = float(index) < first_end_seed_and_wrap.y && alpha > 0.0 ? now.w / 2.0 : 0.0;
    position += (normalize(screen_right) * corner.x + normalize(screen_up) * corner.y) * half_size;
    gl_Position = clip_from_eye * vec4(position, 1.0);
    clip(position);
}
