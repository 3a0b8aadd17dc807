/* The compilers that are not run as cc is. Nothing tells all that they read, so what they make
 * serves one run. */
#include "toolchain/languages/language.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/run.h"
#include <string.h>
#include <sys/utsname.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

void ls_flags_without_includes(ls_words *out, const char *const *flags, const ls_toolchain *from) {
    (void)from;
    for (; *flags; flags++) {
        const char *header = ls_after(*flags, LS_INCLUDE_FLAG);
        if (!header || !*header) ls_words_add(out, *flags);
    }
}

static bool has_flag(const ls_toolchain *toolchain, const char *start) {
    for (size_t i = 1; i < toolchain->compile.count; i++)
        if (ls_after(toolchain->compile.items[i], start)) return true;
    return false;
}

ls_status ls_compilation_run(ls_build_site *site, const ls_compilation *job,
                             const char *const *words, const char *file, ls_error *error) {
    LS_AUTO_WORDS command = {0};
    ls_words_add_all(&command, ls_words_list(&job->toolchain->compile));
    ls_words_add_all(&command, words);
    ls_words_add_file(&command, NULL, file);
    LS_AUTO_CAPTURE capture = {0};
    LS_TRY(ls_toolchain_run(&capture, job->toolchain, &command, site, error));
    if (ls_capture_succeeded(&capture)) return LS_OK;
    return ls_toolchain_fail(job->toolchain, job->file, &capture, error);
}

/* nasm */

void ls_flags_for_nasm(ls_words *out, const char *const *flags, const ls_toolchain *from) {
    (void)from;
    ls_words_add_flags(out, flags, LIST("-I", "-D", "-U"));
}

ls_status ls_compile_nasm(ls_build_site *site, const ls_compilation *job, ls_error *error) {
    /* Unlike cc, nasm does not look for an included file beside the one that names it. */
    LS_AUTO(char) *folder = ls_file_folder(job->file);
    LS_AUTO(char) *beside = folder ? ls_format("-I%s/", folder) : NULL;
    if (!beside) return ls_fail_memory(error);
    const char *format = has_flag(job->toolchain, "-f") ? NULL : "-felf64";
    return ls_compilation_run(site, job, LIST(beside, "-o", site->output, format), job->file,
                              error);
}

/* Rust */

static void add_rust_target(ls_words *out, const ls_toolchain *from) {
    const char *target = ls_toolchain_target(from);
    struct utsname host;
    if (!target || uname(&host) != 0 || ls_after(target, host.machine)) return;
    LS_AUTO(char) *flag = ls_format("--target=%.*s%s-unknown-linux-gnu", (int)strcspn(target, "-"),
                                    target, ls_after(target, "riscv") ? "gc" : "");
    ls_words_add(out, flag);
}

void ls_flags_for_rust(ls_words *out, const char *const *flags, const ls_toolchain *from) {
    if (!from) return;
    if (ls_toolchain_macro(from, "__OPTIMIZE__")) ls_words_add(out, "-Copt-level=3");
    for (; *flags; flags++) {
        const char *cpu = ls_after(*flags, "-march=");
        /* Other values are spelled differently by the two compilers. */
        if (!cpu || (strcmp(cpu, "native") != 0 && !ls_after(cpu, "x86-64"))) continue;
        LS_AUTO(char) *flag = ls_format("-Ctarget-cpu=%s", cpu);
        ls_words_add(out, flag);
    }
    add_rust_target(out, from);
}

/* The hook only speaks, so that the code may still catch its own panic. */
static const char rust_wrapper[] =
    "extern crate checked;\n"
    "#[no_mangle]\n"
    "pub extern \"C\" fn lockstep_watch_panics() {\n"
    "    std::panic::set_hook(Box::new(|info| {\n"
    "        let payload = info.payload();\n"
    "        let text = payload.downcast_ref::<&str>().copied()\n"
    "            .or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or(\"\");\n"
    "        if let Some(place) = info.location() { eprintln!(\"panicked at {}\", place); }\n"
    "        eprint!(\"" LS_LAST_WORDS_ESCAPE "panic" LS_LAST_WORDS_ESCAPE
    "{:.500}" LS_LAST_WORDS_ESCAPE "\", text);\n"
    "    }));\n"
    "}\n"
    "#[used]\n#[link_section = \".init_array\"]\n"
    "static START: extern \"C\" fn() = lockstep_watch_panics;\n";

ls_status ls_compile_rust(ls_build_site *site, const ls_compilation *job, ls_error *error) {
    LS_AUTO(char) *crate = ls_file_join(site->scratch, "libchecked.rlib");
    LS_AUTO(char) *wrapper = ls_file_join(site->scratch, "wrapper.rs");
    if (!crate || !wrapper) return ls_fail_memory(error);
    const char *edition = has_flag(job->toolchain, "--edition") ? NULL : "--edition=2021";
    /* Functions of the same name in two files must not get the same symbol. */
    const ls_digest name = ls_digest_bytes(job->file, strlen(job->file));
    LS_AUTO(char) *metadata = ls_format("-Cmetadata=%s", name.hex);
    if (!metadata) return ls_fail_memory(error);
    const char *const *as_crate = LIST("--crate-type=rlib", "--crate-name=checked", metadata,
                                       "-Cembed-bitcode=no", "-o", crate, edition);
    LS_TRY(ls_compilation_run(site, job, as_crate, job->file, error));
    LS_TRY(ls_file_write(wrapper, rust_wrapper, strlen(rust_wrapper), error));
    const char *const *as_archive = LIST("--crate-type=staticlib", "--crate-name=lockstep_side",
                                         "-L", site->scratch, "-o", site->output, edition);
    const ls_status status = ls_compilation_run(site, job, as_archive, wrapper, error);
    if (status != LS_E_BUILD) return status;
    /* A crate with a panic handler of its own goes without the standard library. */
    return ls_compilation_run(site, job,
                              LIST("--crate-type=staticlib", "--crate-name=checked",
                                   "-Cpanic=abort", "-o", site->output, edition),
                              job->file, error);
}
