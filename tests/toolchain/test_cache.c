/* When builds are reused, and when they must not be. */
#include "path/compiled_rig.h"

#include "base/file.h"
#include "base/process.h"
#include "toolchain/cache.h"
#include "toolchain/reads/depfile.h"
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(cache, .init = set_up_rig, .fini = tear_down_rig);

static uint64_t builds(void) { return ls_cache_builds(rig.options.cache); }

static int64_t reload_and_run(void) {
    assert_ok(try_file("kernel.c", "f", &error));
    return int_of(NO_ARGS);
}

static void run_command(const char *const *argv) {
    LS_AUTO_CAPTURE capture = {0};
    assert_ok(ls_process_run(&capture, &(ls_command){.argv = argv}, &error));
    cr_assert(ls_capture_succeeded(&capture), "%s", ls_text_string(&capture.err));
}

Test(cache, two_functions_of_a_file_share_a_build_until_it_is_cleared) {
    load("int f(void) { return 1; } int g(void) { return 2; }");
    assert_ok(try_file("kernel.c", "g", &error));
    cr_assert_eq(int_of(NO_ARGS), 2);
    cr_assert_eq(builds(), 1);
    write_text("cache/mine.txt", "kept");
    assert_ok(ls_cache_clear(rig.options.cache, &error));
    cr_assert_eq(reload_and_run(), 1);
    cr_assert_eq(builds(), 2);
    cr_assert_eq(access("cache/mine.txt", F_OK), 0);
}

Test(cache, follows_the_contents_of_headers_and_the_command) {
    write_text("my headers/n.h", "#define N 1\n");
    rig.options.flags = WORDS("-Imy headers", "-DM=0");
    load("#include <n.h>\nint f(void) { return N + M; }");
    write_text("my headers/n.h", "#define N 2\n");
    cr_assert_eq(reload_and_run(), 2);
    write_text("my headers/n.h", "#define N 1\n");
    cr_assert_eq(reload_and_run(), 1);
    cr_assert_eq(builds(), 2);
    rig.options.flags = WORDS("-Imy headers", "-DM=5");
    cr_assert_eq(reload_and_run(), 6);
}

Test(cache, follows_further_sources_and_static_libraries) {
    static const int64_t results[] = {11, 21, 22};
    write_text("kernel.c", "int g(void), h(void);\nint f(void) { return 10 * g() + h(); }");
    static const char *const with[] = {"g.c", NULL}, *const flags[] = {"-L.", "-lh", NULL};
    rig.options.with = with;
    rig.options.flags = flags;
    for (int step = 0; step < 3; step++) {
        write_text("g.c", step < 1 ? "int g(void) { return 1; }" : "int g(void) { return 2; }");
        write_text("h.c", step < 2 ? "int h(void) { return 1; }" : "int h(void) { return 2; }");
        run_command(WORDS("cc", "-c", "-fPIC", "h.c"));
        run_command(WORDS("ar", "rcs", "libh.a", "h.o"));
        cr_assert_eq(reload_and_run(), results[step]);
    }
}

Test(cache, follows_the_version_of_a_compiler_behind_a_script) {
    write_text("wrapper", "#!/bin/sh\n[ \"$1\" = --version ] && exec cat version\n"
                          "exec cc -DN=$(cat version) \"$@\"\n");
    cr_assert_eq(chmod("wrapper", S_IRWXU), 0);
    rig.options.compiler = "./wrapper";
    write_text("version", "1");
    load("int f(void) { return N; }");
    write_text("version", "2");
    cr_assert_eq(reload_and_run(), 2);
}

Test(cache, damaged_entries_are_made_again) {
    load("int f(void) { return 1; }");
    close_path();
    LS_AUTO_WORDS files = {0};
    assert_ok(ls_folder_list(&files, "cache", true, &error));
    for (size_t i = 0; i < files.count; i++) {
        LS_AUTO(char) *file = ls_file_join("cache", files.items[i]);
        cr_assert_eq(truncate(file, 9), 0);
        cr_assert_eq(reload_and_run(), 1);
        close_path();
    }
    cr_assert_gt(builds(), 1);
}

Test(cache, a_run_that_is_killed_while_it_builds_leaves_nothing_in_the_way) {
    write_text("wrapper",
               "#!/bin/sh\n[ \"$1\" != --version ] && [ -p started ] && echo >started && "
               "sleep 600\nexec cc \"$@\"\n");
    cr_assert(chmod("wrapper", S_IRWXU) == 0 && mkfifo("started", S_IRWXU) == 0);
    rig.options.compiler = "./wrapper";
    write_text("kernel.c", "int f(void) { return 3; }");
    const pid_t victim = fork();
    if (victim == 0) _exit(try_file("kernel.c", "f", NULL));
    LS_AUTO_TEXT line = {0};
    assert_ok(ls_file_read(&line, "started", 1, &error));
    cr_assert(kill(victim, SIGKILL) == 0 && waitpid(victim, NULL, 0) == victim);
    cr_assert_eq(unlink("started"), 0);
    cr_assert_eq(reload_and_run(), 3);
    LS_AUTO_WORDS files = {0};
    assert_ok(ls_folder_list(&files, "cache", true, &error));
    for (size_t i = 0; i < files.count; i++) cr_assert_not(contains(files.items[i], ".work"));
}

