#include "kernel.h"

#ifdef __x86_64__
#define LANE_BITS 64
#include "avx512.h"
#include "vector.h"

const ls_lanes ls_avx512_wide = {measure, correlate};
#endif
