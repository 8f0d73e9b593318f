wrappers = mpicc mpicxx mpic++
bin_SCRIPTS += $(wrappers)
dist_man_MANS += src/tools/mpicc/mpicc.1 src/tools/mpicc/mpicxx.1 src/tools/mpicc/mpic++.1

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = oriel.pc

EXTRA_DIST += src/tools/mpicc/wrapper.in src/tools/mpicc/oriel.pc.in
CLEANFILES += $(wrappers) oriel.pc

substitute = sed -e 's|@prefix[@]|$(prefix)|' -e 's|@bindir[@]|$(bindir)|' \
	-e 's|@libdir[@]|$(libdir)|' -e 's|@includedir[@]|$(includedir)|' \
	-e 's|@version[@]|$(VERSION)|'

mpicc: language = CC
mpicxx mpic++: language = CXX
$(wrappers): src/tools/mpicc/wrapper.in Makefile
	$(AM_V_GEN)$(substitute) -e 's|@language[@]|$(language)|g' -e 's|@compiler[@]|$($(language))|' \
		$(srcdir)/src/tools/mpicc/wrapper.in >$@.tmp && chmod +x $@.tmp && mv $@.tmp $@

oriel.pc: src/tools/mpicc/oriel.pc.in Makefile
	$(AM_V_GEN)$(substitute) $(srcdir)/src/tools/mpicc/oriel.pc.in >$@
