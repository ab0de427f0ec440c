// Reads a material's image. A layer is counted from the one that the vertex chose.
#if !DEPTH_ONLY
in vec2 uv;
flat in vec4 tint_and_layer;
#if PADDED || RIPPLED
flat in vec3 scale_and_warp;
#endif

// In copies of the image if it is padded or in the buffer, and otherwise of the layer.
vec2 rippled_uv() {
#if RIPPLED
    vec2 moved = uv + scale_and_warp.z * sin(uv.yx * 6.2831853 + seconds);
    return PADDED == 1 || IMAGE_BUFFER == 1 ? moved : moved * scale_and_warp.xy;
#else
    return uv;
#endif
}

#if IMAGE_BUFFER
// See `ImageBuffer`.
uniform samplerBuffer image_buffer;

// The image's size, the layer's last texel, and how far before that its first lies.
flat in ivec4 size_end_and_span;

vec4 mipmap_texel_at(vec2 at, int layer, int level) {
    int span = size_end_and_span.w;
    ivec2 size = max(size_end_and_span.xy >> level, 1);
    ivec2 texel = min(ivec2(fract(at) * vec2(size_end_and_span.xy)) >> level, size - 1);
    int first = size_end_and_span.z + layer * (span + 1) - (span >> level);
    return texelFetch(image_buffer, texel.y * size.x + (first + texel.x));
}

// The nearest texel of the nearest mipmap.
vec4 texel_at(vec2 at, int layer) {
    vec2 texels = at * vec2(size_end_and_span.xy);
    vec2 across = dFdx(texels);
    vec2 up = dFdy(texels);
    // A positive float's bits rise with it, and the highest are its logarithm.
    int step_squared = max(floatBitsToInt(dot(across, across)), floatBitsToInt(max(dot(up, up), 1.0)));
    return mipmap_texel_at(at, layer, (step_squared - floatBitsToInt(0.5)) >> 24);
}

vec4 finest_texel_at(vec2 at) {
    return mipmap_texel_at(at, 0, 0);
}
#else
// A layer may be larger than its image: see `LayerFit`.
uniform sampler2DArray images;

vec4 texel_at(vec2 at, int layer) {
    float place = tint_and_layer.w + float(layer);
#if PADDED
    vec2 scale = scale_and_warp.xy;
    return textureGrad(images, vec3(fract(at) * scale, place), dFdx(at) * scale, dFdy(at) * scale);
#else
    return texture(images, vec3(at, place));
#endif
}

vec4 finest_texel_at(vec2 at) {
#if PADDED
    at = fract(at) * scale_and_warp.xy;
#endif
    return textureLod(images, vec3(at, tint_and_layer.w), 0.0);
}
#endif
#endif
