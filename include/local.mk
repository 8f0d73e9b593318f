include_HEADERS = include/mpi.h

pkginclude_HEADERS =
pkginclude_HEADERS += include/oriel/collective.h
pkginclude_HEADERS += include/oriel/comm.h
pkginclude_HEADERS += include/oriel/constants.h
pkginclude_HEADERS += include/oriel/datatype.h
pkginclude_HEADERS += include/oriel/environment.h
pkginclude_HEADERS += include/oriel/extensions.h
pkginclude_HEADERS += include/oriel/handles.h
pkginclude_HEADERS += include/oriel/message.h
pkginclude_HEADERS += include/oriel/rma.h
pkginclude_HEADERS += include/oriel/tool.h
pkginclude_HEADERS += include/oriel/types.h
pkginclude_HEADERS += include/oriel/unsupported.h
