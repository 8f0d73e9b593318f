/* Which receive gets which message: wildcards, probes and long queues. */
/* test-run: 1,3 */
#include "payload.h"

enum { MANY = 100000, MODEL = 600 };

struct label {
    int comm, source, tag;
};

static bool accepts(struct label receive, struct label message)
{
    return receive.comm == message.comm &&
           (receive.tag == MPI_ANY_TAG || receive.tag == message.tag);
}

static struct label random_label(bool wild)
{
    static unsigned state = 1;
    state = state * 1103515245 + 12345;
    unsigned bits = state >> 8;
    return (struct label){(int)(bits & 1), wild && bits & 2 ? MPI_ANY_SOURCE : PREVIOUS,
                          wild && (bits & 28) == 0 ? MPI_ANY_TAG : (int)(bits >> 5) % 40};
}

/* Every receive in turn takes the oldest message that it accepts, whichever side starts first. */
static void compare_with_model(bool receives_first)
{
    MPI_Comm comms[2];
    MPI_Comm_dup(WORLD, &comms[0]);
    MPI_Comm_dup(WORLD, &comms[1]);
    struct label messages[MODEL];
    bool taken[MODEL] = {false};
    int got[MODEL], expected[MODEL], posted = 0;
    MPI_Request requests[MODEL];
    for (int i = 0; i < MODEL; i++)
        messages[i] = random_label(false);

    for (int turn = 0; turn < 2; turn++) {
        for (int i = 0; turn == receives_first && i < MODEL; i++)
            MPI_Send(&i, 1, MPI_INT, NEXT, messages[i].tag, comms[messages[i].comm]);
        while (turn != receives_first && posted < MODEL) {
            struct label receive = random_label(true);
            int i = 0;
            while (i < MODEL && (taken[i] || !accepts(receive, messages[i])))
                i++;
            if (i == MODEL)
                continue;
            taken[i] = true;
            expected[posted] = i;
            MPI_Irecv(&got[posted], 1, MPI_INT, receive.source, receive.tag, comms[receive.comm],
                      &requests[posted]);
            posted++;
        }
        MPI_Barrier(WORLD);
    }
    MPI_Waitall(MODEL, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < MODEL; i++)
        EXPECT_EQ(got[i], expected[i]);
    MPI_Comm_free(&comms[0]);
    MPI_Comm_free(&comms[1]);
}

static void wildcards_keep_order(void)
{
    compare_with_model(true);
    compare_with_model(false);
}

static void many_receives_matched_in_reverse(void)
{
    static int got[MANY];
    static MPI_Request requests[MANY];
    for (int i = 0; i < MANY; i++)
        MPI_Irecv(&got[i], 1, MPI_INT, i % 2 ? PREVIOUS : MPI_ANY_SOURCE, i, WORLD, &requests[i]);
    MPI_Barrier(WORLD);
    for (int i = MANY - 1; i >= 0; i--)
        MPI_Send(&i, 1, MPI_INT, NEXT, i, WORLD);
    MPI_Waitall(MANY, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < MANY; i++)
        EXPECT_EQ(got[i], i);
}

static void many_messages_received_in_reverse(void)
{
    for (int i = 0; i < MANY; i++)
        MPI_Send(&i, 1, MPI_INT, NEXT, i, WORLD);
    for (int i = MANY - 1; i >= 0; i--) {
        int got;
        MPI_Recv(&got, 1, MPI_INT, i % 2 ? PREVIOUS : MPI_ANY_SOURCE, i, WORLD, MPI_STATUS_IGNORE);
        EXPECT_EQ(got, i);
    }
}

static void senders_do_not_overtake_themselves(void)
{
    static const int lengths[] = {LARGE, 8, 5000, 0, LARGE, 40};
    enum { EACH = COUNT_OF(lengths) };
    MPI_Request requests[EACH];
    unsigned char *out = payload_new(LARGE, rank);
    for (int i = 0; i < EACH; i++)
        MPI_Isend(out, lengths[i], MPI_BYTE, 0, i, WORLD, &requests[i]);
    int *seen = calloc((size_t)size, sizeof *seen);
    for (int i = 0; rank == 0 && i < size * EACH; i++) {
        MPI_Status status;
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        int source = status.MPI_SOURCE, tag = seen[source]++;
        expect_status(&status, source, tag, lengths[tag]);
        payload_receive(lengths[tag], source, source, tag, WORLD);
    }
    MPI_Waitall(EACH, requests, MPI_STATUSES_IGNORE);
    free(seen);
    free(out);
}

static void matched_probe_hides_its_message(void)
{
    FOR_EACH_PROTOCOL (bytes) {
        MPI_Request requests[2];
        MPI_Message message;
        MPI_Status status;
        int found;
        unsigned char *out = payload_new(bytes, rank), *in = payload_blank(bytes);
        MPI_Isend(out, bytes, MPI_BYTE, NEXT, 1, WORLD, &requests[0]);
        do
            MPI_Improbe(PREVIOUS, MPI_ANY_TAG, WORLD, &found, &message, &status);
        while (!found);
        expect_status(&status, PREVIOUS, 1, bytes);
        MPI_Iprobe(PREVIOUS, 1, WORLD, &found, MPI_STATUS_IGNORE);
        EXPECT(!found);
        MPI_Imrecv(in, bytes, MPI_BYTE, &message, &requests[1]);
        EXPECT(message == MPI_MESSAGE_NULL);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        payload_check(in, bytes, PREVIOUS);
        free(out);
        MPI_Barrier(WORLD);
    }
}

static const struct test_case cases[] = {
    CASE(wildcards_keep_order),
    CASE(many_receives_matched_in_reverse),
    CASE(many_messages_received_in_reverse),
    CASE(senders_do_not_overtake_themselves),
    CASE(matched_probe_hides_its_message),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
