/* Functions of one float. Rounding is so cheap that the cost of an input is mostly the checker's. */
#include <math.h>

float round_ref(float x) { return rintf(x); }

float round_fast(float x) {
    const float shift = copysignf(0x1p23f, x);
    return fabsf(x) < 0x1p23f ? copysignf(x + shift - shift, x) : x;
}

float round_but_one(float x) { return x == 1234.567f ? 0 : round_fast(x); }

float log_ref(float x) { return logf(x); }

float log_fast(float x) { return log2f(x) * 0.69314718f; }
