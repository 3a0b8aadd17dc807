// The first NaN stays in the sum, and must not hide the fault from every later case.
// lockstep: --ref ref --cand fast
float ref(float x) {
    static float total;
    return total += x;
}

float fast(float x) {
    static float total;
    return total += x > 100 && x < 1000 ? 100 : x;
}
