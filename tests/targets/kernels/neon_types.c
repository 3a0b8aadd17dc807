typedef unsigned char bytes __attribute__((vector_size(16)));

bytes add(bytes a, bytes b) { return a + b; }

#ifdef __aarch64__
#include <arm_neon.h>

uint8x16_t add_neon(uint8x16_t a, uint8x16_t b) {
#ifdef FAULT
    return vqaddq_u8(a, b);
#else
    return vaddq_u8(a, b);
#endif
}
#endif
