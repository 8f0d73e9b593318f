/*
 * A callback may set and delete attributes, and free keys. So only an attribute that is marked as
 * leaving, or a key that is held, is used again after one.
 */
#include "object/attribute.h"

#include <stdlib.h>

#include "object/error.h"

struct key {
    enum handle_kind kind;
    void *handle;
    struct attribute_callbacks callbacks;
    size_t references; /* one for each attribute, and the user's until `freed` */
    bool freed;
};

struct attribute {
    struct attribute *next;
    struct key *key;
    void *value;
    bool leaving; /* its delete callback is running */
};

static struct key *key_hold(struct key *key)
{
    key->references++;
    return key;
}

static void key_release(struct key *key)
{
    if (--key->references > 0)
        return;
    handle_free(HANDLE_KEYVAL, key->handle);
    free(key);
}

static bool is_predefined(int number)
{
    return (number >= MPI_TAG_UB && number <= MPI_UNIVERSE_SIZE) ||
           (number >= MPI_WIN_BASE && number <= MPI_WIN_MODEL);
}

static int key_find(enum handle_kind kind, int number, struct key **key)
{
    void *handle = handle_from_int(HANDLE_KEYVAL, number);
    *key = handle_object(HANDLE_KEYVAL, handle);
    if (is_predefined(number))
        return FAIL(MPI_ERR_KEYVAL, "key %d is predefined: it can only be read, and only of a %s",
                    number, object_noun(number < MPI_WIN_BASE ? HANDLE_COMM : HANDLE_WIN));
    if (!*key)
        return object_missing(HANDLE_KEYVAL, handle);
    if ((*key)->kind != kind)
        return FAIL(MPI_ERR_KEYVAL, "the key was made for a %s, not for a %s",
                    object_noun((*key)->kind), object_noun(kind));
    return MPI_SUCCESS;
}

int attribute_create_key(enum handle_kind kind, const struct attribute_callbacks *callbacks)
{
    struct key *key = must_calloc(1, sizeof *key);
    *key = (struct key){.kind = kind, .callbacks = *callbacks, .references = 1};
    key->handle = handle_new(HANDLE_KEYVAL, key);
    return handle_to_int(key->handle);
}

int attribute_free_key(enum handle_kind kind, int number)
{
    struct key *key;
    TRY(key_find(kind, number, &key));
    if (key->freed) /* libraries free a key in its delete callback, once for each object */
        return MPI_SUCCESS;
    key->freed = true;
    key_release(key);
    return MPI_SUCCESS;
}

static int callback_result(const struct object *object, const char *which, int code)
{
    if (code == MPI_SUCCESS)
        return MPI_SUCCESS;
    return FAIL(error_is_code(code) ? code : MPI_ERR_OTHER,
                "the %s callback of an attribute of %s returned %d", which, object_label(object),
                code);
}

static int call_delete(const struct object *object, const struct key *key, void *value)
{
    const struct attribute_callbacks *user = &key->callbacks;
    int number = handle_to_int(key->handle);

    if (user->discard.comm == MPI_COMM_NULL_DELETE_FN)
        return MPI_SUCCESS;
    if (key->kind == HANDLE_COMM)
        return user->discard.comm(object->handle, number, value, user->state);
    if (key->kind == HANDLE_WIN)
        return user->discard.win(object->handle, number, value, user->state);
    return user->discard.type(object->handle, number, value, user->state);
}

/* No call duplicates a window. */
static int call_copy(const struct object *object, const struct key *key, void *value, void **copy,
                     int *keep)
{
    const struct attribute_callbacks *user = &key->callbacks;
    int number = handle_to_int(key->handle);

    *copy = value;
    *keep = user->copy.comm == MPI_COMM_DUP_FN;
    if (*keep || user->copy.comm == MPI_COMM_NULL_COPY_FN)
        return MPI_SUCCESS;
    if (key->kind == HANDLE_COMM)
        return user->copy.comm(object->handle, number, user->state, value, copy, keep);
    return user->copy.type(object->handle, number, user->state, value, copy, keep);
}

static struct attribute *find(const struct object *object, const struct key *key)
{
    struct attribute *attribute = object->attributes;
    while (attribute && attribute->key != key)
        attribute = attribute->next;
    return attribute;
}

static void add(struct object *object, struct key *key, void *value)
{
    struct attribute *attribute = must_calloc(1, sizeof *attribute);
    *attribute = (struct attribute){object->attributes, key_hold(key), value, false};
    object->attributes = attribute;
}

static void drop(struct object *object, struct attribute *attribute)
{
    struct attribute **link = &object->attributes;
    while (*link != attribute)
        link = &(*link)->next;
    *link = attribute->next;
    key_release(attribute->key);
    free(attribute);
}

/* The attribute stays readable during its callback, and for good if that fails. */
static int discard(struct object *object, struct attribute *attribute)
{
    if (!attribute || attribute->leaving)
        return MPI_SUCCESS;
    attribute->leaving = true;
    int code = call_delete(object, attribute->key, attribute->value);
    attribute->leaving = false;
    TRY(callback_result(object, "delete", code));
    drop(object, attribute);
    return MPI_SUCCESS;
}

int attribute_set(struct object *object, int number, void *value)
{
    struct key *key;
    TRY(key_find(object->kind, number, &key));
    key_hold(key);
    int code = discard(object, find(object, key));
    if (code == MPI_SUCCESS)
        add(object, key, value);
    key_release(key);
    return code;
}

int attribute_get(const struct object *object, int number, void **value, bool *found)
{
    struct key *key;
    TRY(key_find(object->kind, number, &key));
    const struct attribute *attribute = find(object, key);
    *found = attribute != NULL;
    if (attribute)
        *value = attribute->value;
    return MPI_SUCCESS;
}

int attribute_delete(struct object *object, int number)
{
    struct key *key;
    TRY(key_find(object->kind, number, &key));
    return discard(object, find(object, key));
}

void attribute_drop_all(struct object *object)
{
    while (object->attributes)
        drop(object, object->attributes);
}

int object_delete_attributes(struct object *object)
{
    while (object->attributes) {
        if (object->attributes->leaving)
            return FAIL(MPI_ERR_OTHER, "%s is freed by a delete callback of its own attribute",
                        object_label(object));
        TRY(discard(object, object->attributes));
    }
    return MPI_SUCCESS;
}

static int copy_one(const struct object *from, struct object *to, struct key *key)
{
    const struct attribute *attribute = find(from, key);
    if (!attribute)
        return MPI_SUCCESS;
    void *copy;
    int keep;
    int code = call_copy(from, key, attribute->value, &copy, &keep);
    if (code == MPI_SUCCESS && keep)
        add(to, key, copy);
    return code;
}

int object_copy_attributes(const struct object *from, struct object *to)
{
    /* A list of the keys alone, oldest first, which callbacks cannot reach. */
    struct object keys = {0};
    for (const struct attribute *each = from->attributes; each; each = each->next)
        add(&keys, each->key, NULL);

    int code = MPI_SUCCESS;
    for (const struct attribute *each = keys.attributes; each && !code; each = each->next)
        code = copy_one(from, to, each->key);
    attribute_drop_all(&keys);

    if (code != MPI_SUCCESS && object_delete_attributes(to) != MPI_SUCCESS)
        attribute_drop_all(to);
    return callback_result(from, "copy", code);
}
