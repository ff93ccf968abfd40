// The uber-shader's surface: parallax, material layers, decals and weather.
#ifndef UBER_MATERIAL_GLSL
#define UBER_MATERIAL_GLSL

struct Texel {
  vec3 albedo;
  vec3 normal;  // in tangent space
  float occlusion;
  float roughness;
  float metallic;
};

struct Layer {
  vec4 uv_transform;  // scale and offset
  vec3 tint;
  float normal_strength;
  vec2 roughness_range;
  float rotation;
  float blend_contrast;
};

layout(set = 2, binding = 0, std140) uniform Material {
  Layer layers[LAYERS];
  mat4 decals[4];
  float parallax_depth;
  float wetness;
  float snow;
} material;
layout(set = 2, binding = 1) uniform sampler2D blend_map;
layout(set = 2, binding = 2) uniform sampler2D albedo_height_maps[LAYERS];
layout(set = 2, binding = 3) uniform sampler2D surface_maps[LAYERS];
layout(set = 2, binding = 4) uniform sampler2D normal_maps[LAYERS];
layout(set = 2, binding = 5) uniform sampler2DArray decal_atlas;

#ifdef NORMAL_MAPS
#define BLEND_NORMAL(n)                                                                      \
  vec2 slope = (texture(normal_maps[n], at).xy * 2.0 - 1.0) * turn;                          \
  slope *= material.layers[n].normal_strength;                                               \
  texel.normal = mix(texel.normal, vec3(slope, sqrt(saturate(1.0 - dot(slope, slope)))), weight);
#else
#define BLEND_NORMAL(n)
#endif

// Lays layer n over texel. The higher parts of a layer show first.
#define BLEND_LAYER(n, coverage)                                                             \
  {                                                                                          \
    float angle = material.layers[n].rotation;                                               \
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));                       \
    vec2 at = turn * uv * material.layers[n].uv_transform.xy +                               \
              material.layers[n].uv_transform.zw;                                            \
    vec4 albedo_height = texture(albedo_height_maps[n], at);                                 \
    vec3 orm = texture(surface_maps[n], at).rgb;                                             \
    float weight = saturate((coverage) * (1.0 + albedo_height.a *                            \
                                          abs(material.layers[n].blend_contrast)));          \
    vec2 range = material.layers[n].roughness_range;                                         \
    texel.albedo = mix(texel.albedo, albedo_height.rgb * material.layers[n].tint, weight);   \
    texel.occlusion = mix(texel.occlusion, orm.r, weight);                                   \
    texel.roughness = mix(texel.roughness, mix(range.x, range.y, orm.g), weight);            \
    texel.metallic = mix(texel.metallic, orm.b, weight);                                     \
    BLEND_NORMAL(n)                                                                          \
  }

#ifdef PARALLAX
// Steps into the first layer's height field, and interpolates across the step that enters it.
vec2 parallax_uv(vec3 to_eye) {
  const int STEPS = 16;
  vec2 dx = dFdx(in_uv);
  vec2 dy = dFdy(in_uv);
  vec2 stride = -to_eye.xy / max(to_eye.z, 0.1) * material.parallax_depth / float(STEPS);
  float previous_gap = 0.0;
  for (int i = 0; i < STEPS; ++i) {
    vec2 uv = in_uv + stride * float(i);
    float gap = 1.0 - float(i) / float(STEPS) - textureGrad(albedo_height_maps[0], uv, dx, dy).a;
    if (gap <= 0.0) {
      return i == 0 ? uv : uv + stride * gap / max(previous_gap - gap, EPSILON);
    }
    previous_gap = gap;
  }
  return in_uv + stride * float(STEPS);
}
#endif

#ifdef DECALS
void apply_decals(inout Texel texel) {
  for (int i = 0; i < material.decals.length(); ++i) {
    vec3 local = (material.decals[i] * vec4(in_position, 1.0)).xyz;
    if (any(greaterThan(abs(local), vec3(1.0)))) {
      continue;
    }
    vec4 decal = textureLod(decal_atlas, vec3(local.xy * 0.5 + 0.5, float(i)), 0.0);
    float weight = decal.a * (1.0 - square(local.z));
    texel.albedo = mix(texel.albedo, decal.rgb, weight);
    texel.metallic *= 1.0 - weight;
  }
}
#endif

#ifdef WEATHER
void apply_weather(inout Texel texel, float upness) {
  float patches = fractal_noise(in_position.xz, 4);
  float puddle = smoothstep(0.4, 0.6, patches * saturate(material.wetness) * upness * 2.0);
  vec2 from_drop = fract(in_position.xz * 4.0) - 0.5;
  vec2 ripple = from_drop * 0.2 * sin(40.0 * length(from_drop) - TAU * fract(camera.time));
  texel.albedo *= 1.0 - 0.5 * saturate(material.wetness) * texel.roughness;
  texel.normal = mix(texel.normal, vec3(ripple, 1.0), puddle);
  float snow = saturate((upness - patches) * material.snow);
  texel.albedo = mix(texel.albedo, vec3(0.9), snow);
  texel.roughness = mix(mix(texel.roughness, 0.05, puddle), 0.8, snow);
}
#endif

Texel evaluate_material(mat3 frame) {
#ifdef PARALLAX
  vec2 uv = parallax_uv(safe_normalize((camera.position - in_position) * frame));
#else
  vec2 uv = in_uv;
#endif
  Texel texel = Texel(vec3(0.0), vec3(0.0, 0.0, 1.0), 1.0, 1.0, 0.0);
  BLEND_LAYER(0, 1.0)
#if LAYERS > 1
  vec3 painted = texture(blend_map, uv).rgb;
  BLEND_LAYER(1, painted.r)
#endif
#if LAYERS > 2
  BLEND_LAYER(2, painted.g)
#endif
#if LAYERS > 3
  BLEND_LAYER(3, painted.b)
#endif
#ifdef DECALS
  apply_decals(texel);
#endif
#ifdef WEATHER
  apply_weather(texel, saturate(frame[2].y));
#endif
  return texel;
}

#endif
