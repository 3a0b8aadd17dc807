#include "kernel.h"

#ifdef __aarch64__
#define LANE_BITS 32
#include "neon.h"
#include "vector.h"

const ls_lanes ls_neon_narrow = {measure, correlate};
#endif
