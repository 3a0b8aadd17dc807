// lockstep: --ref ref --cand cand --arg 'c=0..1' --arg 'eta=1.3..2.5'
// Above a cosine of 0.95 the reflectance at normal incidence is returned.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

float ref(float c, float eta) {
    float sin2 = (1 - c * c) / (eta * eta);
    float ct = sqrtf(1 - sin2);
    float rs = (c - eta * ct) / (c + eta * ct);
    float rp = (eta * c - ct) / (eta * c + ct);
    return (rs * rs + rp * rp) / 2;
}

float cand(float c, float eta) {
    if (c > 0.95f) {
        float r = (eta - 1) / (eta + 1);
        return r * r;
    }
    float g = sqrtf(fmaf(eta, eta, -1) + c * c);
    float a = (g - c) / (g + c);
    float b = fmaf(c, g + c, -1) / fmaf(c, g - c, 1);
    return 0.5f * a * a * fmaf(b, b, 1);
}
