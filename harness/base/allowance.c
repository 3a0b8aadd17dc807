#include "base/allowance.h"

#include "base/system.h"
#include <sys/param.h>

enum { SAMPLES = 64 };
static const double clock_tick = 0.01; /* The unit in which Linux counts CPU time. */
/* What is busy without computing, as on a dead file server, is charged at this rate. */
static const double least_rate = 0.02;
/* A thread that asks between its requests never sees anyone sleep. So it is charged at least this
 * share of the time that is left once the machine's crowding is taken out. */
static const double own_least_share = 0.25;

ls_allowance ls_allowance_start(pid_t root, double seconds) {
    const double now = ls_now();
    return (ls_allowance){.root = root, .seconds = seconds, .started = now, .sampled = now};
}

ls_allowance ls_allowance_start_own(double seconds) {
    ls_allowance allowance = ls_allowance_start(0, seconds);
    allowance.has_sample = seconds > 0;
    if (allowance.has_sample) allowance.activity = ls_family_own_activity();
    return allowance;
}

static double next_sample(const ls_allowance *allowance) {
    return allowance->sampled + MAX(clock_tick, allowance->seconds / SAMPLES);
}

int ls_allowance_pause(const ls_allowance *allowance) {
    return allowance->seconds > 0 ? ls_milliseconds_until(next_sample(allowance)) : -1;
}

/* One sample that finds all asleep may have come just after a long wait for a core, so it takes
 * two.
 */
static double charge_between(ls_activity before, ls_activity after, double elapsed, double least) {
    const size_t busy = MAX(before.busy_threads, after.busy_threads), cores = ls_core_count();
    if (!busy) return elapsed;
    const double computed = (after.cpu - before.cpu) / (double)MIN(busy, cores);
    return MAX(least * elapsed, MIN(computed, elapsed + clock_tick));
}

bool ls_allowance_is_spent(ls_allowance *allowance) {
    if (!(allowance->seconds > 0)) return false;
    const double now = ls_now();
    if (now >= next_sample(allowance)) {
        const pid_t root = allowance->root;
        const ls_activity activity = root ? ls_family_activity(root) : ls_family_own_activity();
        const double least = root ? least_rate : own_least_share / ls_crowding();
        if (allowance->has_sample)
            allowance->charged +=
                charge_between(allowance->activity, activity, now - allowance->sampled, least);
        allowance->activity = activity;
        allowance->sampled = now;
        allowance->has_sample = true;
    }
    return MIN(allowance->charged, now - allowance->started) >= allowance->seconds;
}
