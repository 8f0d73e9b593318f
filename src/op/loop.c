#include "op/loop.h"

/* A store that crosses cache lines costs double, which from this length outweighs a scalar head. */
#define WORTH_ALIGNING (2 * KIB)

void loop_gapless(char *inout, size_t size, const char *in, vector_loop *body, size_t count,
                  op_kernel *ends)
{
    int shift = __builtin_ctzl(size);
    size_t bytes = count << shift;
    size_t head = bytes >= WORTH_ALIGNING ? round_down(-(uintptr_t)inout % VECTOR_BYTES, size) : 0;
    size_t tail = (bytes - head) % VECTOR_BYTES;
    if (head)
        ends(inout, (ptrdiff_t)size, in, (ptrdiff_t)size, head >> shift);
    body(inout + head, in + head, (bytes - head) / VECTOR_BYTES);
    if (tail)
        ends(inout + bytes - tail, (ptrdiff_t)size, in + bytes - tail, (ptrdiff_t)size,
             tail >> shift);
}
