# What ./dev and the scripts here share. They set $root first.
# shellcheck shell=sh disable=SC2034,SC2154

cores=$(getconf _NPROCESSORS_ONLN)

library_packages="libncurses-dev libjansson-dev zlib1g-dev libzstd-dev liblzma-dev libsqlite3-dev libtracefs-dev libtraceevent-dev"
build_packages="gcc libc6-dev make autoconf automake libtool pkg-config $library_packages libbabeltrace2-dev"
test_packages="libcmocka-dev tmux ncurses-term g++ parallel bash-completion zsh trace-cmd"

fail() {
	echo "dev: $*" >&2
	exit 1
}

# Names the packages, once, where there is no apt to install them with.
name_packages() {
	[ -f "$root/build/Makefile" ] && return
	echo "dev: this needs your system's equivalents of these Debian packages:" "$@" >&2
}

need() {
	if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
		name_packages "$@"
		return
	fi
	missing=
	for package; do
		dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
			missing="$missing $package"
	done
	[ -n "$missing" ] || return 0
	as_root=
	[ "$(id -u)" -eq 0 ] || as_root=sudo
	[ -z "$as_root" ] || command -v sudo >/dev/null ||
		fail "there is no sudo; as root, run: apt-get install$missing"
	echo "dev: installing with ${as_root:+sudo }apt-get:$missing" >&2
	$as_root apt-get update -qq >&2
	$as_root env DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq -y --no-install-recommends $missing >&2
}

# configure_in FOLDER [CONFIGURE ARGUMENT]...
configure_in() {
	folder=$root/$1
	shift
	[ -x "$root/configure" ] || (cd "$root" && autoreconf -i >/dev/null 2>&1 || autoreconf -i)
	# The tests' library may have been installed since the last time.
	if [ ! -f "$folder/Makefile" ] ||
		{ grep -q '^CMOCKA_LIBS = *$' "$folder/Makefile" && ${PKG_CONFIG-pkg-config} cmocka; }; then
		mkdir -p "$folder"
		(cd "$folder" && ../configure --quiet "$@")
	fi
}

# make_in FOLDER [MAKE ARGUMENT]...
make_in() {
	folder=$root/$1
	shift
	make -s -C "$folder" -j"$cores" "$@"
}

# check_in FOLDER [GROUP]..., where a group is a file or folder of tests/
check_in() {
	checked=$1
	shift
	for group; do
		[ -e "$root/tests/$group" ] || [ -e "$root/tests/$group.c" ] ||
			fail "tests/ has no file or folder '$group'"
	done
	TEST_GROUPS="$*" make_in "$checked" check VERBOSE=1
}

# The project's own files with such a name, from its top folder.
sources() {
	find lib ui schedview tests docs -name "$1" | sort
}

version() {
	sed -n 's/^PACKAGE_VERSION = //p' "$root/build/Makefile"
}

# Where `make_in build dist` leaves it.
tarball() {
	echo "$root/build/schedview-$(version).tar.gz"
}
