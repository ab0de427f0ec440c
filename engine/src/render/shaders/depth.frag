#if MASKED
flat in vec2 alpha_and_cutoff;
#endif
#if VERTEX_COLOURS
in vec4 linear_colour;
#endif

void main() {
#if MASKED
    // Smaller mipmaps would close the holes or lose the bars between them.
    float alpha = finest_texel_at(uv).a;
#if VERTEX_COLOURS
    alpha *= linear_colour.a;
#endif
    if (alpha < alpha_and_cutoff.y) {
        discard;
    }
#endif
}
