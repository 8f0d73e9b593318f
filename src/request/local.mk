core_sources += src/request/generalized.c
core_sources += src/request/generalized.h
core_sources += src/request/request.c
core_sources += src/request/request.h
core_sources += src/request/set.c
core_sources += src/request/set.h
core_sources += src/request/status.h
