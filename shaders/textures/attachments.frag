#version 450
// Input attachments of each type, with one sample and with several, and in an array.
layout(binding = 0, input_attachment_index = 0) uniform subpassInput colours[2];
layout(binding = 1, input_attachment_index = 2) uniform isubpassInput labels;
layout(binding = 2, input_attachment_index = 3) uniform subpassInputMS samples;
layout(binding = 3, input_attachment_index = 4) uniform usubpassInputMS masks;
layout(location = 0) flat in int n;
layout(location = 0) out vec4 plain;
layout(location = 1) out ivec4 labelled;
layout(location = 2) out vec4 sampled;
layout(location = 3) out uvec4 masked;

void main() {
  plain = subpassLoad(colours[1]);
  labelled = ivec4(0);
  if (gl_FragCoord.x > 2)
    labelled = subpassLoad(labels);
  sampled = subpassLoad(samples, n & 1);
  masked = subpassLoad(masks, 1);
}
