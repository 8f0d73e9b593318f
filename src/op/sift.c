#include "op/sift.h"

/* Changes come in crowds, so each one sends this many pairs to the scalar loop. */
#define STRETCH 32

void sift_pairs(char *inout, size_t size, const char *in, sieve *unchanged, size_t count,
                op_kernel *changes)
{
    int shift = __builtin_ctzl(size);
    for (size_t done = 0, stretch; done < count; done += stretch) {
        size_t at = done << shift;
        /* The last pair's padding may not exist. */
        done += unchanged(inout + at, in + at, (count - done - 1) << shift) >> shift;
        at = done << shift;
        stretch = min_size(count - done, STRETCH);
        changes(inout + at, (ptrdiff_t)size, in + at, (ptrdiff_t)size, stretch);
    }
}
