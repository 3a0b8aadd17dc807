// lockstep: --ref ref --cand cand --arg 'lat=-1.5707963..1.5707963' --arg 'lon=-3.1415927..3.1415927' --arg 'h=-500..1e5' --arg 'out p[3]'
// WGS84 position from the two semi-axes against the eccentricity form.
#include <math.h>
#include <string.h>

void ref(double *p, double lat, double lon, double h) {
    double f = 1 / 298.257223563, e2 = f * (2 - f), N = 6378137 / sqrt(1 - e2 * sin(lat) * sin(lat));
    p[0] = (N + h) * cos(lat) * cos(lon); p[1] = (N + h) * cos(lat) * sin(lon); p[2] = (N * (1 - e2) + h) * sin(lat);
}
void cand(double *p, double lat, double lon, double h) {
    double a = 6378137, b = 6356752.314245179, c = cos(lat), s = sin(lat), w = 1 / hypot(a * c, b * s), r = (a * a * w + h) * c;
    p[0] = r * cos(lon); p[1] = r * sin(lon); p[2] = (b * b * w + h) * s;
}
