layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec2 vertex_uv;
layout(location = 2) in vec2 vertex_normal;
layout(location = 3) in float material;
#if INSTANCED
layout(location = 4) in mat3x4 placement;
#endif

uniform samplerBuffer materials;

// Neighbouring faces may be drawn by different programs, and must still meet exactly.
invariant gl_Position;
out vec3 position;
out vec2 uv;
out vec3 normal;
flat out vec4 tint_and_layer;
#if FLAGGED
flat out vec4 glow_and_flags;
flat out vec2 alpha_and_cutoff;
#endif

vec3 from_octahedron(vec2 folded) {
    vec3 unfolded = vec3(folded, 127.0 - abs(folded.x) - abs(folded.y));
    unfolded.xy -= sign(folded) * max(-unfolded.z, 0.0);
    return unfolded;
}

void main() {
    int row = int(material) * MATERIAL_TEXELS;
    normal = from_octahedron(vertex_normal);
#if INSTANCED
    position = vec4(vertex_position, 1.0) * placement - eye;
    normal = vec4(normal, 0.0) * placement;
#else
    position = vertex_position - eye;
#endif
    normal = normalize(normal);
    uv = vertex_uv;
    tint_and_layer = texelFetch(materials, row);
#if FLAGGED
    glow_and_flags = texelFetch(materials, row + 1);
    vec4 rest = texelFetch(materials, row + 2);
    alpha_and_cutoff = rest.xy;
    uv += fract(rest.zw * seconds);
#endif
    gl_Position = clip_from_eye * vec4(position, 1.0);
}
