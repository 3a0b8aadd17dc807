#include "generate/text/numerals.h"

/* Around 2^7, 2^8, 2^15, 2^16, 2^31, 2^32, 2^63 and 2^64, the likeliest to matter first. */
static const char *const integer_edges[] = {"2147483647",
                                            "2147483648",
                                            "2147483649",
                                            "9223372036854775807",
                                            "9223372036854775808",
                                            "9223372036854775809",
                                            "4294967295",
                                            "4294967296",
                                            "18446744073709551615",
                                            "18446744073709551616",
                                            "0",
                                            "127",
                                            "128",
                                            "129",
                                            "255",
                                            "256",
                                            "32767",
                                            "32768",
                                            "32769",
                                            "65535",
                                            "65536",
                                            "99999999999999999999"};

/* Of float and double: the greatest, the least normal and the least, and what lies just past them;
 * ties; the first powers of 10 that are not exact; and words. */
static const char *const float_edges[] = {"3.4028235e38",
                                          "3.4028236e38",
                                          "1.17549435e-38",
                                          "1.4e-45",
                                          "7e-46",
                                          "16777217",
                                          "1.7976931348623157e308",
                                          "1.7976931348623159e308",
                                          "2.2250738585072011e-308",
                                          "4.9e-324",
                                          "2.4e-324",
                                          "9007199254740993",
                                          "1e11",
                                          "1e23",
                                          "0.1",
                                          "0.0",
                                          "inf",
                                          "nan"};

void ls_text_add_edge_numeral(ls_text *text, uint64_t step) {
    const size_t integers = LS_LENGTH_OF(integer_edges);
    const size_t which = step / 2 % (integers + LS_LENGTH_OF(float_edges));
    if (step % 2) ls_text_add(text, "-");
    ls_text_add(text, which < integers ? integer_edges[which] : float_edges[which - integers]);
}

static void add_digits(ls_text *text, ls_draw *draw) {
    const uint64_t bits = ls_draw_bits(draw);
    ls_text_printf(text, "%ju", (uintmax_t)(bits >> ls_draw_below(draw, 64)));
}

static void add_fraction(ls_text *text, ls_draw *draw) {
    enum { WIDEST_EXPONENT = 330 };
    add_digits(text, draw);
    ls_text_add(text, ".");
    add_digits(text, draw);
    if (ls_draw_one_in(draw, 2))
        ls_text_printf(text, "e%d", (int)ls_draw_int(draw, -WIDEST_EXPONENT, WIDEST_EXPONENT));
}

void ls_text_add_numeral(ls_text *text, ls_draw *draw) {
    static const char *const prefixes[] = {"", "", "", "", "-", "-", "+", " ", "0", "0x"};
    static const char *const suffixes[] = {"", "", "", "", "", "0", " ", ".5", "e3", "x"};
    ls_text_add(text, LS_DRAW_FROM(draw, prefixes));
    if (ls_draw_one_in(draw, 2))
        ls_text_add_edge_numeral(text, ls_draw_bits(draw) << 1); /* Even steps have no sign. */
    else
        (ls_draw_one_in(draw, 3) ? add_fraction : add_digits)(text, draw);
    ls_text_add(text, LS_DRAW_FROM(draw, suffixes));
}
