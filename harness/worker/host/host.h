/* What all parts of the worker use: the link to the library, and memory outside the heap, which
 * belongs to the code under test. */
#ifndef LS_WORKER_HOST_HOST_H
#define LS_WORKER_HOST_HOST_H

#include "worker/host/protocol.h"
#include <lockstep/status.h>
#include <time.h>

extern ls_host_board *ls_board;
extern size_t ls_page_size;

/* The C library's own functions, which a sanitizer would refuse on the memory between variables. */
extern void *(*ls_raw_copy)(void *to, const void *from, size_t size);
extern int (*ls_raw_compare)(const void *left, const void *right, size_t size);

void ls_host_connect(void);
/* Prints why the worker cannot go on, and ends this process. */
_Noreturn void ls_host_refuse(const char *format, ...) LS_PRINTF(1, 2);
/* Zeroed pages that cost nothing until they are used. `sharing` is MAP_PRIVATE or MAP_SHARED. */
void *ls_host_map(size_t size, int protection, int sharing);
bool ls_host_has_threads(void); /* Beside the main one. */
double ls_host_seconds_on(clockid_t clock);

bool ls_host_send(const void *data, size_t size);
/* Both are false once the control socket is gone. The first returns at once if a batch is open. */
bool ls_host_await_batch(void);
bool ls_host_end_batch(void);

const void *ls_host_input(uint64_t offset);
char *ls_host_reply_of(const ls_host_job *job);
const ls_host_job *ls_host_next_job(void); /* NULL when the batch is done. */

/* Standard output and error are one file in memory. These drop all of it, or all but its end. */
void ls_host_clear_output(void);
void ls_host_trim_output(void);

#endif
