/* Info objects: keys with values, in the order in which they were first set. */
#ifndef ORIEL_OBJECT_INFO_H
#define ORIEL_OBJECT_INFO_H

#include "object/object.h"

struct info_pair {
    char *key;
    char *value;
};

struct info {
    int count;
    struct info_pair *pairs;
};

/* What MPI_INFO_ENV names. */
INTERNAL struct info info_env;

struct info *info_new(void);

/* NULL gives an empty one. */
struct info *info_dup(const struct info *info);

/* Accepts NULL. A handle is the caller's to free. */
void info_free(struct info *info);

/* MPI_INFO_NULL gives NULL, and no error. */
int info_find(MPI_Info handle, struct info **info);

/* Passes the object to the user. */
MPI_Info info_handle(struct info *info);

/* NULL if the key is absent or `info` is NULL. */
const char *info_get(const struct info *info, const char *key);

/* Whether the value is "true". */
bool info_is_true(const struct info *info, const char *key);

/* These copy key and value. */
void info_set(struct info *info, const char *key, const char *value);
void info_set_number(struct info *info, const char *key, long long value);
void info_set_flag(struct info *info, const char *key, bool value);

/* Whether the key was there. */
bool info_delete(struct info *info, const char *key);

#endif
