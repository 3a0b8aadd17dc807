#include "kernel.h"

#ifdef __aarch64__
#define LANE_BITS 64
#include "neon.h"
#include "vector.h"

const ls_lanes ls_neon_wide = {measure, correlate};
#endif
