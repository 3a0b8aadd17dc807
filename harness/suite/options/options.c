#include "suite/options/options.h"

#include "base/error.h"
#include "base/memory.h"
#include "suite/options/spelling.h"
#include <lockstep/compiled.h>
#include <lockstep/suite.h>
#include <string.h>

enum {
    CHECK = LS_FOR_CHECK,
    BUILDS = LS_FOR_CHECK | LS_FOR_BISECT | LS_FOR_REDUCE,
    CORPUS = LS_FOR_CHECK | LS_FOR_REDUCE,
    COMPARES = BUILDS | LS_FOR_DIFF,
    REPORTS = COMPARES | LS_FOR_MERGE | LS_OF_RUN,
};

// clang-format off
static const ls_option OPTIONS[LS_OPT_COUNT] = {
    [LS_OPT_FN] = {"--fn", "NAME", LS_FORM_TEXT, BUILDS,
        .help = "one function, built twice"},
    [LS_OPT_REF] = {"--ref", "PATH", LS_FORM_FILE, BUILDS,
        .help = "the reference: NAME (in FILE), file.c[:NAME], lib.so[:NAME], py:file.py:NAME, "
                "exec:COMMAND, expect:FILE or golden:DIR; in place of file.c, C++, Fortran, Rust, "
                "assembly, an object or a static library; NAME may be a sequence, as in "
                "init,update+,final"},
    [LS_OPT_CAND] = {"--cand", "PATH", LS_FORM_FILE, BUILDS | LS_MULTIPLIES,
        .help = "the candidate, in the same forms; NAME may be a pattern, as in 'add_*'"},
    [LS_OPT_SPLIT] = {"--split", "DIM=N", LS_FORM_TEXT, CHECK | LS_ADDS,
        .help = "run the candidate as N shards of a dimension"},
    [LS_OPT_NAME] = {"--name", "NAME", LS_FORM_TEXT, BUILDS,
        .help = "the check's name (default FILE:FUNCTION)"},

    [LS_OPT_REF_CC] = {"--ref-cc", "CMD", LS_FORM_TEXT, BUILDS,
        .help = "the reference's compiler (default '" LS_REFERENCE_CC "')"},
    [LS_OPT_CAND_CC] = {"--cand-cc", "CMD", LS_FORM_TEXT, BUILDS | LS_MULTIPLIES,
        .help = "the candidate's compiler (default '" LS_CANDIDATE_CC "')"},
    [LS_OPT_REF_BUILD] = {"--ref-build", "CMD", LS_FORM_TEXT, CORPUS,
        .help = "builds each FILE, in any language, into a program: 'mycc {src} -o {out}'"},
    [LS_OPT_CAND_BUILD] = {"--cand-build", "CMD", LS_FORM_TEXT, CORPUS,
        .help = "the same for the candidate, whose failure to build is a mismatch"},
    [LS_OPT_BUILD_TIMEOUT] = {"--build-timeout", "S", LS_FORM_DURATION, CORPUS,
        .help = "seconds for one run of a compiler (default 60 for those two, else 3600)"},
    [LS_OPT_PROJECT] = {"-p", "DIR", LS_FORM_FILE, BUILDS,
        .help = "a folder with compile_commands.json, which gives each file its flags, and the "
                "files that define what it calls"},
    [LS_OPT_INCLUDE] = {"-I", "DIR", LS_FORM_FILE, BUILDS | LS_ADDS,
        .help = "a folder of headers, for both builds"},
    [LS_OPT_FIRST_HEADER] = {"--include", "H", LS_FORM_FILE, BUILDS | LS_ADDS,
        .help = "a header to include first, for both builds"},
    [LS_OPT_DEFINE] = {"-D", "NAME[=VALUE]", LS_FORM_TEXT, BUILDS | LS_ADDS,
        .help = "a macro, for both builds"},
    [LS_OPT_LIBRARY] = {"-l", "NAME", LS_FORM_TEXT, BUILDS | LS_ADDS,
        .help = "a library to link, for both builds"},
    [LS_OPT_LIBRARY_FOLDER] = {"-L", "DIR", LS_FORM_FILE, BUILDS | LS_ADDS,
        .help = "a folder of libraries, for both builds"},
    [LS_OPT_WITH] = {"--with", "FILE", LS_FORM_FILE, BUILDS | LS_ADDS,
        .help = "a further source file, object or library, for both builds"},
    [LS_OPT_CAND_FROM] = {"--cand-from", "LIBRARY", LS_FORM_FILE, BUILDS | LS_ADDS,
        .help = "a built library for the candidate alone; the first holds a function that names no "
                "file"},
    [LS_OPT_REF_RUN] = {"--ref-run", "CMD", LS_FORM_TEXT, BUILDS,
        .help = "a prefix for running the reference, such as an emulator"},
    [LS_OPT_CAND_RUN] = {"--cand-run", "CMD", LS_FORM_TEXT, BUILDS,
        .help = "the same for the candidate"},
    [LS_OPT_STDIN] = {"--stdin", "FILE", LS_FORM_FILE, BUILDS,
        .help = "standard input for both programs; words after -- are their arguments"},
    [LS_OPT_PYTHON] = {"--python", "CMD", LS_FORM_FILE, CHECK,
        .help = "the interpreter for py: paths (default python3)"},

    [LS_OPT_HEADER] = {"--header", "H", LS_FORM_FILE, BUILDS,
        .help = "the header that declares a library's function"},
    [LS_OPT_SIGNATURE] = {"--signature", "PROTOTYPE", LS_FORM_TEXT, BUILDS,
        .help = "its C prototype, in place of a header"},
    [LS_OPT_ARG] = {"--arg", "SPEC", LS_FORM_TEXT, BUILDS | LS_ADDS,
        .help = "a parameter's direction, lengths and domain: 'a[m*k]', 'out c[m][n]', 'n=1..64', "
                "'idx[n]=0..m-1', 'mode=0|1|2'"},
    [LS_OPT_ALIAS] = {"--alias", "Y=X", LS_FORM_TEXT, BUILDS | LS_ADDS,
        .help = "also try calls in which both are one buffer"},
    [LS_OPT_ALIGN] = {"--align", "BYTES", LS_FORM_COUNT, BUILDS,
        .help = "the address of every buffer is a multiple of this"},
    [LS_OPT_FINITE] = {"--finite", NULL, LS_FORM_NONE, BUILDS | LS_OF_SEARCH,
        .help = "no NaN, infinity, or huge or tiny floats in the inputs"},
    [LS_OPT_SETUP] = {"--setup", "NAME", LS_FORM_TEXT, BUILDS,
        .help = "a function to call once on each side, before the first case"},
    [LS_OPT_PREPARE] = {"--prepare", "NAME", LS_FORM_FILE, BUILDS | LS_OF_SEARCH,
        .help = "a function that gets each drawn case first, to rewrite or discard it"},
    [LS_OPT_FIX] = {"--fix", "FILE", LS_FORM_FILE, BUILDS | LS_ADDS,
        .help = "the parameters that this file names have its values in every case"},

    [LS_OPT_RTOL] = {"--rtol", "R", LS_FORM_NUMBER, COMPARES,
        .help = "relative tolerance (default 1e-6)"},
    [LS_OPT_ATOL] = {"--atol", "A", LS_FORM_NUMBER, COMPARES,
        .help = "absolute tolerance (default 1e-8)"},
    [LS_OPT_ULP] = {"--ulp", "N", LS_FORM_WHOLE, COMPARES,
        .help = "tolerance in units in the last place"},
    [LS_OPT_EXACT] = {"--exact", NULL, LS_FORM_NONE, COMPARES,
        .help = "the same bits, but any NaN equals any NaN"},
    [LS_OPT_TOL] = {"--tol", "SPEC", LS_FORM_TEXT, COMPARES | LS_ADDS,
        .help = "'dtype' for PyTorch's tolerances, or 'PATTERN:rtol=R,atol=A' for some places"},
    [LS_OPT_IGNORE] = {"--ignore", "PATTERN", LS_FORM_TEXT, COMPARES | LS_ADDS,
        .help = "leave out the places that match"},
    [LS_OPT_ANY_DTYPE] = {"--any-dtype", NULL, LS_FORM_NONE, COMPARES,
        .help = "compare tensors of different dtypes by value"},
    [LS_OPT_ANY_KEY_ORDER] = {"--any-key-order", NULL, LS_FORM_NONE, CHECK,
        .help = "let the keys of dicts come in any order"},
    [LS_OPT_RAW] = {"--raw", "DTYPE", LS_FORM_TEXT, LS_FOR_DIFF,
        .help = "read bare dumps of such elements, as in --raw f32"},
    [LS_OPT_GLOBAL] = {"--global", "NAME", LS_FORM_TEXT, BUILDS | LS_ADDS,
        .help = "compare only this global (default: all non-static ones that both sides have)"},
    [LS_OPT_ERRNO] = {"--errno", NULL, LS_FORM_NONE, BUILDS,
        .help = "compare errno too"},
    [LS_OPT_SKIP_UNDEFINED] = {"--skip-undefined", NULL, LS_FORM_NONE, BUILDS,
        .help = "skip the cases and programs on which the reference has undefined behaviour"},
    [LS_OPT_TRACE] = {"--trace", NULL, LS_FORM_NONE, CHECK,
        .help = "compare intermediate values, and name the first step that differs"},
    [LS_OPT_THREADS] = {"--threads", "N", LS_FORM_COUNT, BUILDS,
        .help = "also call the candidate from N threads at once, on different cases"},

    [LS_OPT_BACKWARD] = {"--backward", "NAME", LS_FORM_TEXT, BUILDS,
        .help = "the candidate's backward pass"},
    [LS_OPT_REF_BACKWARD] = {"--ref-backward", "NAME", LS_FORM_TEXT, BUILDS,
        .help = "the reference's (default: central differences of the reference)"},
    [LS_OPT_LOSS] = {"--loss", "random|mean", LS_FORM_CHOICE, BUILDS,
        .help = "where output gradients come from (default random)"},
    [LS_OPT_GRAD] = {"--grad", "PATTERN", LS_FORM_TEXT, BUILDS | LS_ADDS,
        .help = "check the gradients of these inputs only (default: all that get one)"},

    [LS_OPT_CASES] = {"--cases", "N", LS_FORM_COUNT, BUILDS | LS_OF_SEARCH,
        .help = "try only this many cases (default: 1,000, then the deep search)"},
    [LS_OPT_TIME] = {"--time", "S", LS_FORM_DURATION, BUILDS | LS_OF_SEARCH,
        .help = "seconds after which a check starts no new case, or reduce stops"},
    [LS_OPT_EXHAUSTIVE] = {"--exhaustive", NULL, LS_FORM_NONE, BUILDS | LS_OF_SEARCH,
        .help = "try every input, where there are at most 2^32 (the default up to 2^16)"},
    [LS_OPT_SEED] = {"--seed", "N", LS_FORM_SEED, BUILDS,
        .help = "seeds the cases (default 0)"},
    [LS_OPT_TIMEOUT] = {"--timeout", "S", LS_FORM_DURATION, BUILDS,
        .help = "seconds for one call (default 2)"},
    [LS_OPT_SHRINK_TIME] = {"--shrink-time", "S", LS_FORM_NUMBER, BUILDS | LS_OF_SEARCH,
        .help = "seconds of computing to shrink a failure; 0 turns that off (default 5)"},
    [LS_OPT_INPUT] = {"--input", "FILE|DIR", LS_FORM_FILE, BUILDS | LS_ADDS | LS_OF_SEARCH,
        .help = "recorded cases, as one more source"},
    [LS_OPT_BATCH] = {"--batch", "N", LS_FORM_COUNT, BUILDS | LS_OF_SEARCH,
        .help = "join N recorded cases along their first dimension"},
    [LS_OPT_KEEP_LAST] = {"--keep-last", NULL, LS_FORM_NONE, BUILDS | LS_OF_SEARCH,
        .help = "keep a short last batch"},
    [LS_OPT_MIX] = {"--mix", "STRATEGY", LS_FORM_TEXT, BUILDS | LS_OF_SEARCH,
        .help = "how sources take turns: round-robin[:START] (the default), constant[:INDEX], "
                "random, size-proportional or ratios:A,B,..."},
    [LS_OPT_WARMUP] = {"--warmup", "SHARE", LS_FORM_SHARE, BUILDS | LS_OF_SEARCH,
        .help = "the share of the cases over which sizes rise (default 0.25)"},
    [LS_OPT_REPLAY] = {"--replay", "FILE", LS_FORM_FILE, BUILDS | LS_OF_RUN,
        .help = "run a saved failure, in the check that it belongs to"},

    [LS_OPT_JOBS] = {"--jobs", "N", LS_FORM_COUNT, COMPARES | LS_OF_RUN,
        .help = "how many cores to use (default: all)", .short_name = "-j"},
    [LS_OPT_SHARD] = {"--shard", "I/N", LS_FORM_SHARD, CHECK | LS_OF_RUN,
        .help = "run the Ith of N shares of the checks, counting from 1"},
    [LS_OPT_LIST] = {"--list", NULL, LS_FORM_NONE, CHECK | LS_OF_RUN,
        .help = "print the names of the checks, and run none"},
    [LS_OPT_FILTER] = {"--filter", "PATTERN", LS_FORM_TEXT, BUILDS | LS_ADDS | LS_OF_RUN,
        .help = "keep the checks whose name or file matches: a name, a part of one, or a glob"},
    [LS_OPT_FAIL_FAST] = {"--fail-fast", NULL, LS_FORM_NONE, CHECK | LS_OF_RUN,
        .help = "skip the checks after the first that fails"},
    [LS_OPT_STRICT] = {"--strict", NULL, LS_FORM_NONE, COMPARES | LS_FOR_MERGE | LS_OF_SEARCH,
        .help = "count a pass that has a warning as \"could not tell\""},
    [LS_OPT_XFAIL] = {"--xfail", "REASON", LS_FORM_TEXT, CHECK | LS_OF_SEARCH,
        .help = "a known mismatch: it fails the run once it passes"},
    [LS_OPT_REQUIRES] = {"--requires", "FEATURE", LS_FORM_TEXT, BUILDS | LS_ADDS,
        .help = "skip the check on a CPU without this feature, such as avx512f"},

    [LS_OPT_OUT] = {"--out", "DIR", LS_FORM_FILE, BUILDS | LS_OF_RUN,
        .help = "where failures and builds are kept (default .lockstep)"},
    [LS_OPT_NO_CACHE] = {"--no-cache", NULL, LS_FORM_NONE, BUILDS | LS_OF_RUN,
        .help = "build afresh, using nothing that an earlier run built"},
    [LS_OPT_OUTPUT] = {"--output", "FILE", LS_FORM_FILE, LS_FOR_REDUCE | LS_OF_RUN,
        .help = "where the small program goes (default reduced-FILE)", .short_name = "-o"},
    [LS_OPT_EMIT_TEST] = {"--emit-test", "FILE.c", LS_FORM_FILE, CHECK | LS_OF_RUN,
        .help = "write each failure as a Criterion regression test"},
    [LS_OPT_RECORD] = {"--record", "DIR", LS_FORM_FILE, CHECK | LS_OF_SEARCH,
        .help = "store the reference's inputs and outcomes, for --ref golden:DIR"},
    [LS_OPT_BENCH] = {"--bench", NULL, LS_FORM_NONE, CHECK | LS_OF_SEARCH,
        .help = "time each passing candidate against the reference"},
    [LS_OPT_MAX_MISMATCHES] = {"--max-mismatches", "N", LS_FORM_COUNT, COMPARES,
        .help = "how many places a check reports (default 100)"},
    [LS_OPT_JSON] = {"--json", "FILE", LS_FORM_FILE, REPORTS,
        .help = "write a JSON report; - is standard output, in place of the text"},
    [LS_OPT_JUNIT] = {"--junit", "FILE", LS_FORM_FILE, REPORTS,
        .help = "write a JUnit report"},
    [LS_OPT_HTML] = {"--html", "FILE", LS_FORM_FILE, REPORTS,
        .help = "write a self-contained HTML page"},
    [LS_OPT_DOT] = {"--dot", "FILE", LS_FORM_FILE, REPORTS,
        .help = "write the graph of steps for Graphviz; implies --trace"},
    [LS_OPT_COLOR] = {"--color", "auto|always|never", LS_FORM_CHOICE, REPORTS,
        .help = "default auto: on a terminal, unless NO_COLOR is set"},
    [LS_OPT_HELP] = {"--help", NULL, LS_FORM_NONE, REPORTS,
        .help = "print this help", .short_name = "-h"},

    [LS_OPT_FILE] = {"FILE", "FILE", LS_FORM_FILE, .traits = COMPARES | LS_FOR_MERGE | LS_ADDS},
    [LS_OPT_PROGRAM_ARG] = {"--", "WORD", LS_FORM_WORD, .traits = BUILDS | LS_ADDS},
};
// clang-format on

