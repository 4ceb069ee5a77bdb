/* A task N is the range from N to N + 29. Whoever takes the last one puts the poison task, -1. */
spec Sieves;
var N, P : int;
process worker =
  in('next task', ?N).
  if (N = -1 then out('next task', -1). NIL
  else if (N + 30 < 250 then out('next task', N + 30). task
  else out('next task', -1). task));
process task = read('prime after', 1, ?P). sieve;
process sieve =
  if (P * P < N + 30
  then read('prime after', P, ?P). sieve
  else out('batch', N, str). worker)
endspec
