#include "formats/refusals.h"

#include "base/array.h"
#include "base/unicode.h"
#include "input/keywords.h"

#include <string.h>

enum {
	/* How much is searched for what would show in any part of a text. */
	SAMPLE_SIZE = 64 << 10,
	/* In a page of 2012, a viewer of under a megabyte comes before the trace. */
	OLD_PAGE_HEAD = 2 << 20,
};

static bool starts_with(const char *at, const char *end, const char *start)
{
	return end - at >= (ptrdiff_t)strlen(start) && memcmp(at, start, strlen(start)) == 0;
}

static const char *limited(const char *at, const char *end, int64_t most)
{
	return at + sv_min(end - at, most);
}

static const char *find(const char *at, const char *end, const char *part)
{
	return memmem(at, (size_t)(end - at), part, strlen(part));
}

static const char *find_or_end(const char *at, const char *end, char byte)
{
	const char *found = memchr(at, byte, (size_t)(end - at));

	return found ? found : end;
}

/* ---- Other traces ---- */

static bool is_systrace_page(const char *at, const char *end)
{
	return find(at, limited(at, end, 512), "<title>Android System Trace</title>");
}

static bool is_old_systrace(const char *at, const char *end)
{
	return is_systrace_page(at, end) && find(at, end, "\n  var linuxPerfData = \"\\");
}

/* `adb shell` may run atrace on a terminal, which puts CR before each LF of the zlib stream too. */
static bool is_mangled_atrace(const char *at, const char *end)
{
	end = limited(at, end, SV_CODEC_HEAD);
	return find(at, end, "TRACE:\r\nx\x9c") || find(at, end, "TRACE:\r\r\nx\x9c");
}

/* ---- Archives ---- */

static bool is_tar(const char *at, const char *end)
{
	const char *const magic = limited(at, end, 257);

	return end - magic >= 8 &&
	       (memcmp(magic, "ustar", 6) == 0 || memcmp(magic, "ustar  ", 8) == 0);
}

static bool is_bzip2(const char *at, const char *end)
{
	return starts_with(at, end, "BZh") && starts_with(limited(at, end, 4), end, "1AY&SY");
}

static bool is_lzma(const char *at, const char *end)
{
	return end - at >= 3 && memcmp(at, "]\0\0", 3) == 0;
}

static bool is_compressed(const char *at, const char *end)
{
	size_t start;

	return sv_codec_for(at, (size_t)(end - at), &start) != NULL;
}

/* ---- Encodings ---- */

static bool is_utf32(const char *at, const char *end)
{
	return end - at >= 4 &&
	       (memcmp(at, "\xff\xfe\0\0", 4) == 0 || memcmp(at, "\0\0\xfe\xff", 4) == 0);
}

static bool is_utf16(const char *at, const char *end)
{
	return sv_is_utf16(at, (size_t)(end - at));
}

static bool is_utf16le(const char *at, const char *end)
{
	return sv_is_ascii_in_utf16(at, (size_t)(end - at), false);
}

static bool is_utf16be(const char *at, const char *end)
{
	return sv_is_ascii_in_utf16(at, (size_t)(end - at), true);
}

static bool is_record(const char *at, const char *end)
{
	return sv_keyword_in(at, (size_t)(end - at)) == SV_KEYWORD_RECORD;
}

/* Narrows a text to a sample that starts near its first record, which a preamble may push back. */
static void sample_records(const char **at, const char **end)
{
	enum {
		STEP = 4096
	};
	struct sv_keyword_search search = { 0 };
	const char *next = *at;

	for (const char *piece = *at; search.found != SV_KEYWORD_RECORD && next < *end;) {
		*at = piece;
		piece = next;
		next = limited(piece, *end, STEP);
		sv_search_keywords(&search, piece, (size_t)(next - piece));
	}
	*end = limited(*at, *end, SAMPLE_SIZE);
}

static bool has_colour(const char *at, const char *end)
{
	while ((at = find(at, end, "\033["))) {
		for (at += 2; at < end && *at >= '0' && *at <= ';';)
			at++;
		if (at < end && *at == 'm')
			return true;
	}
	return false;
}

/* A coloured prompt before or after a trace does no harm, so most records must be coloured. */
static bool is_coloured(const char *at, const char *end)
{
	size_t records = 0, coloured = 0;

	if (!has_colour(at, end) || !sv_is_text(at, (size_t)(end - at)))
		return false;
	sample_records(&at, &end);
	for (const char *stop; at < end; at = limited(stop, end, 1)) {
		stop = find_or_end(at, end, '\n');
		if (is_record(at, stop)) {
			records++;
			coloured += has_colour(at, stop);
		}
	}
	return coloured > 1 && 2 * coloured > records;
}

