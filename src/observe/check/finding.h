/* Prints each distinct finding once in the job, and counts it toward the exit status. */
#ifndef ORIEL_CHECK_FINDING_H
#define ORIEL_CHECK_FINDING_H

#include "observe/check/site.h"

/* Two findings are the same if they have the same rule and the same source lines. */
struct finding {
    struct party {
        uint32_t site; /* 0 if there is no second one */
        const char *does;
    } parties[2];
    const char *rule; /* a literal */
    const char *fix;
};

/* `hear` is told of each one that is printed. */
void finding_setup(void (*hear)(const char *headline, const char *text));

/* Whether this rank has not met those sites under that rule before. It is quick. */
bool finding_is_new(const struct finding *finding);

/* For a new one. The arguments make its first line. */
COLD PRINTF(2, 3) void finding_print(const struct finding *finding, const char *format, ...);

#define FINDING(finding, ...)                    \
    do {                                         \
        if (finding_is_new(finding))             \
            finding_print(finding, __VA_ARGS__); \
    } while (0)

#endif
