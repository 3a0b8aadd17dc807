/* lockstep-parse: reads C declarations with libclang. protocol.h has its command line. */
#include "worker/parse/parse.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MODE = 1, SOURCE, WANTED, FIRST_FLAG };
enum { MAX_ERRORS_SHOWN = 8, ROOM_FOR_OWN_FLAGS = 16 };

#define TEXT_NAME "lockstep-input.c"
/* Where gcc keeps the headers that clang may lack, such as omp.h. */
#define GCC_HEADERS "/usr/lib/gcc/*/*/include"

static const char *const own_flags[] = {
    "-xc",
    "-w",
    "-ferror-limit=0",
    "-fno-builtin",
#if defined(__x86_64__) && CINDEX_VERSION_MINOR <= 62
    /* Until clang 15, x86 has _Float16 only with AVX512-FP16, whose flag would change the
     * feature macros. __fp16 has the same layout. */
    "-D_Float16=__fp16",
    "-Xclang",
    "-fallow-half-arguments-and-returns",
    /* And it crashes on __bf16, which the headers of newer compilers use. */
    ("-D__bf16=" LS_BF16_STAND_IN),
#endif
};

static bool names_machine(const char *flag) {
    return strncmp(flag, "-m", strlen("-m")) == 0 ||
           strncmp(flag, "--target=", strlen("--target=")) == 0;
}

static bool is_cxx(int argc, char **argv) {
    for (int i = FIRST_FLAG; i < argc; i++)
        if (strcmp(argv[i], LS_PARSE_CXX) == 0) return true;
    return false;
}

static CXTranslationUnit parse(CXIndex index, int argc, char **argv, bool with_machine_flags) {
    const char **flags = ls_allocate(((size_t)argc + ROOM_FOR_OWN_FLAGS) * sizeof *flags);
    memcpy(flags, own_flags, sizeof own_flags);
    int count = sizeof own_flags / sizeof *own_flags;
    for (int i = FIRST_FLAG; i < argc; i++)
        if (with_machine_flags || !names_machine(argv[i])) flags[count++] = argv[i];
    const bool is_text = strcmp(argv[MODE], LS_PARSE_TEXT) == 0;
    glob_t folders = {0};
    if (is_text && glob(GCC_HEADERS, 0, NULL, &folders) == 0) {
        flags[count++] = "-idirafter";
        flags[count++] = folders.gl_pathv[folders.gl_pathc - 1];
    }

    struct CXUnsavedFile text = {TEXT_NAME, argv[SOURCE], strlen(argv[SOURCE])};
    /* It may take the body of a function to make the instance of a template that it is given. */
    const unsigned options =
        is_cxx(argc, argv) ? CXTranslationUnit_KeepGoing : CXTranslationUnit_SkipFunctionBodies;
    CXTranslationUnit unit = clang_parseTranslationUnit(index, is_text ? TEXT_NAME : argv[SOURCE],
                                                        flags, count, &text, is_text, options);
    globfree(&folders);
    free(flags);
    return unit;
}

/* After one of these, libclang skips ahead. After any other, it marks what it could not read. */
static bool is_about_syntax(CXDiagnostic diagnostic) {
    char *category = ls_take_string(clang_getDiagnosticCategoryText(diagnostic));
    const bool found = strcmp(category, "Parse Issue") == 0;
    free(category);
    return found;
}

/* Errors without a place are about flags that only gcc knows, and those in system headers are
 * about its extensions. A type that they spoil is refused where it is used. */
static bool matters(CXDiagnostic diagnostic, bool is_valid) {
    const enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
    const CXSourceLocation place = clang_getDiagnosticLocation(diagnostic);
    if (severity != CXDiagnostic_Error) return severity == CXDiagnostic_Fatal;
    return !clang_equalLocations(place, clang_getNullLocation()) &&
           !clang_Location_isInSystemHeader(place) && (!is_valid || is_about_syntax(diagnostic));
}

static void print_error(CXDiagnostic diagnostic) {
    CXString file;
    unsigned line = 0, column = 0;
    clang_getPresumedLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, &column);
    char *name = ls_take_string(file);
    char *message = ls_take_string(clang_getDiagnosticSpelling(diagnostic));
    if (*name && strcmp(name, TEXT_NAME) != 0 && strcmp(name, "<stdin>") != 0)
        fprintf(stderr, "%s:%u:%u: ", name, line, column);
    fprintf(stderr, "error: %s\n", message);
    free(name);
    free(message);
}

static bool print_errors(CXTranslationUnit unit, bool is_valid) {
    CXDiagnosticSet diagnostics = clang_getDiagnosticSetFromTU(unit);
    int shown = 0;
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(diagnostics); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(diagnostics, i);
        if (matters(diagnostic, is_valid) && shown++ < MAX_ERRORS_SHOWN) print_error(diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
    return shown > 0;
}

int main(int argc, char **argv) {
    if (argc < FIRST_FLAG) {
        fputs("usage: lockstep-parse file|valid-file|text SOURCE WANTED [CLANG FLAG]...\n", stderr);
        return EXIT_FAILURE;
    }
    cJSON_InitHooks(&(cJSON_Hooks){ls_allocate, free});
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = parse(index, argc, argv, true);
    /* gcc knows machines that libclang does not. */
    if (!unit) unit = parse(index, argc, argv, false);
    if (!unit) {
        fputs("error: libclang cannot read the source with these flags\n", stderr);
        return EXIT_FAILURE;
    }
    if (!is_cxx(argc, argv) && print_errors(unit, strcmp(argv[MODE], LS_PARSE_VALID_FILE) == 0))
        return EXIT_FAILURE;

    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", LS_PARSE_FORMAT);
    ls_add_declarations(root, index, unit, argv[WANTED], is_cxx(argc, argv));
    ls_add_type_table(root, unit);
    /* The unit is left to the system, which is quicker than taking it apart. */
    const bool written = puts(ls_checked(cJSON_PrintUnformatted(root))) >= 0 && fflush(stdout) == 0;
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
