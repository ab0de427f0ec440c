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

// The image's size in two halves, and the layer's last texel. Each input costs time for every triangle.
flat in ivec2 size_and_end;

ivec2 image_size() {
    return ivec2(size_and_end.x & 0xFFFF, size_and_end.x >> 16);
}

vec4 mipmap_texel_at(vec2 at, int layer, int level) {
    int span = 2 * image_size().x * image_size().y;
    ivec2 size = max(image_size() >> level, 1);
    ivec2 texel = min(ivec2(fract(at) * vec2(image_size())) >> level, size - 1);
    int first = size_and_end.y + layer * (span + 1) - (span >> level);
    return texelFetch(image_buffer, texel.y * size.x + (first + texel.x));
}

// The nearest texel of the nearest mipmap.
vec4 texel_at(vec2 at, int layer) {
    vec2 texels = at * vec2(image_size());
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
