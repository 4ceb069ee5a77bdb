/* 17 is the first prime whose square passes 250, so no worker needs a later one. */
spec Publishes;
process master =
  out('prime after', 1, 2). out('prime after', 2, 3).
  out('prime after', 3, 5). out('prime after', 5, 7).
  out('next task', 10).
  rep(2, 2, eval('worker')).
  in('batch', 10, ?str).
  out('prime after', 7, 11). out('prime after', 11, 13). out('prime after', 13, 17).
  rep(7, 7, in('batch', 10 + 30 * CNT(in('batch', int, ?str)), ?str)).
  NIL
endspec
