// One triangle that covers the canvas at the far plane.
out vec3 position;
out vec2 uv;

void main() {
    uv = vec2(gl_VertexID & 2, (gl_VertexID & 1) << 1);
    vec2 corner = uv * 2.0 - 1.0;
    position = forward + screen_right * corner.x + screen_up * corner.y;
    gl_Position = vec4(corner, 1.0, 1.0);
}
