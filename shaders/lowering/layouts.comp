// Whole and partial accesses to padded, row-major and shared memory, by run-time indices.
#version 450
layout(local_size_x = 4) in;

struct Item {
  uint key;
  mat2x3 frame;
  uvec2 pairs[2];
};
layout(std140, row_major, set = 0, binding = 0) uniform Constants { vec2 pad; Item items[4]; } rows;
layout(std430, set = 0, binding = 1) buffer Columns { uint total; Item items[]; } columns;
layout(std430, row_major, set = 0, binding = 2) buffer Results { Item items[]; } results;
layout(push_constant) uniform Push { layout(offset = 8) uint keys[4]; } push;

struct Cell {
  bool odd;
  Item item;
};
shared Cell cells[4];

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  uint id = gl_LocalInvocationIndex;
  cells[id] = Cell((id & 1u) == 1u, rows.items[id]);
  barrier();
  Cell cell = cells[id ^ 1u];
  cell.item.pairs[id & 1u][id >> 1] = uint(columns.items.length()) + push.keys[id];
  cell.item.frame[id >> 1][id % 3u] = rows.items[3u - id].frame[id & 1u][id % 3u];
  results.items[id] = cell.item;
  results.items[id + 4u].frame[id & 1u] = columns.items[id].frame[1];
  atomicAdd(columns.total, cell.odd ? cell.item.key : 1u);
}
