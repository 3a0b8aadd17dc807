/* The language as a command, for checking a corpus of programs.
 *
 *     example_language run FILE          interprets the program, and prints what it gives
 *     example_language build FILE OUT    translates it, and has cc make a program that prints the
 * same */
#include "language.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_PROGRAM = 4096 };

/* The values of x, y and cell on which each program runs. */
static const int32_t inputs[][CELL + 1] = {{7, 2, 5}, {-7, 2, 0}, {INT32_MAX, -1, 3}, {1, 0, -4}};
enum { INPUTS = sizeof inputs / sizeof inputs[0] };

static void print_fields(const node *record, int32_t variables[VARIABLES]) {
    for (const node *field = record->fields; field; field = field->next) {
        if (field->kind == RECORD)
            print_fields(field, variables);
        else
            printf("%s %" PRId32 "\n", field->name, evaluate(field, variables));
    }
}

static int run(const node *record) {
    int32_t variables[VARIABLES] = {0};
    for (size_t i = 0; i < INPUTS; i++) {
        memcpy(variables, inputs[i], sizeof inputs[i]);
        print_fields(record, variables);
    }
    return EXIT_SUCCESS;
}

static void write_printing(FILE *out, const node *record, const char *place) {
    for (const node *field = record->fields; field; field = field->next) {
        char member[MAX_NODES * sizeof field->name];
        if (snprintf(member, sizeof member, "%s.%s", place, field->name) < 0) return;
        if (field->kind == RECORD)
            write_printing(out, field, member);
        else
            fprintf(out, "    printf(\"%s %%d\\n\", %s);\n", field->name, member);
    }
}

static int build(const node *record, const char *product) {
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%s.c", product);
    FILE *out = fopen(file, "w");
    if (!out) return perror(file), EXIT_FAILURE;
    translate(out, record);
    fputs("#include <stdio.h>\nint main(void) {\n    struct result result;\n", out);
    for (size_t i = 0; i < INPUTS; i++) {
        fprintf(out, "    result = run(%" PRId32 ", %" PRId32 ", (int32_t[]){%" PRId32 "});\n",
                inputs[i][X], inputs[i][Y], inputs[i][CELL]);
        write_printing(out, record, "result");
    }
    fputs("}\n", out);
    if (fclose(out) == 0) execlp("cc", "cc", "-O2", file, "-o", product, (char *)NULL);
    return perror(file), EXIT_FAILURE;
}

int main(int count, char **words) {
    const bool runs = count == 3 && strcmp(words[1], "run") == 0;
    if (!runs && !(count == 4 && strcmp(words[1], "build") == 0)) {
        fprintf(stderr, "usage: %s run FILE | build FILE OUT\n", words[0]);
        return EXIT_FAILURE;
    }
    char text[LONGEST_PROGRAM] = {0};
    FILE *in = fopen(words[2], "r");
    if (!in) return perror(words[2]), EXIT_FAILURE;
    for (size_t length = 0;
         fgets(text + length, (int)(sizeof text - length), in) && length + 1 < sizeof text;) {
        text[strcspn(text, "#\n")] = '\0';
        length = strlen(text);
    }
    fclose(in);
    program parsed;
    if (parse(&parsed, text)) return runs ? run(parsed.record) : build(parsed.record, words[3]);
    fprintf(stderr, "%s: error: expected %s at column %zu\n", words[2], parsed.expected,
            parsed.column);
    return EXIT_FAILURE;
}
