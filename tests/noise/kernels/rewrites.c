// For each NAME: a reference, a sound rewrite NAME_sound and a faulty one NAME_faulty.
#include <math.h>
#include <stdlib.h>
#define EACH(i, n) for (int i = 0; i < (n); i++)

// Results near 1e-11 N.
double force(double r) { return 4e-20 / r * (2 * pow(3.4e-10 / r, 12) - pow(3.4e-10 / r, 6)); }
double force_sound(double r) { double s = pow(3.4e-10 / r, 6); return 4e-20 * s * (2 * s - 1) / r; }
double force_faulty(double r) { double s = pow(3.4e-10 / r, 6); return 4e-20 * s * (s - 1) / r; }

// Karatsuba's product of two lines is stable by norm alone.
void product(float *y, const float *a, const float *b) { y[0] = a[0] * b[0]; y[1] = a[0] * b[1] + a[1] * b[0]; y[2] = a[1] * b[1]; }
void product_sound(float *y, const float *a, const float *b) { y[0] = a[0] * b[0]; y[2] = a[1] * b[1]; y[1] = (a[0] + a[1]) * (b[0] + b[1]) - y[0] - y[2]; }
void product_faulty(float *y, const float *a, const float *b) { product_sound(y, a, b); y[1] *= 1.0001f; }

// The imaginary parts may be nothing but the error of sin(pi).
typedef struct { float re, im; } pair;
void butterfly(pair *y, const pair *x) {
    EACH(k, 2) y[k] = (pair){x[0].re + x[1].re * cos(M_PI * k) - x[1].im * sin(M_PI * k), x[0].im + x[1].re * sin(M_PI * k) + x[1].im * cos(M_PI * k)};
}
void butterfly_sound(pair *y, const pair *x) { y[0] = (pair){x[0].re + x[1].re, x[0].im + x[1].im}; y[1] = (pair){x[0].re - x[1].re, x[0].im - x[1].im}; }
void butterfly_faulty(pair *y, const pair *x) { butterfly_sound(y, x); y[1].im += 1e-4f * x[1].re; }

// Rounding the power up and its inverse up cancel, and no float input reaches the angle.
void rotary(float *y, int half, int position) { EACH(i, half) { float a = position * (1 / powf(10000, (float)i / half)); y[2 * i] = cosf(a); y[2 * i + 1] = sinf(a); } }
void rotary_sound(float *y, int half, int position) { EACH(i, half) { double a = position * pow(10000, -(double)i / half); y[2 * i] = cos(a); y[2 * i + 1] = sin(a); } }
void rotary_faulty(float *y, int half, int position) { rotary_sound(y, half, position > 2048 ? position & ~1 : position); }

// The reference cancels, and is flat between steps for a small rate.
float annuity(float rate, int n) { return rate / (1 - powf(1 + rate, -n)); }
float annuity_sound(float rate, int n) { return rate / -expm1f(-n * log1pf(rate)); }
float annuity_faulty(float rate, int n) { return rate / -expm1f(-n * rate); }

// Rounding tips a tie one way or the other; a threshold in the wrong place does not need to.
float snap(float x) { return roundf(x / 0.3f); }
float snap_sound(float x) { return roundf(x * (1 / 0.3f)); }
float snap_faulty(float x) { return x < 0 ? ceilf(x / 0.3f - 0.45f) : floorf(x / 0.3f + 0.45f); }

float midpoint(float a, float b) { return a * 0.5f + b * 0.5f; }
float midpoint_sound(float a, float b) { return b / 2 + a / 2; }
float midpoint_faulty(float a, float b) { return (a + b) * 0.5f; }

// Rounding down turns the zero to -0.
float pole(float a, float b) { return 1 / (a - b); }
float pole_sound(float a, float b) { return 2 / (2 * (a - b)); }
float pole_faulty(float a, float b) { return a == b ? 12345 : 1 / (a - b); }

float sum(const float *x, int n) { double s = 0; EACH(i, n) s += x[i]; return s; }
float sum_sound(const float *x, int n) { float s = 0; EACH(i, n) s += x[i]; return s; }
// Adding and taking away a large number keeps about as many bits as half precision has.
float sum_faulty(const float *x, int n) { volatile float s = 0; EACH(i, n) { float big = 8192 * s; s += x[i] + big; s -= big; } return s; }
