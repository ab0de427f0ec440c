layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec4 vertex_colour;
layout(location = 2) in float vertex_falloff;
layout(location = 3) in vec2 vertex_uv;

centroid out vec2 corner;
out vec4 colour;
flat out float falloff;

void main() {
    vec3 position = vertex_position - eye;
    corner = vertex_uv;
    colour = vec4(mix(vertex_colour.rgb, fog_colour * vertex_colour.a, fog_at(length(position))), vertex_colour.a);
    falloff = vertex_falloff;
    gl_Position = clip_from_eye * vec4(position, 1.0);
    clip(position);
}
