// Upright strips at the far plane, each as high as the sky may show in it.
out vec3 position;

void main() {
    int column = gl_VertexID / 6;
    int step = gl_VertexID % 6;
    int corner = step < 3 ? step : step - 2;
    vec4 pair = sky_spans[column / 2];
    vec2 span = column % 2 == 0 ? pair.xy : pair.zw;
    vec2 at = vec2(float(column + (corner & 1)) * 2.0 / SKY_COLUMNS - 1.0, corner < 2 ? span.x : span.y);
    position = forward + screen_right * at.x + screen_up * at.y;
    gl_Position = vec4(at / guard_band, 1.0, 1.0);
}
