/* Writes into an inbox give the same bytes in either way, and trials choose between the ways. */
#include "message/bulk.h"

#include "message/inbox.h"
#include "unit.h"

enum { UNTOUCHED = 0x55 };

static void record_trials(struct bulk_route *route, int trials, bool streaming_wins)
{
    while (trials--)
        bulk_record_trial(route, streaming_wins ? 1000 : 400, 350);
}

START_TEST(the_choice_follows_repeated_trials)
{
    struct bulk_route route = {0};
    for (int round = 0; round < 4; round++) {
        bool far = round % 2 == 0;
        record_trials(&route, 1, far);
        ck_assert(bulk_streams(&route) != far);
        record_trials(&route, 1, far);
        ck_assert(bulk_streams(&route) == far);
        record_trials(&route, 300, far);
        ck_assert(bulk_streams(&route) == far);
    }
}
END_TEST

START_TEST(every_way_writes_exactly_the_data)
{
    static char from[INBOX_MAX_BULK + CACHE_LINE];
    static OWN_LINE char to[INBOX_MAX_BULK + 1];
    for (size_t i = 0; i < sizeof from; i++)
        from[i] = (char)(i + i / 251);
    for (int streaming = 0; streaming < 2; streaming++) {
        struct bulk_route route = {0};
        for (size_t size = 0; size <= INBOX_MAX_BULK; size += 13) {
            const char *source = from + size % CACHE_LINE;
            memset(to, UNTOUCHED, size + 1);
            record_trials(&route, 2, streaming);
            bulk_write(&route, to, source, size);
            ck_assert_msg(!memcmp(to, source, size) && to[size] == UNTOUCHED, "%zu bytes", size);
        }
    }
}
END_TEST

UNIT_SUITE("bulk", the_choice_follows_repeated_trials, every_way_writes_exactly_the_data)