/* Two of a kernel's records with no LF between them. To JSON, a CR is only a space. */
static bool has_cr_alone(const char *at, const char *end)
{
	size_t records = 0;

	if (find_or_end(at, end, '\r') == end || !sv_is_text(at, (size_t)(end - at)))
		return false;
	sample_records(&at, &end);
	for (const char *stop; at < end && records < 2; at = limited(stop, end, 1)) {
		for (stop = at; stop < end && *stop != '\r' && *stop != '\n';)
			stop++;
		records += find_or_end(at, stop, '"') == stop && is_record(at, stop);
		if (records < 2 && (starts_with(stop, end, "\n") || starts_with(stop, end, "\r\n")))
			records = 0;
	}
	return records == 2;
}

#define UNPACK(name, command)                                                                      \
	"this is " name ", which cannot be read directly; unpack it with: " command

static const struct sv_refusal refusals[] = {
	{ SV_REFUSED_TRACE,
	  "this is a perf.data of before 2012, which cannot be read directly; convert it with: perf script --ns --show-lost-events -i FILE",
	  "PERFFILE", NULL },
	{ SV_REFUSED_TRACE,
	  "this is a systrace page of 2012, with its trace inside a script; extract it with: sed -n 's/\\\\n\\\\$//p' FILE",
	  NULL, is_old_systrace },
	{ SV_REFUSED_TRACE,
	  "this is the output of atrace -z, but a terminal has changed its line ends; record with adb exec-out in place of adb shell",
	  NULL, is_mangled_atrace },

	{ SV_REFUSED_ARCHIVE, UNPACK("a tar archive", "tar -xf FILE"), NULL, is_tar },
	{ SV_REFUSED_ARCHIVE, UNPACK("a zip archive", "unzip FILE"), "PK\3\4", NULL },
	{ SV_REFUSED_ARCHIVE, UNPACK("a 7z archive", "7z x FILE"), "7z\xbc\xaf\x27\x1c", NULL },
	{ SV_REFUSED_ARCHIVE, UNPACK("a RAR archive", "unrar x FILE"), "Rar!\x1a\7", NULL },
	{ SV_REFUSED_ARCHIVE, UNPACK("bzip2 data", "bzip2 -dc FILE"), NULL, is_bzip2 },
	{ SV_REFUSED_ARCHIVE, UNPACK("lz4 data", "lz4 -dc FILE"), "\4\x22\x4d\x18", NULL },
	{ SV_REFUSED_ARCHIVE, UNPACK("lz4 data", "lz4 -dc FILE"), "\2\x21\x4c\x18", NULL },
	{ SV_REFUSED_ARCHIVE, UNPACK("lzip data", "lzip -dc FILE"), "LZIP\1", NULL },
	{ SV_REFUSED_ARCHIVE, UNPACK("lzop data", "lzop -dc FILE"), "\x89LZO", NULL },
	{ SV_REFUSED_ARCHIVE, UNPACK("lzma data", "xz -dc FILE"), NULL, is_lzma },
	{ SV_REFUSED_ARCHIVE, UNPACK("the output of compress", "gzip -dc FILE"), "\x1f\x9d", NULL },
	{ SV_REFUSED_ARCHIVE, "this has been compressed twice; decompress it once", NULL,
	  is_compressed },

	{ SV_REFUSED_ENCODING, "the text is UTF-32; convert it with: iconv -f UTF-32 -t UTF-8",
	  NULL, is_utf32 },
	{ SV_REFUSED_ENCODING, "the text is UTF-16; convert it with: iconv -f UTF-16LE -t UTF-8",
	  NULL, is_utf16le },
	{ SV_REFUSED_ENCODING, "the text is UTF-16; convert it with: iconv -f UTF-16BE -t UTF-8",
	  NULL, is_utf16be },
	{ SV_REFUSED_ENCODING, SV_UTF16_ADVICE, NULL, is_utf16 },
	{ SV_REFUSED_ENCODING,
	  "the records have a terminal's colour codes in them; remove those with: sed 's/\\x1b\\[[0-9;]*[mK]//g' FILE",
	  NULL, is_coloured },
	{ SV_REFUSED_ENCODING, SV_CR_ADVICE, NULL, has_cr_alone },
};

const struct sv_refusal *sv_refusal_for(const struct sv_window *head)
{
	for (const struct sv_refusal *row = refusals; row < refusals + SV_COUNT(refusals); row++)
		if (row->magic ? starts_with(head->at, head->end, row->magic)
			       : row->matches(head->at, head->end))
			return row;
	return NULL;
}

bool sv_refusal_needs_more(const struct sv_window *head)
{
	return sv_window_left(head) < OLD_PAGE_HEAD && is_systrace_page(head->at, head->end) &&
	       !find(head->at, head->end, "<script class=\"trace-data\"");
}
