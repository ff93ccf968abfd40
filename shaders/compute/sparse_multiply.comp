// y = A * x for a matrix in compressed rows. Every array is reached by its device address.
#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 64) in;
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Indices { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Floats { float at[]; };

layout(push_constant) uniform Operands {
  Indices row_starts;
  Indices columns;
  Floats entries;
  Floats x;
  Floats y;
  uint side;
  uint entry_count;
};

void main() {
  uint row = gl_GlobalInvocationID.x;
  if (row >= side) {
    return;
  }
  float sum = 0.0;
  for (uint i = row_starts.at[row]; i < min(row_starts.at[row + 1u], entry_count); ++i) {
    sum += entries.at[i] * x.at[min(columns.at[i], side - 1u)];
  }
  y.at[row] = sum;
}