static void *build_and_run(void *outcome) {
    LS_AUTO(ls_path) *path = NULL;
    LS_AUTO(ls_value) *call = NO_ARGS;
    if (ls_path_source(&path, "kernel.c", "f", &rig.options, NULL) == LS_OK)
        ls_path_run(outcome, path, call, PATIENT_SECONDS, NULL);
    return NULL;
}

Test(cache, threads_that_ask_at_once_make_one_build) {
    enum { THREADS = 6 };
    write_text("kernel.c", "int f(void) { return 8; }");
    pthread_t threads[THREADS];
    ls_outcome *outcomes[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, build_and_run, &outcomes[i]);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        cr_assert_eq(ls_as_int(ls_outcome_result(outcomes[i])), 8);
        ls_outcome_free(outcomes[i]);
    }
    cr_assert_eq(builds(), 1);
}

static void reopen_cache(uint64_t limit) {
    close_path();
    ls_cache_free(rig.options.cache);
    assert_ok(ls_cache_open(&rig.options.cache, "cache", &error));
    rig.options.cache->limit = limit;
}

static size_t count_stored(const char *extension) {
    LS_AUTO_WORDS files = {0};
    assert_ok(ls_folder_list(&files, "cache", true, &error));
    size_t count = 0;
    for (size_t i = 0; i < files.count; i++)
        count += ls_file_has_extension(files.items[i], extension);
    return count;
}

Test(cache, is_trimmed_to_its_limit_only_by_the_last_to_use_it) {
    load("int f(void) { return 1; }");
    ls_cache *const first = LS_TAKE(rig.options.cache);
    ls_path *const first_path = LS_TAKE(rig.path);
    ls_session_close(LS_TAKE(rig.session));
    first->limit = 0;
    reopen_cache(0);
    load("int f(void) { return 2; }");
    reopen_cache(0);
    cr_assert_eq(count_stored(".so"), 2);
    ls_path_free(first_path);
    ls_cache_free(first);
    cr_assert_eq(count_stored(".so"), 0);
}

Test(cache, trimming_takes_what_was_used_longest_ago) {
    enum { SIZE = 4 << 20 };
    static const char *const kernels[] = {
        "const char big[4 << 20] = {1}; int f(void) { return 1; }",
        "const char big[4 << 20] = {1}; int f(void) { return 2; }"};
    rig.options.cache->limit = SIZE + SIZE / 2;
    load(kernels[0]);
    load(kernels[1]);
    load(kernels[0]);
    reopen_cache(UINT64_MAX);
    cr_assert_eq(count_stored(".so"), 1);
    load(kernels[0]);
    cr_assert_eq(builds(), 0);
}

Test(cache, keeps_no_build_that_a_later_run_cannot_use) {
    load("int f(void) { return sizeof __DATE__; }");
    reopen_cache(UINT64_MAX);
    cr_assert_eq(count_stored(".so"), 0);
}

Test(cache, reads_the_escapes_of_a_make_rule) {
    LS_AUTO_WORDS names = {0};
    ls_depfile_read(&names, "output: a\\ b.c \\\n c\\#$$.h\nc.h:\n");
    cr_assert_eq(names.count, 2);
    cr_assert_str_eq(names.items[0], "a b.c");
    cr_assert_str_eq(names.items[1], "c#$.h");
}

Test(cache, one_run_reads_a_file_once_for_each_set_of_flags) {
    rig.options.cache->is_for_one_run = true;
    load("#ifndef N\n#define N 1\n#endif\nint f(void) { return N; } int g(void) { return 2; }");
    write_text("kernel.c", "int f(void) { return N + 10; }");
    assert_ok(try_file("kernel.c", "g", &error));
    cr_assert_eq(int_of(NO_ARGS), 2);
    rig.options.flags = WORDS("-DN=3");
    cr_assert_eq(reload_and_run(), 13);
    cr_assert_eq(builds(), 2);
}

Test(cache, static_functions_share_a_build_only_where_that_cannot_change_their_code) {
    const char *const compilers[] = {"gcc -O0", "gcc -O2"};
    const uint64_t builds_so_far[] = {1, 3};
    for (size_t i = 0; i < LS_LENGTH_OF(compilers); i++) {
        rig.options.compiler = compilers[i];
        load("static int f(void) { return 1; } static int g(void) { return f() + 1; }");
        assert_ok(try_file("kernel.c", "g", &error));
        cr_assert_eq(int_of(NO_ARGS), 2);
        cr_assert_eq(builds(), builds_so_far[i]);
    }
}
