// The few facts about NonSemantic.Shader.DebugInfo that the compiler needs.
#ifndef SN_IR_DEBUG_INFO_H
#define SN_IR_DEBUG_INFO_H

#include <stdbool.h>
#include <string.h>

// The literal of a debug_inst or debug_marker.
enum sn_debug_number {
  SN_DEBUG_INFO_NONE = 0,
  SN_DEBUG_SCOPE = 23,
  SN_DEBUG_NO_SCOPE = 24,
  SN_DEBUG_FUNCTION_DEFINITION = 101,
  SN_DEBUG_LINE = 103,
  SN_DEBUG_NO_LINE = 104,
};

// The sources of a `location`.
enum sn_marker { SN_MARKER_LINE, SN_MARKER_DEBUG_LINE, SN_MARKER_DEBUG_SCOPE, SN_MARKER_COUNT };

// Each revision of the set adds its number to the name.
static inline bool sn_is_debug_set_name(const char *name) {
  static const char prefix[] = "NonSemantic.Shader.DebugInfo.";
  return strncmp(name, prefix, sizeof prefix - 1) == 0;
}

#endif
