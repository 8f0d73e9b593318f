/* More traffic than an inbox holds: nothing is lost, reordered or left asleep. */
/* test-run: 2,8 */
/* test-run: 2 ORIEL_CROSS_COPY=off */
#include "payload.h"

static int length_of(int i)
{
    return i % 16 ? i % 50 : i * 131 % 9000;
}

static void all_flood_a_late_receiver(void)
{
    enum { EACH = 2500 };
    if (rank == 0)
        nap();
    for (int i = 0; i < EACH; i++) {
        if (rank != 0)
            payload_send(length_of(i), i + rank, 0, 1, WORLD);
        for (int source = 1; rank == 0 && source < size; source++)
            payload_receive(length_of(i), i + source, source, 1, WORLD);
    }
}

/* Erroneous, but programs get away with it elsewhere. */
static void everyone_sends_before_receiving(void)
{
    enum { EACH = 100, BYTES = 8192 };
    for (int i = 0; i < EACH; i++)
        payload_send(BYTES, i, NEXT, 2, WORLD);
    for (int i = 0; i < EACH; i++)
        payload_receive(BYTES, i, PREVIOUS, 2, WORLD);
}

/* Enough of them that some are written as trials (src/message/bulk.h). */
static void stream_of_middling_lengths(void)
{
    for (int bytes = 2000; bytes < 34000; bytes += 189) {
        unsigned char *out = payload_new(bytes, rank + bytes);
        MPI_Request request;
        MPI_Isend(out, bytes, MPI_BYTE, NEXT, 5, WORLD, &request);
        if (rank == 0)
            payload_send(bytes, rank - bytes, NEXT, 6, WORLD);
        payload_receive(bytes, PREVIOUS + bytes, PREVIOUS, 5, WORLD);
        payload_receive(bytes, PREVIOUS - bytes, PREVIOUS, 6, WORLD);
        if (rank != 0)
            payload_send(bytes, rank - bytes, NEXT, 6, WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        free(out);
    }
}

static void answers_meet_a_full_inbox(void)
{
    enum { EACH = 3000 };
    static MPI_Request requests[2 * EACH];
    static int out[EACH], in[EACH];
    for (int i = 0; i < EACH; i++) {
        out[i] = i;
        MPI_Issend(&out[i], 1, MPI_INT, NEXT, 3, WORLD, &requests[i]);
    }
    if (rank == 0)
        nap();
    for (int i = 0; i < EACH; i++)
        MPI_Irecv(&in[i], 1, MPI_INT, PREVIOUS, 3, WORLD, &requests[EACH + i]);
    MPI_Waitall(2 * EACH, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < EACH; i++)
        EXPECT_EQ(in[i], i);
}

/* Rank 0 only polls a window, and rank 1 sets the flag there once the messages are through. */
static void poll_window(bool by_flush)
{
    enum { QUEUED = 2000 };
    volatile int *flag;
    MPI_Win window;
    MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, WORLD, (void *)&flag, &window);
    *flag = 0;
    MPI_Win_lock_all(0, window);
    MPI_Barrier(WORLD);
    if (rank == 0) {
        static MPI_Request requests[QUEUED + 2];
        unsigned char *out = payload_new(LARGE, 1), *in = payload_blank(LARGE);
        for (int i = 0; i <= QUEUED; i++)
            MPI_Isend(out, i < QUEUED ? 8 : LARGE, MPI_BYTE, 1, 4, WORLD, &requests[i]);
        MPI_Irecv(in, LARGE, MPI_BYTE, 1, 4, WORLD, &requests[QUEUED + 1]);
        while (!*flag)
            by_flush ? MPI_Win_flush(1, window) : MPI_Win_sync(window);
        MPI_Waitall(QUEUED + 2, requests, MPI_STATUSES_IGNORE);
        payload_check(in, LARGE, 2);
        free(out);
    } else if (rank == 1) {
        nap();
        for (int i = 0; i <= QUEUED; i++)
            payload_receive(i < QUEUED ? 8 : LARGE, 1, 0, 4, WORLD);
        payload_send(LARGE, 2, 0, 4, WORLD);
        MPI_Accumulate(&(int){1}, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_REPLACE, window);
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

static void polling_a_window_moves_messages(void)
{
    poll_window(true);
    poll_window(false);
}

static const struct test_case cases[] = {
    CASE(all_flood_a_late_receiver),       CASE(everyone_sends_before_receiving),
    CASE(stream_of_middling_lengths),      CASE(answers_meet_a_full_inbox),
    CASE(polling_a_window_moves_messages),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
