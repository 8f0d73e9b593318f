api_sources += src/api/entry.h

api_sources += src/api/argument.h
api_sources += src/api/attribute.c
api_sources += src/api/comm.c
api_sources += src/api/comm_create.c
api_sources += src/api/convert.c
api_sources += src/api/entry.c
api_sources += src/api/error.c
api_sources += src/api/fortran.c
api_sources += src/api/group.c
api_sources += src/api/info.c
api_sources += src/api/init.c
api_sources += src/api/init.h
api_sources += src/api/inquiry.c
api_sources += src/api/subject.h
api_sources += src/api/tool.c
api_sources += src/api/topology.c

api_sources += src/api/unsupported.c

api_sources += src/api/collective.c
api_sources += src/api/op.c

api_sources += src/api/pack.c
api_sources += src/api/type_create.c
api_sources += src/api/type_query.c

api_sources += src/api/completion.c
api_sources += src/api/envelope.h
api_sources += src/api/probe.c
api_sources += src/api/request.c
api_sources += src/api/send.c
api_sources += src/api/send_buffer.c
api_sources += src/api/sendrecv.c
api_sources += src/api/status.c

api_sources += src/api/rma_operation.c
api_sources += src/api/rma_sync.c
api_sources += src/api/rma_window.c
