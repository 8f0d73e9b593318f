/* The type maps of the indexed types and of structs. */
#ifndef ORIEL_DATATYPE_INDEXED_H
#define ORIEL_DATATYPE_INDEXED_H

#include "datatype/recipe.h"
#include "datatype/typemap.h"

/* The displacements count in steps of `unit` bytes. No length may be negative. */
void indexed_map(const struct recipe *recipe, MPI_Aint unit, struct typemap *map);

#endif
