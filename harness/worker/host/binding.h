/* Loading code so that its calls go where they would in a program that was linked with it. */
#ifndef LS_WORKER_HOST_BINDING_H
#define LS_WORKER_HOST_BINDING_H

/* Gives the handle. Refuses if a function of the worker's would run in place of the code's. */
void *ls_binding_open(const char *file);
/* Tells the board which code a library's function is. Nothing else may have been loaded since. */
void ls_binding_report(void *handle, const void *function);

#endif
