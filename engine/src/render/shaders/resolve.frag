uniform sampler2D picture;

in vec2 uv;

out vec4 result;

void main() {
    vec2 at = uv;
    vec2 centred = uv * 2.0 - 1.0;
#if WARPED
    at += underwater * 0.004 * sin(uv.yx * 18.0 + seconds * 2.0) * (1.0 - centred * centred);
    at += crt * 0.045 * centred * (dot(centred, centred) - 0.6);
#endif
    ivec2 size = textureSize(picture, 0);
    ivec2 pixel = clamp(ivec2(at * vec2(size)), ivec2(0), size - 1);
    vec3 colour = texelFetch(picture, pixel, 0).rgb;

    colour *= exposure;
    colour = mix(vec3(dot(colour, vec3(0.299, 0.587, 0.114))), colour, saturation);
    colour = ((colour - 0.5) * contrast + 0.5) * (1.0 - 0.5 * vignette * dot(centred, centred));

#if WARPED
    colour = mix(colour, colour * vec3(0.55, 0.8, 0.95) + vec3(0.0, 0.04, 0.08), underwater);
    float scanline = 0.86 + 0.2 * cos(uv.y * min(canvas_size.y / 3.0, 240.0) * 6.2831853);
    vec2 edge = clamp(min(at, 1.0 - at) * 120.0, 0.0, 1.0);
    colour *= mix(1.0, scanline * edge.x * edge.y * (1.0 - 0.2 * dot(centred, centred)), crt);
#endif
#if DITHER
    // Five bits a channel, through a 4 by 4 Bayer matrix.
    int mixed = pixel.x ^ pixel.y;
    int rank = (mixed & 1) << 3 | (pixel.y & 1) << 2 | (mixed & 2) | (pixel.y & 2) >> 1;
    colour = floor(colour * 31.0 + (float(rank) + 0.5) / 16.0) / 31.0;
#endif
    result = vec4(colour, 1.0);
}
