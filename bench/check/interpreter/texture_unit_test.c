#include "bench/check/interpreter/texture_unit.h"

#include <math.h>
#include <string.h>

#include "tools/testing/test.h"

enum { R32F = 3, RGBA8 = 4, R8I = 29 }; // SPIR-V's image formats

static struct texture make_texture(uint32_t format, uint32_t levels, void *texels) {
  return (struct texture){{0, IMAGE_2D, false, format, {2, 2, 1}, 1, levels, 1}, texels};
}

static float sample(const struct texture *texture, struct lookup lookup) {
  struct sampler sampler = {FILTER_LINEAR, FILTER_LINEAR, FILTER_LINEAR, .max_lod = 9};
  uint32_t texel[4];
  float red;
  texture_sample(texture, &sampler, &lookup, texel);
  memcpy(&red, texel, sizeof red);
  return red;
}

TEST(texels_are_encoded_and_decoded) {
  uint8_t bytes[16] = {0};
  uint32_t texel[4];
  struct texture texture = make_texture(RGBA8, 1, bytes);
  struct texel_place place = {.at = {0, 1}};
  memcpy(texel, (float[]){1, 0.2F, -1, 7}, sizeof texel);
  texture_store(&texture, &place, texel);
  CHECK(memcmp(bytes + 8, (uint8_t[]){255, 51, 0, 255}, 4) == 0);
  texture = make_texture(R8I, 1, bytes + 6);
  texture_load(&texture, &place, texel);
  CHECK(texel[0] == UINT32_MAX && texel[1] == 0 && texel[3] == 1);
  place.at[0] = 2;
  texture_load(&texture, &place, texel);
  CHECK(!texture_locate(&texture, &place) && texel[0] == 0 && texel[3] == 0);
}

TEST(samples_mix_texels_and_levels) {
  struct texture texture = make_texture(R32F, 2, (float[]){1, 2, 3, 4, 9});
  CHECK(sample(&texture, (struct lookup){.coordinates = {0.5, 0.25}}) == 1.5F);
  CHECK(sample(&texture, (struct lookup){.coordinates = {0.25, 0.25}, .lod = 0.5}) == 5);
  CHECK(sample(&texture, (struct lookup){.coordinates = {0.5, 0.5}, .gathers = true}) == 3);
  CHECK(isfinite(sample(&texture, (struct lookup){{NAN, INFINITY}, .lod = NAN})));
  struct gradients gradients = {{{0.5, 0}, {0, 4}}};
  CHECK(texture_lod(&texture, (double[3]){0}, &gradients) == 3);
}
