// lockstep: --ref ref --cand cand --arg 'a[2]=-100..100' --arg 'b[2]=-100..100' --arg 'p[2]=-100..100'
// Distance to a segment by cases and a cross product against the clamped projection; points on the segment cancel differently.
#include <math.h>
#include <string.h>

float ref(const float *a, const float *b, const float *p) {
    float x = b[0] - a[0], y = b[1] - a[1], u = p[0] - a[0], v = p[1] - a[1], q = x * x + y * y, t = q > 0 ? fminf(1, fmaxf(0, (u * x + v * y) / q)) : 0;
    return hypotf(u - t * x, v - t * y);
}
float cand(const float *a, const float *b, const float *p) {
    float x = b[0] - a[0], y = b[1] - a[1], u = p[0] - a[0], v = p[1] - a[1], q = x * x + y * y, d = u * x + v * y;
    if (d <= 0) return hypotf(u, v);
    if (d >= q) return hypotf(p[0] - b[0], p[1] - b[1]);
    return fabsf(u * y - v * x) / hypotf(x, y);
}
