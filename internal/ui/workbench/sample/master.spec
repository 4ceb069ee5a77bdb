spec GivesTwoTasks;
process master =
  rep(2, 2, eval('worker')).
  out('task', 2). out('task', 3).
  in('square', 2, ?int). in('square', 3, ?int).
  NIL
endspec
