#include "suite/cpu.h"

#include "base/error.h"
#include "base/file.h"
#include "suite/options/spelling.h"
#include <ctype.h>
#include <string.h>

enum { CPUINFO_LIMIT = 1 << 26 };

/* Names are compared in lower case and without punctuation, because compilers write "sse4.2" and
 * "avx512vnni" where Linux has "sse4_2" and "avx512_vnni". Any that this CPU lists is known too. */
// clang-format off
static const char *const KNOWN[] = {
    /* x86 */
    "mmx", "sse", "sse2", "pni", "ssse3", "sse41", "sse42", "sse4a", "avx", "avx2", "fma", "fma4",
    "xop", "f16c", "bmi1", "bmi2", "abm", "adx", "movbe", "popcnt", "aes", "vaes", "pclmulqdq",
    "vpclmulqdq", "gfni", "shani", "rdrand", "rdseed", "avxvnni", "avxifma", "avx512f", "avx512cd",
    "avx512bw", "avx512dq", "avx512vl", "avx512er", "avx512pf", "avx512ifma", "avx512vbmi",
    "avx512vbmi2", "avx512vnni", "avx512bitalg", "avx512vpopcntdq", "avx512bf16", "avx512fp16",
    "avx512vp2intersect", "avx5124fmaps", "avx5124vnniw", "amxtile", "amxint8", "amxbf16",
    /* Arm */
    "asimd", "asimdhp", "asimddp", "asimdfhm", "asimdrdm", "fphp", "fcma", "bf16", "i8mm", "crc32",
    "pmull", "sha1", "sha2", "sha3", "sha512", "atomics", "sve", "sve2", "svebf16", "svei8mm",
    "sme", "sme2",
};
// clang-format on

static const struct {
    const char *usual, *in_linux;
} ALIASES[] = {{"sse3", "pni"},         {"bmi", "bmi1"},       {"lzcnt", "abm"},
               {"sha", "shani"},        {"neon", "asimd"},     {"avx512", "avx512f"},
               {"pclmul", "pclmulqdq"}, {"dotprod", "asimddp"}};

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

static ls_status read_features(ls_words *out, ls_error *error) {
    LS_AUTO_TEXT info = {0};
    LS_TRY(ls_file_read(&info, "/proc/cpuinfo", CPUINFO_LIMIT, error));
    char *line = strstr(info.data, "\nflags");
    if (!line) line = strstr(info.data, "\nFeatures");
    char *list = line ? strchr(line, ':') : NULL;
    if (!list) return ls_fail(error, LS_E_IO, "--requires: /proc/cpuinfo lists no features");
    list[strcspn(list, "\n")] = '\0';
    add_names(out, list + 1);
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status look_up(bool *present, const char *name, const ls_words *features,
                         ls_error *error) {
    ls_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < LS_LENGTH_OF(ALIASES); i++) {
        ls_nearest_offer(&nearest, ALIASES[i].usual);
        if (strcmp(name, ALIASES[i].usual) == 0) name = ALIASES[i].in_linux;
    }
    *present = ls_list_contains(ls_words_list(features), name);
    if (*present) return LS_OK;
    for (size_t i = 0; i < LS_LENGTH_OF(KNOWN); i++) {
        if (strcmp(name, KNOWN[i]) == 0) return LS_OK;
        ls_nearest_offer(&nearest, KNOWN[i]);
    }
    return ls_fail_unknown(error, "CPU feature", &nearest);
}

ls_status ls_missing_features(ls_words *out, const ls_job *job, ls_error *error) {
    LS_AUTO_WORDS required = {0};
    LS_EACH_SETTING(setting, job, LS_OPT_REQUIRES) {
        LS_AUTO(char) *list = strdup(setting->value);
        if (!list) return ls_fail_memory(error);
        add_names(&required, list);
    }
    LS_AUTO_WORDS features = {0};
    if (required.count) LS_TRY(read_features(&features, error));
    for (size_t i = 0; i < required.count; i++) {
        bool present;
        LS_TRY(look_up(&present, required.items[i], &features, error));
        if (!present) ls_words_add(out, required.items[i]);
    }
    return required.failed || out->failed ? ls_fail_memory(error) : LS_OK;
}
