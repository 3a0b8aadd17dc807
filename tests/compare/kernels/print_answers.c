/* Prints what the kernel named by -DKERNEL finds in seeded blocks, to compare two builds by. */
#include "../blocks.h"
#include <inttypes.h>
#include <stdio.h>

#define QUOTED(word) #word
#define NAME_OF(word) QUOTED(word)

int main(void) {
    static block_memory memory;
    const ls_kernel *kernel = kernel_named(NAME_OF(KERNEL));
    if (!kernel || !kernel->runs()) return 1;
    for (uint64_t seed = 0; seed < 4000; seed++) {
        const ls_block block = draw_block(&memory, seed);
        const block_answer answer = answer_of(kernel, &block, seed % 5 == 0);
        /* Integers in a log are compared exactly, whatever the tolerance. */
        for (size_t i = 0; i < 8 + (block.count + LS_WORD_BITS - 1) / LS_WORD_BITS; i++)
            printf("%" PRIu64 " ", answer.exact[i]);
        printf("%.17e %.17e %.17e\n", answer.rounded[0], answer.rounded[1], answer.rounded[2]);
    }
    return 0;
}
