// lockstep: --ref ref --cand cand --arg 'm=0..0.999999'
// The mean stops after a fixed three steps, which is too few as m nears 1.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

double ref(double m) {
    double x = 0;
    double y = 1 - m;
    double z = 1;
    for (int k = 0; k < 18; k++) {
        double l = sqrt(x * y) + sqrt(y * z) + sqrt(z * x);
        x = (x + l) / 4;
        y = (y + l) / 4;
        z = (z + l) / 4;
    }
    return 1 / sqrt((x + y + z) / 3);
}

double cand(double m) {
    double a = 1;
    double g = sqrt(1 - m);
    for (int k = 0; k < 3; k++) {
        double mean = 0.5 * (a + g);
        g = sqrt(a * g);
        a = mean;
    }
    return M_PI / (a + g);
}
