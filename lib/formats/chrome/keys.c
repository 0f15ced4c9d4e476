#include "formats/chrome/keys.h"

static void add_part(struct sv_text *key, const struct sv_json_token *token)
{
	sv_chrome_add_text(key, token);
	sv_text_add_bytes(key, "", 1);
}

static uint32_t end_key(struct sv_chrome_keys *keys, const struct sv_json_token *id)
{
	struct sv_text *key = &keys->scratch;

	sv_chrome_add_id(key, id);
	return key->failed ? SV_NONE
			   : sv_names_add(&keys->names, key->bytes.items, key->bytes.count);
}

uint32_t sv_chrome_key_of(struct sv_chrome_keys *keys, const struct sv_chrome_event *event,
			  uint32_t process, char family, enum sv_chrome_field field)
{
	const uint32_t owner = event->id_is_local ? process : SV_NONE;
	struct sv_text *key = &keys->scratch;

	sv_text_clear(key);
	sv_text_add_bytes(key, &family, 1);
	sv_text_add_bytes(key, (const char *)&owner, sizeof(owner));
	add_part(key, sv_chrome_scalar(event, SV_CHROME_CAT));
	add_part(key, sv_chrome_scalar(event, field));
	return end_key(keys, sv_chrome_scalar(event, SV_CHROME_ID));
}

uint32_t sv_chrome_binding_key(struct sv_chrome_keys *keys, const struct sv_chrome_event *event)
{
	sv_text_clear(&keys->scratch);
	sv_text_add(&keys->scratch, "=");
	return end_key(keys, sv_chrome_scalar(event, SV_CHROME_BIND_ID));
}

void sv_chrome_keys_free(struct sv_chrome_keys *keys)
{
	sv_names_free(&keys->names);
	sv_text_free(&keys->scratch);
}
