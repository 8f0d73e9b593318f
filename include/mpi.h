/*
 * Oriel's MPI interface: the standard ABI of MPI 5.0. A binary built against this header runs
 * with any implementation's libmpi_abi.so.1, unless it uses oriel/extensions.h.
 */
#ifndef ORIEL_MPI_H
#define ORIEL_MPI_H

#include <stddef.h>
#include <stdint.h>

#define ORIEL_VERSION "0.1.0"

#define MPI_VERSION 5
#define MPI_SUBVERSION 0
#define MPI_ABI_VERSION 1
#define MPI_ABI_SUBVERSION 0

/* noplt saves a jump on each call, which shows in a put of a few nanoseconds. */
#if defined(__has_attribute)
#if __has_attribute(noplt)
#define ORIEL_EXPORT __attribute__((visibility("default"), noplt))
#elif __has_attribute(visibility)
#define ORIEL_EXPORT __attribute__((visibility("default")))
#endif
#endif
#ifndef ORIEL_EXPORT
#define ORIEL_EXPORT
#endif

/* Declares MPI_name and its twin for profiling libraries, PMPI_name. */
#define ORIEL_API(type, name, parameters)    \
    ORIEL_EXPORT type MPI_##name parameters; \
    ORIEL_EXPORT type PMPI_##name parameters

#ifdef __cplusplus
extern "C" {
#endif

#include "oriel/types.h"

#include "oriel/collective.h"
#include "oriel/comm.h"
#include "oriel/constants.h"
#include "oriel/datatype.h"
#include "oriel/environment.h"
#include "oriel/extensions.h"
#include "oriel/handles.h"
#include "oriel/message.h"
#include "oriel/rma.h"
#include "oriel/tool.h"
#include "oriel/unsupported.h"

#ifdef __cplusplus
}
#endif

#endif
