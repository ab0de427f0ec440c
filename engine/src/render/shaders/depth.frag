#if MASKED
uniform sampler2DArray images;

in vec2 uv;
flat in vec4 tint_and_layer;
flat in vec2 alpha_and_cutoff;
#endif

void main() {
#if MASKED
    // Smaller mipmaps would close the holes or lose the bars between them.
    if (textureLod(images, vec3(uv, tint_and_layer.w), 0.0).a < alpha_and_cutoff.y) {
        discard;
    }
#endif
}
