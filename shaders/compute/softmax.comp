// The softmax of one row for each workgroup, reduced by subgroups of any size.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 64, local_size_x_id = 0) in;
layout(constant_id = 1) const uint COLUMNS = 256u;
layout(set = 0, binding = 0, std430) buffer Rows { float values[]; };
shared float partials[gl_WorkGroupSize.x];

float workgroup_reduce(float value, bool take_maximum) {
  float partial = take_maximum ? subgroupMax(value) : subgroupAdd(value);
  if (subgroupElect()) {
    partials[gl_SubgroupID] = partial;
  }
  barrier();
  float result = partials[0];
  for (uint i = 1u; i < gl_NumSubgroups; ++i) {
    result = take_maximum ? max(result, partials[i]) : result + partials[i];
  }
  barrier();
  return result;
}

void main() {
  uint first = gl_WorkGroupID.x * COLUMNS + gl_LocalInvocationIndex;
  uint end = min((gl_WorkGroupID.x + 1u) * COLUMNS, values.length());
  float peak = -3e38;
  for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
    peak = max(peak, values[i]);
  }
  peak = workgroup_reduce(peak, true);
  float sum = 0.0;
  for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
    sum += exp(values[i] - peak);
  }
  sum = workgroup_reduce(sum, false);
  for (uint i = first; i < end; i += gl_WorkGroupSize.x) {
    values[i] = exp(values[i] - peak) / sum;
  }
}
