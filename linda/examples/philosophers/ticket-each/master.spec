/* Three seats and three tickets: what the program does with -bug. */
spec LaysTheTable;
process master =
  out('fork', 0). out('tag', 0).
  out('fork', 1). out('tag', 1).
  out('fork', 2). out('tag', 2).
  rep(3, 3, out('ticket')).
  rep(3, 3, eval('philosopher')).
  in('done', 0). in('done', 1). in('done', 2).
  NIL
endspec
