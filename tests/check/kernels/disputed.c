/* Pairs that differ only in ways that many accept. With FAULT, each also has an ordinary fault. */
#include <math.h>

#ifdef FAULT
#define EITHER(sound, faulty) (faulty)
#else
#define EITHER(sound, faulty) (sound)
#endif

// lockstep: --name relu --ref relu --cand relu_select --arg 'out y[n]' --arg n=0..40
void relu(float *y, const float *x, int n) {
    for (int i = 0; i < n; i++) y[i] = fmaxf(x[i], 0);
}
void relu_select(float *y, const float *x, int n) {
    for (int i = 0; i < n; i++) y[i] = x[i] < 0 || EITHER(0, i == 39) ? 0 : x[i];
}

// lockstep: --name hypot --ref length --cand length_naive
float length(float x, float y) { return hypotf(x, y); }
float length_naive(float x, float y) {
    return EITHER(0, fabsf(y) < 1e-2f * fabsf(x)) ? fabsf(x) : sqrtf(x * x + y * y);
}

// lockstep: --name bin --ref bin --cand bin_lookup
int bin(float x) { return !(x > 0) ? 0 : x >= 3 ? 3 : (int)x; }
int bin_lookup(float x) {
    static volatile int bins[] = {0, 1, 2, 3};
    return bins[x < 0 ? 0 : x > EITHER(3, 3e4f) ? 3 : (int)x];
}

// lockstep: --name unit --ref unit --cand unit_guarded --arg 'v[2]=-9..9' --arg 'out u[2]'
void unit(double *u, const double *v) {
    for (int i = 0; i < 2; i++) u[i] = v[i] / hypot(v[0], v[1]);
}
void unit_guarded(double *u, const double *v) {
    const double norm = hypot(v[0], v[1]);
    for (int i = 0; i < 2; i++) u[i] = norm > EITHER(0, 1e-2) ? v[i] / norm : 0;
}

// lockstep: --name slope --ref slope --cand slope_guarded --arg a=1..2 --arg b=1..2
double slope(double a, double b) { return a == b ? 0 : 1 / (a - b); }
double slope_guarded(double a, double b) { return fabs(a - b) < EITHER(1e-4, 0.1) ? 0 : 1 / (a - b); }

// lockstep: --name sinc --ref sinc --cand sinc_unguarded --arg x=-9..9
double sinc(double x) { return x == 0 ? 1 : sin(x) / x; }
double sinc_unguarded(double x) { return sin(x) / EITHER(x, x * 1.00001); }

// lockstep: --name put --ref put --cand put_by_parity --arg spot=1..200 --arg strike=1..200
static double normal(double x) { return 0.5 * erfc(-x * M_SQRT1_2); }
double put(double spot, double strike) {
    const double d = 2 * log(spot / strike) + 0.25;
    return strike * normal(0.5 - d) - spot * normal(-d);
}
double put_by_parity(double spot, double strike) {
    const double d = 2 * log(spot / strike) + 0.25;
    return spot * normal(d) - strike * normal(d - 0.5) - EITHER(spot, (float)spot) + strike;
}

// lockstep: --name root --ref root --cand root_clamped --arg 'x=-5..-1|-0.5..2*4'
float root(float x) { return sqrtf(x); }
float root_clamped(float x) { return x > EITHER(0, 0.01f) ? sqrtf(x) : 0; }

// lockstep: --name exp --ref grow --cand grow_clamped --arg 'x[n]=-20..1000' --arg 'out y[n]' --arg n=1..4
void grow(float *y, const float *x, int n) {
    for (int i = 0; i < n; i++) y[i] = expf(x[i]);
}
void grow_clamped(float *y, const float *x, int n) {
    for (int i = 0; i < n; i++) y[i] = expf(fminf(x[i], EITHER(82, 30)));
}

// lockstep: --name sigmoid --ref sigmoid --cand sigmoid_tanh
float sigmoid(float x) { return 1 / (1 + expf(-x)); }
float sigmoid_tanh(float x) { return 0.5f + 0.5f * tanhf(0.5f * EITHER(x, x < -11 ? -11 : x)); }

// lockstep: --name variance --ref variance --cand variance_one_pass --arg n=1..40 --arg 'x[n]=-1..1'
float variance(const float *x, int n) {
    float mean = 0, sum = 0;
    for (int i = 0; i < n; i++) mean += x[i];
    for (int i = 0; i < n; i++) sum += (x[i] - mean / n) * (x[i] - mean / n);
    return sum / n;
}
float variance_one_pass(const float *x, int n) {
    float sum = 0, squares = 0;
    for (int i = 0; i < n; i++) sum += x[i], squares += x[i] * x[i];
    return (squares - sum * sum / n) / EITHER(n, n - (n > 35));
}

// lockstep: --name average --ref average --cand average_select
float average(float x) {
    static float mean;
    return mean = 0.5f * mean + 0.5f * fmaxf(x, 0);
}
float average_select(float x) {
    static float mean;
    return mean = 0.5f * mean + EITHER(0.5f, x == 64 ? 0.4f : 0.5f) * (x < 0 ? 0 : x);
}

// lockstep: --name geometric --ref series --cand series_closed --arg r=0.5..1
double series(double r) { return 1 + r * (1 + r * (1 + r)); }
double series_closed(double r) { return EITHER(1, 1.00001) * expm1(4 * log(r)) / (r - 1); }

// lockstep: --name northing --ref northing --cand northing_by_sine --arg lat=-85..85
double northing(double lat) { return 6e6 * log(tan(M_PI / 4 + lat * M_PI / 360)); }
double northing_by_sine(double lat) { return 6e6 * atanh(sin(lat * (EITHER(M_PI, 3.1416) / 180))); }
