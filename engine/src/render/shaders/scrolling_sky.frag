uniform sampler2DArray images;

in vec3 position;

out vec4 result;

// Two layers drift across a dome that is three times as wide as it is high, as in Quake.
const float FLATTENING = 3.0;
const float COPIES_TO_HORIZON = 2.953;
// Copies a second. The front layer is twice as fast.
const float SPEED = 0.0625;
// It takes half the fog that there is at this distance.
const float DISTANCE = 700.0;

void main() {
    vec2 at = normalize(position * vec3(1.0, -1.0, FLATTENING)).xy * COPIES_TO_HORIZON;
    float drift = fract(seconds * SPEED);
    vec3 back = textureLod(images, vec3(at + drift, 0.0), 0.0).rgb;
    vec4 front = textureLod(images, vec3(at + 2.0 * drift, 1.0), 0.0);
    result = vec4(mix(back * (1.0 - front.a) + front.rgb, fog_colour, 0.5 * fog_at(DISTANCE)), 1.0);
}
