#version 330 core
// Rectangles of the screen, at the far plane, for the passes that work pixel by pixel.

layout(location = POSITION) in vec2 corner;

void main() {
    gl_Position = vec4(corner, 1.0, 1.0);
}
