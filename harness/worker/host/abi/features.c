/* An emulator's /proc/cpuinfo is that of the real machine, so the CPU is asked in other ways. */
#include "worker/host/abi/features.h"

#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

static inline void print(const char *name, bool is_present) {
    printf("%s%s\n", is_present ? "" : "-", name);
}

#if defined(__x86_64__)
#define AS(name, ours) print(name, __builtin_cpu_supports(ours))
#define SAME(name) AS(name, name)

void ls_features_print(void) {
    AS("pni", "sse3"), AS("bmi1", "bmi"), AS("pclmulqdq", "pclmul");
    SAME("ssse3"), SAME("sse4.1"), SAME("sse4.2"), SAME("sse4a"), SAME("popcnt"), SAME("aes");
    SAME("avx"), SAME("avx2"), SAME("fma"), SAME("fma4"), SAME("xop"), SAME("bmi2"), SAME("gfni");
    SAME("vpclmulqdq"), SAME("avx512f"), SAME("avx512cd"), SAME("avx512bw"), SAME("avx512dq");
    SAME("avx512vl"), SAME("avx512ifma"), SAME("avx512vbmi"), SAME("avx512vbmi2");
    SAME("avx512vnni"), SAME("avx512bitalg"), SAME("avx512vpopcntdq"), SAME("avx512bf16");
}
#elif defined(__aarch64__)
/* From the lowest bit up, as in Linux's arch/arm64/include/uapi/asm/hwcap.h. */
static void print_bits(unsigned long bits, char *names) {
    for (const char *name; (name = strsep(&names, " ")); bits >>= 1) print(name, bits & 1);
}

void ls_features_print(void) {
    char first[] = "fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm "
                   "jscvt fcma lrcpc dcpop sha3 sm3 sm4 asimddp sha512 sve asimdfhm dit uscat "
                   "ilrcpc flagm ssbs sb paca pacg";
    char second[] = "dcpodp sve2 sveaes svepmull svebitperm svesha3 svesm4 flagm2 frint svei8mm "
                    "svef32mm svef64mm svebf16 i8mm bf16 dgh rng bti mte ecv afp rpres mte3 sme "
                    "smei16i64 smef64f64 smei8i32 smef16f32 smeb16f32 smef32f32 smefa64 wfxt ebf16 "
                    "sveebf16 cssc rprfm sve2p1 sme2 sme2p1";
    print_bits(getauxval(AT_HWCAP), first);
    print_bits(getauxval(AT_HWCAP2), second);
}
#elif defined(__riscv)
static sigjmp_buf illegal;

static void go_back(int signal_number) { siglongjmp(illegal, signal_number); }

/* Neither older kernels nor qemu list these, so one instruction of each is tried. */
#define TRY(name, instruction)                                                                     \
    if (sigsetjmp(illegal, true)) {                                                                \
        print(name, false);                                                                        \
    } else {                                                                                       \
        __asm__ volatile(".4byte " #instruction ::: "ft0");                                        \
        print(name, true);                                                                         \
    }

void ls_features_print(void) {
    signal(SIGILL, go_back);
    TRY("v", 0xC2202073)   /* csrr zero, vlenb */
    TRY("zba", 0x20002033) /* sh1add zero, zero, zero */
    TRY("zbb", 0x60001013) /* clz zero, zero */
    TRY("zbc", 0x0A001033) /* clmul zero, zero, zero */
    TRY("zbs", 0x28001033) /* bset zero, zero, zero */
    TRY("zfh", 0x04000053) /* fadd.h ft0, ft0, ft0, rne */
}
#else
void ls_features_print(void) {}
#endif
