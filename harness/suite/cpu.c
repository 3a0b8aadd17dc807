#include "suite/cpu.h"

#include "base/error.h"
#include "base/file.h"
#include "suite/options/spelling.h"
#include "suite/side/build.h"
#include "toolchain/target/target.h"
#include <ctype.h>
#include <string.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

enum { CPUINFO_LIMIT = 1 << 26 };

/* Names are compared in lower case and without punctuation, because compilers write "sse4.2" and
 * "avx512vnni" where Linux has "sse4_2" and "avx512_vnni". Any that this CPU lists is known too,
 * and so are those of the two tables that follow. */
// clang-format off
static const char *const KNOWN[] = {
    /* x86 */
    "mmx", "sse", "sse2", "pni", "ssse3", "sse41", "sse42", "sse4a", "avx", "avx2", "fma", "fma4",
    "xop", "f16c", "bmi1", "bmi2", "abm", "adx", "movbe", "popcnt", "aes", "vaes", "pclmulqdq",
    "vpclmulqdq", "gfni", "shani", "rdrand", "rdseed", "avx512f", "avx512cd", "avx512bw",
    "avx512dq", "avx512vl", "avx512er", "avx512pf", "avx512ifma", "avx512vbmi", "avx512vbmi2",
    "avx512vnni", "avx512bitalg", "avx512vpopcntdq", "avx512vp2intersect", "avx5124fmaps",
    "avx5124vnniw", "amxtile", "amxint8", "amxbf16", "3dnow", "cldemote", "clflushopt", "clwb",
    "clzero", "cmov", "cx8", "cx16", "enqcmd", "fsgsbase", "fxsr", "hle", "invpcid", "lwp",
    "movdir64b", "movdiri", "mwaitx", "pconfig", "pku", "rdpid", "rdpru", "rtm", "serialize", "sgx",
    "tbm", "tsxldtrk", "waitpkg", "wbnoinvd", "xsave", "xsavec", "xsaveopt", "xsaves",
    /* Arm */
    "asimd", "asimdhp", "asimddp", "asimdfhm", "asimdrdm", "fphp", "fcma", "bf16", "i8mm", "pmull",
    "sha1", "sha2", "sha3", "atomics", "lrcpc", "sve", "sve2", "svebf16", "svei8mm", "sme", "sme2",
    /* RISC-V */
    "v", "zba", "zbb", "zbc", "zbs", "zfh",
};

/* A compiler's name, and all that it stands for. Some names mean one thing on x86, another on Arm. */
static const struct {
    const char *name, *meaning[6];
} ALIASES[] = {
    {"sse3", {"pni"}}, {"sse4", {"sse41", "sse42"}}, {"crc32", {"sse42"}}, {"bmi", {"bmi1"}},
    {"lzcnt", {"abm"}}, {"sha", {"shani"}}, {"pclmul", {"pclmulqdq"}}, {"rdrnd", {"rdrand"}},
    {"prfchw", {"3dnowprefetch"}}, {"3dnowa", {"3dnowext"}}, {"sahf", {"lahflm"}},
    {"mwait", {"pni"}}, {"cmpxchg16b", {"cx16"}}, {"x87", {"fpu"}}, {"avx512", {"avx512f"}},
    {"x8664", {"lm"}}, {"x8664v2", {"cx16", "lahflm", "popcnt", "ssse3", "sse42"}},
    {"x8664v3", {"avx2", "bmi2", "f16c", "fma", "abm", "movbe"}},
    {"x8664v4", {"avx512bw", "avx512cd", "avx512dq", "avx512vl"}},
    {"neon", {"asimd"}}, {"simd", {"asimd"}}, {"dotprod", {"asimddp"}}, {"crc", {"crc32"}},
    {"crypto", {"aes", "sha2"}}, {"fp16", {"asimdhp"}}, {"fp16fml", {"asimdfhm"}},
    {"rdm", {"asimdrdm"}}, {"rdma", {"asimdrdm"}}, {"lse", {"atomics"}}, {"rcpc", {"lrcpc"}},
    {"sve2aes", {"sveaes"}}, {"sve2bitperm", {"svebitperm"}}, {"f32mm", {"svef32mm"}},
    {"f64mm", {"svef64mm"}}, {"rvv", {"v"}},
};

