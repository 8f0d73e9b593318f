/* The type maps of parts of multi-dimensional arrays. These check the recipe's arguments first. */
#ifndef ORIEL_DATATYPE_ARRAY_H
#define ORIEL_DATATYPE_ARRAY_H

#include "datatype/recipe.h"
#include "datatype/typemap.h"

int array_subarray(const struct recipe *recipe, struct typemap *map);
int array_distributed(const struct recipe *recipe, struct typemap *map);

#endif
