uniform sampler2D picture;

in vec2 uv;

out vec4 result;

void main() {
    // Its alpha makes the canvas opaque again.
    result = vec4(textureLod(picture, uv, 0.0).rgb, 1.0);
}
