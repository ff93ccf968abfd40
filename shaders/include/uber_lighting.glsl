// The uber-shader's lighting: a harmonic probe, the sun, per-object lights and fog.
#ifndef UBER_LIGHTING_GLSL
#define UBER_LIGHTING_GLSL

const int MAX_LIGHTS = 8;

layout(set = 1, binding = 0, std140) uniform Lighting {
  vec3 harmonics[9];  // irradiance, with the basis functions' constants multiplied in
  Light lights[MAX_LIGHTS];
  mat4 shadow_matrices[MAX_LIGHTS];
  vec4 light_sizes[MAX_LIGHTS / 4];
  vec4 fog;  // colour and density
  vec3 sheen;
  float coat;
} lighting;
layout(set = 1, binding = 1) uniform samplerCube reflection_probe;
layout(set = 1, binding = 2) uniform texture2D shadow_maps[MAX_LIGHTS];
layout(set = 1, binding = 3) uniform sampler depth_sampler;
layout(set = 1, binding = 4) uniform samplerShadow compare_sampler;

vec3 ambient_light(Surface s) {
  vec3 n = s.normal;
  float basis[9] = float[](1.0, n.y, n.z, n.x, n.x * n.y, n.y * n.z, 3.0 * n.z * n.z - 1.0,
                           n.x * n.z, n.x * n.x - n.y * n.y);
  vec3 irradiance = vec3(0.0);
  for (int i = 0; i < 9; ++i) {
    irradiance += lighting.harmonics[i] * basis[i];
  }
  vec3 glossy = textureLod(reflection_probe, reflect(-s.to_eye, n), 6.0 * sqrt(s.alpha)).rgb;
  return s.diffuse * max(irradiance, 0.0) + glossy * fresnel(s.f0, dot(n, s.to_eye));
}

// The base material under a fuzzy sheen and a smooth coat, which ignores the normal maps.
vec3 layered_reflectance(Surface s, vec3 coat_normal, vec3 to_light) {
  vec3 result = reflectance(s, to_light);
#ifdef COAT_AND_SHEEN
  vec3 halfway = safe_normalize(s.to_eye + to_light);
  float n_dot_l = saturate(dot(coat_normal, to_light));
  float n_dot_h = saturate(dot(coat_normal, halfway));
  float fuzz = (2.0 + 1.0 / s.alpha) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-4), 0.5 / s.alpha);
  result += lighting.sheen * fuzz / TAU * n_dot_l;
  float coat = saturate(lighting.coat) * fresnel(vec3(0.04), dot(halfway, to_light)).x;
  float visibility = smith_visibility(saturate(dot(coat_normal, s.to_eye)), n_dot_l, 0.05);
  result = mix(result, vec3(ggx_distribution(n_dot_h, 0.05) * visibility * n_dot_l), coat);
#endif
  return result;
}

#define COMPARE(n, uv) \
  textureLod(sampler2DShadow(shadow_maps[n], compare_sampler), vec3(uv, at.z), 0.0)

#ifdef SOFT_SHADOWS
// Taps come in rings of four, and each ring is turned against its neighbours.
#define RING(TAP, n, x, y) TAP(n, x, y) TAP(n, -(y), x) TAP(n, -(x), -(y)) TAP(n, y, -(x))
#define SPARSE_DISC(TAP, n) \
  RING(TAP, n, 0.35, 0.0) RING(TAP, n, 0.43, 0.43) RING(TAP, n, 0.73, 0.3) RING(TAP, n, 0.36, 0.87)
#if SOFT_SHADOWS == 32
#define DISC(TAP, n)  \
  SPARSE_DISC(TAP, n) \
  RING(TAP, n, 0.13, 0.13) RING(TAP, n, 0.2, 0.46) RING(TAP, n, 0.69, 0.1) RING(TAP, n, 0.66, 0.6)
#else
#define DISC(TAP, n) SPARSE_DISC(TAP, n)
#endif

#define BLOCKER_TAP(n, x, y)                                                                 \
  depth = textureLod(sampler2D(shadow_maps[n], depth_sampler), at.xy + kernel * vec2(x, y),  \
                     0.0).r;                                                                 \
  blockers += vec2(depth, 1.0) * step(depth, at.z);

#define FILTER_TAP(n, x, y) lit += COMPARE(n, at.xy + kernel * vec2(x, y));

// The penumbra widens with the distance from the mean blocker to the receiver.
#define SHADOW(n)                                                                            \
  mat2 kernel = dither * lighting.light_sizes[n / 4][n % 4];                                 \
  vec2 blockers = vec2(0.0);                                                                 \
  float depth;                                                                               \
  DISC(BLOCKER_TAP, n)                                                                       \
  if (blockers.y > 0.0) {                                                                    \
    kernel *= saturate(at.z * blockers.y / max(blockers.x, EPSILON) - 1.0);                  \
    float lit = 0.0;                                                                         \
    DISC(FILTER_TAP, n)                                                                      \
    incident *= lit / float(SOFT_SHADOWS);                                                   \
  }
#else
#define SHADOW(n) incident *= COMPARE(n, at.xy);
#endif

#define ADD_LIGHT(n)                                                                         \
  incident = incident_light(lighting.lights[n], s.position, to_light);                       \
  if (max3(incident) > 0.0) {                                                                \
    vec3 at = project(lighting.shadow_matrices[n] * vec4(s.position, 1.0));                  \
    SHADOW(n)                                                                                \
    sum += incident * layered_reflectance(s, coat_normal, to_light);                         \
  }

vec3 direct_light(Surface s, vec3 coat_normal) {
  vec3 sum = vec3(0.0);
  vec3 incident;
  vec3 to_light;
#ifdef SUN
  incident = sun.color * sun_visibility(s.position, view_depth(s.position));
  sum += incident * layered_reflectance(s, coat_normal, sun.to_light);
#endif
#ifdef SOFT_SHADOWS
  float angle = TAU * unit_float(hash(uvec2(gl_FragCoord.xy) + camera.frame));
  mat2 dither = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
#endif
#if LIGHTS >= 2
  ADD_LIGHT(0)
  ADD_LIGHT(1)
#endif
#if LIGHTS >= 4
  ADD_LIGHT(2)
  ADD_LIGHT(3)
#endif
#if LIGHTS >= 8
  ADD_LIGHT(4)
  ADD_LIGHT(5)
  ADD_LIGHT(6)
  ADD_LIGHT(7)
#endif
  return sum;
}

#ifdef WEATHER
vec3 apply_fog(vec3 color) {
  float density = abs(lighting.fog.a) * exp(-0.05 * max(in_position.y + camera.position.y, 0.0));
  return mix(lighting.fog.rgb, color, exp(-density * distance(in_position, camera.position)));
}
#endif

#endif
