uniform sampler2DArray images;

in vec3 position;

out vec4 result;

// The sky is six quads that follow the eye, each showing the middle of its image.
const float DISTANCE = 700.0;
const float WIDTH = 2000.0;

void main() {
    vec3 size = abs(position);
    float largest = max(size.x, max(size.y, size.z));
    bool is_cap = size.z == largest;
    float rightward = size.x == largest ? position.y * sign(position.x) : -position.x * sign(position.y);
    vec2 on_quad = (is_cap ? position.xy : vec2(rightward, -position.z)) * (DISTANCE / WIDTH / largest);
    vec3 colour = textureLod(images, vec3(on_quad + 0.5, is_cap ? 0.0 : 1.0), 0.0).rgb;
    float range = length(position);
    float low = 1.0 - clamp(position.z / range * 10.0, 0.0, 1.0);
    result = vec4(mix(colour, fog_colour, fog_at(range / largest * DISTANCE) * low), 1.0);
}
