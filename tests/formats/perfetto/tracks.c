/* Track events: their sequences, clocks and tracks. */
#include "tests/formats/perfetto/saved.h"

#define THREAD "1{60{1=5 4{1=10 2=11 5'main'}}}"
#define SPANS "--absolute --table spans"

TEST(a_descriptor_may_follow_its_events)
{
	save_packets("1{8=100 11{9=1 11=5 23'outer'}} 1{8=120 11{9=1 11=5 23'inner'}}"
		     "1{8=150 11{9=2 11=5}} 1{8=200 11{9=2 11=5}} 1{8=210 11{9=2 11=5}}" THREAD);
	assert_string_equal(columns(SPANS, "1-"),
			    "10,11,main,outer,0.000000100,0.000000200,0,0.000000070 "
			    "10,11,main,inner,0.000000120,0.000000150,1,0.000000030 ");
}

TEST(names_and_defaults_belong_to_a_sequence_until_it_is_cleared)
{
	save_packets(THREAD "1{10=1 13=1 59{11{11=5}} 12{2{1=1 2'first'}}}"
			    "1{10=2 13=1 12{2{1=1 2'other'}}}"
			    "1{8=10 11{9=1 10=1} 10=1 13=2} 1{8=20 11{9=2} 10=1 13=2}"
			    "1{8=30 11{9=1 10=1 11=5} 10=1 13=3 12{2{1=1 2'second'}}}"
			    "1{8=35 11{9=2} 10=1} 1{8=40 11{9=2 11=5} 10=1}");
	assert_string_equal(columns(SPANS, "4,6"), "first,0.000000020 second,0.000000040 ");
}

TEST(a_private_clock_is_scaled_summed_and_converted_in_two_steps)
{
	save_packets(THREAD
		     "1{10=1 6{1{1=6 2=9000000} 1{1=3 2=2000000} 2=6}}"
		     "1{10=2 13=1 59{58=64 11{11=5}} 6{1{1=3 2=2000000} 1{1=64 2=7 3=1 4=1000}}}"
		     "1{10=2 8=5 11{9=1 23'a'}} 1{10=2 8=10 66{}}"
		     "1{10=2 8=2016000 58=3 11{9=3 23'b'}} 1{10=2 8=3 11{9=2}}");
	assert_string_equal(columns("--absolute --table events", "2"),
			    "0.009005000 0.009016000 0.009018000 ");
}

TEST(a_time_goes_by_the_latest_snapshot_that_is_not_after_it)
{
	save_packets("1{8=50 58=3 11{9=3}} 1{8=150 58=3 11{9=3}} 1{8=250 58=3 11{9=3}}"
		     "1{6{1{1=6 2=5200} 1{1=3 2=200}}} 1{6{1{1=6 2=1100} 1{1=3 2=100}}}");
	assert_string_equal(columns("--absolute --table events", "2"),
			    "0.000001050 0.000001150 0.000005250 ");
}

TEST(the_traces_clock_may_be_named_late)
{
	save_packets(
		"1{8=1150 58=6 11{9=3}} 1{8=160 11{9=3}} 1{6{1{1=6 2=1100} 1{1=3 2=100} 2=3}}");
	assert_string_equal(columns("--absolute --table events", "2"), "0.000000150 0.000000160 ");
}

TEST(async_spans_pair_across_sequences_in_time_order)
{
	save_packets("1{60{1=1 3{1=10 6'browser'}}} 1{60{1=2 5=1 2'load'}}"
		     "1{10=2 8=90 11{9=2 11=2}} 1{10=2 8=50 11{9=2 11=2}}"
		     "1{10=1 8=10 11{9=1 11=2 23'page'}} 1{10=1 8=20 11{9=1 11=2 23'image'}}");

	const json_t *summary = json_of("schedview --format json t");

	assert_equal(integer_at(summary, "spans/async"), 2);
	assert_equal(ns_at(summary, "spans/async_by_name/page/total"), 80);
	assert_equal(ns_at(summary, "spans/async_by_name/page/self"), 50);
	assert_contains(output_of("schedview -p t"), "browser");
}

