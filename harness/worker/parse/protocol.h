/* lockstep-parse file|valid-file|text SOURCE WANTED [CLANG FLAG]...
 *
 * Prints the declarations of a C file, or of the text itself, as JSON; signature/unit.c reads it.
 * Of what system headers declare, only the function WANTED (which may be empty) is included.
 * Errors go to standard error, with exit status 1. */
#ifndef LS_PARSE_PROTOCOL_H
#define LS_PARSE_PROTOCOL_H

#define LS_PARSE_FILE "file"
/* A compiler has accepted it, so only an error that may have cost a whole declaration counts. */
#define LS_PARSE_VALID_FILE "valid-file"
#define LS_PARSE_TEXT "text"

/* With this flag the source is C++, and no error in it counts: the compiler will tell. WANTED is
 * then the function whose address initialises this variable, which may make an instance of a
 * template. Names are qualified, and those of overloads end in their parameters' types. */
#define LS_PARSE_CXX "-xc++"
#define LS_PARSE_WANTED "lockstep_wanted"

enum {
    LS_PARSE_FORMAT = 1,
    LS_PARSE_MAX_DEPTH = 16,   /* Of structs and arrays within each other. */
    LS_PARSE_MAX_PARTS = 4096, /* Of one type, members of members included. */
};

#endif