/* Features of x86 that Linux does not list, or lists only since lately: where CPUID has each, and a
 * listed feature that shows that the system saves its registers. */
enum { EAX, EBX, ECX, EDX };
static const struct {
    const char *name;
    unsigned leaf, subleaf, place, bit;
    const char *needs;
} UNLISTED[] = {
    {"prefetchwt1", 7, 0, ECX, 0, "sse"}, {"shstk", 7, 0, ECX, 7, "sse"},
    {"kl", 7, 0, ECX, 23, "sse"}, {"uintr", 7, 0, EDX, 5, "sse"},
    {"avx512fp16", 7, 0, EDX, 23, "avx512f"}, {"sha512", 7, 1, EAX, 0, "avx"},
    {"sm3", 7, 1, EAX, 1, "avx"}, {"sm4", 7, 1, EAX, 2, "avx"}, {"raoint", 7, 1, EAX, 3, "sse"},
    {"avxvnni", 7, 1, EAX, 4, "avx"}, {"avx512bf16", 7, 1, EAX, 5, "avx512f"},
    {"cmpccxadd", 7, 1, EAX, 7, "sse"}, {"amxfp16", 7, 1, EAX, 21, "amxtile"},
    {"hreset", 7, 1, EAX, 22, "sse"}, {"avxifma", 7, 1, EAX, 23, "avx"},
    {"movrs", 7, 1, EAX, 31, "sse"}, {"avxvnniint8", 7, 1, EDX, 4, "avx"},
    {"avxneconvert", 7, 1, EDX, 5, "avx"}, {"amxcomplex", 7, 1, EDX, 8, "amxtile"},
    {"avxvnniint16", 7, 1, EDX, 10, "avx"}, {"prefetchi", 7, 1, EDX, 14, "sse"},
    {"avx101", 7, 1, EDX, 19, "avx512f"}, {"apxf", 7, 1, EDX, 21, "sse"},
    {"ptwrite", 0x14, 0, EBX, 4, "sse"}, {"widekl", 0x19, 0, EBX, 2, "sse"},
};
// clang-format on

static bool has_cpuid_bit(size_t row) {
    unsigned registers[EDX + 1] = {0};
#ifdef __x86_64__
    __get_cpuid_count(UNLISTED[row].leaf, UNLISTED[row].subleaf, &registers[EAX], &registers[EBX],
                      &registers[ECX], &registers[EDX]);
#endif
    return registers[UNLISTED[row].place] >> UNLISTED[row].bit & 1;
}

static void normalise(char *name) {
    char *kept = name;
    for (; *name; name++)
        if (isalnum((unsigned char)*name)) *kept++ = (char)tolower((unsigned char)*name);
    *kept = '\0';
}

static void add_names(ls_words *out, char *list) {
    static const char separators[] = " \t,";
    char *rest;
    for (char *name = strtok_r(list, separators, &rest); name;
         name = strtok_r(NULL, separators, &rest)) {
        normalise(name);
        ls_words_add(out, name);
    }
}

/* Those of the CPUs that the sides run on. Where two know a name, the first has the say. */
typedef struct features {
    ls_words present, absent;
} features;

static void clear_features(features *found) {
    ls_words_clear(&found->present);
    ls_words_clear(&found->absent);
}

