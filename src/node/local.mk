core_sources += src/node/guard.c
core_sources += src/node/guard.h
core_sources += src/node/job.h
core_sources += src/node/remote.h
core_sources += src/node/segment.h
