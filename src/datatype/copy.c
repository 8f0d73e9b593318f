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

/* These copy whole lines, to an aligned address. */
__attribute__((target("avx"))) static void stream_avx(char *to, const char *from, size_t bytes)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < bytes; i += sizeof(__m256i))
        _mm256_stream_si256((void *)(to + i), _mm256_loadu_si256((const void *)(from + i)));
}

static void stream_sse2(char *to, const char *from, size_t bytes)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < bytes; i += sizeof(__m128i))
        _mm_stream_si128((void *)(to + i), _mm_loadu_si128((const void *)(from + i)));
}

void copy_large(void *to, const void *from, size_t bytes)
{
    uintptr_t distance = (uintptr_t)to - (uintptr_t)from;
    if (bytes < streaming_threshold() || distance < bytes || -distance < bytes) {
        memmove(to, from, bytes);
        return;
    }
    size_t head = -(uintptr_t)to % CACHE_LINE;
    size_t tail = head + round_down(bytes - head, CACHE_LINE);
    memcpy(to, from, head);
    (__builtin_cpu_supports("avx") ? stream_avx : stream_sse2)(
        (char *)to + head, (const char *)from + head, tail - head);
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
