themedir = $(pkgdatadir)/themes
dist_theme_DATA = themes/colour-blind.json themes/dark.json themes/light.json themes/monochrome.json

# They are also compiled in, for a program that is not installed.
nodist_ui_libui_la_SOURCES = themes/built_in.c
CLEANFILES += themes/built_in.c

themes/built_in.c: $(dist_theme_DATA) themes/local.mk
	$(AM_V_GEN)$(MKDIR_P) themes && { \
		echo '#include "ui/screen/theme.h"'; \
		echo 'const struct sv_built_in_theme sv_built_in_themes[] = {'; \
		for file in $(dist_theme_DATA); do \
			echo "{ \"$$(basename $$file .json)\","; \
			sed 's/[\\"]/\\&/g; s/.*/"&"/' "$(srcdir)/$$file"; \
			echo '},'; \
		done; \
		echo '{ 0 } };'; \
	} >$@
