layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec4 vertex_colour;

out vec4 colour;

void main() {
    colour = vertex_colour / 255.0;
    vec3 position = vertex_position - eye;
    // Polygon offset does not move lines, so they are brought a little nearer along their own line of sight.
    bool is_perspective = clip_from_eye[3][3] == 0.0;
    gl_Position = clip_from_eye * vec4(is_perspective ? position * 0.998 : position - forward * 0.02, 1.0);
}
