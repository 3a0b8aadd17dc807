#include "kernel.h"

#ifdef __x86_64__
#define LANE_BITS 32
#include "avx512.h"
#include "vector.h"

const ls_lanes ls_avx512_narrow = {measure, correlate};
#endif
