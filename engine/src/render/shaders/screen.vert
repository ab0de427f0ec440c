// One triangle that covers the canvas at the far plane.
out vec3 position;

void main() {
    vec2 corner = vec2(gl_VertexID & 2, (gl_VertexID & 1) << 1) * 2.0 - 1.0;
    position = forward + screen_right * corner.x + screen_up * corner.y;
    gl_Position = vec4(corner, 1.0, 1.0);
}
