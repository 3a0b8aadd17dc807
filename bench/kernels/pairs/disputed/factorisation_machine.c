// lockstep: --ref ref --cand cand --arg 'n=2..24' --arg 'k=1..8' --arg 'x[n]=0..1' --arg 'v[n*k]=-1..1'
// A factorisation machine's pair term as square of sums less sum of squares against all pairs (cancels when one feature dominates).
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

float ref(const float *x, const float *v, int n, int k) {
    float s = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) {
            float dot = 0;
            for (int f = 0; f < k; f++) {
                dot += v[i * k + f] * v[j * k + f];
            }
            s += dot * x[i] * x[j];
        }
    }
    return s;
}

float cand(const float *x, const float *v, int n, int k) {
    float s = 0;
    for (int f = 0; f < k; f++) {
        float sum = 0;
        float squares = 0;
        for (int i = 0; i < n; i++) {
            float t = x[i] * v[i * k + f];
            sum += t;
            squares += t * t;
        }
        s += sum * sum - squares;
    }
    return 0.5f * s;
}
