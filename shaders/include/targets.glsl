// Declares the outputs of a shader that has eight, for a GPU that has four: with LOWER or UPPER
// defined, only that half are outputs, and the others are plain variables.
#if defined(LOWER)
#define LOWER_OUT(n) layout(location = n) out
#define UPPER_OUT(n)
#elif defined(UPPER)
#define LOWER_OUT(n)
#define UPPER_OUT(n) layout(location = n - 4) out
#else
#define LOWER_OUT(n) layout(location = n) out
#define UPPER_OUT(n) layout(location = n) out
#endif
