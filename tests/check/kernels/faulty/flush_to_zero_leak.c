// Flush-to-zero is left on for the caller.
// kind: fp-env
// lockstep: --ref ref --cand fast
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <xmmintrin.h>

float ref(float x) { return x + 1; }
float fast(float x) {
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    return x + 1;
}
