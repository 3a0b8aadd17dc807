#include "kernel.h"

#ifdef __x86_64__
#define LANE_BITS 64
#include "avx2.h"
#include "vector.h"

const ls_lanes ls_avx2_wide = {measure, correlate};
#endif
