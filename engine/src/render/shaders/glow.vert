// A grid of squares over the canvas, of which only those with some glow keep their size.
uniform sampler2D picture;

out vec2 uv;

void main() {
    ivec2 size = textureSize(picture, 0);
    int columns = (size.x + GLOW_TILE - 1) / GLOW_TILE;
    int tile = gl_VertexID / 6;
    vec2 first = vec2(tile % columns, tile / columns) * GLOW_TILE;
    // Each smooth tap takes in four texels. Together they cover the square and a texel around it.
    vec3 sum = vec3(0.0);
    for (int y = 0; y <= GLOW_TILE; y += 2) {
        for (int x = 0; x <= GLOW_TILE; x += 2) {
            sum += textureLod(picture, (first + vec2(x, y)) / vec2(size), 0.0).rgb;
        }
    }
    int step = gl_VertexID % 6;
    int corner = step < 3 ? step : step - 2;
    vec2 offset = peak_of(sum) > 0.0 ? vec2(corner & 1, corner >> 1) * GLOW_TILE : vec2(0.0);
    uv = min((first + offset) / vec2(size), 1.0);
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
