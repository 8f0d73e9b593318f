#include "observe/blocks.h"

struct block_walk {
    block_visitor *visit;
    void *context;
};

static void visit_run(void *argument, const struct run *run)
{
    const struct block_walk *walk = argument;
    for (size_t i = 0; i < run->count; i++)
        walk->visit(walk->context, (uintptr_t)run->a + i * (size_t)run->a_stride, run->block);
}

void blocks_visit(const struct buffer *buffer, size_t bytes, block_visitor *visit, void *context)
{
    if (!bytes)
        return;
    if (buffer_is_contiguous(buffer))
        visit(context, (uintptr_t)buffer_start(buffer), bytes);
    else
        buffer_walk_one(buffer, bytes, visit_run, &(struct block_walk){visit, context});
}
