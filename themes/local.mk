themedir = $(pkgdatadir)/themes
dist_theme_DATA = themes/dark.json themes/light.json themes/colour-blind.json themes/monochrome.json

# The program looks for themes in ../share beside its own folder, so it finds them uninstalled too.
all-local:
	@$(MKDIR_P) share/schedview
	@test -e share/schedview/themes || ln -s "$(abs_top_srcdir)/themes" share/schedview/themes

clean-local:
	rm -f share/schedview/themes
