man1_MANS = packaging/schedview.1
bashcompletiondir = $(datadir)/bash-completion/completions
bashcompletion_DATA = packaging/schedview
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = packaging/_schedview
CLEANFILES += packaging/schedview.1 packaging/schedview
EXTRA_DIST += packaging/schedview.1.in packaging/schedview.bash packaging/installcheck packaging/debian

packaging/schedview.1: packaging/schedview.1.in Makefile
	$(AM_V_GEN)$(MKDIR_P) packaging && sed -e 's|@''VERSION@|$(PACKAGE_VERSION)|' \
		-e 's|@''docdir@|$(docdir)|' -e 's|@''pkgdatadir@|$(pkgdatadir)|' \
		$(srcdir)/packaging/schedview.1.in >$@

# bash-completion looks for the command's own name.
packaging/schedview: packaging/schedview.bash
	$(AM_V_GEN)$(MKDIR_P) packaging && cat $(srcdir)/packaging/schedview.bash >$@

installcheck-local:
	bindir='$(bindir)' libdir='$(libdir)' mandir='$(mandir)' docdir='$(docdir)' \
		pkgdatadir='$(pkgdatadir)' pkglibexecdir='$(pkglibexecdir)' pkgconfigdir='$(pkgconfigdir)' \
		bashcompletiondir='$(bashcompletiondir)' zshcompletiondir='$(zshcompletiondir)' \
		CC='$(CC) $(CFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' $(srcdir)/packaging/installcheck
