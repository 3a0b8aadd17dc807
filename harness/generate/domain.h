/* The numbers that an argument may hold, once the parameters that it depends on are known. */
#ifndef LS_GENERATE_DOMAIN_H
#define LS_GENERATE_DOMAIN_H

#include "generate/elements.h"
#include "signature/model.h"

typedef struct ls_interval {
    ls_number low, high; /* Included, and numbers of the dtype. */
} ls_interval;

typedef struct ls_domain {
    ls_dtype dtype; /* Real. */
    bool is_float, has_nan;
    double step;  /* If not 0, only every such number from an interval's low end is in it. */
    size_t count; /* 0 if it is empty. */
    ls_interval intervals[];
} ls_domain;

/* Where in an argument some numbers are. */
typedef struct ls_slot {
    const ls_parameter *parameter;
    const ls_type *type; /* A number. */
    unsigned bit_width;  /* 0 unless it is a bit-field. */
} ls_slot;

/* These give NULL if memory runs out. Two infinite bounds admit NaN as well. */
ls_domain *ls_domain_between(ls_dtype dtype, ls_number low, ls_number high);
ls_domain *ls_domain_of_slot(const ls_slot *slot, const ls_value *args);

/* The same intervals with all the numbers in them; or NULL. */
ls_domain *ls_domain_without_step(const ls_domain *domain);

/* Whether the parameter's ranges name other parameters. */
bool ls_domain_is_dependent(const ls_signature *signature, const ls_parameter *parameter);
/* Leaves out NaN and all past -reach..reach, unless nothing would be left. */
void ls_domain_narrow(ls_domain *domain, ls_number reach);
bool ls_domain_contains(const ls_domain *domain, ls_number number);
/* These two need a domain that is not empty. */
ls_number ls_domain_nearest(const ls_domain *domain, ls_number number);
ls_interval ls_domain_hull(const ls_domain *domain); /* From its least finite number to the last. */
ls_interval ls_interval_finite(ls_interval interval, ls_dtype dtype);

LS_DEFINE_AUTO(ls_domain, free)

#endif
