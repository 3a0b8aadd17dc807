#include <arm_sve.h>

/* FAULT assumes vectors of at most 512 bits. */
int32_t sum(const int8_t *x, int n) {
    int32_t total = 0;
    for (int i = 0; i < n; i += (int)svcntb()) {
        svbool_t live = svwhilelt_b8(i, n);
#ifdef FAULT
        live = svand_z(live, live, svwhilelt_b8(0, 64));
#endif
        total += (int32_t)svaddv(live, svld1(live, x + i));
    }
    return total;
}

int32_t sum_past_end(const int8_t *x, int n) {
    return n ? (int32_t)svaddv(svwhilelt_b8(0, n), svld1(svptrue_b8(), x)) : 0;
}
