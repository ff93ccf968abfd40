#include "compiler/driver/pipeline.h"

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
