#include "message/bulk.h"

#include "base/atomic.h"
#include "base/clock.h"

enum {
    COPIES_PER_TRIAL = 31, /* prime, so that trials do not keep step with a program's loop */
    TRIAL_BYTES = 2048,    /* in each way: at this length near and far differ most clearly */
    TOP_SCORE = 3,         /* one disturbed trial does not change a settled choice */
};

bool bulk_streams(const struct bulk_route *route)
{
    return route->score > TOP_SCORE / 2;
}

/* Streaming must win clearly, as it also makes the reader go to memory. */
void bulk_record_trial(struct bulk_route *route, uint64_t ordinary_ns, uint64_t streaming_ns)
{
    bool won = 2 * ordinary_ns > 3 * streaming_ns;
    if (won && route->score < TOP_SCORE)
        route->score++;
    else if (!won && route->score > 0)
        route->score--;
}

static void write_part(bool streaming, char *to, const char *from, size_t size)
{
    if (streaming) {
        copy_streaming(to, from, size);
        copy_streaming_end();
    } else {
        memcpy(to, from, size);
    }
}

/* The time at which all earlier stores are through. */
static uint64_t time_after_stores(void)
{
    fence_full();
    return clock_ns();
}

/* Returns how many of the bytes it has written. */
static size_t write_as_trial(struct bulk_route *route, char *to, const char *from, size_t size)
{
    size_t part = min_size(round_down(size / 2, CACHE_LINE), TRIAL_BYTES);
    uint64_t start = time_after_stores();
    write_part(false, to, from, part);
    uint64_t middle = time_after_stores();
    write_part(true, to + part, from + part, part);
    bulk_record_trial(route, middle - start, time_after_stores() - middle);
    return 2 * part;
}

void bulk_write_long(struct bulk_route *route, char *to, const char *from, size_t size)
{
    size_t done = 0;
    if (++route->copies == COPIES_PER_TRIAL) {
        route->copies = 0;
        done = write_as_trial(route, to, from, size);
    }
    write_part(bulk_streams(route), to + done, from + done, size - done);
}
