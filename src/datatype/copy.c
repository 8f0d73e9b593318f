/* Copies that would only flush the cache are written past it. */
#include "datatype/copy.h"

#if defined(__x86_64__)

#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/atomic.h"

/* A larger cache is shared by so many cores that one copy cannot count on it. */
#define LARGEST_CACHE (32 * MIB)

/* Asks the kernel, because sysconf adds up the separate caches of a package. */
static size_t last_cache_size(void)
{
    char kibibytes[32] = "";
    FILE *file = fopen("/sys/devices/system/cpu/cpu0/cache/index3/size", "re");
    if (!file)
        return LARGEST_CACHE;
    size_t size = fgets(kibibytes, sizeof kibibytes, file) ? strtoul(kibibytes, NULL, 10) * KIB : 0;
    fclose(file);
    return size ? min_size(size, LARGEST_CACHE) : LARGEST_CACHE;
}

static size_t streaming_threshold(void)
{
    static uint64_t known;
    if (UNLIKELY(!load_relaxed(&known)))
        store_relaxed(&known, last_cache_size());
    return load_relaxed(&known);
}

/* The processor fetches ahead in each stream, so several keep more loads in flight than one. */
enum { STREAMS = 8, BURST = 256, PAGE = 4096 };

/* Copies STREAMS adjacent parts of `length` bytes, in turns, to an address that begins a line. */
#define DEFINE_STREAMER(name, instructions, vector, load, store)                            \
    __attribute__((target(instructions))) static void name(char *to, const char *from,      \
                                                           size_t length)                   \
    {                                                                                       \
        for (size_t done = 0; done < length; done += BURST)                                 \
            for (size_t at = done; at < STREAMS * length; at += length)                     \
                _Pragma("GCC unroll 16") for (size_t i = 0; i < BURST; i += sizeof(vector)) \
                    store((void *)(to + at + i), load((const void *)(from + at + i)));      \
    }
DEFINE_STREAMER(stream_avx, "avx", __m256i, _mm256_loadu_si256, _mm256_stream_si256)
DEFINE_STREAMER(stream_sse2, "sse2", __m128i, _mm_loadu_si128, _mm_stream_si128)

void copy_large(void *to, const void *from, size_t bytes)
{
    uintptr_t distance = (uintptr_t)to - (uintptr_t)from;
    if (bytes < streaming_threshold() || distance < bytes || -distance < bytes) {
        memmove(to, from, bytes);
        return;
    }
    size_t head = -(uintptr_t)to % CACHE_LINE;
    /* Each part starts at another place in its page, so that they use different cache sets. */
    size_t length = round_down((bytes - head) / STREAMS, PAGE) - PAGE / STREAMS;
    size_t tail = head + STREAMS * length;
    memcpy(to, from, head);
    (__builtin_cpu_supports("avx") ? stream_avx : stream_sse2)((char *)to + head,
                                                               (const char *)from + head, length);
    memcpy((char *)to + tail, (const char *)from + tail, bytes - tail);
    _mm_sfence(); /* a later release store would not order the streaming ones */
}

#else

/* aarch64 cores turn to streaming by themselves when whole lines are written in sequence. */
void copy_large(void *to, const void *from, size_t bytes)
{
    memmove(to, from, bytes);
}

#endif
