dist_pkgdata_DATA += examples/stencil.c
