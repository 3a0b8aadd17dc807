// lockstep: --ref ref --cand cand --arg 'metres=-400..11000' --arg 'sea=87000..108500'
// Standard-atmosphere pressure with exp and log1p against pow.
#include <math.h>
#include <string.h>

float ref(float metres, float sea) {
    return sea * powf(1 - 0.0065f * metres / 288.15f, 9.80665f * 0.0289644f / (8.31446f * 0.0065f));
}
float cand(float metres, float sea) {
    return sea * expf(5.25578774f * log1pf(-2.25576956e-5f * metres));
}
