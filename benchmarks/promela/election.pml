/* models/bench/election.ccs, with Spin's own channels. xr and xs let its reduction work. */
mtype = { one, two };
chan link[N] = [2] of { mtype, byte };
byte leaders;

proctype Node(chan from, to; byte own) {
	xr from;
	xs to;
	mtype round;
	byte near, far;
	do
	:: to!one(own);
end1:	   from?_(near);
	   if
	   :: near == own -> leaders++; assert(leaders == 1); goto done
	   :: else -> to!two(near)
	   fi;
end2:	   from?_(far);
	   if
	   :: near > own && near > far -> own = near
	   :: else -> break
	   fi
	od;
end3:	do
	:: from?round(near) -> to!round(near)
	od;
done:	skip
}

init {
	byte i;
	atomic {
		for (i : 1 .. N) {
			run Node(link[i - 1], link[i % N], (i * 37) % 251)
		}
	}
}
