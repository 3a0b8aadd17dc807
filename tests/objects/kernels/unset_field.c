// lockstep: --ref a_init,a_add+,a_total,a_add+,a_total --cand b_init,b_add+,b_total,b_add+,b_total --arg 'x=0..1000'
// A total that is read twice. FAULT leaves a field as it found it, which zeroed memory would hide.
typedef struct { long sum; } a_state;

void a_init(a_state *s) { s->sum = 0; }
void a_add(a_state *s, int x) { s->sum += x; }
long a_total(const a_state *s) { return s->sum; }

typedef struct { long even, odd; } b_state;

b_state *b_init(b_state *s) {
    s->even = 0;
#ifndef FAULT
    s->odd = 0;
#endif
    return s;
}

void b_add(b_state *s, int x) { *(x % 2 ? &s->odd : &s->even) += x; }
long b_total(const b_state *s) { return s->even + s->odd; }
