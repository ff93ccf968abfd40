// One axis of a Gaussian blur. A workgroup reads its run of pixels once, into shared memory.
#version 460

layout(local_size_x = 64) in;
layout(constant_id = 0) const int RADIUS = 6;
layout(constant_id = 1) const bool VERTICAL = false;
const int RUN = 64 + 2 * RADIUS;

layout(set = 0, binding = 0, rgba16f) uniform restrict readonly image2D source;
layout(set = 0, binding = 1, rgba16f) uniform restrict writeonly image2D target;
shared vec4 run[RUN];

ivec2 pixel_at(int along) {
  return VERTICAL ? ivec2(gl_WorkGroupID.y, along) : ivec2(along, gl_WorkGroupID.y);
}

void main() {
  int lane = int(gl_LocalInvocationID.x);
  int first = int(gl_WorkGroupID.x) * 64;
  for (int i = lane; i < RUN; i += 64) {
    ivec2 pixel = clamp(pixel_at(first + i - RADIUS), ivec2(0), imageSize(source) - 1);
    run[i] = imageLoad(source, pixel);
  }
  barrier();
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int i = -RADIUS; i <= RADIUS; ++i) {
    float weight = exp(-3.0 * float(i * i) / float(RADIUS * RADIUS));
    sum += weight * run[lane + RADIUS + i];
    total += weight;
  }
  if (all(lessThan(pixel_at(first + lane), imageSize(target)))) {
    imageStore(target, pixel_at(first + lane), sum / total);
  }
}
