// Interpolates the triangle that a path hit, and asks the material's callable for its colour.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#include "math.glsl"
#include "path.glsl"

layout(buffer_reference, scalar) readonly buffer Triangles { uvec3 corners[]; };
layout(buffer_reference, scalar) readonly buffer Normals { vec3 at[]; };
layout(shaderRecordEXT, scalar) buffer Mesh {
  Triangles triangles;
  Normals normals;
  vec3 emission;
  uint material;
} mesh;

layout(location = 0) rayPayloadInEXT PathHit hit;
layout(location = 0) callableDataEXT vec3 position_then_albedo;
hitAttributeEXT vec2 barycentrics;

void main() {
  uvec3 c = mesh.triangles.corners[gl_PrimitiveID];
  vec3 local = mat3(mesh.normals.at[c.x], mesh.normals.at[c.y], mesh.normals.at[c.z]) *
               vec3(1.0 - barycentrics.x - barycentrics.y, barycentrics);
  vec3 normal = safe_normalize((local * gl_WorldToObjectEXT).xyz);
  position_then_albedo = gl_ObjectRayOriginEXT + gl_HitTEXT * gl_ObjectRayDirectionEXT;
  executeCallableEXT(mesh.material, 0);
  hit = PathHit(mesh.emission, gl_HitTEXT, position_then_albedo,
                faceforward(normal, gl_WorldRayDirectionEXT, normal));
}
