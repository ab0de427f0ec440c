uniform sampler2DArray images;

// With anti-aliasing a pixel's centre may lie outside the quad, in another cell of the sheet or beyond it.
centroid in vec2 corner;
// Multiplied by its alpha. With an alpha of 0 it only adds light.
in vec4 colour;
flat in float falloff;

out vec4 result;

void main() {
#if TEXTURED
    vec4 texel = texture(images, vec3(corner * vec2(0.5, -0.5) + 0.5, 0.0));
    result = colour * vec4(texel.rgb * texel.a, texel.a);
#elif PICTURED
    // `corner` is then a place in the sprite sheet.
    vec4 texel = texture(images, vec3(corner, 0.0));
    result = colour * vec4(texel.rgb * texel.a, texel.a);
#else
    float inside = max(1.0 - length(corner), 0.0);
    float share = 0.0;
    if (falloff == 0.0) {
        share = 1.0;
    } else if (falloff == 2.0) {
        share = inside * inside;
    } else if (inside > 0.0) {
        share = pow(inside, falloff);
    }
    result = colour * share;
#endif
}
