spec OpensTheBooks;
process master =
  out('head', 0). out('tail', 0). out('readers', 0). out('writers', 0).
  out('cash', 100). out('bank', 0).
  rep(2, 2, eval('reader'). eval('writer')).
  rep(2, 2, in('total', ?int). in('paid in')).
  read('cash', ?int). read('bank', ?int).
  NIL
endspec
