spec Multiplies;
var N, Row[1], Row[2], Row[3], Col[1], Col[2], Col[3] : int;
process worker =
  in('next', ?N). out('next', N + 1).
  if (N < 4 then cell else NIL);
process cell =
  random(read('row', N DIV 2, ?Row[1], ?Row[2], ?Row[3]).
         read('column', N MOD 2, ?Col[1], ?Col[2], ?Col[3])).
  out('cell', N DIV 2, N MOD 2, Row[1] * Col[1] + Row[2] * Col[2] + Row[3] * Col[3]).
  worker
endspec

spec NeverSpawns;
process worker = rep(, , not eval(*)). NIL
endspec
