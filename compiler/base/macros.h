// Small macros that the whole library uses.
#ifndef SN_BASE_MACROS_H
#define SN_BASE_MACROS_H

#define SN_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SN_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SN_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define SN_ALWAYS_INLINE inline __attribute__((always_inline))
// For the rare half of a hot function, so that the common half has few registers to save.
#define SN_OUT_OF_LINE __attribute__((noinline))

#if defined(__SANITIZE_ADDRESS__)
#define SN_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SN_ADDRESS_SANITIZER
#endif
#endif

#endif
