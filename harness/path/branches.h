/* The branches of an instrumented build, by their place in the source. */
#ifndef LS_PATH_BRANCHES_H
#define LS_PATH_BRANCHES_H

#include "base/text.h"

typedef struct ls_branch {
    uint32_t address;  /* As in an ls_footprint. */
    uint32_t function; /* Equal for the branches of one. */
    uint32_t file;     /* Among `files`. */
    uint32_t line;
    uint32_t discriminator; /* Tells apart those of one line, but not the copies of one. */
} ls_branch;

/* Start from {0}. */
typedef struct ls_branches {
    ls_branch *items; /* In the order of their addresses. */
    size_t count, capacity;
    ls_words files;
} ls_branches;

/* Adds those in what `objdump -d -l` printed, which it cuts up. False if memory runs out. */
bool ls_branches_read(ls_branches *out, char *listing);
void ls_branches_clear(ls_branches *branches);

#endif
