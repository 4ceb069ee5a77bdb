spec Collects;
process master =
  rep(5, 5, out('board', CNT(out('board', int))). eval('worker')).
  rep(5, 5, in('searched', CNT(in('searched', int)))).
  collect;
process collect =
  if (inp('solution', ?int, ?int, ?int, ?int, ?int) then collect else NIL)
endspec
