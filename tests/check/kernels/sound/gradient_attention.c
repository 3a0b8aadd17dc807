// Huge queries and keys absorb any step, and leave either build's gradient without a digit.
// lockstep: --fn f --backward b --arg 'q[n*d]' --arg 'k[n*d]' --arg 'v[n*d]' --arg 'out o[n*d]' --arg n=1..12 --arg d=1..8
#include <math.h>

void f(const float *q, const float *k, const float *v, float *o, int n, int d) {
    for (int i = 0; i < n; i++) {
        float p[n], m = -INFINITY, s = 0, sc = 1 / sqrtf(d);
        for (int j = 0; j <= i; j++) {
            float a = 0;
            for (int c = 0; c < d; c++) a += q[i * d + c] * k[j * d + c];
            p[j] = a * sc;
            m = fmaxf(m, p[j]);
        }
        for (int j = 0; j <= i; j++) s += p[j] = expf(p[j] - m);
        for (int j = 0; j <= i; j++) p[j] /= s;
        for (int c = 0; c < d; c++) {
            float a = 0;
            for (int j = 0; j <= i; j++) a += p[j] * v[j * d + c];
            o[i * d + c] = a;
        }
    }
}
void b(const float *q, const float *k, const float *v, const float *grad_o, float *dq, float *dk,
       float *dv, int n, int d) {
    for (int i = 0; i < n; i++) {
        float p[n], m = -INFINITY, s = 0, sc = 1 / sqrtf(d);
        for (int j = 0; j <= i; j++) {
            float a = 0;
            for (int c = 0; c < d; c++) a += q[i * d + c] * k[j * d + c];
            p[j] = a * sc;
            m = fmaxf(m, p[j]);
        }
        for (int j = 0; j <= i; j++) s += p[j] = expf(p[j] - m);
        for (int j = 0; j <= i; j++) p[j] /= s;
        float e[n], t = 0;
        for (int j = 0; j <= i; j++) {
            e[j] = 0;
            for (int c = 0; c < d; c++) {
                e[j] += grad_o[i * d + c] * v[j * d + c];
                dv[j * d + c] += p[j] * grad_o[i * d + c];
            }
            t += e[j] * p[j];
        }
        for (int j = 0; j <= i; j++) {
            float z = p[j] * (e[j] - t);
            for (int c = 0; c < d; c++) {
                dq[i * d + c] += z * sc * k[j * d + c];
                dk[j * d + c] += z * sc * q[i * d + c];
            }
        }
    }
}
