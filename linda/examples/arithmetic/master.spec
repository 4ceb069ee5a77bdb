spec SetsSums;
process master =
  rep(1, 3, eval('worker')).
  out(1, '+'). out(1, 5, 6).
  out(2, '-'). out(2, 9, 2).
  out(3, '*'). out(3, 6, 7).
  out(4, '/'). out(4, 17, 5).
  in(1, ?int). in(2, ?int). in(3, ?int). in(4, ?int).
  out(0, 'stop').
  NIL
endspec
