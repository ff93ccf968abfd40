// What a module may declare: the capabilities that Turnip offers on the Adreno 630. An operation
// that the back end does not know is refused later, by selection.
#include "compiler/a6xx/program.h"

static bool is_offered(uint32_t capability) {
  switch (capability) {
  case SN_CapabilityMatrix:
  case SN_CapabilityShader:
  case SN_CapabilityGeometry:
  case SN_CapabilityTessellation:
  case SN_CapabilityTessellationPointSize:
  case SN_CapabilityGeometryPointSize:
  case SN_CapabilityFloat16:
  case SN_CapabilityInt16:
  case SN_CapabilityImageGatherExtended:
  case SN_CapabilityUniformBufferArrayDynamicIndexing:
  case SN_CapabilitySampledImageArrayDynamicIndexing:
  case SN_CapabilityStorageBufferArrayDynamicIndexing:
  case SN_CapabilityStorageImageArrayDynamicIndexing:
  case SN_CapabilityClipDistance:
  case SN_CapabilityCullDistance:
  case SN_CapabilityImageCubeArray:
  case SN_CapabilitySampleRateShading:
  case SN_CapabilityInputAttachment:
  case SN_CapabilityMinLod: // beyond Turnip: selection makes it a bias
  case SN_CapabilitySampled1D:
  case SN_CapabilityImage1D:
  case SN_CapabilitySampledCubeArray:
  case SN_CapabilitySampledBuffer:
  case SN_CapabilityImageBuffer:
  case SN_CapabilityStorageImageExtendedFormats:
  case SN_CapabilityImageQuery:
  case SN_CapabilityDerivativeControl:
  case SN_CapabilityInterpolationFunction:
  case SN_CapabilityStorageImageReadWithoutFormat:
  case SN_CapabilityStorageImageWriteWithoutFormat:
  case SN_CapabilityMultiViewport:
  case SN_CapabilityGroupNonUniform:
  case SN_CapabilityGroupNonUniformVote:
  case SN_CapabilityGroupNonUniformArithmetic:
  case SN_CapabilityGroupNonUniformBallot:
  case SN_CapabilityGroupNonUniformShuffle:
  case SN_CapabilityGroupNonUniformShuffleRelative:
  case SN_CapabilityShaderLayer:
  case SN_CapabilityShaderViewportIndex:
  case SN_CapabilityShaderViewportIndexLayerEXT:
  case SN_CapabilityStencilExportEXT:
  case SN_CapabilityDrawParameters:
  case SN_CapabilityDeviceGroup:
  case SN_CapabilityMultiView:
  case SN_CapabilityVariablePointersStorageBuffer:
  case SN_CapabilityVariablePointers:
  case SN_CapabilityDenormFlushToZero:
  case SN_CapabilitySignedZeroInfNanPreserve:
  case SN_CapabilityRoundingModeRTE:
  case SN_CapabilityShaderNonUniform:
  case SN_CapabilityRuntimeDescriptorArray:
  case SN_CapabilityInputAttachmentArrayDynamicIndexing:
  case SN_CapabilityUniformTexelBufferArrayDynamicIndexing:
  case SN_CapabilityStorageTexelBufferArrayDynamicIndexing:
  case SN_CapabilityUniformBufferArrayNonUniformIndexing:
  case SN_CapabilitySampledImageArrayNonUniformIndexing:
  case SN_CapabilityStorageBufferArrayNonUniformIndexing:
  case SN_CapabilityStorageImageArrayNonUniformIndexing:
  case SN_CapabilityInputAttachmentArrayNonUniformIndexing:
  case SN_CapabilityUniformTexelBufferArrayNonUniformIndexing:
  case SN_CapabilityStorageTexelBufferArrayNonUniformIndexing:
  case SN_CapabilityVulkanMemoryModel:
  case SN_CapabilityVulkanMemoryModelDeviceScope:
  case SN_CapabilityPhysicalStorageBufferAddresses:
  case SN_CapabilityDemoteToHelperInvocation:
  case SN_CapabilityDotProduct:
  case SN_CapabilityDotProductInput4x8BitPacked:
  case SN_CapabilityDotProductInputAll:
    return true;
  default:
    return false;
  }
}

void sn_a6xx_admit(const struct sn_module *m, sn_value entry_point) {
  uint32_t stage = sn_literal(m, entry_point, 0);
  if (stage > SN_ExecutionModelGLCompute)
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "the Adreno 630 has no %s stage",
            sn_enumerant_name('E', stage));
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) != SN_OP_CAPABILITY || is_offered(sn_literal(m, v, 0)))
      continue;
    uint32_t capability = sn_literal(m, v, 0);
    bool turnip_offers =
        capability == SN_CapabilityTransformFeedback || capability == SN_CapabilityGeometryStreams;
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "the %s lacks the capability %s",
            turnip_offers ? "a6xx back end" : "Adreno 630", sn_enumerant_name('C', capability));
  }
}
