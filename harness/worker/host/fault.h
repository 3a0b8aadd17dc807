/* Noting on the board why a call is about to die. */
#ifndef LS_WORKER_HOST_FAULT_H
#define LS_WORKER_HOST_FAULT_H

/* Call it from near the top of the main thread's stack. Forked children inherit its work. */
void ls_faults_catch(void);

#endif
