/* The candidate: C with one temporary for each step, which fixes the order of evaluation. */
#include "language.h"

static const char prelude[] = "#include <errno.h>\n"
                              "#include <stdint.h>\n"
                              "int32_t total;\n"
                              "static int32_t divide(int64_t a, int64_t b) {\n"
                              "    if (b == 0) { errno = EDOM; return 0; }\n"
                              "    return a / b - (a % b != 0 && (a < 0) != (b < 0));\n"
                              "}\n";

static const char *const places[VARIABLES] = {"x", "y", "cell[0]", "total"};

typedef struct emitter {
    FILE *out;
    int temporaries;
} emitter;

static void declare_fields(FILE *out, const node *record) {
    for (const node *field = record->fields; field; field = field->next) {
        fputs(field->kind == RECORD ? "struct { " : "int32_t", out);
        if (field->kind == RECORD) declare_fields(out, field);
        fprintf(out, "%s %s; ", field->kind == RECORD ? "}" : "", field->name);
    }
}

/* Returns the number of the temporary that holds the value. */
static int compute(emitter *e, const node *expression) {
    const int left = expression->left ? compute(e, expression->left) : 0;
    const int right = expression->right ? compute(e, expression->right) : 0;
    fprintf(e->out, "    const int32_t t%d = ", ++e->temporaries);
    if (expression->kind == NUMBER)
        fprintf(e->out, "%d;\n", expression->number);
    else if (expression->kind == LOAD)
        fprintf(e->out, "%s;\n", places[expression->target]);
    else if (expression->kind == STORE)
        fprintf(e->out, "%s = t%d;\n", places[expression->target], right);
    else if (expression->symbol == '/')
        fprintf(e->out, "divide(t%d, t%d);\n", left, right);
    else
        fprintf(e->out, "(uint32_t)t%d %c t%d;\n", left, expression->symbol, right);
    return e->temporaries;
}

static void fill_fields(emitter *e, const node *record, const char *place) {
    for (const node *field = record->fields; field; field = field->next) {
        char member[MAX_NODES * sizeof field->name];
        snprintf(member, sizeof member, "%s.%s", place, field->name);
        if (field->kind == RECORD)
            fill_fields(e, field, member);
        else
            fprintf(e->out, "    %s = t%d;\n", member, compute(e, field));
    }
}

void translate(FILE *out, const node *record) {
    fprintf(out, "%sstruct result { ", prelude);
    declare_fields(out, record);
    fputs("};\nstruct result run(int32_t x, int32_t y, int32_t cell[1]) {\n", out);
    fputs("    struct result result;\n", out);
    fill_fields(&(emitter){.out = out}, record, "result");
    fputs("    return result;\n}\n", out);
}
