#include "worker/host/hooks/probes.h"

#include "path/trace/journal.h"
#include "worker/host/host.h"

/* Steps of other threads would have no order that two sides share. */
static _Thread_local ls_journal *journal;

void ls_probes_begin(const ls_host_job *job) {
    journal = job->journal ? (ls_journal *)(ls_host_reply_of(job) + job->journal) : NULL;
    if (!journal) return;
    journal->length = 0;
    journal->is_full = false;
}

LS_API void lockstep_probe(int event, const char *text, const void *data, size_t size) {
    if (!journal) return;
    const size_t kept = data ? size : 0;
    const ls_journal_entry entry = {.event = (uint64_t)event,
                                    .start = (uintptr_t)data,
                                    .end = (uintptr_t)data + kept,
                                    .data_size = kept};
    ls_journal_add(journal, entry, text ? text : "", data);
}
