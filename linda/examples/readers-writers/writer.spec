/* A writer is alone, so it can only ever count the writers up to 1. */
spec WritesAlone;
var Turn, Cash, Bank : int;
process writer =
  in('tail', ?Turn). out('tail', Turn + 1).
  read('head', Turn). read('writers', 0). read('readers', 0).
  in('writers', ?int). out('writers', 1).
  in('head', ?int). out('head', Turn + 1).
  writing;
process writing =
  in('cash', ?Cash). out('cash', Cash - 10).
  in('bank', ?Bank). out('bank', Bank + 10).
  in('writers', ?int). out('writers', 0).
  out('paid in').
  NIL
endspec
