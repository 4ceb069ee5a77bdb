spec SetsTheProblem;
process master =
  out('row', 0, 1, 2, 3). out('row', 1, 4, 5, 6).
  out('column', 0, 7, 9, 11). out('column', 1, 8, 10, 12).
  out('next', 0).
  rep(2, 2, eval('worker')).
  in('cell', 0, 0, ?int). in('cell', 0, 1, ?int).
  in('cell', 1, 0, ?int). in('cell', 1, 1, ?int).
  NIL
endspec
