spec TakesItsTurn;
var Turn, N, Cash, Bank : int;
process reader =
  in('tail', ?Turn). out('tail', Turn + 1).
  read('head', Turn). read('writers', 0).
  in('readers', ?N). out('readers', N + 1).
  in('head', ?int). out('head', Turn + 1).
  reading;
process reading =
  random(read('cash', ?Cash). read('bank', ?Bank)).
  in('readers', ?N). out('readers', N - 1).
  out('total', Cash + Bank).
  NIL
endspec

/* Of the tuples that hold a number, a reader removes only the counters of its lock. */
spec NeverTakesMoney;
process reader = choice (
    NIL
  | not in(str, ?int). reader
  | in('tail', ?int). reader
  | in('head', ?int). reader
  | in('readers', ?int). reader)
endspec
