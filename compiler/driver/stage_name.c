// The names of stages, in statistics and in options.
#include "compiler/driver/pipeline.h"

uint32_t sn_next_stage(sinter_context *c) {
  const char *name = c->options.next_stage;
  if (!name)
    return SN_ExecutionModelFragment;
  if (strcmp(name, "tess-control") == 0)
    return SN_ExecutionModelTessellationControl;
  if (strcmp(name, "geometry") != 0)
    sn_fail(&c->env, SINTER_ERROR_USAGE, "the next stage is tess-control or geometry, not \"%s\"",
            name);
  return SN_ExecutionModelGeometry;
}

const char *sn_stage_name(uint32_t execution_model) {
  switch (execution_model) {
  case SN_ExecutionModelVertex:
    return "VS";
  case SN_ExecutionModelTessellationControl:
    return "TCS";
  case SN_ExecutionModelTessellationEvaluation:
    return "TES";
  case SN_ExecutionModelGeometry:
    return "GS";
  case SN_ExecutionModelFragment:
    return "FS";
  case SN_ExecutionModelGLCompute:
    return "CS";
  case SN_ExecutionModelTaskNV:
  case SN_ExecutionModelTaskEXT:
    return "TASK";
  case SN_ExecutionModelMeshNV:
  case SN_ExecutionModelMeshEXT:
    return "MESH";
  case SN_ExecutionModelRayGenerationKHR:
    return "RGEN";
  case SN_ExecutionModelIntersectionKHR:
    return "RINT";
  case SN_ExecutionModelAnyHitKHR:
    return "RAHIT";
  case SN_ExecutionModelClosestHitKHR:
    return "RCHIT";
  case SN_ExecutionModelMissKHR:
    return "RMISS";
  case SN_ExecutionModelCallableKHR:
    return "RCALL";
  default:
    return "OTHER";
  }
}
