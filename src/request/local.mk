core_sources += src/request/request.h
core_sources += src/request/status.h
