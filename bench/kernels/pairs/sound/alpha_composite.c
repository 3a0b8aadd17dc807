// lockstep: --ref ref --cand cand --arg 'n=1..32' --arg 'colour[n]=0..1' --arg 'alpha[n]=0..1' --arg 'background=0..1'
// Layers composited front to back with transmittance against back to front.
#include <math.h>
#include <string.h>

float ref(const float *colour, const float *alpha, int n, float background) {
    float c = background; for (int i = n - 1; i >= 0; i--) c = alpha[i] * colour[i] + (1 - alpha[i]) * c; return c;
}
float cand(const float *colour, const float *alpha, int n, float background) {
    float c = 0, t = 1; for (int i = 0; i < n; i++) { c += t * alpha[i] * colour[i]; t *= 1 - alpha[i]; } return c + t * background;
}
