/* Keys, and the attributes that users cache on objects. Predefined keys are for the caller. */
#ifndef ORIEL_OBJECT_ATTRIBUTE_H
#define ORIEL_OBJECT_ATTRIBUTE_H

#include "object/object.h"

/* The kind of the key says which member of each union is in use. */
struct attribute_callbacks {
    union {
        MPI_Comm_copy_attr_function *comm;
        MPI_Type_copy_attr_function *type;
        MPI_Win_copy_attr_function *win;
    } copy;
    union {
        MPI_Comm_delete_attr_function *comm;
        MPI_Type_delete_attr_function *type;
        MPI_Win_delete_attr_function *win;
    } discard;
    void *state;
};

int attribute_create_key(enum handle_kind kind, const struct attribute_callbacks *callbacks);

/* The key lives on until its last attribute goes. */
int attribute_free_key(enum handle_kind kind, int key);

int attribute_set(struct object *object, int key, void *value);
int attribute_get(const struct object *object, int key, void **value, bool *found);
int attribute_delete(struct object *object, int key);

/* Removes them all without their callbacks. */
void attribute_drop_all(struct object *object);

#endif
