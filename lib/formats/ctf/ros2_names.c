#include "formats/ctf/ros2_names.h"

#include "base/decimal.h"

#include <stdlib.h>
#include <string.h>

enum {
	MOST_TIMERS_ALIKE = 16 /* any more share a name, as where one is made for each request */
};

enum kind {
	NO_KIND,
	NODE,
	TIMER,
	TOPIC, /* a subscription of rcl's, or a service */
	SUBSCRIPTION,
	CALLBACK,
};

/* The roles from here on give an object to the one that it belongs to. */
enum {
	TIMER_CALLBACK = CALLBACK,
	SUBSCRIPTION_CALLBACK,
	SERVICE_CALLBACK,
	TIMER_NODE,
};

/* The fields are the process, the object's address, and that of what it belongs to. */
static const struct sv_ctf_rule rules[] = {
	{ "ros2:rcl_node_init", NODE, { "?common_vpid", "node_handle", "namespace", "node_name" } },
	{ "ros2:rcl_timer_init", TIMER, { "?common_vpid", "timer_handle", "period" } },
	{ "ros2:rclcpp_timer_link_node",
	  TIMER_NODE,
	  { "?common_vpid", "timer_handle", "node_handle" } },
	{ "ros2:rcl_subscription_init",
	  TOPIC,
	  { "?common_vpid", "subscription_handle", "node_handle", "topic_name" } },
	{ "ros2:rcl_service_init",
	  TOPIC,
	  { "?common_vpid", "service_handle", "node_handle", "service_name" } },
	{ "ros2:rclcpp_subscription_init",
	  SUBSCRIPTION,
	  { "?common_vpid", "subscription", "subscription_handle" } },
	{ "ros2:rclcpp_timer_callback_added",
	  TIMER_CALLBACK,
	  { "?common_vpid", "callback", "timer_handle" } },
	{ "ros2:rclcpp_subscription_callback_added",
	  SUBSCRIPTION_CALLBACK,
	  { "?common_vpid", "callback", "subscription" } },
	{ "ros2:rclcpp_service_callback_added",
	  SERVICE_CALLBACK,
	  { "?common_vpid", "callback", "service_handle" } },
};

struct sv_ros2_object {
	enum kind owner_kind;
	int64_t owner;    /* its address */
	const char *text; /* a node's or a topic's name; a timer's whole name, once it has one */
	int64_t period_ns, made_ns;
	uint32_t version;
};

bool sv_ros2_names_start(struct sv_ros2_names *names)
{
	names->bindings = sv_ctf_bind(names->types, rules, SV_COUNT(rules));
	return names->bindings != NULL;
}

void sv_ros2_names_free(struct sv_ros2_names *names)
{
	free(names->bindings);
	free(names->objects.items);
	sv_names_free(&names->keys);
	sv_names_free(&names->texts);
	sv_idmap_free(&names->timers_alike);
}

static struct sv_ros2_object *find(const struct sv_ros2_names *names, int64_t pid, enum kind kind,
				   int64_t address)
{
	const int64_t key[] = { pid, kind, address };
	const uint32_t index = sv_names_find(&names->keys, (const char *)key, sizeof(key));

	return index == SV_NONE ? NULL : &names->objects.items[index];
}

/* NULL when memory runs out. */
static struct sv_ros2_object *find_or_add(struct sv_ros2_names *names, int64_t pid, enum kind kind,
					  int64_t address)
{
	const int64_t key[] = { pid, kind, address };
	const uint32_t index = SV_EXTEND(names->objects, names->keys.list.count + 1)
				       ? sv_names_add(&names->keys, (const char *)key, sizeof(key))
				       : SV_NONE;

	return index == SV_NONE ? NULL : &names->objects.items[index];
}

/* Returns the text's index, or SV_NONE when memory runs out, and frees it. */
static uint32_t keep(struct sv_ros2_names *names, struct sv_text *text, const char **kept)
{
	const uint32_t index =
		text->failed ? SV_NONE
			     : sv_names_add(&names->texts, sv_text_string(text), text->bytes.count);

	*kept = index == SV_NONE ? NULL : sv_names_text(&names->texts, index);
	sv_text_free(text);
	return index;
}

