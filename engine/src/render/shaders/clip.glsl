out float gl_ClipDistance[CLIP_PLANES];

// What crosses a translucent face is drawn in parts: one behind the face, and one in front of it.
void clip(vec3 position) {
    for (int plane = 0; plane < CLIP_PLANES; plane++) {
        gl_ClipDistance[plane] = dot(clip_planes[plane], vec4(position, 1.0));
    }
}
