/* Memory, and strings on their way from libclang to cJSON. */
#include "worker/parse/parse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *ls_checked(void *allocation) {
    if (allocation) return allocation;
    fputs("out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

void *ls_allocate(size_t size) { return ls_checked(calloc(1, size)); }

char *ls_take_string(CXString string) {
    const char *text = clang_getCString(string);
    char *copy = ls_checked(strdup(text ? text : ""));
    clang_disposeString(string);
    return copy;
}

void ls_add_clang_string(cJSON *object, const char *key, CXString string) {
    char *text = ls_take_string(string);
    cJSON_AddStringToObject(object, key, text);
    free(text);
}
