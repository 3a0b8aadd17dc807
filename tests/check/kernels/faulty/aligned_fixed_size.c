// Eight floats end on a vector boundary, but need not start on one.
// kind: crash
// lockstep: --ref ref --cand fast --arg 'x[8]'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <xmmintrin.h>

void ref(float *x) { for (int i = 0; i < 8; i++) x[i] += x[i]; }
void fast(float *x) {
    for (int i = 0; i < 8; i += 4) _mm_store_ps(x + i, _mm_add_ps(_mm_loadu_ps(x + i), _mm_loadu_ps(x + i)));
}