bool sv_ros2_names_take(struct sv_ros2_names *names, const struct sv_ctf_event *event,
			int64_t time_ns)
{
	static const struct {
		enum kind own, owner;
	} kinds[] = {
		[NODE] = { NODE, NO_KIND },
		[TIMER] = { TIMER, NO_KIND },
		[TOPIC] = { TOPIC, NODE },
		[SUBSCRIPTION] = { SUBSCRIPTION, TOPIC },
		[TIMER_CALLBACK] = { CALLBACK, TIMER },
		[SUBSCRIPTION_CALLBACK] = { CALLBACK, SUBSCRIPTION },
		[SERVICE_CALLBACK] = { CALLBACK, TOPIC },
		[TIMER_NODE] = { TIMER, NODE },
	};
	const struct sv_ctf_binding *binding = &names->bindings[event->type];
	const unsigned role = binding->role;
	struct sv_ctf_value values[SV_CTF_MOST_BOUND];
	struct sv_text text = { 0 };

	sv_ctf_get_values(&names->types->list.items[event->type], binding, event, values);

	struct sv_ros2_object *object =
		find_or_add(names, values[0].number, kinds[role].own, values[1].number);

	if (!object)
		return false;
	object->owner_kind = kinds[role].owner;
	object->owner = values[2].number;
	if (kinds[role].own == CALLBACK)
		object->version = ++names->version;
	if (role == TIMER) {
		object->text = object->period_ns == values[2].number ? object->text : NULL;
		object->period_ns = values[2].number;
		object->made_ns = time_ns;
	}
	if (role != NODE && role != TOPIC)
		return true;
	if (role == NODE)
		sv_text_format(&text, "%s/",
			       strcmp(values[2].text, "/") == 0 ? "" : values[2].text);
	sv_text_add(&text, values[3].text);
	return keep(names, &text, &object->text) != SV_NONE;
}

static struct sv_ros2_object *owner_of(const struct sv_ros2_names *names, int64_t pid,
				       const struct sv_ros2_object *object)
{
	return object && object->owner_kind ? find(names, pid, object->owner_kind, object->owner)
					    : NULL;
}

/* A period is written as an option would take it, with no space. */
static void add_period(struct sv_text *text, int64_t period_ns)
{
	if (period_ns >= 1000000000)
		sv_text_format(text, "%.5gs", (double)period_ns / 1e9);
	else
		sv_text_format(text, "%.5gms", (double)period_ns / 1e6);
}

/* Timers of one node and period are numbered from the second on. */
static bool name_timer(struct sv_ros2_names *names, struct sv_ros2_object *timer,
		       const struct sv_ros2_object *node)
{
	struct sv_text text = { 0 };

	sv_text_format(&text, "%s%stimer ", node ? node->text : "", node ? " " : "");
	add_period(&text, timer->period_ns);

	const uint32_t plain = keep(names, &text, &timer->text);

	if (plain == SV_NONE)
		return false;

	const uint32_t before = sv_idmap_find(&names->timers_alike, plain),
		       number = before == SV_NONE ? 1
						  : (uint32_t)sv_min(before + 1, MOST_TIMERS_ALIKE);

	if (!sv_idmap_put(&names->timers_alike, plain, number))
		return false;
	if (number == 1)
		return true;
	sv_text_format(&text, "%s #%u", timer->text, (unsigned)number);
	return keep(names, &text, &timer->text) != SV_NONE;
}

bool sv_ros2_identify(struct sv_ros2_names *names, int64_t pid, int64_t callback,
		      struct sv_ros2_identity *identity)
{
	const struct sv_ros2_object *own = find(names, pid, CALLBACK, callback);
	struct sv_ros2_object *source = owner_of(names, pid, own);
	struct sv_text text = { 0 };

	*identity =
		(struct sv_ros2_identity){ NULL, SV_UNKNOWN, .version = own ? own->version : 0 };
	if (source && own->owner_kind == SUBSCRIPTION)
		source = owner_of(names, pid, source);
	if (!source)
		return true;

	const struct sv_ros2_object *node = owner_of(names, pid, source);

	if (own->owner_kind != TIMER) {
		sv_text_format(&text, "%s%s%s", node ? node->text : "", node ? " " : "",
			       source->text);
		return keep(names, &text, &identity->name) != SV_NONE;
	}
	if (!source->text && !name_timer(names, source, node))
		return false;
	identity->name = source->text;
	identity->made_ns = source->made_ns;
	if (source->period_ns > 0 && source->period_ns < SV_TIME_LIMIT_NS / 4)
		identity->period_ns = source->period_ns;
	return true;
}
