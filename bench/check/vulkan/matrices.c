// Holds each cooperative matrix type against the multiplications that the device lists.
#include "bench/check/vulkan/matrices.h"

#include <stdlib.h>

// These come from VK_KHR_cooperative_matrix, which is newer than Debian 12's headers.
enum { MULTIPLICATION_STRUCTURE_TYPE = 1000506001 };
enum { COMPONENT_FLOAT16 = 0, COMPONENT_SINT8 = 3, COMPONENT_UINT8 = 7, COMPONENT_UINT64 = 10 };
enum { USE_A, USE_B, USE_ACCUMULATOR };

// VkCooperativeMatrixPropertiesKHR
struct multiplication {
  VkStructureType type;
  void *next;
  uint32_t m, n, k;
  uint32_t a, b, c, result; // component types
  VkBool32 saturates;
  uint32_t scope;
};

typedef VkResult(VKAPI_PTR *list_function)(VkPhysicalDevice, uint32_t *, struct multiplication *);

struct matrix {
  bool is_float;
  uint32_t bits;
  uint32_t scope;
  uint32_t rows, columns; // 0: computed from specialisation constants, so any may be right
  uint32_t use;
};

static struct multiplication *list_multiplications(const struct gpu *gpu, uint32_t *count) {
  list_function list = (list_function)vkGetInstanceProcAddr(
      gpu->instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
  *count = 0;
  if (list)
    list(gpu->physical, count, NULL);
  struct multiplication *offered = allocate(*count + 1, sizeof *offered);
  for (uint32_t i = 0; i < *count; i++)
    offered[i].type = (VkStructureType)MULTIPLICATION_STRUCTURE_TYPE;
  if (list)
    list(gpu->physical, count, offered);
  return offered;
}

// Signedness belongs to the multiplication, not to the type. The newer components are all floats.
static bool has_component(const struct matrix *matrix, uint32_t component) {
  if (component > COMPONENT_UINT64)
    return matrix->is_float && matrix->bits <= 16;
  if (component < COMPONENT_SINT8)
    return matrix->is_float && matrix->bits == 16U << (component - COMPONENT_FLOAT16);
  uint32_t first = component < COMPONENT_UINT8 ? COMPONENT_SINT8 : COMPONENT_UINT8;
  return !matrix->is_float && matrix->bits == 8U << (component - first);
}

static bool has_size(const struct matrix *matrix, uint32_t rows, uint32_t columns) {
  return (!matrix->rows || matrix->rows == rows) &&
         (!matrix->columns || matrix->columns == columns);
}

static bool takes_part(const struct matrix *matrix, const struct multiplication *offer) {
  if (matrix->scope != offer->scope)
    return false;
  if (matrix->use == USE_A)
    return has_size(matrix, offer->m, offer->k) && has_component(matrix, offer->a);
  if (matrix->use == USE_B)
    return has_size(matrix, offer->k, offer->n) && has_component(matrix, offer->b);
  return has_size(matrix, offer->m, offer->n) &&
         (has_component(matrix, offer->c) || has_component(matrix, offer->result));
}

static bool admit_type(const struct gpu *gpu, const struct declarations *d, uint32_t type,
                       struct outcome *outcome) {
  uint32_t component = follow(d, type, 2);
  struct matrix matrix = {.is_float = opcode_of(d, component) == OP_TYPE_FLOAT,
                          .bits = word_of(d, component, 2),
                          .scope = constant_at(d, type, 3),
                          .rows = constant_at(d, type, 4),
                          .columns = constant_at(d, type, 5),
                          .use = constant_at(d, type, 6)};
  uint32_t count = 0;
  struct multiplication *offered = list_multiplications(gpu, &count);
  bool admitted = false;
  for (uint32_t i = 0; i < count; i++)
    admitted |= takes_part(&matrix, &offered[i]);
  free(offered);
  if (admitted)
    return true;
  if (matrix.scope == VK_SCOPE_WORKGROUP_NV)
    return NOT_OFFERED(outcome, "cooperative matrices that span a workgroup");
  return NOT_OFFERED(outcome, "a cooperative matrix of %u by %u %u-bit %s", matrix.rows,
                     matrix.columns, matrix.bits, matrix.is_float ? "floats" : "integers");
}

bool admit_matrices(const struct gpu *gpu, const struct declarations *d, struct outcome *outcome) {
  for (uint32_t id = 0; id < d->bound; id++)
    if (opcode_of(d, d->definitions[id]) == OP_TYPE_COOPERATIVE_MATRIX &&
        !admit_type(gpu, d, d->definitions[id], outcome))
      return false;
  return true;
}
