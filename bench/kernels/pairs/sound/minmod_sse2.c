// lockstep: --ref ref --cand cand --arg 'n=1..300' --arg 'u[n+2]' --arg 'out s[n]'
// Minmod-limited slopes by branch-free SSE2 min and max against sign tests.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <emmintrin.h>

void ref(float *s, const float *u, int n) {
    for (int i = 0; i < n; i++) {
        float a = u[i + 1] - u[i];
        float b = u[i + 2] - u[i + 1];
        if (a > 0 && b > 0) {
            s[i] = a < b ? a : b;
        } else if (a < 0 && b < 0) {
            s[i] = a > b ? a : b;
        } else {
            s[i] = 0;
        }
    }
}

void cand(float *s, const float *u, int n) {
    __m128 zero = _mm_setzero_ps();
    int i = 0;
    for (; i + 4 <= n; i += 4) {
        __m128 c = _mm_loadu_ps(u + i + 1);
        __m128 a = _mm_sub_ps(c, _mm_loadu_ps(u + i));
        __m128 b = _mm_sub_ps(_mm_loadu_ps(u + i + 2), c);
        __m128 up = _mm_max_ps(_mm_min_ps(a, b), zero);
        __m128 down = _mm_min_ps(_mm_max_ps(a, b), zero);
        _mm_storeu_ps(s + i, _mm_and_ps(_mm_add_ps(up, down), _mm_cmpord_ps(a, b)));
    }
    for (; i < n; i++) {
        float a = u[i + 1] - u[i];
        float b = u[i + 2] - u[i + 1];
        s[i] = isunordered(a, b) ? 0 : fmaxf(fminf(a, b), 0) + fminf(fmaxf(a, b), 0);
    }
}
