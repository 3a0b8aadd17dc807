// lockstep: --ref ref --cand cand --arg 'n=1..256' --arg 'a[n]' --arg 'b[n]'
// The odd last element is left out of the second norm.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <emmintrin.h>

double ref(const double *a, const double *b, int n) {
    double na = 0;
    double nb = 0;
    for (int i = 0; i < n; i++) {
        na += a[i] * a[i];
        nb += b[i] * b[i];
    }
    na = sqrt(na);
    nb = sqrt(nb);
    double s = 0;
    for (int i = 0; i < n; i++) {
        s += (a[i] / na) * (b[i] / nb);
    }
    return s;
}

static double total(__m128d v) {
    return _mm_cvtsd_f64(_mm_add_sd(v, _mm_unpackhi_pd(v, v)));
}

double cand(const double *a, const double *b, int n) {
    __m128d ab = _mm_setzero_pd();
    __m128d aa = ab;
    __m128d bb = ab;
    int i = 0;
    for (; i + 2 <= n; i += 2) {
        __m128d u = _mm_loadu_pd(a + i);
        __m128d v = _mm_loadu_pd(b + i);
        ab = _mm_add_pd(ab, _mm_mul_pd(u, v));
        aa = _mm_add_pd(aa, _mm_mul_pd(u, u));
        bb = _mm_add_pd(bb, _mm_mul_pd(v, v));
    }
    double sab = total(ab);
    double saa = total(aa);
    double sbb = total(bb);
    if (i < n) {
        sab += a[i] * b[i];
        saa += a[i] * a[i];
    }
    return sab / sqrt(saa * sbb);
}
