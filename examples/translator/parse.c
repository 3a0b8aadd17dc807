#include "language.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    program *out;
    const char *text, *at;
    size_t used;
} parser;

/* Keeps the first error. Parsing then runs out, because accept() takes nothing more. */
static void fail(parser *p, const char *expected) {
    if (p->out->expected) return;
    p->out->expected = expected;
    p->out->column = (size_t)(p->at - p->text) + 1;
}

static char peek(parser *p) {
    p->at += strspn(p->at, " \n");
    return *p->at;
}

static bool accept(parser *p, const char *token) {
    if (p->out->expected || !peek(p) || strncmp(p->at, token, strlen(token)) != 0) return false;
    p->at += strlen(token);
    return true;
}

static void expect(parser *p, const char *token) {
    if (!accept(p, token)) fail(p, token);
}

static node *add(parser *p, node made) {
    if (p->used == MAX_NODES - 1) fail(p, "a shorter program");
    node *slot = &p->out->nodes[p->out->expected ? p->used : p->used++];
    *slot = made;
    return slot;
}

static node *sum(parser *p);

static node *operand(parser *p) {
    static const char *const names[VARIABLES] = {"x", "y", "cell", "total"};
    for (variable v = X; v < VARIABLES; v++) {
        if (!accept(p, names[v])) continue;
        if (!accept(p, "=")) return add(p, (node){LOAD, .target = v});
        return add(p, (node){STORE, .target = v, .right = sum(p)});
    }
    if (accept(p, "(")) {
        node *inner = sum(p);
        expect(p, ")");
        return inner;
    }
    if (!isdigit((unsigned char)peek(p))) fail(p, "an operand");
    char *end;
    const long long number = strtoll(p->at, &end, 10);
    if (number > INT32_MAX) fail(p, "a smaller number");
    p->at = end;
    return add(p, (node){NUMBER, .number = (int32_t)number});
}

/* Parts joined by either of two operators, from left to right. */
static node *chain(parser *p, node *(*part)(parser *), const char *one, const char *other) {
    node *left = part(p);
    while (accept(p, one) || accept(p, other)) {
        const char symbol = p->at[-1];
        left = add(p, (node){OPERATION, .symbol = symbol, .left = left, .right = part(p)});
    }
    return left;
}

static node *product(parser *p) { return chain(p, operand, "*", "/"); }

static node *sum(parser *p) { return chain(p, product, "+", "-"); }

static node *record(parser *p) {
    node *made = add(p, (node){.kind = RECORD});
    const node **link = &made->fields;
    expect(p, "{");
    do {
        const size_t length = peek(p) ? strspn(p->at, "abcdefghijklmnopqrstuvwxyz_") : 0;
        if (length == 0 || length > MAX_NAME) fail(p, "a short name");
        if (p->out->expected) break;
        const char *name = p->at;
        p->at += length;
        expect(p, ":");
        node *field = peek(p) == '{' ? record(p) : sum(p);
        memcpy(field->name, name, length);
        *link = field;
        link = &field->next;
    } while (accept(p, ","));
    expect(p, "}");
    return made;
}

bool parse(program *out, const char *text) {
    parser p = {.out = out, .text = text, .at = text};
    out->expected = NULL;
    out->record = record(&p);
    if (peek(&p)) fail(&p, "the end");
    return !out->expected;
}