/* Each heading of --help stands at the first of its options. */
static const char *const HEADINGS[LS_OPT_COUNT] = {
    [LS_OPT_FN] = "The two sides",   [LS_OPT_REF_CC] = "Building and running",
    [LS_OPT_HEADER] = "Arguments",   [LS_OPT_RTOL] = "Comparing",
    [LS_OPT_BACKWARD] = "Gradients", [LS_OPT_CASES] = "Cases",
    [LS_OPT_JOBS] = "The run",       [LS_OPT_OUT] = "Output",
};

static const struct {
    const char *name;
    unsigned bit;
} COMMANDS[] = {{"check", LS_FOR_CHECK},
                {"diff", LS_FOR_DIFF},
                {"bisect", LS_FOR_BISECT},
                {"reduce", LS_FOR_REDUCE},
                {"merge", LS_FOR_MERGE}};

const ls_option *ls_option_at(ls_option_id id) { return &OPTIONS[id]; }

ls_status ls_command_find(unsigned *out, const char *command, ls_error *error) {
    ls_nearest nearest = {.wanted = command};
    for (size_t i = 0; i < LS_LENGTH_OF(COMMANDS); i++) {
        *out = COMMANDS[i].bit;
        if (strcmp(COMMANDS[i].name, command) == 0) return LS_OK;
        ls_nearest_offer(&nearest, COMMANDS[i].name);
    }
    return ls_fail_unknown(error, "command", &nearest);
}

