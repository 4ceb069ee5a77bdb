/* models/bench/pipeline.ccs, with Spin's own channels. xr and xs let its reduction work. */
chan link[N + 1] = [2] of { short };

proctype Source(chan to) {
	xs to;
	short x;
	for (x : 0 .. M - 1) {
		to!x
	}
}

proctype Stage(chan from, to) {
	xr from;
	xs to;
	short x;
end:	do
	:: from?x -> to!x + 1
	od
}

proctype Sink(chan from) {
	xr from;
	short n, x;
	for (n : 0 .. M - 1) {
		from?x;
		assert(x == n + N)
	}
}

init {
	byte i;
	atomic {
		run Source(link[0]);
		for (i : 1 .. N) {
			run Stage(link[i - 1], link[i])
		}
		run Sink(link[N])
	}
}
