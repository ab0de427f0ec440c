#if MASKED
uniform sampler2DArray images;

in vec2 uv;
flat in vec4 tint_and_layer;
flat in vec2 alpha_and_cutoff;
#endif
#if VERTEX_COLOURS
in vec4 linear_colour;
#endif

void main() {
#if MASKED
    // Smaller mipmaps would close the holes or lose the bars between them.
    float alpha = textureLod(images, vec3(uv, tint_and_layer.w), 0.0).a;
#if VERTEX_COLOURS
    alpha *= linear_colour.a;
#endif
    if (alpha < alpha_and_cutoff.y) {
        discard;
    }
#endif
}
