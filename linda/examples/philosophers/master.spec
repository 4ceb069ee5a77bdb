/* Three seats and two tickets, so that someone in the room can always eat. */
spec LaysTheTable;
process master =
  out('fork', 0). out('tag', 0).
  out('fork', 1). out('tag', 1).
  out('fork', 2). out('tag', 2).
  rep(2, 2, out('ticket')).
  rep(3, 3, eval('philosopher')).
  in('done', 0). in('done', 1). in('done', 2).
  NIL
endspec