ls_status ls_option_find(ls_option_id *out, const char *name, unsigned commands, ls_error *error) {
    ls_nearest nearest = {.wanted = name};
    for (ls_option_id id = 0; id < LS_OPT_COUNT; id++) {
        const ls_option *option = &OPTIONS[id];
        *out = id;
        if (strcmp(option->name, name) == 0 ||
            (option->short_name && strcmp(option->short_name, name) == 0)) {
            if (option->traits & commands) return LS_OK;
            return ls_fail(error, LS_E_ARGUMENT, "%s is not an option of this command", name);
        }
        if (option->help && option->name[1] == '-' && (option->traits & commands))
            ls_nearest_offer(&nearest, option->name);
    }
    return ls_fail_unknown(error, "option", &nearest);
}

enum { HELP_COLUMN = 26, HELP_WIDTH = 80 };

/* Continues a line that is `column` wide so far. */
static void add_wrapped(ls_text *text, size_t column, const char *words) {
    for (bool first = true; *words; first = false) {
        const size_t length = strcspn(words, " ");
        if (first ? column + 2 > HELP_COLUMN : column + 1 + length > HELP_WIDTH) {
            ls_text_add(text, "\n");
            column = 0;
        }
        const size_t gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        ls_text_printf(text, "%*s%.*s", (int)gap, "", (int)length, words);
        column += gap + length;
        words += length + strspn(words + length, " ");
    }
    ls_text_add(text, "\n");
}

