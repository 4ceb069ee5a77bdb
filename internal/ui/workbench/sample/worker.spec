spec Squares;
var N : int;
process worker =
  in('task', ?N).
  out('square', N, N * N).
  NIL
endspec
