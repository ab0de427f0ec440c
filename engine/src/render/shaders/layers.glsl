// Reads a material's image from its layer, which may be larger than it: see `LayerFit`.
#if !DEPTH_ONLY
uniform sampler2DArray images;

in vec2 uv;
flat in vec4 tint_and_layer;
#if PADDED || RIPPLED
flat in vec3 scale_and_warp;
#endif

// In copies of the image if it is padded, and otherwise of the layer.
vec2 rippled_uv() {
#if RIPPLED
    vec2 moved = uv + scale_and_warp.z * sin(uv.yx * 6.2831853 + seconds);
    return PADDED == 1 ? moved : moved * scale_and_warp.xy;
#else
    return uv;
#endif
}

vec4 texel_at(vec2 at, float layer) {
#if PADDED
    vec2 scale = scale_and_warp.xy;
    return textureGrad(images, vec3(fract(at) * scale, layer), dFdx(at) * scale, dFdy(at) * scale);
#else
    return texture(images, vec3(at, layer));
#endif
}

vec4 finest_texel_at(vec2 at, float layer) {
#if PADDED
    at = fract(at) * scale_and_warp.xy;
#endif
    return textureLod(images, vec3(at, layer), 0.0);
}
#endif
