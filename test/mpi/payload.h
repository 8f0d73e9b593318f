/* Data that can be checked on arrival, and neighbours in a ring, for the tests of messages. */
#ifndef TEST_MPI_PAYLOAD_H
#define TEST_MPI_PAYLOAD_H

#include <time.h>

#include "harness.h"

#define WORLD MPI_COMM_WORLD
#define NEXT ((rank + 1) % size)
#define PREVIOUS ((rank + size - 1) % size)

enum { LARGE = 300000 }; /* bytes: more than an inbox holds */

/* One of each way to travel: in the packet, in the inbox, and after a handshake. */
#define FOR_EACH_PROTOCOL(bytes)                                          \
    for (int bytes = 8; bytes && (test_context("%d bytes", bytes), true); \
         bytes = bytes == 8      ? 5000                                   \
                 : bytes == 5000 ? LARGE                                  \
                                 : 0)

static inline unsigned char payload_byte(int seed, int position)
{
    return (unsigned char)(seed * 37 + position + position / 251);
}

static inline unsigned char *payload_blank(int bytes)
{
    unsigned char *data = calloc((size_t)bytes + 1, 1);
    EXPECT(data);
    return data;
}

static inline unsigned char *payload_new(int bytes, int seed)
{
    unsigned char *data = payload_blank(bytes);
    for (int i = 0; i < bytes; i++)
        data[i] = payload_byte(seed, i);
    return data;
}

/* Also checks that the byte after the data is untouched, and frees the data. */
static inline void payload_check(unsigned char *data, int bytes, int seed)
{
    for (int i = 0; i < bytes; i++)
        if (data[i] != payload_byte(seed, i))
            FAIL("byte %d of %d is %d, expected %d", i, bytes, data[i], payload_byte(seed, i));
    EXPECT_EQ(data[bytes], 0);
    free(data);
}

static inline void expect_status(const MPI_Status *status, int source, int tag, int bytes)
{
    int count, cancelled;
    MPI_Get_count(status, MPI_BYTE, &count);
    MPI_Test_cancelled(status, &cancelled);
    EXPECT_EQ(status->MPI_SOURCE, source);
    EXPECT_EQ(status->MPI_TAG, tag);
    EXPECT_EQ(count, bytes);
    EXPECT(!cancelled);
}

static inline void payload_receive(int bytes, int seed, int source, int tag, MPI_Comm comm)
{
    MPI_Status status;
    unsigned char *data = payload_blank(bytes);
    MPI_Recv(data, bytes, MPI_BYTE, source, tag, comm, &status);
    expect_status(&status, source, tag, bytes);
    payload_check(data, bytes, seed);
}

static inline void payload_send(int bytes, int seed, int destination, int tag, MPI_Comm comm)
{
    unsigned char *data = payload_new(bytes, seed);
    MPI_Send(data, bytes, MPI_BYTE, destination, tag, comm);
    free(data);
}

/* Stays out of MPI for long enough that a waiting peer falls asleep. */
static inline void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
}

#endif
