/* The code under test: a small expression language, its interpreter and its translator to C.
 *
 *     {sum: total = total + x, parts: {half: x / 2, old: cell, new: cell = x * y}}
 *
 * A program is a record, whose fields are expressions or further records. Integers have 32 bits and
 * wrap, operands are evaluated from left to right, and division rounds down. Dividing by zero gives
 * 0 and sets errno to EDOM. */
#ifndef LANGUAGE_H
#define LANGUAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* x and y are passed by value and cell by reference; total is a global. */
typedef enum variable { X, Y, CELL, TOTAL, VARIABLES } variable;

typedef enum node_kind { NUMBER, LOAD, STORE, OPERATION, RECORD } node_kind;

enum { MAX_NAME = 15, MAX_NODES = 256 };

typedef struct node {
    node_kind kind;
    int32_t number;
    variable target;                 /* Of a load or store. */
    char symbol;                     /* Of an operation: + - * or /. */
    const struct node *left, *right; /* Operands. A store has only the right one. */
    const struct node *fields;       /* Of a record: the first. */
    char name[MAX_NAME + 1];         /* Of a field, */
    const struct node *next;         /* and the one after it. */
} node;

typedef struct program {
    const node *record;
    const char *expected; /* After a syntax error: what should have stood at `column`. */
    size_t column;
    node nodes[MAX_NODES];
} program;

bool parse(program *out, const char *text);

int32_t evaluate(const node *expression, int32_t variables[VARIABLES]);

/* Writes `struct result run(int32_t x, int32_t y, int32_t cell[1])` and `int32_t total`. */
void translate(FILE *out, const node *record);

#endif
