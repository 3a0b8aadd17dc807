/* The commands. */
#ifndef LS_CLI_COMMANDS_H
#define LS_CLI_COMMANDS_H

#include "output.h"

typedef struct command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *description; /* For its own --help. */
    /* Gives a report to write, or leaves it NULL if the command has said all that it had to. */
    ls_status (*run)(ls_report **report, const ls_job *job, output *out, ls_error *error);
} command;

/* Ends with one that has no name. */
extern const command COMMANDS[];

#endif
