// lockstep: --ref ref --cand cand --arg 'volts=-5..0.8' --arg 'kelvin=250..400'
// Shockley current in amperes with the constants folded.
#include <math.h>
#include <string.h>

float ref(float volts, float kelvin) {
    float vt = 1.380649e-23f * kelvin / 1.602176634e-19f; return 2.5e-12f * expm1f(volts / (1.7f * vt));
}
float cand(float volts, float kelvin) {
    return 2.5e-12f * expm1f(volts * (11604.518f / 1.7f) / kelvin);
}
