#include "toolchain/target/target.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/store/inputs.h"
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#if defined(__x86_64__)
#define OWN_MACHINE "__x86_64__"
#elif defined(__aarch64__)
#define OWN_MACHINE "__aarch64__"
#elif defined(__riscv)
#define OWN_MACHINE "__riscv"
#else
#define OWN_MACHINE "__linux__" /* No other machine is told from this one. */
#endif

enum { DECIMAL = 10 };

bool ls_target_is_foreign(const ls_toolchain *toolchain) {
    return ls_toolchain_is_like_gcc(toolchain) && !ls_toolchain_macro(toolchain, OWN_MACHINE);
}

static const char *triple_of(const ls_toolchain *toolchain) {
    const char *triple = ls_toolchain_target(toolchain);
    return triple ? triple : "unknown";
}

/* A triple starts with the machine, which is how qemu and Debian know it. */
static int machine_length(const ls_toolchain *toolchain) {
    return (int)strcspn(triple_of(toolchain), "-");
}

bool ls_targets_differ(const ls_toolchain *one, const ls_toolchain *other) {
    if (!ls_target_is_foreign(one) && !ls_target_is_foreign(other)) return false;
    return strncmp(triple_of(one), triple_of(other), (size_t)machine_length(one) + 1) != 0;
}

char *ls_target_tool(const ls_toolchain *toolchain, const char *tool) {
    if (!ls_target_is_foreign(toolchain)) return strdup(tool);
    const char *triple = triple_of(toolchain);
    /* Where clang says aarch64-unknown-linux-gnu, binutils leave out the vendor. */
    LS_AUTO(char) *own = ls_format("%s-%s", triple, tool);
    LS_AUTO(char) *beside = toolchain->driver ? ls_file_folder(toolchain->driver) : NULL;
    LS_AUTO(char) *file = own && beside ? ls_file_join(beside, own) : NULL;
    if (file && access(file, X_OK) == 0) return LS_TAKE(file);
    return ls_format("%.*s-linux-gnu-%s", machine_length(toolchain), triple, tool);
}

static char *advise(const ls_toolchain *toolchain) {
    if (!ls_target_is_foreign(toolchain))
        return strdup("This side is built for this machine. If it is meant for another, name that "
                      "one's compiler with --cand-cc or --ref-cc.");
    const char *triple = triple_of(toolchain);
    const int length = machine_length(toolchain);
    return ls_format("Give --cand-run or --ref-run an emulator and the target's libraries, as in "
                     "'qemu-%.*s -L /usr/%.*s-linux-gnu' (package qemu-user).",
                     length, triple, length, triple);
}

ls_status ls_target_fail_runner(const ls_toolchain *side, const char *reason, ls_error *error) {
    LS_AUTO(char) *advice = advise(side);
    if (!advice) return ls_fail_memory(error);
    return ls_fail(error, LS_E_IO, "'%s' did not start lockstep's worker for %s: %s\n%s",
                   side->runner, triple_of(side), reason, advice);
}

static ls_status refuse_layout(const ls_toolchain *toolchain, const char *difference,
                               ls_error *error) {
    if (!difference) return ls_fail_memory(error);
    return ls_fail(error, LS_E_ARGUMENT,
                   "%s builds for a target %s. Both sides of a function get the same bytes, so it "
                   "cannot be checked there: check a whole program that prints its results",
                   toolchain->description, difference);
}

static ls_status check_layout(const ls_toolchain *toolchain, ls_error *error) {
    static const struct {
        const char *macro, *type;
        long size;
    } sizes[] = {{"__SIZEOF_POINTER__", "a pointer", sizeof(void *)},
                 {"__SIZEOF_LONG__", "a long", sizeof(long)}};
    for (size_t i = 0; i < LS_LENGTH_OF(sizes); i++) {
        const char *written = ls_toolchain_macro(toolchain, sizes[i].macro);
        const long size = written ? strtol(written, NULL, DECIMAL) : sizes[i].size;
        if (size == sizes[i].size) continue;
        LS_AUTO(char) *difference = ls_format("on which %s has %ld bytes, not %ld as here",
                                              sizes[i].type, size, sizes[i].size);
        return refuse_layout(toolchain, difference, error);
    }
    const char *order = ls_toolchain_macro(toolchain, "__BYTE_ORDER__");
    if (order && ls_after(order, "__ORDER_BIG_ENDIAN__"))
        return refuse_layout(toolchain, "whose byte order is big-endian, unlike this machine's",
                             error);
    return LS_OK;
}

ls_status ls_target_check(const ls_toolchain *toolchain, ls_error *error) {
    LS_TRY(check_layout(toolchain, error));
    const bool is_foreign = ls_target_is_foreign(toolchain);
    if (is_foreign && !ls_toolchain_macro(toolchain, "__linux__"))
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s builds for %s, but functions are called on Linux: name a compiler for "
                       "that, such as aarch64-linux-gnu-gcc",
                       toolchain->description, triple_of(toolchain));
    if (toolchain->runner) {
        LS_AUTO_WORDS words = {0};
        LS_TRY(ls_words_split(&words, toolchain->runner, error));
        LS_AUTO(char) *program = ls_find_program(words.items[0], toolchain->runner_folder);
        return program ? LS_OK
                       : ls_target_fail_runner(toolchain, "there is no such program", error);
    }
    if (!is_foreign) return LS_OK;
    LS_AUTO(char) *advice = advise(toolchain);
    if (!advice) return ls_fail_memory(error);
    return ls_fail(error, LS_E_ARGUMENT,
                   "%s builds for %s, which this machine cannot run without a runner.\n%s",
                   toolchain->compile.items[0], triple_of(toolchain), advice);
}

ls_status ls_target_check_file(const ls_toolchain *toolchain, const char *file, ls_error *error) {
    static const struct {
        Elf64_Half number;
        const char *macro, *name;
    } machines[] = {{EM_X86_64, "__x86_64__", "x86_64"},
                    {EM_AARCH64, "__aarch64__", "aarch64"},
                    {EM_RISCV, "__riscv", "riscv64"}};
    LS_AUTO(char) *absolute = ls_file_join(toolchain->folder, file);
    if (!absolute) return ls_fail_memory(error);
    Elf64_Ehdr header = {0};
    const int descriptor = open(absolute, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return LS_OK; /* That is for the loader to report. */
    const bool is_elf = read(descriptor, &header, sizeof header) == sizeof header &&
                        memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    close(descriptor);
    if (!is_elf || !ls_toolchain_is_like_gcc(toolchain)) return LS_OK;
    for (size_t i = 0; i < LS_LENGTH_OF(machines); i++)
        if (header.e_machine == machines[i].number &&
            !ls_toolchain_macro(toolchain, machines[i].macro))
            return ls_fail(error, LS_E_ARGUMENT,
                           "%s is built for %s, but this side's compiler for %s: give --cand-cc or "
                           "--ref-cc one such as %s-linux-gnu-gcc, and a runner if that is not "
                           "this machine",
                           file, machines[i].name, triple_of(toolchain), machines[i].name);
    return LS_OK;
}
