/* What the passes of the shrinker share. A failing trial may cost a whole timeout and a passing one
 * is cheap, so each pass offers its boldest calls first. */
#ifndef LS_GENERATE_SHRINK_SHRINKING_H
#define LS_GENERATE_SHRINK_SHRINKING_H

#include "generate/domain.h"
#include "generate/shrink/resize.h"
#include "generate/shrink/shrink.h"

typedef struct ls_shrinking {
    ls_shrinker *shrinker;
    const ls_signature *signature; /* Or NULL. */
    ls_value *call;                /* The smallest so far. */
    bool is_admitted;              /* It lies within the domains, so the next one must too. */
    ls_status status;              /* Of the first error, which ends the work. */
    ls_error *error;
} ls_shrinking;

/* Whether the time is up or an error has come. */
bool ls_shrinking_is_over(ls_shrinking *work);
/* Notes an error, and says whether there has been none. */
bool ls_shrinking_check(ls_shrinking *work, ls_status status);
/* Tries a call, which it consumes, and keeps it if it fails. NULL means that memory ran out. */
bool ls_shrinking_offer(ls_shrinking *work, ls_value *call);

/* The parts of a call are numbered depth first, a container before its items. Sets are leaves. */
size_t ls_part_count(const ls_value *value);
const ls_value *ls_part_at(const ls_value *call, size_t number); /* Or NULL. */
/* A new part for an old one, with `*out` left NULL to keep it. False if memory runs out. */
typedef bool ls_part_change(ls_value **out, const ls_value *part, size_t number, void *user);
/* A call with those changes, which shares the rest; or NULL. */
ls_value *ls_parts_changed(const ls_value *call, ls_part_change *change, void *user);
bool ls_same_buffer(const ls_value *left, const ls_value *right); /* Aliases of one shape. */
/* Offers the call with one part, which it consumes, in place of another and of its aliases. */
bool ls_shrinking_offer_part(ls_shrinking *work, size_t number, ls_value *part);

void ls_shrink_sizes(ls_shrinking *work);     /* Those of the signature. */
bool ls_shrink_afresh(ls_shrinking *work);    /* Whether a new case took the call's place. */
void ls_shrink_structure(ls_shrinking *work); /* Lists and leading axes, without a signature. */
/* One part: a number or tensor, within a domain that is not empty; a string or bytes. */
void ls_shrink_numbers(ls_shrinking *work, size_t number, const ls_domain *domain);
void ls_shrink_text(ls_shrinking *work, size_t number);

/* Offers the call with an axis cut to `length` items. */
typedef bool ls_axis_offer(ls_shrinking *work, void *axis, int64_t length, ls_cut cut);
/* Shortens an axis as far as it can, down to `least`. The failure need not be monotonic in it. */
void ls_shrink_axis(ls_shrinking *work, ls_axis_offer *offer, void *axis, int64_t least,
                    int64_t length);

#endif