static ls_status note_features(features *found, const ls_words *names, ls_error *error) {
    for (size_t i = 0; i < names->count; i++) {
        char *name = names->items[i];
        ls_words *list = *name == '-' ? &found->absent : &found->present;
        normalise(name);
        if (!ls_list_contains(ls_words_list(&found->absent), name) &&
            !ls_list_contains(ls_words_list(&found->present), name))
            ls_words_add(list, name);
    }
    const bool failed = names->failed || found->present.failed || found->absent.failed;
    return failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status read_own_features(ls_words *out, ls_error *error) {
    LS_AUTO_TEXT info = {0};
    LS_TRY(ls_file_read(&info, "/proc/cpuinfo", CPUINFO_LIMIT, error));
    char *line = strstr(info.data, "\nflags");
    if (!line) line = strstr(info.data, "\nFeatures");
    char *list = line ? strchr(line, ':') : NULL;
    if (!list) return ls_fail(error, LS_E_IO, "--requires: /proc/cpuinfo lists no features");
    list[strcspn(list, "\n")] = '\0';
    add_names(out, list + 1);
    return LS_OK;
}

/* An exec: side names no compiler, with which its runner could be asked. */
static ls_status add_side(features *found, const ls_side_spec *side, const ls_job *job,
                          ls_cache *cache, ls_error *error) {
    LS_AUTO_SIDE_BUILD build = {0};
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    if (side->kind == LS_SIDE_SOURCE || side->kind == LS_SIDE_LIBRARY)
        LS_TRY(ls_side_build_read(&build, side, job, cache, error));
    if (build.options.runner)
        LS_TRY(ls_toolchain_open(&toolchain, &build.options, build.file, error));
    LS_AUTO_WORDS names = {0};
    LS_TRY(toolchain && toolchain->runner ? ls_target_features(&names, toolchain, error)
                                          : read_own_features(&names, error));
    return note_features(found, &names, error);
}

static ls_status read_features(features *found, const ls_job *job, ls_cache *cache,
                               ls_error *error) {
    LS_AUTO_SIDES sides = {0};
    if (!ls_job_has(job, LS_OPT_CAND_RUN) && !ls_job_has(job, LS_OPT_REF_RUN))
        return add_side(found, &(ls_side_spec){.kind = LS_SIDE_EXEC}, job, cache, error);
    LS_TRY(ls_sides_read(&sides, job, error));
    if (!sides.only_records) LS_TRY(add_side(found, &sides.candidate, job, cache, error));
    return add_side(found, &sides.reference, job, cache, error);
}

static bool has_all(const char *const *listed, size_t alias) {
    const char *const *meaning = ALIASES[alias].meaning;
    for (size_t i = 0; i < LS_LENGTH_OF(ALIASES[alias].meaning) && meaning[i]; i++)
        if (!ls_list_contains(listed, meaning[i])) return false;
    return true;
}

static bool is_wanted(ls_nearest *nearest, const char *known) {
    ls_nearest_offer(nearest, known);
    return strcmp(nearest->wanted, known) == 0;
}

static ls_status look_up(bool *present, const char *name, const features *found, ls_error *error) {
    const char *const *listed = ls_words_list(&found->present);
    *present = ls_list_contains(listed, name);
    if (*present || ls_list_contains(ls_words_list(&found->absent), name)) return LS_OK;
    ls_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < LS_LENGTH_OF(KNOWN); i++)
        if (is_wanted(&nearest, KNOWN[i])) return LS_OK;
    for (size_t i = 0; i < LS_LENGTH_OF(ALIASES); i++) {
        if (!is_wanted(&nearest, ALIASES[i].name)) continue;
        *present = has_all(listed, i);
        return LS_OK;
    }
    for (size_t i = 0; i < LS_LENGTH_OF(UNLISTED); i++) {
        if (!is_wanted(&nearest, UNLISTED[i].name)) continue;
        *present = ls_list_contains(listed, UNLISTED[i].needs) && has_cpuid_bit(i);
        return LS_OK;
    }
    return ls_fail_unknown(error, "CPU feature", &nearest);
}

ls_status ls_missing_features(ls_words *out, const ls_job *job, ls_cache *cache, ls_error *error) {
    LS_AUTO_WORDS required = {0};
    LS_EACH_SETTING(setting, job, LS_OPT_REQUIRES) {
        LS_AUTO(char) *list = strdup(setting->value);
        if (!list) return ls_fail_memory(error);
        add_names(&required, list);
    }
    __attribute__((cleanup(clear_features))) features found = {0};
    if (required.count) LS_TRY(read_features(&found, job, cache, error));
    for (size_t i = 0; i < required.count; i++) {
        bool present;
        LS_TRY(look_up(&present, required.items[i], &found, error));
        if (!present) ls_words_add(out, required.items[i]);
    }
    return required.failed || out->failed ? ls_fail_memory(error) : LS_OK;
}