static void add_help(ls_text *text, const ls_option *option) {
    const size_t start = text->length;
    ls_text_add(text, "  ");
    if (option->short_name) ls_text_printf(text, "%s, ", option->short_name);
    ls_text_add(text, option->name);
    if (option->argument) ls_text_printf(text, " %s", option->argument);
    LS_AUTO(char) *help = ls_format("%s%s", option->help,
                                    option->traits & LS_MULTIPLIES ? "; repeat for one check each"
                                    : option->traits & LS_ADDS     ? "; may repeat"
                                                                   : "");
    if (help)
        add_wrapped(text, text->length - start, help);
    else
        text->failed = true;
}

ls_status ls_job_help(char **out, const char *command, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !command) return ls_fail(error, LS_E_ARGUMENT, "ls_job_help: NULL argument");
    unsigned bit;
    LS_TRY(ls_command_find(&bit, command, error));
    ls_text text = {0};
    const char *heading = NULL;
    for (ls_option_id id = 0; id < LS_OPT_FILE; id++) {
        if (HEADINGS[id]) heading = HEADINGS[id];
        if (!(OPTIONS[id].traits & bit)) continue;
        if (heading) ls_text_printf(&text, "\n%s:\n", heading);
        heading = NULL;
        add_help(&text, &OPTIONS[id]);
    }
    *out = ls_text_take(&text);
    return *out ? LS_OK : ls_fail_memory(error);
}