TEST(legacy_events_pair_by_their_ids)
{
	struct sv_text file = { 0 };

	protobuf(&file, THREAD
		 "1{8=0 11{11=5 23'whole' 6{2=88 3=2}}} 1{8=0 11{11=5 23'long' 6{2=98 6=1}}}");
	for (int id = 2; id < 10000; id++)
		protobuf(&file,
			 "1{8=%d 11{11=5 23'short' 6{2=98 6=%d}}} 1{8=%d 11{11=5 6{2=101 6=%d}}}",
			 id, id, id + 3, id);
	protobuf(&file, "1{8=20000 11{11=5 6{2=101 6=1}}}");
	save(file);

	const json_t *summary = json_of("schedview --format json t");

	assert_equal(ns_at(summary, "spans/by_name/whole/total"), 2000);
	assert_equal(ns_at(summary, "spans/async_by_name/long/total"), 20000);
	assert_equal(ns_at(summary, "spans/async_by_name/short/total"), 3 * 9998);
}

TEST(counters_may_be_real_scaled_or_incremental)
{
	save_packets(
		"1{60{1=1 2'heap' 8{}}} 1{60{1=2 2'time' 8{4=1000 5=1}}}"
		"1{8=1 11{9=4 11=1 44~0.5}} 1{8=2 11{9=4 11=1 30=-4}}"
		"1{8=3 11{9=4 11=2 30=2}} 1{8=4 11{9=4 11=2 30=3}} 1{8=5 13=1 11{9=4 11=2 30=1}}");
	assert_string_equal(columns("--table counters", "2,4"),
			    "heap,0.5 heap,-4 time,2000 time,5000 time,1000 ");
}

TEST(a_loss_leaves_spans_unclosed_and_the_gate_in_doubt)
{
	save_packets(THREAD "1{10=1 42=1 8=10 11{9=1 11=5 23'a'}} 1{10=1 8=15 11{9=2 11=5}}"
			    "1{10=1 8=20 11{9=1 11=5 23'a'}}"
			    "1{10=1 42=1 13=2 8=30 11{9=1 11=5 23'skipped'}}"
			    "1{10=1 13=1 8=40 11{9=2 11=5}}");
	assert_contains(shell("schedview --format csv " SPANS " t").out,
			"a,0.000000010,0.000000015,0,0.000000005\n10,11,main,a,0.000000020,,0,\n");
	expect_failure(2, "dropped packets", "schedview --fail-on-miss --deadline a=100ns t");
}

TEST(a_sequences_first_packet_follows_no_loss)
{
	save_packets(THREAD "1{10=1 42=1 8=10 11{9=1 11=5 23'a'}} 1{10=1 8=15 11{9=2 11=5}}");
	assert_equal(shell("schedview --fail-on-miss --deadline a=5ns t").status, 0);
	assert_equal(shell("schedview --fail-on-miss --deadline a=4ns t").status, 3);
}

/* Each sequence fills several blocks, and the second starts over in time. */
TEST(sequences_are_sorted_wherever_they_lie)
{
	struct sv_text file = { 0 };

	for (int sequence = 1; sequence <= 2; sequence++)
		for (int i = 0; i < 20000; i++)
			protobuf(&file, "1{10=%d 8=%d 11{9=%d 11=9 23'a'}}", sequence,
				 10 * i + 3 * sequence, sequence);
	save(file);

	const json_t *summary = json_of("schedview --format json t");

	assert_equal(integer_at(summary, "spans/async_by_name/a/count"), 20000);
	assert_equal(ns_at(summary, "spans/async_by_name/a/total"), 60000);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_descriptor_may_follow_its_events),
		cmocka_unit_test(names_and_defaults_belong_to_a_sequence_until_it_is_cleared),
		cmocka_unit_test(a_private_clock_is_scaled_summed_and_converted_in_two_steps),
		cmocka_unit_test(a_time_goes_by_the_latest_snapshot_that_is_not_after_it),
		cmocka_unit_test(the_traces_clock_may_be_named_late),
		cmocka_unit_test(async_spans_pair_across_sequences_in_time_order),
		cmocka_unit_test(legacy_events_pair_by_their_ids),
		cmocka_unit_test(counters_may_be_real_scaled_or_incremental),
		cmocka_unit_test(a_loss_leaves_spans_unclosed_and_the_gate_in_doubt),
		cmocka_unit_test(a_sequences_first_packet_follows_no_loss),
		cmocka_unit_test(sequences_are_sorted_wherever_they_lie),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
