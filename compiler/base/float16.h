// IEEE half precision, converted in integer arithmetic so that the host's float modes play no part.
#ifndef SN_BASE_FLOAT16_H
#define SN_BASE_FLOAT16_H

#include <stdint.h>

// Exact. A NaN keeps its sign and payload.
double sn_half_to_double(uint16_t half);

// Rounds once, to nearest even. A NaN stays a NaN.
uint16_t sn_half_from_double(double number);

#endif
