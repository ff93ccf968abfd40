// What a module may declare: the capabilities that v3dv offers on V3D 4.2, and some that cost
// nothing more. An operation that the back end does not know is refused later, by selection.
#include "compiler/v3d/program.h"

static bool is_offered(uint32_t capability) {
  switch (capability) {
  case SN_CapabilityMatrix:
  case SN_CapabilityShader:
  case SN_CapabilityGeometry: // a fragment shader needs it for PrimitiveId and Layer
  case SN_CapabilityGeometryPointSize:
  case SN_CapabilityClipDistance:
  case SN_CapabilitySampleRateShading:
  case SN_CapabilityInterpolationFunction:
  case SN_CapabilityDerivativeControl:
  case SN_CapabilityInputAttachment:
  case SN_CapabilitySampled1D:
  case SN_CapabilityImage1D:
  case SN_CapabilitySampledCubeArray:
  case SN_CapabilityImageCubeArray:
  case SN_CapabilitySampledBuffer:
  case SN_CapabilityImageBuffer:
  case SN_CapabilityStorageImageExtendedFormats:
  case SN_CapabilityImageQuery:
  case SN_CapabilityGroupNonUniform:
  case SN_CapabilityDeviceGroup:
  case SN_CapabilityMultiView:
  case SN_CapabilityStorageBuffer8BitAccess:
  case SN_CapabilityUniformAndStorageBuffer8BitAccess:
  case SN_CapabilityStoragePushConstant8:
  case SN_CapabilityStorageBuffer16BitAccess:
  case SN_CapabilityUniformAndStorageBuffer16BitAccess:
  case SN_CapabilityStoragePushConstant16:
  case SN_CapabilityVariablePointersStorageBuffer:
  case SN_CapabilityPhysicalStorageBufferAddresses:
  case SN_CapabilityWorkgroupMemoryExplicitLayoutKHR:
  case SN_CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR:
  case SN_CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR:
  case SN_CapabilityVulkanMemoryModel:
  case SN_CapabilityVulkanMemoryModelDeviceScope:
  case SN_CapabilityDenormPreserve:
  case SN_CapabilitySignedZeroInfNanPreserve:
  case SN_CapabilityRoundingModeRTE:
    return true;
  default:
    return false;
  }
}

static bool is_lowered(uint32_t capability) {
  switch (capability) {
  case SN_CapabilityDemoteToHelperInvocation:
  case SN_CapabilityGroupNonUniformVote:
  case SN_CapabilityFloat16:
  case SN_CapabilityInt16:
  case SN_CapabilityInt8:
  case SN_CapabilityDotProduct:
  case SN_CapabilityDotProductInput4x8BitPacked:
  case SN_CapabilityDotProductInputAll:
  case SN_CapabilityImageGatherExtended:
  case SN_CapabilityMinLod:
  case SN_CapabilityStorageImageReadWithoutFormat:
  case SN_CapabilityUniformBufferArrayDynamicIndexing:
  case SN_CapabilitySampledImageArrayDynamicIndexing:
  case SN_CapabilityStorageBufferArrayDynamicIndexing:
  case SN_CapabilityStorageImageArrayDynamicIndexing:
  case SN_CapabilityInputAttachmentArrayDynamicIndexing:
  case SN_CapabilityUniformTexelBufferArrayDynamicIndexing:
  case SN_CapabilityStorageTexelBufferArrayDynamicIndexing:
  case SN_CapabilityShaderNonUniform:
  case SN_CapabilityUniformBufferArrayNonUniformIndexing:
  case SN_CapabilitySampledImageArrayNonUniformIndexing:
  case SN_CapabilityStorageBufferArrayNonUniformIndexing:
  case SN_CapabilityStorageImageArrayNonUniformIndexing:
  case SN_CapabilityInputAttachmentArrayNonUniformIndexing:
  case SN_CapabilityUniformTexelBufferArrayNonUniformIndexing:
  case SN_CapabilityStorageTexelBufferArrayNonUniformIndexing:
    return true;
  default:
    return false;
  }
}

void sn_v3d_admit(const struct sn_module *m, sn_value entry_point) {
  uint32_t stage = sn_literal(m, entry_point, 0);
  if (stage == SN_ExecutionModelGeometry)
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "the v3d back end has no Geometry stage");
  if (stage != SN_ExecutionModelVertex && stage != SN_ExecutionModelFragment &&
      stage != SN_ExecutionModelGLCompute)
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "V3D 4.2 has no %s stage",
            sn_enumerant_name('E', stage));
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) != SN_OP_CAPABILITY)
      continue;
    uint32_t capability = sn_literal(m, v, 0);
    if (!is_offered(capability) && !is_lowered(capability))
      sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "V3D 4.2 lacks the capability %s",
              sn_enumerant_name('C', capability));
  }
}
