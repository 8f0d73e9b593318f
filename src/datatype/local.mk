core_sources += src/datatype/buffer.h
core_sources += src/datatype/copy.h
core_sources += src/datatype/datatype.h
core_sources += src/datatype/predefined.h
