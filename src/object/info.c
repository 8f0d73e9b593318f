#include "object/info.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct info info_env;

struct info *info_new(void)
{
    return must_calloc(1, sizeof(struct info));
}

struct info *info_dup(const struct info *info)
{
    struct info *copy = info_new();
    for (int i = 0; info && i < info->count; i++)
        info_set(copy, info->pairs[i].key, info->pairs[i].value);
    return copy;
}

void info_free(struct info *info)
{
    if (!info)
        return;
    for (int i = 0; i < info->count; i++) {
        free(info->pairs[i].key);
        free(info->pairs[i].value);
    }
    free(info->pairs);
    free(info);
}

int info_find(MPI_Info handle, struct info **info)
{
    *info = handle == MPI_INFO_ENV ? &info_env : handle_object(HANDLE_INFO, handle);
    return *info || handle == MPI_INFO_NULL ? MPI_SUCCESS : object_missing(HANDLE_INFO, handle);
}

MPI_Info info_handle(struct info *info)
{
    return handle_new(HANDLE_INFO, info);
}

static struct info_pair *find_pair(const struct info *info, const char *key)
{
    for (int i = 0; info && i < info->count; i++)
        if (strcmp(info->pairs[i].key, key) == 0)
            return &info->pairs[i];
    return NULL;
}

const char *info_get(const struct info *info, const char *key)
{
    const struct info_pair *pair = find_pair(info, key);
    return pair ? pair->value : NULL;
}

bool info_is_true(const struct info *info, const char *key)
{
    const char *value = info_get(info, key);
    return value && strcmp(value, "true") == 0;
}

void info_set(struct info *info, const char *key, const char *value)
{
    char *copy = must_strdup(value);
    struct info_pair *pair = find_pair(info, key);
    if (!pair) {
        info->pairs = must_realloc(info->pairs, (size_t)info->count + 1, sizeof *pair);
        pair = &info->pairs[info->count++];
        *pair = (struct info_pair){.key = must_strdup(key)};
    }
    free(pair->value);
    pair->value = copy;
}

void info_set_number(struct info *info, const char *key, long long value)
{
    char text[24];
    snprintf(text, sizeof text, "%lld", value);
    info_set(info, key, text);
}

void info_set_flag(struct info *info, const char *key, bool value)
{
    info_set(info, key, value ? "true" : "false");
}

bool info_delete(struct info *info, const char *key)
{
    struct info_pair *pair = find_pair(info, key);
    if (!pair)
        return false;
    free(pair->key);
    free(pair->value);
    info->count--;
    memmove(pair, pair + 1, (size_t)(&info->pairs[info->count] - pair) * sizeof *pair);
    return true;
}
