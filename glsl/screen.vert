#version 330 core
// Rectangles of the screen, for the passes that work pixel by pixel.

layout(location = POSITION) in vec2 corner;

void main() {
    gl_Position = vec4(corner, 0.0, 1.0);
}
