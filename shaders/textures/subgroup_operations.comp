#version 450
// The subgroup operations of the Adreno 630, with all lanes active and with only some.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#ifdef WIDE
const uint COUNT = 256u;
#else
const uint COUNT = 64u;
#endif
layout(local_size_x = 16, local_size_y = COUNT / 16u) in;
layout(binding = 0) readonly buffer Values { uint values[COUNT]; };
layout(binding = 1) writeonly buffer Results { uvec4 results[COUNT][10]; };

void main() {
  if (gl_WorkGroupID != uvec3(0))
    return;
  uint own = gl_LocalInvocationIndex;
  uint lane = gl_SubgroupInvocationID;
  uint x = values[own] + own * 7u;
  uint up = subgroupShuffleUp(x, 1u);
  uint down = subgroupShuffleDown(x, 2u);
  results[own][0] = uvec4(subgroupShuffleXor(x, 3u), subgroupShuffle(x, x & 3u),
                          lane > 0u ? up : 0u, lane + 2u < min(gl_SubgroupSize, COUNT) ? down : 0u);
  results[own][1] = uvec4(subgroupBroadcast(uvec2(x, ~x), 2u), subgroupAll(own < 200u),
                          subgroupAny(own > 64u));
  results[own][9] = uvec4(subgroupExclusiveMax(int16_t(x)), subgroupMin(float16_t(x & 63u)),
                          subgroupShuffle(u16vec2(x, own), lane / 2u).y,
                          subgroupShuffle(x, values[1] & 3u));
  if (own % 3u == 0u)
    return;
  uvec4 odd = subgroupBallot((x & 1u) != 0u);
  results[own][2] = odd;
  results[own][3] = subgroupBallot(true) ^ subgroupBallot(own > 64u);
  uvec4 present = subgroupBallot(true);
  results[own][4] = uvec4(subgroupBallotBitCount(odd), subgroupBallotInclusiveBitCount(odd),
                          subgroupBallotExclusiveBitCount(odd), subgroupInverseBallot(odd));
  results[own][5] = uvec4(subgroupBallotFindLSB(present), subgroupBallotFindMSB(present),
                          subgroupBallotBitExtract(odd, lane ^ 1u), subgroupElect());
  results[own][6] = uvec4(subgroupAdd(x), subgroupInclusiveMul(x | 1u),
                          subgroupExclusiveMin(int(x)),
                          subgroupInclusiveAdd(float(x & 15u)));
  results[own][7] = uvec4(subgroupExclusiveAnd(uvec2(x, ~own)), subgroupXor(x > 9u),
                          subgroupMax(float(x & 255u)));
  results[own][8] = uvec4(subgroupAllEqual(x), subgroupAllEqual(vec2(values[0] & 7u, 1)),
                          subgroupBroadcastFirst(x), subgroupBroadcastFirst(x > 9u));
}
