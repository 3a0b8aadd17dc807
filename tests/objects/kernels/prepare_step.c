// lockstep: --ref start,last_checked+ --cand start_union,last_trusting+ --prepare is_usual --arg 'row[w]=0..99' --arg 'w=1..8'
// Each row has the width that the first step was given. FAULT looks at its start.
typedef struct { int w; } state;
typedef union { int w; double unused; } overlay;

int is_usual(int *row) { return row[0] < 90; }

void start(state *s, int w) { s->w = w; }
overlay *start_union(overlay *s, int w) { return s->w = w, s; }

int last_checked(state *s, const int *row) {
    return row[0] >= 90 ? -1 : row[s->w - 1];
}

int last_trusting(overlay *s, const int *row) {
#ifdef FAULT
    return row[0];
#else
    return row[s->w - 1];
#endif
}
