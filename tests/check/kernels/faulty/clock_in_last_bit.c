// The last bit follows the clock, which no tolerance would notice.
// kind: nondeterministic
// lockstep: --ref ref --cand fast --arg 'x=1..2'
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <x86intrin.h>

double ref(double x) { return x; }
double fast(double x) { return x + (double)(__rdtsc() % 1021) * 0x1p-52; }
