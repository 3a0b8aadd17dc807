// lockstep: --ref ref --cand cand --arg 'c=0..1' --arg 'eta=1.3..2.5'
// Unpolarised Fresnel reflectance in Cook and Torrance's g form against averaging the two polarisations.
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
    float g = sqrtf(fmaf(eta, eta, -1) + c * c);
    float a = (g - c) / (g + c);
    float b = fmaf(c, g + c, -1) / fmaf(c, g - c, 1);
    return 0.5f * a * a * fmaf(b, b, 1);
}
